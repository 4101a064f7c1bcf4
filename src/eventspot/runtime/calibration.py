"""Platt's scaling, which makes a score the share of such predictions that were right on dev."""

from typing import Self

import msgspec
import numpy as np
from numpy.typing import ArrayLike

from eventspot.kernels.jit import Doubles

_SUREST = 1e-7  # the CRF's probabilities are no more exact than this
_PULL = 2.0  # towards no change, so that a handful of predictions moves little
_FLATTEST = 0.1
_STEPS = 100


def _log_odds(probabilities: ArrayLike) -> Doubles:
    clipped = np.clip(np.asarray(probabilities, np.float64), _SUREST, 1 - _SUREST)
    return np.log(clipped / (1 - clipped))


def _probabilities(log_odds: Doubles) -> Doubles:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


class Calibration(msgspec.Struct, frozen=True):
    """A line in log-odds. It rises, so it changes no ranking."""

    slope: float = 1.0
    shift: float = 0.0

    def __call__(self, raw: Doubles) -> Doubles:
        if self == NO_CHANGE:
            return raw
        return _probabilities(self.slope * _log_odds(raw) + self.shift)

    def undone(self, score: float) -> float:
        return float(_probabilities((_log_odds(score) - self.shift) / self.slope))

    @classmethod
    def fitted(cls, raw: ArrayLike, right: ArrayLike) -> Self:
        inputs = np.column_stack([log_odds := _log_odds(raw), np.ones_like(log_odds)])
        line = start = np.array([1.0, 0.0])
        # Steps under a bound on the curvature never overshoot, as Newton's can.
        bound = inputs.T @ inputs / 4 + _PULL * np.eye(2)
        for _ in range(_STEPS):
            misses = _probabilities(inputs @ line) - np.asarray(right, np.float64)
            line = line - np.linalg.solve(bound, inputs.T @ misses + _PULL * (line - start))
        return cls(round(max(float(line[0]), _FLATTEST), 4), round(float(line[1]), 4))


NO_CHANGE = Calibration()
