"""A resumable job on `detect`'s output file, and what the user is told of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from eventspot.cli.console import note
from eventspot.cli.reading import Reading

if TYPE_CHECKING:
    from eventspot.runtime.job import Job

DASH = Path("-")


def is_file(output: Path) -> bool:
    from eventspot.formats.outputs import is_stream

    return output != DASH and not is_stream(output)


def job_settings(model: str, threshold: float | None, format: str) -> dict[str, str]:
    """What must be the same for a job to resume."""
    import hashlib

    from eventspot.runtime.bundled import find_model
    from eventspot.runtime.folder import MANIFEST

    # A model's manifest names its files by their content, so retraining changes it.
    identity = hashlib.sha256((find_model(model).path / MANIFEST).read_bytes()).hexdigest()
    return {"model": identity, "threshold": str(threshold), "format": format}


@contextmanager
def job_on(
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
