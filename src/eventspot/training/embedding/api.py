"""`eventspot.embed`: from raw text and a lexicon to a folder of vectors."""

import importlib.util
import os
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import msgspec

from eventspot import __version__
from eventspot.document import Document, InputError, MissingExtraError
from eventspot.features.featurizer import Featurizer
from eventspot.formats import as_documents, check_output, read
from eventspot.formats.outputs import atomic_folder
from eventspot.lexicon.entries import Lexicon
from eventspot.lexicon.sources.sense_keys import is_mapped, without_senses
from eventspot.lexicon.vectors import Vectors
from eventspot.models.settings import CommonSettings
from eventspot.runtime.parallel import thread_count
from eventspot.text.scripts import UNSPACED_LANGUAGES, guess_language, language_code
from eventspot.training.api import Note, Sources, listed, to_stderr
from eventspot.training.embedding.cutting import Cutter
from eventspot.training.embedding.folder import Embedding, is_embedding, write_folder
from eventspot.training.embedding.learner import Learner
from eventspot.training.embedding.progress import progress
from eventspot.training.embedding.settings import Settings
from eventspot.training.embedding.spool import Spool
from eventspot.training.embedding.workers import cut_all
from eventspot.training.start import blank_featurizer, overridden, read_entries, read_pretrained

Texts = str | Path | Iterable[str | Path | Document | Mapping[str, Any]]

BATCH_CHARACTERS = 100_000


def embed(
    texts: Texts,
    *,
    output: str | Path,
    lang: str | None = None,
    lexicon: Sources = (),
    vectors: Sources = (),
    settings: Mapping[str, Any] | None = None,
    seed: int = 0,
    overwrite: bool = False,
    threads: int | None = None,
    on_note: Note | None = to_stderr,
) -> Embedding:
    """Learns vectors, and saves them in a folder that `train` takes as its `vectors`.

    Args:
        texts: A path, or else strings of text, documents or `Path`s. They are read once.
        lang: By default recognised from the first texts.
        lexicon: Lexicons, merged. By default the bundled one, which `none` leaves out.
        vectors: Vectors to start from, joined side by side. By default none.
        settings: Changes such as `{"size": 50, "epochs": 10}`.
        seed: Repeats a run on one thread. Several threads update the vectors in no fixed order.
        on_note: Takes each line of progress. `None` for silence.
    """
    chosen = overridden(Settings(), settings or {})
    threads, output = thread_count(threads), Path(output)
    lexicons, sources = listed(lexicon), listed(vectors)
    if seed < 0:
        raise InputError("The seed must not be negative.")
    named = [texts] if isinstance(texts, str | Path) else []
    check_destination(output, overwrite, [*named, *lexicons, *sources])
    note = on_note or (lambda _: None)

    batches = _batches(_documents(texts, note))
    first = list(islice(batches, 2))
    if not first:
        raise InputError("There is no text to learn from.")
    lang = language_code(lang) if lang else guess_language(d.text for batch in first for d in batch)
    blank = _blank(lang)
    entries = _lexicon(lexicons, blank, note)
    start = _start(sources, lang, chosen.size)

    with atomic_folder(output) as draft, ExitStack() as stack:
        # Beside the output, as the usual temporary folder may be held in memory.
        kinds = ["words", "characters"] if lang in UNSPACED_LANGUAGES else ["words"]
        spools = [Spool(stack.enter_context(TemporaryFile(dir=draft))) for _ in kinds]
        cutter = Cutter(lang, blank.folding, entries.words)
        with closing(cut_all(cutter, chain(first, batches), threads)) as cut:
            for blocks in cut:
                for spool, block in zip(spools, blocks, strict=True):
                    spool.add(block)

        words = Learner(spools[0], chosen, seed=seed, lexicon=entries, start=start)
        runs = {"words": _run("words", words, spools[0], chosen, threads, on_note)}
        embedding = Embedding(words.words(), None, words.senses(), words.sememes())
        if chosen.senses and not embedding.senses:
            note("No sense vectors, as no common word has two senses. Give some with --lexicon.")
        for spool in spools[1:]:
            characters = Learner(spool, chosen, seed=seed, start=start, carried=_is_character)
            runs["characters"] = _run("characters", characters, spool, chosen, threads, on_note)
            embedding = embedding._replace(characters=characters.words())
        stack.close()
        used = msgspec.structs.asdict(chosen) | {"size": embedding.words.vectors.shape[1]}
        facts = {"lang": lang, "settings": used, "seed": seed, "text": runs, "version": __version__}
        write_folder(draft, embedding, entries, facts)
    return embedding


