"""Every command but `detect`, as a whole process on a small and a large input.

    python benchmarks/commands.py CORPUS --model M [--records 1000 10000] [--only convert inspect]

CORPUS is labelled, and its records are repeated to each size. Training takes one epoch, and
`explain` takes a hundredth of the text.
"""

import argparse
import tempfile
from itertools import cycle, islice
from pathlib import Path

import msgspec
from measuring import EVENTSPOT, by_command, header, row

import eventspot

_COMMANDS = {
    "convert": "convert {data} {out}.conll",
    "evaluate": "evaluate {data} --model {model}",
    "report": "evaluate {data} --model {model} --report {out}.html",
    "inspect": "inspect {data}",
    "explain": "explain {text} --model {model} --json",
    "embed": "embed {data} --output {out} --set epochs=1",
    "train": "train {data} --output {out} --set epochs=1",
    "distill": "distill {data} --teacher {model} --output {out} --cache {out}-cache --set epochs=1",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("--model", required=True, help="a TLNN with the corpus's types")
    parser.add_argument("--records", type=int, nargs="+", default=[1_000, 10_000])
    parser.add_argument("--only", nargs="+", choices=_COMMANDS, default=list(_COMMANDS))
    arguments = parser.parse_args()
    documents = list(eventspot.read(arguments.corpus))
    header("Command", *(f"{count:,} records" for count in arguments.records))
    with tempfile.TemporaryDirectory() as folder:
        for count in arguments.records:
            repeated = enumerate(islice(cycle(documents), count))
            numbered = (msgspec.structs.replace(document, id=n) for n, document in repeated)
            eventspot.write(numbered, Path(folder, f"{count}.jsonl"))
        for name in arguments.only:
            cells = []
            for count in arguments.records:
                places = {"data": f"{folder}/{count}.jsonl", "out": f"{folder}/{name}{count}"}
                places["text"] = " ".join(d.text for d in documents[: count // 100])
                words = [w.format(model=arguments.model, **places) for w in _COMMANDS[name].split()]
                cells.append(by_command([*EVENTSPOT, *words]))
            row(name, *cells)


if __name__ == "__main__":
    main()
