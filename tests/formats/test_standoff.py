"""ACE, Rich ERE, CEC, brat and TBF."""

from pathlib import Path

import pytest

from eventspot import InputError

SGM = "<DOC>\n<DOCID>X1</DOCID>\n<TEXT\n>\nA&amp;B昨天爆\n炸。\n</TEXT>\n</DOC>\n"
BLAST = (14, 17, "爆\n炸", "Conflict:Attack")
THREAD = '<doc id="x1">\n<post>工厂昨天爆炸。</post>\n<post>无人伤亡。</post></doc>'
CEC = """<?xml version="1.0" encoding="{}"?>
<Body><Title>快讯</Title><Content>
  <Paragraph><Sentence><Event eid="e1">
    <Object>工厂</Object>
    <Denoter type="emergency" did="d1">爆炸</Denoter>。
  </Event></Sentence></Paragraph>
  <Paragraph><Sentence>无人<!-- ? -->
    <Denoter type="stateChange">伤亡</Denoter>。</Sentence></Paragraph>
</Content></Body>"""


def apf(*anchors, doctype='<!DOCTYPE source_file SYSTEM "apf.v5.1.1.dtd">'):
    mentions = "".join(
        f'\n<event_mention ID="M{n}"><anchor><charseq START="{start}" END="{last}">{text}'
        "</charseq></anchor></event_mention>"
        for n, (start, last, text) in enumerate(anchors or [(14, 16, "爆\n炸")], 1)
    )
    event = f'<event TYPE="Conflict" SUBTYPE="Attack">{mentions}</event>'
    return f'{doctype}<source_file><document DOCID="X1">{event}</document></source_file>'


def ere(offset=24, word="爆炸"):
    mention = (
        '<event_mention id="em-1" type="conflict" subtype="attack">'
        f'<trigger offset="{offset}" length="2">{word}</trigger></event_mention>'
    )
    return f'<deft_ere doc_id="x1"><hoppers><hopper>{mention * 2}</hopper></hoppers></deft_ere>'


def tbf(*rows, id="x1"):
    lines = [f"sys\t{id}\tE{n}\t{row}\tActual\n" for n, row in enumerate(rows)]
    return f"#BeginOfDocument {id}\n{''.join(lines)}@Coreference\tR1\tE0,E1\n#EndOfDocument\n"


@pytest.mark.parametrize("given", ["ace", "ace/X1.apf.xml", "ace/X1.sgm"])
def test_ace_counts_the_source_without_its_tags(save, triggers, given):
    save("ace/X1.sgm", SGM)
    save("ace/X1.apf.xml", apf((14, 16, "爆炸"), (4, 11, "\nA&amp;B")))
    save("ace/X1.ag.xml", "<AGSet/>")
    assert triggers(given) == [BLAST, (5, 12, "A&amp;B", "Conflict:Attack")]


def test_ace_survives_conversion_to_crlf(save, triggers):
    save("X1.sgm", SGM.replace("\n", "\r\n"))
    assert triggers(save("X1.apf.xml", apf())) == [(17, 21, "爆\r\n炸", "Conflict:Attack")]


def test_ace_rejects_one_mention_and_keeps_the_rest(save, triggers):
    save("X1.sgm", SGM)
    path = save("X1.apf.xml", apf((12, 13, "爆炸"), ("x", 1, ""), (14, 16, "爆炸")))
    with pytest.raises(InputError, match=r"X1\.apf\.xml, line \d \(M\d\)"):
        triggers(path)
    rejects = []
    assert triggers(path, on_error=rejects.append) == [BLAST]
    assert sorted(reject.place for reject in rejects) == ["line 2 (M1)", "line 3 (M2)"]


def test_ace_reads_one_pass_of_the_listed_documents(save, read):
    for name in ("bn/fp1/A.1", "bn/adj/A.1", "nw/adj/B.2", "nw/adj/C.3"):
        save(f"ace/{name}.sgm", SGM)
        save(f"ace/{name}.apf.xml", "not even XML" if "fp1" in name or "C" in name else apf())
    assert [d.id for d in read("ace", ids=["bn/adj/A.1.sgm", "B.2"])] == ["A.1", "B.2"]


