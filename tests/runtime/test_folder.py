import json
import shutil
from pathlib import Path

import pytest

import eventspot
from eventspot import ModelError

SAVED = Path(__file__).with_name("saved")


@pytest.fixture
def folder(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "model")


def edit_manifest(folder, **changes):
    manifest = json.loads((folder / "model.json").read_bytes())
    (folder / "model.json").write_text(json.dumps(manifest | changes))


def test_a_model_is_json_safetensors_onnx_and_a_card(folder):
    assert {file.suffix for file in folder.iterdir()} == {".json", ".safetensors", ".onnx", ".md"}


@pytest.mark.parametrize("pattern", ["model.json", "weights-*", "features-*", "head-*"])
@pytest.mark.parametrize("harm", ["cut", "flip", "remove"])
def test_damage_names_the_file(folder, pattern, harm):
    [file] = folder.glob(pattern)
    content = file.read_bytes()
    file.write_bytes(content[:-9] + (b"\xff" * 9 if harm == "flip" else b""))
    if harm == "remove":
        file.unlink()
    with pytest.raises(ModelError, match=file.name):
        eventspot.load(folder)


@pytest.mark.parametrize(
    "changes",
    [
        {"labels": [["x"]]},
        {"settings": {}},
        {"graphs": {}},
        {"files": {"features.safetensors": "../x"}},
    ],
)
def test_a_manifest_that_disagrees_with_its_files(folder, changes):
    edit_manifest(folder, **changes)
    with pytest.raises(ModelError, match="damaged"):
        eventspot.load(folder)


def test_a_newer_format_asks_for_an_upgrade(folder):
    edit_manifest(folder, format=99, labels="something new")
    with pytest.raises(ModelError, match="Upgrade eventspot"):
        eventspot.load(folder)


def test_an_unknown_name_lists_the_choices():
    with pytest.raises(ModelError, match="en-general, es-general, zh-finance, zh-general"):
        eventspot.load("zh-financial")


@pytest.mark.parametrize("expected", sorted(SAVED.glob("*.jsonl")), ids=lambda path: path.stem)
def test_a_model_from_an_earlier_release_gives_the_events_that_it_gave_then(expected):
    documents = list(eventspot.read(expected))
    found = eventspot.load(expected.with_suffix("")).pipe(documents, threshold=0.05)
    for then, now in zip(documents, found, strict=True):
        scores = [{(e.start, e.end, e.type): e.score for e in d.events} for d in (then, now)]
        assert scores[1] == pytest.approx(scores[0], abs=1e-4)
