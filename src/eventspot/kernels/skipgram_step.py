"""One gradient step of skip-gram with negative sampling, and of SAT (Niu et al. 2017).

A word predicts its contexts with its vector `v`. Under SAT a polysemous word has
`v = Σ a_j s_j`, where `a = softmax_j(m_j · c)`, `s_j` is a sense's vector, `m_j` the mean of its
sememes' vectors, and `c` the mean of the nearest words' context vectors.
"""

from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from eventspot.kernels.jit import Doubles, Floats, Ints, kernel
from eventspot.kernels.lanes import LANES, VECTOR, accumulate, load, sigmoid, store, zeros
from eventspot.kernels.memory import blank_rows

# Rows of the scratch matrix. The senses' sememe means follow them.
_VECTOR, _GRADIENT, _NEARBY, _NEARBY_GRADIENT, _MEANINGS = range(5)


class Weights(NamedTuple):
    """Every row is padded with zeros to whole lanes."""

    words: Floats
    contexts: Floats
    senses: Floats
    sememes: Floats
    usage: Doubles  # the attention that each sense has received


class Inventory(NamedTuple):
    sense_bounds: Ints  # by word. One with no senses here has its own vector.
    sememe_bounds: Ints  # by sense
    sememe_ids: Ints


class Scratch(NamedTuple):
    rows: Floats
    errors: Floats  # one row, with a place for each target
    attention: Floats


def new_scratch(weights: Weights, inventory: Inventory, most_targets: int) -> Scratch:
    most_senses = int(np.diff(inventory.sense_bounds).max(initial=0))
    rows = blank_rows(_MEANINGS + most_senses, weights.words.shape[1])
    return Scratch(rows, blank_rows(1, most_targets), np.zeros(most_senses, np.float32))


@intrinsic
def _total(typing: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        single = ir.FloatType()
        kind = ir.FunctionType(single, [single, VECTOR])
        name = f"llvm.vector.reduce.fadd.v{LANES}f32"
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(function, [single(-0.0), values[0]], fastmath=("reassoc",))

    return types.float32(value), emit


@kernel
def _dot(left: Floats, i: int, right: Floats, j: int) -> Any:
    sums = zeros()
    for k in range(0, left.shape[1], LANES):
        sums = sums + load(left, i, k) * load(right, j, k)
    return _total(sums)


@kernel
def _add(out: Floats, i: int, scale: Any, other: Floats, j: int) -> None:
    for k in range(0, out.shape[1], LANES):
        accumulate(out, i, k, scale * load(other, j, k))


@kernel
def _clear(out: Floats, i: int) -> None:
    for k in range(0, out.shape[1], LANES):
        store(out, i, k, zeros())


@kernel
def step(
    weights: Weights,
    inventory: Inventory,
    scratch: Scratch,
    word: int,
    nearby: Ints,
    targets: Ints,
    positives: int,
    rate: np.float32,
    word_rate: np.float32,
) -> None:
    """The first `positives` of `targets` are the word's true contexts, and the rest are noise."""
    rows = scratch.rows
    first, last = inventory.sense_bounds[word], inventory.sense_bounds[word + 1]
    _clear(rows, _VECTOR)
    if first == last:
        _add(rows, _VECTOR, 1.0, weights.words, word)
    else:
        _attend(weights, inventory, scratch, first, last, nearby)
    _predict(weights.contexts, rows, scratch.errors, targets, positives, rate)
    if first == last:
        _add(weights.words, word, word_rate, rows, _GRADIENT)
    else:
        _teach_senses(weights, inventory, scratch, first, last, nearby, word_rate)


@kernel
def _predict(
    contexts: Floats, rows: Floats, errors: Floats, targets: Ints, positives: int, rate: np.float32
) -> None:
    # All the scores come first, so that their cache misses overlap.
    for t in range(len(targets)):
        errors[0, t] = _dot(rows, _VECTOR, contexts, targets[t])
    for t in range(0, len(targets), LANES):
        store(errors, 0, t, 0.0 - sigmoid(load(errors, 0, t)))
    for t in range(positives):
        errors[0, t] += 1
    _clear(rows, _GRADIENT)
    for t in range(len(targets)):
        target, error = targets[t], errors[0, t]
        for k in range(0, rows.shape[1], LANES):
            context = load(contexts, target, k)
            accumulate(rows, _GRADIENT, k, error * context)
            store(contexts, target, k, context + rate * error * load(rows, _VECTOR, k))


@kernel
def _attend(
    weights: Weights, inventory: Inventory, scratch: Scratch, first: int, last: int, nearby: Ints
) -> None:
    rows, attention, count = scratch.rows, scratch.attention, last - first
    _clear(rows, _NEARBY)
    for n in range(len(nearby)):
        _add(rows, _NEARBY, 1 / len(nearby), weights.contexts, nearby[n])
    best = np.float32(-np.inf)
    for j in range(count):
        start, end = inventory.sememe_bounds[first + j], inventory.sememe_bounds[first + j + 1]
        _clear(rows, _MEANINGS + j)
        for n in range(start, end):
            _add(rows, _MEANINGS + j, 1 / (end - start), weights.sememes, inventory.sememe_ids[n])
        attention[j] = _dot(rows, _MEANINGS + j, rows, _NEARBY)
        best = max(best, attention[j])
    total = np.float32(0)
    for j in range(count):
        # The floor keeps products clear of denormal numbers, which are slow.
        attention[j] = np.exp(max(attention[j] - best, np.float32(-30)))
        total += attention[j]
    for j in range(count):
        attention[j] /= total
        weights.usage[first + j] += attention[j]
        _add(rows, _VECTOR, attention[j], weights.senses, first + j)


@kernel
def _teach_senses(
    weights: Weights,
    inventory: Inventory,
    scratch: Scratch,
    first: int,
    last: int,
    nearby: Ints,
    rate: np.float32,
) -> None:
    rows, attention = scratch.rows, scratch.attention
    expected = _dot(rows, _GRADIENT, rows, _VECTOR)
    _clear(rows, _NEARBY_GRADIENT)
    for j in range(last - first):
        of_score = attention[j] * (_dot(rows, _GRADIENT, weights.senses, first + j) - expected)
        _add(weights.senses, first + j, rate * attention[j], rows, _GRADIENT)
        _add(rows, _NEARBY_GRADIENT, of_score, rows, _MEANINGS + j)
        start, end = inventory.sememe_bounds[first + j], inventory.sememe_bounds[first + j + 1]
        for n in range(start, end):
            share = rate * of_score / (end - start)
            _add(weights.sememes, inventory.sememe_ids[n], share, rows, _NEARBY)
    for n in range(len(nearby)):
        _add(weights.contexts, nearby[n], rate / len(nearby), rows, _NEARBY_GRADIENT)