def test_a_missing_partner_is_named(save, read):
    with pytest.raises(InputError, match=r"found no X1\.sgm"):
        read(save("X1.apf.xml", apf()))


@pytest.mark.parametrize(
    "declaration",
    [
        '<!ENTITY e "爆炸">',
        '<!ENTITY e SYSTEM "secret.txt">',
        '<!ENTITY % p SYSTEM "secret.dtd"> %p;',
        "".join(f'<!ENTITY e{"x" * n} "{f"&e{chr(120) * (n + 1)};" * 9}">' for n in range(12)),
    ],
)
def test_entities_are_never_expanded(save, read, declaration):
    save("secret.txt", "爆炸")
    save("secret.dtd", '<!ENTITY e "爆炸">')
    save("X1.sgm", SGM)
    path = save("X1.apf.xml", apf((14, 16, "&e;"), doctype=f"<!DOCTYPE a [{declaration}]>"))
    with pytest.raises(InputError, match=r"(?i)entit"):
        read(path)


def test_deep_xml_is_refused(save, read):
    with pytest.raises(InputError, match="depth"):
        read(save("a.xml", "<Body><Content>" + "<a>" * 300 + "</a>" * 300 + "</Content></Body>"))


@pytest.mark.parametrize("source", ["data/ere/x1.xml", "data/source/cmn/x1.mpdf.xml"])
def test_ere_counts_the_markup_and_keeps_double_tags(save, read, triggers, source):
    save(source, THREAD)
    save("data/ere/x1.rich_ere.xml", ere())
    assert triggers("data") == [(24, 26, "爆炸", "conflict:attack")] * 2
    text = read("data")[0].text
    assert (len(text), text.split()) == (len(THREAD), ["工厂昨天爆炸。", "无人伤亡。"])


def test_ere_part_of_a_thread_has_only_its_own_text(save, read):
    path = save("ere/x1_35-60.rich_ere.xml", ere(43, "伤亡"))
    with pytest.raises(InputError, match="--texts"):
        read(path)
    save("texts/x1.cmp.txt", THREAD)
    [document] = read(path, texts="texts")
    assert (document.text.strip(), document.events[0].start) == ("无人伤亡。", 43)


@pytest.mark.parametrize(
    ("declared", "actual", "given"),
    [("UTF-8", "utf-8-sig", None), ("GB2312", "gb2312", None), ("UTF-8", "gb18030", "gb18030")],
)
def test_cec_drops_the_indentation(save, read, triggers, declared, actual, given):
    path = save("a.xml", CEC.format(declared), encoding=actual)
    assert triggers(path, encoding=given) == [
        (2, 4, "爆炸", "emergency"),
        (8, 10, "伤亡", "stateChange"),
    ]
    [document] = read(path, encoding=given)
    assert document.text == "工厂爆炸。\n无人伤亡。"
    assert (document.sentences, document.extra) == ([(0, 5), (6, 11)], {"title": "快讯"})


def test_brat_events_name_their_triggers(save, read, notes):
    save("c/a.txt", "The plant blew it up.")
    save(
        "c/a.ann",
        "E1\tExplode:T1 Agent:T2\r\nE2\tExplode:T1\nA1\tRealis E1 Actual\n\n",
        "T1\tExplode 10 14;18 20\tblew up\nT2\tFacility 4 9\tplant\n#1\tNote T1\tsure\n",
    )
    save("c/b.txt", "A plant.")
    save("c/b.ann", "T1\tFacility 2 7\tplant\n")
    first, second = read("c")
    assert [(e.text, e.type, e.fragments) for e in first.events] == [
        ("blew it up", "Explode", ((10, 14), (18, 20)))
    ]
    assert (second.events, second.labelled) == ([], True)
    assert "taken as entities" in notes[0]
    assert [len(document.events) for document in read("c", types=["Facility"])] == [1, 1]


