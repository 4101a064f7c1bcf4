import gzip
import json
import re
from pathlib import Path

import msgspec
import pytest
from typer.testing import CliRunner

import eventspot
from eventspot import Event, InputError
from eventspot.cli import display, progress
from eventspot.cli.main import app
from eventspot.runtime import job

TEXT = "甲公司收购乙公司。"
BUY = {"start": 3, "end": 5, "text": "收购", "type": "收购", "score": 0.9}


class FakeDetector:
    """Finds 收购, refuses Latin text, reads ahead, and can be interrupted."""

    def __init__(self):
        self.seen, self.interrupt_after = 0, None

    def pipe(self, documents, threshold=None, on_error=None):
        for document in list(documents):
            if self.seen == self.interrupt_after:
                raise KeyboardInterrupt
            self.seen += 1
            if document.text.startswith("Latin"):
                if on_error is None:
                    raise InputError("unknown script")
                on_error(document, InputError("unknown script"))
                continue
            found = re.finditer("收购", document.text) if (threshold or 0) <= 0.9 else ()
            events = [Event(*match.span(), "收购", "收购", 0.9) for match in found]
            yield msgspec.structs.replace(document, events=events)


@pytest.fixture(autouse=True)
def detector(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(job, "CHECKPOINT_SECONDS", 0)
    detector = FakeDetector()
    monkeypatch.setitem(vars(eventspot), "load", lambda model, threads, device: detector)
    return detector


def run(*arguments, **options):
    words = ["detect", "--model", "zh-finance", *arguments]
    return CliRunner().invoke(app, words, catch_exceptions=False, **options)


def records(*arguments, **options):
    return [json.loads(line) for line in run(*arguments, **options).stdout.splitlines()]


def save_mixed(name="in.jsonl", count=12):
    texts = ["Latin" if n % 5 == 2 else f"{TEXT}{n}" for n in range(count)]
    lines = [json.dumps({"id": n, "text": text, "n": n}) for n, text in enumerate(texts)]
    Path(name).write_text("\n".join([lines[0], "{broken", *lines[1:], "{broken"]))


def interrupt(detector, *arguments):
    detector.seen, detector.interrupt_after = 0, 6
    result = run(*arguments)
    detector.seen, detector.interrupt_after = 0, None
    return result


def test_text_option():
    assert records("--text", TEXT) == [{"text": TEXT, "events": [BUY]}]
    assert records("--text", TEXT, "--threshold", "0.95") == [{"text": TEXT, "events": []}]
    assert [r["text"] for r in records("--text", "一\n\n二\n", "--lines")] == ["一", "", "二"]


@pytest.mark.parametrize("dash", [[], ["-"]])
def test_standard_input_is_text_or_records(dash):
    assert records(*dash, input=f"{TEXT}\r\n") == [{"text": f"{TEXT}\r\n", "events": [BUY]}]
    assert [r["id"] for r in records(*dash, "--lines", input=f"{TEXT}\n{TEXT}\n")] == [1, 2]
    record = {"id": 4, "text": TEXT, "events": [{"start": 99}], "url": "u"}
    assert records(*dash, input=json.dumps(record)) == [record | {"events": [BUY]}]


def test_files_folders_and_tables():
    Path("news").mkdir()
    Path("news/a.txt").write_text(TEXT, encoding="gb18030")
    Path("b.csv.gz").write_bytes(gzip.compress(f"Text,来源\n{TEXT},报\n".encode("gb18030")))
    assert records("news", "b.csv.gz", "--encoding", "gb18030") == [
        {"id": "news/a", "text": TEXT, "events": [BUY]},
        {"text": TEXT, "events": [BUY], "来源": "报"},
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--text", "a", "in.tbf"], "not both"),
        (["--text", "\udcff"], "not valid Unicode"),
        ([TEXT * 99], "no such file"),
        (["in.tbf"], "--texts"),
        (["in.tbf", "--output", "in.tbf", "--overwrite"], "also an input"),
        (["--text", "a", "--output", "in.tbf"], "--overwrite"),
        (["--text", "a", "--to", "brat"], "folder"),
        (["--text", "Latin", "--output", "out.jsonl"], "unknown script"),
    ],
)
def test_mistakes_are_explained_and_leave_nothing(arguments, message):
    Path("in.tbf").write_text("#BeginOfDocument a\n#EndOfDocument\n")
    with pytest.raises(InputError, match=message):
        run(*arguments)
    assert list(Path().iterdir()) == [Path("in.tbf")]


