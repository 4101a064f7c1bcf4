"""The models that ship, which are also where training gets its default lexicon and vectors."""

from pathlib import Path

from safetensors.numpy import load_file

from eventspot.document import ModelError
from eventspot.lexicon.arrays import Arrays, under
from eventspot.lexicon.entries import Lexicon
from eventspot.runtime.folder import FEATURES, MANIFEST, ModelFolder
from eventspot.runtime.hub import REPOSITORY, fetch_model

BUNDLED = Path(__file__).parent.parent / "bundled"
_STARTS = {"zh": "zh-finance", "en": "en-general", "es": "es-general"}


def bundled_names() -> list[str]:
    return sorted(manifest.parent.name for manifest in BUNDLED.glob(f"*/{MANIFEST}"))


def find_model(model: str | Path, revision: str | None = None) -> ModelFolder:
    """A model folder at that path, or else the bundled model or the repository of that name."""
    path = Path(model).expanduser()
    remote = REPOSITORY.fullmatch(model) if isinstance(model, str) else None
    # A slip in a path, under a folder that is here, must not fetch a stranger's model.
    if remote and (revision or remote["revision"] or not path.parent.is_dir()):
        return fetch_model(remote["name"], revision or remote["revision"])
    if revision:
        raise ModelError(f"Only a Hugging Face repository has revisions, and {model} is not one.")
    if str(model) in bundled_names() and not (path / MANIFEST).is_file():
        path = BUNDLED / model
    if not path.exists():
        raise ModelError(
            f"There is no model {str(model)!r}. Give a model folder, a Hugging Face repository "
            f"(OWNER/NAME@main), or one of: {', '.join(bundled_names())}."
        )
    return ModelFolder(path)


def read_features(path: Path) -> Arrays:
    """The vectors and lexicon of a model folder, or of a file that holds only those."""
    return ModelFolder(path).arrays(FEATURES) if path.is_dir() else load_file(path)


def default_features(lang: str) -> Arrays:
    return read_features(BUNDLED / _STARTS[lang]) if lang in _STARTS else {}


def default_lexicon(lang: str) -> Lexicon | None:
    arrays = under("lexicon", default_features(lang))
    return (Lexicon.from_arrays(arrays) or None) if arrays else None
