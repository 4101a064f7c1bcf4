"""Reads pretrained vectors from the files and packages that hold them."""

import gzip
import importlib.util
import io
import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np

from eventspot.document import InputError, MissingExtraError
from eventspot.kernels.jit import Floats
from eventspot.lexicon.hugging_face import load_encoder
from eventspot.lexicon.vectors import CONTINUATION, Table

_FILE_SUFFIXES = (".txt", ".vec", ".bin", ".gz", ".emb", ".zip")
_SPACY_NAME = re.compile(r"[a-z]{2,3}_[a-z]+_[a-z]+_(sm|md|lg|trf)")
_READING_SPACY = "Reading a spaCy model"
_KINDS = "a word2vec, GloVe or fastText .vec file, a spaCy model, or a Hugging Face encoder"


def read_table(source: str | Path) -> Table:
    path = Path(source)
    if path.is_file():
        return _read_file(path)
    if (path / "vocab" / "vectors").is_file() or _is_spacy_package(str(source)):
        return _read_spacy(source)
    if (isinstance(source, Path) and not path.is_dir()) or path.suffix in _FILE_SUFFIXES:
        raise InputError(f"{source}: no such file. Vectors come from {_KINDS}.")
    if _SPACY_NAME.fullmatch(str(source)) and not path.is_dir():
        if not importlib.util.find_spec("spacy"):
            raise MissingExtraError(_READING_SPACY, "spacy")
        raise InputError(f"{source} is not installed. Run: python -m spacy download {source}")
    return _read_encoder(str(source))


def _is_spacy_package(name: str) -> bool:
    spec = importlib.util.find_spec(name) if name.isidentifier() else None
    return bool(spec and spec.origin and Path(spec.origin).with_name("meta.json").is_file())


def read_rows(path: Path) -> tuple[list[str], Floats]:
    """A vector file's keys and numbers, as they stand."""
    keys, numbers = [], bytearray()
    try:
        with gzip.open(path) if path.suffix == ".gz" else path.open("rb") as stream:
            if ".bin" in path.suffixes:
                rows = _binary_rows(path, stream)
            else:
                rows = _text_rows(path, io.TextIOWrapper(stream, "utf-8-sig"))
            for key, vector in rows:
                keys.append(key)
                numbers += vector.tobytes()
    except UnicodeDecodeError:
        raise InputError(
            f"{path}: not UTF-8 text. Save it as UTF-8, or, if it is in "
            "word2vec's binary format, end its name with .bin."
        ) from None
    except (gzip.BadGzipFile, EOFError) as error:
        raise InputError(f"{path}: damaged gzip file ({error}). Download it again.") from None
    if not keys:
        raise InputError(f"{path}: holds no vectors. Give {_KINDS}.")
    matrix = np.frombuffer(numbers, np.float32).reshape(len(keys), -1)
    if not (finite := np.isfinite(matrix).all(1)).all():
        raise InputError(
            f"{path}: the vector of {keys[finite.argmin()]!r} is not finite. Remove it."
        )
    return keys, matrix


def _read_file(path: Path) -> Table:
    keys, matrix = read_rows(path)
    return Table.of(zip(keys, range(len(keys)), strict=True), matrix)


def _header(fields: list[str] | list[bytes]) -> tuple[int, int] | None:
    if len(fields) == 2 and all(f.isascii() and f.isdigit() and len(f) < 19 for f in fields):
        return int(fields[0]), int(fields[1])
    return None


