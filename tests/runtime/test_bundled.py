"""The models that ship, on the kinds of text that break detectors."""

import functools
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import eventspot
from eventspot.runtime.bundled import BUNDLED, bundled_names

LINES = Path(__file__).with_name("awkward_texts.jsonl").read_text("utf-8").splitlines()
CASES = {case["id"]: case for case in map(json.loads, LINES)}
TRIGGERS = {
    "doubled-spaces": ["attacked"],
    "emoji-before": ["收购"],
    "normalisation-changes-length": ["收购"],
    "trigger-first": ["收购"],
    "trigger-last": ["attacked"],
    "same-word-twice": ["attacked", "attacked"],
    "mixed-script": ["收购"],
    "full-width": ["减持"],
    "traditional-script": ["質押", "減持"],
    "wrap-inside-trigger": ["收\n购"],
    "crlf": ["invaded", "died"],
    "upper-case": ["ATTACKED", "KILLED"],
    "curly-quotes": ["surrender", "attack"],
    "empty": [],
    "blank": [],
    "one-mark": [],
    "markup": ["attacked"],
}


@functools.cache
def detector(lang):
    return eventspot.load({"zh": "zh-finance", "en": "en-general"}[lang])


def triggers(lang, text):
    events = detector(lang)(text).events
    assert all(text[event.start : event.end] == event.text for event in events)
    return [text[start:end] for start, end in sorted({(e.start, e.end) for e in events})]


@pytest.mark.parametrize("name", CASES)
def test_awkward_texts(name):
    assert triggers(CASES[name]["lang"], CASES[name]["text"]) == TRIGGERS[name]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("甲公司  宣布\t收购\u3000乙公司全部股权。", ["收购"]),
        ("控股股东已将其持有的公司股份全部质押", ["质押"]),
        ("甲公司收购乙公司，丙公司随后收购丁公司。", ["收购", "收购"]),
        ("甲公司宣布收\r\n购乙公司。\r\n\r\n股东减持了股份。\r\n", ["收\r\n购", "减持"]),
        ("\ufeff甲公司宣布收\u200b购乙公司\ud83d全部股权。", ["收\u200b购"]),
        ("<b>甲公司</b>[bold]收购[/bold]乙公司全部股权=SUM(A1)", ["收购"]),
    ],
)
def test_the_same_kinds_in_chinese(text, expected):
    assert triggers("zh", text) == expected


@pytest.mark.parametrize(
    ("lang", "one", "other"),
    [
        ("zh", "股东于２０１９年减持公司股份５％。", "股东于2019年减持公司股份5%。"),
        ("zh", "控股股東將其持有的股份質押給銀行。", "控股股东将其持有的股份质押给银行。"),
        ("zh", "“我们将收购ＡＢＣ公司”", '"我们将收购abc公司"'),
        ("en", "“They didn’t surrender,” he said.", '"They didn\'t surrender," he said.'),
        ("en", "REBELS ATTACKED THE TOWN", "Rebels Attacked the Town"),
        ("en", "The army\ninvaded the\ncountry.", "The army invaded the country."),
    ],
)
def test_spellings_that_mean_the_same_score_the_same(lang, one, other):
    left, right = (
        [(e.start, e.type, e.score) for e in detector(lang)(t).events] for t in (one, other)
    )
    assert left == right != []


@pytest.mark.parametrize(
    ("lang", "filler", "ending", "trigger"),
    [
        ("zh", "市场情况总体平稳", "甲公司宣布收购乙公司全部股权", "收购"),
        ("en", "the big old town ", "rebels attacked the port", "attacked"),
    ],
)
@pytest.mark.parametrize("length", [20_000, 20_790, 20_800])
def test_a_trigger_after_a_long_run_with_no_punctuation(lang, filler, ending, trigger, length):
    assert triggers(lang, filler * (length // len(filler)) + ending) == [trigger]


@pytest.mark.parametrize(
    ("name", "text", "trigger", "kind"),
    [
        ("zh-general", "警方逮捕了嫌疑人", "逮捕", "Arrest"),
        ("zh-general", "😀叛軍襲擊了該鎮。", "襲擊", "Attack"),
        ("es-general", "atacaron el banco", "atacaron", "Attack"),
        ("es-general", "LA TORMENTA DESTRUYÓ EL PUERTO", "DESTRUYÓ", "Destroying"),
    ],
)
def test_the_general_models_share_one_schema(name, text, trigger, kind):
    model = eventspot.load(name)
    assert model.types == detector("en").types
    assert (trigger, kind) in [(event.text, event.type) for event in model(text).events]


@pytest.mark.parametrize("name", bundled_names())
def test_a_bundled_model_keeps_its_size_budget_and_states_its_terms(name):
    assert sum(file.stat().st_size for file in (BUNDLED / name).iterdir()) < 13_000_000
    assert "CC BY-SA" in (BUNDLED / name / "README.md").read_text("utf-8")


def test_detection_needs_no_pytorch_and_training_names_its_extra(tmp_path):
    program = f"""
import sys
sys.modules["torch"] = None
import eventspot
for name, text in [("zh-finance", "甲公司收购乙公司。"), ("en-general", "Rebels attacked.")]:
    assert eventspot.load(name)(text).events
eventspot.train([], output={str(tmp_path)!r})
"""
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "Training needs the [train] extra" in result.stderr.splitlines()[-1]


def test_detection_leaves_nothing_in_the_home_folder(tmp_path):
    """ONNX Runtime's telemetry would leave an id there."""
    dropped = ("ORT_DISABLE_TELEMETRY", "XDG_CACHE_HOME", "CI")
    environment = {name: value for name, value in os.environ.items() if name not in dropped}
    command = [sys.executable, "-m", "eventspot", "detect", "--model", "en-general", "--text", "Go"]
    subprocess.run(command, env=environment | {"HOME": str(tmp_path)}, check=True)
    assert not list(tmp_path.iterdir())
