"""However a lexicon or a vector file is damaged, it is read or refused with an `InputError`."""

from contextlib import suppress

import numpy as np
import pytest

from eventspot import InputError
from eventspot.lexicon.entries import Lexicon
from eventspot.lexicon.sources import read_lexicons
from eventspot.lexicon.vector_sources import read_table

LEXICONS = {
    "sat": "收 2 2 收受 商 1 停止\n买 1 1 买\n",
    "flat": "收购\n买 商\n公司\n场所 商\n",
    "openhownet": "NO.=000001\nW_C=收购\nG_C=V\nW_E=buy\nDEF={buy|买:domain={economy|经济}}\n\n",
    "omw": "# Title\tcmn\turl\tlicence\n00001740-v\tcmn:lemma\t呼吸\n00002-n\tcmn:lemma\t收+购\n",
    "sense_map": "收 收#1 收#2\n买 买#1\n",
    "terms": "收购\t买 商\t收集\n质押\n",
}


@pytest.mark.parametrize("format", LEXICONS)
def test_lexicons(mutants, tmp_path, format):
    path, read = tmp_path / "lexicon.txt", 0
    for mutant in mutants(LEXICONS[format]):
        path.write_text(mutant, "utf-8")
        with suppress(InputError):
            lexicon = Lexicon.of(read_lexicons([path], "zh", str))
            assert Lexicon.from_arrays(lexicon.to_arrays()).words == lexicon.words, mutant
            read += 1
    assert read


@pytest.mark.parametrize("name", ["a.vec", "a.bin"])
def test_vectors(mutants, tmp_path, name):
    text = "2 2\na 0.5 1.0\nb -1 2e-3\n" if name == "a.vec" else "2 1\na AAAA\nb BBBB\n"
    for mutant in [text, *mutants(text)]:
        (tmp_path / name).write_text(mutant, "utf-8")
        with suppress(InputError):
            assert np.isfinite(read_table(tmp_path / name).floats()).all(), mutant
