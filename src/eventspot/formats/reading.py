"""From files, folders and pipes to checked documents."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from eventspot.document import Document, InputError
from eventspot.formats import json_records, jsonl
from eventspot.formats.catalog import FORMATS, format_named, split_name
from eventspot.formats.folders import corpus_files
from eventspot.formats.outputs import AnyPath
from eventspot.formats.recognition import file_format, record_format
from eventspot.formats.selection import Selection, listing
from eventspot.formats.source import STDIN, Context, FileError, Meter, Reject, Source, warn

# How far to look for a JSON record that shows its format, past those with no labels.
_RECOGNITION_CHARACTERS = 1_000_000
# JSON formats in which the key of the text is the user's choice.
_NAMED_TEXT = ("label-studio", "doccano")
_Item = TypeVar("_Item")


def read(
    path: AnyPath | Sequence[AnyPath],
    *,
    format: str | None = None,
    encoding: str | None = None,
    ids: AnyPath | Iterable[str | int] | None = None,
    types: AnyPath | Iterable[str] | None = None,
    lines: bool = False,
    text_column: str | None = None,
    texts: AnyPath | None = None,
    gold: AnyPath | None = None,
    utf16_offsets: bool = False,
    ignore_events: bool = False,
    on_error: Callable[[Reject], None] | None = None,
    on_note: Callable[[str], None] = warn,
    meter: Meter | None = None,
) -> Iterator[Document]:
    """Read a file, a folder, "-" (standard input), or a list of those, lazily and in order.

    Args:
        format: The format's name, if it is not to be recognised.
        encoding: Of the corpus, if not UTF-8.
        ids: The documents to keep, or a file of their ids, one a line.
        types: The labels that are events, or a file of them, one a line.
        lines: Make each line of plain text a document.
        text_column: The column or JSON key that holds the text.
        texts: The folder of source texts for TBF and Rich ERE.
        gold: TLNN's gold file.
        utf16_offsets: A labelling tool's export counts UTF-16 units.
        ignore_events: Read only the texts.
        on_error: Called with each bad record, which is then left out. Without it, one raises.
        on_note: Called with remarks on what was assumed or passed over.
        meter: Kept up to date with the share of the input that has been read.
    """
    paths = [Path(path)] if isinstance(path, str | os.PathLike) else list(map(Path, path))
    texts, gold = (None if given is None else Path(given) for given in (texts, gold))
    require_paths(filter(None, (*paths, texts, gold)))
    format = format and format_named(format)
    context = Context(
        encoding=encoding,
        lines=lines,
        text_column=text_column,
        texts=texts,
        gold=gold,
        utf16_offsets=utf16_offsets,
        ignore_events=ignore_events,
        on_error=on_error,
        meter=meter or Meter(),
    )
    context.selection = Selection(_listed(ids, context), _listed(types, context))
    context.files = files_of(paths, format, on_note)
    return read_files(paths, context, lambda source: _read_file(source, format), on_note)


def require_paths(paths: Iterable[Path]) -> None:
    for path in paths:
        # Path.exists raises for a name that is too long, as a text passed by mistake would be.
        if path != STDIN and not os.path.exists(path):  # noqa: PTH110
            raise InputError(f"{str(path)[:200]}: no such file or folder.")


def files_of(paths: list[Path], format: str | None, note: Callable[[str], None]) -> list[Path]:
    return [f for p in paths for f in (corpus_files(p, format, note) if p.is_dir() else [p])]


def as_documents(
    source: AnyPath | Iterable[Document | Mapping[str, Any]], **options: Any
) -> Iterator[Document]:
    """Checked documents from a path (read with `options`), or from documents or records."""
    if isinstance(source, str | os.PathLike):
        yield from read(source, **options)
        return
    if isinstance(source, Document | Mapping):
        raise InputError("expected a path or a list of documents, not a single document.")
    memory = Source(STDIN, Context())
    for number, item in enumerate(source, 1):
        record = _as_record(item)
        try:
            document = json_records.to_document(record, jsonl, memory)
        except InputError as problem:
            place = json_records.place_of(f"record {number}", record)
            raise InputError(f"{place}: {problem}") from None
        if document is not None:
            yield document


def require_labels(documents: Iterable[Document], corpus: object) -> Iterator[Document]:
    """Pass documents on, refusing any that is unlabelled: it would count as having no events."""
    for number, document in enumerate(documents, 1):
        if not document.labelled:
            name = number if document.id is None else document.id
            raise InputError(
                f"{corpus}: document {name} has no labels. Give labelled data, in which a text "
                'without events has "events": [], or name the format with --format.'
            )
        yield document


def require_text(document: Document) -> Document:
    if not document.has_text:
        raise InputError(f"document {document.id} has no text. Name its folder with --texts.")
    return document


def _as_record(item: Any) -> Any:
    record = jsonl.to_record(item) if isinstance(item, Document) else item
    if not isinstance(record, Mapping):
        return record
    record = dict(record)
    if isinstance(events := record.get("events"), list | tuple):
        record["events"] = [
            msgspec.structs.asdict(event) if isinstance(event, msgspec.Struct) else event
            for event in events
        ]
    return record


def _listed(given: AnyPath | Iterable[Any] | None, context: Context) -> Iterable[Any] | None:
    if not isinstance(given, str | os.PathLike):
        return given
    if not Path(given).exists():
        raise InputError(f"{given}: no such file. It should list one id or type a line.")
    try:
        text = Source(Path(given), Context()).text()
    except FileError:
        text = Source(Path(given), context).text()
    return [line.strip() for line in text.splitlines() if line.strip()]


def read_files(
    paths: list[Path],
    context: Context,
    read_file: Callable[[Source], Iterable[_Item]],
    note: Callable[[str], None],
) -> Iterator[_Item]:
    """What `read_file` finds in each of the context's files, which `paths` name or hold."""
    folders = [p.absolute() if p.is_dir() else p.absolute().parent for p in paths if p != STDIN]
    root = Path(os.path.commonpath(folders)) if folders else Path()
    sizes = [path.stat().st_size if path.is_file() else 0 for path in context.files]
    context.meter.total = sum(sizes) if all(map(Path.is_file, context.files)) else 0
    for path, size, id in zip(context.files, sizes, _ids_of(context.files, root), strict=True):
        source = Source(path, context, id)
        context.meter.next_file(size)
        try:
            yield from read_file(source)
        except FileError as error:
            if context.on_error is None or len(context.files) == 1:
                raise
            context.on_error(error.reject)
    corpus = listing("standard input" if path == STDIN else path for path in paths)
    for remark, count in context.remarks.items():
        note(f"{corpus}: {remark}: {count:,}")
    if absent := context.selection.check_all_found(corpus):
        note(f"{corpus}: listed types that never occur: {listing(absent)}")


