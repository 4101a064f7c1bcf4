"""`eventspot detect --ray`: the same job, piece by piece on a cluster."""

import re
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typer.core import TyperCommand

from eventspot.cli import display
from eventspot.cli.console import note, printable
from eventspot.cli.jobs import DASH, is_file, job_on, job_settings
from eventspot.cli.progress import ProgressLine
from eventspot.cli.reading import Reading, report_nothing_read
from eventspot.document import InputError

if TYPE_CHECKING:
    from eventspot.runtime.job import Job
    from eventspot.serving.ray_worker import Result

_RAY_ADDRESS = re.compile(r"auto|local|\w+://.*|[^-/\\][^/\\]*:\d+")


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


def check_ray_options(
    files: list[Path] | None, text: str | None, reading: Reading, format: str, device: str
) -> None:
    refusals = {
        "reads files and folders, not --text or standard input": (
            text is not None or not files or DASH in files
        ),
        f"writes JSONL, not {format}. `eventspot convert` can change it later": format != "jsonl",
        "cannot choose documents with --ids. Run `eventspot convert` with it first": reading.ids,
        "runs on CPUs only. Leave out --device": device != "cpu",
    }
    for reason, applies in refusals.items():
        if applies:
            raise InputError(f"--ray {reason}.")


def run_on_ray(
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
        to_screen = output == DASH and display.on_terminal()
        if is_file(output):
            # Pieces are checked before they are parsed, so the text's column is a setting here.
            own = {"choice of --ray or --text-column": reading.text_column or "text"}
            settings = job_settings(model, threshold, "jsonl") | own
            job = stack.enter_context(job_on(output, settings, reading, resume=resume))
        elif output != DASH:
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
        if not written:
            report_nothing_read(rejected=bool(reading.rejected))


def _with_progress(results: Iterable["Result"]) -> Iterator["Result"]:
    count = 0
    with closing(ProgressLine()) as line:
        for result in results:
            count += result.written
            if line.is_due():
                line.show(count, result.share)
            yield result


def _save(result: "Result", job: "Job", reading: Reading) -> None:
    # A piece is saved whole or not at all, so that the record which stopped it can be corrected.
    result.raise_failure()
    for reject in result.rejects:
        reading.count(reject)
    rejects = [reject.as_json() for reject in result.rejects]
    job.add_piece(result.data, result.written, rejects, result.checksum)
