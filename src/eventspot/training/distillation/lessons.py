"""The texts that a student learns from, each with the spans that it should expect there."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from eventspot.document import Document
from eventspot.training.corpus import sentences_of
from eventspot.training.examples import Guesses, labels_by_span

_BLOCK = 20  # neighbouring sentences are alike, so they are held out together
_MOST_HELD_OUT = 3000


def new_sentences(raw: Iterable[Document], known: Iterable[Document], lang: str) -> list[Document]:
    """Each distinct sentence of `raw` that is not among the `known`, so that dev stays unseen."""
    seen = {"", *map(_wording, known)}
    kept = []
    for document in raw:
        plain = Document(document.text, [], None, document.sentences, document.tokens)
        for sentence in sentences_of(plain, lang):
            if (wording := _wording(sentence)) not in seen:
                seen.add(wording)
                kept.append(sentence)
    return kept


def _wording(sentence: Document) -> str:
    return "".join(sentence.text.split())


def held_out_places(count: int) -> set[int]:
    """A tenth of so many sentences, or fewer if that is more than choosing an epoch needs."""
    block = min(_BLOCK, max(count // 100, 1))
    every = max(10, count // _MOST_HELD_OUT)
    return {n for n in range(count) if n // block % every == every - 1}


def with_gold(guesses: Guesses, document: Document, share: float) -> Guesses:
    mixed: Guesses = defaultdict(float, {key: (1 - share) * p for key, p in guesses.items()})
    for (start, end), label in labels_by_span(document).items():
        mixed[start, end, label] += share
    return mixed


def types_of(documents: Sequence[Document]) -> set[str]:
    return {event.type for document in documents for event in document.events}
