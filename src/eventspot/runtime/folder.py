"""A model on disk: a manifest, and files that are named after their content.

A save writes new files beside the old and then swaps the manifest, so a kill at any moment leaves
one whole model. The names double as checksums.
"""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from safetensors.numpy import load

from eventspot.document import ModelError
from eventspot.formats.outputs import atomic_file
from eventspot.lexicon.arrays import Arrays
from eventspot.runtime.calibration import NO_CHANGE, Calibration

FORMAT = 2
MANIFEST = "model.json"
CARD = "README.md"
FEATURES = "features.safetensors"
WEIGHTS = "weights.safetensors"
PART = re.compile(r"[a-z_]+-[0-9a-f]{12}\.(safetensors|onnx)")


class Manifest(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    arch: str
    settings: dict[str, Any]
    labels: list[list[str]]
    scripts: list[str]
    threshold: float
    calibration: Calibration = NO_CHANGE
    training: dict[str, Any]  # what the card reports
    graphs: dict[str, list[str]]  # the weights that each ONNX graph takes, by their common prefix
    files: dict[str, str] = {}  # each part's file


class _Version(msgspec.Struct):
    format: int


def _file_name(part: str, content: bytes) -> str:
    stem, _, suffix = part.rpartition(".")
    return f"{stem}-{hashlib.sha256(content).hexdigest()[:12]}.{suffix}"


def graph_part(prefix: str) -> str:
    return f"{prefix or 'network.'}onnx"


class ModelFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        if path.is_file():
            raise ModelError(f"{path} is a file, and a model is a folder. Name the folder.")
        if not (path / MANIFEST).is_file():
            raise ModelError(
                f"{path} is not a model: it has no {MANIFEST}. See `eventspot models`."
            )
        content = (path / MANIFEST).read_bytes().removeprefix(b"\xef\xbb\xbf")
        try:
            if (version := msgspec.json.decode(content, type=_Version).format) > FORMAT:
                raise ModelError(
                    f"{path} was saved by a newer eventspot (model format {version}; this one "
                    f"reads {FORMAT}). Upgrade eventspot."
                )
            self.manifest = msgspec.json.decode(content, type=Manifest)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self.damaged(f"{MANIFEST}: {error}") from None

    def damaged(self, cause: object) -> ModelError:
        return ModelError(f"The model in {self.path} is damaged ({cause}). Copy or train it again.")

    def read(self, part: str) -> bytes:
        name = self.manifest.files.get(part, "")
        if not PART.fullmatch(name) or not (self.path / name).is_file():
            raise self.damaged(f"{name or part} is missing")
        content = (self.path / name).read_bytes()
        if _file_name(part, content) != name:
            raise self.damaged(f"{name} does not match its checksum")
        return content

    def arrays(self, part: str) -> Arrays:
        return load(self.read(part))

    def graph(self, prefix: str) -> tuple[bytes, list[str]]:
        return self.read(graph_part(prefix)), self.manifest.graphs[prefix]


def save_model(path: Path, manifest: Manifest, parts: Mapping[str, bytes], card: str) -> None:
    path.mkdir(parents=True, exist_ok=True)
    files = {part: _file_name(part, content) for part, content in parts.items()}
    described = msgspec.json.encode(msgspec.structs.replace(manifest, files=files))
    contents = {files[part]: content for part, content in parts.items()}
    contents |= {MANIFEST: msgspec.json.format(described) + b"\n", CARD: card.encode()}
    for name, content in contents.items():
        if not (path / name).is_file() or (path / name).read_bytes() != content:
            with atomic_file(path / name) as file:
                file.write(content)
    for old in path.iterdir():
        if PART.fullmatch(old.name) and old.name not in contents:
            old.unlink()
