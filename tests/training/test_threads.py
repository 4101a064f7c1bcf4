import time

import pytest
import torch

from eventspot.training.threads import in_lanes


def counter():
    network = torch.nn.Linear(1, 1)
    network.bias.data.zero_()
    return network


@pytest.mark.parametrize("lanes", [1, 2, 4])
def test_a_step_sees_the_same_weights_however_long_the_others_take(lanes):
    network, learned = counter(), []

    def work(own, step):
        time.sleep(step * 7 % 5 / 1000)
        return own.bias.item()

    def learn(step, seen):
        learned.append((step, seen))
        network.bias.data += 1

    in_lanes(work, learn, network, 12, lanes)
    assert learned == [(step, max(step - lanes + 1, 0)) for step in range(12)]


def test_nothing_is_learned_after_a_step_fails():
    learned = []
    with pytest.raises(ZeroDivisionError):
        in_lanes(lambda _, step: 1 / (step - 3), lambda n, _: learned.append(n), counter(), 50, 2)
    assert learned == [0, 1, 2]
