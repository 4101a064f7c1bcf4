"""Turns an experiment into runs, each in a folder named after what decides its result."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from safetensors.numpy import save

from eventspot import __version__
from eventspot.document import InputError
from eventspot.experiments.corpora import Data, digest, read_corpus
from eventspot.experiments.file import Problems
from eventspot.experiments.schema import Experiment, Names, Recipe, listed
from eventspot.lexicon.vectors import Vectors
from eventspot.training.api import Note
from eventspot.training.plan import Request, resolved_settings
from eventspot.training.start import DEFAULT, NONE, Source, read_entries, read_pretrained

Cell = tuple[str, str]  # a corpus and a system
SCORED = ("dev", "test")


@dataclass(frozen=True, kw_only=True)
class Run:
    key: dict[str, Any]  # everything that decides the model
    data: Data
    preset: str
    vectors: tuple[Source, ...]
    lexicon: tuple[Source, ...]
    output: Path

    @property
    def seed(self) -> int:
        return self.key["seed"]

    @functools.cached_property
    def folder(self) -> Path:
        return self.output / "runs" / f"{self.key['arch']}-{digest(self.key)}"

    @property
    def model(self) -> Path:
        return self.folder / "model"

    @property
    def log(self) -> Path:
        return self.folder / "log.txt"

    @property
    def timing(self) -> Path:
        return self.folder / "speed.json"

    def predictions(self, split: str) -> Path:
        """Named after the split's content, so that a new test set needs no new training."""
        return self.folder / f"{split}-{self.data.digests[split]}.jsonl"

    @property
    def finished(self) -> bool:
        return all(self.predictions(split).exists() for split in SCORED)


Grid = Mapping[Cell, list[Run]]


def plan_runs(experiment: Experiment, path: Path, root: Path, output: Path, note: Note) -> Grid:
    """Reads every corpus, vector source and lexicon, so that none can fail hours later."""
    problems, resources = Problems(path), _Resources(root, note)
    grid = {}
    for name, corpus in experiment.corpora.items():
        with problems.at(f"corpora.{name}"):
            data = read_corpus(corpus, root, note)
            for system in experiment.systems_on(name):
                with problems.at(f"systems.{system}"):
                    recipe = experiment.systems[system].recipe(name)
                    grid[name, system] = _runs(recipe, data, experiment.seeds, resources, output)
    problems.raise_any()
    return grid


class _Resources:
    """Digests of what vector sources and lexicons hold, wherever they are kept."""

    def __init__(self, root: Path, note: Note) -> None:
        self._root, self._note = root, note
        self.vectors = functools.cache(self._vectors)
        self.lexicon = functools.cache(self._lexicon)

    def sources(self, names: Names | None) -> tuple[Source, ...]:
        """What is no path under the root is a name, such as a spaCy model's."""
        paths = {name: self._root / Path(name).expanduser() for name in listed(names)}
        return tuple(
            path if name not in (DEFAULT, NONE) and path.exists() else name
            for name, path in paths.items()
        )

    def _vectors(self, sources: tuple[Source, ...], lang: str) -> str:
        given = read_pretrained(sources, lang)
        lexicons = [save(one.lexicon.to_arrays()) for one in given if one.lexicon]
        return digest([save(Vectors([one.table for one in given]).to_arrays()), lexicons])

    def _lexicon(self, sources: tuple[Source, ...], lang: str) -> str:
        return digest(read_entries(sources, lang, self._note))


def _runs(
    recipe: Recipe, data: Data, seeds: list[int], resources: _Resources, output: Path
) -> list[Run]:
    vectors, lexicon = resources.sources(recipe.vectors), resources.sources(recipe.lexicon)
    preset = recipe.preset or "default"
    arch, settings = resolved_settings(
        Request(
            documents=data.splits["train"],
            arch=recipe.arch,
            lang=data.lang,
            preset=preset,
            changes=recipe.settings,
            lexicons=lexicon,
            facts={},
        )
    )
    if lexicon and not settings.lattice:
        raise InputError(f"{arch} reads no lexicon. Remove that key.")
    if set(vectors) - {NONE} and not settings.reads_vectors:
        raise InputError(f"{arch} reads no vectors. Remove that key.")
    key = {
        "arch": arch,
        "settings": msgspec.structs.asdict(settings),
        "train": data.digests["train"],
        "dev": data.digests["dev"],
        "vectors": resources.vectors(vectors, data.lang) if settings.reads_vectors else None,
        "lexicon": resources.lexicon(lexicon, data.lang) if settings.lattice else None,
        "version": __version__,
    }
    return [
        Run(
            key=key | {"seed": seed},
            data=data,
            preset=preset,
            vectors=vectors,
            lexicon=lexicon,
            output=output,
        )
        for seed in seeds
    ]
