"""What every architecture must do. A new file in `architectures` is tested with no change here."""

import shutil

import pytest

import eventspot
from eventspot.models.architectures import names

# The architecture, language and preset, then any settings.
CASES = [f"{arch} zh default" for arch in names()] + [
    "tlnn en default",
    "hnn en default",
    "transformer en default",
    "maxent en default",
    "dictionary en default",
    "dmcnn en default",
    "hbtngma en default",
    "bilstm-crf en default characters=cnn",
    "bilstm-crf zh default unit=word characters=lstm",
    "bilstm-crf zh default bigrams=true softword=true",
    "tlnn zh paper",
    "hnn en paper maps=8 reach=4",
    "npn zh paper maps=8 farthest=2 hidden=32",
    "hbtngma zh paper unit=word hidden=16 tagging=32",
]


def spans(document):
    return sorted((event.start, event.end, event.type) for event in document.events)


def assert_same(left, right):
    for one, other in zip(left, right, strict=True):
        scores = [{(e.start, e.end, e.type): e.score for e in d.events} for d in (one, other)]
        assert scores[0] == pytest.approx(scores[1], abs=1e-4)


@pytest.fixture(scope="module", params=CASES)
def trained(request, tmp_path_factory, make_corpus, train_small, tiny_lexicon):
    arch, lang, preset, *changes = request.param.split()
    folder, corpus = tmp_path_factory.mktemp("model"), make_corpus(lang)
    options = {"lexicon": tiny_lexicon} if arch == "tlnn" else {}
    if arch == "transformer":  # PyTorch has no int8 to compare with
        options, changes = {"encoder": request.getfixturevalue("tiny_encoder")}, ["int8=never"]
    # The published optimiser needs more steps than a test has.
    settings = {"optimizer": "adam"} | dict(change.split("=") for change in changes)
    detector = train_small(corpus, folder, settings, arch=arch, lang=lang, preset=preset, **options)
    return detector, folder, corpus


def test_learns_twenty_sentences_with_multi_word_and_multi_type_triggers(trained):
    detector, _, corpus = trained
    assert [spans(found) for found in detector.pipe(corpus)] == [spans(gold) for gold in corpus]


def test_a_batch_gives_what_each_text_gives_alone(trained):
    detector, _, corpus = trained
    texts = ["", corpus[0].text[:-1] * 40, "\u200b", *(d.text for d in corpus), corpus[1].text[0]]
    assert_same(detector.pipe(texts, 0.01), [detector(text, 0.01) for text in texts])


def test_a_copied_folder_reloads_identically(trained, tmp_path):
    detector, folder, corpus = trained
    copy = eventspot.load(shutil.copytree(folder, tmp_path / "copy"))
    assert list(copy.pipe(corpus, 0.01)) == list(detector.pipe(corpus, 0.01))


def test_the_exported_model_agrees_with_pytorch(trained):
    detector, folder, corpus = trained
    texts = [corpus[0].text[:-1] * 30, *corpus]
    through_pytorch = eventspot.load(folder, device="cpu:0")
    assert type(through_pytorch.scorer).__name__ == "TorchScorer"
    assert_same(through_pytorch.pipe(texts, 0.01), detector.pipe(texts, 0.01))
