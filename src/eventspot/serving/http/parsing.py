"""From a body to a checked request, or to a refusal that names the field at fault."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec

from eventspot.document import Document, InputError
from eventspot.formats import json_records, jsonl
from eventspot.formats.source import STDIN, Context, Source
from eventspot.serving.http import limits
from eventspot.serving.http.messages import DetectRequest, Record
from eventspot.serving.http.replies import Refusal

_Request = TypeVar("_Request")
_NAMED_FIELD = re.compile(r"Object (?:missing required|contains unknown) field `(.*)`", re.S)
_SURROGATE = re.compile("[\ud800-\udfff]")
_RECORDS = Source(STDIN, Context(ignore_events=True))


def parse(body: bytearray, shape: type[_Request]) -> _Request:
    if body.startswith(BOM_UTF8):  # as a file saved on Windows has
        del body[: len(BOM_UTF8)]
    try:
        return msgspec.json.decode(body, type=shape)
    except msgspec.ValidationError as error:
        fields = ", ".join(field.name for field in msgspec.structs.fields(shape))  # type: ignore[arg-type]
        raise _misshapen(error, advice=f" A request is an object with: {fields}.") from None
    except RecursionError:
        raise Refusal(400, "The JSON is nested too deeply.", "body") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        if field := _field_with_broken_text(body):
            problem = "Not valid Unicode: it has a lone surrogate, or bytes that are not UTF-8."
            raise Refusal(422, problem, field) from None
        raise Refusal(400, f"Not valid JSON in UTF-8 ({error}).", "body") from None


def documents_of(request: DetectRequest) -> list[Document]:
    if len(request.texts) > limits.TEXTS:
        raise Refusal(413, f"Send at most {limits.TEXTS:,} in one request.", "texts")
    return [
        Document(text) if isinstance(text, str) else _document(text, f"texts[{index}]")
        for index, text in enumerate(request.texts)
    ]


def _document(record: dict[str, Any], field: str) -> Document:
    try:
        msgspec.convert(record, Record)
        document = json_records.to_document(record, jsonl, _RECORDS)
    except msgspec.ValidationError as error:
        raise _misshapen(error, inside=field) from None
    except InputError as error:
        raise Refusal(422, str(error), field) from None
    assert document is not None  # no ids were selected, so none is passed over
    return document


def _misshapen(error: msgspec.ValidationError, inside: str = "", advice: str = "") -> Refusal:
    problem, _, path = str(error).partition(" - at `$")
    field = inside + path.removesuffix("`")
    if named := _NAMED_FIELD.fullmatch(problem):
        field += f".{named[1]}"
    return Refusal(422, f"{problem}.{'' if path else advice}", field.removeprefix(".") or "body")


def _field_with_broken_text(body: bytearray) -> str | None:
    """msgspec does not say where broken text is. The standard parser lets it through."""
    try:
        request = json.loads(body.decode(errors="surrogateescape"))
        for field, value in _fields(request) if isinstance(request, dict) else ():
            if _SURROGATE.search(json.dumps(value, ensure_ascii=False)):
                return field
    except (ValueError, RecursionError):
        pass
    return None


def _fields(request: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in request.items():
        if name == "texts" and isinstance(value, list):
            yield from ((f"texts[{n}]", text) for n, text in enumerate(value[: limits.TEXTS]))
        if name in ("texts", "text", "model"):
            yield name, value
