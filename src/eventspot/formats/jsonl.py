"""The project's own record: `text`, and optionally `id`, `events`, `sentences` and `tokens`."""

from collections.abc import Iterator

import msgspec

from eventspot.document import Document, InputError, Span
from eventspot.formats.encoder import Encoder, json_bytes
from eventspot.formats.json_records import Id, Parsed, Record, labels, other_keys, shaped
from eventspot.formats.selection import listing
from eventspot.formats.source import Source
from eventspot.formats.triggers import Claim

_OWN_KEYS = ("id", "text", "events", "sentences", "tokens")
_EVENT_KEYS = frozenset(Claim.__struct_fields__)


class _Body(msgspec.Struct, gc=False):
    id: Id = None
    sentences: list[Span] | None = None
    tokens: list[Span] | None = None


def parse(record: Record, source: Source) -> Parsed:
    key = source.context.text_column or "text"
    text = record.get(key)
    if not isinstance(text, str):
        raise InputError(
            f'"{key}" must be a string.'
            if key in record
            else f'the record has no "{key}". Its keys are: {listing(record) or "none"}. '
            "Name the one that holds the text with --text-column."
        )
    body = shaped(record, _Body)
    if body.sentences or body.tokens:
        _check_spans("sentences", body.sentences, text)
        _check_spans("tokens", body.tokens, text)
    extra = other_keys(record, (key, "id", "events", "sentences", "tokens"))
    document = Document(text, [], body.id, body.sentences, body.tokens, extra)
    return document, None if record.get("events") is None else _claims(record, source)


def _claims(record: Record, source: Source) -> Iterator[Claim]:
    yield from labels(record, "events", Claim)
    if not all(map(_EVENT_KEYS.issuperset, record["events"])):
        source.remark("records whose events have other keys, which are not read")


def _check_spans(name: str, spans: list[Span] | None, text: str) -> None:
    previous_end = 0
    for start, end in spans or ():
        if not previous_end <= start < end <= len(text):
            raise InputError(
                f'"{name}" has [{start}, {end}], but its spans must be in order, apart, not empty '
                f"and inside the text's {len(text):,} characters. Correct or remove them."
            )
        previous_end = end


def to_record(document: Document) -> Record:
    record: Record = {} if document.id is None else {"id": document.id}
    record["text"] = document.text
    if document.labelled:
        record["events"] = document.events
    if document.sentences is not None:
        record["sentences"] = document.sentences
    if document.tokens is not None:
        record["tokens"] = document.tokens
    if document.extra:
        record.update(passed_through(document.extra, _OWN_KEYS))
    return record


def passed_through(extra: Record, taken: tuple[str, ...]) -> Record:
    """The other keys. One whose name the output needs for itself gains the prefix `input_`."""
    if extra.keys().isdisjoint(taken):
        return extra
    renamed = {}
    for key, value in extra.items():
        name = key
        while name in taken or (name != key and name in extra):
            name = f"input_{name}"
        renamed[name] = value
    return renamed


class Writer(Encoder):
    def encode(self, document: Document) -> bytes:
        return json_bytes(to_record(document)) + b"\n"
