"""Prepares the training corpus and the background text of zh-finance.

    python scripts/prepare_finance.py fewfc-train.jsonl wikipedia.txt train.jsonl background.txt

FewFC labels one kind of event in a sentence, and a model learns to overlook a second. So clauses
of different kinds are joined into new sentences, with the labels of both. FewFC also has almost no
event-free sentences. The background supplies them, above all those with a trigger word.
Clauses are also buried in junk, or the model would take all that is not news for background.
"""

import argparse
import random
import re
import string
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import opencc

import eventspot
from eventspot import Document, Event
from eventspot.text.sentences import sentence_spans

JOINED, BURIED = 3000, 1600
EVERY = 8  # of the background's sentences with no such word, one in this many is kept
COMMON, REPEATS = 15, 10  # a sentence with a trigger this common is repeated this often
CLAUSE = re.compile(r"(?:[^,;。]|(?<=\d),(?=\d))+")


def moved(events: list[Event], by: int) -> list[Event]:
    return [Event(e.start + by, e.end + by, e.text, e.type) for e in events]


def clauses(document: Document) -> Iterator[Document]:
    for found in CLAUSE.finditer(document.text):
        inside = [e for e in document.events if found.start() <= e.start and e.end <= found.end()]
        if inside and len(found[0]) >= 8:
            yield Document(found[0], moved(inside, -found.start()))


def joined(pool: list[Document]) -> Iterator[Document]:
    draw = random.Random(0)
    while True:
        first, second = draw.sample(pool, 2)
        if {e.type for e in first.events}.isdisjoint(e.type for e in second.events):
            opening = first.text + draw.choice([",", ",", ",并", ";"])
            events = first.events + moved(second.events, len(opening))
            yield Document(f"{opening}{second.text}。", events)


def buried(pool: list[Document], neutral: list[str]) -> Iterator[Document]:
    """A clause among junk: markup, or a long run of text with no punctuation."""
    draw = random.Random(0)

    def tag() -> str:
        name = "".join(draw.choices(string.ascii_lowercase, k=draw.randint(1, 5)))
        return draw.choice(["<{}>", "</{}>", "[{}]", "[/{}]", "={}(0)", "&{};"]).format(name)

    def run(longest: int) -> str:
        words = re.sub(r"\W", "", "".join(draw.sample(neutral, 6)))[: draw.choice([4, 9, 20, 300])]
        return (words * longest)[: draw.randint(0, longest)]

    for clause in draw.choices(pool, k=BURIED):
        if draw.random() < 0.4:
            before, after = run(700), draw.choice(["", run(200)])
            yield Document(before + clause.text + after, moved(clause.events, len(before)))
        else:
            trigger = clause.events[0]
            before, after = tag() + tag(), tag()
            parts = clause.text[: trigger.start], before, trigger.text, after
            same = [e for e in clause.events if (e.start, e.end) == (trigger.start, trigger.end)]
            if same == clause.events:
                text = "".join(parts) + clause.text[trigger.end :] + tag()
                yield Document(text, moved(same, len(before)))


def background(path: str, documents: list[Document]) -> list[str]:
    triggers = Counter(e.text for document in documents for e in document.events if len(e.text) > 1)
    common = [word for word, count in triggers.items() if count >= COMMON]
    simplified = opencc.OpenCC("t2s").convert
    lines = [document.text for document in eventspot.read(path, lines=True)]
    sentences = [line[start:end] for line in lines for start, end in sentence_spans(line, "zh")]
    kept = []
    for number, sentence in enumerate(sentences):
        plain = simplified(sentence)
        if any(word in plain for word in common):
            kept += [sentence] * REPEATS
        elif number % EVERY == 0 or any(word in plain for word in triggers):
            kept.append(sentence)
    return kept


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    for name in ("corpus", "text", "corpus_output", "background_output"):
        parser.add_argument(name)
    arguments = parser.parse_args()
    documents = list(eventspot.read(arguments.corpus))
    sentences = background(arguments.text, documents)
    pool = [clause for document in documents for clause in clauses(document)]
    neutral = [sentence for sentence, count in Counter(sentences).items() if count == 1]
    added = [*islice(joined(pool), JOINED), *buried(pool, neutral)]
    eventspot.write([*documents, *added], arguments.corpus_output)
    Path(arguments.background_output).write_text("\n\n".join(sentences), encoding="utf-8")


if __name__ == "__main__":
    main()
