"""The options with which every command reads a corpus.

@reads_corpora
def command(corpus: Path, reading: Reading, seed: int = 0) -> None:
    documents = list(reading.read(corpus, labelled=True))
"""

import functools
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from eventspot.cli.console import note
from eventspot.cli.options import gathered, option, with_fields_as_options
from eventspot.cli.progress import with_progress
from eventspot.document import Document, InputError

if TYPE_CHECKING:
    from eventspot.formats import Reject

_REJECTS_SHOWN = 5


Overwrite = Annotated[bool, typer.Option("--overwrite", help="Replace an existing output.")]
OutputFormat = Annotated[
    str | None,
    option(
        "NAME",
        "Output format: jsonl, csv, conll, brat, tbf, doccano or label-studio. "
        "[default: from the output's name]",
    ),
]


@dataclass
class Reading:
    """Each field is an option of every command that reads."""

    format: Annotated[
        str | None,
        option(
            "NAME",
            "Input format: jsonl, text, csv, tsv, parquet, ace, ere, tbf, tlnn, conll, brat, cec, "
            "maven, duee, fewfc, oneie, dygie, omnievent, doccano or label-studio. "
            "[default: recognised]",
        ),
    ] = None
    encoding: Annotated[
        str | None, option("NAME", "Of the input, such as gb18030. [default: UTF-8]")
    ] = None
    ids: Annotated[Path | None, option("FILE", "Read only these documents: one id a line.")] = None
    types: Annotated[
        str | None, option("A,B|FILE", "The labels that are events. [default: all]")
    ] = None
    lines: Annotated[
        bool, typer.Option("--lines", help="Make each line of plain text a document.")
    ] = False
    text_column: Annotated[
        str | None, option("NAME", "The column or JSON key with the text. [default: text]")
    ] = None
    texts: Annotated[Path | None, option("FOLDER", "Source texts for TBF and Rich ERE.")] = None
    tlnn_gold: Annotated[
        Path | None, option("FILE", "TLNN's gold file. [default: NAME.golden.dat, if there]")
    ] = None
    utf16_offsets: Annotated[
        bool, typer.Option("--utf16-offsets", help="A labelling tool counted an emoji as two.")
    ] = False
    skip_bad: Annotated[
        bool, typer.Option("--skip-bad", help="Report bad records and go on without them.")
    ] = False
    rejects: Annotated[
        Path | None, option("FILE", "Save bad records to this JSONL file, and go on.")
    ] = None

    def __post_init__(self) -> None:
        self.rejected = 0
        self.save_reject: Callable[[bytes], object] | None = None

    @property
    def skips(self) -> bool:
        return self.skip_bad or self.rejects is not None

    @property
    def side_files(self) -> list[Path | None]:
        """Inputs other than the corpus, which an output must not replace either."""
        return [self.ids, self.texts, self.tlnn_gold, self.types_file]

    @property
    def types_file(self) -> Path | None:
        named = self.types and "," not in self.types and Path(self.types).is_file()
        return Path(str(self.types)) if named else None

    @property
    def type_names(self) -> list[str]:
        return [name.strip() for name in re.split("[,，]", self.types or "") if name.strip()]

    def read(
        self,
        path: Path | Sequence[Path],
        *,
        labelled: bool = False,
        progress: bool = False,
        **changes: Any,
    ) -> Iterator[Document]:
        """`labelled` refuses unlabelled input. `changes` replace options of `eventspot.read`."""
        from eventspot import formats
        from eventspot.formats.source import Meter

        meter = Meter()
        options: dict[str, Any] = {
            "format": self.format,
            "encoding": self.encoding,
            "ids": self.ids,
            "types": self.types_file or self.type_names or None,
            "lines": self.lines,
            "text_column": self.text_column,
            "texts": self.texts,
            "gold": self.tlnn_gold,
            "utf16_offsets": self.utf16_offsets,
            "on_error": self.reject if self.skips else None,
            "on_note": note,
            "meter": meter,
        }
        documents = self._unless_all_bad(formats.read(path, **options | changes))
        if progress:
            documents = with_progress(documents, meter.share)
        return formats.require_labels(documents, path) if labelled else documents

    def reject(self, reject: "Reject") -> None:
        self.count(reject)
        if self.save_reject:
            self.save_reject(reject.as_json())

    def count(self, reject: "Reject") -> None:
        self.rejected += 1
        if self.rejected <= _REJECTS_SHOWN:
            note(f"skipped: {reject}")

    def report(self) -> None:
        if self.rejected:
            where = f"are in {self.rejects}" if self.rejects else "can be saved with --rejects FILE"
            note(f"Bad records or triggers skipped: {self.rejected:,}. They {where}.")

    def _unless_all_bad(self, documents: Iterator[Document]) -> Iterator[Document]:
        before = self.rejected
        first = next(documents, None)
        if first is not None:
            yield first
            yield from documents
        else:
            report_nothing_read(rejected=self.rejected > before)

    def check_rejects_file(self, arguments: dict[str, Any]) -> None:
        """It must be none of the files that the command was given."""
        from eventspot.formats import check_output

        if self.rejects is None:
            return
        values = [v for a in arguments.values() for v in (a if isinstance(a, list) else [a])]
        paths = [value for value in values if isinstance(value, Path)]
        if self.rejects.resolve() in [path.resolve() for path in paths]:
            raise InputError(f"{self.rejects} is named twice. Give --rejects a file of its own.")
        if self.rejects.is_file() and not arguments.get("overwrite"):
            remedy = "Pass --overwrite" if "overwrite" in arguments else "Remove it"
            raise InputError(f"{self.rejects} exists. {remedy}, or give --rejects another name.")
        check_output(self.rejects, overwrite=True, inputs=[*paths, *self.side_files])


def report_nothing_read(*, rejected: bool) -> None:
    if rejected:
        raise InputError("every record is bad, for reasons such as those above.")
    note("The input holds no documents.")


def reads_corpora(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's parameter `reading` by the options that it gathers."""

    @functools.wraps(command)
    def run(**arguments: Any) -> None:
        from eventspot.formats import atomic_file

        reading = gathered(Reading, arguments)
        reading.check_rejects_file(arguments)
        with ExitStack() as stack:

            @functools.cache
            def rejects_file() -> Any:
                return stack.enter_context(atomic_file(str(reading.rejects)))

            if reading.rejects:
                reading.save_reject = lambda line: rejects_file().write(line)
            own_saver = reading.save_reject
            command(reading=reading, **arguments)
            # Even if empty, so that one from an earlier run never passes for this run's.
            if reading.rejects and reading.save_reject is own_saver:
                rejects_file()
        reading.report()

    return with_fields_as_options(run, "reading", Reading)
