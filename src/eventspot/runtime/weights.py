"""Weights as they are stored: learned tables in int8, and the rest in half precision."""

import numpy as np

from eventspot.lexicon.arrays import Arrays, quantised

_SCALES = ":scales"


def compact(weights: Arrays) -> Arrays:
    stored: Arrays = {}
    for name, weight in weights.items():
        if name.endswith(("table", "word_embeddings.weight")):
            stored[name], stored[name + _SCALES] = quantised(weight)
        else:
            stored[name] = weight.astype(np.float16)
    return stored


def restored(stored: Arrays) -> Arrays:
    return {
        name: weight * stored[name + _SCALES][:, None]
        if name + _SCALES in stored
        else weight.astype(np.float32)
        for name, weight in stored.items()
        if not name.endswith(_SCALES)
    }
