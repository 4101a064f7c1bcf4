"""`eventspot distill`: from teachers and text to a fast model."""

from pathlib import Path
from typing import Annotated

import typer

from eventspot.cli import learning
from eventspot.cli.console import note
from eventspot.cli.options import Threads, option, parse_settings
from eventspot.cli.reading import Reading, reads_corpora


@reads_corpora
def distill(
    teacher: Annotated[list[str], option("MODEL", "A model to learn from. Repeat to average.")],
    output: learning.Output,
    reading: Reading,
    corpus: Annotated[
        Path | None, typer.Argument(metavar="[TRAIN]", help="A labelled file or folder.")
    ] = None,
    raw: Annotated[
        list[Path] | None, option("PATH", "Unlabelled text, in any format. Repeat for more.")
    ] = None,
    dev: learning.Dev = None,
    dev_ids: learning.DevIds = None,
    variants: Annotated[
        int, option("N", "Made-up sentences for each labelled one, if raw text is scarce.")
    ] = 0,
    gold_share: Annotated[
        float, option("P", "On TRAIN, the weight of its labels against the teachers' scores.")
    ] = 0.5,
    cache: Annotated[
        Path | None, option("DIR", "For the teachers' scores. [default: ~/.cache/eventspot]")
    ] = None,
    arch: Annotated[
        str | None, option("NAME", "tlnn or hnn. [default: the best for the language]")
    ] = None,
    lang: learning.Lang = None,
    seed: int = 0,
    changes: learning.Changes = None,
    vectors: learning.Vectors = None,
    lexicon: learning.Lexicons = None,
    init: learning.Init = None,
    about: learning.About = None,
    resume: learning.Resume = False,
    overwrite: learning.Overwrite = False,
    threads: Threads = None,
    device: learning.TrainingDevice = None,
) -> None:
    """Train a fast model from teachers' scores on labelled and raw text."""
    import eventspot

    documents, held_out = learning.read_splits(reading, corpus, dev, dev_ids)
    # --format and --ids describe TRAIN.
    texts = reading.read(raw, format=None, ids=None, gold=None, ignore_events=True) if raw else None
    with learning.resumable(output):
        eventspot.distill(
            teacher,
            documents,
            held_out,
            output=output,
            raw=texts,
            variants=variants,
            gold_share=gold_share,
            cache=cache,
            arch=arch,
            lang=lang,
            seed=seed,
            settings=parse_settings(changes),
            vectors=vectors or (),
            lexicon=lexicon or (),
            init=init,
            about=learning.read_about(about),
            command=learning.typed_command(),
            overwrite=overwrite,
            resume=resume,
            threads=threads,
            device=device,
            on_note=note,
        )
