"""SAT's sense file: `word n_senses (n_sememes sememe...)...`"""

import re
from collections.abc import Iterator

from eventspot.lexicon.entries import Entry, Sense
from eventspot.lexicon.sources.file import LexiconFile

_RECORD = re.compile(r"\s*\S+\s+\d+\s+\d+\s+[^\s\d]")
_BEGUN = re.compile(r"\s*\S+\s+\d+\s+\d")


def recognises(file: LexiconFile) -> bool:
    return file.mostly(_RECORD) or any(_is_whole_record(line) for line in file.sample)


def read(file: LexiconFile, lang: str) -> Iterator[Entry]:
    for number, line in file.from_first(_BEGUN):
        word, *fields = line.split()
        if (senses := _senses(fields)) is None:
            raise file.error(
                number,
                f"the counts do not fit what follows {word!r}. Expected the number of senses, "
                "then for each sense the number of its sememes and those sememes.",
            )
        yield word, senses


def _is_whole_record(line: str) -> bool:
    return bool(_RECORD.match(line)) and len(_senses(line.split()[1:]) or ()) > 1


def _senses(fields: list[str]) -> list[Sense] | None:
    senses, at = [], 1
    while at < len(fields) and fields[at].isdecimal() and len(fields[at]) < 10:
        end = at + 1 + int(fields[at])
        senses.append(tuple(fields[at + 1 : end]))
        at = end
    return senses if at == len(fields) and fields[0] == str(len(senses)) else None
