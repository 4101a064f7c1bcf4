"""What `train` and `distill` share on the command line."""

import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from eventspot.cli.console import note
from eventspot.cli.options import option
from eventspot.cli.reading import Reading
from eventspot.document import Document, InputError

Output = Annotated[Path, option("DIR", "The model folder to write.", "--output", "-o")]
Dev = Annotated[
    Path | None, option("PATH", "Chooses epoch and threshold. [default: a tenth of TRAIN]")
]
DevIds = Annotated[
    Path | None, option("FILE", "The ids of dev's documents, in --dev or else in TRAIN.")
]
Lang = Annotated[str | None, option("CODE", "Such as zh or en. [default: recognised]")]
Changes = Annotated[
    list[str] | None, option("NAME=VALUE", "Change a setting, such as epochs=10.", "--set")
]
Vectors = Annotated[
    list[str] | None,
    option("SOURCE", "A vector file, spaCy model or Hugging Face encoder. Repeat to join."),
]
Lexicons = Annotated[list[str] | None, option("SOURCE", "A lexicon or word list. Repeat to merge.")]
Init = Annotated[str | None, option("MODEL", "Fine-tune this model.")]
About = Annotated[Path | None, option("FILE", "The data's source and terms, for the model card.")]
Resume = Annotated[bool, typer.Option("--resume", help="Go on with an interrupted run.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace a model.")]
TrainingDevice = Annotated[
    str | None,
    typer.Option(help="A PyTorch device. [default: cpu; for a transformer, a GPU if there is one]"),
]


def read_splits(
    reading: Reading, corpus: Path | None, dev: Path | None, dev_ids: Path | None
) -> tuple[Iterable[Document] | None, list[Document] | None]:
    documents = reading.read(corpus, labelled=True) if corpus else None
    if not (dev or dev_ids):
        return documents, None
    if not (source := dev or corpus):
        raise InputError("--dev-ids needs TRAIN or --dev to choose from.")
    gold = None if dev else reading.tlnn_gold
    held_out = list(reading.read(source, labelled=True, ids=dev_ids, gold=gold))
    if documents is not None and not dev:
        ids = {document.id for document in held_out}
        return (document for document in documents if document.id not in ids), held_out
    return documents, held_out


def read_about(path: Path | None) -> str:
    import eventspot

    return next(eventspot.read(path, format="text")).text if path else ""


def typed_command() -> str:
    """The command for the card."""
    from eventspot.training.card import public_name

    words = ["eventspot"]
    for word in sys.argv[1:]:
        name, equals, value = word.rpartition("=")
        if word not in ("--resume", "--overwrite"):
            words.append(public_name(name) + equals + public_name(value))
    return shlex.join(words)


@contextmanager
def resumable(output: Path) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        note(f"Interrupted. The best model so far, if any, is in {output}. Add --resume to go on.")
        raise typer.Exit(130) from None
