import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from eventspot.kernels.memory import blank_rows
from eventspot.kernels.skipgram import BREAK, RARE, Sampling, learn_block
from eventspot.kernels.skipgram_step import Inventory, Weights, new_scratch, step
from eventspot.lexicon.arrays import bounds_of

# Word 1 has three senses, of which two share a sememe. Word 3 has a sense with no sememes.
SENSES = {1: [[0, 1], [1, 2, 3], [4]], 3: [[2], []]}
WORDS = 40


def ints(values):
    return np.array(values, np.int32)


def model(width, scale=0.4):
    senses = [sense for own in SENSES.values() for sense in own]
    random = np.random.default_rng(width)
    tables = [blank_rows(count, width) for count in (WORDS, WORDS, len(senses), 5)]
    for table in tables:
        table[:, :width] = random.normal(0, scale, (len(table), width))
    inventory = Inventory(
        bounds_of([len(SENSES.get(word, ())) for word in range(WORDS)]),
        bounds_of([len(sense) for sense in senses]),
        ints([sememe for sense in senses for sememe in sense]),
    )
    return Weights(*tables, np.zeros(len(senses))), inventory


@pytest.mark.parametrize("width", [5, 16, 50])
@pytest.mark.parametrize("word", [0, 1, 3])
def test_a_step_follows_the_gradient_of_the_likelihood(word, width):
    weights, inventory = model(width)
    nearby, targets, positives, rate = [5, 6, 6, 30], list(range(5, 28)), 4, 0.5
    tensors = [torch.tensor(t, dtype=torch.float64, requires_grad=True) for t in weights[:4]]
    words, contexts, senses, sememes = tensors
    vector, own = words[word], slice(*inventory.sense_bounds[word : word + 2])
    attention = torch.zeros(0)
    if word in SENSES:
        meanings = torch.stack([sememes[ids].sum(0) / max(len(ids), 1) for ids in SENSES[word]])
        attention = torch.softmax(meanings @ contexts[nearby].mean(0), 0)
        vector = attention @ senses[own]
    signs = torch.where(torch.arange(len(targets)) < positives, 1, -1)
    likelihood = torch.nn.functional.logsigmoid(signs * (contexts[targets] @ vector)).sum()
    gradients = torch.autograd.grad(likelihood, tensors, materialize_grads=True)

    scratch, rate = new_scratch(weights, inventory, len(targets)), np.float32(rate)
    step(weights, inventory, scratch, word, ints(nearby), ints(targets), positives, rate, rate)

    for after, before, gradient in zip(weights, tensors, gradients, strict=False):
        np.testing.assert_allclose(after, before.detach() + rate * gradient, atol=2e-5)
        assert not after[:, width:].any()
    np.testing.assert_allclose(weights.usage[own], attention.detach(), atol=1e-6)


@given(st.lists(st.integers(1, 10**6), min_size=1, max_size=40))
def test_noise_is_drawn_by_count_to_the_three_quarters(counts):
    counts = np.array(counts, np.float64)
    sampling = Sampling.of(counts, 5, 5, 0)
    stay = np.minimum(sampling.stay, 1)
    drawn = (stay + np.bincount(sampling.alias, 1 - stay, len(counts))) / len(counts)
    np.testing.assert_allclose(drawn, counts**0.75 / (counts**0.75).sum(), atol=1e-6)


def test_only_common_words_are_thinned_out():
    keep = Sampling.of(np.array([9000.0, 999, 1]), 5, 5, 0.001).keep
    np.testing.assert_allclose(keep, [0.0344, 0.11, 1], atol=1e-3)


def changed_rows(ids, **options):
    weights, inventory = model(8)
    before = [table.copy() for table in weights[:4]]
    sampling = Sampling.of(np.ones(WORDS), window=1, negatives=0, sample=0)
    learn_block(weights, inventory, sampling, ints(ids), (0.1, 0.1), 1, **options)
    return [np.flatnonzero((a != b).any(1)).tolist() for a, b in zip(before, weights, strict=False)]


def test_a_window_skips_rare_words_but_never_crosses_a_sentence_break():
    assert changed_rows([4, BREAK, 5, RARE, 6, BREAK, BREAK, 7, BREAK]) == [[5, 6], [5, 6], [], []]


def test_starting_vectors_can_wait_for_their_contexts():
    assert changed_rows([1, 5, BREAK], contexts_only=True) == [[], [1, 5], [], []]
