"""The progress of a long run, on standard error."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing

from eventspot.document import Document

_TERMINAL_SECONDS, _LOG_SECONDS = 0.5, 10.0


class ProgressLine:
    """One line that is redrawn on a terminal, and an occasional line in a log."""

    def __init__(self) -> None:
        self._live, self._drawn = sys.stderr.isatty(), False
        self._interval = _TERMINAL_SECONDS if self._live else _LOG_SECONDS
        self._started = self._shown = time.monotonic()

    def is_due(self) -> bool:
        return time.monotonic() >= self._shown + self._interval

    def show(self, count: int, share: float | None) -> None:
        self._shown, self._drawn = time.monotonic(), self._live
        line = f"{count:,} documents read in {self._shown - self._started:,.0f} s"
        line += "" if share is None else f", {share:.0%} of the input"
        print(line, end="\x1b[K\r" if self._live else "\n", file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._drawn:
            print("\x1b[K", end="", file=sys.stderr, flush=True)


def with_progress(
    documents: Iterable[Document], share_read: Callable[[], float | None] = lambda: None
) -> Iterator[Document]:
    with closing(ProgressLine()) as line:
        for count, document in enumerate(documents, 1):
            yield document
            if line.is_due():
                line.show(count, share_read())
