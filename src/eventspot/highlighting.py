"""A text cut at its triggers, and shown as HTML. It lies below `Document`, which shows itself."""

import html
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Protocol

# Controls, direction overrides and lone surrogates would hide or reorder the text around them.
_UNSHOWABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MOST_SHOWN = 50_000  # characters; a notebook saves its outputs

# Styles are inline and colours translucent, to suit any notebook, light or dark.
_TEXT_STYLE = "white-space:pre-wrap;line-height:2"
_MARK_STYLE = "color:inherit;padding:.15em .2em;border-radius:.3em;background:hsl({} 80% 55% / .3)"
_LABEL_STYLE = "margin-inline-start:.4em;font-size:.72em;font-weight:600;user-select:none"


class Marked(Protocol):
    """What is read of an `Event`."""

    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...
    @property
    def type(self) -> str: ...
    @property
    def score(self) -> float | None: ...
    @property
    def fragments(self) -> tuple[tuple[int, int], ...] | None: ...


class Piece(NamedTuple):
    text: str
    in_trigger: bool
    ending: list[Marked]  # the events that end with this piece


def pieces(text: str, events: Sequence[Marked]) -> Iterator[Piece]:
    """Each character comes once, even where the triggers of a labelled corpus overlap."""
    opened: Counter[int] = Counter()
    ending = defaultdict(list)
    for event in events:
        ending[event.end].append(event)
        for start, end in event.fragments or [(event.start, event.end)]:
            opened[start] += 1
            opened[end] -= 1
    depth = 0
    for start, end in pairwise(sorted({0, len(text), *opened, *ending})):
        depth += opened[start]
        yield Piece(text[start:end], depth > 0, ending[end])


def label(event: Marked) -> str:
    return event.type if event.score is None else f"{event.type} {event.score:.2f}"


def showable(value: object) -> str:
    return _UNSHOWABLE.sub("\ufffd", str(value))


def escaped(value: object) -> str:
    return html.escape(showable(value))


def as_html(text: str, events: Sequence[Marked]) -> str:
    shown = [event for event in events if event.end <= _MOST_SHOWN]
    body = "".join(map(_piece_html, pieces(text[:_MOST_SHOWN], shown)))
    if len(text) > _MOST_SHOWN:
        body += f"<i> … and {len(text) - _MOST_SHOWN:,} more characters</i>"
    # Without these classes, Jupyter would typeset whatever stands between two dollar signs.
    classes = "tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}" dir="auto" style="{_TEXT_STYLE}">{body}</div>'


def _piece_html(piece: Piece) -> str:
    if not piece.in_trigger and not piece.ending:
        return escaped(piece.text)
    kind = showable(piece.ending[0].type) if piece.ending else ""
    style = _MARK_STYLE.format(zlib.crc32(kind.encode()) % 360)
    labels = "".join(
        f'<bdi style="{_LABEL_STYLE}">{escaped(label(event))}</bdi>' for event in piece.ending
    )
    return f'<mark style="{style}">{escaped(piece.text)}{labels}</mark>'
