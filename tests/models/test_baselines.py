"""What sets each baseline apart."""

import msgspec
import numpy as np
import pytest
import torch

import eventspot
from eventspot import Document, Event
from eventspot.document import InputError
from eventspot.features.nuggets import nugget_classes, nugget_shapes
from eventspot.features.tags import Tags
from eventspot.models.architectures import architecture, names, recipe_of
from eventspot.models.network import Sizes
from eventspot.runtime.decoding import events_of
from eventspot.runtime.proposals import NuggetDecoder
from eventspot.training.examples import make_examples
from eventspot.training.start import blank_featurizer, overridden, with_vocabulary

TAGS = Tags([("A",), ("A", "B")])
STORY = "甲公司宣布收购。乙银行起诉。丙集团很平静。丁股东减持。"


def untrained(arch, preset="default", **changes):
    recipe = recipe_of(arch, "zh", preset, changes.get("unit"))
    settings = overridden(recipe, {"lang": "zh", "fewest": 1} | changes)
    featurizer = blank_featurizer(settings)
    examples, _ = make_examples([Document(STORY)], featurizer)
    featurizer = with_vocabulary(featurizer, settings, examples, ["收购"])
    torch.manual_seed(0)
    network = architecture(arch).Network(settings, Sizes.of(featurizer, TAGS)).eval()
    return network, lambda text, **own: featurizer(list(featurizer.split(Document(text, **own))))


def marked(text, *triggers):
    """Each trigger is a word and its types, at the word's first occurrence."""
    events = [
        Event(text.index(word), text.index(word) + len(word), word, kind)
        for word, *kinds in triggers
        for kind in kinds
    ]
    return Document(text, events)


def found(document):
    return [(event.text, event.type, round(event.score, 2)) for event in document.events]


@pytest.mark.parametrize("preset", ["default", "paper"])
@pytest.mark.parametrize("arch", sorted(set(names()) - {"dictionary", "tlnn", "transformer"}))
def test_every_weight_of_every_recipe_takes_part_in_the_loss(arch, preset):
    network, read = untrained(arch, preset)
    batch = read(STORY)
    gold = TAGS.encode(batch.units.bounds[-1], [(1, 2, ("A",))])
    network.loss(batch, gold).backward()
    learned = {name: p for name, p in network.named_parameters() if p.requires_grad}
    assert [name for name, p in learned.items() if p.grad is None or not p.grad.any()] == []


@pytest.mark.parametrize(
    ("arch", "reached"),
    [
        ("rnn", [2, 3, 4]),
        ("lstm", [2, 3, 4]),
        ("bilstm", [0, 1, 2, 3, 4]),
        ("cnn", [0, 1, 2, 3, 4]),
    ],
)
def test_only_the_one_way_networks_are_blind_to_what_follows(arch, reached):
    network, read = untrained(arch, unit="character")
    change = network.emissions(read("甲公司宣布")) - network.emissions(read("甲公乙宣布"))
    assert change.any(1).nonzero().flatten().tolist() == reached


@pytest.mark.parametrize("summary", ["mean", "lstm"])
def test_document_attention_reads_the_sentences_within_reach(summary):
    network, read = untrained("hbtngma", neighbours=2, summary=summary)

    def first_sentence(text):
        return network.emissions(read(text))[:8]

    assert not torch.allclose(first_sentence(STORY), first_sentence(STORY.replace("平静", "收购")))
    assert torch.allclose(first_sentence(STORY), first_sentence(STORY.replace("减持", "收购")))


def test_hbtngma_tells_equal_sentences_apart_by_their_document(train_small, tmp_path):
    corpus = [
        marked(f"{topic} news. They fired.", ("fired", kind))
        for topic, kind in [("Army", "Attack"), ("Office", "Dismiss")] * 10
    ]
    detector = train_small(corpus, tmp_path, arch="hbtngma", lang="en")
    types = [[event.type for event in d.events] for d in detector.pipe(corpus[:2])]
    assert types == [["Attack"], ["Dismiss"]]


