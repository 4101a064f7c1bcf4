"""`eventspot train`: from a corpus to a model folder."""

from pathlib import Path
from typing import Annotated

import typer

import eventspot
from eventspot.cli.learning import Learning, learns
from eventspot.cli.options import option
from eventspot.cli.reading import Reading, reads_corpora
from eventspot.models.architectures import names


@reads_corpora
@learns
def train(
    corpus: Annotated[Path, typer.Argument(metavar="TRAIN", help="A labelled file or folder.")],
    learning: Learning,
    reading: Reading,
    arch: Annotated[
        str | None,
        option("NAME", f"One of {', '.join(names())}. [default: the best for the language]"),
    ] = None,
    encoder: Annotated[
        str | None, option("NAME", "Fine-tune this Hugging Face encoder, or one in a folder.")
    ] = None,
    preset: Annotated[str, option("NAME", "Or paper, the published settings.")] = "default",
    background: Annotated[
        Path | None, option("FILE", "Text to learn as event-free, to cut false alarms.")
    ] = None,
) -> None:
    """Train a model on a labelled corpus."""
    documents, held_out = learning.read_splits(reading, corpus)
    eventspot.train(
        documents or (),
        held_out,
        arch=arch,
        encoder=encoder,
        preset=preset,
        background=background and eventspot.read(background, encoding=reading.encoding),
        **learning.keywords(),
    )
