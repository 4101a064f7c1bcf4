"""The lattice's matrix product.

A step multiplies a handful of rows by a small matrix. BLAS repacks that matrix on every call, and
runs its own threads. These register tiles do neither, and a row's result never depends on the
rows beside it.
"""

from typing import Any

import numpy as np
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic

from eventspot.kernels.jit import Floats, kernel
from eventspot.kernels.lanes import LANES, VECTOR, broadcast
from eventspot.kernels.memory import empty

_FEATURES = get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
# The most sums that fit in registers: 24 of AVX-512's 32, or 12 of AVX2's 16.
_ROWS, _VECTORS = (6, 4) if "+avx512f" in _FEATURES else (6, 1)
_DEPTH = 128


def _tile(rows: int, vectors: int) -> Any:
    """Makes the code that adds to `rows` by `vectors * LANES` of `out`, from `(row, column)`."""

    @intrinsic
    def tile(typing: Any, out: Any, a: Any, b: Any, corner: Any, depth: Any, fresh: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
            row, column = cgutils.unpack_tuple(builder, values[3])
            first, last = cgutils.unpack_tuple(builder, values[4])

            def address(argument: int, i: Any, j: Any) -> Any:
                kind = signature.args[argument]
                array = context.make_array(kind)(context, builder, values[argument])
                return cgutils.get_item_pointer(context, builder, kind, array, [i, j])

            def vector_at(argument: int, i: Any, j: Any) -> Any:
                return builder.bitcast(address(argument, i, j), VECTOR.as_pointer())

            across = [builder.add(column, column.type(n * LANES)) for n in range(vectors)]
            down = [builder.add(row, row.type(n)) for n in range(rows)]
            targets = [vector_at(0, i, j) for i in down for j in across]
            sums = [cgutils.alloca_once(builder, VECTOR, zfill=True) for _ in targets]
            with builder.if_then(builder.not_(values[5])):
                for total, target in zip(sums, targets, strict=True):
                    builder.store(builder.load(target, align=4), total)
            with cgutils.for_range_slice(builder, first, last, first.type(1)) as (k, _):
                right = [builder.load(vector_at(2, k, j), align=4) for j in across]
                for n, i in enumerate(down):
                    left = broadcast(builder, builder.load(address(1, i, k)))
                    for total, factor in zip(sums[n * vectors :], right, strict=False):
                        term = builder.fmul(left, factor, flags=["contract"])
                        builder.store(
                            builder.fadd(builder.load(total), term, flags=["contract"]), total
                        )
            for total, target in zip(sums, targets, strict=True):
                builder.store(builder.load(total), target, align=4)

        pair = types.UniTuple(types.intp, 2)
        return types.void(out, a, b, pair, pair, types.boolean), emit

    return tile


_wide_block, _wide_row = _tile(_ROWS, _VECTORS), _tile(1, _VECTORS)
_narrow_block, _narrow_row = _tile(_ROWS, 1), _tile(1, 1)


@kernel
def matmul(out: Floats, a: Floats, b: Floats, add: bool) -> None:
    """Stores or adds `a @ b`. The rows of `b` are contiguous, and a multiple of `LANES` long."""
    rows, width = a.shape[0], b.shape[1]
    for first in range(0, max(a.shape[1], 1), _DEPTH):
        depth, fresh = (first, min(first + _DEPTH, a.shape[1])), first == 0 and not add
        for top in range(0, rows, 12 * _ROWS):
            bottom = min(top + 12 * _ROWS, rows)
            rest = bottom - (bottom - top) % _ROWS
            column = 0
            while column < width:
                wide = column + _VECTORS * LANES <= width
                for row in range(top, rest, _ROWS):
                    if wide:
                        _wide_block(out, a, b, (row, column), depth, fresh)
                    else:
                        _narrow_block(out, a, b, (row, column), depth, fresh)
                for row in range(rest, bottom):
                    if wide:
                        _wide_row(out, a, b, (row, column), depth, fresh)
                    else:
                        _narrow_row(out, a, b, (row, column), depth, fresh)
                column += _VECTORS * LANES if wide else LANES


def product(a: Floats, b: Floats) -> Floats:
    """`a @ b`, for a `b` of any width and layout."""
    width = b.shape[1]
    if width % LANES:
        b = np.pad(b, ((0, 0), (0, -width % LANES)))
    out = empty(len(a), b.shape[1])
    matmul(out, a, np.ascontiguousarray(b), False)
    return out[:, :width]
