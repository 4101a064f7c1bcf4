"""Hugging Face encoders: fetching one, and building it again from what a model folder keeps."""

import json
from typing import Any

import torch
from torch import Tensor, nn

from eventspot.document import InputError
from eventspot.features.pieces import Encoder
from eventspot.lexicon.hugging_face import SAFE, load_encoder, quiet_transformers
from eventspot.models.noise import Dropout

_LONGEST = 512
_PURPOSE = "Running a transformer in PyTorch"
_REMEDY = "Give a Hugging Face repository, such as FacebookAI/xlm-roberta-base, or a folder."


def fetch_encoder(name: str) -> tuple[Encoder, dict[str, Tensor]]:
    """A repository on the Hub, or a folder, as a description and its pretrained weights."""
    tokenizer, model = load_encoder(name, purpose=_PURPOSE, remedy=_REMEDY)
    if model.config.is_encoder_decoder:
        raise InputError(f"{name} has a decoder too. Choose an encoder, such as BERT or RoBERTa.")
    config = {k: v for k, v in model.config.to_dict().items() if not k.startswith("_")}
    # RoBERTa and its kin count positions from 2.
    positions = config.get("max_position_embeddings") or 0
    longest = min(
        tokenizer.model_max_length, positions - 2 if positions > 0 else _LONGEST, _LONGEST
    )
    description = Encoder(tokenizer.backend_tokenizer.to_str(), json.dumps(config), longest)
    return description, _without_pooler(model).state_dict()


def build_encoder(config: str, dropout: float) -> nn.Module:
    with quiet_transformers(_PURPOSE) as transformers:
        settings = transformers.AutoConfig.for_model(**json.loads(config))
        model = transformers.AutoModel.from_config(settings, dtype=torch.float32, **SAFE)
    for parent in list(model.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Dropout):
                setattr(parent, name, _StateDropout(dropout))
    return _without_pooler(model)


class _StateDropout(Dropout):
    p = 0.0  # what attention reads, to drop its own weights at several times the cost


def _without_pooler(model: Any) -> nn.Module:
    if hasattr(model, "pooler"):
        model.pooler = None
    return model


def freeze_bottom(model: Any, share: float) -> None:
    """Fixes the table of pieces, and everything up to that share of the layers."""
    model.get_input_embeddings().requires_grad_(False)
    depth = model.config.num_hidden_layers
    stacks = [m for m in model.modules() if isinstance(m, nn.ModuleList) and len(m) == depth]
    if stacks and (count := round(share * depth)):
        for part in (*stacks[0][:count], getattr(model, "embeddings", None)):
            if part is not None:
                part.requires_grad_(False)


def has_bf16(device: torch.device) -> bool:
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
