"""What teachers see in texts: every plausible span, with its types and its probability."""

import hashlib
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import mean
from typing import Any

import msgspec

from eventspot.document import Document, Event, InputError
from eventspot.features.featurizer import Featurizer
from eventspot.features.tags import Label
from eventspot.runtime.bundled import find_model
from eventspot.runtime.decoding import events_of
from eventspot.runtime.detector import Detector, load, saved_featurizer
from eventspot.runtime.torch_scorer import default_device
from eventspot.training.card import public_name
from eventspot.training.distillation import foreign
from eventspot.training.distillation.cache import Scores, open_cache
from eventspot.training.examples import Guesses

_LEAST_LIKELY = 0.01
_TEXTS_PER_SAVE = 200
_SECONDS_PER_NOTE = 60
_MOST_SPELLED_OUT = 0.3
_SAMPLE = 50  # texts that show whether a teacher can read them


class Teacher:
    def __init__(self, model: str | Path) -> None:
        self.name = public_name(str(model))
        self._folder = find_model(model)
        manifest = self._folder.manifest
        self.lang: str = manifest.settings["lang"]
        self.labels: list[Label] = [tuple(label) for label in manifest.labels]
        self.types = {kind for label in self.labels for kind in label}
        self.threshold = manifest.threshold or 0.5  # a model that decodes one path has none
        self.description = (
            f"{self.name} ({manifest.settings.get('encoder', manifest.arch)}, {self.lang})"
        )

    def check_reads(self, lang: str, documents: Sequence[Document]) -> None:
        if lang == self.lang:
            return
        encoder = saved_featurizer(self._folder).encoder
        spread = documents[:: max(len(documents) // _SAMPLE, 1)]
        sample = " ".join(document.text[:200] for document in spread)
        if not encoder or encoder.spelled_out_share(sample) > _MOST_SPELLED_OUT:
            raise InputError(
                f"The teacher {self.name} reads {self.lang}, and the text is {lang}. To teach "
                "across languages, train one with --encoder FacebookAI/xlm-roberta-base. If the "
                f"text is in {self.lang} after all, pass --lang {self.lang}."
            )

    def _detector(self, student: Featurizer, threads: int, device: str | None) -> Detector:
        transformer = self._folder.manifest.arch == "transformer"
        own = load(self._folder.path, threads, device or default_device(transformer))
        featurizer = own.featurizer
        if student.reading.lang != self.lang:
            # It cuts the text into that language's words, so a trigger leaves its particles out.
            reading = msgspec.structs.replace(featurizer.reading, lang=student.reading.lang)
            featurizer = replace(featurizer, reading=reading, folding=student.folding)
        decoder = own.decoder.by_label()
        return Detector(featurizer, own.scorer, decoder, threshold=_LEAST_LIKELY, threads=threads)

    def scores(
        self,
        documents: Sequence[Document],
        student: Featurizer,
        *,
        cache: Path,
        threads: int,
        device: str | None,
        note: Callable[[str], None],
    ) -> list[Scores]:
        manifest = self._folder.manifest
        identity = [manifest.files, manifest.calibration, student.reading.lang, _LEAST_LIKELY]
        key = hashlib.sha256(msgspec.msgpack.encode(identity)).hexdigest()[:16]
        with open_cache(cache, key) as saved:
            new = [document for document in documents if document not in saved]
            note(f"{self.name}: {len(new):,} texts to score, {len(documents) - len(new):,} cached.")
            found = self._detector(student, threads, device).pipe(new) if new else iter(())
            done, noted = 0, time.monotonic()
            while chunk := list(islice(found, _TEXTS_PER_SAVE)):
                saved.put(
                    (d, [(e.start, e.end, int(e.type), e.score or 0.0) for e in d.events])
                    for d in chunk
                )
                done += len(chunk)
                if time.monotonic() - noted > _SECONDS_PER_NOTE:
                    note(f"{self.name}: {done:,} of {len(new):,}")
                    noted = time.monotonic()
            return [saved[document] for document in documents]


def consult(
    teachers: Sequence[Teacher], documents: Sequence[Document], student: Featurizer, **running: Any
) -> tuple[list[Guesses], float]:
    """What the teachers together see in each document, and the threshold for their events."""
    guesses = _averaged(teachers, [one.scores(documents, student, **running) for one in teachers])
    if all(teacher.lang == student.reading.lang for teacher in teachers):
        return guesses, mean(teacher.threshold for teacher in teachers)
    texts = [document.text.translate(student.folding) for document in documents]
    return foreign.focused(texts, guesses), foreign.THRESHOLD


def _averaged(teachers: Sequence[Teacher], scores: Sequence[Sequence[Scores]]) -> list[Guesses]:
    """For each text, the mean over the teachers that know a span's types."""
    voters = {
        label: sum(other.types.issuperset(label) for other in teachers)
        for teacher in teachers
        for label in teacher.labels
    }
    guesses = []
    for opinions in zip(*scores, strict=True):
        own: Guesses = defaultdict(float)
        for teacher, spans in zip(teachers, opinions, strict=True):
            for start, end, number, chance in spans:
                label = teacher.labels[number]
                own[start, end, label] += chance / voters[label]
        guesses.append(own)
    return guesses


def likely_events(text: str, guesses: Guesses, threshold: float) -> list[Event]:
    """What the teachers together would detect."""
    by_type: dict[tuple[int, int, str], float] = defaultdict(float)
    for (start, end, label), chance in guesses.items():
        for kind in label:
            by_type[start, end, kind] += chance
    return events_of(text, [(*key, min(p, 1.0)) for key, p in by_type.items() if p >= threshold])
