"""From a batch to each unit's tag scores, without PyTorch."""

import threading
from collections.abc import Callable

import numpy as np

from eventspot.features.batch import Batch
from eventspot.features.featurizer import Featurizer
from eventspot.kernels.jit import Floats, Ints
from eventspot.kernels.lattice import Scan, Weights
from eventspot.kernels.memory import aligned
from eventspot.lexicon.arrays import Arrays
from eventspot.runtime.folder import ModelFolder
from eventspot.runtime.graph import Graph, Graphs

Scorer = Callable[[Batch], Floats]


class LatticeScorer:
    """Exported graphs before and after the compiled lattice."""

    def __init__(self, folder: ModelFolder, weights: Arrays, featurizer: Featurizer) -> None:
        self._forms, self._senses, self._head = (
            Graph(folder.graph, weights, prefix) for prefix in ("forms.", "senses.", "head.")
        )
        self._directions = [
            Weights(*(aligned(weights[f"lattice.{n}.{name}"]) for name in Weights._fields))
            for n in range(2)
        ]
        self._sharpness = folder.manifest.settings["sharpness"]
        self._read_senses = featurizer.read_senses
        # A sense's vector never changes, so it is composed when first met. Rows fill from the
        # top, which leaves the memory of the senses never met untouched.
        count = featurizer.lexicon.sense_bounds[-1]
        self._composed = np.empty((count, len(self._directions[0].sense)), np.float32)
        self._row_of = np.full(count, -1, np.int32)
        self._filled, self._filling = 0, threading.Lock()

    def _sense_vectors(self, batch: Batch) -> Floats:
        senses: Ints = batch.lattice.senses
        with self._filling:
            if len(new := senses[self._row_of[senses] < 0]):
                vectors, rows = self._read_senses(new)
                free = np.arange(self._filled, self._filled + len(new))
                self._composed[free] = self._senses(
                    batch, vectors=vectors, rows=rows.astype(np.int64)
                )
                self._filled += len(new)
                self._row_of[new] = free
        return self._composed.take(self._row_of[senses], 0)

    def scans(self, batch: Batch) -> list[Scan]:
        inputs = self._forms(batch), batch.units.spelling_of, self._sense_vectors(batch)
        return [
            Scan(weights, packed, *inputs, self._sharpness)
            for weights, packed in zip(self._directions, batch.packed, strict=True)
        ]

    def __call__(self, batch: Batch) -> Floats:
        scans, states = self.scans(batch), []
        while scans:  # one at a time, so that only one direction's arrays are alive
            states.append(scans.pop(0).forward())
        return self._head(batch, states=np.hstack(states))


class EncoderScorer:
    """A transformer reads each window alone. That pads nothing, and rounding to integers then
    cannot make a result depend on the rest of the batch."""

    def __init__(self, graphs: Graphs, weights: Arrays) -> None:
        self._encoder, self._head = (Graph(graphs, weights, p) for p in ("encoder.", "head."))

    def __call__(self, batch: Batch) -> Floats:
        states = [self._encoder(batch, ids=window) for window in batch.pieces.windows]
        return self._head(batch, states=np.concatenate(states))


def cpu_scorer(folder: ModelFolder, weights: Arrays, featurizer: Featurizer) -> Scorer:
    if featurizer.encoder:
        return EncoderScorer(folder.graph, weights)
    if folder.manifest.settings["lattice"]:
        return LatticeScorer(folder, weights, featurizer)
    return Graph(folder.graph, weights)
