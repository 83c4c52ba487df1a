"""Verb instances from a table, or from lines in the paper's notation."""

import difflib
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.io.notation import EXAMPLE, OPENING, parse_lines
from verbclust_lab.io.tables.cells import one_table, read_cells, split_lines
from verbclust_lab.io.tables.header import TITLE_ROWS
from verbclust_lab.io.tables.headings import INSTANCE, keyword
from verbclust_lab.io.tables.layout import Layout
from verbclust_lab.io.tables.options import Column, Options
from verbclust_lab.io.tables.table import Date, Row, Table, clean, folded, frame_table, look_alikes
from verbclust_lab.wording import plural, some

COLUMNS = ("instance", "verb", "role", "type", "head")
# Set in a table's attrs when its ids are only line counts, which a tree may then continue.
NUMBERED = "numbered"
_NEEDED = "An instance needs the columns instance, verb, role and type; its rows share an id."
_WHOLE = re.compile(r"(0|-?(?!0)\d{1,18})(\.0)?")


def read_instances(
    source: Any,
    *,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    header: bool | int | None = None,
    ignore_columns: Iterable[Column] | None = None,
    roles: Mapping[Column, str] | None = None,
) -> pd.DataFrame:
    """Read verb instances for ``Ciaula``, as a DataFrame of instance, verb, role, type[, head].

    Parameters
    ----------
    source
        A path, bytes or open file, or text in the notation. It holds either a table with a row
        for each argument, or one instance a line, as ``produce/(AGENT:HUMAN_ENTITY)``.

    The other arguments are as in ``read_verbs``; the roles are the result's columns.
    ``attrs["notes"]`` of the result says what was merged or left out.

    Examples
    --------
    >>> vc.read_instances("sell/(AGENT:HUMAN, OBJECT:GOODS)")["role"].tolist()
    ['AGENT', 'OBJECT']
    """
    options = Options.among(locals())
    framed = isinstance(source, pd.DataFrame)
    if framed and options.chosen():
        return _from_table(frame_table(source), options)
    typed = isinstance(source, str) and OPENING.search(source) and not os.path.exists(source)
    if framed or typed:
        return instance_table(source)
    file = one_table(source)
    table = read_cells(file, options, prefer="instances?") if file.is_workbook() else None
    lines = table.lines() if table else split_lines(file.text(encoding), file.name)
    if not _is_notation(lines):
        return _from_table(table or read_cells(file, options), options)
    try:
        return instance_table(lines)
    except ValueError as error:
        raise ValueError(f"{file.name}: {error}") from None


def instance_table(
    source: Any, *, known: Sequence[str] = (), known_pairs: Sequence[tuple[str, str]] = ()
) -> pd.DataFrame:
    """Check a DataFrame of instances, or read notation, which takes the ``known`` spellings."""
    if isinstance(source, list | tuple) and all(isinstance(line, str) for line in source):
        source = "\n".join(source)
    if isinstance(source, str):
        rows = parse_lines(map(clean, split_lines(source, "The text")))
        table = pd.DataFrame(rows, columns=list(COLUMNS[:4]))
        table.attrs[NUMBERED] = True
        return _respelled(table, known, known_pairs)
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
        raise ValueError(f"The DataFrame has no column {some(missing, 4)}. {_NEEDED}")
    cells = {}
    for name, at in found.items():
        values = frame.iloc[:, at].astype(object).to_numpy(na_value="").tolist()
        cells[name] = [_id(v) if name == "instance" else str(v).strip() for v in values]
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


def _columns(
    headings: Iterable[str], place: str, wanted: Sequence[str] = COLUMNS
) -> dict[str, int]:
    """Find each column by its own name, or else by another name in common use."""
    keys = [keyword(heading) for heading in headings]
    found = {}
    for name in wanted:
        exact = [at for at, key in enumerate(keys) if key.removesuffix("s") == name]
        matches = exact or [at for at, key in enumerate(keys) if INSTANCE[name].fullmatch(key)]
        if len(matches) > 1:
            raise ValueError(f"{place} has {len(matches)} columns for {name!r}. Keep one.")
        if matches:
            found[name] = matches[0]
    return found


def _heads(row: Row) -> bool:
    return sum(row.names(INSTANCE[name]) for name in COLUMNS[:4]) > 1


def _from_table(table: Table, options: Options) -> pd.DataFrame:
    layout = Layout(table, COLUMNS, options, _heads)
    place, rows = table.place((layout.head or table.rows[0]).line), layout.rows
    wanted = [name for name in COLUMNS if not layout.taken(name)]
    numbered = [*map(str.isdecimal, table.rows[0].cells[:4])] == [True, False, False, False]
    if layout.head:
        names = ["" if at in layout.roles else name for at, name in enumerate(layout.names)]
        layout.roles |= {at: name for name, at in _columns(names, place, wanted).items()}
    elif layout.roles or (numbered and len(layout.used) <= len(COLUMNS)):
        layout.roles |= dict(zip(layout.free(), wanted, strict=False))
        order = ", ".join(role for _, role in sorted(layout.roles.items()))
        table.notes.append(f"No header: read the columns as {order}.")
    else:
        raise ValueError(
            f"{place}: found neither a header that names the columns instance, verb, role and "
            f"type, nor an instance written as {EXAMPLE}; roles= says what other headings mean."
        )
    for name in (name for name in COLUMNS[:4] if not layout.taken(name)):
        raise layout.which(name, f"{place}: there is no column {name!r}. {_NEEDED}", layout.free())
    found = {name: layout.choose(name, []) for name in COLUMNS if layout.taken(name)}
    if not rows:
        raise ValueError(f"{table.name} has a header but no instances.")
    ids, verb, role, *_ = found.values()
    if "instance" in wanted and layout.keys[ids] == "id" and layout.distinct(ids) == len(rows):
        # An id for each row, beside a column that gathers rows with one verb and unlike roles.
        for at in layout.free():
            if (
                layout.distinct(at)
                == layout.distinct(at, verb)
                < layout.distinct(at, role)
                == len(rows)
            ):
                cause = f"'id' may number the rows, and {layout.label(at)!r} the instances."
                raise layout.which("instance", f"{place}: {cause}", [at, ids])
    layout.refuse_overlong()
    for row in rows:
        for name in (name for name in COLUMNS[:4] if isinstance(row.cells[found[name]], Date)):
            raise ValueError(
                f"{table.place(row.line, found[name])}: the spreadsheet turned this {name} into a "
                "date. Format the column as text and type it again."
            )
    layout.note_ignored()
    cells: dict[str, list[Any]] = {n: [*map(str, layout.cells(at))] for n, at in found.items()}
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
            usual = spelling.setdefault(folded(word).replace(" ", "_") or word, word)
            if usual != word and word not in settled:
                changed[word] = usual
        if changed:
            table[name] = table[name].replace(changed)
            notes.append(
                f"Read {plural(len(changed), name)} in the usual spelling: "
                f"{some(changed)} as {some(changed.values())}."
            )
        common = [word for word in spelling.values() if word in settled or used[word] > 2][:300]
        rare = [w for w in spelling.values() if w and w not in settled and used[w] <= 2][:100]
        nearest = [(word, difflib.get_close_matches(word, common, 1, 0.8)) for word in rare]
        for word, [near] in [pair for pair in nearest if pair[1]][:3]:
            notes.append(f"Kept the {name} {word!r}, which may be {near!r} misspelt.")
    notes += look_alikes("verbs", table["verb"].unique())
    return table
