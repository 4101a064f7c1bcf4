"""What a worker does: from a piece of input to its finished bytes of output."""

import tempfile
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import eventspot
from eventspot.document import Document, EventspotError, InputError
from eventspot.formats import jsonl
from eventspot.formats.encoder import json_bytes
from eventspot.formats.json_records import Entry, documents_of, place_of
from eventspot.formats.reading import require_text
from eventspot.formats.source import Reject, Source
from eventspot.runtime.job import compressed
from eventspot.serving.ray_pieces import Piece, ReadOptions

if TYPE_CHECKING:
    from eventspot.runtime.detector import Detector

ModelFiles = dict[str, bytes]


@dataclass(frozen=True)
class Order:
    """What every piece is to be done with."""

    options: ReadOptions
    threshold: float | None = None
    compress: bool = False


@dataclass
class Result:
    """A piece's output. Its first four fields are the piece's own."""

    number: int
    checksum: int
    share: float | None
    is_last: bool
    data: bytes = b""
    written: int = 0
    rejects: list[Reject] = field(default_factory=list)
    # Not an exception, which Ray would report at once: an earlier piece may yet fail too.
    failure: str | None = None

    def raise_failure(self) -> None:
        if self.failure is not None:
            raise InputError(self.failure)


def model_files(model: str) -> ModelFiles:
    """All that a machine without the model needs of it."""
    from eventspot.runtime.bundled import find_model
    from eventspot.runtime.folder import MANIFEST

    folder = find_model(model)
    parts = {name: folder.read(part) for part, name in folder.manifest.files.items()}
    return parts | {MANIFEST: (folder.path / MANIFEST).read_bytes()}


def load_files(files: ModelFiles) -> "Detector":
    with tempfile.TemporaryDirectory(prefix="eventspot-") as folder:
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        return eventspot.load(folder, threads=1)


def detect_piece(piece: Piece, detector: "Detector", order: Order) -> Result:
    result = Result(piece.number, piece.checksum, piece.share, piece.is_last, failure=piece.failure)
    context = order.options.context(result.rejects.append)
    # Of the documents that the detector has taken and not yet given back.
    origins: deque[tuple[Source, Entry]] = deque()

    def documents() -> Iterator[Document]:
        for part in piece.parts:
            if isinstance(part, Reject):
                result.rejects.append(part)
                continue
            source, entries = part.open(context)
            for entry in entries:
                for document in documents_of([entry], jsonl, source):
                    origins.append((source, entry))
                    yield require_text(document)

    def reject(document: Document, error: InputError) -> None:
        source, (place, record, line) = origins.popleft()
        source.reject(place_of(place, record), error, str(line) or json_bytes(record).decode())

    writer, lines = jsonl.Writer(), []
    try:
        for document in detector.pipe(documents(), order.threshold, reject):
            origins.popleft()
            lines.append(writer.add(document))
    except EventspotError as error:
        result.failure = str(error)
    data = b"".join(lines)
    result.data, result.written = compressed(data) if order.compress else data, writer.written
    return result
