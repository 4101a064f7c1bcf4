"""CoNLL, TLNN, CSV, TSV and Parquet."""

import datetime
import json
import sys

import pytest

from eventspot import Document, InputError
from eventspot.document import MissingExtraError

TLNN = "sid:X1\n工 5 O\n爆 6 B-A:b,B-C\n炸 8 I-A:b,I-C\n\nsid:X2\n好 0 O\n\nsid:X1\n伤 10 B-D"


@pytest.mark.parametrize(
    "content",
    [
        "It O\nblew B-a-b\nup I-a-b\n\nFine O",
        "It\tPRP\tO\r\nblew\tVBD\tB-a-b\r\nup\tRP\tE-a-b\r\n\r\n\r\nFine\tJJ\tO\r\n",
        "# sent_id = 1\n1 It O\n2 blew B-a-b\n3 up L-a-b\n\n1 Fine O\n",
        "It O\nblew I-a-b\nup I-a-b\n\nFine O\n",
    ],
)
def test_conll_schemes_and_layouts(save, read, triggers, content):
    assert triggers(save("train.txt", content)) == [(3, 10, "blew up", "a-b")]
    assert [document.text for document in read("train.txt")] == ["It blew up", "Fine"]


def test_conll_joins_chinese_without_spaces_and_groups_documents(save, read, triggers):
    path = save("a.bmes", "-DOCSTART- -X- O\n\n爆 B-A\n炸 E-A\n伤 S-A\n# O\n\n亡 B-A\n亡 B-A\n")
    assert [trigger[:3] for trigger in triggers(path)] == [
        (0, 2, "爆炸"),
        (2, 3, "伤"),
        (4, 5, "亡"),
        (5, 6, "亡"),
    ]
    [document] = read(path)
    assert (document.text, document.sentences, document.tokens) == (
        "爆炸伤#亡亡",
        [(0, 4), (4, 6)],
        None,
    )


def test_conll_leaves_out_a_sentence_with_a_bad_tag(save, read):
    path = save("a.conll", "a O\nb Attack\n\nc O\n")
    with pytest.raises(InputError, match=r"line 2.*'Attack'"):
        read(path)
    assert [document.text for document in read(path, on_error=lambda reject: None)] == ["c"]


def test_tlnn_keeps_document_offsets(save, read, triggers):
    path = save("train.txt", TLNN)
    assert triggers(path) == [(6, 9, "爆\n炸", "A:b"), (6, 9, "爆\n炸", "C"), (10, 11, "伤", "D")]
    assert [(d.id, d.sentences) for d in read(path)] == [
        ("X1", [(5, 9), (10, 11)]),
        ("X2", [(0, 1)]),
    ]


def test_tlnn_rows_may_lack_offsets(save, triggers):
    assert triggers(save("a.txt", "sid:X\n工 O\n\nsid:X\n\u3000 O\n伤 B-D\n")) == [
        (2, 3, "伤", "D")
    ]


