"""What the JSON formats share: records as lines or as an array, each made into a document."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, Protocol, TypeVar

import msgspec

from eventspot.document import Document, InputError, Unlabelled
from eventspot.formats import limits
from eventspot.formats.source import Source
from eventspot.formats.triggers import Claim, verified

Record = dict[str, Any]
Id = str | int | None
# A document without its events, and its triggers (None if it is unlabelled). Those come from a
# generator, so that their faults never show to a caller that wants only the text.
Parsed = tuple[Document, Iterator[Claim] | None]
# A record's place in its file, its value, and its original text.
Entry = tuple[str, Any, str | bytes]
T = TypeVar("T")

_decode = msgspec.json.Decoder().decode
_ARRAY_START = re.compile(r"\[\s*(\{|\]|$)")
_BYTE = re.compile(r" \(byte (\d+)\)")
_TOO_DEEP = f"the record is nested more than {limits.MAX_DEPTH} levels deep. Flatten it."


class TextAndId(msgspec.Struct):
    text: str
    id: Id = None


class Layout(Protocol):
    """A module that knows one shape of JSON record."""

    def parse(self, record: Record, source: Source) -> Parsed: ...


def shaped(value: Any, shape: type[T]) -> T:
    """Check a part of a record. Numbers may be quoted, or written as 3.0."""
    return msgspec.convert(value, shape, strict=False)


def labels(record: Record, key: str, shape: Any) -> Iterator[Any]:
    """The items of a record's list of labels, each of the given shape."""
    yield from shaped(record, _holder(key, shape)).items


@cache
def _holder(key: str, shape: Any) -> Any:
    return msgspec.defstruct("Labels", [("items", list[shape])], rename={"items": key})


def other_keys(record: Record, used: Iterable[str]) -> Record:
    extra = record.copy()
    for key in used:
        extra.pop(key, None)
    return extra


def distinct(claims: Iterable[Claim]) -> Iterator[Claim]:
    """Once each, for formats that repeat a trigger for every set of arguments."""
    yield from {(c.start, c.end, c.type, c.text): c for c in claims}.values()


def to_document(record: Any, layout: Layout, source: Source) -> Document | None:
    """None if the record is not among the wanted ids."""
    if not isinstance(record, dict):
        raise InputError('a record must be a JSON object, such as {"text": "…"}.')
    context = source.context
    try:
        document, claims = layout.parse(record, source)
        if not context.selection.wants(document.id, document.extra.get("doc_id")):
            return None
        if claims is None or context.ignore_events:
            document.events = Unlabelled()
        else:
            wanted = context.selection.wants_type
            document.events = [verified(c, document.text) for c in claims if wanted(c.type)]
    except msgspec.ValidationError as error:
        raise InputError(
            f"{error}. Correct the record, or name its format with --format."
        ) from None
    if document.extra:
        _check_depth(document.extra)
    return document


def documents_of(entries: Iterable[Entry], layout: Layout, source: Source) -> Iterator[Document]:
    for place, record, original in entries:
        try:
            document = to_document(record, layout, source)
        except InputError as problem:
            text = original if isinstance(original, str) else original.decode()
            source.reject(place_of(place, record), problem, text)
        else:
            if document is not None:
                yield document


def place_of(place: str, record: Any) -> str:
    id = record.get("id") if isinstance(record, dict) else None
    return f"{place} (id {str(id)[:80]})" if isinstance(id, str | int) else place


def records(source: Source) -> Iterator[Entry]:
    """(place, value, original) of each record."""
    yield from _whole_file(source) if is_one_value(source) else line_records(source)


def is_one_value(source: Source) -> bool:
    """An array or an indented object, as against a record on each line."""
    head = source.head(2)
    return bool(head and (_ARRAY_START.match(head[0]) or _opens_indented_object(head)))


def line_records(source: Source) -> Iterator[Entry]:
    for number, line in source.lines():
        try:
            value = _decode(line)
        except (msgspec.DecodeError, RecursionError) as error:
            # Files joined with `cat` keep their byte order marks.
            bare = line.lstrip("\ufeff").strip()
            if not bare:
                continue
            try:
                value = _decode(bare)
            except (msgspec.DecodeError, RecursionError):
                source.reject(f"line {number}", _syntax_problem(error), line)
                continue
        yield f"line {number}", value, line


def _opens_indented_object(head: list[str]) -> bool:
    return head[0] == "{" and len(head) > 1 and head[1].startswith('"')


def _whole_file(source: Source) -> Iterator[Entry]:
    data = source.text().encode()
    try:
        parts = msgspec.json.decode(data, type=list[msgspec.Raw])
    except msgspec.ValidationError:
        parts = [msgspec.Raw(data)]
    except (msgspec.DecodeError, RecursionError) as error:
        raise source.error(_line_of(error, data), _syntax_problem(error)) from None
    for number, part in enumerate(parts, 1):
        try:
            value = _decode(part)
        except (msgspec.DecodeError, RecursionError) as error:
            source.reject(f"record {number}", _syntax_problem(error), bytes(part).decode()[:10_000])
        else:
            yield f"record {number}", value, bytes(part)


def _line_of(error: Exception, data: bytes) -> str:
    byte = _BYTE.search(str(error))
    number = data.count(b"\n", 0, int(byte[1]) if byte else len(data)) + 1
    return f"line {number}"


def _syntax_problem(error: Exception) -> str:
    if isinstance(error, RecursionError):
        return _TOO_DEEP
    return (
        f"not valid JSON ({error}). Write one object a line, or one array of objects, and "
        "write null for NaN. For plain text, pass --format text."
    )


def _check_depth(extra: Record) -> None:
    level: Iterable[Any] = extra.values()
    for _ in range(limits.MAX_DEPTH):
        nested = [value for value in level if isinstance(value, dict | list)]
        if not nested:
            return
        level = [v for value in nested for v in (value.values() if type(value) is dict else value)]
    raise InputError(_TOO_DEEP)
