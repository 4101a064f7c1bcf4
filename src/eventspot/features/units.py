"""Cuts passages into the units that a model tags: characters or words."""

import sys
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from eventspot.kernels.jit import Ints
from eventspot.lexicon.arrays import bounds_of
from eventspot.text.folding import lookup_form
from eventspot.text.passages import Passage
from eventspot.text.tokens import split_words

Unit = Literal["character", "word"]


class Units(NamedTuple):
    """All the units of a batch, in reading order."""

    bounds: Ints  # passage `n` holds units `bounds[n]` to `bounds[n + 1]`
    starts: Ints  # offsets in the unit's passage
    ends: Ints
    spellings: list[str]  # the distinct ones
    spelling_of: Ints


# By code point, and 0 until first met. An array is several times as fast as `str.translate`.
_CHARACTER_FORMS = np.zeros(sys.maxunicode + 1, np.int32)


def code_points(text: str) -> Ints:
    return np.frombuffer(text.encode("utf-32-le"), np.int32)


@cache
def _character_form(character: str) -> str:
    """What takes no part in a word becomes a space."""
    form = lookup_form(character) or " "
    return form if len(form) == 1 else character


def _character_forms(text: str) -> Ints:
    codes = code_points(text)
    for code in set(codes[_CHARACTER_FORMS.take(codes) == 0].tolist()):
        _CHARACTER_FORMS[code] = ord(_character_form(chr(code)))
    return _CHARACTER_FORMS.take(codes)


def cut_characters(passages: Sequence[Passage]) -> Units:
    """White space is skipped, so a line wrap cannot hide a trigger."""
    codes = _character_forms("".join([passage.text for passage in passages]))
    edges = bounds_of([len(passage.text) for passage in passages])
    kept = np.flatnonzero(codes != ord(" ")).astype(np.int32)
    bounds = np.searchsorted(kept, edges).astype(np.int32)
    starts = kept - np.repeat(edges[:-1], np.diff(bounds))
    distinct, spelling_of = np.unique(codes[kept], return_inverse=True)
    spellings = list(distinct.tobytes().decode("utf-32-le"))
    return Units(bounds, starts, starts + 1, spellings, spelling_of.astype(np.int32))


def cut_words(passages: Sequence[Passage], lang: str) -> Units:
    spans = [split_words(p.text, lang) if p.tokens is None else p.tokens for p in passages]
    ids: dict[str, int] = {}
    spelling_of = [
        ids.setdefault(text[start:end], len(ids))
        for passage, own in zip(passages, spans, strict=True)
        for text in [_without_headline_case(passage.text)]
        for start, end in own
    ]
    offsets = np.fromiter(chain.from_iterable(chain.from_iterable(spans)), np.int32)
    bounds = bounds_of([len(own) for own in spans])
    return Units(bounds, offsets[::2], offsets[1::2], list(ids), np.array(spelling_of, np.int32))


def _without_headline_case(text: str) -> str:
    """Capitals mark names, unless every longer word has them."""
    for word in text.split(None, 24):
        if word[0].islower() and len(word) > 4:
            return text
    words = text.split()
    if 3 * sum(word[0].islower() for word in words) > len(words):
        return text
    lower = text.lower()
    return lower if len(lower) == len(text) else text


def word_form(spelling: str, lang: str) -> str:
    form = lookup_form(spelling)
    return form.replace(" ", "") if lang == "zh" else form


def entry_form(folded: str, unit: Unit, lang: str) -> str:
    """A lexicon entry as the lattice matches it. Spaces stand between its words."""
    if unit == "character":
        return "".join(map(_character_form, folded)).replace(" ", "")
    return " ".join(
        [word_form(folded[start:end], lang) for start, end in split_words(folded, lang)]
    )
