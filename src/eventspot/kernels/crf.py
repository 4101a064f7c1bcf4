"""The CRF's dynamic programs, for training and detection alike (Eq. 20-22).

With `L` labels, tag 0 is O, tags `1..L` begin a span and tags `L+1..2L` continue one. The
transition matrix has one more row and column, for the start and the end of a sentence. A
continuing tag is only ever reached from its own label, so an illegal sequence has no probability.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from eventspot.kernels.jit import Doubles, Floats, Ints, kernel

# Two triggers side by side are the only quadratic term. A pair this unlikely is scored without its
# surplus, as if the one closed and the other opened independently, which takes linear time.
_NEGLIGIBLE_IN_DETECTION, _NEGLIGIBLE_IN_TRAINING = 1e-6, 1e-5
_DRIFT = 0.01  # far more than the marginals of a unit can then miss 1 by
_RARE_TAG = 1e-4  # training does not count the triggers that follow it
_LOWEST_SCORE = -200.0


class Factors(NamedTuple):
    """The exponentials of the transition scores. A pair from a trigger's tag to a beginning tag is
    `closing[i] * opening[j] + surplus[i, j]`."""

    pairs: Doubles
    to_outside: Doubles  # [tags]
    closing: Doubles  # [tags] 0 for O
    opening: Doubles  # [1 + labels] 0 for O
    surplus: Doubles  # [tags, 1 + labels]
    surplus_t: Doubles  # transposed
    enter: Doubles  # [labels] from a label's beginning tag to its continuing tag
    stay: Doubles  # [labels] from the continuing tag to itself


class Chain:
    """Transition scores in the forms that the programs read."""

    def __init__(self, transitions: Floats) -> None:
        self.scores = np.ascontiguousarray(transitions, np.float64)
        pairs, labels = np.exp(self.scores), len(self.scores) // 2 - 1
        begin, inside = np.arange(1, 2 * labels + 1).reshape(2, labels)
        adjacent = pairs[:-1, : labels + 1].copy()
        adjacent[0] = adjacent[:, 0] = 0
        # Each row and column of the surplus sums to 0, so what is left out of it mostly cancels.
        closing, opening = adjacent.sum(1), adjacent.sum(0) / adjacent.sum()
        surplus = adjacent - np.outer(closing, opening)
        self._factors = Factors(
            pairs,
            pairs[:-1, 0].copy(),
            closing,
            opening,
            surplus,
            surplus.T.copy(),
            pairs[begin, inside],
            pairs[inside, inside],
        )

    def _tables(self, bounds: Ints) -> Doubles:
        return np.empty((3, np.diff(bounds).max(initial=0), len(self.scores) - 1))

    def loss(self, emissions: Floats, bounds: Ints, tags: Ints) -> tuple[float, Floats, Floats]:
        """The summed negative log-likelihood, and its gradients for emissions and transitions."""
        d_emissions = np.empty_like(emissions)
        expected, seen = np.zeros((2, *self.scores.shape))
        tables = self._tables(bounds)
        loss = _loss(emissions, bounds, tags, self._factors, tables, d_emissions, expected, seen)
        loss -= float((seen * self.scores).sum())
        return loss, d_emissions, (expected * self._factors.pairs - seen).astype(np.float32)

    def spans(self, emissions: Floats, bounds: Ints, members: Ints, threshold: float) -> Doubles:
        """Rows of `first, last, type, probability`, for all that reach a positive `threshold`.

        `members` lists `(label, type)` pairs: a label is a set of types.
        """
        tables, room = self._tables(bounds), len(emissions)
        while True:
            found = np.empty((room, 4))
            sums = np.empty((3, max(len(self.scores), len(members))))
            count = _spans(
                emissions, bounds, self._factors, tables, members, threshold, sums, found
            )
            if count <= room:
                return found[:count]
            room = count

    def best_tags(self, emissions: Floats, bounds: Ints) -> Ints:
        tags = np.empty(len(emissions), np.int32)
        _viterbi(emissions, bounds, self.scores, self._tables(bounds), tags)
        return tags


@kernel
def _exp(x: float) -> float:
    """Within 1e-8 of the true value from -700 to 0. Unlike `math.exp`, it vectorises."""
    power = np.rint(x * (1 / math.log(2)))
    rest, series = x - power * math.log(2), 1 / 5040
    for coefficient in (1 / 720, 1 / 120, 1 / 24, 1 / 6, 1 / 2, 1.0, 1.0):
        series = series * rest + coefficient
    return series * np.int64(np.int32(power) + 1023 << 52).view(np.float64)


@kernel
def _highest(scores: Floats) -> Any:
    """Compared as integers, because a maximum of floats does not vectorise."""
    top = np.int32(-(2**31))
    for n in range(len(scores)):
        bits = np.float32(scores[n]).view(np.int32)
        top = max(top, np.int32(bits ^ bits >> 31 & 0x7FFFFFFF))
    return np.int32(top ^ top >> 31 & 0x7FFFFFFF).view(np.float32)


@kernel
def _forward_backward(
    emissions: Floats, factors: Factors, tables: Doubles, negligible: float
) -> float:
    """Returns log Z. A tag's marginal is then `alpha * beta`, and a pair's is
    `alpha[t - 1, i] * pairs[i, j] * emit[t, j] * beta[t, j]`."""
    emit, alpha, beta = tables[0], tables[1], tables[2]
    pairs, to_outside, closing, opening, surplus, surplus_t, enter, stay = factors
    length, tags = emissions.shape
    labels = tags // 2
    # Unsigned, since a loop that must allow for negative indexes does not vectorise.
    one, count = np.uint64(1), np.uint64(labels)
    log_z = 0.0
    for t in range(length):
        top = _highest(emissions[t])
        for j in range(tags):
            emit[t, j] = _exp(max(emissions[t, j] - top, _LOWEST_SCORE))
        if t == 0:
            for j in range(tags):
                alpha[t, j] = pairs[tags, j] if j <= labels else 0.0
        else:
            outside, stopped, closed, opened = alpha[t - 1, 0], 0.0, 0.0, 0.0
            for i in range(tags):
                stopped += alpha[t - 1, i] * to_outside[i]
                closed += alpha[t - 1, i] * closing[i]
            for j in range(labels + 1):
                alpha[t, j] = outside * pairs[0, j] + closed * opening[j]
                opened += emit[t, j] * pairs[0, j]
            alpha[t, 0] = stopped
            begins = 1 - emit[t, 0] * pairs[0, 0] / opened
            for i in range(1, tags if begins * (1 - outside) > negligible else 0):
                source = alpha[t - 1, i]
                if source * begins > negligible:
                    for j in range(labels + 1):
                        alpha[t, j] += source * surplus[i, j]
            for n in range(count):
                first, later = one + n, one + count + n
                alpha[t, later] = alpha[t - 1, first] * enter[n] + alpha[t - 1, later] * stay[n]
        scale = 0.0
        for j in range(tags):
            scale += alpha[t, j] * emit[t, j]
        log_z += top + math.log(scale)
        scale = 1 / scale
        for j in range(tags):
            emit[t, j] *= scale
            alpha[t, j] *= emit[t, j]

    scale = 0.0
    for i in range(tags):
        scale += alpha[length - 1, i] * pairs[i, tags]
    for i in range(tags):
        beta[length - 1, i] = pairs[i, tags] / scale
    for t in range(length - 1, 0, -1):
        outside, onward, opened = emit[t, 0] * beta[t, 0], 0.0, 0.0
        for j in range(labels + 1):
            onward += pairs[0, j] * emit[t, j] * beta[t, j]
            opened += opening[j] * emit[t, j] * beta[t, j]
        for i in range(tags):
            beta[t - 1, i] = to_outside[i] * outside + closing[i] * opened
        beta[t - 1, 0] = onward
        inside = 1 - alpha[t - 1, 0]
        begins = onward - pairs[0, 0] * outside
        for j in range(1, labels + 1 if begins * inside > negligible * onward else 0):
            target = emit[t, j] * beta[t, j]
            if target * inside > negligible * onward:
                for i in range(tags):
                    beta[t - 1, i] += target * surplus_t[j, i]
        for n in range(count):
            first, later = one + n, one + count + n
            going_on = emit[t, later] * beta[t, later]
            beta[t - 1, first] += enter[n] * going_on
            beta[t - 1, later] += stay[n] * going_on
    return log_z + math.log(scale)


@kernel
def _loss(
    emissions: Floats,
    bounds: Ints,
    gold: Ints,
    factors: Factors,
    tables: Doubles,
    d_emissions: Floats,
    expected: Doubles,
    seen: Doubles,
) -> float:
    """Leaves the transitions' share to the caller: `expected` lacks its factors."""
    emit, alpha, beta = tables[0], tables[1], tables[2]
    tags = emissions.shape[1]
    labels = tags // 2
    loss = 0.0
    for sentence in range(len(bounds) - 1):
        first, length = bounds[sentence], bounds[sentence + 1] - bounds[sentence]
        if length == 0:
            continue
        own = emissions[first : first + length]
        loss += _forward_backward(own, factors, tables, _NEGLIGIBLE_IN_TRAINING)
        previous = tags
        for t in range(length):
            for j in range(tags):
                d_emissions[first + t, j] = alpha[t, j] * beta[t, j]
                emit[t, j] *= beta[t, j]
            tag = gold[first + t]
            d_emissions[first + t, tag] -= 1
            loss -= emissions[first + t, tag]
            seen[previous, tag] += 1
            previous = tag
            if t == 0:
                for j in range(labels + 1):
                    expected[tags, j] += emit[0, j]
                continue
            for i in range(tags):
                source = alpha[t - 1, i]
                for j in range(labels + 1 if source > _RARE_TAG or i == 0 else 1):
                    expected[i, j] += source * emit[t, j]
            for j in range(labels + 1, tags):
                expected[j - labels, j] += alpha[t - 1, j - labels] * emit[t, j]
                expected[j, j] += alpha[t - 1, j] * emit[t, j]
        seen[previous, tags] += 1
        for i in range(tags):
            expected[i, tags] += alpha[length - 1, i] * beta[length - 1, i] / factors.pairs[i, tags]
    return loss


