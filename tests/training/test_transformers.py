import json
import re
import subprocess
import sys

import pytest

import eventspot
from eventspot import Document, Event, InputError


def shifted(document, words):
    by = 4 * words
    events = [Event(e.start + by, e.end + by, e.text, e.type) for e in document.events]
    return Document("and " * words + document.text, events)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, make_corpus, train_small, tiny_encoder):
    folder = tmp_path_factory.mktemp("transformer")
    # Triggers at many positions, since the encoder starts with no notion of them.
    corpus = [shifted(document, n % 23) for n, document in enumerate(make_corpus("en", 100))]
    train_small(corpus, folder, encoder=tiny_encoder)
    return folder


def found(document):
    return {(event.start, event.end, event.type): event.score for event in document.events}


def test_int8_is_kept_where_dev_holds_and_stays_near_full_precision(folder, make_corpus):
    assert json.loads((folder / "model.json").read_bytes())["training"]["int8"]
    rounded, exact = eventspot.load(folder), eventspot.load(folder, device="cpu:0")
    pairs = [(found(rounded(d)), found(exact(d))) for d in make_corpus("en", seed=1)]
    assert all(left == pytest.approx(right, abs=0.05) for left, right in pairs)
    assert any(left != right for left, right in pairs)


def test_int8_gives_the_same_alone_and_in_a_batch(folder, make_corpus):
    detector, corpus = eventspot.load(folder), make_corpus("en")
    for together, document in zip(detector.pipe(corpus, 0.01), corpus, strict=True):
        assert found(together) == pytest.approx(found(detector(document, 0.01)), abs=1e-4)


def test_triggers_far_past_the_encoders_length_keep_exact_offsets(folder):
    text = "😀 Rebels attacked Paris at dawn and " * 60
    expected = {(*match.span(), "Attack") for match in re.finditer("attacked", text)}
    assert expected <= set(found(eventspot.load(folder)(text)))


def test_it_detects_without_pytorch_or_transformers_and_its_card_has_no_path(folder, tiny_encoder):
    program = f"""
import sys
sys.modules["torch"] = sys.modules["transformers"] = None
import eventspot
print(eventspot.load({str(folder)!r})("Rebels attacked Paris at dawn.").events[0].type)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "Attack\n"
    for name in ("README.md", "model.json"):
        assert str(tiny_encoder.parent) not in (folder / name).read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"arch": "hnn"}, "not hnn"),
        ({"preset": "paper"}, "no published preset"),
        ({"vectors": "en-general"}, "reads no vectors"),
        ({}, "Cannot load the encoder"),
    ],
)
def test_refusals(tmp_path, make_corpus, train_small, options, message):
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match=message):
        train_small(make_corpus("en"), tmp_path / "m", encoder=tmp_path / "empty", **options)
