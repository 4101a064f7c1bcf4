"""What the benchmarks share: timing in a fresh process, peak memory, and Markdown rows."""

import multiprocessing
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import psutil

CORES = len(os.sched_getaffinity(0))
EVENTSPOT = [sys.executable, "-m", "eventspot"]
_Result = TypeVar("_Result")
System = Callable[[list[str]], Iterable[object]]


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.megabytes:,.0f} MB"


def header(*columns: str) -> None:
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}", flush=True)


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def peak_megabytes(process: int | str = "self") -> float:
    """From /proc, since `ru_maxrss` also counts the parent's memory. 0 once the process ends."""
    with suppress(OSError, IndexError):
        status = Path(f"/proc/{process}/status").read_text()
        return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1000
    return 0


def _family_megabytes(pid: int) -> float:
    """Shared pages count once."""
    with suppress(psutil.Error):
        family = [parent := psutil.Process(pid), *parent.children(recursive=True)]
        return sum(process.memory_full_info().pss for process in family) / 1e6
    return 0


def by_command(command: Sequence[object], *, with_children: bool = False) -> Cost:
    """The whole process, start-up included."""
    measure, pause = (_family_megabytes, 5.0) if with_children else (peak_megabytes, 0.02)
    began, peak = time.perf_counter(), 0.0
    with tempfile.TemporaryFile("w+") as notes:
        words = list(map(str, command))
        with psutil.Popen(words, stdout=subprocess.DEVNULL, stderr=notes) as process:
            while process.returncode is None:
                peak = max(peak, measure(process.pid))
                with suppress(psutil.TimeoutExpired):
                    process.wait(pause)
        if process.returncode:
            notes.seek(0)
            sys.exit(f"{' '.join(words)} failed:\n{notes.read()}")
    return Cost(time.perf_counter() - began, peak)


def ours(model: str) -> System:
    import eventspot

    return eventspot.load(model).pipe


def _timed(open_system: Callable[[str], System], name: str, groups: list[list[str]]) -> Cost:
    system = open_system(name)
    deque(system([groups[0][0][:100]]), 0)
    began = time.perf_counter()
    for group in groups:
        deque(system(group), 0)
    return Cost(time.perf_counter() - began, peak_megabytes())


def in_fresh_process(function: Callable[..., _Result], *arguments: object) -> _Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def in_python(open_system: Callable[[str], System], name: str, groups: list[list[str]]) -> Cost:
    """One call for each group of texts, in a fresh process that has the system loaded."""
    return in_fresh_process(_timed, open_system, name, groups)


def cycled(texts: Sequence[str], characters: int) -> list[str]:
    """The texts, again and again, up to about that length."""
    return [texts[n % len(texts)] for n in range(len(texts) * characters // sum(map(len, texts)))]
