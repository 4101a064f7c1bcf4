"""The one path from text to events: sentences, features, scores, events."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from eventspot.document import Document, EventspotError, InputError
from eventspot.features.featurizer import Featurizer, Reading
from eventspot.features.tags import Tags
from eventspot.formats import as_documents
from eventspot.models.architectures import architecture
from eventspot.runtime.bundled import find_model
from eventspot.runtime.decoding import Candidate, Decoder, events_of
from eventspot.runtime.explanation import Explanation, explain
from eventspot.runtime.folder import FEATURES, WEIGHTS, ModelFolder
from eventspot.runtime.parallel import ordered_map, thread_count
from eventspot.runtime.proposals import decoder_for
from eventspot.runtime.scorers import LatticeScorer, Scorer, cpu_scorer
from eventspot.runtime.weights import restored
from eventspot.text.passages import Passage
from eventspot.text.scripts import ScriptCheck

Text = str | Document | Mapping[str, Any]
OnError = Callable[[Document, InputError], None]

# In characters. A thread takes a chunk, sorts it by length, and scores it batch by batch. Chunks
# start small, so that the first results come at once and a short list still uses every core.
_FIRST_CHUNK, _CHUNK, _BATCH = 1_000, 32_000, 4_000
_DOCUMENT_COST = 10


@dataclass(slots=True)
class _Job:
    document: Document
    error: InputError | None = None
    candidates: list[Candidate] = field(default_factory=list)


@dataclass(slots=True)
class _Chunk:
    passages: list[Passage] = field(default_factory=list)
    owners: list[_Job] = field(default_factory=list)
    finished: list[_Job] = field(default_factory=list)  # their last passage is in this chunk
    size: int = 0
    failure: Exception | None = None  # raised by the input, after these documents


class Detector:
    """Finds events. Get one from `eventspot.load`. Threads may share it."""

    def __init__(
        self,
        featurizer: Featurizer,
        scorer: Scorer,
        decoder: Decoder,
        *,
        threshold: float,
        scripts: Sequence[str] = (),
        threads: int | None = None,
    ) -> None:
        self.featurizer, self.scorer, self.decoder = featurizer, scorer, decoder
        self.threshold = threshold
        self.scripts = scripts
        self.threads = thread_count(threads)
        self._script_check = ScriptCheck(scripts) if scripts else None

    @property
    def lang(self) -> str:
        return self.featurizer.reading.lang

    @property
    def types(self) -> list[str]:
        return list(self.decoder.tags.types)

    @property
    def explains(self) -> bool:
        return isinstance(self.scorer, LatticeScorer)

    def __call__(self, text: Text, threshold: float | None = None) -> Document:
        [document] = self.pipe([text], threshold)
        return document

    def pipe(
        self, texts: Iterable[Text], threshold: float | None = None, on_error: OnError | None = None
    ) -> Iterator[Document]:
        """Yields a document for each text, lazily and in order.

        A text in a script that the model does not know raises `InputError`. With `on_error`, it is
        passed to that function and skipped.
        """
        threshold = self.threshold if threshold is None else threshold
        if not 0 <= threshold <= 1:
            raise InputError(f"The threshold must lie between 0 and 1, not at {threshold}.")
        if isinstance(texts, str | Document | Mapping):
            raise InputError("pipe takes many texts. For one, call the detector itself.")
        return self._documents(texts, threshold, on_error)

    def explain(
        self, text: Text, threshold: float | None = None, words: Iterable[str] = ()
    ) -> Explanation:
        """The lattice over each trigger, and over each of `words` wherever it stands."""
        if not isinstance(self.scorer, LatticeScorer):
            raise InputError(
                "Only a model with a lattice has senses to explain. Use a tlnn model, such as "
                "zh-finance, on the CPU."
            )
        return explain(self(text, threshold), words, self.featurizer, self.scorer)

    def _documents(
        self, texts: Iterable[Text], threshold: float, on_error: OnError | None
    ) -> Iterator[Document]:
        work = functools.partial(self._detect, threshold=threshold)
        for chunk, found in ordered_map(work, self._chunks(texts), self.threads):
            for job, candidates in zip(chunk.owners, found, strict=True):
                job.candidates += candidates
            for job in chunk.finished:
                if job.error is None:
                    events = events_of(job.document.text, job.candidates, self.decoder.overlapping)
                    yield msgspec.structs.replace(job.document, events=events)
                elif on_error:
                    on_error(job.document, job.error)
                else:
                    raise job.error
            if chunk.failure:
                raise chunk.failure

    def _chunks(self, texts: Iterable[Text]) -> Iterator[_Chunk]:
        chunk, room = _Chunk(), self._first_room(texts)
        try:
            for text in texts:
                job = self._job(text)
                passages = self.featurizer.split(job.document)
                for passage in () if job.error else passages:
                    if chunk.size >= room:
                        yield chunk
                        chunk, room = _Chunk(), min(room * 3 // 2, _CHUNK)
                    chunk.passages.append(passage)
                    chunk.owners.append(job)
                    chunk.size += len(passage.text)
                chunk.finished.append(job)
                chunk.size += _DOCUMENT_COST
                if chunk.size >= 2 * room:  # documents with no passages
                    yield chunk
                    chunk = _Chunk()
        except Exception as failure:
            chunk.failure = failure
        if chunk.size or chunk.failure:
            yield chunk

    def _first_room(self, texts: Iterable[Text]) -> int:
        """A short list is cut into one chunk for each thread, as every chunk has a fixed cost."""
        if not isinstance(texts, list) or len(texts) > _CHUNK // _DOCUMENT_COST:
            return _FIRST_CHUNK
        plain = (getattr(text, "text", text) for text in texts)
        size = sum(len(text) + _DOCUMENT_COST for text in plain if isinstance(text, str))
        return min(max(size // self.threads, _FIRST_CHUNK), _CHUNK)

    def _job(self, text: Text) -> _Job:
        document = as_document(text)
        script = self._script_check and self._script_check.foreign_script(document.text)
        if not script:
            return _Job(document)
        name = repr(document.text[:30]) + (f" ({document.id})" if document.id is not None else "")
        problem = (
            f"The text {name} is in {script} script, but this model ({self.lang}) reads "
            f"{' and '.join(self.scripts)}. Choose a model for its language (`eventspot models`)."
        )
        return _Job(document, InputError(problem))

    def _detect(self, chunk: _Chunk, threshold: float) -> tuple[_Chunk, list[list[Candidate]]]:
        found: list[list[Candidate]] = [[] for _ in chunk.passages]
        for group in by_length([len(passage.text) for passage in chunk.passages], _BATCH):
            passages = [chunk.passages[n] for n in group]
            batch = self.featurizer(passages)
            if batch.units.bounds[-1]:
                decoded = self.decoder(self.scorer(batch), batch.units, passages, threshold)
                for n, candidates in zip(group, decoded, strict=True):
                    found[n] = candidates
        return chunk, found


def by_length(lengths: Sequence[int], room: int) -> Iterator[list[int]]:
    """Groups of like length, each filling about `room` when padded to its longest."""
    order = sorted(range(len(lengths)), key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(order):
        count = max(room // max(lengths[order[start]], 1), 1)
        yield order[start : start + count]
        start += count


def as_document(text: Text) -> Document:
    if isinstance(text, str):
        return Document(text)
    if isinstance(text, Document) and isinstance(text.text, str):
        if text.sentences is None and text.tokens is None:
            return text
        text = msgspec.structs.replace(text, events=[])
    elif isinstance(text, Mapping):
        text = {**text, "events": []}
    else:
        raise InputError(f"Expected a string, a Document or a record, not {type(text).__name__}.")
    return next(as_documents([text]))


def load(
    model: str | Path,
    threads: int | None = None,
    device: str = "cpu",
    *,
    revision: str | None = None,
) -> Detector:
    """Opens a bundled model by name, a model folder, or a Hugging Face repository at a branch, tag
    or commit. A device other than `cpu` needs PyTorch."""
    threads = thread_count(threads)
    folder = find_model(model, revision)
    try:
        return _detector(folder, threads, device)
    except (EventspotError, OSError):
        raise
    except Exception as error:  # checksums guard the files, so the manifest disagrees with them
        raise folder.damaged(f"{type(error).__name__}: {error}") from error


def saved_featurizer(folder: ModelFolder) -> Featurizer:
    reading = msgspec.convert(folder.manifest.settings, Reading)
    return Featurizer.from_arrays(reading, folder.arrays(FEATURES))


def _detector(folder: ModelFolder, threads: int, device: str) -> Detector:
    manifest = folder.manifest
    featurizer, tags = saved_featurizer(folder), Tags(manifest.labels)
    weights = restored(folder.arrays(WEIGHTS))
    transitions = weights["crf.transitions"]
    if len(transitions) != len(tags) + 1:
        raise folder.damaged("its labels do not fit its weights")
    if device == "cpu":
        scorer = cpu_scorer(folder, weights, featurizer)
    else:
        architecture(manifest.arch)  # names the missing extra, if PyTorch is not there
        from eventspot.models.network import Sizes
        from eventspot.runtime.torch_scorer import TorchScorer, saved_network

        scorer = TorchScorer(saved_network(manifest, Sizes.of(featurizer, tags), weights), device)
    decoder = decoder_for(manifest.arch, manifest.settings, tags, transitions)
    decoder.calibration = manifest.calibration
    return Detector(
        featurizer,
        scorer,
        decoder,
        threshold=manifest.threshold,
        scripts=manifest.scripts,
        threads=threads,
    )
