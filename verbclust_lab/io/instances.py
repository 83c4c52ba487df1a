"""Verb instances from a table, or from lines in the paper's notation."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.io.cells import read_cells, split_lines
from verbclust_lab.io.heading import TITLE_ROWS
from verbclust_lab.io.notation import EXAMPLE, OPENING, parse_lines
from verbclust_lab.io.sources import File, load
from verbclust_lab.io.table import Date, Row, Table, clean, keyword, look_alikes, plural, some

COLUMNS = ("instance", "verb", "role", "type", "head")
# Set in a table's attrs when its ids are only line counts, which a tree may then continue.
NUMBERED = "numbered"
_HEADINGS = {
    **dict.fromkeys(["id", "instanceid", "occurrence"], "instance"),
    "lemma": "verb",
    **dict.fromkeys(["thematicrole", "semanticrole"], "role"),
    **dict.fromkeys(["conceptualtype", "semantictype", "category"], "type"),
    **dict.fromkeys(["headword", "noun"], "head"),
}
_WHOLE = re.compile(r"(0|-?(?!0)\d{1,18})(\.0)?")


def read_instances(
    source: Any,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
) -> pd.DataFrame:
    """Read verb instances for ``Ciaula``, as a DataFrame of instance, verb, role, type[, head].

    Parameters
    ----------
    source
        A path, bytes or open file, or text in the notation. It holds either a table with a row
        for each argument, or one instance a line, as ``produce/(AGENT:HUMAN_ENTITY)``.
    encoding, separator, sheet
        As in ``read_verbs``.

    ``attrs["notes"]`` of the result says what was merged or left out.
    """
    if isinstance(source, pd.DataFrame):
        return instance_table(source)
    if isinstance(source, str) and OPENING.search(source) and not os.path.exists(source):
        return instance_table(source)
    file = load(source)
    if not (file.is_workbook() or file.is_archive()):
        text = file.text(encoding)
        if _is_notation(split_lines(text, file.name)):
            return _from_notation(text, file)
    table = read_cells(file, encoding=encoding, separator=separator, sheet=sheet, prefer="instance")
    if _is_notation(row.filled()[0] for row in table.rows) and not table.separator:
        lines = {row.line: ", ".join(row.filled()) for row in table.rows}
        text = "\n".join(lines.get(line, "") for line in range(1, max(lines) + 1))
        return _from_notation(text, file)
    return _from_table(table)


def instance_table(
    source: Any, *, known: Sequence[str] = (), known_pairs: Sequence[tuple[str, str]] = ()
) -> pd.DataFrame:
    """Check a DataFrame of instances, or read notation, which takes the ``known`` spellings."""
    if isinstance(source, list | tuple) and all(isinstance(line, str) for line in source):
        source = "\n".join(source)
    if isinstance(source, str):
        return _respelled(_typed(source), known, known_pairs)
    if not isinstance(source, pd.DataFrame):
        raise ValueError(
            f"Instances must be a DataFrame, or text such as {EXAMPLE}; got "
            f"{type(source).__name__}. Read a file with read_instances first."
        )
    frame = source
    if "instance" not in frame.columns and "instance" in frame.index.names:
        frame = frame.reset_index("instance")
    found = _columns(map(str, frame.columns), "The DataFrame")
    if missing := [name for name in COLUMNS[:4] if name not in found]:
        raise ValueError(
            f"The DataFrame has no column {some(missing, 4)}. Instances need the columns "
            "instance, verb, role and type."
        )
    cells = {}
    for name, at in found.items():
        values = frame.iloc[:, at].astype(object).to_numpy(na_value="").tolist()
        cells[name] = (
            [*map(_id, values)] if name == "instance" else [str(v).strip() for v in values]
        )
    table = _checked(cells, lambda at: f"The DataFrame, row {frame.index[at]}")
    table.attrs.update(source.attrs)
    return table


def _id(value: Any) -> int | float | str:
    value = value.item() if isinstance(value, np.number) else value
    return value if isinstance(value, (int, float, str)) else str(value)


def _is_notation(lines: Iterable[str]) -> bool:
    opening = islice((line for line in lines if line.strip()), 2 * TITLE_ROWS)
    # A verb at the start of a line and then "/(", or a first try at it with the slash left out.
    return any(re.match(r"\s*[^#,;\t]*(/\s*\(|\([A-Z_]+:[A-Z_]+)", line) for line in opening)


def _typed(text: str) -> pd.DataFrame:
    rows = parse_lines(map(clean, split_lines(text, "The text")))
    table = pd.DataFrame(rows, columns=list(COLUMNS[:4]))
    table.attrs[NUMBERED] = True
    return table


def _from_notation(text: str, file: File) -> pd.DataFrame:
    try:
        return _respelled(_typed(text))
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None


def _columns(headings: Iterable[str], place: str) -> dict[str, int]:
    """Find each column by its own name, or else by another name in common use."""
    keys = [keyword(heading) for heading in headings]
    found = {}
    for name in COLUMNS:
        exact = [at for at, key in enumerate(keys) if key.removesuffix("s") == name]
        matches = exact or [at for at, key in enumerate(keys) if _HEADINGS.get(key) == name]
        if len(matches) > 1:
            raise ValueError(f"{place} has {len(matches)} columns for {name!r}. Keep one.")
        if matches:
            found[name] = matches[0]
    return found


def _header(table: Table) -> tuple[dict[str, int], Row | None, list[Row]]:
    """Return the place of each column, the header if there is one, and the rows below it."""
    for start, row in enumerate(table.rows[:TITLE_ROWS]):
        found = _columns(row.cells, table.place(row.line))
        missing = [name for name in COLUMNS[:4] if name not in found]
        if len(missing) in (1, 2):
            raise ValueError(
                f"{table.place(row.line)}: there is no column {some(missing)}. Instances need the "
                "columns instance, verb, role and type; the rows of one instance share its id."
            )
        if not missing:
            table.leave_out(table.rows[:start], "above the header")
            return found, row, table.rows[start + 1 :]
    widths = {row.width() for row in table.rows}
    first = table.rows[0].cells
    if 4 <= max(widths) <= 5 and first[0].isdecimal() and not any(map(str.isdecimal, first[1:4])):
        table.notes.append(f"No header: read the columns as {', '.join(COLUMNS[: max(widths)])}.")
        return {name: at for at, name in enumerate(COLUMNS[: max(widths)])}, None, table.rows
    raise ValueError(
        f"{table.place(table.rows[0].line)}: found neither a header that names the columns "
        f"instance, verb, role and type, nor an instance written as {EXAMPLE}."
    )


def _from_table(table: Table) -> pd.DataFrame:
    found, header, rows = _header(table)
    width = header.width() if header else len(found)
    again = [row for row in rows if header and row.cells[:width] == header.cells[:width]]
    table.leave_out(again, "where the header comes again")
    if again:
        skipped = {row.line for row in again}
        rows = [row for row in rows if row.line not in skipped]
    if not rows:
        raise ValueError(f"{table.name} has a header but no instances.")
    # R writes row names under a header that is one cell short.
    shift = int(
        header is not None
        and all(len(row.cells) == len(header.cells) + 1 for row in rows)
        and any(row.cells[-1] for row in rows)
        and len({row.cells[0] for row in rows if row.cells[0].isdecimal()}) == len(rows)
        and all(row.cells[found["instance"] + 1].isdecimal() for row in rows)
    )
    cells: dict[str, list[Any]] = {name: [] for name in found}
    for row in rows:
        if row.width() > width + shift:
            raise ValueError(
                f"{table.place(row.line)} has {row.width()} cells, but the header has {width}. "
                "Put quotes around a cell that holds the separator."
            )
        padded = row.cells[shift:] + [""] * width
        for name, at in found.items():
            if isinstance(padded[at], Date) and name != "head":
                raise ValueError(
                    f"{table.place(row.line, at)}: the spreadsheet turned this {name} into a "
                    "date. Format the column as text and type it again."
                )
            cells[name].append(str(padded[at]))
    if all(_WHOLE.fullmatch(id_) for id_ in cells["instance"]):
        cells["instance"] = [int(id_.removesuffix(".0")) for id_ in cells["instance"]]
    frame = _checked(cells, lambda at: table.place(rows[at].line))
    frame.attrs["notes"] = table.notes
    return _respelled(frame)


def _checked(cells: dict[str, list[Any]], place: Callable[[int], str]) -> pd.DataFrame:
    verb_of: dict[Any, str] = {}
    rows = zip(*(cells[name] for name in COLUMNS[:4]), strict=True)
    for at, (id_, verb, role, kind) in enumerate(rows):
        if id_ == "" or not verb or bool(role) != bool(kind):
            empty = "instance" if id_ == "" else "verb" if not verb else "type" if role else "role"
            raise ValueError(
                f"{place(at)}: the {empty} is missing. Each row needs an instance, a verb, a role "
                "and a type; only an instance with no arguments leaves the last two empty."
            )
        if verb_of.setdefault(id_, verb) != verb:
            raise ValueError(
                f"{place(at)}: instance {id_!r} has two verbs, {verb_of[id_]!r} and {verb!r}. "
                "Give each occurrence of a verb its own id."
            )
    if any(isinstance(id_, float) for id_ in verb_of):
        return pd.DataFrame(cells | {"instance": pd.Series(cells["instance"], dtype=object)})
    return pd.DataFrame(cells)


def _respelled(
    table: pd.DataFrame, known: Sequence[str] = (), known_pairs: Sequence[tuple[str, str]] = ()
) -> pd.DataFrame:
    """Give a role or type that is typed in several ways one spelling, and say so."""
    notes = table.attrs.setdefault("notes", [])
    if known:
        verbs = {verb.casefold(): verb for verb in known} | {verb: verb for verb in known}
        table["verb"] = [verbs.get(v) or verbs.get(v.casefold(), v) for v in table["verb"]]
    for side, name in enumerate(("role", "type")):
        settled = dict.fromkeys(pair[side] for pair in known_pairs)
        used = table[name].value_counts(sort=False).sort_values(ascending=False, kind="stable")
        spelling: dict[str, str] = {}
        changed = {}
        for word in [*settled, *used.index]:
            folded = unicodedata.normalize("NFKC", word).casefold().replace(" ", "_")
            usual = spelling.setdefault(folded.rstrip(".") or folded, word)
            if usual != word and word not in settled:
                changed[word] = usual
        if changed:
            table[name] = table[name].replace(changed)
            notes.append(
                f"Read {plural(len(changed), name)} in the usual spelling: "
                f"{some(changed)} as {some(changed.values())}."
            )
    notes += look_alikes("verbs", table["verb"].unique())
    return table
