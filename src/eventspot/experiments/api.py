"""`eventspot.compare`: from an experiment file to its tables."""

import importlib.util
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from eventspot.document import InputError, MissingExtraError
from eventspot.experiments.file import read_experiment, select
from eventspot.experiments.workers import Workers
from eventspot.runtime.parallel import thread_count
from eventspot.training.api import Note, to_stderr

if TYPE_CHECKING:
    from eventspot.experiments.results import Comparison
    from eventspot.experiments.runs import Grid, Run


def compare(
    experiment: str | Path,
    *,
    output: str | Path,
    data: str | Path | None = None,
    jobs: int | None = None,
    split: str | None = None,
    systems: Sequence[str] = (),
    corpora: Sequence[str] = (),
    seeds: Sequence[int] = (),
    train: bool = True,
    speed: bool = True,
    retime: bool = False,
    on_note: Note | None = to_stderr,
) -> "Comparison":
    """Finishes an experiment's runs, times its systems, and writes its tables and plots.

    It starts processes, so a script must call it under `if __name__ == "__main__":`.

    Args:
        experiment: The TOML file.
        output: Holds runs and reports. Experiments that share it share their common runs.
        data: The folder that the file's paths start from. By default the file's own.
        jobs: Runs at a time, each on one thread. By default one for each core.
        split: `dev` or `test`, to score instead of the file's.
        systems, corpora, seeds: Only these of the file's.
        train: If false, unfinished runs stay so.
        speed: Time the systems that have not been timed.
        retime: With `speed`, time the others again too.
        on_note: Takes each line of progress. `None` for silence.
    """
    if not all(map(importlib.util.find_spec, ("torch", "matplotlib", "filelock"))):
        raise MissingExtraError("Comparing systems", "compare")
    path, output, note = Path(experiment), Path(output).absolute(), on_note or (lambda _: None)
    jobs = thread_count(jobs)
    whole = read_experiment(path)
    if split not in (None, "dev", "test"):
        raise InputError(f"There is no split {split!r} to score. Choose dev or test.")
    whole = msgspec.structs.replace(whole, split=split or whole.split)
    if output.is_file():
        raise InputError(f"{output} is a file. Choose a folder for --output.")
    chosen = select(whole, systems, corpora, seeds)

    from eventspot.experiments.report import write_report
    from eventspot.experiments.results import Comparison
    from eventspot.experiments.runs import plan_runs
    from eventspot.experiments.tasks import complete, measure_speed

    grid = plan_runs(chosen, path, Path(data or path.parent).absolute(), output, note)
    output.mkdir(parents=True, exist_ok=True)
    failures: list[str] = []
    with Workers() as workers:

        def perform(task: Callable[["Run"], None], runs: list["Run"], jobs: int, done: str) -> None:
            for n, (run, failure) in enumerate(workers.each(task, runs, jobs), 1):
                name = _name(run, grid)
                if failure:
                    failures.append(f"{name} failed: {failure} (log: {run.log})")
                note(f"[{n}/{len(runs)}] {failures[-1] if failure else f'{name}: {done}'}")

        if train:
            pending = _unfinished(grid)
            note(f"Runs to do: {len(pending)}, {jobs} at a time. Logs are in {output / 'runs'}.")
            perform(complete, pending, jobs, "trained")
        if speed:
            perform(measure_speed, _to_time(grid, retime), 1, "timed")
    # The tables of a part must not replace those of the whole.
    stem = chosen.split + "-subset" * (chosen != whole)
    results = Comparison(chosen, grid, output / "reports" / path.stem / f"{stem}.md", failures)
    write_report(results)
    note(f"Wrote {results.report}")
    return results


def _unfinished(grid: "Grid") -> list["Run"]:
    """Seed by seed, so that an interrupted experiment has something in every cell."""
    runs = (run for same_seed in zip(*grid.values(), strict=True) for run in same_seed)
    return list({run.predictions("test"): run for run in runs if not run.finished}.values())


def _to_time(grid: "Grid", again: bool) -> list["Run"]:
    """One finished run of each cell: the one whose timing the tables show, if there is one."""
    chosen: dict[Path, Run] = {}
    for runs in grid.values():
        timed = [run for run in runs if run.timing.exists()]
        if again or not timed:
            chosen |= {run.folder: run for run in (timed or [r for r in runs if r.finished])[:1]}
    return list(chosen.values())


def _name(run: "Run", grid: "Grid") -> str:
    corpus, system = next(cell for cell, runs in grid.items() if run in runs)
    return f"{system} on {corpus}, seed {run.seed}"
