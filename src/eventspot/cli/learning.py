"""The options that `train` and `distill` share."""

import functools
import shlex
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

import eventspot
from eventspot.cli.console import note
from eventspot.cli.options import Threads, gathered, option, parse_settings, with_fields_as_options
from eventspot.cli.reading import Reading
from eventspot.document import Document, InputError


@dataclass
class Learning:
    output: Annotated[Path, option("DIR", "The model folder to write.", "--output", "-o")]
    dev: Annotated[
        Path | None, option("PATH", "Chooses epoch and threshold. [default: a tenth of TRAIN]")
    ] = None
    dev_ids: Annotated[
        Path | None, option("FILE", "The ids of dev's documents, in --dev or else in TRAIN.")
    ] = None
    lang: Annotated[str | None, option("CODE", "Such as zh or en. [default: recognised]")] = None
    seed: int = 0
    changes: Annotated[
        list[str] | None, option("NAME=VALUE", "Change a setting, such as epochs=10.", "--set")
    ] = None
    vectors: Annotated[
        list[str] | None,
        option("SOURCE", "A vector file, spaCy model or Hugging Face encoder. Repeat to join."),
    ] = None
    lexicon: Annotated[
        list[str] | None, option("SOURCE", "A lexicon or word list. Repeat to merge.")
    ] = None
    init: Annotated[str | None, option("MODEL", "Fine-tune this model.")] = None
    about: Annotated[
        Path | None, option("FILE", "The data's source and terms, for the model card.")
    ] = None
    resume: Annotated[bool, typer.Option("--resume", help="Go on with an interrupted run.")] = False
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a model.")] = False
    threads: Threads = None
    device: Annotated[
        str | None,
        typer.Option(
            help="A PyTorch device. [default: cpu; for a transformer, a GPU if there is one]"
        ),
    ] = None

    def read_splits(
        self, reading: Reading, corpus: Path | None
    ) -> tuple[Iterable[Document] | None, list[Document] | None]:
        from eventspot.formats.splits import require_one_split

        for path, ids in ((corpus, reading.ids), (self.dev, self.dev_ids)):
            if path and not ids:
                require_one_split(path)
        documents = reading.read(corpus, labelled=True) if corpus else None
        if not (self.dev or self.dev_ids):
            return documents, None
        if not (source := self.dev or corpus):
            raise InputError("--dev-ids needs TRAIN or --dev to choose from.")
        gold = None if self.dev else reading.tlnn_gold
        held_out = list(reading.read(source, labelled=True, ids=self.dev_ids, gold=gold))
        if documents is not None and not self.dev:
            taken = {document.id for document in held_out}
            return (document for document in documents if document.id not in taken), held_out
        return documents, held_out

    def keywords(self) -> dict[str, Any]:
        """For `eventspot.train` or `eventspot.distill`."""
        return {
            "output": self.output,
            "lang": self.lang,
            "seed": self.seed,
            "settings": parse_settings(self.changes),
            "vectors": self.vectors or (),
            "lexicon": self.lexicon or (),
            "init": self.init,
            "about": next(eventspot.read(self.about, format="text")).text if self.about else "",
            "command": _typed_command(),
            "overwrite": self.overwrite,
            "resume": self.resume,
            "threads": self.threads,
            "device": self.device,
            "on_note": note,
        }


def _typed_command() -> str:
    """The command for the card."""
    from eventspot.training.card import public_name

    words = ["eventspot"]
    for word in sys.argv[1:]:
        name, equals, value = word.rpartition("=")
        if word not in ("--resume", "--overwrite"):
            words.append(public_name(name) + equals + public_name(value))
    return shlex.join(words)


def learns(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's parameter `learning` by the options that it gathers."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        learning = gathered(Learning, arguments)
        try:
            command(learning=learning, **arguments)
        except KeyboardInterrupt:
            note(
                f"Interrupted. The best model so far, if any, is in {learning.output}. "
                "Add --resume to go on."
            )
            raise typer.Exit(130) from None

    return with_fields_as_options(run, "learning", Learning)
