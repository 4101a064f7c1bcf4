"""What the trainer and the runtime expect of every network."""

import inspect
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from eventspot.features.batch import Batch
from eventspot.features.featurizer import Featurizer
from eventspot.features.tags import Label, Tags
from eventspot.kernels.jit import Ints
from eventspot.models.crf import Crf
from eventspot.models.settings import CommonSettings
from eventspot.text.passages import Passage

Tagged = tuple[Passage, int, list[tuple[int, int, Label]]]  # with its length and triggers


class Sizes(NamedTuple):
    pretrained: int  # the width of the pretrained vectors
    forms: int  # keys in the learned table of forms
    senses: int  # keys in the learned table of entries and sememes
    tags: int
    entries: int = 0  # of the lexicon
    views: Mapping[str, int] = {}  # keys in the learned table of each view
    encoder: str = ""  # a transformer's configuration

    @classmethod
    def of(cls, featurizer: Featurizer, tags: Tags) -> "Sizes":
        keys = len(featurizer.form_keys), len(featurizer.sense_keys)
        views = {view: len(own) for view, own in featurizer.view_keys.items()}
        entries = len(featurizer.lexicon.words)
        encoder = featurizer.encoder.config if featurizer.encoder else ""
        return cls(featurizer.vectors.width, *keys, len(tags), entries, views, encoder)


class Tagger(nn.Module):
    """`forward` names attributes of `Batch` as its parameters, and returns `[units, tags]`."""

    exact = False  # in detection, no precision may be traded for speed

    def __init__(self, settings: CommonSettings, sizes: Sizes) -> None:
        super().__init__()
        self.crf = Crf(sizes.tags, chained=settings.crf)

    def emissions(self, batch: Batch) -> Tensor:
        return self(**self.inputs(self, batch))

    def loss(self, batch: Batch, gold: Ints) -> Tensor:
        """Summed over the batch, given each unit's tag. A student takes an `Expectation` too."""
        return self.crf(self.emissions(batch), batch.units.bounds, gold)

    def count(self, featurizer: Featurizer, tags: Tags, examples: Sequence[Tagged]) -> None:
        """Sets the weights that come from counting, before any gradient step."""

    def graphs(self) -> dict[str, nn.Module]:
        """The parts to export to ONNX, by the prefix of their parameters' names."""
        return {"": self}

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.crf.transitions.device)

    def inputs(self, part: nn.Module, batch: Batch, **given: Tensor) -> dict[str, Tensor]:
        return {
            name: given[name] if name in given else self.tensor(getattr(batch, name))
            for name in inspect.signature(part.forward).parameters
        }

    def example_inputs(self, part: nn.Module, batch: Batch) -> dict[str, Tensor]:
        """Inputs to trace `part` with."""
        return self.inputs(part, batch)
