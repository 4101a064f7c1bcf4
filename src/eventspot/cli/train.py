"""`eventspot train`: from a corpus to a model folder."""

from pathlib import Path
from typing import Annotated

import typer

from eventspot.cli import learning
from eventspot.cli.console import note
from eventspot.cli.options import Threads, option, parse_settings
from eventspot.cli.reading import Reading, reads_corpora
from eventspot.models.architectures import names


@reads_corpora
def train(
    corpus: Annotated[Path, typer.Argument(metavar="TRAIN", help="A labelled file or folder.")],
    output: learning.Output,
    reading: Reading,
    dev: learning.Dev = None,
    dev_ids: learning.DevIds = None,
    arch: Annotated[
        str | None,
        option("NAME", f"One of {', '.join(names())}. [default: the best for the language]"),
    ] = None,
    encoder: Annotated[
        str | None, option("NAME", "Fine-tune this Hugging Face encoder, or one in a folder.")
    ] = None,
    lang: learning.Lang = None,
    preset: Annotated[str, option("NAME", "Or paper, the published settings.")] = "default",
    seed: int = 0,
    changes: learning.Changes = None,
    vectors: learning.Vectors = None,
    lexicon: learning.Lexicons = None,
    init: learning.Init = None,
    background: Annotated[
        Path | None, option("FILE", "Text to learn as event-free, to cut false alarms.")
    ] = None,
    about: learning.About = None,
    resume: learning.Resume = False,
    overwrite: learning.Overwrite = False,
    threads: Threads = None,
    device: learning.TrainingDevice = None,
) -> None:
    """Train a model on a labelled corpus."""
    import eventspot

    documents, held_out = learning.read_splits(reading, corpus, dev, dev_ids)
    with learning.resumable(output):
        eventspot.train(
            documents or (),
            held_out,
            output=output,
            arch=arch,
            encoder=encoder,
            lang=lang,
            preset=preset,
            seed=seed,
            settings=parse_settings(changes),
            vectors=vectors or (),
            lexicon=lexicon or (),
            init=init,
            background=background and eventspot.read(background, encoding=reading.encoding),
            about=learning.read_about(about),
            command=learning.typed_command(),
            overwrite=overwrite,
            resume=resume,
            threads=threads,
            device=device,
            on_note=note,
        )
