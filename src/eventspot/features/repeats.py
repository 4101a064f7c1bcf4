"""Where a passage repeats itself. Corpora often label only one mention of a repeated trigger."""

from typing import NamedTuple

import numpy as np

from eventspot.features.units import Unit, Units
from eventspot.kernels.jit import Indexes, Ints, kernel


class Repeats(NamedTuple):
    units: Indexes  # a filler, then each unit that its passage repeats
    links: Indexes  # [units, 2] its previous and next mention in `units`, 0 for none


def find_repeats(units: Units, unit: Unit) -> Repeats:
    """A word is compared alone, and a character together with the one after it."""
    count = len(units.spelling_of)
    repeated, links = np.zeros(count + 1, np.int64), np.zeros((count, 2), np.int64)
    latest = np.full(len(units.spellings), -1, np.int32)
    scratch = np.zeros((2, count), np.int32)
    reach = int(unit == "character")
    used = _link(units.bounds, units.spelling_of, reach, latest, scratch, repeated, links)
    return Repeats(repeated[:used], links)


@kernel
def _link(
    bounds: Ints,
    spelling_of: Ints,
    reach: int,
    latest: Ints,
    scratch: Ints,
    repeated: Indexes,
    links: Indexes,
) -> int:
    earlier, place = scratch[0], scratch[1]
    used = 1
    for passage in range(len(bounds) - 1):
        first = bounds[passage]
        for n in range(first, bounds[passage + 1] - reach):
            twin = earlier[n] = latest[spelling_of[n]]
            latest[spelling_of[n]] = n
            while twin >= first and spelling_of[twin + reach] != spelling_of[n + reach]:
                twin = earlier[twin]
            if twin >= first:
                if not place[twin]:
                    place[twin], repeated[used] = used, twin
                    used += 1
                place[n], repeated[used] = used, n
                used += 1
                links[n, 0], links[twin, 1] = place[twin], place[n]
    return used
