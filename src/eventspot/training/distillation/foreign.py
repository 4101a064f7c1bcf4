"""Teachers' scores in a language that they were not trained on.

There they still see which words are triggers, but spread each over many types, and waver between
those from one sentence to the next. In Chinese they also take an aspect particle for the verb's
ending, and mark that too.
"""

from collections import defaultdict
from collections.abc import Sequence

from eventspot.document import Span
from eventspot.features.tags import Label
from eventspot.training.examples import Guesses

THRESHOLD = 0.5  # a teacher's own was chosen for single types, in its own language
_PARTICLES = frozenset("了着著过")

_Votes = dict[Label, float]


def focused(texts: Sequence[str], guesses: Sequence[Guesses]) -> list[Guesses]:
    """Each span gives all of its probability to one label: the likeliest, once its votes here are
    multiplied by those that the same word gets in all of these folded texts."""
    spans = list(map(_without_particles, texts, guesses))
    usual: dict[str, _Votes] = defaultdict(lambda: defaultdict(float))
    for text, own in zip(texts, spans, strict=True):
        for (start, end), (_, votes) in own.items():
            for label, chance in votes.items():
                usual[text[start:end].lower()][label] += chance

    def likeliest(word: str, votes: _Votes) -> Label:
        return max(votes, key=lambda label: votes[label] * usual[word.lower()][label])

    return [
        {
            (start, end, likeliest(text[start:end], votes)): chance
            for (start, end), (chance, votes) in own.items()
        }
        for text, own in zip(texts, spans, strict=True)
    ]


def _without_particles(text: str, guesses: Guesses) -> dict[Span, tuple[float, _Votes]]:
    """Each span's probability, and its labels' votes."""
    votes: dict[Span, _Votes] = defaultdict(lambda: defaultdict(float))
    for (start, end, label), chance in guesses.items():
        votes[start, end - (end - start > 1 and text[end - 1] == "了")][label] += chance
    chances = {span: min(sum(own.values()), 1.0) for span, own in votes.items()}
    likeliest_to = {span[1]: span for span in sorted(chances, key=chances.__getitem__)}
    for span in [span for span in votes if text[slice(*span)] in _PARTICLES]:
        particle = votes.pop(span)
        if (verb := likeliest_to.get(span[0])) in votes:
            chances[verb] = max(chances[verb], chances[span])
            for label, chance in particle.items():
                votes[verb][label] += chance
    return {span: (chances[span], own) for span, own in votes.items()}
