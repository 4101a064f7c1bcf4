"""A server to time, and clients that cost it as little of the machine as they can."""

import asyncio
import json
import re
import subprocess
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from measuring import EVENTSPOT


class Server(NamedTuple):
    pid: int
    port: int


class Replies(NamedTuple):
    seconds: float
    latencies: list[float]
    statuses: Counter[int]


@contextmanager
def serving(model: str, *options: str) -> Iterator[Server]:
    command = [*EVENTSPOT, "serve", "--model", model, "--port", "0", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            ports = (re.search(r"http://127.0.0.1:(\d+)", line) for line in process.stderr)
            yield Server(process.pid, int(next(filter(None, ports))[1]))
        finally:
            process.terminate()


def requests(texts: list[str], size: int) -> list[bytes]:
    groups = (texts[n : n + size] for n in range(0, len(texts), size))
    bodies = (json.dumps({"texts": group}, ensure_ascii=False).encode() for group in groups)
    head = b"POST /detect HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
    return [head % len(body) + body for body in bodies]


def send(server: Server, messages: Iterable[bytes], clients: int) -> Replies:
    """Each client keeps its connection, and sends its next request when it has a reply."""
    unsent, latencies, statuses = iter(messages), [], Counter()

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        for message in unsent:
            began = time.perf_counter()
            writer.write(message)
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            latencies.append(time.perf_counter() - began)
            statuses[int(head.split()[1])] += 1
        writer.close()

    async def everyone() -> None:
        await asyncio.gather(*(client() for _ in range(clients)))

    began = time.perf_counter()
    asyncio.run(everyone())
    return Replies(time.perf_counter() - began, latencies, statuses)
