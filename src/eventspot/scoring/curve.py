"""Classification precision and recall at every threshold, from one set of scored predictions."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from eventspot.document import Document
from eventspot.scoring.counts import Counts
from eventspot.scoring.judgement import Judgement, judge
from eventspot.scoring.outcomes import score_of

_THRESHOLD_WHEN_NOTHING_IS_RIGHT = 0.5
_BINS = 10


@dataclass(frozen=True)
class Curve:
    """One point per distinct score, highest first, counting the predictions at or above it."""

    thresholds: NDArray[np.float64]
    correct: NDArray[np.float64]
    predicted: NDArray[np.int64]
    gold: int

    def __len__(self) -> int:
        return len(self.thresholds)

    def counts(self, point: int) -> Counts:
        return Counts(float(self.correct[point]), int(self.predicted[point]), self.gold)

    def at(self, threshold: float) -> Counts:
        kept = int((self.thresholds >= threshold).sum())
        return self.counts(kept - 1) if kept else Counts(gold=self.gold)

    def best(self) -> tuple[float, Counts]:
        """The threshold with the highest F1, and the counts there."""
        if not self.correct.any():
            return _THRESHOLD_WHEN_NOTHING_IS_RIGHT, Counts(gold=self.gold)
        point = int(np.argmax(self.correct / (self.predicted + self.gold)))
        # Midway to the next score, so that rounding moves no prediction across the threshold.
        return float(self.thresholds[point : point + 2].mean()), self.counts(point)


def scored_outcomes(judgement: Judgement) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each prediction's score, and its credit in classification."""
    pairs = [
        (score_of(outcome.predicted), outcome.gain)
        for outcome in judgement.outcomes("classification")
        if outcome.predicted is not None
    ]
    scores, gains = np.array(pairs, np.float64).reshape(-1, 2).T
    return scores, gains


def calibration_error(judgement: Judgement) -> float:
    """The gap between mean score and precision in ten equal bins, weighted by their counts."""
    scores, gains = scored_outcomes(judgement)
    bins = np.minimum(scores * _BINS, _BINS - 1).astype(np.int64).clip(0)
    return float(np.abs(np.bincount(bins, weights=scores - gains)).sum() / max(len(scores), 1))


def precision_recall_curve(judgement: Judgement) -> Curve:
    scores, gains = scored_outcomes(judgement)
    gold = sum(outcome.gold is not None for outcome in judgement.outcomes("classification"))
    rising, point = np.unique(scores, return_inverse=True)
    correct = np.bincount(point, weights=gains)[::-1].cumsum(dtype=np.float64)
    return Curve(rising[::-1], correct, np.bincount(point)[::-1].cumsum(), gold)


def best_threshold(gold: Iterable[Document], predicted: Iterable[Document]) -> tuple[float, float]:
    """The threshold with the best strict classification F1, and that F1.

    The predictions should be made at a low threshold, since only higher ones can be tried.
    """
    threshold, counts = precision_recall_curve(judge(gold, predicted)).best()
    return threshold, counts.f1
