"""The dynamic programs against a sum over every legal tag sequence."""

import itertools
from collections import defaultdict

import numpy as np
import pytest
import torch

from eventspot.features.tags import Tags
from eventspot.kernels import crf
from eventspot.kernels.crf import Chain
from eventspot.lexicon.arrays import bounds_of

TAGS = Tags([("a",), ("a", "b")])
LENGTHS = [4, 0, 1, 3]
BOUNDS = bounds_of(LENGTHS)
EDGE = len(TAGS)


def legal(path):
    return all(
        tag <= 2 or before in (tag, tag - 2) for before, tag in itertools.pairwise((0, *path))
    )


def scored_paths(emissions, transitions):
    """For each sentence: its offset, its legal paths and their scores."""
    for offset, length in zip(BOUNDS, LENGTHS, strict=False):
        if length:
            paths = [p for p in itertools.product(range(len(TAGS)), repeat=length) if legal(p)]
            steps = torch.tensor([(EDGE, *path, EDGE) for path in paths])
            scores = transitions[steps[:, :-1], steps[:, 1:]].sum(1)
            yield (
                offset,
                paths,
                scores + emissions[offset + torch.arange(length), steps[:, 1:-1]].sum(1),
            )


def random_scores(seed, scale=1.0):
    random = np.random.default_rng(seed)
    emissions = random.standard_normal((BOUNDS[-1], len(TAGS)), np.float32) * np.float32(scale)
    return emissions, random.standard_normal((EDGE + 1, EDGE + 1), np.float32)


def doubles(*arrays):
    return [torch.tensor(array, dtype=torch.float64, requires_grad=True) for array in arrays]


@pytest.mark.parametrize("seed", range(3))
def test_loss_and_gradients(seed):
    emissions, transitions = random_scores(seed)
    gold = np.array([1, 3, 2, 0, 2, 0, 2, 4], np.int32)
    leaves = doubles(emissions, transitions)
    expected = sum(
        -scores.log_softmax(0)[paths.index(tuple(gold[offset : offset + len(paths[0])]))]
        for offset, paths, scores in scored_paths(*leaves)
    )
    loss, *gradients = Chain(transitions).loss(emissions, BOUNDS, gold)
    assert loss == pytest.approx(expected.item(), abs=1e-5)
    for gradient, wanted in zip(gradients, torch.autograd.grad(expected, leaves), strict=True):
        np.testing.assert_allclose(gradient, wanted, atol=1e-5)


@pytest.mark.parametrize("scale", [1, 8, 30])
@pytest.mark.parametrize("threshold", [1e-4, 0.2])
def test_a_score_is_the_probability_of_that_span_having_that_type(scale, threshold):
    emissions, transitions = random_scores(scale, scale)
    expected = defaultdict(float)
    for offset, paths, scores in scored_paths(*doubles(emissions, transitions)):
        for path, probability in zip(paths, scores.softmax(0).tolist(), strict=True):
            for first, last, label in TAGS.decode(np.array(path)):
                for kind in label:
                    expected[offset + first, offset + last, TAGS.types.index(kind)] += probability
    rows = Chain(transitions).spans(emissions, BOUNDS, TAGS.members, threshold)
    found = {tuple(row[:3]): row[3] for row in rows.tolist()}
    assert found == pytest.approx({k: p for k, p in expected.items() if p >= threshold}, abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_viterbi_finds_the_best_legal_path_even_when_illegal_tags_score_higher(seed):
    emissions, transitions = random_scores(seed)
    emissions[:, 3:] += seed
    best = [
        paths[scores.argmax()]
        for _, paths, scores in scored_paths(*doubles(emissions, transitions))
    ]
    assert Chain(transitions).best_tags(emissions, BOUNDS).tolist() == [t for p in best for t in p]


def test_the_shortcut_for_unlikely_pairs_moves_no_marginal_by_more_than_rounding():
    random = np.random.default_rng(0)
    emissions = 2 * random.standard_normal((60, 201), np.float32)
    emissions[:, 0] += random.uniform(0, 22, 60).astype(np.float32)
    chain = Chain(random.standard_normal((202, 202), np.float32) / 2)
    tables, marginals = np.empty((3, 60, 201)), []
    for negligible in (0.0, crf._NEGLIGIBLE_IN_DETECTION):
        crf._forward_backward(emissions, chain._factors, tables, negligible)
        marginals.append(tables[1] * tables[2])
    assert 0 < abs(marginals[0] - marginals[1]).max() < 1e-4
