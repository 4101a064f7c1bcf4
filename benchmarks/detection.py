"""Times detection from raw text, beside peers in the same run, and prints a Markdown table.

    python benchmarks/detection.py CORPUS... --model M... [--spacy PIPELINE] [--encoder NAME]

Every figure is the median of three fresh processes that each read the texts once. In bulk, a peer
runs on one core and its speed is multiplied by the cores, which can only flatter it.
"""

import argparse
import os
import statistics
import sys
from collections.abc import Callable, Iterable
from functools import partial

from measuring import CORES, EVENTSPOT, Cost, System, by_command, header, in_python, ours, row

import eventspot

_SPACY_PROCESS = "import spacy, sys; spacy.load(sys.argv[1])"


def spacy_ner(pipeline: str) -> System:
    import spacy

    nlp = spacy.load(pipeline)
    return lambda texts: (document.ents for document in nlp.pipe(texts, batch_size=64))


def int8_encoder(name: str) -> System:
    """Speed does not depend on the weights, so the tagging layer is left untrained."""
    import torch
    import transformers

    transformers.logging.set_verbosity_error()
    torch.set_num_threads(1)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    model = transformers.AutoModelForTokenClassification.from_pretrained(name, num_labels=21).eval()
    model = torch.ao.quantization.quantize_dynamic(model, {torch.nn.Linear}, torch.qint8)

    def tag(texts: list[str]) -> Iterable[object]:
        texts = sorted(texts, key=len)
        for start in range(0, len(texts), 8):
            batch = tokenizer(
                texts[start : start + 8], padding=True, truncation=True, return_tensors="pt"
            )
            with torch.inference_mode():
                yield model(**batch).logits.softmax(-1).max(-1)

    return tag


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--model", nargs="+", required=True)
    parser.add_argument("--spacy", help="a spaCy pipeline with an NER trained on the same corpus")
    parser.add_argument("--encoder", help="a Hugging Face encoder, to run in dynamic int8")
    parser.add_argument("--characters", type=int, help="of ours in bulk; by default, all")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", BLIS_NUM_THREADS="1")
    texts = [document.text for document in eventspot.read(arguments.corpora, lines=True)]

    def spread_out(characters: int | None) -> list[str]:
        return texts[:: max(sum(map(len, texts)) // characters, 1)] if characters else texts

    def median(run: Callable[[], Cost]) -> Cost:
        costs = [run() for _ in range(arguments.repeats)]
        return Cost(*map(statistics.median, zip(*costs, strict=True)))

    def report(
        system: Callable[[str], System], name: str, characters: int | None, process: list[str]
    ) -> None:
        bulk, few = spread_out(characters), spread_out(min(characters or 20_000, 20_000))
        seconds, megabytes = median(partial(in_python, system, name, [bulk]))
        speed = sum(map(len, bulk)) / seconds * (1 if system is ours else CORES)
        singly = whole = ""
        if process:
            calls = median(partial(in_python, system, name, [[text] for text in few]))
            singly = f"{1000 * calls.seconds / len(few):.2f} ms"
            whole = f"{median(partial(by_command, process)).seconds:.2f} s"
        row(name, f"{speed:,.0f}", singly, whole, f"{megabytes:,.0f} MB")

    header("System", "Characters/s", "One text a call", "A whole process", "Peak memory")
    for model in arguments.model:
        process = [*EVENTSPOT, "detect", "--model", model, "--text", texts[0]]
        report(ours, model, arguments.characters, process)
    if pipeline := arguments.spacy:
        report(spacy_ner, pipeline, 60_000, [sys.executable, "-c", _SPACY_PROCESS, pipeline])
    if arguments.encoder:
        report(int8_encoder, arguments.encoder, 6_000, [])


if __name__ == "__main__":
    main()
