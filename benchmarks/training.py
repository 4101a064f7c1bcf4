"""Times the training of every architecture, on one thread and on all.

    python benchmarks/training.py TRAIN [--arch tlnn hnn] [--set compiled=false]

A figure covers whole steps with default settings: features, both passes, the CRF and the
optimiser. Each architecture has a fresh process, and an epoch to warm up.
"""

import argparse
import time

from measuring import CORES, header, in_fresh_process, peak_megabytes, row

import eventspot
from eventspot.cli.options import parse_settings
from eventspot.models.architectures import names
from eventspot.training.learner import Learner
from eventspot.training.plan import Request, plan

_UNTIMED = ("dictionary", "transformer")  # one only counts, and the other takes minutes an epoch


def speeds(corpus: str, arch: str, changes: dict[str, str], passages: int) -> list[str]:
    documents = list(eventspot.read(corpus))
    request = Request(documents=documents, dev=[], arch=arch, changes=changes, facts={})
    run = plan(request, lambda _: None)
    learner = Learner(run.network, run.settings, run.featurizer, run.tags, run.examples[:passages])
    cells = []
    for epoch, threads in enumerate((CORES, 1, CORES), 1):
        began = time.perf_counter()
        learner.run_epoch(epoch, 0, threads, lambda _: None)
        cells.append(f"{learner.units_per_epoch / (time.perf_counter() - began):,.0f}")
    return [f"{run.settings.unit}s", *cells[1:], f"{peak_megabytes():,.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus")
    parser.add_argument("--arch", nargs="+", default=[n for n in names() if n not in _UNTIMED])
    parser.add_argument("--set", nargs="+", help="changes to the settings")
    parser.add_argument("--passages", type=int, default=1500, help="how many make an epoch here")
    arguments = parser.parse_args()
    changes = parse_settings(arguments.set)
    header("Architecture", "Unit", "A second, one thread", f"{CORES} threads", "Peak memory")
    for arch in arguments.arch:
        row(arch, *in_fresh_process(speeds, arguments.corpus, arch, changes, arguments.passages))


if __name__ == "__main__":
    main()
