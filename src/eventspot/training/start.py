"""What a run starts from: its settings, vectors, lexicon and vocabulary."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np
from safetensors import SafetensorError

from eventspot.document import InputError
from eventspot.features.batch import Batch
from eventspot.features.featurizer import Featurizer, Reading
from eventspot.features.forms import learnable_keys
from eventspot.features.lattice import entry_key
from eventspot.features.templates import lexical_features
from eventspot.features.units import Units, word_form
from eventspot.formats.source import warn
from eventspot.lexicon.arrays import under
from eventspot.lexicon.entries import Entry, Lexicon
from eventspot.lexicon.inflections import inflected
from eventspot.lexicon.senses import sememe_table, unlikely_senses
from eventspot.lexicon.sources import LexiconSource, read_lexicons
from eventspot.lexicon.sources.sense_keys import (
    Pretrained,
    check_sense_vectors,
    renumbered,
    without_senses,
)
from eventspot.lexicon.vector_sources import read_table
from eventspot.lexicon.vectors import Table, Vectors
from eventspot.models.settings import CommonSettings
from eventspot.runtime.bundled import bundled_names, default_features, find_model, read_features
from eventspot.runtime.folder import MANIFEST
from eventspot.text.folding import Folding
from eventspot.training.embedding.folder import is_embedding, lexicon_file, read_embedding
from eventspot.training.examples import Example

Source = str | Path
NONE = "none"
DEFAULT = "default"
_Settings = TypeVar("_Settings", bound=msgspec.Struct)


def overridden(settings: _Settings, changes: Mapping[str, Any]) -> _Settings:
    known = msgspec.structs.asdict(settings)
    if unknown := [name for name in changes if name not in known]:
        raise InputError(f"There is no setting {unknown[0]!r}. Choose from: {', '.join(known)}.")
    try:
        return msgspec.convert(known | dict(changes), type(settings), strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"Bad setting: {str(error).replace('$.', '')}.") from None


def _pretrained(source: Source, lang: str) -> list[Pretrained]:
    path = Path(source)
    if source == NONE:
        return []
    if source == DEFAULT:
        arrays = default_features(lang)
    elif str(source) in bundled_names() or (path / MANIFEST).is_file():
        arrays = read_features(find_model(source).path)
    elif is_embedding(path):
        return read_embedding(path, lang)
    elif path.suffix == ".safetensors" and path.is_file():
        try:
            arrays = read_features(path)
        except SafetensorError:
            arrays = {}
        if not under("vectors", arrays):
            raise InputError(f"{path} holds no eventspot vectors. For an encoder, give its folder.")
    else:
        return [Pretrained(str(source), read_table(source))]
    lexicon = Lexicon.from_arrays(own) if (own := under("lexicon", arrays)) else None
    tables = Vectors.from_arrays(under("vectors", arrays)).tables
    return [Pretrained(str(source), table, lexicon) for table in tables]


def read_pretrained(sources: Sequence[Source], lang: str) -> list[Pretrained]:
    return [given for source in sources or [DEFAULT] for given in _pretrained(source, lang)]


def _lexicon_source(source: LexiconSource, lang: str) -> LexiconSource:
    if source == NONE:
        return []
    if source == DEFAULT:
        arrays = under("lexicon", default_features(lang))
        return Lexicon.from_arrays(arrays) if arrays else []
    if isinstance(source, str | Path) and is_embedding(Path(source)):
        return lexicon_file(Path(source)) or []
    return source


def read_entries(
    sources: Sequence[LexiconSource], lang: str, note: Callable[[str], None] = warn
) -> list[Entry]:
    return read_lexicons([_lexicon_source(s, lang) for s in sources or [DEFAULT]], lang, note)


def _variants(lang: str) -> dict[str, str]:
    """Traditional characters and their simplified forms, from OpenCC's table."""
    if lang != "zh":
        return {}
    import opencc

    characters = [chr(code) for code in chain(range(0x3400, 0xA000), range(0x20000, 0x2FA20))]
    simplified = opencc.OpenCC("t2s").convert("\n".join(characters)).split("\n")
    once = {old: new for old, new in zip(characters, simplified, strict=True) if old != new}
    return {old: once.get(new, new) for old, new in once.items() if len(new) == 1}


def blank_featurizer(settings: CommonSettings) -> Featurizer:
    """Enough to cut text into units."""
    reading = msgspec.convert(msgspec.structs.asdict(settings), Reading)
    return Featurizer(reading, Folding(_variants(settings.lang)))


