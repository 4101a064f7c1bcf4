"""`eventspot evaluate`: scores, analyses and a report for one system, alone or against another."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from eventspot.cli.console import note
from eventspot.cli.options import Device, Threads, Threshold, option
from eventspot.cli.reading import Overwrite, Reading, reads_corpora
from eventspot.cli.results import AnalysisLanguage, AsJson, print_json, print_tables
from eventspot.document import InputError

if TYPE_CHECKING:
    from eventspot.scoring import Evaluation


@reads_corpora
def evaluate(
    gold: Annotated[Path, typer.Argument(metavar="GOLD", help="The labelled corpus.")],
    reading: Reading,
    model: Annotated[str | None, option("NAME|FOLDER", "A model to run on the gold.")] = None,
    predictions: Annotated[Path | None, option("FILE", "Saved predictions to score.")] = None,
    scorer: Annotated[str, option("NAME", "strict, any-type or kbp.")] = "strict",
    threshold: Threshold = None,
    json: AsJson = False,
    analyses: Annotated[
        bool, typer.Option("--analyses", help="Add scores by word boundary and by polysemy.")
    ] = False,
    train: Annotated[
        Path | None, option("FILE", "The training corpus: adds seen and unseen triggers.")
    ] = None,
    train_ids: Annotated[Path | None, option("FILE", "As --ids, for --train.")] = None,
    baseline: Annotated[
        Path | None, option("FILE", "Another system's predictions, for a paired test.")
    ] = None,
    baseline_model: Annotated[
        str | None, option("NAME|FOLDER", "Another model, for a paired test.")
    ] = None,
    report: Annotated[Path | None, option("OUT.html", "Also write a report page.")] = None,
    max_errors: Annotated[int, option("N", "Errors of each kind in the report.", min=0)] = 100,
    overwrite: Overwrite = False,
    lang: AnalysisLanguage = None,
    seed: Annotated[int, option("N", "Of the bootstrap and the paired test.", min=0)] = 0,
    threads: Threads = None,
    device: Device = "cpu",
    predictions_format: Annotated[
        str | None, option("NAME", "As --format, for predictions. [default: recognised]")
    ] = None,
    predictions_encoding: Annotated[
        str | None, option("NAME", "As --encoding, for predictions. [default: the gold's]")
    ] = None,
) -> None:
    """Score a model, or saved predictions, against a labelled corpus."""
    from eventspot.cli.systems import Systems
    from eventspot.formats import atomic_file, check_output
    from eventspot.runtime.evaluation import bundled_senses
    from eventspot.scoring import render_report
    from eventspot.scoring.scorers import scorer_named

    scorer_named(scorer)
    if (model is None) == (predictions is None):
        raise InputError("Give either --model or --predictions: exactly one of the two.")
    if baseline and baseline_model:
        raise InputError("Give either --baseline or --baseline-model, and not both.")
    if train_ids and not train:
        raise InputError("--train-ids selects from a corpus: name it with --train.")
    if report:
        folders = [Path(name) for name in (model, baseline_model) if name]
        inputs = [gold, predictions, baseline, train, train_ids, *folders, *reading.side_files]
        check_output(report, overwrite=overwrite, inputs=inputs)

    documents = list(reading.read(gold, labelled=True))
    training = list(reading.read(train, labelled=True, ids=train_ids, gold=None)) if train else None
    systems = Systems(
        documents, scorer, reading, predictions_format, predictions_encoding, threads, device
    )
    system, rival = predictions or model, baseline or baseline_model
    assert system is not None
    evaluation = systems.evaluate(
        system,
        threshold,
        lang,
        baseline=systems.evaluate(rival) if rival else None,
        train=training,
        senses_for=bundled_senses,
        seed=seed,
    )
    _show(evaluation, json, analyses or train is not None)
    if report:
        sources = {"Gold": gold, "System": system, "Baseline": rival, "Training data": train}
        page = render_report(evaluation, {k: v for k, v in sources.items() if v}, max_errors)
        with atomic_file(report) as file:
            file.write(page.encode())
        note(f"Report written to {report}")


def _show(evaluation: "Evaluation", json: bool, analyses: bool) -> None:
    from eventspot.scoring import tables

    if json:
        print_json(evaluation.to_dict(analyses=analyses))
    else:
        print_tables(
            [
                tables.overall_table(evaluation),
                tables.comparison_table(evaluation),
                tables.type_table(evaluation),
                *(tables.analysis_tables(evaluation) if analyses else ()),
            ]
        )
    for remark in evaluation.notes:
        note(remark)
    if analyses and not evaluation.has_text:
        note("Word boundaries need the text: name the folder of source texts with --texts.")
