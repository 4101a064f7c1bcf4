"""The record that serves as training data, gold and output, and the errors users can act on."""

from typing import Any

import msgspec

from eventspot.highlighting import as_html

Span = tuple[int, int]
TEXT_MISSING = "text_missing"


class EventspotError(Exception):
    """A problem that the user can fix. The message names the cause and the remedy."""


class InputError(EventspotError, ValueError):
    """A file, record, text or option cannot be used as it is."""


class ModelError(EventspotError):
    """A model is missing, damaged, or from a newer version."""


class MissingExtraError(EventspotError, ImportError):
    """A feature needs an optional part of the package."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(
            f"{feature} needs the [{extra}] extra. "
            f'In your clone of eventspot, run: pip install ".[{extra}]"'
        )


class Event(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """A trigger of one type, at `text[start:end]` of its document, counted in code points.

    A discontinuous trigger lists its `fragments`; `start` and `end` then enclose them all.
    """

    start: int
    end: int
    text: str
    type: str
    score: float | None = None
    fragments: tuple[Span, ...] | None = None


class Unlabelled(list[Event]):
    """The empty `events` of a text that nobody has labelled, as against one found to have none."""


class Document(msgspec.Struct):
    """A text and its events. `extra` holds the record's other keys, which pass through."""

    text: str
    events: list[Event] = []
    id: str | int | None = None
    sentences: list[Span] | None = None
    tokens: list[Span] | None = None
    extra: dict[str, Any] = {}

    @property
    def labelled(self) -> bool:
        """False for plain text and for records with no `events` key."""
        return bool(self.events) or not isinstance(self.events, Unlabelled)

    @property
    def has_text(self) -> bool:
        """False if the file gave only offsets (TBF), so that `text` is triggers among blanks."""
        return self.extra.get(TEXT_MISSING) is not True

    def _repr_html_(self) -> str:
        return as_html(self.text, self.events)
