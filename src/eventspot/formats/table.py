"""CSV and TSV with a column of text. The other columns pass through."""

import csv
from collections.abc import Iterator
from itertools import chain, islice

import msgspec

from eventspot.document import Document, InputError
from eventspot.formats import jsonl, limits
from eventspot.formats.catalog import split_name
from eventspot.formats.event_table import event_table_header, gathered
from eventspot.formats.json_records import Entry, Record, documents_of
from eventspot.formats.selection import listing
from eventspot.formats.source import Source

_TITLE_ROWS = 20
# A line's number, its cells, and its text.
_Row = tuple[int, list[str], str]


def read(source: Source) -> Iterator[Document]:
    lines = source.lines()
    top = list(islice(lines, _TITLE_ROWS))
    if not any(line.strip() for _, line in top):
        return
    delimiter, title_rows = _find_header(top, source)
    source.remark(
        "lines above the header, not read", sum(bool(t.strip()) for _, t in top[:title_rows])
    )
    # A space after the delimiter is part of the text, unless the header has one too.
    padded = f"{delimiter} " in top[title_rows][1]
    rows = _rows(chain(top[title_rows:], lines), delimiter, padded, source)
    number, cells, _ = next(rows, (0, [], ""))
    if number != top[title_rows][0]:  # it was skipped as a bad row
        place = f"line {top[title_rows][0]}"
        raise source.error(place, "the header has an unpaired quotation mark. Remove it.")
    header = [name.strip() for name in cells]
    while not header[-1]:
        header.pop()
    own_header = event_table_header(header)
    records = _records(rows, column_names(own_header or header, source), delimiter, source)
    if own_header:
        records = gathered(records, source)
    yield from documents_of(records, jsonl, source)


def column_names(header: list[str], source: Source) -> list[str]:
    """Distinct names, with the columns of text and id under the names that a record uses."""
    wanted = source.context.text_column or "text"
    if (text := _column(header, wanted)) is None:
        raise _no_text_column(header, source)
    if header.count(header[text]) > 1:
        raise source.error("", f"two columns are named {header[text]!r}. Rename one.")
    names: dict[str, None] = {}
    id = _column(header, "id")
    for at, name in enumerate(header):
        name = wanted if at == text else "id" if at == id else name or f"column_{at + 1}"
        while name in names or (name == wanted and at != text):
            name = f"{name}_{at + 1}"
        names[name] = None
    return list(names)


def _column(header: list[str], name: str) -> int | None:
    folded = [cell.strip().casefold() for cell in header]
    if name in header:
        return header.index(name)
    return folded.index(name.casefold()) if name.casefold() in folded else None


def _no_text_column(header: list[str], source: Source) -> InputError:
    return source.error(
        "",
        f"no column is named {source.context.text_column or 'text'!r}. Choose the one with the "
        f"text by --text-column from: {listing((name[:40] for name in header), 30)}.",
    )


def _find_header(top: list[tuple[int, str]], source: Source) -> tuple[str, int]:
    """The delimiter under which a line names the text column, and how many lines come before."""
    csv.field_size_limit(limits.MAX_CHARACTERS)
    delimiters = "\t,;|" if split_name(source.path)[1] == ".tsv" else ",;\t|"
    splits = [
        (next(csv.reader([line.strip("\r\n")], delimiter=delimiter)), delimiter, at)
        for at, (_, line) in enumerate(top)
        for delimiter in delimiters
        if line.strip()
    ]
    wanted = source.context.text_column or "text"
    for cells, delimiter, at in splits:
        if _column(cells, wanted) is not None:
            return delimiter, at
    raise _no_text_column(max((cells for cells, _, _ in splits[:4]), key=len), source)


def _rows(
    lines: Iterator[tuple[int, str]], delimiter: str, padded: bool, source: Source
) -> Iterator[_Row]:
    taken: list[tuple[int, str]] = []

    def take() -> Iterator[str]:
        for entry in lines:
            taken.append(entry)
            yield entry[1]

    reader = csv.reader(take(), delimiter=delimiter, strict=True, skipinitialspace=padded)
    while True:
        taken.clear()
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells = taken[0][1].rstrip("\r\n").split("\t")
            # Many programs write TSV with no quoting, so that a quotation mark is just text.
            if delimiter != "\t" or len(taken) > 1:
                problem = (
                    f'a quotation mark is unpaired ({error}). Put the cell in "…" and double '
                    "each mark inside it."
                )
                _reject_lines(taken, problem, source)
                continue
        if taken[-1][0] - taken[0][0] >= len(taken):
            _reject_lines(taken, "a line inside this row was skipped. Correct that line.", source)
        elif any(map(str.strip, cells)):
            yield taken[0][0], cells, "".join([line for _, line in taken])


def _reject_lines(lines: list[tuple[int, str]], problem: str, source: Source) -> None:
    first, last = lines[0][0], lines[-1][0]
    place = f"line {first}" if first == last else f"lines {first}-{last}"
    source.reject(place, problem, "".join(line for _, line in lines))


def _records(
    rows: Iterator[_Row], names: list[str], delimiter: str, source: Source
) -> Iterator[Entry]:
    text = names.index(source.context.text_column or "text")
    clashes = [name for name in ("events", "sentences", "tokens") if name in names]
    for number, cells, original in rows:
        if len(cells) <= text or any(map(str.strip, cells[len(names) :])):
            source.reject(
                f"line {number}",
                f"the row has {len(cells)} cells and the header {len(names)}. Put any cell that "
                f'holds {delimiter!r} or a line break in "…".',
                original,
            )
            continue
        if len(cells) < len(names):
            source.remark("rows shorter than the header, filled with empty cells")
            cells += [""] * (len(names) - len(cells))
        record: Record = dict(zip(names, cells, strict=False))
        if record.get("id") == "":
            del record["id"]
        for name in clashes:
            _decode_cell(record, name)
        yield f"line {number}", record, original


def _decode_cell(record: Record, name: str) -> None:
    """A column named like a record's own list holds that list as JSON, or only shares its name."""
    cell = record.pop(name)
    try:
        record[name] = msgspec.json.decode(cell, type=list)
    except (msgspec.DecodeError, RecursionError):
        record[f"input_{name}"] = cell
