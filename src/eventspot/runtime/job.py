"""A long run into one output file, which carries on after a kill with no record lost or repeated.

Work gathers in the folder OUTPUT.partial. A checkpoint there says how many input documents are
done, with a checksum of them, and how many bytes of each file are good. To resume, the files are
cut back to those sizes and the input is read again up to that document, so pipes and gzip work too.
A job on a cluster counts pieces of its input in place of documents.
"""

import gzip
import os
import shutil
import sys
import time
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import islice
from pathlib import Path
from typing import BinaryIO, TypeVar

import msgspec

from eventspot.document import Document, InputError
from eventspot.formats.catalog import FORMATS, is_gzip
from eventspot.formats.encoder import Encoder, json_bytes
from eventspot.formats.outputs import atomic_file, publish, sync

CHECKPOINT_SECONDS = 1.0
_CHECKPOINT, _OUTPUT = "checkpoint.json", "output"
# Reading finds its rejects again on every run. Those of the detector have to be kept.
_UNREAD, _UNDETECTED = "unread.jsonl", "undetected.jsonl"
_FILES = (_OUTPUT, _UNREAD, _UNDETECTED)
_AFRESH = "Pass --no-resume to discard it and start again."
_Item = TypeVar("_Item")


class _Checkpoint(msgspec.Struct):
    settings: dict[str, str]
    done: int = 0
    checksum: int = 0
    undetected: int = 0
    output_bytes: int = 0
    undetected_bytes: int = 0
    writer: msgspec.Raw = msgspec.Raw(b"{}")


class Bookmark(msgspec.Struct, frozen=True):
    """How far a job had come. It can be sent to a process that reads the input for the job."""

    folder: str = ""
    done: int = 0
    checksum: int = 0

    def past(
        self, items: Iterable[_Item], content: Callable[[_Item], bytes], noun: str
    ) -> Iterator[tuple[_Item, int]]:
        """Pass over the items that are done, once sure that they are the same ones.

        Each of the rest comes with the checksum of the input up to its end.
        """
        items, checksum = iter(items), 0
        for item in islice(items, self.done):
            checksum = zlib.crc32(content(item), checksum)
        if checksum != self.checksum:
            raise InputError(
                f"{self.folder} is from other input: the first {self.done:,} {noun} differ. "
                f"{_AFRESH}"
            )
        for item in items:
            checksum = zlib.crc32(content(item), checksum)
            yield item, checksum


