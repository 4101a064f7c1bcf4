"""`eventspot.train`: from a corpus to a model folder."""

import importlib.util
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from eventspot.document import Document, InputError, MissingExtraError
from eventspot.formats import as_documents
from eventspot.formats.splits import require_one_split
from eventspot.runtime.detector import Detector, load
from eventspot.runtime.evaluation import Corpus, read_labelled
from eventspot.runtime.parallel import thread_count
from eventspot.text.scripts import language_code
from eventspot.training.checkpoint import check_folder

Sources = str | Path | Sequence[str | Path]
Note = Callable[[str], None]


def to_stderr(message: str) -> None:
    print(message, file=sys.stderr)


def train(
    corpus: Corpus,
    dev: Corpus | None = None,
    *,
    output: str | Path,
    arch: str | None = None,
    encoder: str | Path | None = None,
    lang: str | None = None,
    preset: str = "default",
    seed: int = 0,
    settings: Mapping[str, Any] | None = None,
    vectors: Sources = (),
    lexicon: Sources = (),
    init: str | Path | None = None,
    background: Corpus | None = None,
    about: str = "",
    command: str = "",
    overwrite: bool = False,
    resume: bool = False,
    threads: int | None = None,
    device: str | None = None,
    on_note: Note | None = to_stderr,
) -> Detector:
    """Trains a model, saves it in `output`, and returns its detector.

    Args:
        corpus: A path, or documents. For a file that needs options, pass `eventspot.read(...)`.
        dev: Chooses the epoch and threshold. By default a tenth of the corpus.
        arch: By default the best for the language.
        encoder: A Hugging Face encoder to fine-tune: a repository, or a folder.
        lang: By default recognised from the text.
        preset: `default`, or `paper` for the published settings.
        settings: Changes to the preset, such as `{"epochs": 10}`.
        vectors: Pretrained vectors, joined side by side. `default` and `none` are sources too.
        lexicon: Lexicons, merged. `default` and `none` are sources too.
        init: A model to fine-tune. It brings its own architecture, vectors and lexicon.
        background: Text to learn as event-free, to cut false alarms.
        about: The data's source and terms, for the model card.
        command: How the model was made, for the model card.
        device: By default the CPU, or a GPU for a transformer if there is one.
        on_note: Takes each line of progress. `None` for silence.
    """
    output = Path(output)
    if (encoder or arch == "transformer") and not importlib.util.find_spec("transformers"):
        raise MissingExtraError("Training a transformer", "transformers")
    threads = check_run(output, seed, threads, device, overwrite=overwrite, resume=resume)
    from eventspot.training.loop import fit
    from eventspot.training.plan import Request, plan

    if encoder is not None:
        if arch not in (None, "transformer"):
            raise InputError(f"--encoder trains a transformer, not {arch}. Leave out one of them.")
        if init is not None:
            raise InputError("A model given with --init brings its encoder. Leave out --encoder.")
        arch, settings = "transformer", {**(settings or {}), "encoder": str(encoder)}
    request = Request(
        documents=labelled_corpus(corpus, "the corpus"),
        dev=None if dev is None else labelled_corpus(dev, "dev"),
        background=[] if background is None else list(as_documents(background)),
        arch=arch,
        lang=lang and language_code(lang),
        preset=preset,
        seed=seed,
        changes=settings or {},
        vectors=listed(vectors),
        lexicons=listed(lexicon),
        init=init,
        facts={"about": about, "command": command},
    )
    run = plan(request, on_note or (lambda _: None))
    fit(run, output, resume=resume, device=device, threads=threads, note=on_note)
    return load(output.resolve(), threads, device or "cpu")


def check_run(
    output: Path,
    seed: int,
    threads: int | None,
    device: str | None,
    *,
    overwrite: bool,
    resume: bool,
) -> int:
    """What can be refused before any data is read. Returns the number of threads."""
    if not all(map(importlib.util.find_spec, ("torch", "onnx", "opencc", "simplemma"))):
        raise MissingExtraError("Training", "train")
    from eventspot.runtime.torch_scorer import usable_device

    usable_device(device or "cpu")
    if not 0 <= seed < 2**32:
        raise InputError(f"The seed must lie between 0 and {2**32 - 1}.")
    check_folder(output, overwrite=overwrite, resume=resume)
    return thread_count(threads)


def labelled_corpus(corpus: Corpus, role: str) -> list[Document]:
    name = role
    if isinstance(corpus, str | os.PathLike):
        name = os.fspath(corpus)
        require_one_split(Path(corpus))
    documents = read_labelled(corpus, role)
    if not any(document.events for document in documents):
        raise InputError(f"There are no events in {name}. Training needs labelled triggers.")
    if not all(document.has_text for document in documents):
        raise InputError(f"{name} has offsets but no text. Name the source texts with --texts.")
    return documents


def listed(sources: Sources) -> list[str | Path]:
    return [sources] if isinstance(sources, str | Path) else list(sources)
