import json

import pytest

from eventspot import InputError

ZH, EN = "工厂昨天爆炸。", 'The "plant"  exploded.'
TOKENS = ["The", "``", "plant", "''", "exploded", "."]
BLAST, EXPLODED = (4, 6, "爆炸", "灾害/意外-爆炸"), (13, 21, "exploded", "Attack")
TYPE = BLAST[3]
MENTION = {"event_type": "Attack", "trigger": {"text": "exploded", "start": 4, "end": 5}}


def task(*annotations, text=ZH):
    return {"id": 1, "data": {"body": text}, "annotations": list(annotations), "predictions": []}


def annotation(start=4, end=6, quote="爆炸", **fields):
    value = {"start": start, "end": end, "text": quote, "labels": [TYPE]}
    return {"result": [{"type": "labels", "value": value}, {"type": "relation"}], **fields}


def maven(sent_id=1, offset=(2, 3)):
    mention = {"trigger_word": "爆炸", "sent_id": sent_id, "offset": offset}
    return {
        "id": "d1",
        "content": [
            {"tokens": ["快讯"]},
            {"sentence": ZH, "tokens": ["工厂", "昨天", "爆炸", "。"]},
        ],
        "events": [{"type": TYPE, "type_id": 7, "mention": [mention]}],
        "negative_triggers": [],
    }


DUEE_EVENT = {"event_type": TYPE, "trigger": "爆炸", "trigger_start_index": 4}
ROLES = [
    {"word": "工厂", "span": [0, 2], "role": "sub"},
    {"word": "爆炸", "span": [4, 6], "role": "trigger"},
]
OMNI_EVENT = {"type": TYPE, "triggers": [{"trigger_word": "爆炸", "position": [4, 6]}]}
SAMPLES = [
    ("omnievent", {"text": ZH, "events": [OMNI_EVENT], "negative_triggers": []}, BLAST),
    ("duee", {"text": ZH, "event_list": [DUEE_EVENT, DUEE_EVENT]}, BLAST),
    ("duee", {"text": ZH, "event_list": [{"event_type": TYPE, "trigger": "爆炸"}]}, BLAST),
    ("fewfc", {"content": ZH, "events": [{"type": TYPE, "mentions": ROLES}] * 2}, BLAST),
    ("casee", {"content": ZH, "events": [{"type": TYPE, "trigger": {"span": [4, 6]}}]}, BLAST),
    ("leven", maven(), (6, 8, "爆炸", TYPE)),
    (
        "textee",
        {"wnd_id": "w", "text": EN, "tokens": TOKENS, "event_mentions": [MENTION]},
        EXPLODED,
    ),
    ("oneie", {"sentence": EN, "tokens": TOKENS, "event_mentions": [MENTION]}, EXPLODED),
    (
        "oneie",
        {
            "sentence": "工厂 昨天爆\n炸",
            "tokens": list("工厂昨天爆炸"),
            "graph": {"triggers": [[4, 6, TYPE, 0.9]]},
        },
        (5, 8, "爆\n炸", TYPE),
    ),
    (
        "dygie++",
        {
            "doc_key": "d",
            "sentences": [["Bad", "."], ["It", "blew"]],
            "events": [[], [[[3, "A"], [2, 2, "r"]]]],
        },
        (9, 13, "blew", "A"),
    ),
    (
        "dygie",
        {
            "doc_key": "d",
            "sentences": [["It", "blew", "up"]],
            "predicted_events": [[[[1, 2, "A", 3.2, 0.9]]]],
        },
        (3, 10, "blew up", "A"),
    ),
    ("doccano", {"id": 1, "text": ZH, "label": [[4, 6, TYPE]], "Comments": []}, BLAST),
    ("doccano", {"data": ZH, "labels": [[4, 6, TYPE]]}, BLAST),
    (
        "doccano",
        {"text": ZH, "entities": [{"label": TYPE, "start_offset": 4, "end_offset": 6}]},
        BLAST,
    ),
    ("label-studio", task(annotation(0, 2, "工厂", was_cancelled=True), annotation()), BLAST),
    ("label-studio", task(annotation(ground_truth=True), annotation(0, 2, "工厂")), BLAST),
    ("label-studio", task(annotation(6, 8), text="😀" + ZH), (5, 7, "爆炸", TYPE)),
    (
        "Label_Studio",
        {"text": ZH, "tag": [{"start": 4, "end": 6, "labels": [TYPE]}], "annotator": 1},
        BLAST,
    ),
]


