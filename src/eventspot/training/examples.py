"""Lines gold triggers up with a model's units, and accounts for those that do not fit."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import itemgetter
from typing import NamedTuple, TypeVar

from eventspot.document import Document, Event, Span
from eventspot.features.featurizer import Featurizer
from eventspot.features.tags import Label
from eventspot.text.passages import Passage

Guess = tuple[int, int, Label, float]  # first unit, last unit, types, probability
Guesses = dict[tuple[int, int, Label], float]  # the probability of each start, end and label
_Spanning = TypeVar("_Spanning", bound=tuple)


class Example(NamedTuple):
    passage: Passage
    length: int  # in units
    triggers: list[tuple[int, int, Label]]  # first unit, last unit, types


def labels_by_span(document: Document) -> dict[Span, Label]:
    types: dict[Span, set[str]] = defaultdict(set)
    for event in document.events:
        if not event.fragments:
            types[event.start, event.end].add(event.type)
    return {span: tuple(sorted(own)) for span, own in types.items()}


class Misfit(NamedTuple):
    """A trigger that tags cannot represent."""

    reason: str
    document: str
    event: Event


def make_examples(
    documents: Sequence[Document], featurizer: Featurizer, longest: int | None = None
) -> tuple[list[Example], list[Misfit]]:
    owned = [list(featurizer.split(document)) for document in documents]
    offsets = _unit_offsets([passage for passages in owned for passage in passages], featurizer)
    examples, misfits = [], []
    for number, (document, passages) in enumerate(zip(documents, owned, strict=True), 1):
        types = labels_by_span(document)
        spans = sorted(types, key=lambda span: (span[0], -span[1]))  # the longer of two goes first
        reasons: dict[Span, str | None] = {}
        for passage in passages:
            firsts, lasts = next(offsets)
            low, high = passage.offset, passage.offset + len(passage.text)
            triggers: list[tuple[int, int, Label]] = []
            for start, end in _starting_in(spans, passage):
                first, last = firsts.get(start - low), lasts.get(end - low)
                reason = None
                if end > high:
                    reason = _CROSSES
                elif first is None or last is None:
                    reason = "begin or end inside a token or with white space"
                elif longest and last - first >= longest:
                    reason = f"are longer than the setting `longest`, {longest}"
                elif triggers and first <= triggers[-1][1]:
                    reason = "overlap another trigger"
                else:
                    triggers.append((first, last, types[start, end]))
                if passage.own[0] <= start < passage.own[1]:
                    reasons[start, end] = reason
            if firsts:
                examples.append(Example(passage, max(firsts.values()) + 1, triggers))
        name = str(number if document.id is None else document.id)
        for event in document.events:
            reason = reasons.get((event.start, event.end), _CROSSES)
            if reason := "are discontinuous" if event.fragments else reason:
                misfits.append(Misfit(reason, name, event))
    return examples, misfits


def soft_triggers(
    documents: Sequence[Document], guesses: Sequence[Guesses], featurizer: Featurizer
) -> list[list[Guess]]:
    """For each example of these documents, the guesses that fit its units."""
    owned = [list(featurizer.split(document)) for document in documents]
    offsets = _unit_offsets([passage for passages in owned for passage in passages], featurizer)
    soft = []
    for passages, own in zip(owned, guesses, strict=True):
        spans = sorted(own)
        for passage, (firsts, lasts) in zip(passages, offsets, strict=False):
            low = passage.offset
            fitting = [
                (firsts[start - low], lasts[end - low], label, own[start, end, label])
                for start, end, label in _starting_in(spans, passage)
                if start - low in firsts and end - low in lasts
            ]
            if firsts:
                soft.append(fitting)
    return soft


_CROSSES = "do not lie within one sentence"


def _starting_in(spans: list[_Spanning], passage: Passage) -> list[_Spanning]:
    low, high = (
        bisect_left(spans, offset, key=itemgetter(0))
        for offset in (passage.offset, passage.offset + len(passage.text))
    )
    return spans[low:high]


def _unit_offsets(
    passages: Sequence[Passage], featurizer: Featurizer
) -> Iterator[tuple[dict[int, int], dict[int, int]]]:
    """For each passage, the unit that starts at an offset, and the unit that ends at one."""
    units = featurizer.cut(passages)
    for low, high in zip(units.bounds[:-1], units.bounds[1:], strict=True):
        starts, ends = units.starts[low:high].tolist(), units.ends[low:high].tolist()
        yield dict(zip(starts, range(len(starts)))), dict(zip(ends, range(len(ends))))  # noqa: B905


def describe_misfits(misfits: Iterable[Misfit], total: int) -> Iterator[str]:
    by_reason: dict[str, list[Misfit]] = defaultdict(list)
    for misfit in misfits:
        by_reason[misfit.reason].append(misfit)
    for reason, group in by_reason.items():
        shown = "; ".join(
            f"{m.event.text!r} at {m.event.start} in document {m.document}" for m in group[:3]
        )
        yield f"{len(group):,} of {total:,} triggers cannot be learned, as they {reason}: {shown}"
