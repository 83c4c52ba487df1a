"""Any table file as rows of text cells, with no cell's meaning guessed."""

import csv
import re

from verbclust_lab.io.files.sources import Ambiguous, File, Source, members
from verbclust_lab.io.files.spreadsheet import unguarded
from verbclust_lab.io.tables.options import Options
from verbclust_lab.io.tables.table import PADDING, Row, Table, check_cells
from verbclust_lab.wording import some

SEPARATORS = ("\t", ";", ",", " ")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".xlsx")
_PLAIN = Options()
MAX_LINES = 5_000_000
# Comments, and the fence around a table that was copied from a page.
_ASIDE = re.compile(r"#[ #]|#$|```")
# What Markdown puts under a table's header.
_RULE = re.compile(r"[|: ]*--+[: ]*\|[-|: ]*")
# A no-break space parts cells, unless it groups the thousands of a number.
_SPACES = re.compile(r"(?:[ \t\u3000]|(?<!\d)\xa0|\xa0(?!\d{3}\b))+")
_QUOTED_OR_SPACES = re.compile(f'("[^"]*")|{_SPACES.pattern}')
# A quoted cell may hold tabs or line breaks. With both, it would be swallowing rows.
_STRAY_QUOTE = re.compile(r'(?m)(?:^|\t) *"(?!(?:(?:[^"\t]|"")*+|(?:[^"\n]|"")*+)" *(?:\t|$))')


def read_cells(source: Source, options: Options = _PLAIN, *, prefer: str = "") -> Table:
    """Read CSV, TSV, space-separated text or xlsx, compressed or not. Blank rows are dropped.

    With no ``sheet`` given, one whose title or heading matches the pattern ``prefer`` comes first.
    """
    file = one_table(source)
    if file.is_workbook():
        from verbclust_lab.io.tables.workbook import read_sheet  # openpyxl is slow to import

        table = read_sheet(file, options.sheet, prefer)
    else:
        table = split_text(file.text(options.encoding), file.name, options.separator)
    if not table.rows:
        raise ValueError(f"{file.name} is empty.")
    return table


def one_table(source: Source) -> File:
    """Load a table's file, which may lie alone in a folder or archive."""
    files = list(members(source, lambda name: name.endswith(TABLE_SUFFIXES)))
    if len(files) != 1:
        found = f"several tables ({some(file.name for file in files)})" if files else "no table"
        raise ValueError(f"The folder or archive holds {found}. Choose one CSV, TSV or xlsx file.")
    if files[0].content.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError(f"{files[0].name} is an old or locked Excel file. Save it as xlsx or CSV.")
    return files[0]


def split_text(text: str, name: str, separator: str | None = None) -> Table:
    """Split text into cells at the given separator, or at the one that most lines hold."""
    if separator is not None and (not isinstance(separator, str) or len(separator) != 1):
        raise Ambiguous(f"{separator!r} is not one character.", "separator", SEPARATORS)
    lines = split_lines(text, name)
    if declared := re.fullmatch(r'"?sep=(.)"?', lines[0], re.IGNORECASE):
        lines[0], separator = "", separator or declared[1]
    asides = _take_asides(lines)
    if separator is None and any(_RULE.fullmatch(line) for line in lines[:30]):
        lines, separator = ["" if _RULE.fullmatch(line) else line for line in lines], "|"
    separator = separator or _separator(lines)
    check_cells(name, sum(line.count(separator) + 1 for line in lines))
    table = Table(name, [], separator)
    table.leave_out(asides, "of comment")
    # Corpus tools write sentences between tabs as they are, quotation marks and all.
    literal = separator == "\t" and _STRAY_QUOTE.search("\n".join(lines))
    reader = csv.reader(
        (f"{line if literal else _unpadded(line, separator)}\n" for line in lines),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    start, guarded = 1, "'" in text
    try:
        for raw in reader:
            if any(cells := [cell.strip(PADDING) for cell in raw]):
                table.rows.append(Row(start, [*map(unguarded, cells)] if guarded else cells))
            start = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"{table.place(start)}: a quotation mark is out of place, or a cell is too long "
            f"({error}). Close the quotes, and double a quotation mark inside them."
        ) from None
    return table


def _unpadded(line: str, separator: str) -> str:
    """Take out the spaces between cells that CSV forbids, and none inside quotes."""
    if separator == " ":
        return _QUOTED_OR_SPACES.sub(lambda found: found[1] or " ", line.strip(PADDING))
    if '" ' not in line:
        return line
    return re.sub(f'("[^"]*")(?: +(?={re.escape(separator)}|$))?', r"\1", line)


def _take_asides(lines: list[str]) -> list[Row]:
    asides, quoted = [], False
    for at, line in enumerate(lines):
        if not quoted and _ASIDE.match(line):
            asides.append(Row(at + 1, [line]))
            lines[at] = ""
        elif line.count('"') % 2:
            quoted = not quoted
    return asides


def split_lines(text: str, name: str) -> list[str]:
    """Split at the line ends of any system."""
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise ValueError(f"{name} has more than the limit of {MAX_LINES:,} lines.")
    return text.split("\n")


def _separator(lines: list[str]) -> str:
    if re.fullmatch(r"[a-z]\w*(,[a-z]\w*){2,}", lines[0]):
        return ","
    sample = [re.sub(r'"[^"]*"', "q", line[:2000]).strip(" ") for line in lines[:300]]
    # Where something else could part the cells, a comma between digits belongs to a number.
    sample = [
        re.sub(r"(?<=\d),(?=\d)", "", line) if re.search("[ \t;]", line) else line
        for line in sample
    ]
    holding = {mark: sum(mark in line for line in sample) for mark in SEPARATORS[:-1]}
    best = max(holding, key=holding.__getitem__)
    spaced = sum(bool(_SPACES.search(line)) and best not in line for line in sample)
    # One line alone proves nothing: the mark may stand in a title, or in a frame's name.
    stray = holding[best] == 1 and spaced > 0 and best not in [*filter(None, sample)][-1]
    return " " if stray or spaced > 2 * holding[best] else best if holding[best] else ","
