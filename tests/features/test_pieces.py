"""Windows of word pieces: every unit is found in one, with context, however long the text."""

from dataclasses import replace

import numpy as np
import pytest
from tokenizers import Tokenizer

from eventspot.features.featurizer import Featurizer, Reading
from eventspot.models.encoders import fetch_encoder
from eventspot.text.folding import Folding
from eventspot.text.passages import Passage


@pytest.fixture(scope="module")
def encoder(tiny_encoder):
    return fetch_encoder(str(tiny_encoder))[0]


def batch_of(encoder, texts, lang="en", unit="word"):
    featurizer = replace(Featurizer(Reading(lang=lang, unit=unit), Folding()), encoder=encoder)
    return featurizer([Passage(text, 0, (0, len(text))) for text in texts])


def end_pieces(encoder, batch):
    ids = np.concatenate(batch.pieces.windows)[batch.piece_rows].tolist()
    return [tuple(map(Tokenizer.from_str(encoder.tokenizer).id_to_token, pair)) for pair in ids]


def test_a_word_is_its_first_and_last_piece(encoder):
    batch = batch_of(encoder, ["Rebels  attacked\tParis.", "", "sold"])
    firsts, lasts = zip(*end_pieces(encoder, batch), strict=True)
    assert firsts == ("Rebels", "attack", "Paris", ".", "sold")
    assert lasts == ("Rebels", "##ed", "Paris", ".", "sold")


@pytest.mark.parametrize("length", [1, 29, 30, 31, 46, 47, 200])
def test_every_character_of_a_long_text_is_read_with_context(encoder, length):
    text = ("甲公司宣布收购乙公司全部股权" * 20)[:length]
    batch = batch_of(encoder, [text, text], "zh", "character")
    assert "".join(first for first, _ in end_pieces(encoder, batch)) == text * 2
    sizes = [len(window) for window in batch.pieces.windows]
    assert max(sizes) <= encoder.longest == 32
    ends = np.cumsum(sizes)
    for place, row in enumerate(batch.piece_rows[:length, 0]):
        window = np.searchsorted(ends, row, "right")
        before, after = row - (ends[window] - sizes[window]) - 1, ends[window] - row - 2
        assert before >= min(place, 7)
        assert after >= min(length - 1 - place, 7)


def test_the_encoders_own_marks_in_a_text_are_only_text(encoder):
    [window] = batch_of(encoder, ["[SEP] [CLS]"], "zh", "character").pieces.windows
    assert not {2, 3} & set(window[1:-1].tolist())


def test_repeats_link_each_mention_to_its_neighbours_within_a_passage(encoder):
    batch = batch_of(encoder, ["sold A sold B sold", "sold C"])
    links = [[batch.repeated[n] if n else None for n in own] for own in batch.mention_links]
    alone = [None, None]
    assert links == [[None, 2], alone, [0, 4], alone, [2, None], alone, alone]
