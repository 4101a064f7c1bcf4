"""`eventspot distill`: from teachers and text to a fast model."""

from pathlib import Path
from typing import Annotated

import typer

import eventspot
from eventspot.cli.learning import Learning, learns
from eventspot.cli.options import option
from eventspot.cli.reading import Reading, reads_corpora


@reads_corpora
@learns
def distill(
    teacher: Annotated[list[str], option("MODEL", "A model to learn from. Repeat to average.")],
    learning: Learning,
    reading: Reading,
    corpus: Annotated[
        Path | None, typer.Argument(metavar="[TRAIN]", help="A labelled file or folder.")
    ] = None,
    raw: Annotated[
        list[Path] | None, option("PATH", "Unlabelled text, in any format. Repeat for more.")
    ] = None,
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
) -> None:
    """Train a fast model from teachers' scores on labelled and raw text."""
    documents, held_out = learning.read_splits(reading, corpus)
    # --format and --ids describe TRAIN.
    texts = reading.read(raw, format=None, ids=None, gold=None, ignore_events=True) if raw else None
    eventspot.distill(
        teacher,
        documents,
        held_out,
        raw=texts,
        variants=variants,
        gold_share=gold_share,
        cache=cache,
        arch=arch,
        **learning.keywords(),
    )
