"""Everything that is known about one system on one corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import msgspec

from eventspot.document import Document, InputError
from eventspot.scoring.analyses import Analysis, by_novelty, by_polysemy, by_word_boundary
from eventspot.scoring.counts import Average, Counts
from eventspot.scoring.curve import Curve, calibration_error, precision_recall_curve
from eventspot.scoring.judgement import TASKS, Judgement, Task, judge
from eventspot.scoring.mistakes import Mistake, find_mistakes
from eventspot.scoring.outcomes import score_of
from eventspot.scoring.scores import Scores, average_over_documents, scores_of
from eventspot.scoring.triggers import SenseCounts, choose_polysemy, language_of
from eventspot.scoring.uncertainty import Intervals, PairedTest, bootstrap, paired_test

_FEW_DOCUMENTS = 20


@dataclass(repr=False)
class Evaluation:
    """Scores of the predictions at or above `threshold`. The rest is worked out on first use.

    `senses_for` takes a language, and gives a function that counts a word's senses, or None.
    """

    gold: Sequence[Document]
    predicted: Sequence[Document]
    scorer: str = "strict"
    threshold: float | None = None
    baseline: "Evaluation | None" = None
    train: Sequence[Document] | None = None
    lang: str | None = None
    senses_for: SenseCounts | None = None
    seed: int = 0
    judgement: Judgement = field(init=False)
    scores: Scores = field(init=False)

    def __post_init__(self) -> None:
        if not self.gold:
            raise InputError("The gold holds no documents, so there is nothing to score.")
        if not 0 <= (self.threshold or 0) <= 1:
            raise InputError(f"The threshold must be between 0 and 1, not {self.threshold}.")
        kept = _at_or_above(self.threshold, self.predicted) if self.threshold else self.predicted
        self.judgement = judge(self.gold, kept, self.scorer)
        self.scores = scores_of(self.judgement)

    def __repr__(self) -> str:
        return (
            f"<Evaluation by the {self.scorer} scorer: identification F1 "
            f"{self.identification.f1:.4f}, classification F1 {self.classification.f1:.4f}>"
        )

    @property
    def identification(self) -> Counts:
        return self.scores.identification

    @property
    def classification(self) -> Counts:
        return self.scores.classification

    @property
    def types(self) -> dict[str, Counts]:
        return self.scores.types

    @property
    def macro(self) -> Average:
        return self.scores.macro

    @cached_property
    def document_macro(self) -> dict[Task, Average]:
        """Averages over documents, which only the kbp convention reports."""
        tasks = TASKS if self.scorer == "kbp" else ()
        return {task: average_over_documents(self.judgement, task) for task in tasks}

    @cached_property
    def intervals(self) -> dict[Task, Intervals | None]:
        return {task: bootstrap(self.judgement, task, seed=self.seed) for task in TASKS}

    @cached_property
    def comparison(self) -> dict[Task, PairedTest]:
        """The paired test against the baseline; empty without one."""
        if self.baseline is None:
            return {}
        other = self.baseline.judgement
        return {task: paired_test(self.judgement, other, task, seed=self.seed) for task in TASKS}

    @cached_property
    def language(self) -> str:
        return language_of((one.source for one in self.judgement.documents), self.lang)

    @property
    def has_text(self) -> bool:
        return all(document.source.has_text for document in self.judgement.documents)

    @cached_property
    def analyses(self) -> dict[str, Analysis]:
        """`word_boundary` (given the text), `polysemy`, and `novelty` (given `train`)."""
        analyses = {}
        if self.has_text:
            analyses["word_boundary"] = by_word_boundary(self.judgement, self.language)
        labelled = [*self.gold, *(self.train or ())]
        polysemy = choose_polysemy(labelled, self.language, self.senses_for)
        analyses["polysemy"] = by_polysemy(self.judgement, polysemy)
        if self.train is not None:
            analyses["novelty"] = by_novelty(self.judgement, self.train)
        return analyses

    @cached_property
    def curve(self) -> Curve:
        """Covers the predictions below the threshold too."""
        whole = judge(self.gold, self.predicted, self.scorer) if self.threshold else self.judgement
        return precision_recall_curve(whole)

    @cached_property
    def calibration_error(self) -> float | None:
        """Of the predictions that count. None unless they all have scores."""
        scores = [e.score for document in self.predicted for e in document.events]
        return calibration_error(self.judgement) if scores and None not in scores else None

    @cached_property
    def mistakes(self) -> list[Mistake]:
        return find_mistakes(self.judgement)

    @property
    def notes(self) -> list[str]:
        """What a reader should know before trusting the scores."""
        notes = []
        if skipped := self.judgement.skipped:
            notes.append(
                f"The {self.scorer} scorer leaves out documents with no gold events, and so the "
                f"false alarms in them (documents: {len(skipped):,}; "
                f"false alarms: {sum(len(document.events) for document in skipped):,})."
            )
        total = self.classification
        if not total.gold:
            notes.append("The gold holds no events, so every score is 0.")
        elif total.predicted and not any(t.gold and t.predicted for t in self.types.values()):
            notes.append(
                "None of the predicted types is in the gold. "
                "If the two name their types differently, only identification is meaningful."
            )
        if len(self.judgement.documents) < _FEW_DOCUMENTS:
            notes.append(
                "Intervals and tests resample whole documents, "
                f"and are unreliable with fewer than {_FEW_DOCUMENTS}."
            )
        return notes

    def to_dict(self, *, analyses: bool = False) -> dict[str, Any]:
        """The object that `eventspot evaluate --json` prints."""
        result: dict[str, Any] = {
            "scorer": self.scorer,
            "documents": len(self.judgement.documents),
            "threshold": self.threshold,
            "identification": self.identification.to_dict(),
            "classification": self.classification.to_dict(),
            "macro": self.macro,
            "types": {name: counts.to_dict() for name, counts in self.types.items()},
            "intervals": self.intervals,
            "calibration_error": self.calibration_error,
        }
        if self.document_macro:
            result["document_macro"] = self.document_macro
        if self.comparison:
            result["comparison"] = self.comparison
        if analyses:
            result["analyses"] = {name: one.to_dict() for name, one in self.analyses.items()}
        return msgspec.to_builtins(result)


def _at_or_above(threshold: float, documents: Iterable[Document]) -> Iterable[Document]:
    for document in documents:
        events = [event for event in document.events if score_of(event) >= threshold]
        yield msgspec.structs.replace(document, events=events)
