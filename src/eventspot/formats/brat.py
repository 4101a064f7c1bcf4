"""brat standoff: NAME.txt, and NAME.ann with its spans (T lines) and events (E lines)."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from eventspot.document import Document, Event, InputError, Span
from eventspot.formats.catalog import split_name
from eventspot.formats.encoder import Tally
from eventspot.formats.folders import partner
from eventspot.formats.outputs import atomic_folder
from eventspot.formats.source import Source
from eventspot.formats.triggers import Claim, claim_of_fragments, standoff_document

_SPAN = re.compile(r"(T\S+)\s+(\S+) (\d{1,18} \d{1,18}(?:;\d{1,18} \d{1,18})*)(?:\s(.*))?")
_EVENT = re.compile(r"E\S+\s+(\S+):(T[^\s:]+)(?:\s.*)?")
_OTHER_LINES = ("A", "M", "R", "N", "*", "#")
_ONE_LINE = re.compile(r"[^\r\n]+")
_UNSAFE_IN_NAME = re.compile(r"[^\w.+-]|^[.-]|\.$|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", re.I)
_CONFIGURATION = "annotation.conf"


def read(source: Source) -> Iterator[Document]:
    if not source.context.selection.wants(source.name):
        return
    text_file, annotations = partner(source, ".txt"), partner(source, ".ann")
    text = text_file.text()
    document = standoff_document(
        source.name, text, _claims(annotations), annotations, after_bom=text_file.had_bom
    )
    if any(event.fragments for event in document.events):
        document.events = [_rejoined(event, text) for event in document.events]
    yield document


def _claims(source: Source) -> Iterator[tuple[str, Claim]]:
    spans: dict[str, tuple[str, Claim]] = {}
    triggers: dict[tuple[str, str], str] = {}
    for number, line in enumerate(source.whole_lines(), 1):
        place, line = f"line {number}", line.lstrip().rstrip("\r\n")
        if (span := _SPAN.fullmatch(line)) and span[1] not in spans:
            pairs = [pair.split() for pair in span[3].split(";")]
            fragments = [(int(start), int(end)) for start, end in pairs]
            spans[span[1]] = place, claim_of_fragments(fragments, span[2], span[4])
        elif event := _EVENT.fullmatch(line):
            triggers.setdefault((event[2], event[1]), place)
        elif span:
            source.reject(place, f"{span[1]} is defined twice. Give it another id.", line)
        elif line and not line.startswith(_OTHER_LINES):
            source.reject(place, "expected a line such as 'T1<TAB>Attack 4 9<TAB>fired'.", line)
    for (id, type), place in triggers.items():
        if id not in spans:
            source.reject(place, f"the event's trigger {id} has no line of its own. Add it.")
            continue
        place, claim = spans[id]
        yield place, Claim(claim.start, claim.end, type, claim.text, None, claim.fragments)
    used = {id for id, _ in triggers}
    others = [entry for id, entry in spans.items() if id not in used]
    if source.context.selection.types is not None:
        yield from others
    elif triggers or (others and _corpus_has_events(source)):
        source.remark("spans on no E line, taken as entities (--types keeps some)", len(others))
        source.remark("documents with only such spans, and so no events", not triggers)
    else:
        source.remark(
            "spans all taken as events, as no file has E lines (see --types)", len(others)
        )
        yield from others


def _corpus_has_events(source: Source) -> bool:
    context = source.context
    if "brat events" not in context.cache:
        files = (path for path in context.files if split_name(path)[1] == ".ann")
        context.cache["brat events"] = any(_has_events(source.beside(path)) for path in files)
    return context.cache["brat events"]


def _has_events(annotations: Source) -> bool:
    try:
        return any(line.startswith("E") for line in annotations.whole_lines())
    except InputError:
        return False  # It is reported when its own turn comes.


def _rejoined(event: Event, text: str) -> Event:
    """brat has to cut a span at each line break. That is no gap in the trigger."""
    if event.fragments and list(event.fragments) == _on_single_lines(
        [(event.start, event.end)], text
    ):
        return Event(event.start, event.end, event.text, event.type)
    return event


def _on_single_lines(spans: Iterable[Span], text: str) -> list[Span]:
    return [line.span() for start, end in spans for line in _ONE_LINE.finditer(text, start, end)]


def write(documents: Iterable[Document], path: Path) -> Tally:
    _check_replaceable(path)
    tally, names, types = Tally(), set[str](), dict[str, None]()
    with atomic_folder(path) as folder:
        for document in documents:
            name = _file_name(document, tally, names)
            # A reader takes one byte order mark off the start.
            mark = "\ufeff" if document.text.startswith("\ufeff") else ""
            (folder / f"{name}.txt").write_bytes((mark + document.text).encode())
            (folder / f"{name}.ann").write_bytes(_annotations(document, tally, types).encode())
            tally.losses.add_unheld(document, "scores", "other keys", "sentences or tokens")
            tally.written += 1
        sections = ["[entities]", "[relations]", "[events]", *types, "[attributes]", ""]
        (folder / _CONFIGURATION).write_bytes("\n".join(sections).encode())
    return tally


def _check_replaceable(folder: Path) -> None:
    for path in folder.iterdir() if folder.exists() else ():
        is_text = path.suffix == ".txt" and path.with_suffix(".ann").exists()
        if not (is_text or path.suffix == ".ann" or path.name == _CONFIGURATION):
            raise InputError(
                f"{folder} holds {path.name}, which is not a brat document and would be lost. "
                "Write to a new folder."
            )


def _file_name(document: Document, tally: Tally, taken: set[str]) -> str:
    id = tally.name_of(document)
    name = _UNSAFE_IN_NAME.sub("_", id.encode()[:200].decode(errors="ignore"))
    while name.casefold() in taken:
        name = f"{name}-{tally.written + 1}"
    taken.add(name.casefold())
    tally.losses.add("ids changed to make safe, distinct file names", name != id)
    return name


def _annotations(document: Document, tally: Tally, types: dict[str, None]) -> str:
    lines = []
    for number, event in enumerate(document.events, 1):
        spans = _on_single_lines(event.fragments or [(event.start, event.end)], document.text)
        if not spans:
            tally.losses.add("events left out, being only a line break")
            continue
        type = tally.losses.single_word(event.type)
        types[type] = None
        offsets = ";".join(f"{start} {end}" for start, end in spans)
        quote = " ".join(document.text[start:end] for start, end in spans)
        lines.append(f"T{number}\t{type} {offsets}\t{quote}\nE{number}\t{type}:T{number}\n")
    return "".join(lines)
