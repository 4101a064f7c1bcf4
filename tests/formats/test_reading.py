import gzip
import json
import os
import threading
from pathlib import Path

import pytest

from eventspot import Document, Event, InputError, formats
from eventspot.formats import limits

TEXT = "甲公司收购乙公司。"
BUY = {"start": 3, "end": 5, "type": "收购"}
GOOD = {"id": "d1", "text": TEXT, "events": [BUY], "source": {"page": 2}}
DOCUMENT = Document(TEXT, [Event(3, 5, "收购", "收购")], "d1", extra={"source": {"page": 2}})
LINE = json.dumps(GOOD, ensure_ascii=False)


@pytest.mark.parametrize(
    "content",
    [
        LINE,
        f"\ufeff{LINE}\r\n",
        f"\n \n{LINE}\n\n",
        f"[{LINE}]",
        json.dumps([GOOD], indent=2),
        json.dumps(GOOD, indent=2),
        LINE.replace('"start": 3', '"start": "3"').replace('"end": 5', '"end": 5.0'),
    ],
)
@pytest.mark.parametrize("name", ["a.jsonl", "A.JSON", "no-ending"])
def test_a_record_reads_the_same_however_it_was_saved(save, read, name, content):
    assert read(save(name, content)) == [DOCUMENT]


def test_gzip_is_read_and_damage_is_named(read):
    data = gzip.compress(LINE.encode())
    Path("a.jsonl.gz").write_bytes(data)
    assert read("a.jsonl.gz") == [DOCUMENT]
    Path("a.jsonl.gz").write_bytes(data[:-9])
    with pytest.raises(InputError, match="cut short"):
        read("a.jsonl.gz")


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16"])
def test_another_encoding_has_to_be_named(save, read, encoding):
    path = save("a.jsonl", GOOD, encoding=encoding)
    with pytest.raises(InputError, match=r"a\.jsonl, line 1.*--encoding.*gb18030"):
        read(path)
    assert read(path, encoding=encoding) == [DOCUMENT]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        ({"events": [BUY | {"start": 2, "end": 4, "text": "收购"}]}, "'司收'.*characters 3-5"),
        ({"events": [BUY | {"end": 50}]}, "not a span"),
        ({"events": [BUY | {"start": -2}]}, "not a span"),
        ({"events": [BUY | {"end": 3}]}, "not a span"),
        ({"events": [BUY | {"type": " "}]}, "no type"),
        ({"events": [BUY | {"score": 7}]}, "score"),
        ({"events": [BUY | {"fragments": [[0, 1]]}]}, "fragments"),
        ({"events": [{"start": 3, "end": 5}]}, r"`type`.*events\[0\]"),
        ({"text": "a b", "events": [{"start": 1, "end": 3, "text": "b", "type": "x"}]}, "' b'"),
        ({"text": None}, "must be a string"),
        ({"sentences": [[0, 5], [4, 9]]}, "sentences"),
        ({"tokens": [[0, 99]]}, "tokens"),
    ],
)
def test_a_bad_record_is_named_or_left_out(save, read, record, message):
    path = save("a.jsonl", GOOD, GOOD | {"id": "d2"} | record, GOOD)
    with pytest.raises(InputError, match=rf"a\.jsonl, line 2 \(id d2\).*{message}.*--skip-bad"):
        read(path)
    rejects = []
    assert read(path, on_error=rejects.append) == [DOCUMENT, DOCUMENT]
    assert [json.loads(reject.record)["id"] for reject in rejects] == ["d2"]


def test_reading_goes_on_past_broken_lines(read):
    deep = '{"text": "", "x": ' + "[" * 300 + "]" * 300 + "}"
    lines = [b"[1]", b'{"text": "\xff"}', b"{oops", deep.encode(), b"[" * 99_999, LINE.encode()]
    Path("a.jsonl").write_bytes(b"\n".join(lines))
    rejects = []
    assert read("a.jsonl", on_error=rejects.append) == [DOCUMENT]
    saved = {record["place"]: record for record in (json.loads(r.as_json()) for r in rejects)}
    assert sorted(saved) == [f"line {n}" for n in range(1, 6)]
    assert saved["line 2"]["record"].encode(errors="surrogateescape") == lines[1]
    assert "nested" in saved["line 4"]["problem"]


def test_a_broken_array_names_its_line(save, read):
    with pytest.raises(InputError, match="line 3: not valid JSON"):
        read(save("a.json", f"[\n{LINE},\n{{oops}}\n]"))


