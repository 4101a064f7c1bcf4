"""Spans with probabilities, as the tags and transitions that a CRF should expect."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from eventspot.features.tags import Tags
from eventspot.models.crf import Expectation
from eventspot.training.examples import Guess

_CERTAIN = 1e-6


def expectation(length: int, guesses: Iterable[Guess], tags: Tags) -> Expectation:
    """Spans that overlap exclude each other, and spans that touch are taken as independent."""
    cells: dict[int, float] = defaultdict(float)
    pairs: dict[tuple[int, int], float] = defaultdict(float)
    # By the gap before a unit: the tags that close a span there, and those that open one.
    closing: dict[int, list[tuple[int, float]]] = defaultdict(list)
    opening: dict[int, list[tuple[int, float]]] = defaultdict(list)
    covered: dict[int, float] = defaultdict(float)
    for first, last, label, chance in _exclusive(list(guesses)):
        begin, inside = tags.of(label)
        for unit in range(first, last + 1):
            cells[unit * len(tags) + (begin if unit == first else inside)] += chance
            cells[unit * len(tags)] -= chance
            covered[unit] += chance
            if unit > first:
                pairs[begin if unit == first + 1 else inside, inside] += chance
        opening[first].append((begin, chance))
        closing[last + 1].append((begin if first == last else inside, chance))

    edge = len(tags)
    for gap in {*covered, *closing}:
        before, after = edge * (gap == 0), edge * (gap == length)
        lefts = [*closing[gap], (before, 1 - covered.get(gap - 1, 0))]
        rights = [*opening[gap], (after, 1 - covered.get(gap, 0))]
        total = max(sum(chance for _, chance in lefts), _CERTAIN)
        for left, left_chance in lefts:
            for right, right_chance in rights:
                pairs[left, right] += left_chance * right_chance / total
        pairs[before, after] -= 1
    return Expectation(
        np.array(list(cells), np.int64),
        np.array(list(cells.values()), np.float32),
        np.array([left * (edge + 1) + right for left, right in pairs], np.int64),
        np.array(list(pairs.values()), np.float32),
    )


def _exclusive(guesses: Sequence[Guess]) -> list[Guess]:
    """Scaled down wherever they give one unit more than certainty, as several teachers can."""
    total: Counter[int] = Counter()
    for first, last, _, chance in guesses:
        total.update(dict.fromkeys(range(first, last + 1), chance))
    return [
        (first, last, label, chance / max(1, *(total[unit] for unit in range(first, last + 1))))
        for first, last, label, chance in guesses
    ]


def joined(parts: Sequence[Expectation], lengths: Sequence[int], tags: Tags) -> Expectation:
    """The expectation of several passages, one after another."""
    offsets = (np.cumsum(lengths) - lengths) * len(tags)
    moved = (
        part._replace(cells=part.cells + offset)
        for part, offset in zip(parts, offsets, strict=True)
    )
    return Expectation(*map(np.concatenate, zip(*moved, strict=True)))