def test_the_biased_loss_weighs_only_the_units_of_triggers():
    network, read = untrained("hbtngma", bias=5)
    batch, gold = read("甲公司收购"), TAGS.encode(5, [(3, 4, ("A",))])
    each = -network.emissions(batch).log_softmax(1)[range(5), gold.tolist()]
    torch.testing.assert_close(network.loss(batch, gold), each[:3].sum() + 5 * each[3:].sum())


def test_a_nugget_class_is_a_length_and_a_place():
    gold = TAGS.encode(8, [(0, 0, ("A",)), (1, 3, ("A", "B")), (6, 7, ("A",))])
    classes, labels = nugget_classes(gold, 2)
    shapes = [None, *nugget_shapes(3)]
    assert [shapes[n] for n in classes] == [
        (1, 0), (3, 0), (3, 1), (3, 2), None, None, (2, 0), (2, 1),
    ]  # fmt: skip
    assert labels.tolist() == [0, 1, 1, 1, -1, -1, 0, 0]


@pytest.mark.parametrize(
    ("viterbi", "threshold", "expected"),
    [
        (False, 0.5, [("收购", "A", 0.8), ("收购", "B", 0.6)]),
        (False, 0.7, [("收购", "A", 0.8)]),
        (False, 0.2, [("收购", "A", 0.8), ("收购", "B", 0.6), ("乙", "A", 0.3)]),
        (True, 0.0, [("收购", "A", 0.8), ("收购", "B", 0.6)]),
    ],
)
def test_one_sure_character_proposes_a_whole_nugget(viterbi, threshold, expected):
    # None, alone, first of two, second of two; then the labels A and A + B.
    probabilities = [
        [0.1, 0.0, 0.0, 0.9, 1.0, 0.0],  # it would begin before the sentence
        [0.6, 0.0, 0.4, 0.0, 1.0, 0.0],
        [0.2, 0.0, 0.0, 0.8, 0.25, 0.75],
        [0.7, 0.3, 0.0, 0.0, 1.0, 0.0],
    ]
    featurizer = blank_featurizer(overridden(recipe_of("npn", "zh", "default"), {}))
    passages = list(featurizer.split(Document("甲收购乙")))
    decode = NuggetDecoder(TAGS, np.zeros((6, 6), np.float32), viterbi=viterbi, longest=2)
    emissions = np.log(np.array(probabilities, np.float32) + 1e-9)
    [candidates] = decode(emissions, featurizer.cut(passages), passages, threshold)
    assert found(Document("", events_of("甲收购乙", candidates))) == expected


def test_npn_reports_the_triggers_that_are_too_long_for_it(train_small, tmp_path):
    notes = []
    corpus = [marked("甲收购乙，丙申请破产。", ("收购", "A"), ("申请破产", "B"))]
    train_small(corpus, tmp_path, {"longest": 3, "epochs": 1}, arch="npn", on_note=notes.append)
    assert any("1 of 2 triggers" in note and "`longest`" in note for note in notes)


def test_the_views_of_a_batch():
    _, read = untrained("bilstm-crf", bigrams=True, softword=True)

    def spelled(batch):
        return [batch.units.spellings[n] for n in batch.spelling_of]

    # The record's tokens leave a gap in one sentence, and skip the other.
    batch = read("甲公司收购乙丙", sentences=[(0, 5), (5, 7)], tokens=[(0, 2), (3, 5)])
    assert spelled(batch.bigrams) == ["甲公", "公司", "司收", "收购", "购", "乙丙", "丙"]
    words = spelled(batch.words)
    assert [words[n] for n in batch.word_of] == ["甲公"] * 3 + ["收购"] * 2 + ["乙丙"] * 2
    assert batch.word_edges[:3].tolist() == [[1, 0], [0, 0], [0, 1]]
    assert "".join(spelled(batch.words.letters)) == "甲公收购乙丙"


