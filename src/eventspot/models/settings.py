"""The settings that every architecture has. Each adds its own, and chooses its defaults."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta

from eventspot.features.featurizer import Reading

Size = Annotated[int, Meta(ge=1)]
Count = Annotated[int, Meta(ge=0)]
Rate = Annotated[float, Meta(ge=0, lt=1)]
Amount = Annotated[float, Meta(ge=0)]


class CommonSettings(Reading, kw_only=True):
    reads_vectors: ClassVar[bool] = True
    lists_triggers: ClassVar[bool] = False  # the training triggers are its whole lexicon
    # A small corpus gets smaller batches, and then several passes, to make an epoch this long.
    fewest_steps: ClassVar[int] = 60
    smallest_batch: ClassVar[int] = 150

    # Inputs
    size: Size = 96  # of a unit's vector inside the network
    project: bool = True  # learn a map from the pretrained vectors, instead of reducing them by PCA
    fewest: Size = 2  # occurrences that earn a form a learned vector
    lattice: bool = False  # the network reads a lexicon
    senses: bool = True  # if not, an entry has one vector
    most_senses: Count = 0  # keep only the likeliest senses of a word; 0 keeps all
    # One sense can outweigh another by e to this power. Unbounded gates can blow gradients up.
    sharpness: Annotated[float, Meta(ge=0, le=20)] = 1.0

    # Output
    crf: bool = True  # if not, a softmax at each unit
    decoding: Literal["marginals", "viterbi"] = "marginals"

    # Optimisation
    optimizer: Literal["adam", "sgd", "adadelta"] = "adam"
    rate: Amount = 0.0015
    table_rate: Amount = 1.0  # the learned tables' rate, as a multiple of `rate`
    decay: Rate = 0.05  # of the rate, each epoch
    weight_decay: Amount = 0.0
    dropout: Rate = 0.5
    input_dropout: Rate = 0.3
    form_dropout: Rate = 0.0  # hides a form's learned vector, as if it were unseen
    averaging: Amount = 1.0  # epochs that the running mean of the weights spans; 0 for none
    batch: Size = 1500  # units
    epochs: Size = 40
    patience: Size = 5

    def rate_of(self, parameter: str) -> float:
        return self.rate * self.table_rate if parameter.endswith("table") else self.rate

    def schedule(self, epoch: int, progress: float) -> float:
        """The share of its rate that a step takes, when this much of the epoch is done."""
        return (1 - self.decay) ** (epoch - 1)

    def views(self) -> list[str]:
        """The attributes of `Batch` that the network reads and that need a vocabulary."""
        return []

    def longest_trigger(self) -> int | None:
        """In units, if the network has a limit."""
        return None
