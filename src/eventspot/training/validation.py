"""Scores weights on dev through the real detector, and chooses their threshold and calibration."""

import copy
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from eventspot.document import Document
from eventspot.features.featurizer import Featurizer
from eventspot.kernels.jit import Floats
from eventspot.lexicon.arrays import Arrays
from eventspot.models.network import Tagger
from eventspot.runtime.calibration import NO_CHANGE, Calibration
from eventspot.runtime.decoding import Decoder
from eventspot.runtime.detector import Detector
from eventspot.runtime.scorers import Scorer
from eventspot.runtime.torch_scorer import TorchScorer, load_weights
from eventspot.scoring import Counts, judge, precision_recall_curve, scored_outcomes

_THRESHOLDS = np.arange(5, 96) / 100
_SMOOTHING = 0.08


class Validation(NamedTuple):
    threshold: float  # a calibrated score
    calibration: Calibration
    counts: Counts  # strict classification
    merit: float  # F1 around that threshold, by which epochs are compared


class Validator:
    def __init__(
        self,
        network: Tagger,
        featurizer: Featurizer,
        decoder: Callable[[Floats], Decoder],  # from the transitions
        dev: Sequence[Document],
        *,
        viterbi: bool,
        calibrates: bool,
        device: str,
        threads: int,
    ) -> None:
        self._network = copy.deepcopy(network)
        self._featurizer, self._decoder, self._dev = featurizer, decoder, dev
        self._viterbi, self._calibrates = viterbi, calibrates
        self._device, self._threads = device, threads

    def __call__(self, weights: Arrays, scorer: Scorer | None = None) -> Validation:
        """By default, the weights are run in PyTorch."""
        if scorer is None:
            load_weights(self._network, weights)
        detector = Detector(
            self._featurizer,
            scorer or TorchScorer(self._network, self._device),
            self._decoder(weights["crf.transitions"]),
            threshold=0.0 if self._viterbi else _THRESHOLDS[0],
            threads=self._threads,
        )
        judgement = judge(self._dev, detector.pipe(self._dev))
        curve = precision_recall_curve(judgement)
        if self._viterbi:
            return Validation(0.0, NO_CHANGE, curve.at(0), curve.at(0).f1)
        # The single best cut of a small dev set is mostly luck, so neighbours get a say.
        f1 = np.array([curve.at(threshold).f1 for threshold in _THRESHOLDS])
        nearness = np.exp(-0.5 * ((_THRESHOLDS[:, None] - _THRESHOLDS) / _SMOOTHING) ** 2)
        smooth = nearness @ f1 / nearness.sum(1)
        best = np.argmax(smooth - 1e-6 * abs(_THRESHOLDS - 0.5))
        calibration = NO_CHANGE
        if self._calibrates:
            calibration = Calibration.fitted(*scored_outcomes(judgement))
        threshold = round(float(calibration(_THRESHOLDS)[best]), 3)
        counts = curve.at(calibration.undone(threshold) - 1e-9)
        return Validation(threshold, calibration, counts, float(smooth[best]))
