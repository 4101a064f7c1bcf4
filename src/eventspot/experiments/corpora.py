"""Reads the splits of an experiment's corpora."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import msgspec

from eventspot.document import Document, InputError
from eventspot.experiments.schema import Corpus, Part, listed
from eventspot.formats import read
from eventspot.formats.selection import listing
from eventspot.scoring.triggers import language_of
from eventspot.training.api import Note, labelled_corpus

SPLITS = ("train", "dev", "test")


@dataclass(frozen=True, eq=False)
class Data:
    lang: str
    scorer: str
    splits: dict[str, list[Document]]
    digests: dict[str, str]


def digest(content: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(content, order="sorted")).hexdigest()[:16]


def read_corpus(corpus: Corpus, root: Path, note: Note) -> Data:
    splits = {name: _read_split(name, corpus.part(name), root, note) for name in SPLITS}
    for one, other in combinations(SPLITS, 2):
        first, second = corpus.part(one), corpus.part(other)
        if first.path == second.path and (first.ids or second.ids):
            ids = {document.id for document in splits[one]}
            if shared := {d.id: None for d in splits[other] if d.id in ids}:
                raise InputError(
                    f"{one} and {other} share documents: {listing(shared)}. "
                    "Give each split a list of ids of its own."
                )
    return Data(
        language_of(splits["train"], corpus.lang),
        corpus.scorer,
        splits,
        {name: _digest_of(documents) for name, documents in splits.items()},
    )


def _read_split(name: str, part: Part, root: Path, note: Note) -> list[Document]:
    def located(path: str) -> Path:
        if not (found := root / Path(path).expanduser()).exists():
            raise InputError(
                f"There is no {found}. Correct the path, or name the folder that it starts from "
                "with --data."
            )
        return found

    if not part.path:
        raise InputError(f"{name} has no path. Give it one, or give the corpus one for all splits.")
    documents = read(
        [located(path) for path in listed(part.path)],
        format=part.format,
        encoding=part.encoding,
        ids=located(part.ids) if part.ids else None,
        types=located(part.types) if isinstance(part.types, str) else part.types,
        text_column=part.text_column,
        texts=located(part.texts) if part.texts else None,
        gold=located(part.tlnn_gold) if part.tlnn_gold else None,
        utf16_offsets=bool(part.utf16_offsets),
        on_error=(lambda reject: note(f"skipped: {reject}")) if part.skip_bad else None,
        on_note=note,
    )
    try:
        return labelled_corpus(documents, name)
    except InputError as error:
        if " --" not in str(error):
            raise
        raise InputError(f"{error} Here, options are keys of the corpus, as in skip_bad.") from None


def _digest_of(documents: Sequence[Document]) -> str:
    return digest([(d.id, d.text, d.events, d.sentences, d.tokens) for d in documents])
