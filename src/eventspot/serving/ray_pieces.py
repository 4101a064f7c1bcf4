"""Cutting JSONL and Parquet into pieces that carry their own data, and reading those back.

One process cuts the whole input, so it does as little as it can: it finds the ends of lines, and
leaves the JSON to the workers.
"""

from collections.abc import Callable, Iterator
from contextlib import chdir
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

from eventspot.document import EventspotError, InputError
from eventspot.formats import json_records, parquet
from eventspot.formats.catalog import FORMATS, format_named
from eventspot.formats.json_records import Entry
from eventspot.formats.reading import files_of, json_runs, read_files, require_paths
from eventspot.formats.recognition import file_format
from eventspot.formats.source import Context, Reject, Source
from eventspot.runtime.job import Bookmark

# In bytes. A piece is a share of all that came before it, within these limits. So a small job still
# spreads, the last piece keeps nobody waiting long, and a big job spends little on scheduling.
_SMALLEST, _LARGEST, _SHARE = 30_000, 1_500_000, 1 / 25


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    text_column: str | None = None
    skips: bool = False

    def context(self, on_error: Callable[[Reject], None]) -> Context:
        return Context(
            encoding=self.encoding,
            text_column=self.text_column,
            ignore_events=True,
            on_error=on_error if self.skips else None,
        )

    def format_of(self, source: Source) -> str:
        return format_named(self.format) if self.format else file_format(source)


@dataclass(frozen=True)
class Corpus:
    """Files that can be cut, named as the user named them from the folder `base`."""

    base: Path
    paths: list[Path]
    files: list[Path]
    options: ReadOptions

    def read(
        self, context: Context, read_file: Callable[[Source], Iterator[Any]]
    ) -> Iterator["Excerpt"]:
        context.files = self.files
        with chdir(self.base):
            yield from read_files(self.paths, context, read_file, lambda remark: None)


@dataclass(frozen=True)
class Excerpt:
    """Lines or rows of one file, from the number `first` on. They never become a table of JSON."""

    file: str
    first: int
    data: bytes
    is_arrow: bool = False

    def open(self, context: Context) -> tuple[Source, Iterator[Entry]]:
        text = "" if self.is_arrow else self.data.decode(errors="surrogatepass")
        source = Source.excerpt(self.file, context, text, self.first)
        if not self.is_arrow:
            return source, json_records.line_records(source)
        import pyarrow

        batch = pyarrow.ipc.open_stream(self.data).read_next_batch()
        return source, parquet.records(batch, self.first)


@dataclass
class Piece:
    """One task's work. A `Reject` among its parts is a whole file that could not be read."""

    parts: list[Excerpt | Reject] = field(default_factory=list)
    number: int = 0
    checksum: int = 0  # of the input, up to this piece's end
    share: float | None = None  # of the input, likewise
    is_last: bool = False
    failure: str | None = None  # what stopped the reading, after these parts

    def content(self) -> bytes:
        return b"".join(p.data if isinstance(p, Excerpt) else p.as_json() for p in self.parts)


def open_corpus(paths: list[Path], options: ReadOptions, note: Callable[[str], None]) -> Corpus:
    """Looks at the start of every file, so that the last one is not refused hours later."""
    require_paths(paths)
    files = files_of(paths, options.format and format_named(options.format), note)
    corpus = Corpus(Path.cwd(), paths, files, options)

    def check(source: Source) -> Iterator[Excerpt]:
        if obstacle := _obstacle(source, options):
            raise InputError(
                f"--ray reads files of JSONL or Parquet, but {source.label} is {obstacle}. "
                "Make it JSONL with `eventspot convert`, or leave out --ray."
            )
        yield from ()

    list(corpus.read(options.context(lambda reject: None), check))
    return corpus


def _obstacle(source: Source, options: ReadOptions) -> str | None:
    if not source.path.is_file():
        return "a pipe or device"
    format = options.format_of(source)
    if FORMATS[format].is_json:
        if json_records.is_one_value(source):
            return "one JSON value, not a record on each line"
        format, _ = next(json_runs(source, options.format and format), ("jsonl", ()))
    return None if format in ("jsonl", "parquet") else f"in the format {format}"


def cut(corpus: Corpus, bookmark: Bookmark) -> Iterator[Piece]:
    """The pieces after the bookmark. The same input is always cut in the same places."""
    remaining = bookmark.past(_Cutter(corpus).pieces(), Piece.content, "pieces")
    # For a job that was stopped between its last piece and the publishing of its output.
    nothing = Piece(is_last=True), bookmark.checksum
    try:
        pieces = chain([next(remaining, nothing)], remaining)
        for number, (piece, checksum) in enumerate(pieces, bookmark.done):
            piece.number, piece.checksum = number, checksum
            yield piece
    except InputError as other_input:
        yield Piece(number=bookmark.done, is_last=True, failure=str(other_input))


class _Cutter:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._bytes_before = 0

    @property
    def _room(self) -> int:
        return min(max(int(self._bytes_before * _SHARE), _SMALLEST), _LARGEST)

    def pieces(self) -> Iterator[Piece]:
        piece, size = Piece(), 0
        context = self._corpus.options.context(lambda reject: piece.parts.append(reject))
        try:
            for excerpt in self._corpus.read(context, self._excerpts):
                piece.parts.append(excerpt)
                size += len(excerpt.data)
                if size >= self._room:
                    self._bytes_before += size
                    piece.share = context.meter.share()
                    yield piece
                    piece, size = Piece(), 0
        except (EventspotError, OSError) as error:
            piece.failure = str(error)
        piece.share, piece.is_last = 1, True
        yield piece

    def _excerpts(self, source: Source) -> Iterator[Excerpt]:
        is_parquet = self._corpus.options.format_of(source) == "parquet"
        return self._rows(source) if is_parquet else self._lines(source)

    def _lines(self, source: Source) -> Iterator[Excerpt]:
        lines: list[bytes] = []
        first, room = 1, self._room

        def excerpt() -> Excerpt:
            return Excerpt(source.label, first, b"".join(lines))

        try:
            for line in source.raw_lines():
                lines.append(data := line.encode(errors="surrogatepass"))
                if (room := room - len(data)) <= 0:
                    yield excerpt()
                    first, lines, room = first + len(lines), [], self._room
        except InputError:
            yield excerpt()  # the lines before the damage are still good
            raise
        yield excerpt()

    def _rows(self, source: Source) -> Iterator[Excerpt]:
        with parquet.open_batches(source) as batches:
            for first, stored in batches:
                stored.validate(full=True)  # bad UTF-8 is a fault of the file, as without Ray
                batch, start = _without_dictionaries(stored), 0
                row_bytes = batch.nbytes // max(len(batch), 1) + 1
                while start < len(batch):
                    rows = batch.slice(start, self._room // row_bytes + 1)
                    yield Excerpt(source.label, first + start, _arrow_bytes(rows), is_arrow=True)
                    start += len(rows)


def _without_dictionaries(batch: Any) -> Any:
    """Every slice of a dictionary column would carry the whole dictionary."""
    import pyarrow

    columns = [
        column.dictionary_decode() if pyarrow.types.is_dictionary(column.type) else column
        for column in batch.columns
    ]
    return pyarrow.record_batch(columns, names=batch.schema.names)


def _arrow_bytes(batch: Any) -> bytes:
    import pyarrow

    sink = pyarrow.BufferOutputStream()
    with pyarrow.ipc.new_stream(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return sink.getvalue().to_pybytes()
