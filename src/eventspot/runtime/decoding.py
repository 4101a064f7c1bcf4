"""From tag scores to events."""

import copy
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from eventspot.document import Event
from eventspot.features.tags import Tags
from eventspot.features.units import Units
from eventspot.kernels.crf import Chain
from eventspot.kernels.jit import Doubles, Floats
from eventspot.runtime.calibration import NO_CHANGE, Calibration
from eventspot.text.passages import Passage

LOWEST_SCORE = 1e-4  # below this, a score is no more than rounding
_DIGITS = 6

Candidate = tuple[int, int, str, float]  # start, end, type, score
Typed = tuple[int, int, str]  # first unit, last unit, type


class Decoder:
    """A score is the CRF's probability that exactly this span has this type, once calibrated."""

    calibration: Calibration = NO_CHANGE
    overlapping = False

    def __init__(self, tags: Tags, transitions: Floats, *, viterbi: bool) -> None:
        self.tags = tags
        self._chain, self._viterbi = Chain(transitions), viterbi

    def by_label(self) -> "Decoder":
        """A decoder that reports all it considers: spans that overlap, and each label, by its
        number, instead of each type."""
        decoder = copy.copy(self)
        decoder.tags = Tags([str(number)] for number in range(len(self.tags.labels)))
        decoder.overlapping, decoder._viterbi = True, False
        return decoder

    def __call__(
        self, emissions: Floats, units: Units, passages: Sequence[Passage], threshold: float
    ) -> list[list[Candidate]]:
        lowest = _lowest_raw(self.calibration, threshold)
        spans = self._spans(emissions, units, lowest)
        firsts, lasts, kinds = spans[:, :3].T.astype(np.int64)
        chosen = self._best(emissions, units) if self._viterbi else None

        found: list[list[Candidate]] = [[] for _ in passages]
        owners = np.searchsorted(units.bounds, firsts, "right") - 1
        columns = (owners, firsts, lasts, units.starts[firsts], units.ends[lasts], kinds)
        scores = self.calibration(spans[:, 3]).round(_DIGITS)
        for owner, first, last, start, end, kind, score in zip(
            *(column.tolist() for column in (*columns, scores)), strict=True
        ):
            passage, name = passages[owner], self.tags.types[kind]
            start, end = start + passage.offset, end + passage.offset
            on_path = chosen is None or (first, last, name) in chosen
            if on_path and score >= threshold and passage.own[0] <= start < passage.own[1]:
                found[owner].append((start, end, name, score))
        return found

    def _spans(self, emissions: Floats, units: Units, lowest: float) -> Doubles:
        """Rows of `first, last, type, probability`."""
        return self._chain.spans(emissions, units.bounds, self.tags.members, lowest)

    def _best(self, emissions: Floats, units: Units) -> set[Typed]:
        path = self.tags.decode(self._chain.best_tags(emissions, units.bounds))
        return {(first, last, kind) for first, last, label in path for kind in label}


@lru_cache
def _lowest_raw(calibration: Calibration, threshold: float) -> float:
    """A little lower, since the threshold applies to the score as it is reported."""
    return max(calibration.undone(threshold - 10.0**-_DIGITS), LOWEST_SCORE)


def events_of(text: str, candidates: list[Candidate], overlapping: bool = False) -> list[Event]:
    """Of overlapping spans, the one with the highest score wins, with all its types."""
    if len(candidates) > 1:
        taken = bytearray(len(text))
        spans: set[tuple[int, int]] = set()
        kept: dict[tuple[int, int, str], Candidate] = {}
        for candidate in sorted(candidates, key=lambda candidate: -candidate[3]):
            start, end, kind, _ = candidate
            if (start, end) in spans or overlapping or taken.find(1, start, end) < 0:
                taken[start:end] = b"\1" * (end - start)
                spans.add((start, end))
                kept.setdefault((start, end, kind), candidate)
        candidates = sorted(kept.values())
    return [
        Event(start, end, text[start:end], kind, score) for start, end, kind, score in candidates
    ]
