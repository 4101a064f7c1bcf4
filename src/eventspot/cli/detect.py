"""`eventspot detect`: from texts to their events."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import eventspot
from eventspot.cli import display
from eventspot.cli.console import note
from eventspot.cli.detect_on_ray import check_ray_options, run_on_ray
from eventspot.cli.jobs import DASH, is_file, job_on, job_settings
from eventspot.cli.options import Device, Threads, Threshold, option
from eventspot.cli.reading import OutputFormat, Overwrite, Reading, reads_corpora
from eventspot.document import Document, InputError

if TYPE_CHECKING:
    from eventspot.formats import Reject
    from eventspot.runtime.job import Job

_OnError = Callable[[Document, InputError], None]
_Pipe = Callable[[Iterable[Document], _OnError], Iterator[Document]]


@reads_corpora
def detect(
    reading: Reading,
    model: Annotated[str, option("M", "A bundled name, a folder, or OWNER/NAME on Hugging Face.")],
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="FILE", help="Files, folders, or - for standard input."),
    ] = None,
    text: Annotated[str | None, typer.Option(help="A text, in place of files.")] = None,
    output: Annotated[
        Path | None, option("OUT", "Write here, not to standard output.", "--output", "-o")
    ] = None,
    to: OutputFormat = None,
    overwrite: Overwrite = False,
    resume: Annotated[bool, typer.Option(help="Carry on an interrupted job on OUT.")] = True,
    threshold: Threshold = None,
    threads: Threads = None,
    device: Device = "cpu",
    ray: Annotated[
        str | None,
        option("[ADDRESS]", "Run on a Ray cluster: auto or HOST:PORT. Alone, on a local Ray."),
    ] = None,
) -> None:
    """Find events. Prints highlighted text on a terminal and JSONL into a pipe."""
    from eventspot.formats import check_output, write
    from eventspot.formats.writing import output_format

    output = output or DASH
    format = output_format(output, to)
    if output != DASH:
        inputs = [*(files or ()), Path(model), *reading.side_files]
        check_output(output, overwrite=overwrite, inputs=inputs, folder=format == "brat")
    if ray is not None:
        check_ray_options(files, text, reading, format, device)
        run_on_ray(ray, files or [], reading, model, output, threshold, threads, resume=resume)
        return
    to_screen = output == DASH and display.on_terminal()
    documents = _documents(files, text, reading, progress=not to_screen)
    detector = eventspot.load(model, threads=threads, device=device)

    def pipe(documents: Iterable[Document], on_error: _OnError) -> Iterator[Document]:
        return detector.pipe(documents, threshold, on_error if reading.skips else None)

    if format != "brat" and is_file(output):
        settings = job_settings(model, threshold, format)
        with job_on(output, settings, reading, resume=resume) as job:
            _run_job(job, documents, pipe, reading)
        return
    found = pipe(documents, lambda document, error: reading.reject(_reject(document, error)))
    if output != DASH:
        count = write(found, output, format=format, overwrite=overwrite, on_note=note)
        note(f"Documents written to {output}: {count:,}")
    elif to_screen and to is None:
        display.print_highlighted(found)
    else:
        display.print_documents(found, format)


def _documents(
    files: list[Path] | None, text: str | None, reading: Reading, *, progress: bool
) -> Iterable[Document]:
    from eventspot.formats.reading import require_paths, require_text

    if text is None:
        if not files and sys.stdin.isatty():
            raise InputError("nothing to read. Give files, pass --text TEXT, or pipe text in.")
        try:
            require_paths(files or ())
        except InputError as error:
            raise InputError(f"{error} To give a text itself, use --text.") from None
        documents = reading.read(files or [DASH], progress=progress, ignore_events=True)
        return map(require_text, documents)
    if files:
        raise InputError("give either files or --text, not both. Quote a text that has spaces.")
    if re.search("[\ud800-\udfff]", text):
        raise InputError("--text is not valid Unicode. Put it in a file, and pass --encoding.")
    if not reading.lines:
        return [Document(text)]
    lines = re.split(r"\r\n|\r|\n", text)
    return [Document(line, id=n) for n, line in enumerate(lines, 1) if line or n < len(lines)]


def _reject(document: Document, error: InputError) -> "Reject":
    from eventspot.formats import Reject
    from eventspot.formats.encoder import json_bytes
    from eventspot.formats.jsonl import to_record

    place = "" if document.id is None else f"document {document.id}"
    return Reject("", place, str(error), json_bytes(to_record(document)).decode())


def _run_job(job: "Job", documents: Iterable[Document], pipe: _Pipe, reading: Reading) -> None:
    def skip(document: Document, error: InputError) -> None:
        reject = _reject(document, error)
        reading.count(reject)
        job.skip(reject.as_json())

    for document in pipe(job.remaining(documents), skip):
        job.add(document)
