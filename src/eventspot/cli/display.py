"""Documents on standard output."""

import os
import sys
from collections.abc import Iterable

import typer

from eventspot.cli.console import note, printable
from eventspot.document import Document
from eventspot.highlighting import label, pieces


def on_terminal() -> bool:
    return sys.stdout.isatty()


def print_documents(documents: Iterable[Document], format: str) -> None:
    from eventspot.formats import write
    from eventspot.formats.catalog import FORMATS

    if not on_terminal():
        write(documents, "-", format=format, on_note=note)
        return
    writer = FORMATS[format].writer_module.Writer()
    for document in documents:
        print(_shown(writer.add(document).decode()), end="")
    print(_shown(writer.ending().decode()), end="")
    for message in writer.losses.messages(format):
        note(message)


def print_highlighted(documents: Iterable[Document]) -> None:
    count = events = 0
    for document in documents:
        count, events = count + 1, events + len(document.events)
        print(highlighted(document, colour=not os.environ.get("NO_COLOR")))
    if count and not events:
        note("No events found. A lower --threshold finds more.")


def highlighted(document: Document, *, colour: bool) -> str:
    """The text with each trigger as [trigger | type score]."""

    def styled(text: str, **style: bool | str) -> str:
        return typer.style(_shown(text), **style) if colour else _shown(text)  # type: ignore[arg-type]

    parts = [] if document.id is None else [styled(f"{document.id}  ", dim=True)]
    for piece in pieces(document.text.rstrip("\r\n"), document.events):
        if piece.ending:
            trigger = styled(piece.text, bold=True, reverse=True)
            labels = ", ".join(map(label, piece.ending))
            parts += ["[", trigger, styled(f" | {labels}", fg="cyan"), "]"]
        else:
            parts.append(_shown(piece.text))
    return "".join(parts)


def _shown(text: str) -> str:
    encoding = sys.stdout.encoding or "utf-8"
    return (
        printable(text.replace("\r\n", "\n")).encode(encoding, "backslashreplace").decode(encoding)
    )
