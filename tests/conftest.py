import os
import random
import re
import signal

import pytest
from hypothesis import settings

import eventspot
from eventspot import Document, Event

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")

# A frame's {} holds the trigger.
FRAMES = {
    "zh": [
        ("A宣布{}B全部股权。", "收购", ["收购"]),
        ("A将所持股份{}给B。", "质押", ["质押"]),
        ("A昨日{}B的股票。", "减持", ["减持", "转让"]),
        ("{}B的是A。", "起诉", ["起诉"]),
        ("A和B今天都很平静。", "", []),
    ],
    "en": [
        ("A {} B at dawn.", "attacked", ["Attack"]),
        ("A {} from B yesterday.", "took off", ["Depart"]),
        ("A {} goods to B.", "sold", ["Pay", "Transfer"]),
        ("A saw B-{} damage.", "induced", ["Cause"]),
        ("A and B were calm today.", "", []),
    ],
}
NAMES = {
    "zh": ["甲公司", "乙公司", "丙集团", "丁银行", "控股股东"],
    "en": ["Rebels", "Acme", "Troops", "Paris", "Pirates"],
}
SMALL = {"size": 32, "epochs": 3, "rate": 0.01}
SMALL_TRANSFORMER = {"epochs": 1, "rate": 0.01, "head_rate": 0.01, "frozen": 0, "mentions": 8}


def make_corpus(lang, count=20, seed=0):
    draw = random.Random(seed)
    documents = []
    for n in range(count):
        frame, trigger, types = FRAMES[lang][n % len(FRAMES[lang])]
        a, b = draw.sample(NAMES[lang], 2)
        frame = frame.replace("B", "\0").replace("A", a).replace("\0", b)
        start = frame.find("{}")
        events = [Event(start, start + len(trigger), trigger, kind) for kind in types]
        documents.append(Document(frame.format(trigger), events, id=f"{lang}{n}"))
    return documents


def train_small(documents, output, settings=(), **options):
    """A few seconds of training, with nothing pretrained unless asked for."""
    options = {"vectors": "none", "threads": 1, "on_note": None} | options
    if options.get("arch") == "tlnn":
        options.setdefault("lexicon", "none")
    small = SMALL_TRANSFORMER if options.get("encoder") else SMALL
    return eventspot.train(documents, output=output, settings=small | dict(settings), **options)


@pytest.fixture(scope="session", name="make_corpus")
def make_corpus_fixture():
    return make_corpus


@pytest.fixture(scope="session", name="train_small")
def train_small_fixture():
    return train_small


@pytest.fixture(scope="session")
def mutants():
    """Copies of a file's text, each with a few of its tokens dropped, repeated or replaced."""
    odd = [
        *("", "-1", "0", "1.5", "1e999", "9" * 30, "9" * 5000, "²", "NaN", "null", "true", '""'),
        *("[]", "{}", "[[]]", "[null]", '"\\ud800"', "\0", "\t", " ", "\n", "\r", "\n\n", "😀"),
        *"<>&#\"',;:=-|",
    ]

    def mutants(text):
        draw, tokens = random.Random(text), re.findall(r'"\w*"|\w+|.', text, re.S)
        lists = re.findall(r"\[[^][]*\]|{[^{}]*}|.*\n", text) or [text]
        for _ in range(int(os.environ.get("MUTANTS", "60"))):
            changed = list(tokens)
            for place in draw.sample(range(len(tokens)), draw.choice([1, 1, 2])):
                changed[place] = draw.choice(draw.choice([odd, odd, tokens, [tokens[place] * 2]]))
            yield "".join(changed)
            yield text.replace(draw.choice(lists), draw.choice(draw.choice([odd, lists])), 1)

    return mutants


@pytest.fixture(scope="session")
def tiny_lexicon(tmp_path_factory):
    path = tmp_path_factory.mktemp("lexicon") / "terms.tsv"
    rows = [
        "收购\t买 商\t收集",
        "收\t收受\t收集\t停止",
        "公司\t场所 商",
        "股权\t权利",
        "took off\tleave\tremove",
    ]
    path.write_text("\n".join(rows) + "\n", encoding="utf-8")
    return path


@pytest.fixture(scope="session")
def tiny_model(tmp_path_factory, tiny_lexicon):
    folder = tmp_path_factory.mktemp("models") / "tiny"
    train_small(make_corpus("zh"), folder, arch="tlnn", lexicon=tiny_lexicon)
    return folder


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """An untrained BERT for both languages, which reads only 32 pieces at once."""
    import torch
    import transformers
    from tokenizers import BertWordPieceTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    words = {word for d in make_corpus("en") for word in re.findall(r"\w+|\S", d.text)}
    letters = {letter for lang in FRAMES for d in make_corpus(lang) for letter in d.text}
    kept = sorted(words - {"attacked"} | letters - {" "} | {"attack", "##ed"})
    vocabulary = {p: n for n, p in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *kept])}
    pieces = BertWordPieceTokenizer(vocabulary, lowercase=False)
    transformers.PreTrainedTokenizerFast(tokenizer_object=pieces._tokenizer).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(vocabulary), hidden_size=32, num_hidden_layers=1, num_attention_heads=2,
        intermediate_size=32, max_position_embeddings=34, initializer_range=0.1,
    )  # fmt: skip
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session", autouse=True)
def commands_obey_ctrl_c():
    """A shell's background job ignores SIGINT, and the commands that tests start would too."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
