"""Teachers' scores on disk, so that a text is scored once however many students learn from it."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from eventspot.document import Document, InputError

Scores = list[tuple[int, int, int, float]]  # start, end, the teacher's label, probability


def default_cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "eventspot"


class ScoreCache:
    """One teacher's scores. It keeps digests and offsets, never the text."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def __contains__(self, document: Document) -> bool:
        query = "SELECT 1 FROM scores WHERE digest = ?"
        return bool(self._connection.execute(query, [_digest(document)]).fetchone())

    def __getitem__(self, document: Document) -> Scores:
        query = "SELECT spans FROM scores WHERE digest = ?"
        [spans] = self._connection.execute(query, [_digest(document)]).fetchone()
        return msgspec.msgpack.decode(spans, type=Scores)

    def put(self, scored: Iterable[tuple[Document, Scores]]) -> None:
        rows = [(_digest(document), msgspec.msgpack.encode(own)) for document, own in scored]
        with self._connection:
            self._connection.executemany("INSERT OR REPLACE INTO scores VALUES (?, ?)", rows)


def _digest(document: Document) -> bytes:
    return hashlib.sha256(
        repr((document.text, document.sentences, document.tokens)).encode()
    ).digest()


@contextmanager
def open_cache(folder: Path, teacher: str) -> Iterator[ScoreCache]:
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"teacher-{teacher}.sqlite"
    try:
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            connection.execute("CREATE TABLE IF NOT EXISTS scores (digest BLOB PRIMARY KEY, spans)")
            yield ScoreCache(connection)
    except sqlite3.Error as error:
        raise InputError(
            f"Cannot use the cache {path} ({error}). Delete it, or choose another --cache."
        ) from None
