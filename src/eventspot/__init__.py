"""Find the words that signal events in raw text."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from eventspot.document import Document, Event, EventspotError, InputError, ModelError

if TYPE_CHECKING:
    from eventspot.experiments.api import compare
    from eventspot.formats import read, write
    from eventspot.runtime.detector import Detector, load
    from eventspot.runtime.evaluation import evaluate
    from eventspot.training.api import train
    from eventspot.training.distillation.api import distill
    from eventspot.training.embedding.api import embed

__version__ = "0.3.0"
__all__ = [
    "Detector",
    "Document",
    "Event",
    "EventspotError",
    "InputError",
    "ModelError",
    "compare",
    "distill",
    "embed",
    "evaluate",
    "load",
    "read",
    "train",
    "write",
]

# Imported on first use, so that `--help` does not wait for numba or PyTorch.
_HOMES = {
    "Detector": "runtime.detector",
    "compare": "experiments.api",
    "distill": "training.distillation.api",
    "embed": "training.embedding.api",
    "evaluate": "runtime.evaluation",
    "load": "runtime.detector",
    "read": "formats",
    "train": "training.api",
    "write": "formats",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'eventspot' has no attribute {name!r}")
    return getattr(import_module(f"eventspot.{_HOMES[name]}"), name)
