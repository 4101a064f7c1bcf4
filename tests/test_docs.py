"""The manual's examples run, and its links lead somewhere."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import eventspot
from eventspot.models import architectures

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text("utf-8"), re.S)


def test_the_first_command_prints_the_record_shown():
    _, _, command = blocks("README.md", "sh")[0].partition("&& ")
    printed = subprocess.check_output([sys.executable, "-m", *shlex.split(command)])
    [shown] = blocks("README.md", "json")
    assert json.loads(printed)["events"] == [
        event | {"score": pytest.approx(event["score"], abs=1e-3)}
        for event in json.loads(shown)["events"]
    ]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("README.md", "逮捕 Arrest 2 4"),
        ("docs/spacy.md", "attacked Attack"),
        ("docs/python.md", "3 5 收购 收购"),
        ("docs/explain.md", "收购"),
    ],
)
def test_python_examples(page, expected, capsys):
    exec(blocks(page, "python")[0], {})
    assert expected in capsys.readouterr().out


def test_the_example_architecture_trains(tmp_path, monkeypatch, make_corpus, train_small):
    (tmp_path / "example.py").write_text(blocks("docs/development.md", "python")[0])
    monkeypatch.setattr(architectures, "__path__", [str(tmp_path)])
    train_small(make_corpus("en"), tmp_path / "model", arch="example")
    events = eventspot.load(tmp_path / "model")("Rebels attacked Paris.").events
    assert [event.text for event in events] == ["attacked"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.is_file()
        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8") if anchor else "", re.M)
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
        ]


def test_the_readme_trains_scores_and_serves_a_model(tmp_path, make_corpus):
    for split in ("train", "dev", "test"):
        eventspot.write(make_corpus("en"), tmp_path / f"{split}.jsonl")
    _, *lines = blocks("README.md", "sh")[2].splitlines()
    train, evaluate, serve = ([sys.executable, "-m", *shlex.split(line)] for line in lines)
    subprocess.run([*train, "--set", "epochs=1"], cwd=tmp_path, check=True)
    assert "classification" in subprocess.check_output(evaluate, cwd=tmp_path, text=True).lower()
    assert "Attack" in (tmp_path / "report.html").read_text("utf-8")
    with subprocess.Popen([*serve, "--port", "0"], cwd=tmp_path, stderr=subprocess.PIPE) as server:
        serving = next((line for line in server.stderr if line.startswith(b"Serving")), b"")
        server.terminate()
    assert serving.startswith(b"Serving my-model, zh-general at http://127.0.0.1:")
