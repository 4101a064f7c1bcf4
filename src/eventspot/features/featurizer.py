"""Everything that turns passages into a batch, and that a model folder must therefore keep."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated, Self

import msgspec
import numpy as np

from eventspot.document import Document
from eventspot.features.batch import Batch
from eventspot.features.forms import FormReader
from eventspot.features.lattice import Matcher, SenseReader
from eventspot.features.pieces import Encoder
from eventspot.features.units import Unit, Units, cut_characters, cut_words, entry_form
from eventspot.kernels.jit import Ints
from eventspot.lexicon.arrays import Arrays, nested, pack_strings, under, unpack_strings
from eventspot.lexicon.entries import Lexicon
from eventspot.lexicon.vectors import Table, Vectors
from eventspot.text.folding import Folding
from eventspot.text.passages import Passage, split_passages, with_neighbours


class Reading(msgspec.Struct, kw_only=True):
    """How a model reads text."""

    lang: str = "und"
    unit: Unit = "word"
    subwords: bool = False  # letter case and affixes have learned vectors too
    neighbours: Annotated[int, msgspec.Meta(ge=0)] = 0  # sentences on each side, for hbtngma


def _no_sememes() -> Table:
    return Table({}, np.zeros((0, 0), np.int8), np.zeros(0, np.float32))


@dataclass(frozen=True, eq=False)
class Featurizer:
    reading: Reading
    folding: Folding
    vectors: Vectors = field(default_factory=Vectors)
    lexicon: Lexicon = field(default_factory=lambda: Lexicon.of([]))
    sememes: Table = field(default_factory=_no_sememes)
    form_keys: list[str] = field(default_factory=list)  # what has a learned vector
    sense_keys: list[str] = field(default_factory=list)
    view_keys: dict[str, list[str]] = field(default_factory=dict)  # the same, for `Batch`'s views
    # Left out of lattices but kept in the lexicon, which other models may start from.
    pruned_senses: Ints = field(default_factory=lambda: np.zeros(0, np.int32))
    encoder: Encoder | None = None

    def __call__(self, passages: Sequence[Passage]) -> Batch:
        return Batch(self.cut(passages), self, passages)

    def split(self, document: Document) -> Iterator[Passage]:
        passages = split_passages(document, self.reading.lang, self.folding)
        reach = self.reading.neighbours
        return with_neighbours(passages, reach) if reach else passages

    def cut(self, passages: Sequence[Passage]) -> Units:
        if self.reading.unit == "character":
            return cut_characters(passages)
        return cut_words(passages, self.reading.lang)

    def entry_form(self, word: str) -> str:
        return entry_form(word.translate(self.folding), self.reading.unit, self.reading.lang)

    @cached_property
    def read_forms(self) -> FormReader:
        return FormReader(self.vectors, self.form_keys, self.reading.lang, self.reading.subwords)

    @cached_property
    def view_readers(self) -> dict[str, FormReader]:
        return {
            view: FormReader(self.vectors, keys, self.reading.lang, subwords=False)
            for view, keys in self.view_keys.items()
        }

    @cached_property
    def feature_rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.view_keys["features"], 1)}

    @cached_property
    def match(self) -> Matcher:
        return Matcher(self.lexicon, self.pruned_senses, self.reading.unit, self.reading.lang)

    @cached_property
    def read_senses(self) -> SenseReader:
        return SenseReader(self.lexicon, self.vectors, self.sememes, self.sense_keys)

    def to_arrays(self) -> Arrays:
        return {
            "variants": pack_strings(map("".join, self.folding.variants.items())),
            "form_keys": pack_strings(self.form_keys),
            "sense_keys": pack_strings(self.sense_keys),
            "pruned_senses": self.pruned_senses,
            **nested("views", {view: pack_strings(keys) for view, keys in self.view_keys.items()}),
            **nested("vectors", self.vectors.to_arrays()),
            **nested("lexicon", self.lexicon.to_arrays()),
            **nested("sememes", {"codes": self.sememes.codes, "scales": self.sememes.scales}),
            **nested("encoder", self.encoder.to_arrays() if self.encoder else {}),
        }

    @classmethod
    def from_arrays(cls, reading: Reading, arrays: Arrays) -> Self:
        return cls(
            reading,
            Folding({pair[0]: pair[1] for pair in unpack_strings(arrays["variants"])}),
            Vectors.from_arrays(under("vectors", arrays)),
            Lexicon.from_arrays(under("lexicon", arrays)),
            Table({}, **under("sememes", arrays)),
            unpack_strings(arrays["form_keys"]),
            unpack_strings(arrays["sense_keys"]),
            {view: unpack_strings(keys) for view, keys in under("views", arrays).items()},
            arrays["pruned_senses"],
            Encoder.from_arrays(own) if (own := under("encoder", arrays)) else None,
        )
