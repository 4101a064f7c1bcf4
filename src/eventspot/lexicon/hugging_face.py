"""Loads an encoder from the Hugging Face Hub or a folder, and runs none of its code."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from eventspot.document import InputError, MissingExtraError

# Naming the attention keeps a saved configuration from asking for code to be downloaded. On a
# CPU, plain products also train faster than the fused kernel.
SAFE: dict[str, Any] = {"attn_implementation": "eager", "trust_remote_code": False}


@contextmanager
def quiet_transformers(purpose: str) -> Iterator[Any]:
    try:
        import transformers
    except ImportError:
        raise MissingExtraError(purpose, "transformers") from None
    # It would report every weight of the pretraining head, which is left behind on purpose.
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield transformers
    finally:
        transformers.logging.set_verbosity(verbosity)


def load_encoder(name: str, *, purpose: str, remedy: str) -> tuple[Any, Any]:
    """Its fast tokenizer, and its network in full precision."""
    with quiet_transformers(purpose) as transformers:
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            model = transformers.AutoModel.from_pretrained(name, dtype="float32", **SAFE)
        except (OSError, ValueError) as error:
            reason = str(error).strip().splitlines()[0]
            raise InputError(f"Cannot load the encoder {name} ({reason}) {remedy}") from None
    if not tokenizer.is_fast:
        raise InputError(f"{name} has no fast tokenizer. Choose another encoder.")
    return tokenizer, model
