"""Entries of the VALEX lexicon (Korhonen, Krymolowski and Briscoe 2006), in its Lisp format."""

import re
from collections.abc import Iterable

from verbclust_lab.io.files.sources import File
from verbclust_lab.io.tables.table import Row, Table
from verbclust_lab.wording import plural

_ENTRY = re.compile(r"#S\(\s*EPATTERN\b", re.IGNORECASE)
_FIELDS = {
    "target": re.compile(r":TARGET\s+(?:\|([^|]+)\||([^\s()]+))"),
    "subcat": re.compile(r":SUBCAT\s+\(\s*VSUBCAT\s+([^:]*?)\s*\)\s*:"),
    # The first item is the frame's number, or a list of those that the parser cannot tell apart.
    "classes": re.compile(r":CLASSES\s+\(\s*(?:\(([\d\s]+)\)|(\d+))"),
    "relfreq": re.compile(r":RELFREQ\s+([^\s()]+)"),
    "freqcnt": re.compile(r":FREQCNT\s+([^\s()]+)"),
}


def is_valex(file: File) -> bool:
    return bool(re.search(rb"#S\(\s*EPATTERN", file.content[:2000]))


def valex_table(files: Iterable[File], name: str, encoding: str | None) -> Table:
    """List the entries as rows of verb, subcat, scf, relfreq and freqcnt, below a header."""
    rows, count = [Row(0, ["verb", "subcat", "scf", "relfreq", "freqcnt"])], 0
    for file in files:
        count += 1
        text = file.text(encoding)
        starts = [found.start() for found in _ENTRY.finditer(text)]
        if not starts:
            raise ValueError(f"{file.name} holds no VALEX entry: each starts with #S(EPATTERN.")
        for start, end in zip(starts, [*starts[1:], len(text)], strict=True):
            cells = []
            for field, pattern in _FIELDS.items():
                found = pattern.search(text, start, end)
                value = " ".join(found[found.lastindex or 0].split()) if found else ""
                numeric = field in ("relfreq", "freqcnt")
                if not value or (numeric and not re.fullmatch(r"\d*\.?\d+([eE][+-]?\d+)?", value)):
                    line = text.count("\n", 0, start) + 1
                    raise ValueError(
                        f"{file.name}, line {line}: this VALEX entry has no valid :{field.upper()}."
                    )
                cells.append(value)
            rows.append(Row(len(rows), cells))
        last = re.sub(r"\|[^|]*\|", "", text[starts[-1] :])
        if last.count(")") < last.count("(") + text[: starts[0]].count("("):
            raise ValueError(f"{file.name} is cut short: its last VALEX entry is not closed.")
    note = (
        f"Read {plural(count, 'VALEX file')}. frame_column='scf' gives VALEX's numbered frames, "
        "and count_column='relfreq' its relative frequencies."
    )
    return Table(name, rows, notes=[note])
