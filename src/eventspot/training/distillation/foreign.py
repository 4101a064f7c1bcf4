"""A teacher's scores in a language that it was not trained on.

There it still sees which words are triggers, but spreads each over many types. In Chinese it also
takes an aspect particle for the verb's ending, and marks that too.
"""

from collections import Counter, defaultdict

from eventspot.document import Span
from eventspot.training.distillation.cache import Scores

THRESHOLD = 0.5  # the teacher's own was chosen for single types, in its own language
_PARTICLES = frozenset("了着著过過")


def focused(text: str, scores: Scores) -> Scores:
    """Each span gives all of its probability to its likeliest label."""
    votes: dict[Span, Counter[int]] = defaultdict(Counter)
    for start, end, label, chance in scores:
        if end - start > 1 and text[end - 1] == "了":
            end -= 1
        votes[start, end][label] += chance  # type: ignore[assignment]
    chances = {span: min(own.total(), 1.0) for span, own in votes.items()}
    likeliest_to = {end: (start, end) for start, end in sorted(chances, key=chances.__getitem__)}
    for span in [span for span in votes if text[slice(*span)] in _PARTICLES]:
        particle = votes.pop(span)
        if (verb := likeliest_to.get(span[0])) in votes:
            votes[verb] += particle
            chances[verb] = max(chances[verb], chances[span])
    return [(*span, own.most_common(1)[0][0], chances[span]) for span, own in votes.items()]
