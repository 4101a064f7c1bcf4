"""An evaluation as tables of plain text, which the terminal and the report both show."""

from dataclasses import dataclass

from eventspot.scoring.counts import Average, Counts, ratio
from eventspot.scoring.evaluation import Evaluation
from eventspot.scoring.judgement import TASKS
from eventspot.scoring.mistakes import Confusion, count_confusions
from eventspot.scoring.triggers import WordFit
from eventspot.scoring.uncertainty import CONFIDENCE, Interval

NOTHING = "-"
_SCORES = ["Precision", "Recall", "F1"]
_COUNTS = ["Gold", "Predicted", "Correct"]
_INTERVAL = f"{CONFIDENCE:.0%} interval"
_CONFUSIONS_SHOWN = 10
_ANALYSIS_TITLES = {
    "word_boundary": "Word boundaries",
    "polysemy": "Polysemy",
    "novelty": "Seen and unseen triggers",
}


@dataclass(frozen=True)
class Table:
    """The first `text_columns` hold names, and the others figures."""

    title: str
    columns: list[str]
    rows: list[list[str]]
    caption: str = ""
    text_columns: int = 1


def percent(share: float) -> str:
    return f"{100 * share:.2f}"


def overall_table(evaluation: Evaluation) -> Table:
    rows = []
    for task in TASKS:
        intervals = evaluation.intervals[task]
        counts = getattr(evaluation, task)
        rows.append(
            [
                task,
                *_scores(counts),
                percent_range(intervals.f1 if intervals else None),
                *_counts(counts),
            ]
        )
    averages = {"classification, macro by type": evaluation.macro} | {
        f"{task}, macro by document": mean for task, mean in evaluation.document_macro.items()
    }
    rows += [[name, *_scores(mean), "", "", "", ""] for name, mean in averages.items()]
    caption = evaluation.judgement.scorer.rule
    if evaluation.calibration_error is not None:
        caption += f" Expected calibration error: {evaluation.calibration_error:.3f}."
    return Table(
        _title("Scores", evaluation),
        ["", *_SCORES, f"F1 {_INTERVAL}", *_COUNTS],
        rows,
        caption,
    )


def type_table(evaluation: Evaluation) -> Table:
    rows = [[name, *_scores(one), *_counts(one)] for name, one in evaluation.types.items()]
    return Table(_title("Classification by type", evaluation), ["Type", *_SCORES, *_COUNTS], rows)


def analysis_tables(evaluation: Evaluation) -> list[Table]:
    tables = []
    for name, analysis in evaluation.analyses.items():
        all_gold = getattr(evaluation, analysis.task).gold
        rows = [
            [
                f"  {group}" if group in (WordFit.PART, WordFit.ACROSS) else group,
                *_scores(counts),
                f"{ratio(counts.gold, all_gold):.1%}",
                *_counts(counts),
            ]
            for group, counts in analysis.groups.items()
        ]
        title = _title(f"{_ANALYSIS_TITLES[name]}: {analysis.task}", evaluation)
        columns = ["Triggers", *_SCORES, "Share", *_COUNTS]
        tables.append(Table(title, columns, rows, analysis.definition))
    return tables


def comparison_table(evaluation: Evaluation) -> Table:
    rows = [
        [
            task,
            percent(test.f1),
            percent(test.baseline_f1),
            f"{100 * test.difference:+.2f}",
            percent_range(test.interval),
            f"{test.p_value:.4f}",
        ]
        for task, test in evaluation.comparison.items()
    ]
    return Table(
        _title("Against the baseline", evaluation),
        ["", "F1", "Baseline F1", "Difference", _INTERVAL, "p"],
        rows,
        "p is the chance of a gap this wide, either way, if the systems were interchangeable.",
    )


def confusion_tables(evaluation: Evaluation) -> list[Table]:
    confusions = count_confusions(evaluation.mistakes)
    swapped = [one for one in confusions if one.gold and one.predicted]
    unmatched = [one for one in confusions if not (one.gold and one.predicted)]
    return [
        _confusion_table(_title("Commonest confusions", evaluation), swapped),
        _confusion_table(_title("Commonest misses and false alarms", evaluation), unmatched),
    ]


def _confusion_table(title: str, confusions: list[Confusion]) -> Table:
    rows = [
        [one.gold or "(false alarm)", one.predicted or "(missed)", one.trigger, f"{one.count:,}"]
        for one in confusions[:_CONFUSIONS_SHOWN]
    ]
    caption = (
        f"The first {len(rows)} of {len(confusions):,}." if len(rows) < len(confusions) else ""
    )
    columns = ["Gold type", "Predicted type", "Most often", "Errors"]
    return Table(title, columns, rows, caption, text_columns=3)


def _title(subject: str, evaluation: Evaluation) -> str:
    return f"{subject} ({evaluation.scorer} scorer)"


def _scores(scores: Counts | Average) -> list[str]:
    if scores == Counts():
        return [NOTHING] * 3
    return [percent(scores.precision), percent(scores.recall), percent(scores.f1)]


def _counts(counts: Counts) -> list[str]:
    return [
        f"{counts.gold:,}",
        f"{counts.predicted:,}",
        f"{counts.correct:,.2f}".removesuffix(".00"),
    ]


def percent_range(interval: Interval | None) -> str:
    return NOTHING if interval is None else f"{percent(interval[0])} to {percent(interval[1])}"
