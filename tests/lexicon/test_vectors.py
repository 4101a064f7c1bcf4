import gzip

import numpy as np
import pytest

from eventspot import InputError
from eventspot.features.lattice import Matcher
from eventspot.features.units import cut_words
from eventspot.lexicon.entries import Lexicon
from eventspot.lexicon.senses import sememe_table, unlikely_senses
from eventspot.lexicon.vector_sources import read_rows, read_table
from eventspot.lexicon.vectors import Table, Vectors
from eventspot.text.passages import Passage

WORDS = ["attack", "收购", "café"]
MATRIX = np.array([[1, 0, 0.5, 0], [0, -2, 0, 0], [0.25, 0, 0, 1]], np.float32)
GLOVE = "".join(f"{w} {' '.join(map(str, row))}\n" for w, row in zip(WORDS, MATRIX, strict=True))
BINARY = b"3 4\n" + b"".join(
    w.encode() + b" " + row.tobytes() + b"\n" for w, row in zip(WORDS, MATRIX, strict=True)
)


def table_of(keys):
    return Table.of(zip(keys, range(len(keys)), strict=True), np.eye(len(keys), dtype=np.float32))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE.encode()),
        ("word2vec.txt", b"3 4\n" + GLOVE.encode()),
        ("fasttext.vec.gz", gzip.compress(b"3 4\n" + GLOVE.replace("\n", " \n").encode())),
        (
            "windows.txt",
            f"\ufeff3 4\n\n{GLOVE}\n".replace("\n", "\r\n").replace(" ", "\t").encode(),
        ),
        ("word2vec.bin", BINARY),
        ("word2vec.bin.gz", gzip.compress(BINARY)),
    ],
)
def test_every_file_layout_gives_the_same_vectors(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    keys, matrix = read_rows(tmp_path / name)
    assert keys == WORDS
    assert (matrix == MATRIX).all()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("short.txt", (GLOVE + "x 1 2\n").encode(), "line 4: expected a word and 4 numbers"),
        ("long.txt", (GLOVE + "x 1.0 2.0 3.0 4.0 5.0\n").encode(), "line 4"),
        ("cut.vec", b"9 4\n" + GLOVE.encode(), "promises 9 vectors, but 3 follow"),
        ("nan.txt", (GLOVE + "x 1 nan 1 1\n").encode(), "'x' is not finite"),
        ("gb.txt", GLOVE.encode("gb18030"), "Save it as UTF-8"),
        ("cut.bin", BINARY[:-9], "ends after 2 of its 3"),
        ("cut.vec.gz", gzip.compress(GLOVE.encode())[:-12], "damaged gzip"),
        ("empty.txt", b"", "holds no vectors"),
    ],
)
def test_bad_files_name_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path / name)


def test_a_missing_file_is_not_looked_for_on_the_hub():
    with pytest.raises(InputError, match="no such file"):
        read_table("vectors/missing.vec")


def test_a_spacy_model(tmp_path):
    spacy = pytest.importorskip("spacy")
    nlp = spacy.blank("xx")
    for word, row in zip(WORDS, MATRIX, strict=True):
        nlp.vocab.set_vector(word, row)
    nlp.to_disk(tmp_path)
    assert (np.sign(Vectors([read_table(tmp_path)]).lookup(WORDS)) == np.sign(MATRIX)).all()


def test_a_hugging_face_encoder_gives_a_word_the_mean_of_its_pieces(tmp_path):
    transformers = pytest.importorskip("transformers")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "attack", "##ed"]
    (tmp_path / "vocab.txt").write_text("\n".join(pieces))
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = transformers.BertModel(transformers.BertConfig(vocab_size=len(pieces), **sizes))
    model.save_pretrained(tmp_path)
    rows = model.get_input_embeddings().weight.detach().numpy()[5:]
    rows = rows / np.linalg.norm(rows, axis=1, keepdims=True) * 8**0.5
    found = Vectors([read_table(tmp_path)]).lookup(["attacked", "other"])
    np.testing.assert_allclose(found, [rows.mean(0), np.zeros(8)], atol=0.02)


@pytest.mark.parametrize(
    ("form", "rows"),
    [
        ("new york", [0]),
        ("收购股", [1, 2]),
        ("unseen", []),
        ("股票", [2]),
        ("us", [4]),
        ("us 收购", [4, 1]),
    ],
)
def test_bags(form, rows):
    table = table_of(["New_York", "收购", "股", "US", "us"])
    assert table.floats()[table.bag(form)].argmax(1).tolist() == rows


def test_reduction_keeps_the_directions_that_vary():
    random = np.random.default_rng(0)
    flat = random.standard_normal((50, 3), np.float32) @ random.standard_normal((3, 20), np.float32)
    table = Table.of(((chr(0x4E00 + n), n) for n in range(50)), flat)
    before, after = table.floats(), table.reduced(3).floats()
    np.testing.assert_allclose(before @ before.T / 20, after @ after.T / 3, atol=0.02)


def test_pruning_keeps_the_sense_nearest_to_the_word():
    keys = ["bank", "loan", "shore"]
    matrix = np.array([[1, 0.2, 0], [1, 0, 0], [0, 0, 1]], np.float32)
    vectors = Vectors([Table.of(zip(keys, range(3), strict=True), matrix)])
    senses = [[("river",), ("money",)], [("money",)], [("river",)]]
    lexicon = Lexicon.of(zip(keys, senses, strict=True))
    pruned = unlikely_senses(lexicon, vectors, sememe_table(lexicon, vectors), 1)
    lattice = Matcher(lexicon, pruned, "word", "en")(cut_words([Passage("bank", 0, (0, 4))], "en"))
    assert [lexicon.sememes_of(sense) for sense in lattice.senses] == [("money",)]


def test_a_spacy_model_that_is_not_installed_is_not_sought_on_the_hub():
    with pytest.raises(InputError, match="spacy download xx_core_news_md"):
        read_table("xx_core_news_md")
