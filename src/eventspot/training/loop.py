"""The training loop: learn, validate, keep the best, stop when dev stops improving."""

import functools
import hashlib
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from rich.console import Console
from rich.progress import Progress
from safetensors.numpy import save

from eventspot.document import Document
from eventspot.features.featurizer import Featurizer
from eventspot.features.tags import Tags
from eventspot.models.export import export_graphs
from eventspot.models.int8 import in_int8
from eventspot.models.network import Tagger
from eventspot.models.settings import CommonSettings
from eventspot.runtime.folder import (
    FEATURES,
    WEIGHTS,
    Manifest,
    ModelFolder,
    graph_part,
    save_model,
)
from eventspot.runtime.proposals import decoder_for
from eventspot.runtime.scorers import EncoderScorer
from eventspot.runtime.torch_scorer import default_device, usable_device
from eventspot.runtime.weights import compact, restored
from eventspot.text.passages import Passage
from eventspot.training.api import Note
from eventspot.training.card import render_card
from eventspot.training.checkpoint import (
    Standing,
    clear_checkpoint,
    load_checkpoint,
    save_checkpoint,
)
from eventspot.training.examples import Example, Guess
from eventspot.training.learner import Learner
from eventspot.training.threads import pytorch_threads
from eventspot.training.validation import Validation, Validator

_INT8_MAY_COST = 0.005  # of dev F1


@dataclass(frozen=True, kw_only=True)
class Run:
    """Everything that decides the model."""

    arch: str
    settings: CommonSettings
    seed: int
    featurizer: Featurizer
    tags: Tags
    network: Tagger
    examples: Sequence[Example]
    soft: Sequence[list[Guess]] | None  # for each example, if teachers say what to learn
    dev: Sequence[Document]
    calibrates: bool  # dev is not the training data
    scripts: list[str]
    facts: dict[str, Any]  # for the card


class _Saver:
    """Holds the parts of the model folder that are the same in every epoch."""

    def __init__(self, run: Run, output: Path) -> None:
        self._run, self._output = run, output
        words = " ".join(run.featurizer.lexicon.words[:3])
        example = run.featurizer([Passage(text, 0, (0, 0)) for text in (f"a b c {words}", "d e")])
        self.graphs = export_graphs(run.network, example)
        self._features = save(run.featurizer.to_arrays())

    def fingerprint(self) -> str:
        run = self._run
        dev = [(document.text, document.events) for document in run.dev]
        described = msgspec.msgpack.encode(
            [run.arch, run.settings, run.seed, run.examples, run.soft, dev]
        )
        return hashlib.sha256(described + self._features).hexdigest()

    def save(self, weights: bytes, epoch: int, validation: Validation, **facts: Any) -> None:
        run, counts = self._run, validation.counts
        scores = {name: round(getattr(counts, name), 4) for name in ("precision", "recall", "f1")}
        manifest = Manifest(
            arch=run.arch,
            settings=msgspec.structs.asdict(run.settings),
            labels=[list(label) for label in run.tags.labels],
            scripts=run.scripts,
            threshold=validation.threshold,
            training=run.facts | facts | {"seed": run.seed, "epoch": epoch, "scores": scores},
            calibration=validation.calibration,
            graphs={prefix: names for prefix, (_, names) in self.graphs.items()},
        )
        parts = {graph_part(prefix): graph for prefix, (graph, _) in self.graphs.items()}
        parts |= {FEATURES: self._features, WEIGHTS: weights}
        save_model(self._output, manifest, parts, render_card(manifest))


def fit(
    run: Run, output: Path, *, resume: bool, device: str | None, threads: int, note: Note | None
) -> None:
    device = device or default_device(run.featurizer.encoder is not None)
    settings, say = run.settings, note or (lambda _: None)
    saver = _Saver(run, output)
    network = run.network.to(usable_device(device))
    learner = Learner(network, settings, run.featurizer, run.tags, run.examples, run.soft)
    viterbi = settings.decoding == "viterbi"
    decoder = functools.partial(decoder_for, run.arch, msgspec.structs.asdict(settings), run.tags)
    validate = Validator(
        network,
        run.featurizer,
        decoder,
        run.dev,
        viterbi=viterbi,
        calibrates=run.calibrates,
        device=device,
        threads=threads,
    )
    standing = Standing(saver.fingerprint())
    if resume and (saved := load_checkpoint(output, standing.fingerprint)):
        standing, state = saved
        learner.restore(state)
        say(f"Resuming after epoch {standing.epoch}.")

    while not _finished(standing, settings):
        if not standing.epoch:  # marks the folder as unfinished before any model is there
            save_checkpoint(output, standing, learner.state())
        standing.epoch += 1
        began = time.perf_counter()
        with _bar(standing.epoch, learner, note) as advance:
            loss = learner.run_epoch(standing.epoch, run.seed, threads, advance)
        speed = learner.units_per_epoch / (time.perf_counter() - began)
        stored = compact(learner.weights())
        with pytorch_threads(1):
            validation = validate(restored(stored))
        if improved := validation.merit > standing.best_merit:
            standing.best_epoch, standing.best_merit = standing.epoch, validation.merit
            saver.save(save(stored), standing.epoch, validation)
        save_checkpoint(output, standing, learner.state())
        figures = [
            f"epoch {standing.epoch:>2}",
            f"loss {loss:7.3f}",
            f"dev F1 {100 * validation.counts.f1:5.1f} at {validation.threshold:.2f}",
            f"{speed:,.0f} {settings.unit}s/s" if loss else "",
            "saved" if improved else "",
        ]
        say("  ".join(filter(None, figures)))
    if (wish := getattr(settings, "int8", "never")) != "never":
        _try_int8(saver, validate, ModelFolder(output), standing, wish == "always", say)
    clear_checkpoint(output)
    say(f"Kept epoch {standing.best_epoch} in {output}")


def _try_int8(
    saver: _Saver,
    validate: Validator,
    folder: ModelFolder,
    standing: Standing,
    always: bool,
    say: Note,
) -> None:
    """Swaps the saved encoder's graph for one on integers, if that costs little on dev."""
    graph, names = saver.graphs["encoder."]
    saver.graphs["encoder."] = in_int8(graph), names
    weights = restored(folder.arrays(WEIGHTS))
    validation = validate(weights, EncoderScorer(saver.graphs.__getitem__, weights))
    if holds := always or validation.merit >= standing.best_merit - _INT8_MAY_COST:
        saver.save(folder.read(WEIGHTS), standing.best_epoch, validation, int8=True)
    kept = "int8" if holds else "full precision"
    change = 100 * (validation.merit - standing.best_merit)
    say(f"In int8, smoothed dev F1 moves by {change:+.1f}, so the model detects in {kept}.")


def _finished(standing: Standing, settings: CommonSettings) -> bool:
    # Patience only counts once the model has found something.
    stalled = standing.best_merit > 0 and standing.epoch - standing.best_epoch >= settings.patience
    return stalled or standing.epoch >= settings.epochs


@contextmanager
def _bar(epoch: int, learner: Learner, note: Note | None) -> Iterator[Callable[[int], None]]:
    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, disable=not (note and console.is_terminal)
    ) as bar:
        task = bar.add_task(f"epoch {epoch:>2}", total=learner.units_per_epoch)
        yield lambda units: bar.advance(task, units)
