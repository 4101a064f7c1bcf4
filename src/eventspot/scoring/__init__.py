"""Scores for predicted events, analyses of where they go wrong, and checks of a corpus."""

from eventspot.scoring.analyses import Analysis, by_novelty, by_polysemy, by_word_boundary
from eventspot.scoring.corpus import Inspection, inspect
from eventspot.scoring.counts import Average, Counts
from eventspot.scoring.curve import (
    Curve,
    best_threshold,
    calibration_error,
    precision_recall_curve,
    scored_outcomes,
)
from eventspot.scoring.evaluation import Evaluation
from eventspot.scoring.judgement import Judgement, judge
from eventspot.scoring.mistakes import count_confusions, find_mistakes
from eventspot.scoring.report import render_report
from eventspot.scoring.scores import Scores, score
from eventspot.scoring.triggers import Polysemy, polysemy_by_senses, polysemy_by_types
from eventspot.scoring.uncertainty import Intervals, PairedTest, bootstrap, paired_test

__all__ = [
    "Analysis",
    "Average",
    "Counts",
    "Curve",
    "Evaluation",
    "Inspection",
    "Intervals",
    "Judgement",
    "PairedTest",
    "Polysemy",
    "Scores",
    "best_threshold",
    "bootstrap",
    "by_novelty",
    "by_polysemy",
    "by_word_boundary",
    "calibration_error",
    "count_confusions",
    "find_mistakes",
    "inspect",
    "judge",
    "paired_test",
    "polysemy_by_senses",
    "polysemy_by_types",
    "precision_recall_curve",
    "render_report",
    "score",
    "scored_outcomes",
]
