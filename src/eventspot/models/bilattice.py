"""Both directions of the lattice LSTM, through the compiled kernel wherever that can run."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from eventspot.kernels.jit import Ints
from eventspot.kernels.lattice import Scan, Weights
from eventspot.kernels.packing import Packed
from eventspot.models.lattice import LatticeLstm


class BiLattice(nn.ModuleList):
    def __init__(self, *, inputs: int, hidden: int, sharpness: float, compiled: bool) -> None:
        super().__init__(
            LatticeLstm(inputs=inputs, hidden=hidden, sharpness=sharpness) for _ in range(2)
        )
        self.sharpness, self.compiled = sharpness, compiled
        self.size = 2 * hidden

    def forward(
        self, units: Tensor, rows: Ints, senses: Tensor, packed: Sequence[Packed]
    ) -> Tensor:
        """The states, `[len(rows), 2 * hidden]`. Unit `n` has the vector `units[rows[n]]`."""
        directions: list[Any] = list(self)
        if self.compiled and units.is_cpu:
            weights = [weight for lstm in directions for weight in lstm.weights()]
            return _CompiledScan.apply(
                self.sharpness, packed, rows, torch.is_grad_enabled(), units, senses, *weights
            )
        units = units.index_select(0, torch.from_numpy(rows).to(units.device))
        pairs = zip(directions, packed, strict=True)
        return torch.cat([lstm(units, senses, order) for lstm, order in pairs], 1)


class _CompiledScan(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any,
        sharpness: float,
        packed: Sequence[Packed],
        rows: Ints,
        keep: bool,
        *tensors: Tensor,
    ) -> Tensor:
        units, senses, *weights = (tensor.detach().contiguous().numpy() for tensor in tensors)
        count = len(Weights._fields)
        ctx.scans = [
            Scan(Weights(*own), order, units, rows, senses, sharpness)
            for own, order in zip((weights[:count], weights[count:]), packed, strict=True)
        ]
        return torch.from_numpy(np.hstack([scan.forward(keep) for scan in ctx.scans]))

    @staticmethod
    def backward(ctx: Any, *d_states: Tensor) -> tuple[Tensor | None, ...]:
        halves = np.hsplit(d_states[0].numpy(), 2)
        ahead, back = map(Scan.backward, ctx.scans, halves)
        gradients = [ahead[0] + back[0], ahead[1] + back[1], *ahead[2], *back[2]]
        return None, None, None, None, *map(torch.from_numpy, gradients)
