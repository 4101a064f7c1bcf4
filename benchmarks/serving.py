"""The server's and Ray's share of the library's throughput, and the server under many clients.

    python benchmarks/serving.py MODEL CORPUS... [--seconds 60] [--ray-seconds 150]

The clients run on the same cores as the server.
"""

import argparse
import statistics
import tempfile
import time
from itertools import cycle, takewhile
from pathlib import Path

import psutil
from load import Server, requests, send, serving
from measuring import EVENTSPOT, by_command, cycled, header, in_python, ours, row

import eventspot
from eventspot.text.sentences import sentence_spans

_CHARACTERS = 3_000_000
_CLIENTS, _PARTS = 32, 4


def crowd(server: Server, sentences: list[str], seconds: float) -> None:
    messages = cycle(requests(sentences, 1))
    header("Seconds", "Requests/s", "Failed", "p50 ms", "p99 ms", "Server MB")
    for part in range(1, _PARTS + 1):
        end = time.perf_counter() + seconds / _PARTS
        in_time = takewhile(lambda _, end=end: time.perf_counter() < end, messages)
        took, latencies, statuses = send(server, in_time, _CLIENTS)
        cuts = statistics.quantiles(latencies, n=100)
        row(
            f"to {seconds * part / _PARTS:.0f}",
            f"{len(latencies) / took:,.0f}",
            statuses.total() - statuses[200],
            *(f"{1000 * cuts[n]:.1f}" for n in (49, 98)),
            f"{psutil.Process(server.pid).memory_info().rss / 1e6:.0f}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--seconds", type=float, default=60, help="of many clients; 0 for none")
    parser.add_argument("--ray-seconds", type=float, default=150, help="the job's size; 0 for none")
    arguments = parser.parse_args()
    model, lang = arguments.model, eventspot.load(arguments.model).lang
    corpus = [document.text for document in eventspot.read(arguments.corpora, lines=True)]
    texts = cycled(corpus, _CHARACTERS)
    library = _CHARACTERS / in_python(ours, model, [texts]).seconds

    def report(name: str, texts: list[str], seconds: float) -> None:
        speed = sum(map(len, texts)) / seconds
        row(name, f"{seconds:.0f}", f"{speed:,.0f}", f"{speed / library:.0%}")

    header("Interface", "Seconds", "Characters/s", "Of the library")
    report("Python, `pipe`", texts, _CHARACTERS / library)
    if arguments.ray_seconds:
        job = cycled(corpus, round(arguments.ray_seconds * library))
        with tempfile.TemporaryDirectory() as folder:
            source, output = Path(folder, "in.jsonl"), Path(folder, "out.jsonl")
            eventspot.write(map(eventspot.Document, job), source)
            command = [*EVENTSPOT, "detect", source, "--model", model, "-o", output, "--ray"]
            cost = by_command(command, with_children=True)
            sizes = " to ".join(f"{path.stat().st_size / 1e6:.0f}" for path in (source, output))
        report(
            f"Ray, {len(job):,} texts, {sizes} MB, in {cost.megabytes:,.0f} MB", job, cost.seconds
        )
    with serving(model) as server:
        for clients in (1, 4):
            replies = send(server, requests(texts, 64), clients)
            assert set(replies.statuses) == {200}, replies.statuses
            report(f"HTTP, 64 texts a request, {clients} at a time", texts, replies.seconds)
        if arguments.seconds:
            sentences = [text[a:b] for text in corpus for a, b in sentence_spans(text, lang)]
            crowd(server, sentences, arguments.seconds)


if __name__ == "__main__":
    main()
