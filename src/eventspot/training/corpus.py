"""A dev split, for when none is given."""

import random
from collections.abc import Iterator, Sequence

import msgspec

from eventspot.document import Document, Event
from eventspot.text.sentences import sentence_spans

_DEV_SHARE = 0.1
HELD_OUT = "a tenth of the corpus, held out"  # for the card
# With fewer triggers, a tenth would be too few to choose by, and too many to lose.
FEWEST_TO_SPLIT = 300
_FEWEST_DOCUMENTS = 20


def hold_out(
    documents: Sequence[Document], lang: str
) -> tuple[Sequence[Document], Sequence[Document]]:
    """Train and dev. The split is the same for every seed, and keeps equal texts together."""
    if sum(len(document.events) for document in documents) < FEWEST_TO_SPLIT:
        return documents, []
    if len(documents) < _FEWEST_DOCUMENTS:
        documents = [part for document in documents for part in sentences_of(document, lang)]
    held: set[str] = set()
    for eventful in (True, False):
        texts = list({d.text: None for d in documents if bool(d.events) == eventful})
        held.update(random.Random(0).sample(texts, round(_DEV_SHARE * len(texts))))
    dev = [document for document in documents if document.text in held]
    if not any(document.events for document in dev):
        return documents, []
    return [document for document in documents if document.text not in held], dev


def sentences_of(document: Document, lang: str) -> Iterator[Document]:
    """A document cut at each sentence start, with every trigger in the part where it begins."""
    spans = document.sentences or sentence_spans(document.text, lang)
    cuts = sorted({0, *(start for start, _ in spans[1:]), len(document.text)})
    events = sorted(document.events, key=lambda event: event.start, reverse=True)
    tokens = sorted(document.tokens or [], reverse=True)
    start = 0
    own: list[Event] = []
    for end in cuts[1:]:
        while events and events[-1].start < end:
            own.append(events.pop())
        if any(event.end > end for event in own):
            continue
        words = []
        while tokens and tokens[-1][0] < end:
            first, last = tokens.pop()
            words.append((first - start, min(last, end) - start))
        moved = [msgspec.structs.replace(e, start=e.start - start, end=e.end - start) for e in own]
        whole = [(0, end - start)] if document.sentences else None
        name = f"{document.id or 1}, from offset {start}"
        yield Document(document.text[start:end], moved, name, whole, words or None)
        start, own = end, []
