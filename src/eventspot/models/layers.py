"""Layers that several architectures share."""

from typing import Any, Literal

import torch
from torch import Tensor, nn

from eventspot.kernels.matmul import product
from eventspot.models.noise import survivors
from eventspot.models.settings import CommonSettings


class Linear(nn.Linear):
    """Trains through the compiled product, which is up to three times as fast on one thread."""

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and input.is_cpu):
            return super().forward(input)
        out = _Product.apply(input.flatten(0, -2), self.weight).unflatten(0, input.shape[:-1])
        return out if self.bias is None else out + self.bias


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, weight: Tensor) -> Tensor:
        ctx.arrays = values.detach().contiguous().numpy(), weight.detach().numpy()
        return torch.from_numpy(product(ctx.arrays[0], ctx.arrays[1].T))

    @staticmethod
    def backward(ctx: Any, *d_out: Tensor) -> tuple[Tensor | None, Tensor]:
        (values, weight), gradient = ctx.arrays, d_out[0].contiguous().numpy()
        d_values = torch.from_numpy(product(gradient, weight)) if ctx.needs_input_grad[0] else None
        return d_values, torch.from_numpy(product(gradient.T, values))


class Embedding(nn.Module):
    """A pretrained vector, which stays fixed, plus learned rows (Eq. 1-4).

    What training never saw has no learned rows, and so still means what its pretrained vector does.
    """

    def __init__(self, settings: CommonSettings, *, pretrained: int, keys: int) -> None:
        super().__init__()
        self.form_dropout = settings.form_dropout
        self.pretrained = pretrained
        self.size = settings.size if settings.project or not pretrained else pretrained
        self.projection: nn.Module = nn.Identity()
        if settings.project and pretrained:
            self.projection = Linear(pretrained, self.size, bias=False)
        self.table = nn.Parameter(torch.randn(keys + 1, self.size) * (0.01 if pretrained else 0.1))
        self.table.data[0] = 0

    def forward(self, vectors: Tensor, rows: Tensor) -> Tensor:
        """`[n, pretrained]` and `[n, slots]` to `[n, size]`."""
        if self.training:
            rows = rows.clone()
            rows[:, 0] *= survivors(rows[:, 0], self.form_dropout)
            # The same sum as below. ONNX has no such operator, but its gradient is far cheaper.
            learned = _sum_rows(self.table, rows)
        else:
            learned = self.table[rows].sum(1)
        return learned + self.projection(vectors) if self.pretrained else learned


def _sum_rows(table: Tensor, rows: Tensor) -> Tensor:
    owner, slot = rows.nonzero(as_tuple=True)
    chosen = table.index_select(0, rows[owner, slot])
    return table.new_zeros(len(rows), table.shape[1]).index_add_(0, owner, chosen)


def take(values: Tensor, places: Tensor) -> Tensor:
    """`values[places]`, with a gradient that is the same from run to run."""
    return values.index_select(0, places.flatten()).view(*places.shape, values.shape[1])


class Mentions(nn.Module):
    """What the previous and the next mention of a unit say, or zeros where it has none."""

    def __init__(self, *, inputs: int, size: int) -> None:
        super().__init__()
        self.earlier, self.later = Linear(inputs, size), Linear(inputs, size)

    def forward(self, states: Tensor, repeated: Tensor, links: Tensor) -> Tensor:
        mentions = take(states, repeated)
        earlier, later = (
            nn.functional.pad(side(mentions)[1:], (0, 0, 1, 0))
            for side in (self.earlier, self.later)
        )
        return take(earlier, links[:, 0]) + take(later, links[:, 1])


class BiLstm(nn.Module):
    """Two LSTMs over a padded grid. The second reads each passage mirrored, so padding is last."""

    def __init__(self, *, inputs: int, hidden: int) -> None:
        super().__init__()
        self.ahead, self.back = nn.LSTM(inputs, hidden), nn.LSTM(inputs, hidden)
        self.size = 2 * hidden

    def forward(self, units: Tensor, grid: Tensor, cells: Tensor, mirror: Tensor) -> Tensor:
        """`[units, inputs]` to `[units, 2 * hidden]`."""
        ahead = self.ahead(take(units, grid))[0].flatten(0, 1)
        back = self.back(take(units, mirror[grid]))[0].flatten(0, 1)
        return torch.cat([take(ahead, cells), take(back, cells[mirror])], 1)


class OneWay(nn.Module):
    """A plain recurrent network or an LSTM that reads left to right, called as `BiLstm` is."""

    def __init__(self, *, inputs: int, hidden: int, gated: bool) -> None:
        super().__init__()
        self.ahead = (nn.LSTM if gated else nn.RNN)(inputs, hidden)
        self.size = hidden

    def forward(self, units: Tensor, grid: Tensor, cells: Tensor, mirror: Tensor) -> Tensor:
        return take(self.ahead(take(units, grid))[0].flatten(0, 1), cells)


Recurrence = Literal["bilstm", "lstm", "rnn", "none"]


def recurrent(kind: Recurrence, *, inputs: int, hidden: int) -> BiLstm | OneWay | None:
    if kind == "bilstm":
        return BiLstm(inputs=inputs, hidden=hidden)
    return None if kind == "none" else OneWay(inputs=inputs, hidden=hidden, gated=kind == "lstm")
