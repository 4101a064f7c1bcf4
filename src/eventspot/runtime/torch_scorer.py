"""Scores through the PyTorch network: on a GPU, and for validation during training."""

import msgspec
import torch

from eventspot.document import InputError
from eventspot.features.batch import Batch
from eventspot.kernels.jit import Floats
from eventspot.lexicon.arrays import Arrays
from eventspot.models.architectures import architecture
from eventspot.models.network import Sizes, Tagger
from eventspot.runtime.folder import Manifest


def usable_device(name: str) -> torch.device:
    try:
        return torch.zeros(1, device=name).cpu().new_zeros(0, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).splitlines()[0][:120]
        raise InputError(f"Cannot use the device {name!r} ({reason}). Try --device cpu.") from None


def default_device(transformer: bool) -> str:
    """Only a transformer is large enough to be faster on a GPU than in the compiled kernels."""
    return "cuda" if transformer and torch.cuda.is_available() else "cpu"


def load_weights(network: Tagger, weights: Arrays) -> None:
    network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})


def saved_network(manifest: Manifest, sizes: Sizes, weights: Arrays) -> Tagger:
    module = architecture(manifest.arch)
    network: Tagger = module.Network(msgspec.convert(manifest.settings, module.Settings), sizes)
    load_weights(network, weights)
    network.exact = True
    return network


class TorchScorer:
    def __init__(self, network: Tagger, device: str) -> None:
        self._network = network.to(usable_device(device)).eval()

    def __call__(self, batch: Batch) -> Floats:
        with torch.no_grad():
            return self._network.emissions(batch).float().cpu().contiguous().numpy()
