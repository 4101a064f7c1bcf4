"""A transformer's view of a batch: windows of word pieces, and the pieces of each unit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from eventspot.features.units import Unit, Units
from eventspot.kernels.jit import Indexes
from eventspot.lexicon.arrays import Arrays, pack_strings, unpack_strings
from eventspot.text.passages import Passage

if TYPE_CHECKING:
    from tokenizers import Tokenizer

_SPACES = ("▁", "Ġ")  # pieces that hold nothing but the space before a word


class Pieces(NamedTuple):
    """Rows count through all the windows, one after another."""

    windows: list[Indexes]  # the encoder's inputs, with its opening and closing marks
    rows: Indexes  # [units, 2] of the pieces that hold a unit's first and last characters
    counts: list[int]  # of pieces in each passage


@dataclass(frozen=True, eq=False)
class Encoder:
    """All of a Hugging Face encoder but its weights. The descriptions are JSON on one line."""

    tokenizer: str
    config: str
    longest: int  # pieces that it reads at once

    def to_arrays(self) -> Arrays:
        return {"description": pack_strings([self.tokenizer, self.config, str(self.longest)])}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        tokenizer, config, longest = unpack_strings(arrays["description"])
        return cls(tokenizer, config, int(longest))

    @cached_property
    def _tokenizer(self) -> "Tokenizer":
        from tokenizers import Tokenizer

        tokenizer = Tokenizer.from_str(self.tokenizer)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is only text
        return tokenizer

    @cached_property
    def _marks(self) -> tuple[list[int], list[int]]:
        probe = self._tokenizer.encode("a")
        own = [n for n, sequence in enumerate(probe.sequence_ids) if sequence is not None]
        return probe.ids[: own[0]], probe.ids[own[-1] + 1 :]

    def __call__(self, units: Units, passages: Sequence[Passage], unit: Unit) -> Pieces:
        opening, closing = self._marks
        room = self.longest - len(opening) - len(closing)
        margin = room // 4
        stride = room - 2 * margin
        windows: list[Indexes] = []
        rows, counts, filled = [np.zeros((0, 2), np.int64)], [], 0
        for passage, (low, high) in zip(passages, pairwise(units.bounds.tolist()), strict=True):
            ids, places = self._cut(_spelled(units, low, high, passage, unit))
            counts.append(len(ids))
            if low == high:
                continue
            starts = range(0, max(len(ids) - room, 0) + stride, stride)
            own = [np.array(opening + ids[n : n + room] + closing, np.int64) for n in starts]
            # A piece is read from the window where it has a margin of context on both sides.
            window = ((places - margin) // stride).clip(0, len(own) - 1)
            rows.append(filled + window * (self.longest - stride) + len(opening) + places)
            filled += sum(map(len, own))
            windows += own
        return Pieces(windows, np.concatenate(rows), counts)

    def _cut(self, spelled: list[str]) -> tuple[list[int], Indexes]:
        """The pieces of a passage, and which of them hold each unit's ends."""
        encoding = self._tokenizer.encode("".join(spelled), add_special_tokens=False)
        pieces = zip(encoding.ids, encoding.tokens, encoding.offsets, strict=True)
        kept = [(id_, start) for id_, piece, (start, _) in pieces if piece not in _SPACES]
        ids, starts = map(list, zip(*kept or [(0, 0)], strict=True))
        ends = np.cumsum([len(text) for text in spelled], dtype=np.int64)
        firsts = ends - [len(text.lstrip(" ")) for text in spelled]
        places = np.searchsorted(starts, np.column_stack([firsts, ends - 1]), "right") - 1
        return ids, places.clip(0)

    def spelled_out_share(self, text: str) -> float:
        """Of a text's letters, the share that the vocabulary lacks or can only give as bytes."""
        letters = "".join(filter(str.isalpha, text))
        encoding = self._tokenizer.encode(" ".join(letters), add_special_tokens=False)
        pieces = (self._tokenizer.decode([id_]).strip() for id_ in encoding.ids)
        return 1 - sum(map(str.isalpha, pieces)) / max(len(letters), 1)


def _spelled(units: Units, low: int, high: int, passage: Passage, unit: Unit) -> list[str]:
    """Each unit with the space that goes before it. No piece then straddles two words, and how
    the text was spaced or wrapped makes no difference."""
    if unit == "word":
        return [" " + units.spellings[n] for n in units.spelling_of[low:high].tolist()]
    text, starts = passage.text, units.starts[low:high].tolist()
    return [
        " " * (start > last + 1 and (text[last] + text[start]).isascii()) + text[start]
        for last, start in pairwise(chain(starts[:1], starts))
    ]
