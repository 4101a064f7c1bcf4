"""The sequence tagger's loss (Eq. 20-22), as a PyTorch layer over the compiled CRF."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from eventspot.kernels.crf import Chain
from eventspot.kernels.jit import Ints


class Expectation(NamedTuple):
    """How often tags and transitions are expected, less how often a path of only O has them."""

    cells: np.ndarray  # places in the flattened emissions
    of_cells: np.ndarray
    pairs: np.ndarray  # places in the flattened transitions
    of_pairs: np.ndarray


class Crf(nn.Module):
    """Unless `chained`, the loss is a softmax's, and decoding only rules out illegal sequences."""

    def __init__(self, tags: int, *, chained: bool) -> None:
        super().__init__()
        self.chained = chained
        self.transitions = nn.Parameter(torch.zeros(tags + 1, tags + 1), requires_grad=chained)

    def forward(self, emissions: Tensor, bounds: Ints, tags: Ints | Expectation) -> Tensor:
        """The negative log-likelihood, summed over the batch. A path's score is linear in its
        tags and transitions, so their expectation gives the mean over a teacher's paths."""
        if isinstance(tags, Expectation):
            cells, of_cells, pairs, of_pairs = (
                torch.from_numpy(a).to(emissions.device) for a in tags
            )
            gain = emissions.flatten().index_select(0, cells) @ of_cells
            gain = gain + self.transitions.flatten().index_select(0, pairs) @ of_pairs
            return self(emissions, bounds, np.zeros(len(emissions), np.int32)) - gain
        if self.chained:
            return _ChainLoss.apply(emissions.float(), self.transitions, bounds, tags)
        gold = torch.from_numpy(tags).to(emissions.device, torch.int64)
        return nn.functional.cross_entropy(emissions.float(), gold, reduction="sum")


class _ChainLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, emissions: Tensor, transitions: Tensor, bounds: Ints, tags: Ints
    ) -> Tensor:
        chain = Chain(transitions.detach().cpu().numpy())
        loss, *gradients = chain.loss(emissions.detach().cpu().contiguous().numpy(), bounds, tags)
        ctx.gradients = [torch.from_numpy(gradient).to(emissions.device) for gradient in gradients]
        return emissions.new_tensor(loss)

    @staticmethod
    def backward(ctx: Any, *d_loss: Tensor) -> tuple[Tensor | None, ...]:
        return *(gradient * d_loss[0] for gradient in ctx.gradients), None, None
