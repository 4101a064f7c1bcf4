"""A lexicon: words, the senses of each word, and the sememes of each sense."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from eventspot.kernels.jit import Ints
from eventspot.lexicon.arrays import Arrays, bounds_of, narrowed, pack_strings, unpack_strings

# What a sense is made of: HowNet's sememes, or a WordNet synset named by its synonyms.
Sense = tuple[str, ...]
Entry = tuple[str, list[Sense]]


@dataclass(frozen=True, eq=False)
class Lexicon:
    words: list[str]
    sense_bounds: Ints  # word `n` has senses `sense_bounds[n]` to `sense_bounds[n + 1]`
    sememe_bounds: Ints  # likewise, each sense's run of `sememe_ids`
    sememe_ids: Ints
    sememes: list[str]

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> Self:
        """A word met again gains the senses that it lacked. A word with none gets a bare one."""
        merged: dict[str, list[Sense]] = {}
        for word, given in entries:
            known = merged.setdefault(word, [])
            known.extend([sense for sense in given if sense not in known and (sense or not known)])
        merged.pop("", None)
        senses = [sense for known in merged.values() for sense in known or [()]]
        ids: dict[str, int] = {}
        flat = [ids.setdefault(sememe, len(ids)) for sense in senses for sememe in sense]
        return cls(
            list(merged),
            bounds_of([len(known) or 1 for known in merged.values()]),
            bounds_of([len(sense) for sense in senses]),
            np.array(flat, np.int32),
            [" ".join(sememe.split()) for sememe in ids],
        )

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[Entry]:
        names = [self.sememes[sememe] for sememe in self.sememe_ids.tolist()]
        inner, outer = self.sememe_bounds.tolist(), self.sense_bounds.tolist()
        for n, word in enumerate(self.words):
            yield word, [tuple(names[inner[s] : inner[s + 1]]) for s in range(*outer[n : n + 2])]

    @cached_property
    def index(self) -> dict[str, int]:
        return {word: n for n, word in enumerate(self.words)}

    @cached_property
    def sense_counts(self) -> Ints:
        return np.diff(self.sense_bounds)

    def sense_count(self, word: str) -> int:
        return int(self.sense_counts[self.index[word]]) if word in self.index else 0

    def sememes_of(self, sense: int) -> Sense:
        ids = self.sememe_ids[self.sememe_bounds[sense] : self.sememe_bounds[sense + 1]]
        return tuple(self.sememes[sememe] for sememe in ids)

    def to_arrays(self) -> Arrays:
        return {
            "words": pack_strings(self.words),
            "sense_counts": narrowed(self.sense_counts),
            "sememe_counts": narrowed(np.diff(self.sememe_bounds)),
            "sememe_ids": narrowed(self.sememe_ids),
            "sememes": pack_strings(self.sememes),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        return cls(
            unpack_strings(arrays["words"]),
            bounds_of(arrays["sense_counts"]),
            bounds_of(arrays["sememe_counts"]),
            arrays["sememe_ids"].astype(np.int32),
            unpack_strings(arrays["sememes"]),
        )
