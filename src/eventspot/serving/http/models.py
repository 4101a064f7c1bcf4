"""Opens the models that the command named, under names that tell nothing of this machine."""

from collections.abc import Sequence
from pathlib import Path

from eventspot.document import InputError
from eventspot.runtime.detector import Detector, load

_WARM_UP = "10 20, 30."  # digits pass every model's check of scripts


def open_models(models: Sequence[str], threads: int | None, device: str) -> dict[str, Detector]:
    """Each has run once, so that no request waits for a kernel to compile."""
    detectors = {name: load(model, threads, device) for name, model in _named(models).items()}
    for detector in detectors.values():
        detector(_WARM_UP, threshold=0)
        if detector.explains:
            detector.explain(_WARM_UP, words=[_WARM_UP])
    return detectors


def _named(models: Sequence[str]) -> dict[str, str]:
    named: dict[str, str] = {}
    for given in models:
        name, _, model = given.partition("=")
        if (path := Path(given).expanduser()).exists():
            name, model = path.absolute().name, given
        elif not name or not model or Path(name).name != name:
            name = model = given
        if named.setdefault(name, model) != model:
            raise InputError(
                f"Two models would be served as {name!r}. Name one with --model NAME={model}"
            )
    return named