def with_resources(
    blank: Featurizer,
    settings: CommonSettings,
    vectors: Sequence[Source],
    lexicons: Sequence[Source],
    note: Callable[[str], None] = warn,
) -> Featurizer:
    def joined(tables: Iterable[Table]) -> Vectors:
        whole = Vectors(list(tables))
        return whole if settings.project else whole.reduced(settings.size)

    if not settings.reads_vectors:
        if set(vectors) - {NONE}:
            raise InputError("This architecture reads no vectors. Drop --vectors.")
        vectors = [NONE]
    given = read_pretrained(vectors, settings.lang)
    pretrained = Vectors([without_senses(one.table) for one in given])
    if not settings.lattice:
        if lexicons:
            raise InputError(
                "This architecture reads no lexicon. Use --arch tlnn, or drop --lexicon."
            )
        return replace(blank, vectors=joined(pretrained.tables))
    # A folder from `embed` brings its lexicon.
    brought = [one.lexicon for one in given if one.lexicon and is_embedding(Path(one.source))]
    entries = read_entries(lexicons or brought, settings.lang, note)
    if settings.senses:
        check_sense_vectors(given, entries)
    lexicon = Lexicon.of(
        (blank.entry_form(word), senses if settings.senses else []) for word, senses in entries
    )
    tables = (renumbered(one, entries, lexicon, blank.entry_form) for one in given)
    return replace(blank, vectors=joined(tables), lexicon=lexicon)


def with_vocabulary(
    featurizer: Featurizer,
    settings: CommonSettings,
    examples: Sequence[Example],
    triggers: Iterable[str],
) -> Featurizer:
    """Adds what the corpus teaches. What was there keeps its place, for fine-tuning."""
    if featurizer.encoder:
        return featurizer
    batch = featurizer([example.passage for example in examples])
    units = batch.units
    keys = learnable_keys(_spellings(units), settings.lang, settings.subwords, settings.fewest)
    view_keys = {
        view: _extended(featurizer.view_keys.get(view, []), _view_keys(batch, view, settings))
        for view in settings.views()
    }
    form_keys = _extended(featurizer.form_keys, keys)
    featurizer = replace(featurizer, form_keys=form_keys, view_keys=view_keys)
    if not (settings.lattice or settings.lists_triggers):
        return featurizer

    added: Iterable[Entry] = ((featurizer.entry_form(trigger), []) for trigger in triggers)
    if settings.lattice and settings.unit == "word":
        # Not the triggers: a word has its own vector, and an entry would only give its label away.
        known = [table.rows for table in featurizer.vectors.tables]
        forms = chain((word_form(spelling, settings.lang) for spelling in units.spellings), *known)
        added = inflected(featurizer.lexicon, forms, settings.lang)
    lexicon = Lexicon.of(chain(featurizer.lexicon, added))
    featurizer = replace(featurizer, lexicon=lexicon)
    if not settings.lattice:
        return featurizer
    featurizer = replace(featurizer, sememes=sememe_table(lexicon, featurizer.vectors))
    if most := settings.most_senses:
        pruned = unlikely_senses(lexicon, featurizer.vectors, featurizer.sememes, most)
        featurizer = replace(featurizer, pruned_senses=pruned)
    lattice = featurizer.match(units)
    common = np.flatnonzero(np.bincount(lattice.entry_of) >= settings.fewest)
    sememes = [sememe for sense in lattice.senses for sememe in lexicon.sememes_of(sense)]
    words = [entry_key(lexicon.words[entry]) for entry in common]
    return replace(featurizer, sense_keys=_extended(featurizer.sense_keys, [*sememes, *words]))


def _spellings(units: Units) -> Counter[str]:
    return Counter(dict(zip(units.spellings, np.bincount(units.spelling_of).tolist(), strict=True)))


def _view_keys(batch: Batch, view: str, settings: CommonSettings) -> Iterable[str]:
    if view == "features":
        counts = Counter(chain.from_iterable(lexical_features(batch.units, settings.lang)))
        return (key for key, count in counts.items() if count >= settings.fewest)
    spellings = _spellings(getattr(batch, view).units)
    return learnable_keys(spellings, settings.lang, subwords=False, fewest=settings.fewest)


def _extended(keys: list[str], more: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(chain(keys, more)))