def test_maxent_knows_an_unseen_word_by_its_affixes_and_neighbours(train_small, tmp_path):
    verbs = ["bombed", "raided", "shelled", "stormed", "invaded"]
    corpus = [marked(f"They {verb} towns.", (verb, "Attack")) for verb in verbs]
    detector = train_small(corpus, tmp_path, {"fewest": 1}, arch="maxent", lang="en")
    assert [event.text for event in detector("They torched towns.").events] == ["torched"]


@pytest.fixture(scope="module")
def dictionary(tmp_path_factory, train_small):
    corpus = [
        marked("Jets took off.", ("took off", "Depart")),
        *[marked("We took it.", ("took", "Seize"))] * 2,
        marked("We took him.", ("took", "Arrest")),
        *[marked("A fire.", ("fire", "Burn"))] * 7,
        *[marked("No fire.")] * 13,
        marked("We took part.", ("took part", "Join")),
        *[marked("Rain took part.")] * 2,
    ]
    folder = tmp_path_factory.mktemp("dictionary")
    train_small(corpus, folder, arch="dictionary", lang="en")
    return folder


def test_the_dictionary_takes_the_longest_usual_trigger_with_its_commonest_type(dictionary):
    detector = eventspot.load(dictionary)
    text = "They TOOK OFF, and took part in a fire."
    # `took part` is a trigger a third of the time, and `fire` exactly 35%.
    expected = [("TOOK OFF", "Depart", 1.0), ("took", "Seize", 0.29), ("fire", "Burn", 0.35)]
    assert found(detector(text)) == expected
    assert found(detector(text, 0.3)) == expected[::2]
    assert found(detector("Nothing here.")) == []


def test_fine_tuning_a_dictionary_keeps_its_entries_of_the_types_that_stay(dictionary, tmp_path):
    corpus = [marked("A blaze.", ("blaze", "Burn"))]
    detector = eventspot.train(corpus, output=tmp_path, init=dictionary, on_note=None, threads=1)
    expected = [("blaze", "Burn", 1.0), ("fire", "Burn", 0.35)]
    assert found(detector("A blaze took off, a fire.")) == expected


@pytest.mark.parametrize("arch", ["maxent", "npn"])
def test_fine_tuning_extends_a_baselines_vocabulary(arch, train_small, make_corpus, tmp_path):
    train_small(make_corpus("zh"), tmp_path / "parent", {"epochs": 1}, arch=arch)
    corpus = [
        marked("丁银行昨日倒闭。", ("倒闭", "破产")),
        marked("甲公司收购。", ("收购", "收购")),
    ]
    options = {"init": tmp_path / "parent", "on_note": None, "threads": 1}
    detector = eventspot.train(corpus * 2, output=tmp_path / "child", **options)
    assert [event.type for event in detector(corpus[0].text).events] == ["破产"]


def test_defaults_follow_the_unit_that_the_user_chose():
    on_words = msgspec.structs.asdict(recipe_of("dmcnn", "zh", "default", "word"))
    assert on_words == msgspec.structs.asdict(recipe_of("dmcnn", "en", "default"))


@pytest.mark.parametrize(
    ("arch", "lang", "settings", "options", "remedy"),
    [
        ("npn", "en", {}, {}, "Try --arch dmcnn"),
        ("npn", "zh", {"unit": "word"}, {}, "Leave `unit`"),
        ("bilstm-crf", "zh", {"characters": "cnn"}, {}, "--set unit=word"),
        ("bilstm-crf", "en", {"softword": True}, {}, "--set unit=character"),
        ("dmcnn", "en", {"unit": "syllable"}, {}, "syllable"),
        ("hbtngma", "en", {"crf": True}, {}, "Leave `crf`"),
        ("cnn", "en", {"maps": 0}, {}, "Keep one half"),
        ("maxent", "en", {}, {"vectors": "default"}, "Drop --vectors"),
    ],
)
def test_a_combination_that_makes_no_sense_gets_a_remedy(
    arch, lang, settings, options, remedy, train_small, make_corpus, tmp_path
):
    with pytest.raises(InputError, match=remedy):
        train_small(make_corpus(lang), tmp_path, settings, arch=arch, lang=lang, **options)
