"""Runs requests on worker threads. Those that arrive meanwhile form the next batch.

There is no timer, so a request to an idle server starts at once.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from eventspot.serving.http.replies import Overloaded

BATCH_CHARACTERS = 32_000

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


@dataclass(slots=True)
class _Job:
    work: Callable[[list[Any]], list[Any]]
    item: Any
    size: int
    result: asyncio.Future[Any]


class Lane:
    """A bounded queue with its own workers. Only the event loop touches its state."""

    def __init__(self, workers: int, most_characters: int) -> None:
        self.characters = 0  # waiting or running
        self._most_characters = most_characters
        self._waiting: list[_Job] = []
        self._idle = workers
        self._pool = ThreadPoolExecutor(workers, "eventspot-lane")

    def submit(
        self, work: Callable[[list[_Item]], list[_Result]], item: _Item, size: int
    ) -> asyncio.Future[_Result]:
        """Items of equal `work` may share a call. An empty lane takes an item of any size."""
        if self.characters and self.characters + size > self._most_characters:
            raise Overloaded
        job = _Job(work, item, size, asyncio.get_running_loop().create_future())
        self.characters += size
        self._waiting.append(job)
        self._start()
        return job.result

    def _start(self) -> None:
        while self._idle and self._waiting:
            self._idle -= 1
            batch = self._take_batch()
            running = asyncio.get_running_loop().run_in_executor(self._pool, _results, batch)
            running.add_done_callback(partial(self._finish, batch))

    def _take_batch(self) -> list[_Job]:
        """The oldest job, and the later ones of its kind that fit beside it."""
        oldest, *later = self._waiting
        batch, room, self._waiting = [oldest], BATCH_CHARACTERS - oldest.size, []
        for job in later:
            if job.size <= room and job.work == oldest.work:
                batch.append(job)
                room -= job.size
            else:
                self._waiting.append(job)
        return batch

    def _finish(self, batch: list[_Job], running: asyncio.Future[list[Any]]) -> None:
        self._idle += 1
        self.characters -= sum(job.size for job in batch)
        self._start()
        for job, result in zip(batch, running.result(), strict=True):
            if job.result.cancelled():
                continue
            if isinstance(result, Exception):
                job.result.set_exception(result)
            else:
                job.result.set_result(result)


def _results(batch: list[_Job]) -> list[Any]:
    """If a batch fails, its jobs run again one by one, so that only the one at fault fails."""
    try:
        return batch[0].work([job.item for job in batch])
    except BaseException as error:  # a panic in a Rust extension is no Exception
        if len(batch) > 1:
            return [_results([job])[0] for job in batch]
        return [error if isinstance(error, Exception) else RuntimeError(type(error).__name__)]
