"""An input file as readers see it: its text, the user's options, and where faults go."""

import codecs
import gzip
import io
import json
import re
import sys
import warnings
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from eventspot.document import InputError
from eventspot.formats import limits
from eventspot.formats.selection import Selection

STDIN = Path("-")
_UNDECODED = re.compile("[\udc80-\udcff]")


class DataWarning(UserWarning):
    """Something was left out or assumed while reading or writing."""


def warn(message: str) -> None:
    warnings.warn(message, DataWarning, stacklevel=2)


class Reject(msgspec.Struct, omit_defaults=True):
    """A record or trigger that cannot be used. `record` is its original text, where it has one."""

    file: str
    place: str
    problem: str
    record: str | None = None

    def __str__(self) -> str:
        where = ", ".join(filter(None, (self.file, self.place)))
        return f"{where}: {self.problem}" if where else self.problem

    def as_json(self) -> bytes:
        """A line of a rejects file. Bytes that did not decode stay as escapes."""
        line = json.dumps(msgspec.to_builtins(self), ensure_ascii=False)
        return line.encode(errors="backslashreplace") + b"\n"


class Meter:
    """How much of the input has been read, by its bytes on disk."""

    def __init__(self) -> None:
        self.total = self._before = self._size = 0
        self.file: BinaryIO | None = None

    def next_file(self, size: int) -> None:
        self._before, self._size, self.file = self._before + self._size, size, None

    def share(self) -> float | None:
        """None for a pipe, whose size is unknown."""
        if not self.total:
            return None
        within = self.file.tell() if self.file and not self.file.closed else self._size
        return min((self._before + within) / self.total, 1)


@dataclass
class Context:
    """What all the files of one `read` share. `read` documents the options."""

    selection: Selection = field(default_factory=Selection)
    encoding: str | None = None
    lines: bool = False
    text_column: str | None = None
    texts: Path | None = None
    gold: Path | None = None
    utf16_offsets: bool = False
    ignore_events: bool = False
    on_error: Callable[[Reject], None] | None = None
    meter: Meter = field(default_factory=Meter)
    files: list[Path] = field(default_factory=list)
    # Remarks with the number of times each applied, given once when reading ends.
    remarks: Counter[str] = field(default_factory=Counter)
    # What a reader works out once for the whole corpus.
    cache: dict[Any, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        try:
            io.TextIOWrapper(io.BytesIO(), self.encoding or "utf-8")
        except LookupError:
            raise InputError(
                f"unknown encoding {self.encoding!r}. Try gb18030, big5, utf-16 or cp1252."
            ) from None


class Source:
    """A file or standard input. It is opened once, so that a pipe can be recognised, then read."""

    def __init__(self, path: Path, context: Context, name: str | None = None) -> None:
        self.path = path
        self.context = context
        # The id of a document that has no other: the file's place in the corpus, less its ending.
        self.name = name
        self.label = "standard input" if path == STDIN else str(path)
        self.had_bom = False
        self._first_line = 1
        self._head: list[str] = []
        self._unread = self._read_lines()

    @classmethod
    def excerpt(cls, label: str, context: Context, text: str, first_line: int) -> "Source":
        """Some of a file's `raw_lines`, joined, to be read where the file is not."""
        source = cls(Path(label), context)
        source._unread, source._first_line = io.StringIO(text, newline=""), first_line
        return source

    def head(self, count: int) -> list[str]:
        """The first lines that are not blank, stripped. They are still there to be read."""
        found = [line.strip() for line in self._head if line.strip()]
        while len(found) < count and (line := next(self._unread, None)) is not None:
            self._head.append(line)
            if line.strip():
                found.append(line.strip())
        return found[:count]

    def raw_lines(self) -> Iterator[str]:
        """Lines with their line ends. Bytes that do not decode stand as lone surrogates."""
        return chain(self._head, self._unread)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines with their line ends. One that does not decode is rejected."""
        for number, line in enumerate(self.raw_lines(), self._first_line):
            if _UNDECODED.search(line):
                self.reject(f"line {number}", self._encoding_problem(), line)
            else:
                yield number, line

    def whole_lines(self) -> Iterator[str]:
        """Lines of a file that makes no sense with one of them missing."""
        for number, line in enumerate(self.raw_lines(), self._first_line):
            if _UNDECODED.search(line):
                raise self.error(f"line {number}", self._encoding_problem())
            yield line

    def text(self) -> str:
        whole = io.StringIO(newline="")
        for line in self.whole_lines():
            whole.write(line)
            if whole.tell() > limits.MAX_CHARACTERS:
                raise self._too_long("the file")
        return whole.getvalue()

    def beside(self, path: Path) -> "Source":
        return Source(path, self.context)

    def error(self, place: str, problem: object) -> "FileError":
        return FileError(Reject(self.label, place, str(problem)))

    def reject(self, place: str, problem: object, record: str | None = None) -> None:
        """Stop at a bad record or trigger, or hand it over if the user asked to go on."""
        reject = Reject(self.label, place, str(problem), record and record.rstrip("\r\n"))
        if self.context.on_error is None:
            raise BadRecordError(f"{reject} To go on without what is bad, pass --skip-bad.")
        self.context.on_error(reject)

    def remark(self, message: str, count: int = 1) -> None:
        if count:
            self.context.remarks[message] += count

    @contextmanager
    def binary(self) -> Iterator[Any]:
        try:
            with ExitStack() as stack:
                stream: Any = sys.stdin.buffer
                if self.path != STDIN:
                    stream = stack.enter_context(self.path.open("rb"))
                    if self.name is not None:
                        self.context.meter.file = stream
                if hasattr(stream, "peek") and stream.peek(2)[:2] == b"\x1f\x8b":
                    stream = stack.enter_context(gzip.open(stream))
                yield stream
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(
                f"{self.label}: the gzip data is damaged or cut short ({error}). Copy it again."
            ) from None

    def _read_lines(self) -> Iterator[str]:
        with self.binary() as stream:
            # Bytes that do not decode are kept, so that the error can name their line.
            encoding = self.context.encoding or "utf-8"
            text = io.TextIOWrapper(stream, encoding, errors="surrogateescape", newline="")
            try:
                lines = iter(partial(text.readline, limits.MAX_CHARACTERS + 1), "")
                for number, line in enumerate(lines, 1):
                    if len(line) > limits.MAX_CHARACTERS:
                        raise self._too_long(f"line {number}")
                    if number == 1:
                        self.had_bom = line.startswith("\ufeff")
                        line = line.removeprefix("\ufeff")
                    yield line
            except UnicodeError:
                raise self.error("", self._encoding_problem()) from None
            finally:
                if not text.closed:
                    text.detach()

    def _encoding_problem(self) -> str:
        return (
            f"the text is not {codecs.lookup(self.context.encoding or 'utf-8').name.upper()}. "
            "Name its encoding with --encoding: gb18030 is usual for Chinese, "
            "utf-16 for Windows' Unicode text."
        )

    def _too_long(self, what: str) -> InputError:
        return InputError(
            f"{self.label}: {what} is over the limit of {limits.MAX_CHARACTERS:,} characters. "
            "Split it."
        )


class BadRecordError(InputError):
    """A bad record stopped the reading. The message already says where it is."""


class FileError(InputError):
    """A whole file is unusable. Among many files, it can be rejected like a record."""

    def __init__(self, reject: Reject) -> None:
        super().__init__(reject)
        self.reject = reject
