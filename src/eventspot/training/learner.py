"""Passes over the examples, and the state that they change."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from eventspot.document import InputError
from eventspot.features.featurizer import Featurizer
from eventspot.features.tags import Tags
from eventspot.lexicon.arrays import Arrays, nested, under
from eventspot.models.network import Tagger
from eventspot.models.noise import seed_thread
from eventspot.models.settings import CommonSettings
from eventspot.runtime.detector import by_length
from eventspot.training.examples import Example, Guess
from eventspot.training.targets import expectation, joined
from eventspot.training.threads import in_lanes, pytorch_threads

_MOST_LANES = 2  # four cost small corpora half a point on dev
_SORTED_BATCHES = 16  # batches are of like length within a pool this large, to cut padding
_STEPS_PER_AVERAGE = 4
_LONGEST_GRADIENT = 5.0


class Learner:
    def __init__(
        self,
        network: Tagger,
        settings: CommonSettings,
        featurizer: Featurizer,
        tags: Tags,
        examples: Sequence[Example],
        soft: Sequence[list[Guess]] | None = None,
    ) -> None:
        self.network, self._settings, self._featurizer = network, settings, featurizer
        self._examples = examples
        self._gold = (
            _hard_gold(examples, tags) if soft is None else _soft_gold(examples, soft, tags)
        )
        units = sum(example.length for example in examples)
        steps = settings.fewest_steps
        self._batch = min(settings.batch, max(units // steps, settings.smallest_batch))
        self._passes = max(steps // -(-units // self._batch), 1)
        self._lengths = np.array([example.length for example in examples])
        self._pool = _SORTED_BATCHES * self._batch
        if featurizer.encoder:  # padding is its main waste, and it pads pieces
            self._lengths = np.array(featurizer([e.passage for e in examples]).pieces.counts)
            self._pool *= 8
        self.units_per_epoch = units * self._passes
        self._parameters = {n: p for n, p in network.named_parameters() if p.requires_grad}
        self._mean = {name: p.detach().clone() for name, p in self._parameters.items()}
        self._optimizer = _optimizer(self._parameters, settings)

    def run_epoch(
        self, epoch: int, seed: int, threads: int, advance: Callable[[int], None]
    ) -> float:
        """Returns the loss per passage. An epoch depends only on the state and these arguments."""
        if not self._parameters:  # a dictionary has counted all that it learns
            return 0.0
        settings = self._settings
        random = np.random.default_rng([seed, epoch])
        torch.manual_seed(seed + epoch)  # for layers that are not ours
        batches = [batch for _ in range(self._passes) for batch in self._batches(random)]
        passages = self._passes * len(self._examples)
        weight = len(batches) / passages
        seeds = random.integers(2**62, size=len(batches)).tolist()
        losses = np.zeros(len(batches))
        self.network.train()

        def work(network: Tagger, n: int) -> list[Tensor]:
            seed_thread(seeds[n], network.crf.transitions.device)
            batch = self._featurizer([self._examples[k].passage for k in batches[n]])
            loss = network.loss(batch, self._gold(batches[n]))
            learning = [p for p in network.parameters() if p.requires_grad]
            gradients = torch.autograd.grad(loss * weight, learning, materialize_grads=True)
            losses[n] = loss.item()
            return [gradient.contiguous() for gradient in gradients]

        def learn(n: int, gradients: list[Tensor]) -> None:
            self._step(gradients, settings.schedule(epoch, (n + 0.5) / len(batches)))
            if (len(batches) - n - 1) % _STEPS_PER_AVERAGE == 0:
                steps_so_far = (epoch - 1) * len(batches) + n + 1
                self._average(min(settings.averaging * len(batches), steps_so_far / 4))
            advance(sum(self._examples[k].length for k in batches[n]))

        with pytorch_threads(threads if self._featurizer.encoder else 1):
            in_lanes(work, learn, self.network, len(batches), self._lanes(threads))
        total = float(losses.sum())
        if not np.isfinite(total):
            raise InputError(f"Training diverged in epoch {epoch}. Lower the setting `rate`.")
        return total / passages

    def _lanes(self, threads: int) -> int:
        """Adam's momentum spans ten steps, so it hardly notices a gradient that is one late."""
        small = self.network.crf.transitions.is_cpu and not self._featurizer.encoder
        return min(threads, _MOST_LANES) if small and self._settings.optimizer == "adam" else 1

    def _batches(self, random: np.random.Generator) -> Iterator[list[int]]:
        order = random.permutation(len(self._examples))
        lengths = self._lengths[order]
        pools = np.cumsum(lengths) // self._pool
        batches = [
            order[pool[group]].tolist()
            for pool in np.split(np.arange(len(order)), np.flatnonzero(np.diff(pools)) + 1)
            for group in by_length(lengths[pool].tolist(), self._batch)
        ]
        return (batches[n] for n in random.permutation(len(batches)))

    def _step(self, gradients: list[Tensor], of_rate: float) -> None:
        for group in self._optimizer.param_groups:
            group["lr"] = group["first_lr"] * of_rate
        length = float(sum(g.flatten().dot(g.flatten()) for g in gradients)) ** 0.5
        if length > _LONGEST_GRADIENT:
            distinct = {g.data_ptr(): g for g in gradients}  # two biases can share one gradient
            torch._foreach_mul_(list(distinct.values()), _LONGEST_GRADIENT / length)
        for parameter, gradient in zip(self._parameters.values(), gradients, strict=True):
            parameter.grad = gradient
        self._optimizer.step()

    @torch.no_grad()
    def _average(self, span: float) -> None:
        for name, parameter in self._parameters.items():
            self._mean[name].lerp_(parameter, _STEPS_PER_AVERAGE / max(span, _STEPS_PER_AVERAGE))

    def weights(self) -> Arrays:
        """The running mean, which is what gets validated and saved."""
        return _arrays(self.network.state_dict() | self._mean)

    def state(self) -> Arrays:
        moments = {
            f"{name}.{key}": value
            for name, parameter in self._parameters.items()
            for key, value in self._optimizer.state[parameter].items()
            if value is not None
        }
        parts: dict[str, Mapping[str, Tensor]] = {
            "weights": self._parameters,
            "mean": self._mean,
            "moments": moments,
        }
        return {k: v for part, own in parts.items() for k, v in nested(part, _arrays(own)).items()}

    @torch.no_grad()
    def restore(self, state: Arrays) -> None:
        for name, parameter in self._parameters.items():
            parameter.copy_(torch.from_numpy(state[f"weights.{name}"]))
            self._mean[name].copy_(torch.from_numpy(state[f"mean.{name}"]))
            self._optimizer.state[parameter] = {
                key: torch.from_numpy(value).to(parameter.device)
                for key, value in under(f"moments.{name}", state).items()
            }


