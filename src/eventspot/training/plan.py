"""Fills in every default of a request, and builds the examples and the network for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec
import torch

from eventspot import __version__
from eventspot.document import Document, InputError
from eventspot.features.tags import Label, Tags
from eventspot.models.architectures import architecture, recipe_of
from eventspot.models.encoders import fetch_encoder
from eventspot.models.network import Sizes
from eventspot.models.settings import CommonSettings
from eventspot.runtime.bundled import find_model
from eventspot.runtime.detector import saved_featurizer
from eventspot.runtime.folder import WEIGHTS, ModelFolder
from eventspot.runtime.weights import restored
from eventspot.text.scripts import UNSPACED_LANGUAGES, guess_language, main_scripts
from eventspot.training.api import Note
from eventspot.training.card import public_name
from eventspot.training.corpus import FEWEST_TO_SPLIT, HELD_OUT, hold_out
from eventspot.training.examples import Guesses, describe_misfits, make_examples, soft_triggers
from eventspot.training.loop import Run
from eventspot.training.start import (
    Source,
    blank_featurizer,
    overridden,
    with_resources,
    with_vocabulary,
)
from eventspot.training.transfer import transfer

PRESETS = ("default", "paper")
# The settings that leave a saved model's weights and features as they are.
_FREE_WHEN_FINE_TUNING = (
    "optimizer rate table_rate decay weight_decay dropout input_dropout form_dropout averaging "
    "batch epochs patience fewest decoding frozen head_rate warmup bf16 int8"
)


@dataclass(frozen=True, kw_only=True)
class Request:
    documents: Sequence[Document]
    guesses: Sequence[Guesses] | None = None  # teachers' scores, to learn instead of the events
    labels: Sequence[Label] = ()  # that teachers know
    dev: Sequence[Document] | None = None
    dev_name: str = "the dev set"
    background: Sequence[Document] = ()
    arch: str | None = None
    lang: str | None = None
    preset: str = "default"
    seed: int = 0
    changes: Mapping[str, Any]
    vectors: Sequence[Source] = ()
    lexicons: Sequence[Source] = ()
    init: str | Path | None = None
    facts: Mapping[str, Any]


def plan(request: Request, note: Note) -> Run:
    parent = None if request.init is None else find_model(request.init)
    arch, settings = resolved_settings(request)
    documents, dev, scored_on = _split(request, settings.lang, note)
    featurizer = saved_featurizer(parent) if parent else blank_featurizer(settings)

    background = [Document(document.text) for document in request.background]
    longest = settings.longest_trigger()
    examples, misfits = make_examples([*documents, *background], featurizer, longest)
    triggers = [event.text for document in documents for event in document.events]
    for line in describe_misfits(misfits, len(triggers)):
        note(line)
    labels = {label for example in examples for *_, label in example.triggers}
    soft = None
    if request.guesses is not None:
        soft = soft_triggers(documents, request.guesses, featurizer)
        labels.update(request.labels, (guess[2] for own in soft for guess in own))
    tags = Tags(sorted(labels))
    if not tags.labels:
        raise InputError("No trigger fits this model's units. Try --set unit=character.")
    if unseen := sorted({event.type for d in dev for event in d.events} - set(tags.types)):
        note(f"Dev has types that cannot be learned from the corpus: {', '.join(unseen[:10])}")

    pretrained: dict[str, torch.Tensor] = {}
    if not parent:
        featurizer = with_resources(featurizer, settings, request.vectors, request.lexicons, note)
        if name := getattr(settings, "encoder", None):
            encoder, pretrained = fetch_encoder(name)
            featurizer = replace(featurizer, encoder=encoder)
            settings = overridden(settings, {"encoder": public_name(name)})
    featurizer = with_vocabulary(featurizer, settings, examples, triggers)
    torch.manual_seed(request.seed)
    network = architecture(arch).Network(settings, Sizes.of(featurizer, tags))
    if parent:
        transfer(network, tags, restored(parent.arrays(WEIGHTS)), Tags(parent.manifest.labels))
    if pretrained:
        network.encoder.model.load_state_dict(pretrained)
    network.count(featurizer, tags, examples)
    start = getattr(
        settings, "encoder", f"{featurizer.vectors.width or 'no'} pretrained dimensions"
    )
    note(
        f"Training {arch} ({settings.lang}, on {settings.unit}s): {len(documents):,} documents, "
        f"{len(triggers):,} triggers, {len(tags.types)} types, "
        f"{start}."
    )
    counts = {"documents": len(documents), "triggers": len(triggers), "misfits": len(misfits)}
    return Run(
        arch=arch,
        settings=settings,
        seed=request.seed,
        featurizer=featurizer,
        tags=tags,
        network=network,
        examples=examples,
        soft=soft,
        dev=dev,
        calibrates=dev is not documents,
        scripts=main_scripts([*(d.text for d in documents), "".join(triggers)]),
        facts={
            **request.facts,
            **counts,
            "background": sum(len(document.text) for document in background),
            "scored_on": scored_on,
            "version": __version__,
        },
    )


def resolved_settings(request: Request) -> tuple[str, CommonSettings]:
    if request.init is not None:
        return _inherited(request, find_model(request.init))
    if request.preset not in PRESETS:
        raise InputError(
            f"There is no preset {request.preset!r}. Choose from: {', '.join(PRESETS)}."
        )
    lang = request.lang or guess_language(document.text for document in request.documents)
    arch = request.arch or ("tlnn" if lang in UNSPACED_LANGUAGES or request.lexicons else "hnn")
    recipe = recipe_of(arch, lang, request.preset, request.changes.get("unit"))
    return arch, overridden(recipe, {**request.changes, "lang": lang})


def _inherited(request: Request, parent: ModelFolder) -> tuple[str, CommonSettings]:
    arch = parent.manifest.arch
    settings = msgspec.convert(parent.manifest.settings, architecture(arch).Settings)
    conflicts = {
        "--arch": request.arch not in (None, arch),
        "--lang": request.lang not in (None, settings.lang),
        "--preset": request.preset != "default",
        "--vectors": bool(request.vectors),
        "--lexicon": bool(request.lexicons),
    } | {f"--set {name}": name not in _FREE_WHEN_FINE_TUNING.split() for name in request.changes}
    if clash := next((option for option, clashes in conflicts.items() if clashes), None):
        raise InputError(f"A model given with --init keeps its own structure. Leave out {clash}.")
    scripts = main_scripts(document.text for document in request.documents)
    if scripts and not set(scripts) & set(parent.manifest.scripts):
        raise InputError(
            f"The corpus is in {scripts[0]} script, which the model {request.init} does not read. "
            "Choose another model for --init, or leave it out."
        )
    return arch, overridden(settings, request.changes)


def _split(
    request: Request, lang: str, note: Note
) -> tuple[Sequence[Document], Sequence[Document], str]:
    documents = request.documents
    if request.dev is None:
        documents, dev = hold_out(documents, lang)
        if dev:
            note(f"No dev set was given, so {len(dev):,} documents are held out.")
            return documents, dev, HELD_OUT
    elif request.dev is not documents:
        own, other = (main_scripts(d.text for d in part) for part in (documents, request.dev))
        if own and other and not set(own) & set(other):
            raise InputError(
                f"The corpus is in {own[0]} script, and dev is in {other[0]}. Give a --dev in the "
                "corpus's language."
            )
        return documents, request.dev, request.dev_name
    note(
        f"Too little to hold out (that takes {FEWEST_TO_SPLIT} triggers, in several texts), so the "
        "dev F1 below is on the training data. It says nothing about new text."
    )
    return documents, documents, "the training data itself"