def check_destination(output: Path, overwrite: bool, inputs: Sequence[str | Path]) -> None:
    check_output(output, overwrite=overwrite, inputs=inputs, folder=True)
    if (
        output.exists()
        and not is_embedding(output)
        and (not output.is_dir() or any(output.iterdir()))
    ):
        raise InputError(f"{output} was not written by embed, so it stays. Choose another name.")


def _documents(texts: Texts, note: Note) -> Iterator[Document]:
    for item in [Path(texts)] if isinstance(texts, str | Path) else texts:
        if isinstance(item, os.PathLike):
            yield from read(item, lines=True, ignore_events=True, on_note=note)
        elif isinstance(item, str | Document):
            yield Document(item) if isinstance(item, str) else item
        else:
            yield from as_documents([item])


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        if document.text.strip():
            batch.append(Document(document.text, [], None, document.sentences, document.tokens))
            size += len(document.text)
        if size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _blank(lang: str) -> Featurizer:
    if lang == "zh" and not importlib.util.find_spec("opencc"):
        raise MissingExtraError("Learning Chinese vectors", "embed")
    unspaced = lang in UNSPACED_LANGUAGES
    return blank_featurizer(CommonSettings(lang=lang, unit="character" if unspaced else "word"))


def _lexicon(sources: Sequence[str | Path], blank: Featurizer, note: Note) -> Lexicon:
    entries = read_entries(sources, blank.reading.lang, note)
    if any(map(is_mapped, entries)):
        raise InputError(
            "A sense map has no sememes to learn from. Give HowNet or a wordnet as --lexicon."
        )
    return Lexicon.of((blank.entry_form(word), senses) for word, senses in entries)


def _start(sources: Sequence[str | Path], lang: str, size: int | None) -> Vectors | None:
    pretrained = read_pretrained(sources, lang) if sources else []
    start = Vectors([without_senses(given.table) for given in pretrained])
    if not start.tables:
        if set(map(str, sources)) - {"none"}:
            raise InputError(f"There are no bundled vectors for {lang}. Give others, or none.")
        return None
    if size and not len(start.tables) <= size <= start.width:
        raise InputError(
            f"The starting vectors have {start.width} dimensions, so size must lie between "
            f"{len(start.tables)} and {start.width}. Leave it out to keep them all."
        )
    return start.reduced(size or start.width)


def _is_character(form: str) -> bool:
    return len(form) == 1


def _run(
    kind: str, learner: Learner, spool: Spool, settings: Settings, threads: int, note: Note | None
) -> dict[str, int]:
    distinct, share = (
        len(learner.vocabulary.forms),
        learner.vocabulary.counts.sum() / max(spool.units, 1),
    )
    if distinct < 2:
        raise InputError(
            f"The text is too short: fewer than two of its {spool.units:,} {kind} occur "
            f"{settings.fewest} times. Give more text, or lower that with --set fewest=N."
        )
    started = time.monotonic()
    with progress(kind, learner.epochs * len(spool), note) as advance:
        learner.run(threads, advance)
    if note:
        note(
            f"Learned {distinct:,} {kind}, which cover {share:.0%} of the text's {spool.units:,}, "
            f"in {time.monotonic() - started:,.1f} s (epochs: {learner.epochs})."
        )
    return {"count": spool.units, "learned": distinct, "epochs": learner.epochs}