@pytest.mark.parametrize(
    ("text", "offsets", "start"),
    [
        ("a\r\nblew", "3 7", 3),
        ("a\r\nblew", "2 6", 3),
        ("\ufeffa blew", "2 6", 2),
        ("\ufeffa blew", "3 7", 2),
        ("😀 blew", "3 7", 2),
    ],
)
def test_brat_offsets_follow_their_quotes(save, triggers, text, offsets, start):
    save("a.ann", f"T1\tEVENT {offsets}\tblew\n")
    assert triggers(save("a.txt", text)) == [(start, start + 4, "blew", "EVENT")]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("T1\tA 0 4\tblew", "given at 0-4"),
        ("T1\tA two six\tblew", "expected a line"),
        ("E1\tA:T9", "T9"),
        ("T1\tA 2 6\tblew\nT1\tA 0 1\ta", "twice"),
    ],
)
def test_brat_faults_name_their_line(save, read, lines, message):
    save("a.txt", "a blew")
    with pytest.raises(InputError, match=rf"a\.ann, line \d.*{message}"):
        read(save("a.ann", lines))


def test_tbf_alone_keeps_offsets_repeats_and_gaps(save, read):
    rows = ["24,26\t爆炸\tA", "24,26\t爆炸\tA", "0,2;4,6\tab cd\tB", "8,12\tw\tC"]
    first, second = read(save("gold.txt", tbf(*rows), tbf(id="x2")))
    assert [(e.start, e.end, e.text) for e in first.events] == [
        (24, 26, "爆炸"), (24, 26, "爆炸"), (0, 6, "ab  cd"), (8, 12, "    "),
    ]  # fmt: skip
    assert first.events[2].fragments == ((0, 2), (4, 6))
    assert (first.has_text, second.id, second.events) == (False, "x2", [])


def test_tbf_is_checked_against_source_texts(save, read):
    save("texts/x1.xml", THREAD)
    [document] = read(save("a.tbf", tbf("24,26\t爆炸\tA")), texts="texts")
    assert document.has_text
    assert document.text[20:27] == "工厂昨天爆炸。"
    with pytest.raises(InputError, match=r"line 2.*'天爆'"):
        read(save("b.tbf", tbf("23,25\t爆炸\tA")), texts=Path("texts"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tbf("t3,t4\tx\tA"), "Token ids"),
        (tbf("1,2"), "7 columns"),
        (tbf("1,99999999999\tx\tA"), "over the limit"),
        ("#BeginOfDocument a\n", "lacks its #EndOfDocument"),
        ("#BeginOfDocument a\n" + tbf(), "line 2: document a lacks"),
    ],
)
def test_tbf_faults(save, read, content, message):
    with pytest.raises(InputError, match=message):
        read(save("a.tbf", content))


@pytest.mark.parametrize(
    ("format", "name", "text", "beside"),
    [
        ("ace", "X1.apf.xml", apf(), ("X1.sgm", SGM)),
        ("ace", "X1.sgm", SGM, ("X1.apf.xml", apf())),
        ("ere", "x1.rich_ere.xml", ere(), ("x1.xml", THREAD)),
        ("cec", "a.xml", CEC.format("UTF-8"), None),
        (
            "brat",
            "a.ann",
            "T1\tA 0 2;3 4\t工厂 天\nT2\tB 4 6\t爆炸\nE1\tB:T2 R:T1\n",
            ("a.txt", "工厂昨天爆炸"),
        ),
        ("tbf", "a.tbf", tbf("4,6\t爆炸\tA", "0,2;3,4\t工厂 天\tB"), None),
    ],
    ids=lambda value: str(value)[:12],
)
def test_damaged_files(save, fuzz, format, name, text, beside):
    if beside:
        save(*beside)
    fuzz(name, text, format)
