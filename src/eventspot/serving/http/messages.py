"""What requests and replies hold. Docstrings and descriptions here become the API's docs."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from eventspot.document import Event, Span
from eventspot.serving.http import limits

ModelName = Annotated[str | None, Meta(description="A name from /models. By default the first.")]
Threshold = Annotated[
    Annotated[float, Meta(ge=0, le=1)] | None,
    Meta(description="The lowest score to keep. By default the model's."),
]


class Record(Struct):
    """A text with its own id, sentences or tokens. Other keys pass through to the reply."""

    text: str
    id: str | int | None = None
    sentences: list[Span] | None = None
    tokens: list[Span] | None = None


class DetectRequest(Struct, forbid_unknown_fields=True):
    texts: Annotated[
        list[str | dict[str, Any]],
        Meta(description=f"Up to {limits.TEXTS:,} strings, or records with a `text`."),
    ]
    model: ModelName = None
    threshold: Threshold = None


class ExplainRequest(Struct, forbid_unknown_fields=True):
    text: Annotated[str, Meta(max_length=limits.EXPLAINED_CHARACTERS)]
    model: ModelName = None
    threshold: Threshold = None


class Detected(Record, kw_only=True):
    """A text and its events. Offsets are half-open, and count code points."""

    events: list[Event]


class DetectReply(Struct):
    documents: Annotated[list[Detected], Meta(description="One for each text, in order.")]


class Model(Struct):
    name: str
    lang: str
    threshold: Annotated[float, Meta(description="Used when a request gives none.")]
    types: list[str]
    explains: Annotated[bool, Meta(description="Whether it has a lattice for /explain.")]


class ModelsReply(Struct):
    models: Annotated[list[Model], Meta(description="The first is the default.")]


class Health(Struct):
    status: str


class Problem(Struct, omit_defaults=True):
    """Why a request was refused."""

    detail: str
    field: Annotated[str | None, Meta(description="The field at fault, such as texts[2].")] = None
