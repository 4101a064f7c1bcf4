"""The `eventspot` component of a spaCy pipeline.

spaCy imports this file for every pipeline, with or without the component, so the detector is
imported only when it is needed.
"""

import shutil
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import msgspec
from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch, raise_error

import eventspot
from eventspot.document import Event, InputError
from eventspot.serving.outcomes import outcomes

if TYPE_CHECKING:
    from eventspot.runtime.detector import Detector

ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]


@Language.factory(
    "eventspot",
    default_config={"threshold": None, "spans_key": "events", "threads": None, "device": "cpu"},
    assigns=["doc.spans"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    threshold: float | None,
    spans_key: str,
    threads: int | None,
    device: str,
) -> "EventComponent":
    if not Span.has_extension("event"):
        Span.set_extension("event", getter=event_of)
    return EventComponent(name, model, threshold, spans_key, threads, device)


def event_of(span: Span) -> Event | None:
    """The event behind a span, which may begin or end inside the span's tokens."""
    key, _, number = span.id_.rpartition(":")
    records = span.doc.spans[key].attrs.get("events") if key in span.doc.spans else None
    return Event(**records[int(number)]) if records else None


class EventComponent:
    def __init__(
        self,
        name: str,
        model: str | Path,
        threshold: float | None,
        spans_key: str,
        threads: int | None,
        device: str,
    ) -> None:
        self.name, self.model, self.threshold, self.spans_key = name, model, threshold, spans_key
        self._threads, self._device = threads, device
        self._on_error: ErrorHandler = raise_error

    @cached_property
    def detector(self) -> "Detector":
        """Loaded late: `spacy.load` builds a component before it says where its files are."""
        return eventspot.load(self.model, self._threads, self._device)

    def __call__(self, doc: Doc) -> Doc:
        return self._annotated(doc, self.detector(doc.text, self.threshold).events)

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            found = outcomes(self.detector, (doc.text for doc in batch), self.threshold)
            for doc, outcome in zip(batch, found, strict=True):
                if isinstance(outcome, InputError):
                    self._on_error(self.name, self, [doc], outcome)
                else:
                    yield self._annotated(doc, outcome.events)

    def _annotated(self, doc: Doc, events: list[Event]) -> Doc:
        # A group's attributes are saved even by a DocBin that drops user data. Ids lead from
        # spans to them, since two triggers inside one token have the same span.
        spans: list[Any] = [
            doc.char_span(
                event.start,
                event.end,
                event.type,
                alignment_mode="expand",
                span_id=f"{self.spans_key}:{number}",
            )
            for number, event in enumerate(events)
        ]
        attrs = {"events": msgspec.to_builtins(events), "scores": [e.score for e in events]}
        doc.spans[self.spans_key] = SpanGroup(doc, name=self.spans_key, attrs=attrs, spans=spans)
        return doc

    def set_error_handler(self, handler: ErrorHandler) -> None:
        self._on_error = handler

    def get_error_handler(self) -> ErrorHandler:
        return self._on_error

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Copies the model, so that the saved pipeline works with nothing beside it."""
        from eventspot.runtime.bundled import find_model

        source, target = find_model(self.model).path, Path(path)
        if source.resolve() == target.resolve():
            return
        target.mkdir(exist_ok=True)
        for file in filter(Path.is_file, source.iterdir()):
            shutil.copyfile(file, target / file.name)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        self.model = Path(path).resolve()
        self.detector = eventspot.load(self.model, self._threads, self._device)
        return self

    def __getstate__(self) -> dict[str, Any]:
        """A detector cannot be pickled, so a spawned process loads its own."""
        return {name: value for name, value in vars(self).items() if name != "detector"}
