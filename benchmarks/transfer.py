"""What can be measured of a model that learned from teachers of another language.

    python benchmarks/transfer.py MODEL TEXT... [--teacher M... --seen TEXT...] [--gold CORPUS]

TEXT is unseen in training, with a paragraph on each line. The teachers' type for a word depends on
their votes in all of the text, so `--seen` names what the model learned from.
"""

import argparse
import random
from collections import Counter

import eventspot
from eventspot import Detector, Document
from eventspot.training.distillation.cache import default_cache
from eventspot.training.distillation.lessons import new_sentences
from eventspot.training.distillation.teachers import Teacher, consult, likely_events

_MOST_SENTENCES = 600


def agreement(
    detector: Detector, sentences: list[Document], seen: list[Document], teachers: list[str]
) -> None:
    running = {"cache": default_cache(), "threads": detector.threads, "device": None, "note": str}
    panel = list(map(Teacher, teachers))
    guesses, threshold = consult(panel, [*sentences, *seen], detector.featurizer, **running)
    labelled = [
        Document(sentence.text, likely_events(sentence.text, own, threshold))
        for sentence, own in zip(sentences, guesses, strict=False)
    ]
    result = eventspot.evaluate(labelled, model=detector)
    print(f"On {len(labelled)} sentences: {result}, calibration {result.calibration_error:.3f}")


def on_gold(detector: Detector, corpus: str) -> None:
    """The corpus has other types, so only spans are compared."""
    gold, exact, overlapping, strays = list(eventspot.read(corpus)), 0, 0, Counter()
    for labelled, found in zip(gold, detector.pipe(gold), strict=True):
        triggers = {(event.start, event.end) for event in labelled.events}
        for start, end in {(event.start, event.end) for event in found.events}:
            exact += (start, end) in triggers
            if any(first < end and start < last for first, last in triggers):
                overlapping += 1
            else:
                strays[found.text[start:end]] += 1
    total = overlapping + strays.total()
    print(f"Of {total} spans, {exact / total:.1%} are gold, {overlapping / total:.1%} overlap it.")
    print("The commonest others:", strays.most_common(8))


def sample(detector: Detector, sentences: list[Document], count: int) -> None:
    found = [(d.text, event) for d in detector.pipe(sentences) for event in d.events]
    for number, (text, event) in enumerate(random.Random(0).sample(found, count), 1):
        reach = 12 if detector.featurizer.reading.unit == "character" else 40
        before, after = text[: event.start][-reach:], text[event.end :][:reach]
        print(number, event.type, " ".join(f"{before}[{event.text}]{after}".split()), sep="\t")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("texts", nargs="+")
    parser.add_argument("--teacher", nargs="+", help="to score agreement with")
    parser.add_argument("--seen", nargs="+", default=[])
    parser.add_argument("--gold", help="a corpus in the language, with any types")
    parser.add_argument("--sample", type=int, help="print so many random predictions, to judge")
    arguments = parser.parse_args()
    detector = eventspot.load(arguments.model)
    sentences = new_sentences(eventspot.read(arguments.texts, lines=True), [], detector.lang)
    if arguments.teacher:
        few = random.Random(0).sample(sentences, min(len(sentences), _MOST_SENTENCES))
        seen = new_sentences(eventspot.read(arguments.seen, lines=True), few, detector.lang)
        agreement(detector, few, seen, arguments.teacher)
    if arguments.gold:
        on_gold(detector, arguments.gold)
    if arguments.sample:
        sample(detector, sentences, arguments.sample)


if __name__ == "__main__":
    main()
