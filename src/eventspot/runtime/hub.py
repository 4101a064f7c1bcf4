"""Models in a Hugging Face repository. Only a model folder's data files are ever fetched."""

import re
from pathlib import Path

from eventspot.document import ModelError
from eventspot.runtime.folder import CARD, MANIFEST, PART, ModelFolder

REPOSITORY = re.compile(r"(?P<name>\w[\w.-]*/\w[\w.-]*)(@(?P<revision>.+))?", re.ASCII)


def fetch_model(repository: str, revision: str | None) -> ModelFolder:
    """The library keeps what it fetched, and uses that copy when it cannot reach the Hub."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    try:
        path = Path(hf_hub_download(repository, MANIFEST, revision=revision)).parent
        folder = ModelFolder(path)
        # The folder is named after its commit, which keeps every file to one version.
        for name in filter(PART.fullmatch, folder.manifest.files.values()):
            hf_hub_download(repository, name, revision=path.name)
        try:
            hf_hub_download(repository, CARD, revision=path.name)
        except EntryNotFoundError:
            return folder
    except ModelError:
        raise
    except Exception as error:  # its errors share no base class across versions
        reason = next((line for line in str(error).splitlines() if line.strip()), repr(error))
        raise ModelError(
            f"{repository} is no folder here, and no eventspot model could be fetched from a "
            f"Hugging Face repository of that name ({reason[:200]}). Check the name and revision, "
            "and run `hf auth login` for a private one."
        ) from None
    return folder
