"""`eventspot inspect`: what a corpus holds, and what is wrong with it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eventspot.cli.console import note
from eventspot.cli.reading import Reading, reads_corpora
from eventspot.cli.results import (
    AnalysisLanguage,
    AsJson,
    one_line,
    print_heading,
    print_json,
    print_tables,
)
from eventspot.document import InputError

if TYPE_CHECKING:
    from eventspot.scoring.corpus.split import Finding


@reads_corpora
def inspect(
    corpora: Annotated[
        list[Path],
        typer.Argument(
            metavar="SPLIT...",
            help="A file or folder per split, or one folder that holds train, dev and test.",
        ),
    ],
    reading: Reading,
    split_ids: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE", help="The ids of one split of a single corpus. Repeatable."),
    ] = None,
    json: AsJson = False,
    rare: Annotated[
        int, typer.Option(metavar="N", min=0, help="Types with fewer training events are rare.")
    ] = 10,
    examples: Annotated[
        int, typer.Option(metavar="N", min=0, help="Cases shown of each problem; --json has all.")
    ] = 3,
    lang: AnalysisLanguage = None,
) -> None:
    """Count a corpus's events, and find rare types, faults and leaks between splits."""
    from eventspot.formats.splits import by_split_name
    from eventspot.runtime.evaluation import bundled_senses
    from eventspot.scoring import corpus
    from eventspot.scoring.corpus.tables import inspection_tables

    if split_ids and (len(corpora) > 1 or reading.ids):
        raise InputError("--split-ids divides one corpus: name only that, and leave out --ids.")
    if split_ids:
        splits = {
            name: reading.read(corpora[0], labelled=True, ids=ids)
            for name, ids in by_split_name(split_ids).items()
        }
    else:
        paths = corpora if len(corpora) > 1 or reading.ids else _splits_in(corpora[0])
        splits = {
            name: reading.read(path, labelled=True) for name, path in by_split_name(paths).items()
        }
    inspection = corpus.inspect(splits, lang=lang, senses_for=bundled_senses, rare_below=rare)
    if json:
        print_json(inspection.to_dict())
    else:
        print_tables(inspection_tables(inspection))
        _print_findings(inspection.findings, examples)


def _splits_in(corpus: Path) -> list[Path]:
    """A folder's train, dev and test, or else the corpus as one split."""
    from eventspot.formats.selection import listing
    from eventspot.formats.splits import splits_in

    if not (splits := splits_in(corpus)):
        return [corpus]
    others = [e for e in sorted(corpus.iterdir()) if e not in splits]
    if unread := [e.name for e in others if not e.name.startswith(".")]:
        note(f"{corpus}: not read, since only train, dev and test are splits: {listing(unread)}")
    return splits


def _print_findings(findings: list["Finding"], examples: int) -> None:
    print_heading("Problems")
    if not findings:
        print("None found.")
    for finding in findings:
        print(one_line(f"{finding.split}: {finding.problem}: {len(finding.cases):,}"))
        for case in finding.cases[:examples]:
            print(f"    {one_line(case)}")
        if 0 < examples < len(finding.cases):
            print(f"    and {len(finding.cases) - examples:,} more")