@kernel
def _spans(
    emissions: Floats,
    bounds: Ints,
    factors: Factors,
    tables: Doubles,
    members: Ints,
    threshold: float,
    sums: Doubles,
    found: Doubles,
) -> int:
    """Returns how many rows there are, even when `found` has no room for them all."""
    emit, alpha, beta = tables[0], tables[1], tables[2]
    reaching, closing, by_type = sums[0], sums[1], sums[2]
    labels = emissions.shape[1] // 2
    count = 0
    for sentence in range(len(bounds) - 1):
        offset, length = bounds[sentence], bounds[sentence + 1] - bounds[sentence]
        if length == 0:
            continue
        own = emissions[offset : offset + length]
        _forward_backward(own, factors, tables, _NEGLIGIBLE_IN_DETECTION)
        for first in range(length):
            if 1 - alpha[first, 0] * beta[first, 0] < threshold - _DRIFT:
                continue
            still_open = 0.0
            for label in range(labels):
                reaching[label] = alpha[first, 1 + label]
                still_open += alpha[first, 1 + label] * beta[first, 1 + label]
            last = first
            while still_open >= threshold:
                still_open, onward = 0.0, factors.enter if last == first else factors.stay
                for label in range(labels):
                    inside = labels + 1 + label
                    tag = 1 + label if last == first else inside
                    closing[label] = reaching[label] * beta[last, tag]
                    if last + 1 < length:
                        reaching[label] *= onward[label] * emit[last + 1, inside]
                        going_on = reaching[label] * beta[last + 1, inside]
                        closing[label] -= going_on
                        still_open += going_on
                for pair in range(len(members)):
                    by_type[pair] = 0.0
                for pair in range(len(members)):
                    by_type[members[pair, 1]] += closing[members[pair, 0]]
                for kind in range(len(members)):
                    if by_type[kind] >= threshold:
                        if count < len(found):
                            found[count, 0], found[count, 1] = offset + first, offset + last
                            found[count, 2], found[count, 3] = kind, min(by_type[kind], 1.0)
                        count += 1
                last += 1
    return count


@kernel
def _viterbi(emissions: Floats, bounds: Ints, scores: Doubles, tables: Doubles, path: Ints) -> None:
    best, came_from = tables[0], tables[1]
    tags = emissions.shape[1]
    labels = tags // 2
    for sentence in range(len(bounds) - 1):
        first, length = bounds[sentence], bounds[sentence + 1] - bounds[sentence]
        for t in range(length):
            for j in range(tags):
                best[t, j] = scores[tags, j] if t == 0 and j <= labels else -math.inf
                for i in range(
                    0 if j <= labels else j - labels, tags, 1 if j <= labels else labels
                ):
                    if t > 0 and best[t - 1, i] + scores[i, j] > best[t, j]:
                        best[t, j], came_from[t, j] = best[t - 1, i] + scores[i, j], i
                best[t, j] += emissions[first + t, j] + (scores[j, tags] if t == length - 1 else 0)
        tag = np.argmax(best[length - 1]) if length else 0
        for t in range(length - 1, -1, -1):
            path[first + t] = tag
            tag = int(came_from[t, tag]) if t else 0
