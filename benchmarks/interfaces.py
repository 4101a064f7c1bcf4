"""One model through every interface, on inputs of every shape: seconds and peak memory.

    python benchmarks/interfaces.py MODEL CORPUS... [--scale 0.1] [--only python command]

Python and HTTP are timed with the model loaded. The command and Ray include their start-up.
"""

import argparse
import re
import tempfile
from itertools import cycle, islice
from pathlib import Path

from load import requests, send, serving
from measuring import (
    EVENTSPOT,
    Cost,
    by_command,
    cycled,
    header,
    in_python,
    ours,
    peak_megabytes,
    row,
)

import eventspot
from eventspot.text.sentences import sentence_spans


def shapes(corpus: list[str], lang: str, scale: float) -> dict[str, list[str]]:
    sentences = [text[start:end] for text in corpus for start, end in sentence_spans(text, lang)]
    count, length = round(100_000 * scale), round(10_000_000 * scale)
    document = " ".join(cycled(corpus, 2 * length))[:length]
    return {
        "One sentence": sentences[:1],
        f"{count:,} sentences": list(islice(cycle(sentences), count)),
        f"One text of {length:,} characters": [document],
        f"{length // 10:,} with no punctuation": [re.sub(r"[^\w ]", "", document)[: length // 10]],
    }


def python(model: str, texts: list[str]) -> Cost:
    return in_python(ours, model, [texts])


def command(model: str, texts: list[str], *options: str) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        eventspot.write(map(eventspot.Document, texts), source := Path(folder, "in.jsonl"))
        words = [*EVENTSPOT, "detect", source, "--model", model, *options]
        return by_command(words, with_children=bool(options))


def http(model: str, texts: list[str]) -> Cost:
    with serving(model, "--max-body", "100") as server:
        replies = send(server, requests(texts, 64), clients=4)
        assert set(replies.statuses) == {200}, replies.statuses
        return Cost(replies.seconds, peak_megabytes(server.pid))


def ray(model: str, texts: list[str]) -> Cost:
    return command(model, texts, "--ray")


INTERFACES = {interface.__name__: interface for interface in (python, command, http, ray)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--scale", type=float, default=1, help="of the large inputs")
    parser.add_argument("--only", nargs="+", choices=INTERFACES, default=list(INTERFACES))
    arguments = parser.parse_args()
    corpus = [document.text for document in eventspot.read(arguments.corpora, lines=True)]
    header(arguments.model, "Characters", *arguments.only)
    lang = eventspot.load(arguments.model).lang
    for name, texts in shapes(corpus, lang, arguments.scale).items():
        # Ray shares out texts, so it has nothing to offer a single one.
        costs = (
            INTERFACES[way](arguments.model, texts) if way != "ray" or len(texts) > 1 else ""
            for way in arguments.only
        )
        row(name, f"{sum(map(len, texts)):,}", *costs)


if __name__ == "__main__":
    main()