class Job:
    """Give `remaining` to the detector, then `add` or `skip` each document, in order.

    Or read past the `bookmark` elsewhere, and `add_piece` for each piece, in order.
    """

    def __init__(
        self, path: Path, format: str, state: _Checkpoint, files: dict[str, BinaryIO]
    ) -> None:
        self._path, self._state, self._files = path, state, files
        writer_type = FORMATS[format].writer_module.Writer
        self.writer: Encoder = msgspec.json.decode(state.writer, type=writer_type)
        self.bookmark = Bookmark(str(work_folder(path)), state.done, state.checksum)
        self.undetected_before = state.undetected
        self.has_new_checkpoint = False
        self._checksums: deque[int] = deque()
        self._pending: list[bytes] = []
        self._due = time.monotonic() + CHECKPOINT_SECONDS

    def remaining(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document, checksum in self.bookmark.past(documents, _content, "documents"):
            self._checksums.append(checksum)
            yield document

    def add(self, document: Document) -> None:
        self._pending.append(self.writer.add(document))
        self._advance(self._checksums.popleft())

    def skip(self, reject: bytes) -> None:
        self._files[_UNDETECTED].write(reject)
        self._state.undetected += 1
        self._advance(self._checksums.popleft())

    def add_piece(self, data: bytes, written: int, rejects: list[bytes], checksum: int) -> None:
        """`data` is that many documents, already encoded and, for a gzip file, `compressed`."""
        self._files[_OUTPUT].write(data)
        self._files[_UNDETECTED].writelines(rejects)
        self.writer.written += written
        self._state.undetected += len(rejects)
        self._advance(checksum)

    def save_unread(self, reject: bytes) -> None:
        self._files[_UNREAD].write(reject)

    def _advance(self, checksum: int) -> None:
        state = self._state
        state.done += 1
        state.checksum = checksum
        if time.monotonic() >= self._due:
            state.output_bytes = self._flush()
            sync(self._files[_UNDETECTED])
            state.undetected_bytes = self._files[_UNDETECTED].tell()
            state.writer = msgspec.Raw(json_bytes(self.writer))
            with atomic_file(work_folder(self._path) / _CHECKPOINT) as file:
                file.write(json_bytes(state))
            self.has_new_checkpoint = True
            self._due = time.monotonic() + CHECKPOINT_SECONDS

    def _flush(self) -> int:
        data, file = b"".join(self._pending), self._files[_OUTPUT]
        self._pending.clear()
        file.write(compressed(data) if is_gzip(self._path) else data)
        sync(file)
        return file.tell()

    def finish(self, rejects: Path | None) -> None:
        self._pending.append(self.writer.ending())
        self._flush()
        if rejects is not None:
            with atomic_file(rejects) as file:
                for name in (_UNREAD, _UNDETECTED):
                    self._files[name].seek(0)
                    shutil.copyfileobj(self._files[name], file)
        self._files[_OUTPUT].close()
        publish(work_folder(self._path) / _OUTPUT, self._path)


def compressed(data: bytes) -> bytes:
    """A gzip file may be a series of whole members, so it can be cut at any checkpoint."""
    return gzip.compress(data, 3, mtime=0)


def work_folder(path: Path) -> Path:
    return path.resolve().with_name(f"{path.resolve().name}.partial")


def _can_resume(path: Path) -> bool:
    return (work_folder(path) / _CHECKPOINT).is_file()


@contextmanager
def open_job(
    path: Path, format: str, settings: dict[str, str], *, resume: bool, rejects: Path | None
) -> Iterator[Job]:
    """`path` and `rejects` appear when the block ends well. `settings` must match to resume."""
    folder, finished = work_folder(path), False
    folder.mkdir(exist_ok=True)
    with ExitStack() as stack:
        files = {name: stack.enter_context((folder / name).open("a+b")) for name in _FILES}
        _lock(files[_UNREAD], path)
        try:
            if not resume:
                (folder / _CHECKPOINT).unlink(missing_ok=True)
            state = _saved_state(folder, settings) if _can_resume(path) else _Checkpoint(settings)
            sizes = {_OUTPUT: state.output_bytes, _UNDETECTED: state.undetected_bytes, _UNREAD: 0}
            for name, size in sizes.items():
                if files[name].seek(0, os.SEEK_END) < size:
                    raise InputError(f"{folder} is damaged: {name} is cut short. {_AFRESH}")
                files[name].truncate(size)
                files[name].seek(size)
            job = Job(path, format, state, dict(files))
            yield job
            job.finish(rejects)
            finished = True
        finally:
            if finished or not _can_resume(path):
                stack.close()
                _remove(folder)


def _saved_state(folder: Path, settings: dict[str, str]) -> _Checkpoint:
    try:
        state = msgspec.json.decode((folder / _CHECKPOINT).read_bytes(), type=_Checkpoint)
    except msgspec.DecodeError as error:
        raise InputError(f"{folder} is damaged ({error}). {_AFRESH}") from None
    names = settings | state.settings
    if changed := [name for name in names if state.settings.get(name) != settings.get(name)]:
        raise InputError(
            f"{folder} holds an unfinished job with another {' and '.join(changed)}. {_AFRESH}"
        )
    return state


def _content(document: Document) -> bytes:
    content = (document.id, document.text, document.extra, document.sentences, document.tokens)
    return json_bytes(content)


def _lock(file: BinaryIO, path: Path) -> None:
    """The system drops the lock when its process dies, however it dies."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(0)
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise InputError(f"another job is writing {path}. Wait, or choose another name.") from None


def _remove(folder: Path) -> None:
    """Only what a job puts there, in case the name was already someone's folder."""
    for name in (_CHECKPOINT, *_FILES):
        (folder / name).unlink(missing_ok=True)
    for draft in folder.glob(f".{_CHECKPOINT}.*.tmp"):
        draft.unlink()
    if not any(folder.iterdir()):
        folder.rmdir()