def test_size_is_limited(save, read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CHARACTERS", 20)
    with pytest.raises(InputError, match="line 2 is over the limit"):
        read(save("a.txt", "short\n" + "x" * 50), lines=True)
    with pytest.raises(InputError, match="the file is over the limit"):
        read(save("b.txt", "short\n" * 9))


def test_ignoring_events_ignores_their_faults_and_keeps_other_keys(save, read):
    path = save("a.jsonl", {"text": TEXT, "events": "none", "label": [[0, 1, "x"]]})
    assert read(path, ignore_events=True) == [Document(TEXT, extra={"label": [[0, 1, "x"]]})]


def test_unlabelled_differs_from_having_no_events(save, read):
    documents = read(save("a.jsonl", {"text": "a", "events": []}, {"id": 7, "text": "b"}))
    assert [document.labelled for document in documents] == [True, False]
    with pytest.raises(InputError, match="corpus: document 7 has no labels"):
        list(formats.require_labels(documents, "corpus"))


def test_plain_text_is_untouched(save, read):
    path = save("news.txt", "\ufeff[公告] 一\r\n\r\n二\u2028三\n")
    assert read(path) == [Document("[公告] 一\r\n\r\n二\u2028三\n", id="news")]
    lines = [(d.id, d.text) for d in read(path, lines=True)]
    assert lines == [("news:1", "[公告] 一"), ("news:2", ""), ("news:3", "二\u2028三")]


def test_a_folder_is_read_in_order_and_says_what_it_passed_over(save, read, notes):
    for name in ("in/b.txt", "in/a.TXT", "in/sub/a.txt", "in/.hidden.txt", "in/photo.png"):
        save(name, "text")
    assert [document.id for document in read("in")] == ["a", "b", "sub/a"]
    assert notes == ["in: files not read: photo.png"]
    assert [document.id for document in read(["in/b.txt", "in/sub/a.txt"])] == ["b", "sub/a"]


def test_one_unreadable_file_among_many_can_be_skipped(save, read):
    save("in/a.txt", TEXT, encoding="gb18030")
    save("in/b.txt", TEXT)
    rejects = []
    assert [document.id for document in read("in", on_error=rejects.append)] == ["b"]
    assert "--encoding" in rejects[0].problem


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_recognised_without_losing_its_start(read):
    os.mkfifo("pipe")
    feeder = threading.Thread(target=Path("pipe").write_bytes, args=[f"{LINE}\n".encode() * 50])
    feeder.start()
    assert read("pipe") == [DOCUMENT] * 50
    feeder.join()


def test_ids_select_a_split(save, read):
    path = save("a.jsonl", GOOD, {"id": 2, "text": "b"}, {"id": 3, "text": "c", "events": [BUY]})
    assert [d.id for d in read(path, ids=save("ids", "\ufeff2\r\n\r\nd1\r\n"))] == ["d1", 2]
    with pytest.raises(InputError, match="lacks 1 of the listed ids: d9"):
        read(path, ids=["d1", "d9"])


def test_types_select_events(save, triggers, notes):
    events = [BUY | {"type": "Conflict:Attack"}, BUY]
    path = save("a.jsonl", GOOD | {"events": events})
    assert triggers(path, types=["conflict attack", "Die"]) == [(3, 5, "收购", "Conflict:Attack")]
    assert "never occur: Die" in notes[0]
    with pytest.raises(InputError, match="Its labels are: Conflict:Attack, 收购"):
        triggers(path, types=["Die"])


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.jsonl", {"format": "yaml"}, "Choose from: jsonl"),
        ("a.jsonl", {"encoding": "hex"}, "unknown encoding"),
        ("a.jsonl", {"text_column": "body"}, "Its keys are: id, text"),
        ("a.xlsx", {}, "save it as CSV"),
        ("a.xml", {}, "--format"),
    ],
)
def test_mistaken_options_get_a_remedy(save, read, name, options, message):
    with pytest.raises(InputError, match=message):
        read(save(name, GOOD), **options)


def test_a_missing_file_is_reported_before_iterating():
    with pytest.raises(InputError, match="no such file"):
        formats.read("absent.jsonl")


def test_notes_are_warnings_by_default(save):
    with pytest.warns(formats.DataWarning, match="above the header"):
        list(formats.read(save("a.csv", "Title\ntext\nhello\n")))


def test_as_documents_checks_what_is_in_memory(save):
    assert list(formats.as_documents([GOOD, DOCUMENT])) == [DOCUMENT, DOCUMENT]
    assert list(formats.as_documents(save("a.jsonl", GOOD))) == [DOCUMENT]
    with pytest.raises(InputError, match=r"record 2.*'收购' is given at 0-2"):
        list(formats.as_documents([GOOD, Document(TEXT, [Event(0, 2, "收购", "x")])]))


def test_files_that_differ_only_in_their_ending_keep_it_in_their_ids(save, read):
    paths = [save(name, TEXT) for name in ("a.txt", "a.md", "b.txt")]
    assert [document.id for document in read(paths)] == ["a.txt", "a.md", "b"]


def test_an_events_other_keys_are_not_dropped_in_silence(save):
    notes, record = [], GOOD | {"events": [BUY | {"arguments": []}]}
    path = save("a.jsonl", json.dumps(record))
    assert list(formats.read(path, on_note=notes.append)) == [DOCUMENT]
    assert notes == ["a.jsonl: records whose events have other keys, which are not read: 1"]
