"""A fine-tuned Hugging Face encoder under the same CRF and labels as the other networks."""

from typing import Annotated, ClassVar, Literal

import torch
from msgspec import Meta
from torch import Tensor, nn

from eventspot.document import InputError
from eventspot.features.batch import Batch
from eventspot.models.encoders import build_encoder, freeze_bottom, has_bf16
from eventspot.models.layers import Mentions, take
from eventspot.models.network import Sizes, Tagger
from eventspot.models.noise import Dropout
from eventspot.models.recipes import natural_unit
from eventspot.models.settings import Amount, CommonSettings, Count, Rate

_ENCODERS = {"zh": "google-bert/bert-base-chinese", "en": "FacebookAI/roberta-base"}
_MULTILINGUAL = "FacebookAI/xlm-roberta-base"
_ODDS_OF_NO_TRIGGER = 3.0  # as a logarithm, before training


class Settings(CommonSettings, kw_only=True):
    reads_vectors: ClassVar[bool] = False
    fewest_steps: ClassVar[int] = 150
    smallest_batch: ClassVar[int] = 500

    encoder: str = _MULTILINGUAL
    frozen: Annotated[float, Meta(ge=0, le=1)] = 1 / 3  # of the layers, from the bottom
    head_rate: Amount = 0.002
    warmup: Rate = 0.06  # the share of the steps in which the rate rises; it then falls to 0
    mentions: Count = 64  # the size of a layer that sees a unit's repeats; 0 for none
    bf16: bool = True  # train in half precision, where the hardware has it
    int8: Literal["auto", "always", "never"] = "auto"  # auto: if dev F1 holds

    def rate_of(self, parameter: str) -> float:
        return self.rate if parameter.startswith("encoder.") else self.head_rate

    def schedule(self, epoch: int, progress: float) -> float:
        done = (epoch - 1 + progress) / self.epochs
        return done / self.warmup if done < self.warmup else (1 - done) / (1 - self.warmup)


def recipe(lang: str, preset: str) -> Settings:
    if preset == "paper":
        raise InputError("A transformer has no published preset. Leave out --preset.")
    unit = natural_unit(lang)
    return Settings(
        encoder=_ENCODERS.get(lang, _MULTILINGUAL), unit=unit, rate=8e-5, decay=0,
        weight_decay=0.01, dropout=0.1, input_dropout=0.1, averaging=0, epochs=3,
        batch=1000 if unit == "character" else 600,
    )  # fmt: skip


class Window(nn.Module):
    """The encoder on one window, with no padding: `[pieces]` to `[pieces, size]`."""

    def __init__(self, model: nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: Tensor) -> Tensor:
        return self.model(input_ids=ids[None])[0][0]


class Head(nn.Module):
    """A unit is the mean of its first and last piece. Characters can share a piece, so where a
    unit stands in its piece reweighs the state."""

    def __init__(self, settings: Settings, *, inputs: int, tags: int) -> None:
        super().__init__()
        self.dropout = Dropout(settings.dropout)
        self.inside = nn.Linear(2, inputs, bias=False)
        self.output = nn.Linear(inputs + settings.mentions, tags)
        self.mentions = None
        if settings.mentions:
            self.of_unit = nn.Linear(inputs, settings.mentions)
            self.mentions = Mentions(inputs=inputs, size=settings.mentions)
        nn.init.zeros_(self.inside.weight)
        nn.init.normal_(self.output.weight, std=0.01)
        self.output.bias.data[0] = _ODDS_OF_NO_TRIGGER + torch.tensor(tags).log()

    def forward(
        self,
        states: Tensor,
        piece_rows: Tensor,
        shares_piece: Tensor,
        repeated: Tensor,
        mention_links: Tensor,
    ) -> Tensor:
        units = self.dropout(take(states, piece_rows).mean(1)) * (1 + self.inside(shares_piece))
        if self.mentions:
            joined = self.of_unit(units) + self.mentions(units, repeated, mention_links)
            units = torch.cat([units, torch.relu(joined)], 1)
        return self.output(units)


class Network(Tagger):
    def __init__(self, settings: Settings, sizes: Sizes) -> None:
        super().__init__(settings, sizes)
        model = build_encoder(sizes.encoder, settings.input_dropout)
        freeze_bottom(model, settings.frozen)
        self.bf16 = settings.bf16
        self.encoder = Window(model)
        self.head = Head(settings, inputs=model.config.hidden_size, tags=sizes.tags)  # type: ignore[union-attr,arg-type]

    def _states(self, batch: Batch) -> Tensor:
        windows = [self.tensor(window) for window in batch.pieces.windows]
        ids = nn.utils.rnn.pad_sequence(windows, batch_first=True)
        lengths = ids.new_tensor([len(window) for window in windows])
        filled = torch.arange(ids.shape[1], device=ids.device) < lengths[:, None]
        half = self.bf16 and not self.exact and has_bf16(ids.device)
        with torch.autocast(ids.device.type, torch.bfloat16, enabled=half):
            states = self.encoder.model(input_ids=ids, attention_mask=filled.long())[0]
        return take(states.flatten(0, 1), filled.flatten().nonzero()[:, 0]).float()

    def emissions(self, batch: Batch) -> Tensor:
        return self.head(**self.inputs(self.head, batch, states=self._states(batch)))

    def graphs(self) -> dict[str, nn.Module]:
        return {"encoder.": self.encoder, "head.": self.head}

    def example_inputs(self, part: nn.Module, batch: Batch) -> dict[str, Tensor]:
        ids = self.tensor(batch.pieces.windows[0])
        return self.inputs(part, batch, ids=ids, states=self._states(batch))
