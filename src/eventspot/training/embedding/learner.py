"""Learns one table of vectors from a spooled text."""

from collections.abc import Callable, Iterator

import numpy as np

from eventspot.document import InputError
from eventspot.kernels.jit import Floats, Ints
from eventspot.kernels.memory import blank_rows
from eventspot.kernels.skipgram import Sampling, learn_block
from eventspot.kernels.skipgram_step import Inventory, Weights
from eventspot.lexicon.arrays import bounds_of, runs
from eventspot.lexicon.entries import Lexicon
from eventspot.lexicon.senses import sememe_table
from eventspot.lexicon.vectors import Table, Vectors, sense_key
from eventspot.runtime.parallel import ordered_map
from eventspot.training.embedding.folder import Rows
from eventspot.training.embedding.settings import SIZE, Settings
from eventspot.training.embedding.spool import Spool

_LAST_RATE = 0.004  # as a share of the first
_STARTING_LENGTH = 3.0  # about what skip-gram's vectors reach
_NO_LEXICON = Lexicon.of([])


class Learner:
    """`start` gives the first vectors. Its `carried` forms stay even if the text lacks them."""

    def __init__(
        self,
        spool: Spool,
        settings: Settings,
        *,
        seed: int,
        lexicon: Lexicon = _NO_LEXICON,
        start: Vectors | None = None,
        carried: Callable[[str], bool] = bool,
    ) -> None:
        self._spool, self._settings, self._lexicon = spool, settings, lexicon
        self._random = np.random.default_rng(seed)
        self.vocabulary = spool.vocabulary(settings.fewest)
        self.epochs = settings.epochs_over(max(spool.units, 1))
        self._width = start.width if start else settings.size or SIZE
        self._started = start is not None
        known = (key for table in (start.tables if start else ()) for key in table.rows)
        others = (key.replace("_", " ") if key.strip("_") == key else key for key in known)
        learned = {form.replace("_", " ") for form in self.vocabulary.forms}
        kept = dict.fromkeys(key for key in others if key not in learned and carried(key))
        self._forms = [*self.vocabulary.forms, *kept]
        count = len(self.vocabulary.forms)
        words = blank_rows(len(self._forms), self._width)
        words[:count, : self._width] = self._noise(count)
        if start:
            given = start.lookup(self._forms) * (_STARTING_LENGTH / self._width**0.5)
            np.copyto(words[:, : self._width], given, where=given.any(1)[:, None])
        none = blank_rows(0, self._width)
        self.weights = Weights(words, blank_rows(count, self._width), none, none, np.zeros(0))
        self.inventory = Inventory(bounds_of([0] * count), bounds_of([]), np.zeros(0, np.int32))
        self._sememes: list[str] = []

    def run(self, threads: int, advance: Callable[[int], None]) -> None:
        """`advance` is told of each piece, and they add up to `epochs` times the spool."""
        settings = self._settings
        counts = self.vocabulary.counts
        sampling = Sampling.of(counts, settings.window, settings.negatives, settings.sample)
        # Starting vectors wait an epoch for contexts that fit them, or they would be torn up.
        waiting = int(self._started and self.epochs > 1)

        def learn(piece: tuple[Ints, tuple[float, float], int, bool]) -> int:
            ids, rates, seed, wait = piece
            learn_block(
                self.weights, self.inventory, sampling, ids, rates, seed, contexts_only=wait
            )
            return len(ids)

        for epoch in range(self.epochs):
            if settings.senses and epoch == int(settings.warm_up * self.epochs):
                self._split_senses()
            pieces = ((*piece, epoch < waiting) for piece in self._pieces(epoch))
            for done in ordered_map(learn, pieces, threads):
                advance(done)
        if not all(np.abs(table).max(initial=0) < 1e6 for table in self.weights[:4]):
            raise InputError(
                f"Training diverged. Lower the rate, as in --set rate={settings.rate / 4:g}."
            )

    def words(self) -> Rows:
        """A polysemous word is its senses, each weighted by the attention that it received."""
        vectors, bounds = self.weights.words[:, : self._width].copy(), self.inventory.sense_bounds
        if len(split := np.flatnonzero(np.diff(bounds))):
            usage = self.weights.usage[:, None] + 1e-6
            sums = np.add.reduceat(self.weights.senses[:, : self._width] * usage, bounds[split])
            vectors[split] = sums / np.add.reduceat(usage, bounds[split])
        return Rows(self._forms, vectors)

    def senses(self) -> Rows | None:
        counts = np.diff(self.inventory.sense_bounds).tolist()
        forms = zip(self.vocabulary.forms, counts, strict=True)
        keys = [sense_key(form, n) for form, count in forms for n in range(1, count + 1)]
        return Rows(keys, self.weights.senses[:, : self._width]) if keys else None

    def sememes(self) -> Rows | None:
        return (
            Rows(self._sememes, self.weights.sememes[:, : self._width]) if self._sememes else None
        )

    def _pieces(self, epoch: int) -> Iterator[tuple[Ints, tuple[float, float], int]]:
        done, total = epoch * len(self._spool), self.epochs * len(self._spool)

        def rate() -> float:
            return self._settings.rate * (1 - (1 - _LAST_RATE) * done / total)

        for ids in self._spool.shuffled(self.vocabulary, self._random):
            before = rate()
            done += len(ids)
            yield ids, (before, rate()), int(self._random.integers(2**63))

    def _noise(self, count: int) -> Floats:
        bound = 1 / self._width
        return self._random.uniform(-bound, bound, (count, self._width)).astype(np.float32)

    def _split_senses(self) -> None:
        """A sememe starts as the mean of its words, and a sense leans towards its sememes.

        SAT itself teaches sememes only through the attention, which on a short text leaves it to
        chance whether `word#1` comes to mean the lexicon's first sense or its second.
        """
        lexicon, width = self._lexicon, self._width
        entries = np.array([lexicon.index.get(f, -1) for f in self.vocabulary.forms], np.int32)
        counts = np.append(lexicon.sense_counts, 0)[entries]
        counts[counts == 1] = 0
        if not counts.any():
            return
        chosen = runs(lexicon.sense_bounds[entries], counts)
        sizes = np.diff(lexicon.sememe_bounds)[chosen]
        listed = lexicon.sememe_ids[runs(lexicon.sememe_bounds[chosen], sizes)]
        used, ids = np.unique(listed, return_inverse=True)
        self._sememes = [lexicon.sememes[sememe] for sememe in used]
        self.inventory = Inventory(bounds_of(counts), bounds_of(sizes), ids.astype(np.int32))

        words = self.weights.words[:, :width]
        table = Table.of(zip(self._forms, range(len(words)), strict=True), words)
        learned = words[: len(counts)]
        spread = np.linalg.norm(learned - learned.mean(0), axis=1).mean() / width**0.5
        sememes = blank_rows(len(used), width)
        sememes[:, :width] = sememe_table(lexicon, Vectors([table])).floats()[used] * spread
        sememes[:, :width] += self._noise(len(used))

        word_of = np.repeat(np.arange(len(counts)), counts)
        meanings = _means(sememes[ids], sizes)
        senses = blank_rows(len(chosen), width)
        senses[:] = self.weights.words[word_of] + meanings - _means(meanings, counts)[word_of]
        senses[:, :width] += self._noise(len(chosen))
        usage = np.zeros(len(chosen))
        self.weights = self.weights._replace(senses=senses, sememes=sememes, usage=usage)


def _means(rows: Floats, counts: Ints) -> Floats:
    """Of each run of `counts[n]` rows."""
    means = np.zeros((len(counts), rows.shape[1]), np.float32)
    some = np.flatnonzero(counts)
    means[some] = np.add.reduceat(rows, bounds_of(counts)[some]) / counts[some, None]
    return means
