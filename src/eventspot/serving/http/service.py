"""Answers checked requests: picks the model, queues the work, and splits up a batch's results."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from eventspot.document import Document, InputError
from eventspot.runtime.detector import Detector
from eventspot.runtime.explanation import Explanation
from eventspot.serving.http.batching import BATCH_CHARACTERS, Lane
from eventspot.serving.http.messages import DetectRequest, ExplainRequest, Model
from eventspot.serving.http.metrics import Metrics
from eventspot.serving.http.parsing import documents_of
from eventspot.serving.http.replies import Refusal
from eventspot.serving.outcomes import Outcome, outcomes

_BYTES_A_CHARACTER = 6  # at most, bar emoji: \uXXXX
_TEXT_COST = 10  # in characters, so that empty texts fill the queue too
_EXPLAINING_COST = 10  # times that of detecting


@dataclass(frozen=True)
class _Detection:
    """Equal for the requests that can share a batch."""

    detector: Detector
    threshold: float
    metrics: Metrics

    def __call__(self, requests: list[list[Document]]) -> list[list[Outcome]]:
        self.metrics.batches.observe(len(requests))
        documents = [document for request in requests for document in request]
        found = iter(outcomes(self.detector, documents, self.threshold))
        return [list(islice(found, len(request))) for request in requests]


class Service:
    def __init__(self, detectors: Mapping[str, Detector], most_queued: int) -> None:
        self.metrics = Metrics()
        self._detectors = detectors
        # A batch uses all of its detector's threads. A second worker keeps them busy while the
        # first begins and ends. Large requests queue apart, so small ones never wait behind them.
        threads = max(detector.threads for detector in detectors.values())
        self._small, self._large = Lane(min(threads, 2), most_queued), Lane(1, most_queued)
        self.metrics.queued.labels("small").set_function(lambda: self._small.characters)
        self.metrics.queued.labels("large").set_function(lambda: self._large.characters)

    def models(self) -> list[Model]:
        return [
            Model(name, detector.lang, detector.threshold, detector.types, detector.explains)
            for name, detector in self._detectors.items()
        ]

    async def detect(self, request: DetectRequest, body_bytes: int) -> list[Document]:
        name, detector = self._model(request.model)
        threshold = detector.threshold if request.threshold is None else request.threshold
        documents = documents_of(request)
        characters = sum(len(document.text) for document in documents)
        # A record's other keys wait in memory too.
        size = max(characters + _TEXT_COST * len(documents), body_bytes // _BYTES_A_CHARACTER)
        work = _Detection(detector, threshold, self.metrics)
        detected = []
        for index, outcome in enumerate(await self._lane(size).submit(work, documents, size)):
            if isinstance(outcome, InputError):
                raise Refusal(422, str(outcome), f"texts[{index}]")
            detected.append(outcome)
        self.metrics.texts.labels(name).inc(len(documents))
        self.metrics.characters.labels(name).inc(characters)
        return detected

    async def explain(self, request: ExplainRequest) -> Explanation:
        _, detector = self._model(request.model)

        def work(texts: list[str]) -> list[Explanation]:
            return [detector.explain(text, request.threshold) for text in texts]

        size = _EXPLAINING_COST * (len(request.text) + _TEXT_COST)
        try:
            return await self._lane(size).submit(work, request.text, size)
        except InputError as error:
            raise Refusal(422, str(error), "text" if detector.explains else "model") from None

    def _model(self, name: str | None) -> tuple[str, Detector]:
        if name is None:
            name = next(iter(self._detectors))
        if name not in self._detectors:
            raise Refusal(
                422, f"Not served here. Use one of: {', '.join(self._detectors)}.", "model"
            )
        return name, self._detectors[name]

    def _lane(self, size: int) -> Lane:
        return self._small if size <= BATCH_CHARACTERS else self._large
