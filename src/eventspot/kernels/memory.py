"""Arrays that start on a cache line, so that no vector of lanes straddles two."""

import numpy as np

from eventspot.kernels.jit import Floats
from eventspot.kernels.lanes import LANES


def empty(rows: int, width: int) -> Floats:
    memory = np.empty(rows * width + LANES, np.float32)
    skip = -memory.__array_interface__["data"][0] // 4 % LANES
    return memory[skip : skip + rows * width].reshape(rows, width)


def blank_rows(rows: int, width: int) -> Floats:
    """Zeros, with each row widened to whole lanes."""
    array = empty(rows, width + -width % LANES)
    array.fill(0)
    return array


def aligned(array: Floats) -> Floats:
    copy = empty(1, array.size).reshape(array.shape)
    copy[...] = array
    return copy