def test_tlnn_gold_replaces_the_tags(save, triggers):
    path = save("test.txt", TLNN)
    expected = [(6, 9, "爆\n炸", "E"), (20, 22, "死亡", "F")]
    save("gold.json", json.dumps({"X1": [[6, 3, "爆炸", "E"], [20, 2, "死亡", "F"]]}))
    assert triggers(path, gold="gold.json") == expected
    save("test.golden.dat", "X1\t6\t3\t爆炸\tE\nX1\t20\t2\t死亡\tF\n")
    assert triggers(path) == expected
    with pytest.raises(InputError, match=r"bad\.dat, line 1.*'工爆'"):
        triggers(path, gold=save("bad.dat", "X1\t5\t2\t爆炸\tE\n"))
    with pytest.raises(InputError, match="none of its documents"):
        triggers(path, gold=save("other.dat", "Y\t5\t2\t爆炸\tE\n"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,正文,n\n007,"甲,""乙""\n丙",1\n'),
        ("a.csv", '\ufeffID; 正文 ;n;;\r\n\r\n007;"甲,""乙""\n丙";1;;\r\n;;\r\n'),
        ("a.csv", 'sep=;\nNews of 2026\n\nid;正文;n\n007;"甲,""乙""\n丙";1'),
        ("a.csv", 'id, 正文, n\n007, "甲,""乙""\n丙", 1\n'),
        ("a.tsv", 'id\t正文\tn\n007\t"甲,""乙""\n丙"\t1\n'),
        ("a.txt", 'id\t正文\tn\n007\t"甲,""乙""\n丙"\t1\n'),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(save, read, name, content):
    expected = Document('甲,"乙"\n丙', id="007", extra={"n": "1"})
    assert read(save(name, content), text_column="正文") == [expected]


def test_a_table_of_events_may_be_edited_in_a_spreadsheet(save, triggers):
    header = "Record;ID;Text;Event Start;Event End;Event Text;Event Type\n"
    rows = "1;a;甲收购乙;1;3;收购;A\n1;a;甲收购乙;1;3;;B\n2;b;无;;;;\n"
    assert triggers(save("a.csv", header, rows)) == [(1, 3, "收购", "A"), (1, 3, "收购", "B")]


def test_tsv_may_have_bare_quotation_marks(save, read):
    assert read(save("a.tsv", 'text\tn\n"Go," he said\t1\n'))[0].text == '"Go," he said'


def test_columns_with_clashing_names_all_pass_through(save, read):
    [document] = read(save("a.csv", "body,text,n,n,,events\na,b,c,d,e,f\n"), text_column="body")
    assert document.extra == {
        "text": "b",
        "n": "c",
        "n_4": "d",
        "column_5": "e",
        "input_events": "f",
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id;body\n1;a\n", "--text-column from: id, body"),
        ("text,text\na,b\n", "two columns"),
        ("id,text\n1,a\n2,b,c\n", "line 3: the row has 3 cells"),
        ('id,text\n1,"a\n2,b\n', "lines 2-3: a quotation mark is unpaired"),
    ],
)
def test_table_faults(save, read, content, message):
    with pytest.raises(InputError, match=message):
        read(save("a.csv", content))


def test_a_row_is_never_read_with_a_line_missing(save, read):
    path = save("a.csv", 'text\n"one\nÿ\nthree"\nfour\n', encoding="latin-1")
    assert [document.text for document in read(path, on_error=lambda reject: None)] == ["four"]


def test_parquet(save, read):
    pyarrow = pytest.importorskip("pyarrow")
    parquet = pytest.importorskip("pyarrow.parquet")
    columns = {"id": [1, 2], "Body": ["收购", None], "day": [datetime.date(2026, 1, 2)] * 2}
    parquet.write_table(pyarrow.table(columns), "a.parquet")
    rejects = []
    documents = read("a.parquet", text_column="body", on_error=rejects.append)
    assert documents == [Document("收购", id=1, extra={"day": "2026-01-02"})]
    assert [reject.place for reject in rejects] == ["row 2 (id 2)"]
    with pytest.raises(InputError, match="not a readable Parquet"):
        read(save("b.parquet", "text"))


def test_parquet_names_its_extra(save, read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(MissingExtraError, match=r"\[parquet\]"):
        read(save("a.parquet", ""))


@pytest.mark.parametrize(
    ("format", "name", "text"),
    [
        ("conll", "a.conll", "-DOCSTART- O\n\n# id = 1\nIt O\nblew B-a\nup E-a\n\nFine S-b\n"),
        ("tlnn", "a.txt", TLNN),
        ("csv", "a.csv", 'id,text,n\n1,"It, blew",2\n2,Fine,3\n'),
        ("csv", "a.csv", "id,text,start,end,trigger,type,score\n1,It blew,3,7,blew,A,0.5\n"),
        ("tsv", "a.tsv", "id\ttext\n1\tIt blew\n"),
    ],
    ids=lambda value: value[:12],
)
def test_damaged_files(fuzz, format, name, text):
    fuzz(name, text, format)