def _text_rows(path: Path, stream: io.TextIOBase) -> Iterator[tuple[str, Floats]]:
    # A key may be a no-break or ideographic space, so only plain spaces and tabs separate fields.
    split = (line.rstrip("\n").replace("\t", " ").split(" ") for line in stream)
    lines = ((n, fields) for n, raw in enumerate(split, 1) if (fields := list(filter(None, raw))))
    first = next(lines, None)
    if first is None:
        return
    header = _header(first[1])
    width, count = header[1] if header else len(first[1]) - 1, 0
    for number, fields in lines if header else chain([first], lines):
        try:
            vector = np.array(fields[-width:], np.float32)
            # GloVe has a few keys with spaces, but a number there means a row that is too long.
            if not 0 < width < len(fields) or (
                len(fields) > width + 1 and _is_float(fields[-width - 1])
            ):
                raise ValueError
        except ValueError:
            raise InputError(
                f"{path}, line {number}: expected a word and {width or 'its'} numbers, separated "
                "by spaces. Mend or remove the line."
            ) from None
        count += 1
        yield " ".join(fields[:-width]), vector
    if header and count != header[0]:
        raise InputError(
            f"{path}, line {first[0]}: promises {header[0]:,} vectors, but {count:,} follow. "
            "Get the whole file, or correct that number."
        )


def _is_float(field: str) -> bool:
    return "." in field and field.strip("+-.eE0123456789") == "" and field.strip(".") != ""


def _binary_rows(path: Path, stream: io.BufferedIOBase) -> Iterator[tuple[str, Floats]]:
    header = _header(stream.readline(64).split())
    if not header or not header[1]:
        raise InputError(
            f"{path}: not in word2vec's binary format. For fastText, give the .vec file."
        )
    count, size = header[0], 4 * header[1]
    buffer, at = b"", 0
    for number in range(count):
        while (space := buffer.find(b" ", at)) < 0 or len(buffer) <= space + size:
            if not (more := stream.read(1 << 20)):
                raise InputError(
                    f"{path}: ends after {number:,} of its {count:,} vectors. Get the whole file."
                )
            buffer, at = buffer[at:] + more, 0
        key = buffer[at:space].lstrip(b"\n").decode()
        yield key, np.frombuffer(buffer, "<f4", header[1], space + 1)
        at = space + 1 + size


def _read_spacy(source: str | Path) -> Table:
    try:
        import spacy
    except ImportError:
        raise MissingExtraError(_READING_SPACY, "spacy") from None
    folder = Path(source)
    if not folder.is_dir():
        package = spacy.util.get_package_path(str(source))
        folder = next(package.glob("*/vocab")).parent
    # The vocabulary alone, because a whole pipeline may need a tokenizer that is not installed.
    vocab = spacy.vocab.Vocab().from_disk(folder / "vocab", exclude=["lookups"])
    if not vocab.vectors.key2row:
        raise InputError(f"{source} has no word vectors. Choose a spaCy model ending in md or lg.")
    keys = ((vocab.strings[key], row) for key, row in vocab.vectors.key2row.items())
    return Table.of(keys, np.asarray(vocab.vectors.data))


def _read_encoder(name: str) -> Table:
    """The encoder's input table. A word's vector is then the mean of its pieces."""
    purpose = f"{name} is no file, folder or spaCy model here. Reading a Hugging Face encoder"
    tokenizer, model = load_encoder(name, purpose=purpose, remedy=f"Vectors come from {_KINDS}.")
    description = json.loads(tokenizer.backend_tokenizer.to_str())["model"]
    continuing, ending = (
        description.get("continuing_subword_prefix"),
        description.get("end_of_word_suffix"),
    )
    special = set(tokenizer.all_special_ids)
    keys = []
    for piece, row in sorted(tokenizer.get_vocab().items(), key=lambda item: item[1]):
        if row in special or piece.startswith("[unused"):
            continue
        if continuing:
            keys.append(
                (CONTINUATION * piece.startswith(continuing) + piece.removeprefix(continuing), row)
            )
        elif text := tokenizer.convert_tokens_to_string([piece]).strip():
            begins = piece.startswith(("▁", "Ġ")) or ending
            keys.append((text if begins else CONTINUATION + text, row))
    # A piece that only ever continues a word (most Chinese ones, in SentencePiece) may begin one.
    known = {key for key, _ in keys}
    keys += [
        (bare, row)
        for key, row in keys
        if len(bare := key.removeprefix(CONTINUATION)) == 1 and bare not in known
    ]
    return Table.of(keys, model.get_input_embeddings().weight.detach().numpy())