def test_a_terminal_gets_highlighted_text_that_cannot_control_it(monkeypatch):
    monkeypatch.setattr(display, "on_terminal", lambda: True)
    text = f"\x1b[2J[bold]{TEXT}"
    plain = run("--text", text, env={"NO_COLOR": "1"}).stdout
    assert plain == "\\x1b[2J[bold]甲公司[收购 | 收购 0.90]乙公司。\n"
    assert "\x1b[1m" in run("--text", text, env={"NO_COLOR": ""}).stdout
    assert "\x1b" not in run("--text", text, "--to", "csv").stdout
    assert "No events" in run("--text", "好").stderr


def test_progress_goes_to_standard_error(monkeypatch):
    monkeypatch.setattr(progress, "_LOG_SECONDS", 0)
    Path("a.txt").write_text(TEXT, encoding="utf-8")
    assert re.search(r"1 documents read.*100% of the input", run("a.txt").stderr)


@pytest.mark.parametrize(
    "output", [[], ["--output", "out.jsonl"], ["--output", "out", "--to", "brat"]]
)
def test_rejects_gather_bad_lines_and_unknown_scripts(output):
    save_mixed()
    assert "skipped: 4" in run("in.jsonl", "--rejects", "bad.jsonl", *output).stderr
    places = [json.loads(line)["place"] for line in Path("bad.jsonl").read_bytes().splitlines()]
    assert places == ["line 2", "line 14", "document 2", "document 7"]


@pytest.mark.parametrize(
    "name, to",
    [("o.jsonl.gz", "jsonl"), ("o.csv", "csv"), ("o.json", "label-studio"), ("o.tbf", "tbf")],
)
def test_a_resumed_job_equals_an_unbroken_one(detector, name, to):
    save_mixed()
    whole = run("in.jsonl", "--to", to, "--rejects", "expected.jsonl").stdout_bytes
    arguments = ["in.jsonl", "--to", to, "--rejects", "bad.jsonl", "--output", name]
    result = interrupt(detector, *arguments)
    assert (result.exit_code, "to resume" in result.stderr) == (130, True)
    assert not Path(name).exists()
    with Path(f"{name}.partial/output").open("ab") as file:
        file.write(b"half a record, written just before the kill")
    assert "skipped: 4" in run(*arguments).stderr
    assert detector.seen == 6
    written = Path(name).read_bytes()
    assert (gzip.decompress(written) if name.endswith(".gz") else written) == whole
    assert Path("bad.jsonl").read_bytes() == Path("expected.jsonl").read_bytes()
    assert len(list(Path().iterdir())) == 4


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (["in.jsonl", "--threshold", "0.1"], "another threshold"),
        (["in.jsonl", "--model", "en-general"], "another model"),
        (["short.jsonl"], "other input"),
    ],
)
def test_a_different_job_is_not_resumed(detector, change, message):
    save_mixed()
    save_mixed("short.jsonl", 2)
    common = ["--skip-bad", "--output", "out.jsonl"]
    interrupt(detector, "in.jsonl", *common)
    with pytest.raises(InputError, match=f"{message}.*--no-resume"):
        run(*change, *common)
    run(*change, *common, "--no-resume")
    assert Path("out.jsonl").read_bytes() == run(*change, "--skip-bad").stdout_bytes


def test_damaged_work_is_not_resumed(detector):
    save_mixed()
    arguments = ["in.jsonl", "--skip-bad", "--output", "out.jsonl"]
    interrupt(detector, *arguments)
    Path("out.jsonl.partial/output").write_bytes(b"")
    with pytest.raises(InputError, match="damaged"):
        run(*arguments)


def test_two_jobs_cannot_share_an_output():
    with (
        job.open_job(Path("out.jsonl"), "jsonl", {}, resume=True, rejects=None),
        pytest.raises(InputError, match="another job"),
    ):
        run("--text", TEXT, "--output", "out.jsonl")
    assert Path("out.jsonl").read_bytes() == b""
