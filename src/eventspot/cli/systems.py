"""Gets the predictions that `evaluate` scores, from a file or a model, selected as the gold was."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from eventspot.cli.console import note
from eventspot.cli.progress import with_progress
from eventspot.cli.reading import Reading
from eventspot.document import Document, InputError
from eventspot.formats.selection import Selection, listing
from eventspot.runtime.evaluation import predict
from eventspot.scoring import Evaluation
from eventspot.scoring.scorers import scorer_named

# Ids and types are applied after reading, since predictions need not hold every one listed.
_NOT_FOR_PREDICTIONS = ("ids", "types", "text_column", "gold")


@dataclass
class Systems:
    gold: list[Document]
    scorer: str
    reading: Reading
    format: str | None
    encoding: str | None
    threads: int | None
    device: str

    def evaluate(
        self,
        system: Path | str,
        threshold: float | None = None,
        lang: str | None = None,
        **more: Any,
    ) -> Evaluation:
        """A path is a file of predictions, and a string names a model."""
        if isinstance(system, Path):
            predicted = self._read(system)
        else:
            from eventspot.runtime.detector import load

            detector = load(system, threads=self.threads, device=self.device)
            predicted, threshold = predict(detector, self.gold, threshold, with_progress)
            lang = lang or detector.lang
            self._note_unknown_types(system, detector.types)
        if self.reading.types:
            wanted = Selection(types=self._listed_types()).wants_type
            predicted = [_with_types(wanted, document) for document in predicted]
        try:
            return Evaluation(self.gold, predicted, self.scorer, threshold, lang=lang, **more)
        except InputError as error:
            raise InputError(f"{system}: {error}") from None

    def _read(self, path: Path) -> list[Document]:
        options: dict[str, Any] = dict.fromkeys(_NOT_FOR_PREDICTIONS)
        options |= {"format": self.format, "encoding": self.encoding or self.reading.encoding}
        try:
            predicted = list(self.reading.read(path, labelled=True, **options))
        except InputError as error:
            if self.reading.encoding and not self.encoding:
                hint = "If only the gold has that encoding, add --predictions-encoding utf-8."
                raise InputError(f"{error} It was read as {options['encoding']}. {hint}") from None
            raise
        if self.reading.ids is None:
            return predicted
        selected = {str(document.id) for document in self.gold}
        return [one for one in predicted if one.id is None or str(one.id) in selected]

    def _listed_types(self) -> list[str]:
        if file := self.reading.types_file:
            return file.read_text(encoding="utf-8-sig", errors="replace").splitlines()
        return self.reading.type_names

    def _note_unknown_types(self, model: str, known: list[str]) -> None:
        key = scorer_named(self.scorer).type_key
        keys = set(map(key, known))
        types = dict.fromkeys(event.type for document in self.gold for event in document.events)
        if unknown := [name for name in types if key(name) not in keys]:
            note(f"{model} cannot predict {len(unknown):,} of the gold's types: {listing(unknown)}")


def _with_types(wanted: Callable[[str], bool], document: Document) -> Document:
    events = [event for event in document.events if wanted(event.type)]
    return msgspec.structs.replace(document, events=events)
