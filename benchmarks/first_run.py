"""Times `--help`, and each bundled model's first run, which has every kernel to compile.

python benchmarks/first_run.py
"""

import os
import tempfile

from measuring import EVENTSPOT, by_command, header, row

_TEXTS = {
    "en-general": "Rebels attacked the town.",
    "es-general": "Atacaron el banco.",
    "zh-finance": "甲公司收购乙公司。",
    "zh-general": "警方逮捕了嫌疑人。",
}


def main() -> None:
    header("Command", "First run", "Second")
    commands = {"--help": ["--help"]}
    commands |= {model: ["detect", "--model", model, "--text", t] for model, t in _TEXTS.items()}
    for name, words in commands.items():
        with tempfile.TemporaryDirectory() as empty:
            os.environ["NUMBA_CACHE_DIR"] = empty
            row(name, *(by_command([*EVENTSPOT, *words]) for _ in range(2)))


if __name__ == "__main__":
    main()
