"""The model card, written from the manifest."""

import re
from pathlib import Path

from eventspot.runtime.folder import Manifest


def _code(text: str) -> str:
    """Inline code, so that users' type names and commands stay text."""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    space = " " * ("`" in text)
    return f"{fence}{space}{' '.join(text.split())}{space}{fence}"


def public_name(source: str) -> str:
    """Cards get shared, so an absolute path loses its folders."""
    return Path(source).name if Path(source).is_absolute() else source


def render_card(manifest: Manifest) -> str:
    facts, settings = manifest.training, manifest.settings
    types = sorted({kind for label in manifest.labels for kind in label})
    scores = facts["scores"]
    made = f"\n{_code(facts['command'])}\n" if facts["command"] else ""
    about = (
        facts["about"] or "The data's source and terms were not stated (`--about` records them)."
    )
    taught = ""
    if teachers := facts.get("teachers"):
        taught = (
            f"\nIt learned from the scores of {', '.join(map(_code, teachers))}. Of the documents "
            f"below, {facts['model_labelled']:,} are sentences that are only model-labelled.\n"
        )
    return f"""# An eventspot model: {manifest.arch}, {settings["lang"]}, {len(types)} event types

{about.strip()}

## Types

{", ".join(map(_code, types))}

## Training
{made}{taught}
| | |
|---|---|
| Documents | {facts["documents"]:,} |
| Triggers | {facts["triggers"]:,}, of which {facts["misfits"]:,} could not be represented |
| Characters of background | {facts["background"]:,} |
| Seed | {facts["seed"]} |
| Epoch kept | {facts["epoch"]} |
| Version | eventspot {facts["version"]} |

Settings: {_code(" ".join(f"{name}={value}" for name, value in settings.items()))}

## Scores

Strict classification on {facts["scored_on"]}, which also chose the epoch and the threshold.

| Precision | Recall | F1 | Threshold |
|---|---|---|---|
| {scores["precision"]:.1%} | {scores["recall"]:.1%} | {scores["f1"]:.1%} | {manifest.threshold} |
"""
