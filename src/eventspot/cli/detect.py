"""`eventspot detect`: from texts to their events."""

import re
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer.core import TyperCommand

import eventspot
from eventspot.cli import display
from eventspot.cli.console import note, printable
from eventspot.cli.options import Device, Threads, Threshold, option
from eventspot.cli.reading import OutputFormat, Overwrite, Reading, reads_corpora
from eventspot.document import Document, InputError

if TYPE_CHECKING:
    from eventspot.formats import Reject
    from eventspot.runtime.job import Job
    from eventspot.serving.ray_worker import Result

_DASH = Path("-")
_RAY_ADDRESS = re.compile(r"auto|local|\w+://.*|[^-/\\][^/\\]*:\d+")
_OnError = Callable[[Document, InputError], None]
_Pipe = Callable[[Iterable[Document], _OnError], Iterator[Document]]


class DetectCommand(TyperCommand):
    """Lets `--ray` go without its address, as no option of Typer's own can."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        with_value = {
            name
            for parameter in self.params
            if not getattr(parameter, "is_flag", True)
            for name in parameter.opts
        }
        words, unread = [], deque(args)
        while unread and unread[0] != "--":
            word = unread.popleft()
            if word == "--ray" and not (unread and _is_address(unread[0])):
                words.append("--ray=local")
            else:
                words += [word, unread.popleft()] if word in with_value and unread else [word]
        return super().parse_args(ctx, [*words, *unread])


def _is_address(word: str) -> bool:
    return bool(_RAY_ADDRESS.fullmatch(word)) and not Path(word).exists()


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

    output = output or _DASH
    format = output_format(output, to)
    if output != _DASH:
        inputs = [*(files or ()), Path(model), *reading.side_files]
        check_output(output, overwrite=overwrite, inputs=inputs, folder=format == "brat")
    if ray is not None:
        _check_ray_options(files, text, reading, format, device)
        _run_on_ray(ray, files or [], reading, model, output, threshold, threads, resume=resume)
        return
    to_screen = output == _DASH and display.on_terminal()
    documents = _documents(files, text, reading, progress=not to_screen)
    detector = eventspot.load(model, threads=threads, device=device)

    def pipe(documents: Iterable[Document], on_error: _OnError) -> Iterator[Document]:
        return detector.pipe(documents, threshold, on_error if reading.skips else None)

    if format != "brat" and _is_file(output):
        settings = _settings(model, threshold, format)
        with _job(output, settings, reading, resume=resume) as job:
            _run_job(job, documents, pipe, reading)
        return
    found = pipe(documents, lambda document, error: reading.reject(_reject(document, error)))
    if output != _DASH:
        count = write(found, output, format=format, overwrite=overwrite, on_note=note)
        note(f"Documents written to {output}: {count:,}")
    elif to_screen and to is None:
        display.print_highlighted(found)
    else:
        display.print_documents(found, format)


def _documents(
    files: list[Path] | None, text: str | None, reading: Reading, *, progress: bool
) -> Iterable[Document]:
    from eventspot.formats.reading import require_text

    if text is None:
        if not files and sys.stdin.isatty():
            raise InputError("nothing to read. Give files, pass --text TEXT, or pipe text in.")
        return map(
            require_text, reading.read(files or [_DASH], progress=progress, ignore_events=True)
        )
    if files:
        raise InputError("give either files or --text, not both. Quote a text that has spaces.")
    if re.search("[\ud800-\udfff]", text):
        raise InputError("--text is not valid Unicode. Put it in a file, and pass --encoding.")
    if not reading.lines:
        return [Document(text)]
    lines = re.split(r"\r\n|\r|\n", text)
    return [Document(line, id=n) for n, line in enumerate(lines, 1) if line or n < len(lines)]


def _is_file(output: Path) -> bool:
    from eventspot.formats.outputs import is_stream

    return output != _DASH and not is_stream(output)


def _reject(document: Document, error: InputError) -> "Reject":
    from eventspot.formats import Reject
    from eventspot.formats.encoder import json_bytes
    from eventspot.formats.jsonl import to_record

    place = "" if document.id is None else f"document {document.id}"
    return Reject("", place, str(error), json_bytes(to_record(document)).decode())


def _settings(model: str, threshold: float | None, format: str) -> dict[str, str]:
    """What must be the same for a job to resume."""
    import hashlib

    from eventspot.runtime.bundled import find_model
    from eventspot.runtime.folder import MANIFEST

    # A model's manifest names its files by their content, so retraining changes it.
    identity = hashlib.sha256((find_model(model).path / MANIFEST).read_bytes()).hexdigest()
    return {"model": identity, "threshold": str(threshold), "format": format}


@contextmanager
def _job(
    output: Path, settings: dict[str, str], reading: Reading, *, resume: bool
) -> Iterator["Job"]:
    from eventspot.runtime.job import open_job

    format = settings["format"]
    with open_job(output, format, settings, resume=resume, rejects=reading.rejects) as job:
        reading.save_reject = job.save_unread
        reading.rejected += job.undetected_before
        if job.bookmark.done:
            note(f"Resuming after document {job.writer.written + job.undetected_before:,}.")
        try:
            yield job
        except BaseException:
            if job.has_new_checkpoint:
                note(f"The work so far is saved. Run again with --output {output} to resume.")
            raise
    for message in job.writer.losses.messages(format):
        note(message)
    note(f"Documents written to {output}: {job.writer.written:,}")


def _run_job(job: "Job", documents: Iterable[Document], pipe: _Pipe, reading: Reading) -> None:
    def skip(document: Document, error: InputError) -> None:
        reject = _reject(document, error)
        reading.count(reject)
        job.skip(reject.as_json())

    for document in pipe(job.remaining(documents), skip):
        job.add(document)


def _check_ray_options(
    files: list[Path] | None, text: str | None, reading: Reading, format: str, device: str
) -> None:
    refusals = {
        "reads files and folders, not --text or standard input": (
            text is not None or not files or _DASH in files
        ),
        f"writes JSONL, not {format}. `eventspot convert` can change it later": format != "jsonl",
        "cannot choose documents with --ids. Run `eventspot convert` with it first": reading.ids,
        "runs on CPUs only. Leave out --device": device != "cpu",
    }
    for reason, applies in refusals.items():
        if applies:
            raise InputError(f"--ray {reason}.")


def _run_on_ray(
    address: str,
    files: list[Path],
    reading: Reading,
    model: str,
    output: Path,
    threshold: float | None,
    threads: int | None,
    *,
    resume: bool,
) -> None:
    from eventspot.formats.catalog import is_gzip
    from eventspot.runtime.job import Bookmark
    from eventspot.serving import ray_job
    from eventspot.serving.ray_pieces import ReadOptions, open_corpus
    from eventspot.serving.ray_worker import Order, model_files

    options = ReadOptions(reading.format, reading.encoding, reading.text_column, reading.skips)
    corpus, shipped = open_corpus(files, options, note), model_files(model)
    order = Order(options, threshold, compress=is_gzip(output))
    with ExitStack() as stack:
        job, stream = None, sys.stdout.buffer
        to_screen = output == _DASH and display.on_terminal()
        if _is_file(output):
            # Pieces are checked before they are parsed, so the text's column is a setting here.
            own = {"choice of --ray or --text-column": reading.text_column or "text"}
            settings = _settings(model, threshold, "jsonl") | own
            job = stack.enter_context(_job(output, settings, reading, resume=resume))
        elif output != _DASH:
            stream = stack.enter_context(output.open("wb"))
        bookmark, written = (job.bookmark, job.writer.written) if job else (Bookmark(), 0)
        results = ray_job.run(address, corpus, bookmark, shipped, order, threads)
        stack.enter_context(closing(results))
        for result in results if to_screen else _with_progress(results):
            written += result.written
            if job:
                _save(result, job, reading)
                continue
            stream.write(printable(result.data.decode()).encode() if to_screen else result.data)
            stream.flush()
            for reject in result.rejects:
                reading.reject(reject)
            result.raise_failure()
        if not written and reading.rejected:
            raise InputError("every record is bad, for reasons such as those above.")
        if not written:
            note("The input holds no documents.")


def _save(result: "Result", job: "Job", reading: Reading) -> None:
    # A piece is saved whole or not at all, so that the record which stopped it can be corrected.
    result.raise_failure()
    for reject in result.rejects:
        reading.count(reject)
    rejects = [reject.as_json() for reject in result.rejects]
    job.add_piece(result.data, result.written, rejects, result.checksum)


def _with_progress(results: Iterable["Result"]) -> Iterator["Result"]:
    """The progress line counts documents, which stay encoded here, so it is given stand-ins."""
    share = None
    counter = display.with_progress(repeat(Document("")), lambda: share)
    for result in results:
        share = result.share
        deque(islice(counter, result.written), 0)
        yield result
