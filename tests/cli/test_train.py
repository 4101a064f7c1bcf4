import json

import pytest
from typer.testing import CliRunner

import eventspot
from eventspot.cli.main import app


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def train(tmp_path, make_corpus):
    eventspot.write(make_corpus("en"), tmp_path / "all.jsonl")
    quick = ["--vectors", "none", "--threads", 1, "--set", "epochs=1"]
    return lambda *more: run("train", tmp_path / "all.jsonl", "-o", tmp_path / "m", *quick, *more)


def test_id_lists_split_one_source_and_the_card_tells_of_it(tmp_path, train):
    (tmp_path / "dev.txt").write_text("en0\nen1\nen2\n")
    (tmp_path / "about.md").write_text("\ufeffOur own data.\r\n", encoding="utf-8")
    result = train("--dev-ids", tmp_path / "dev.txt", "--about", tmp_path / "about.md", "--seed", 7)
    assert result.stdout == ""
    assert "17 documents" in result.stderr
    card = run("models", tmp_path / "m").stdout
    assert all(
        fact in card for fact in ("\nOur own data.\n", "| Seed | 7 |", "`Attack`", "dev set")
    )


def test_one_wrong_offset_stops_training_unless_it_is_skipped(tmp_path, train):
    event = {"start": 0, "end": 4, "text": "fled", "type": "Depart"}
    with (tmp_path / "all.jsonl").open("a") as file:
        print(json.dumps({"text": "They fled.", "events": [event]}), file=file)
    with pytest.raises(eventspot.InputError, match=r"all.jsonl.*line 21.*--skip-bad"):
        train()
    assert not (tmp_path / "m").exists()
    assert "skipped: 1" in train("--skip-bad").stderr


def test_models_lists_what_ships():
    listed = json.loads(run("models", "--json").stdout)
    assert {name: len(model["types"]) for name, model in listed.items()} == {
        "en-general": 168,
        "es-general": 168,
        "zh-finance": 10,
        "zh-general": 168,
    }
    assert "zh-finance" in run("models").stdout


def test_a_folder_with_a_test_split_is_not_learned_whole(tmp_path, make_corpus):
    (corpus := tmp_path / "corpus").mkdir()
    for name in ("train.jsonl", "Test.jsonl"):
        eventspot.write(make_corpus("en"), corpus / name)
    with pytest.raises(eventspot.InputError, match=r"several splits: Test\.jsonl, train"):
        run("train", corpus, "-o", tmp_path / "m")
    with pytest.raises(eventspot.InputError, match="several splits"):
        eventspot.train(corpus, output=tmp_path / "m")


def test_a_dev_set_in_another_script_is_refused(tmp_path, train, make_corpus):
    eventspot.write(make_corpus("zh"), tmp_path / "dev.jsonl")
    with pytest.raises(eventspot.InputError, match="dev is in Han"):
        train("--dev", tmp_path / "dev.jsonl")


def test_the_version_is_shown():
    assert run("--version").stdout == f"eventspot {eventspot.__version__}\n"
