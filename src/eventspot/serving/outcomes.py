"""Detection for callers that mix texts of many owners, where one bad text must spare the rest."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from eventspot.document import Document, InputError

if TYPE_CHECKING:
    from eventspot.runtime.detector import Detector, Text

Outcome = Document | InputError


def outcomes(
    detector: "Detector", texts: "Iterable[Text]", threshold: float | None
) -> list[Outcome]:
    """For each text, in order, its document or the reason why the model refused it."""
    found: list[Outcome] = []
    for document in detector.pipe(texts, threshold, lambda _, error: found.append(error)):
        found.append(document)
    return found
