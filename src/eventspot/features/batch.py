"""One batch of passages. A network names the inputs that it wants, and only those are made."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from eventspot.features.lattice import Lattice
from eventspot.features.pieces import Pieces
from eventspot.features.repeats import Repeats, find_repeats
from eventspot.features.templates import SLOTS, lexical_features
from eventspot.features.units import Units
from eventspot.features.views import cut_bigrams, cut_covering_words, cut_letters, enclosing
from eventspot.kernels.jit import Floats, Indexes, Ints
from eventspot.kernels.packing import Packed, pack
from eventspot.lexicon.vectors import padded
from eventspot.text.passages import OPENING, Passage

if TYPE_CHECKING:
    from eventspot.features.featurizer import Featurizer

VIEWS = ("words", "bigrams", "letters", "neighbours")  # the attributes that are batches themselves


class Batch:
    """Shapes count `units`, distinct `spellings` and `senses`, `steps` and `passages`."""

    def __init__(
        self,
        units: Units,
        featurizer: "Featurizer",
        passages: Sequence[Passage] = (),
        view: str | None = None,
    ) -> None:
        self.units = units
        self._featurizer, self._passages, self._view = featurizer, passages, view

    @cached_property
    def _forms(self) -> tuple[Floats, Ints]:
        if self._view:
            return self._featurizer.view_readers[self._view](self.units.spellings)
        return self._featurizer.read_forms(self.units.spellings)

    @property
    def vectors(self) -> Floats:
        """[spellings, width] pretrained vectors."""
        return self._forms[0]

    @property
    def rows(self) -> Indexes:
        """[spellings, slots] rows of the learned table, 0 for none."""
        return self._forms[1].astype(np.int64)

    @property
    def spelling_of(self) -> Indexes:
        """[units]"""
        return self.units.spelling_of.astype(np.int64)

    @cached_property
    def lengths(self) -> Indexes:
        """[passages]"""
        return np.diff(self.units.bounds).astype(np.int64)

    @cached_property
    def passage_of(self) -> Indexes:
        """[units]"""
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def _positions(self) -> Indexes:
        return np.arange(len(self.passage_of)) - self.units.bounds[self.passage_of]

    @cached_property
    def grid(self) -> Indexes:
        """[steps, passages] the unit at each place. A short passage repeats its last."""
        steps = np.arange(self.lengths.max())[:, None]
        return (self.units.bounds[:-1] + np.minimum(steps, self.lengths - 1)).clip(0)

    @property
    def filled(self) -> Floats:
        """[steps, passages, 1] 1 where the grid holds a unit of its own, else 0."""
        return (np.arange(len(self.grid))[:, None] < self.lengths)[..., None].astype(np.float32)

    @property
    def cells(self) -> Indexes:
        """[units] each unit's place in the flattened grid."""
        return self._positions * len(self.lengths) + self.passage_of

    @property
    def mirror(self) -> Indexes:
        """[units] the unit that stands as far from its passage's other end."""
        return self.units.bounds[self.passage_of + 1] - 1 - self._positions

    @cached_property
    def _repeats(self) -> Repeats:
        return find_repeats(self.units, self._featurizer.reading.unit)

    @property
    def repeated(self) -> Indexes:
        """[mentions] a filler, then the units that their passage repeats."""
        return self._repeats.units

    @property
    def mention_links(self) -> Indexes:
        """[units, 2] a unit's previous and next mention in `repeated`, 0 for none."""
        return self._repeats.links

    @cached_property
    def pieces(self) -> Pieces:
        assert self._featurizer.encoder
        return self._featurizer.encoder(self.units, self._passages, self._featurizer.reading.unit)

    @property
    def piece_rows(self) -> Indexes:
        """[units, 2] a unit's first and last piece, counted through all the windows."""
        return self.pieces.rows

    @property
    def shares_piece(self) -> Floats:
        """[units, 2] whether a unit shares a piece with the one before it, and the one after."""
        shared = np.pad(self.piece_rows[1:, 0] == self.piece_rows[:-1, 1], 1)
        return np.column_stack([shared[:-1], shared[1:]]).astype(np.float32)

    @cached_property
    def lattice(self) -> Lattice:
        return self._featurizer.match(self.units)

    @cached_property
    def packed(self) -> list[Packed]:
        """The lattice as read forward, then backward."""
        return [pack(self.units.bounds, self.lattice.edges, backward) for backward in (False, True)]

    @cached_property
    def _senses(self) -> tuple[Floats, Ints]:
        return self._featurizer.read_senses(self.lattice.senses)

    @property
    def sense_vectors(self) -> Floats:
        """[senses, width]"""
        return self._senses[0]

    @property
    def sense_rows(self) -> Indexes:
        """[senses, slots]"""
        return self._senses[1].astype(np.int64)

    @property
    def matches(self) -> Indexes:
        """[matches, 3] the first unit, last unit and entry of each match of the lexicon."""
        first, last = self.lattice.edges[:2]
        return np.column_stack([first, last, self.lattice.entry_of]).astype(np.int64)

    @property
    def features(self) -> Indexes:
        """[units, slots] the numbers of the lexical features, 0 for none."""
        rows = self._featurizer.feature_rows
        described = lexical_features(self.units, self._featurizer.reading.lang)
        numbers = [padded([rows.get(key, 0) for key in own], SLOTS, 0) for own in described]
        return np.array(numbers, np.int64)

    @cached_property
    def bigrams(self) -> "Batch":
        return Batch(cut_bigrams(self.units), self._featurizer, view="bigrams")

    @cached_property
    def letters(self) -> "Batch":
        """Its passages are this batch's spellings."""
        units = cut_letters(self.units, self._featurizer.reading.lang)
        return Batch(units, self._featurizer, view="letters")

    @cached_property
    def words(self) -> "Batch":
        units = cut_covering_words(self._passages, self._featurizer.reading.lang)
        return Batch(units, self._featurizer, view="words")

    @cached_property
    def word_of(self) -> Indexes:
        """[units] the unit of `words` that each character stands in."""
        return enclosing(self.units, self.words.units).astype(np.int64)

    @property
    def word_edges(self) -> Floats:
        """[units, 2] whether a character begins its word, and whether it ends it."""
        changes = np.diff(self.word_of, prepend=-1, append=-1) != 0
        return np.column_stack([changes[:-1], changes[1:]]).astype(np.float32)

    @cached_property
    def _around(self) -> tuple["Batch", Indexes]:
        numbers: dict[str, int] = {}
        rows = [
            [numbers.setdefault(text, len(numbers) + 1) for text in p.around or [p.text[:OPENING]]]
            for p in self._passages
        ]
        batch = self._featurizer([Passage(text, 0, (0, 0)) for text in (".", *numbers)])
        width = 2 * self._featurizer.reading.neighbours + 1
        places = np.array([padded(row, width, 0) for row in rows], np.int64).T
        return batch, np.ascontiguousarray(places * (batch.lengths[places] > 0))

    @property
    def neighbours(self) -> "Batch":
        """A filler, then the distinct sentences around this batch's passages."""
        return self._around[0]

    @property
    def neighbour_of(self) -> Indexes:
        """[places, passages] the passages of `neighbours` around each passage, 0 for none."""
        return self._around[1]

    @property
    def has_neighbour(self) -> Floats:
        """[places, passages, 1]"""
        return (self.neighbour_of > 0)[..., None].astype(np.float32)
