"""Writes a comparison's Markdown page, its plots, and every run's scores as JSON."""

import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from eventspot.experiments.plot import Point, draw
from eventspot.experiments.results import Comparison
from eventspot.experiments.schema import GROUPS, MAIN_MEASURE
from eventspot.experiments.tables import shortfall, tables_of
from eventspot.experiments.tasks import save_json
from eventspot.formats import atomic_file
from eventspot.highlighting import showable
from eventspot.scoring.tables import Table

_MARKUP = re.compile(r"[\\`*_\[\]<>|&~#$]")


def write_report(results: Comparison) -> None:
    experiment, page = results.experiment, results.report
    page.parent.mkdir(parents=True, exist_ok=True)
    blocks = [f"# {_text(experiment.title or page.parent.name)}", _text(experiment.about)]
    blocks += map(_markdown, tables_of(results))
    if plots := list(_plots(results)):
        blocks += ["## F1 against speed", *plots]
    if notes := list(_notes(results)):
        blocks += ["## Notes", "\n".join(f"- {_text(note)}" for note in notes)]
    _save(page, "\n\n".join(filter(None, blocks)).encode() + b"\n")
    save_json(list(_records(results)), page.with_suffix(".json"))


def _save(path: Path, content: bytes) -> None:
    with atomic_file(path) as file:
        file.write(content)


def _line(text: str) -> str:
    return showable(" ".join(text.split()))


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _line(text))


def _markdown(table: Table) -> str:
    rule = ["---" if n < table.text_columns else "---:" for n in range(len(table.columns))]
    rows = [map(_text, table.columns), rule, *(map(_text, row) for row in table.rows)]
    lines = "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return f"## {_text(table.title)}\n\n{lines}\n\n{_text(table.caption)}"


def _plots(results: Comparison) -> Iterator[str]:
    """Saves a plot for each corpus that has timed systems, and yields its Markdown."""
    experiment = results.experiment
    for name, corpus in experiment.corpora.items():
        points = [
            Point(_line(system) + shortfall(results, scores), speed, list(scores.values()))
            for system in experiment.systems_on(name)
            if (scores := results.scores(name, system, MAIN_MEASURE))
            and (speed := results.speed(name, system))
        ]
        if points:
            title = f"{name}: {experiment.split} split, {corpus.scorer} scorer"
            safe = re.sub(r"[^\w-]", lambda found: f"%{ord(found[0]):02X}", name)
            path = results.report.with_name(f"{results.report.stem}.{safe}.svg")
            _save(path, draw(points, _line(title)))
            yield f"![{_text(title)}]({quote(path.name)})"


def _notes(results: Comparison) -> Iterator[str]:
    for corpus, judge in results.judges.items():
        yield from (f"On {corpus}: {note}" for note in judge.notes)
    for (corpus, system), runs in results.grid.items():
        if missing := [str(r.seed) for r in runs if r.seed not in results.seeds(corpus, system)]:
            yield f"Seeds not finished for {system} on {corpus}: {', '.join(missing)}."


def _records(results: Comparison) -> Iterator[dict[str, object]]:
    for (corpus, system), runs in results.grid.items():
        groups = {group: results.counts(corpus, system, group) for group in GROUPS}
        for run in runs:
            yield {
                "corpus": corpus,
                "system": system,
                "seed": run.seed,
                "folder": run.folder.relative_to(run.output).as_posix(),
                "speed": results.speed(corpus, system),
            } | {name: own[run.seed].to_dict() for name, own in groups.items() if run.seed in own}
