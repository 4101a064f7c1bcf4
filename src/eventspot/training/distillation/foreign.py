"""Teachers' scores in a language that they were not trained on.

There they still see which words are triggers, but spread each over many types. In Chinese they also
take an aspect particle for the verb's ending, and mark that too.
"""

from collections import defaultdict

from eventspot.document import Span
from eventspot.features.tags import Label
from eventspot.training.examples import Guesses

THRESHOLD = 0.5  # a teacher's own was chosen for single types, in its own language
_PARTICLES = frozenset("了着著过過")


def focused(text: str, guesses: Guesses) -> Guesses:
    """Each span gives all of its probability to its likeliest label."""
    votes: dict[Span, dict[Label, float]] = defaultdict(lambda: defaultdict(float))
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
    return {(*span, max(own, key=own.__getitem__)): chances[span] for span, own in votes.items()}