def _hard_gold(examples: Sequence[Example], tags: Tags) -> Callable[[list[int]], Any]:
    encoded = [tags.encode(example.length, example.triggers) for example in examples]
    return lambda chosen: np.concatenate([encoded[n] for n in chosen])


def _soft_gold(
    examples: Sequence[Example], soft: Sequence[list[Guess]], tags: Tags
) -> Callable[[list[int]], Any]:
    lengths = np.array([example.length for example in examples])
    expected = [expectation(n, own, tags) for n, own in zip(lengths.tolist(), soft, strict=True)]
    return lambda chosen: joined([expected[n] for n in chosen], lengths[chosen].tolist(), tags)


def _arrays(tensors: Mapping[str, Tensor]) -> Arrays:
    return {name: tensor.detach().cpu().numpy().copy() for name, tensor in tensors.items()}


def _optimizer(
    parameters: dict[str, torch.nn.Parameter], settings: CommonSettings
) -> torch.optim.Optimizer:
    groups = [
        {"params": [p for n, p in parameters.items() if settings.rate_of(n) == r], "first_lr": r}
        for r in sorted({settings.rate, *map(settings.rate_of, parameters)})
    ]
    if settings.optimizer == "adam":
        return torch.optim.AdamW(groups, weight_decay=settings.weight_decay, fused=True)
    if settings.optimizer == "adadelta":
        return torch.optim.Adadelta(groups, rho=0.95, eps=1e-6, weight_decay=settings.weight_decay)
    return torch.optim.SGD(groups, weight_decay=settings.weight_decay)
