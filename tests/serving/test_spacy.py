import pickle
import shutil
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import eventspot

TEXTS = ["😀甲公司昨日减持乙公司的股票。", "", "丙集团宣布收购丁银行全部股权。"]


@pytest.fixture
def nlp(tiny_model):
    nlp = spacy.blank("zh")
    nlp.add_pipe("eventspot", config={"model": str(tiny_model)})
    return nlp


def events_of(doc):
    return [span._.event for span in doc.spans["events"]]


def test_spans_are_the_librarys_events(nlp, tiny_model):
    expected = [eventspot.load(tiny_model)(text).events for text in TEXTS]
    assert [events_of(nlp(text)) for text in TEXTS] == expected
    labelled = [[(s.text, s.label_) for s in doc.spans["events"]] for doc in nlp.pipe(TEXTS)]
    assert labelled == [[("减持", "减持"), ("减持", "转让")], [], [("收购", "收购")]]


def test_triggers_inside_one_token_are_kept_with_their_own_offsets(nlp):
    text = TEXTS[0] + TEXTS[2]
    doc = nlp(Doc(nlp.vocab, words=[text], spaces=[False]))
    [restored] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    assert [span.text for span in restored.spans["events"]] == [text] * 3
    assert [text[e.start : e.end] for e in events_of(restored)] == ["减持", "减持", "收购"]


def test_a_bad_text_goes_to_spacys_error_handler(nlp):
    texts, refused = [TEXTS[0], "Это совсем другой язык", TEXTS[2]], []
    with pytest.raises(eventspot.InputError):
        list(nlp.pipe(texts))
    nlp.set_error_handler(lambda name, component, docs, error: refused.extend(docs))
    assert [doc.text for doc in nlp.pipe(texts)] == [TEXTS[0], TEXTS[2]]
    assert [doc.text for doc in refused] == [texts[1]]


def test_a_used_component_can_be_sent_to_another_process(nlp):
    expected = events_of(nlp(TEXTS[2]))
    copy = pickle.loads(pickle.dumps(nlp.get_pipe("eventspot")))
    assert events_of(copy(nlp.make_doc(TEXTS[2]))) == expected


def test_a_saved_pipeline_needs_no_import_and_no_other_folder(tiny_model, tmp_path):
    nlp = spacy.blank("zh")
    model = shutil.copytree(tiny_model, tmp_path / "model")
    nlp.add_pipe("eventspot", config={"model": str(model)})
    nlp.to_disk(tmp_path / "nlp")
    shutil.rmtree(model)
    program = "import spacy, sys; print(len(spacy.load(sys.argv[1])(sys.argv[2]).spans['events']))"
    command = [sys.executable, "-c", program, tmp_path / "nlp", TEXTS[0]]
    assert subprocess.check_output(command, text=True) == "2\n"
