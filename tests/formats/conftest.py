import json
from contextlib import suppress
from pathlib import Path

import pytest

from eventspot import InputError, formats
from eventspot.formats import jsonl


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def save():
    """Writes text as it is, and anything else as JSON lines."""

    def save(name, *contents, encoding="utf-8"):
        parts = [
            c if isinstance(c, str) else json.dumps(c, ensure_ascii=False) + "\n" for c in contents
        ]
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes("".join(parts).encode(encoding))
        return path

    return save


@pytest.fixture
def notes():
    return []


@pytest.fixture
def read(notes):
    return lambda path, **options: list(formats.read(path, on_note=notes.append, **options))


@pytest.fixture
def fuzz(save, read, mutants):
    """However a file is damaged, reading gives sound documents or an `InputError`."""

    def fuzz(name, text, format):
        for number, mutant in enumerate(mutants(text)):
            path, skipping = save(name, mutant), {"on_error": str} if number % 3 else {}
            with suppress(InputError):
                documents = read(path, format=format if number % 5 else None, **skipping)
                for document in documents:
                    for event in document.events:
                        assert 0 <= event.start < event.end <= len(document.text), mutant
                        assert (
                            event.fragments or document.text[event.start : event.end] == event.text
                        )
                assert all(map(jsonl.Writer().add, documents))

    return fuzz


@pytest.fixture
def triggers(read):
    """(start, end, text, type) of every event in a corpus."""

    def triggers(path, **options):
        documents = read(path, **options)
        assert all(d.text[e.start : e.end] == e.text for d in documents for e in d.events)
        return [(e.start, e.end, e.text, e.type) for d in documents for e in d.events]

    return triggers
