"""How training uses several cores."""

import copy
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import torch

_Network = TypeVar("_Network", bound=torch.nn.Module)
_Result = TypeVar("_Result")


@contextmanager
def pytorch_threads(count: int) -> Iterator[None]:
    """Only a transformer's operations are large enough for PyTorch's own threads, whose spinning
    makes a busy machine crawl."""
    before = torch.get_num_threads()
    torch.set_num_threads(count)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def in_lanes(
    work: Callable[[_Network, int], _Result],
    learn: Callable[[int, _Result], None],
    network: _Network,
    steps: int,
    lanes: int,
) -> None:
    """Calls `learn(step, work(network, step))` in order, with the work of several steps at once.

    Each lane works on a copy, so that nobody waits while the weights change. Step `n` sees the
    weights as they were after step `n - lanes`, however the threads are scheduled.
    """
    if lanes == 1:
        for step in range(steps):
            learn(step, work(network, step))
        return
    copies = [copy.deepcopy(network) for _ in range(lanes)]
    weights, *copied = ([p.detach() for p in own.parameters()] for own in (network, *copies))

    def take(step: int, earlier: Future[None] | None) -> None:
        result = work(copies[step % lanes], step)
        if earlier:
            earlier.result()
        learn(step, result)
        torch._foreach_copy_(copied[step % lanes], weights)

    pool, last = ThreadPoolExecutor(lanes, "eventspot"), None
    try:
        # A thread is free only once its step is learned, so no two steps share a copy.
        for future in [last := pool.submit(take, step, last) for step in range(steps)]:
            future.result()
    finally:
        pool.shutdown(cancel_futures=True)