def _ids_of(files: list[Path], root: Path) -> Iterator[str | None]:
    """A file's path below the root, less its ending unless only that tells it from another."""
    bare = {path: path.absolute().parent / split_name(path)[0] for path in files if path != STDIN}
    sharing = Counter(bare.values())
    for path in files:
        if path == STDIN:
            yield None
        else:
            named = bare[path] if sharing[bare[path]] == 1 else path.absolute()
            yield named.relative_to(root).as_posix()


def _read_file(source: Source, format: str | None) -> Iterator[Document]:
    found = FORMATS[format or file_format(source)]
    if found.is_json:
        return _read_json(source, format)
    return found.module.read(source)


def _read_json(source: Source, format: str | None) -> Iterator[Document]:
    for found, entries in json_runs(source, format):
        yield from json_records.documents_of(entries, FORMATS[found].module, source)


def json_runs(
    source: Source, format: str | None
) -> Iterator[tuple[str, Iterable[json_records.Entry]]]:
    """A JSON file's records, in runs that each come with the name of their format."""
    entries = json_records.records(source)
    if source.context.text_column and format is None:
        first = list(islice(entries, 1))
        entries = chain(first, entries)
        if not any(record_format(record, False) in _NAMED_TEXT for _, record, _ in first):
            format = "jsonl"
    while format is None:
        seen, size = [], 0
        for entry in entries:
            seen.append(entry)
            size += len(entry[2])
            format = record_format(entry[1], source.context.ignore_events)
            if format or size > _RECOGNITION_CHARACTERS:
                break
        if not seen:
            return
        yield format or "jsonl", seen
    yield format, entries
