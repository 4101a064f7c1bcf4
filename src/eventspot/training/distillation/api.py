"""`eventspot.distill`: from teachers and text to a fast model."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec

from eventspot.document import Document, InputError
from eventspot.formats import read
from eventspot.runtime.detector import Detector, as_document, load
from eventspot.runtime.evaluation import Corpus
from eventspot.text.scripts import language_code
from eventspot.training.api import Note, Sources, check_run, labelled_corpus, listed, to_stderr
from eventspot.training.corpus import HELD_OUT, hold_out, sentences_of
from eventspot.training.distillation.cache import default_cache
from eventspot.training.distillation.lessons import (
    held_out_places,
    new_sentences,
    types_of,
    with_gold,
)
from eventspot.training.distillation.variants import variants as make_variants

STUDENTS = ("tlnn", "hnn")


def distill(
    teachers: Sources,
    corpus: Corpus | None = None,
    dev: Corpus | None = None,
    *,
    output: str | Path,
    raw: Corpus | Iterable[str] | None = None,
    variants: int = 0,
    gold_share: float = 0.5,
    cache: str | Path | None = None,
    arch: str | None = None,
    lang: str | None = None,
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    vectors: Sources = (),
    lexicon: Sources = (),
    init: str | Path | None = None,
    about: str = "",
    command: str = "",
    overwrite: bool = False,
    resume: bool = False,
    threads: int | None = None,
    device: str | None = None,
    on_note: Note | None = to_stderr,
) -> Detector:
    """Trains a TLNN or an HNN on teachers' scores, saves it in `output`, and returns its detector.

    Args:
        teachers: One model or several, whose scores are averaged.
        corpus: Labelled data: a path, or documents.
        dev: By default a tenth of the corpus, or else of the raw text as the teachers label it.
        raw: Unlabelled text: a path, documents or strings.
        variants: How many made-up sentences the teachers label for each labelled one.
        gold_share: On labelled data, the weight of its labels against the teachers' scores.
        cache: The folder for the teachers' scores. By default the user's cache folder.

    The other arguments are those of `train`.
    """
    output, note = Path(output), on_note or (lambda _: None)
    threads = check_run(output, seed, threads, device, overwrite=overwrite, resume=resume)
    from eventspot.training.distillation.teachers import Teacher, consult, likely_events
    from eventspot.training.loop import fit
    from eventspot.training.plan import Request, plan, resolved_settings
    from eventspot.training.start import blank_featurizer

    panel = [Teacher(model) for model in listed(teachers)]
    labelled: Sequence[Document] = [] if corpus is None else labelled_corpus(corpus, "the corpus")
    given_dev = None if dev is None else labelled_corpus(dev, "dev")
    texts = [] if raw is None else _raw_documents(raw)
    _check_material(panel, labelled, texts, variants, gold_share)
    request = Request(
        documents=[*labelled, *texts],
        arch=arch,
        lang=lang and language_code(lang),
        seed=seed,
        changes=settings or {},
        vectors=listed(vectors),
        lexicons=listed(lexicon),
        init=init,
        facts={},
    )
    arch, chosen = resolved_settings(request)
    if arch not in STUDENTS:
        raise InputError(f"A student is a {' or an '.join(STUDENTS)}, not {arch}.")
    lang = chosen.lang
    for teacher in panel:
        teacher.check_reads(lang, request.documents)
    _check_types({kind for teacher in panel for kind in teacher.types}, types_of(labelled), note)

    held: Sequence[Document] = given_dev or []
    scored_on = "the dev set"
    if not held:
        labelled, held = hold_out(labelled, lang)
        scored_on = HELD_OUT
    sentences = [sentence for document in labelled for sentence in sentences_of(document, lang)]
    known = [*sentences, *(part for document in held for part in sentences_of(document, lang))]
    texts = new_sentences(texts, known, lang)
    made_up = new_sentences(make_variants(sentences, lang, variants), known, lang)

    documents = [*labelled, *texts, *made_up]
    folder = Path(cache) if cache else default_cache()
    student = blank_featurizer(chosen)
    guesses, threshold = consult(
        panel, documents, student, cache=folder, threads=threads, device=device, note=note
    )
    for n, document in enumerate(documents):
        if n < len(labelled):
            guesses[n] = with_gold(guesses[n], document, gold_share)
        else:
            events = likely_events(document.text, guesses[n], threshold)
            documents[n] = msgspec.structs.replace(document, events=events)
    if not types_of(documents):
        raise InputError("The teachers find no events in this text. Give more, or other, --raw.")

    if not held:
        places = {len(labelled) + n for n in held_out_places(len(texts))}
        if types_of(aside := [documents[n] for n in sorted(places)]):
            held, scored_on = aside, "held-out raw text, model-labelled by the teachers"
            note(f"With no labelled dev set, dev F1 is agreement on {len(held):,} raw sentences.")
            documents = [d for n, d in enumerate(documents) if n not in places]
            guesses = [own for n, own in enumerate(guesses) if n not in places]
    facts = {
        "about": about,
        "command": command,
        "teachers": [teacher.description for teacher in panel],
        "model_labelled": len(documents) - len(labelled),
    }
    request = replace(
        request,
        documents=documents,
        guesses=guesses,
        labels=[label for teacher in panel for label in teacher.labels],
        dev=held or documents,
        dev_name=scored_on,
        lang=lang,
        facts=facts,
    )
    fit(plan(request, note), output, resume=resume, device=device, threads=threads, note=on_note)
    return load(output.resolve(), threads, device or "cpu")


def _raw_documents(raw: Corpus | Iterable[str]) -> list[Document]:
    if isinstance(raw, str | os.PathLike):
        return list(read(raw, ignore_events=True))
    return [as_document(text) for text in raw]


def _check_material(
    teachers: Sequence[object],
    labelled: Sequence[Document],
    raw: Sequence[Document],
    variants: int,
    gold_share: float,
) -> None:
    if not teachers:
        raise InputError("Name at least one model with --teacher.")
    if not labelled and not any(document.text.strip() for document in raw):
        raise InputError("There is no text to learn from. Give a labelled corpus, --raw, or both.")
    if variants < 0 or (variants and not labelled):
        raise InputError("--variants takes 0 or more, and needs a labelled corpus to vary.")
    if not 0 <= gold_share <= 1:
        raise InputError(f"--gold-share must lie between 0 and 1, not at {gold_share}.")


def _check_types(taught: set[str], labelled: set[str], note: Note) -> None:
    if labelled and not labelled & taught:
        raise InputError(
            f"The teachers know none of the corpus's types, such as {min(labelled)!r}. Train a "
            "teacher on this corpus first, with `eventspot train --encoder NAME`."
        )
    if unknown := sorted(labelled - taught):
        note(f"No teacher knows these types, so raw text cannot help: {', '.join(unknown[:10])}")
