import json
import shutil

import numpy as np
import pytest

import eventspot
from eventspot import Document, Event
from eventspot.runtime.calibration import Calibration


def test_fitting_recovers_the_line_that_made_the_outcomes():
    random = np.random.default_rng(0)
    raw = random.uniform(0.02, 0.99, 20_000)
    fitted = Calibration.fitted(raw, random.random(len(raw)) < Calibration(0.6, -0.4)(raw))
    assert (fitted.slope, fitted.shift) == pytest.approx((0.6, -0.4), abs=0.05)


def test_a_few_predictions_move_it_little_and_never_reverse_it():
    assert Calibration.fitted([], []) == Calibration()
    assert Calibration.fitted([0.9, 0.2], [0, 1]).slope > 0


def test_the_threshold_applies_to_calibrated_scores(tiny_model, tmp_path):
    folder, text = shutil.copytree(tiny_model, tmp_path / "m"), "甲公司宣布收购乙公司全部股权。"
    manifest = json.loads((folder / "model.json").read_bytes())
    line = {"slope": 0.3, "shift": -1.0}
    (folder / "model.json").write_text(json.dumps(manifest | {"calibration": line}))
    [raw], detector = eventspot.load(tiny_model)(text).events, eventspot.load(folder)
    [event] = detector(text, threshold=0.3).events
    assert event.score == pytest.approx(Calibration(**line)(np.array(raw.score)), abs=0.01)
    assert detector(text, event.score).events == [event]
    assert detector(text, event.score + 1e-5).events == []


def test_evaluate_gives_the_calibration_error_of_scored_predictions_only():
    def document(*starts, score=None):
        return Document("a" * 9, [Event(n, n + 1, "a", "A", score) for n in starts])

    gold = [document(0, 1), document(0)]
    # One bin has 2 of 4 right at 0.9, and another 1 of 1 at 0.6.
    predicted = [document(0, 1, 2, 3, score=0.9), document(0, score=0.6)]
    error = eventspot.evaluate(gold, predicted).to_dict()["calibration_error"]
    assert error == pytest.approx((4 * 0.4 + 0.4) / 5)
    assert eventspot.evaluate(gold, gold).calibration_error is None
