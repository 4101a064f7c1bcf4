import itertools
import json

import numpy as np
import pytest
import torch
from typer.testing import CliRunner

import eventspot
from eventspot import Document, InputError
from eventspot.cli.main import app
from eventspot.features.tags import Tags
from eventspot.models.crf import Crf
from eventspot.text.tokens import word_spans
from eventspot.training.distillation.foreign import focused
from eventspot.training.distillation.lessons import new_sentences
from eventspot.training.distillation.variants import variants
from eventspot.training.targets import expectation, joined

SMALL = {"size": 32, "epochs": 3, "rate": 0.01}


@pytest.fixture(scope="module")
def teacher(tmp_path_factory, make_corpus, train_small):
    folder = tmp_path_factory.mktemp("teachers") / "english"
    train_small(make_corpus("en"), folder)
    return folder


@pytest.fixture
def distill(tmp_path):
    def distill(teachers, *corpora, **options):
        defaults = {"output": tmp_path / "student", "cache": tmp_path / "cache", "threads": 1}
        defaults |= {"vectors": "none", "settings": SMALL, "on_note": None}
        return eventspot.distill(teachers, *corpora, **defaults | options)

    return distill


def f1(gold, detector):
    return eventspot.evaluate(gold, model=detector).classification.f1


def test_the_soft_loss_is_the_mean_loss_over_the_teachers_paths():
    tags = Tags([("a",), ("a", "b")])
    a, b = tags.labels
    # Rivals within a group exclude each other. The groups touch, and are independent.
    groups = [[(0, 1, a, 0.5), (0, 0, b, 0.2)], [(2, 4, b, 0.7), (3, 3, a, 0.1)]]
    torch.manual_seed(0)
    crf, emissions = Crf(len(tags), chained=True), torch.randn(10, len(tags), requires_grad=True)
    crf.transitions.data.normal_()
    bounds = np.array([0, 5, 10], np.int32)

    mean = 0
    choices = [[*group, (None, None, None, 1 - sum(g[3] for g in group))] for group in groups]
    for chosen in itertools.product(*choices):
        path = tags.encode(5, [span[:3] for span in chosen if span[2]])
        mean = mean + chosen[0][3] * chosen[1][3] * crf(emissions, bounds, np.tile(path, 2))
    one = expectation(5, itertools.chain(*groups), tags)
    soft = crf(emissions, bounds, joined([one, one], [5, 5], tags))

    assert soft.item() == pytest.approx(mean.item(), abs=1e-3)
    gradients = [torch.autograd.grad(loss, [emissions, crf.transitions]) for loss in (soft, mean)]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=0)


def test_raw_text_alone_teaches_a_student_whose_card_says_so(
    distill, teacher, make_corpus, tmp_path
):
    student = distill(teacher, raw=[document.text for document in make_corpus("en", 80, seed=1)])
    assert f1(make_corpus("en", seed=2), student) == 1
    card = (tmp_path / "student/README.md").read_text("utf-8")
    assert "model-labelled" in card
    assert str(teacher.parent) not in card


def test_raw_text_teaches_triggers_that_the_corpus_lacks(distill, teacher, make_corpus):
    corpus = [d for d in make_corpus("en") if "attacked" not in d.text]
    student = distill(teacher, corpus, make_corpus("en", seed=3), raw=make_corpus("en", 40, seed=1))
    assert [event.type for event in student("Acme attacked Troops at dawn.").events] == ["Attack"]


def test_an_ensemble_joins_its_teachers_types(distill, teacher, make_corpus, train_small, tmp_path):
    calm = [
        Document(d.text, [eventspot.Event(n, n + 4, "calm", "Calm")] if n >= 0 else [])
        for d in make_corpus("en")
        for n in [d.text.find("calm")]
    ]
    train_small(calm, tmp_path / "other")
    student = distill([teacher, tmp_path / "other"], raw=make_corpus("en", 80, seed=1))
    texts = ["Acme attacked Troops at dawn.", "Acme and Troops were calm today."]
    events = [event for document in student.pipe(texts) for event in document.events]
    assert [event.type for event in events] == ["Attack", "Calm"]
    assert all(event.score > 0.8 for event in events)


