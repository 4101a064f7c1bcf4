"""Runs the compiled lattice scan: sets up its arrays, and gathers its gradients."""

from typing import NamedTuple

import numpy as np

from eventspot.kernels.jit import Floats, Ints
from eventspot.kernels.lattice_backward import Scratch, scan_backward
from eventspot.kernels.lattice_forward import Gates, Tape, scan_forward
from eventspot.kernels.matmul import product
from eventspot.kernels.memory import blank_rows, empty
from eventspot.kernels.packing import Packed


class Weights(NamedTuple):
    """One direction's parameters, or their gradients."""

    unit: Floats  # [input, 6 * hidden]
    unit_bias: Floats
    sense: Floats  # [input, 3 * hidden]
    sense_bias: Floats
    state: Floats  # [hidden, 7 * hidden]
    sense_gate: Floats  # [hidden, hidden]
    merge_gate: Floats  # [hidden, hidden]


class Scan:
    """One direction over one batch. Unit `n` has the vector `units[unit_rows[n]]`."""

    def __init__(
        self,
        weights: Weights,
        packed: Packed,
        units: Floats,
        unit_rows: Ints,
        senses: Floats,
        sharpness: float,
    ) -> None:
        self._weights, self._packed, self._sharpness = weights, packed, float(sharpness)
        self._units, self._senses = units, senses
        self._size = len(weights.state)
        self._gates = Gates(
            product(units, weights.unit), product(senses, weights.sense), unit_rows[packed.unit]
        )
        self._gates.units[:] += weights.unit_bias
        self._gates.senses[:] += weights.sense_bias

    def _largest_step(self) -> tuple[int, ...]:
        packed = self._packed
        bounds = (packed.step_rows, packed.gated[packed.step_edges], packed.step_edges)
        return tuple(int((b[1:] - b[:-1]).max(initial=0)) for b in bounds)

    def forward(self, keep: bool = False) -> Floats:
        """The hidden states, `[units, hidden]`. The other methods need `keep`."""
        packed, weights, size = self._packed, self._weights, self._size
        rows = len(packed.unit)
        kept, senses, edges = (
            (rows, packed.gated[-1], len(packed.edge)) if keep else self._largest_step()
        )
        self._tape = Tape._make(
            [
                *(blank_rows(count, size) for count in (rows, rows, kept, kept)),
                empty(kept, 7 * size),
                *(empty(count, size) for count in (senses, senses, edges, edges)),
            ]
        )
        out = empty(rows, size)
        scan_forward(out, packed, self._gates, *weights[-3:], self._sharpness, self._tape, keep)
        return out

    def shares(self, edge: int) -> tuple[Floats, Floats]:
        """The weights that an edge got, for each hidden unit: in the cell where it ends (Eq. 19),
        and for each of its senses (Eq. 12, 17)."""
        packed, tape = self._packed, self._tape
        place = np.flatnonzero(packed.edge == edge)[0]
        merged = np.exp(tape.edge_score[place]) / tape.total[packed.end[place]]
        gates = tape.sense_score[packed.gated[place] : packed.gated[place + 1]]
        if not len(gates):
            return merged, np.ones((1, self._size), np.float32)
        weights = np.exp(self._sharpness * gates)
        return merged, weights / weights.sum(0)

    def backward(self, d_out: Floats) -> tuple[Floats, Floats, Weights]:
        """The gradients of the units, the senses and the weights. It uses the tape up."""
        weights, tape, gates, size = self._weights, self._tape, self._gates, self._size
        rows, senses, edges = self._largest_step()
        d_gates = Gates(
            blank_rows(*gates.units.shape), blank_rows(*gates.senses.shape), gates.of_row
        )
        scratch = Scratch(
            blank_rows(rows, size),
            blank_rows(rows, size),
            empty(rows, 7 * size),
            empty(senses, size),
            empty(edges, size),
        )
        state, sense_gate, merge_gate = (np.ascontiguousarray(m.T) for m in weights[-3:])
        d_out = np.ascontiguousarray(d_out)
        scan_backward(
            d_out,
            self._packed,
            gates,
            d_gates,
            state,
            sense_gate,
            merge_gate,
            self._sharpness,
            tape,
            scratch,
        )
        d_weights = Weights(
            product(self._units.T, d_gates.units),
            d_gates.units.sum(0),
            product(self._senses.T, d_gates.senses),
            d_gates.senses.sum(0),
            product(tape.h_before.T, tape.recurrent),
            product(tape.sense_cell.T, tape.sense_score),
            product(tape.edge_cell.T, tape.edge_score),
        )
        d_units = product(d_gates.units, weights.unit.T)
        return d_units, product(d_gates.senses, weights.sense.T), d_weights
