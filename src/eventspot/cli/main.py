"""Gathers the commands, and turns errors that users can fix into one-line messages."""

import logging
import sys
from typing import Annotated

import typer

from eventspot import __version__
from eventspot.cli.compare import compare
from eventspot.cli.console import note
from eventspot.cli.convert import convert
from eventspot.cli.detect import detect
from eventspot.cli.detect_on_ray import DetectCommand
from eventspot.cli.distill import distill
from eventspot.cli.embed import embed
from eventspot.cli.evaluate import evaluate
from eventspot.cli.explain import explain
from eventspot.cli.inspect import inspect
from eventspot.cli.models import models
from eventspot.cli.serve import serve
from eventspot.cli.train import train
from eventspot.document import EventspotError

app = typer.Typer(
    help="Find the words that signal events in raw text.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"eventspot {__version__}")
        raise typer.Exit


@app.callback()
def _common_options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


app.command(cls=DetectCommand)(detect)
app.command()(serve)
app.command()(convert)
app.command()(evaluate)
app.command()(explain)
app.command()(inspect)
app.command()(train)
app.command()(distill)
app.command()(embed)
app.command()(compare)
app.command()(models)


def main() -> None:
    log = logging.getLogger("eventspot")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        app()
    except (EventspotError, OSError) as error:
        note(f"error: {error}")
        sys.exit(1)