@pytest.mark.parametrize(("format", "record", "trigger"), SAMPLES)
def test_each_layout_is_recognised_or_named(save, triggers, format, record, trigger):
    assert triggers(save("lines.json", record)) == [trigger]
    assert triggers(save("array.json", json.dumps([record])), format=format) == [trigger]


@pytest.mark.parametrize(("format", "record", "trigger"), SAMPLES)
def test_texts_are_the_same_without_events(save, read, format, record, trigger):
    [document] = read(save("a.json", record), ignore_events=True)
    assert document.text == read("a.json")[0].text
    assert not document.labelled


def test_records_with_no_events_do_not_hide_the_format(save, read):
    path = save("a.jsonl", {"text": "a", "events": [], "negative_triggers": []}, SAMPLES[0][1])
    assert [(len(d.events), d.labelled, d.extra) for d in read(path)] == [
        (0, True, {}),
        (1, True, {}),
    ]


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (maven(offset=(1, 2)), "'爆炸' is given at 4-6"),
        (maven(offset=(3, 9)), "not a span of the 4 tokens"),
        (maven(sent_id=-1), "sentence -1"),
        ({"text": ZH, "event_list": [DUEE_EVENT | {"trigger_start_index": 3}]}, "'天爆'"),
        ({"text": "无", "event_list": [{"event_type": "A", "trigger": "爆炸"}]}, "not in the text"),
        ({"content": ZH, "events": [{"type": TYPE, "mentions": ROLES[:1]}]}, "no trigger"),
        ({"doc_key": "d", "sentences": [["a"]], "events": [[[["A"]]]]}, "token, type"),
        (task(annotation(3, 5)), "'天爆'"),
        (task(annotation(was_cancelled=True)), "no finished annotation"),
        ({"data": {"a": "x", "b": "y"}, "annotations": []}, "--text-column from: a, b"),
    ],
)
def test_faults_name_the_record(save, read, record, message):
    with pytest.raises(InputError, match=rf"a\.json, line 1.*{message}"):
        read(save("a.json", record))


def test_test_sets_are_unlabelled(save, read):
    record = {
        "id": "d",
        "content": [{"sentence": "Hi there", "tokens": ["Hi", "there"]}],
        "candidates": [],
    }
    [document] = read(save("a.jsonl", record))
    assert (document.labelled, document.tokens) == (False, [(0, 2), (3, 8)])


def test_a_document_id_selects_its_sentences(save, read):
    records = [
        {"doc_id": id[0], "sent_id": id, "tokens": ["x"], "event_mentions": []}
        for id in ("a1", "a2", "b1")
    ]
    assert [document.id for document in read(save("a.json", *records), ids=["a"])] == ["a1", "a2"]


def test_tokens_that_are_not_in_their_sentence_replace_it(save, read, notes):
    record = {"sentence": "Something else", "tokens": TOKENS, "event_mentions": [MENTION]}
    [document] = read(save("a.json", record))
    assert (document.text, document.events[0].text) == (" ".join(TOKENS), "exploded")
    assert "rebuilt from tokens" in notes[0]


def test_unquoted_offsets_after_an_emoji_are_pointed_out(save, triggers, notes):
    path = save("a.jsonl", {"text": "😀" + ZH, "label": [[6, 8, TYPE]]})
    assert triggers(path) == [(6, 8, "炸。", TYPE)]
    assert "--utf16-offsets" in notes[0]
    assert triggers(path, utf16_offsets=True) == [(5, 7, "爆炸", TYPE)]


def test_of_disagreeing_annotations_the_latest_is_read(save, triggers, notes):
    newer, older = annotation(updated_at="2026-02"), annotation(0, 2, "工厂", updated_at="2026-01")
    assert triggers(save("a.json", task(newer, older))) == [BLAST]
    assert "disagree" in notes[0]


OWN = {"id": 1, "text": ZH, "events": [{"start": 4, "end": 6, "type": "A", "score": 0.5}]}
OWN |= {"sentences": [[0, 7]], "tokens": [[0, 4], [4, 6]]}


@pytest.mark.parametrize(("format", "record"), [("jsonl", OWN), *(s[:2] for s in SAMPLES)])
def test_damaged_records(fuzz, format, record):
    fuzz("a.json", json.dumps(record, ensure_ascii=False), format)
