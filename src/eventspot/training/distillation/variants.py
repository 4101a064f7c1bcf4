"""Made-up sentences near the labelled ones, for teachers to label where raw text is scarce."""

import random
from collections.abc import Iterator, Sequence

import regex

from eventspot.document import Document
from eventspot.text.tokens import word_spans

_CLAUSE = regex.compile(r".+?(?:[，；]|[,;](?!\d)|$)\s*", regex.DOTALL)
_SPLICED, _CLAUSE_DROPPED, _TRIGGER_SWAPPED, _WORD_SWAPPED = 0.5, 0.25, 0.3, 0.06


def variants(sentences: Sequence[Document], lang: str, rounds: int) -> Iterator[Document]:
    """Each round gives one for each sentence. They are the same whatever the seed, and more
    rounds only add to them, so the teachers' cache keeps serving."""
    words = [
        (s.text[start:end], start, end, n)
        for n, s in enumerate(sentences)
        for start, end in word_spans(s.text, lang)
    ]
    triggers = [event.text for sentence in sentences for event in sentence.events]
    spans: list[list[tuple[int, int]]] = [[] for _ in sentences]
    for _, start, end, n in words:
        spans[n].append((start, end))
    draw = random.Random(0)

    def clauses(n: int) -> list[str]:
        sentence = sentences[n]
        swaps = {span: draw.choice(words)[0] for span in spans[n] if draw.random() < _WORD_SWAPPED}
        for event in sentence.events:
            if draw.random() < _TRIGGER_SWAPPED:
                swaps[event.start, event.end] = draw.choice(triggers)
        text, done = "", 0
        for (start, end), other in sorted(swaps.items()):
            if start >= done:
                text, done = text + sentence.text[done:start] + other, end
        return _CLAUSE.findall(text + sentence.text[done:]) or [""]

    for _ in range(rounds):
        for n in range(len(sentences)):
            *opening, last = clauses(n)
            if opening and draw.random() < _SPLICED:
                other = clauses(draw.randrange(len(sentences)))
                parts = (
                    opening[: draw.randint(1, len(opening))] + other[draw.randrange(len(other)) :]
                )
            else:
                parts = [*(c for c in opening if draw.random() >= _CLAUSE_DROPPED), last]
            yield Document("".join(parts))