def test_scores_are_computed_once_and_the_cache_holds_no_text(
    distill, teacher, make_corpus, tmp_path, monkeypatch
):
    raw, once = make_corpus("en", 40, seed=1), {"settings": SMALL | {"epochs": 1}}
    first = distill(teacher, raw=raw, **once)
    monkeypatch.delattr("eventspot.training.distillation.teachers.load")
    again = distill(teacher, raw=raw, overwrite=True, **once)
    assert list(again.pipe(raw)) == list(first.pipe(raw))
    assert not any(b"attacked" in file.read_bytes() for file in (tmp_path / "cache").iterdir())


def test_a_multilingual_teacher_teaches_in_the_students_own_words(
    distill, make_corpus, train_small, tiny_encoder, tmp_path
):
    chinese = [
        Document(d.text, d.events, tokens=word_spans(d.text, "zh")) for d in make_corpus("zh")
    ]
    options = {"encoder": tiny_encoder, "lang": "en"}
    train_small([*make_corpus("en"), *chinese], tmp_path / "both", **options)
    student = distill(tmp_path / "both", raw=make_corpus("zh", 80, seed=1), lexicon="none")
    assert student.lang == "zh"
    assert [event.text for event in student("甲公司宣布收购丁银行全部股权。").events] == ["收购"]


def test_abroad_a_span_takes_its_likeliest_label_and_leaves_its_particle():
    a, b, c = ("Arrest",), ("Crime",), ("Arriving",)
    guesses = {(2, 4, a): 0.2, (2, 4, b): 0.25, (4, 5, a): 0.5, (4, 5, c): 0.25, (8, 10, c): 0.5}
    assert focused(["警方逮捕了嫌疑人到了"], [guesses]) == [{(2, 4, a): 0.75, (8, 9, c): 0.5}]


def test_abroad_a_word_keeps_its_usual_label_unless_its_sentence_is_sure_of_another():
    a, b = ("Attack",), ("Criticism",)
    shares = [0.75, 0.75, 0.75, 0.4375, 0.0625]
    guesses = [{(0, 6, a): share, (0, 6, b): 0.9375 - share} for share in shares]
    found = focused(["ataque"] * 3 + ["Ataque"] * 2, guesses)
    assert found == [{(0, 6, label): 0.9375} for label in (a, a, a, a, b)]


def test_dev_sentences_never_reach_the_student_as_raw_text():
    raw = [Document("It fell. It rose.\n\nIt  fell. It held.")]
    kept = new_sentences(raw, [Document("It rose.")], "en")
    assert [sentence.text.strip() for sentence in kept] == ["It fell.", "It held."]


def test_more_variants_only_add_to_fewer(make_corpus):
    corpus = make_corpus("en")
    few, more = (list(variants(corpus, "en", rounds)) for rounds in (1, 2))
    assert more[:20] == few
    assert {d.text for d in few} - {d.text for d in corpus}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "no text to learn from"),
        ({"raw": ["甲公司宣布收购乙公司全部股权。"]}, "reads en, and the text is zh"),
        ({"raw": ["Acme and Troops were calm today."], "lang": "en"}, "find no events"),
        ({"raw": ["It fell."], "lang": "en", "arch": "cnn"}, "not cnn"),
        ({"raw": ["It fell."], "variants": 1}, "needs a labelled corpus"),
    ],
)
def test_refusals(distill, teacher, options, message):
    with pytest.raises(InputError, match=message):
        distill(teacher, **options)


def test_the_command_reads_a_corpus_and_lines_of_raw_text(teacher, make_corpus, tmp_path):
    eventspot.write(make_corpus("en", 10), tmp_path / "train.jsonl")
    lines = "\r\n".join(document.text for document in make_corpus("en", 30, seed=1))
    (tmp_path / "raw.txt").write_text(lines, encoding="utf-8-sig")
    words = f"distill {tmp_path}/train.jsonl --teacher {teacher} --raw {tmp_path}/raw.txt --lines"
    words += f" -o {tmp_path}/m --cache {tmp_path}/c --variants 1 --vectors none --set epochs=1"
    assert CliRunner().invoke(app, words.split(), catch_exceptions=False).exit_code == 0
    assert json.loads((tmp_path / "m/model.json").read_bytes())["training"]["model_labelled"] > 10
