"""Telling a corpus's train, dev and test by their names."""

import re
from pathlib import Path

from eventspot.document import InputError
from eventspot.formats.catalog import split_name
from eventspot.formats.selection import listing

_SPLIT_ORDER = {
    "train": 0,
    "training": 0,
    "dev": 1,
    "val": 1,
    "valid": 1,
    "validation": 1,
    "test": 2,
}


def splits_in(corpus: Path) -> list[Path]:
    """None, unless it is a folder with two or more."""
    entries = sorted(corpus.iterdir()) if corpus.is_dir() else []
    splits = [entry for entry in entries if _stem(entry).lower() in _SPLIT_ORDER]
    return splits if 1 < len(splits) == len(set(map(_stem, splits))) else []


def require_one_split(corpus: Path) -> None:
    """A model that had learned from the test split would get scores that mean nothing."""
    if splits := splits_in(corpus):
        raise InputError(
            f"{corpus} holds several splits: {listing(split.name for split in splits)}. Name the "
            "one to learn from, and give the dev split with --dev."
        )


def by_split_name(paths: list[Path]) -> dict[str, Path]:
    """Training data comes first, however a shell ordered the names."""

    def order(path: Path) -> int:
        words = re.findall("[a-z]+", path.name.lower())
        return next((_SPLIT_ORDER[word] for word in words if word in _SPLIT_ORDER), 1)

    if len(set(paths)) < len(paths):
        raise InputError("A split is named twice. Name each once.")
    name = _stem if len(set(map(_stem, paths))) == len(paths) else str
    return {name(path): path for path in sorted(paths, key=order)}


def _stem(path: Path) -> str:
    return split_name(path.resolve() if path.is_dir() else path)[0]
