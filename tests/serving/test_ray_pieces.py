"""Cutting input into pieces and detecting in them, which needs no cluster."""

import gzip
import json

import pyarrow
import pyarrow.parquet
import pytest
from typer.testing import CliRunner

import eventspot
from eventspot import EventspotError, InputError
from eventspot.cli.main import app
from eventspot.serving import ray_job
from eventspot.serving.ray_pieces import cut
from eventspot.serving.ray_worker import Result, detect_piece, load_files

RECORDS = [
    {"id": n, "text": f"{n}号：甲公司宣布收购乙公司全部股权。", "n": [n]} for n in range(1500)
]
LINES = [json.dumps(record, ensure_ascii=False) for record in RECORDS]


@pytest.fixture
def addresses(monkeypatch):
    """Does the cluster's work in this process, and lists the addresses that were asked for."""
    asked = []

    def run(address, corpus, bookmark, model, order, threads):
        asked.append(address)
        detector = load_files(model)
        yield from (detect_piece(piece, detector, order) for piece in cut(corpus, bookmark))

    monkeypatch.setattr(ray_job, "run", run)
    return asked


@pytest.fixture
def detect(tiny_model, tmp_path, monkeypatch, addresses):
    monkeypatch.chdir(tmp_path)

    def detect(words):
        arguments = ["detect", "--model", str(tiny_model), *words.split()]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    return detect


@pytest.mark.parametrize("name", ["plain.jsonl", "saved.jsonl", "a.jsonl.gz", "a.parquet", "many"])
def test_the_output_is_that_of_plain_detect(detect, tmp_path, name):
    (tmp_path / "plain.jsonl").write_text("\n".join(LINES), "utf-8")
    (tmp_path / "saved.jsonl").write_text("\r\n\r\n".join(LINES), "utf-8-sig", newline="")
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress("\n".join(LINES).encode()))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(RECORDS), tmp_path / "a.parquet")
    (tmp_path / "many").mkdir()
    for n in range(3):
        (tmp_path / f"many/{n}.jsonl").write_text("\n".join(LINES[500 * n :][:500]), "utf-8")
    detect(f"--ray {name} --output out.jsonl.gz")
    assert gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()).decode() == detect(name).stdout


def test_a_bad_record_names_its_line_and_the_job_resumes_once_it_is_mended(
    detect, tmp_path, monkeypatch
):
    monkeypatch.setattr("eventspot.runtime.job.CHECKPOINT_SECONDS", 0)
    (tmp_path / "in.jsonl").write_text("\n".join([*LINES[:1400], "{", *LINES[1400:]]), "utf-8")
    with pytest.raises(InputError, match="line 1401"):
        detect("in.jsonl --ray -o out.jsonl")
    (tmp_path / "in.jsonl").write_text("\n".join(LINES), "utf-8")
    assert "Resuming" in detect("in.jsonl --ray -o out.jsonl").stderr
    assert [d.id for d in eventspot.read(tmp_path / "out.jsonl")] == list(range(1500))


def test_rejects_are_saved_with_their_lines(detect, tmp_path):
    foreign = json.dumps({"text": "Это совсем другой язык"})
    (tmp_path / "in.jsonl").write_text("\n".join([*LINES, "{", foreign]), "utf-8")
    detect("in.jsonl --ray -o out.jsonl --rejects bad.jsonl")
    rejects = map(json.loads, (tmp_path / "bad.jsonl").read_bytes().splitlines())
    assert [reject["place"] for reject in rejects] == ["line 1501", "line 1502"]


def test_the_address_is_optional(detect, tmp_path, addresses):
    (tmp_path / "in.jsonl").write_text(LINES[0], "utf-8")
    for words in ("--ray in.jsonl", "in.jsonl --ray", "--ray auto in.jsonl", "--ray h:1 in.jsonl"):
        assert json.loads(detect(words).stdout)["id"] == 0
    assert addresses == ["local", "local", "auto", "h:1"]


@pytest.mark.parametrize(
    ("words", "message"),
    [("--text a", "not --text"), ("a.csv", "format csv"), ("a.csv -o b.csv", "writes JSONL")],
)
def test_what_a_cluster_cannot_do_is_refused(detect, tmp_path, words, message):
    (tmp_path / "a.csv").write_text("text\na\n")
    with pytest.raises(InputError, match=message):
        detect(f"{words} --ray")


@pytest.mark.parametrize("numbers", [[0, 2], [0, 0], [0]])
def test_a_lost_or_repeated_piece_is_an_error(numbers):
    with pytest.raises(EventspotError, match="piece"):
        list(ray_job.in_sequence((Result(n, 0, None, False) for n in numbers), 0))
