"""``read_verbs``: a user's counts, in whatever form they come, as VerbData."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.io.cells import read_cells
from verbclust_lab.io.counts import Counts
from verbclust_lab.io.gold import read_gold
from verbclust_lab.io.gold_tables import column_pairs
from verbclust_lab.io.heading import FRAME_NAMES, VERB_NAMES
from verbclust_lab.io.layouts import CLASS_NAMES, CountTable
from verbclust_lab.io.origin import ReadData, origin_of
from verbclust_lab.io.sources import Ambiguous, File, is_folder, load, members, plain_name
from verbclust_lab.io.table import Table, clean, frame_table, keyword, plural, some
from verbclust_lab.io.valex import is_valex, valex_table
from verbclust_lab.verbdata import VerbData

_TREEBANK = re.compile(rb"^1(\t[^\t\n]+){2}\t[A-Z_]+\t\S+\t\S+\t\d+\t[a-z:]+\t", re.MULTILINE)


def read_verbs(
    source: Any,
    *,
    gold: Any = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    sheet: str | int | None = None,
    header: bool | int | None = None,
    layout: str | None = None,
    frame_column: str | int | None = None,
    count_column: str | int | None = None,
    drop_empty: bool = False,
    verbs: Iterable[str] | None = None,
    features: Iterable[str] | None = None,
) -> VerbData:
    """Read counts of verbs by frames. The result's ``notes`` say what was merged or left out.

    Most files need no option. Where one is needed, the error names it.

    Parameters
    ----------
    source
        A wide or long table as a path, bytes or open file (CSV, TSV, space-separated text or
        xlsx, compressed or not); a VALEX file, folder or archive; a folder made by ``extract``;
        or a DataFrame, array or sparse matrix.
    gold
        Gold classes, in any form that ``read_gold`` takes, or what it returned.
    encoding
        The encoding of text files, gold included, if not UTF-8.
    separator, decimal
        The character between cells (" " for any run of spaces), and the decimal mark.
    sheet
        A workbook's sheet, by name or by position from 0.
    header
        The header's line number, True for the first line, or False for none.
    layout
        "wide" (a verb a row), "long" (verb, frame, count) or "transposed" (a verb a column).
    frame_column, count_column
        Columns of a long table, by name or by number from 1.
    drop_empty
        Leave out verbs whose counts are all zero, which are otherwise an error.
    verbs, features
        Names for the rows and columns of an array or sparse matrix.
    """
    if isinstance(source, VerbData):
        return source if gold is None else with_gold(source, gold, encoding)
    if isinstance(source, np.ndarray | list) or sparse.issparse(source):
        data = VerbData(source, verbs=verbs, features=features)
        return data if gold is None else with_gold(data, gold, encoding)
    if verbs is not None or features is not None:
        raise ValueError("verbs= and features= name an array's axes. To keep some, use .select().")
    origin = origin_of(
        source,
        encoding=encoding,
        separator=separator,
        decimal=decimal,
        sheet=sheet,
        header=header,
        layout=layout,
        frame_column=frame_column,
        count_column=count_column,
        drop_empty=drop_empty or None,
    )
    name, own_classes, examples = "your data", None, {}
    if isinstance(source, pd.Series):
        source = source.rename("count").reset_index()
    if isinstance(source, pd.DataFrame) and layout in (None, "wide") and _is_matrix(source):
        counts = _matrix_counts(source)
    else:
        if isinstance(source, pd.DataFrame):
            table, header = frame_table(source), True
        else:
            name, table = _table(source, encoding, separator, sheet)
        columns = CountTable(table, header)
        counts = columns.counts(layout, frame_column, count_column, decimal)
        if columns.class_column is not None and gold is None:
            pairs = column_pairs(table, columns.rows, columns.verb, columns.class_column)
            column = columns.names[columns.class_column]
            counts.notes.append(f"Read gold classes from the column {column!r}.")
            own_classes = pd.Series([name for _, name in pairs], [verb for verb, _ in pairs])
        examples = _examples(source, counts.notes)
    counts.tidy(drop_empty)
    data = ReadData(
        counts.matrix,
        verbs=counts.verbs,
        features=counts.features,
        gold=own_classes,
        examples=examples,
        name=name,
        notes=counts.notes,
    )
    data._origin = origin
    return data if gold is None else with_gold(data, gold, encoding)


def with_gold(data: VerbData, gold: Any, encoding: str | None = None) -> VerbData:
    """Return the data with these gold classes, and with notes on how far they cover it."""
    if isinstance(gold, list | np.ndarray) and all(np.ndim(label) == 0 for label in gold):
        if len(gold) != len(data):
            raise ValueError(f"gold has {len(gold)} classes for {len(data)} verbs.")
        gold = dict(zip(data.verbs, gold, strict=True))
    try:
        classes = read_gold(gold, verbs=data.verbs, encoding=encoding)
    except Ambiguous as doubt:
        # read_verbs has arguments of the same names, which describe the counts.
        raise ValueError(
            f"{doubt} It goes in gold=read_gold(file, {doubt.argument}=...)."
        ) from doubt
    covered = [verb for verb in data.verbs if verb in classes]
    if not covered:
        raise ValueError(
            f"The gold classes name none of the verbs. They list {some(classes) or 'nothing'}, "
            f"and the counts have {some(data.verbs)}. Check spelling and letter case."
        )
    notes = [*data.notes, *classes.notes]
    notes.append(f"Gold classes cover {len(covered):,} of {plural(len(data), 'verb')}.")
    counted = set(covered)
    if absent := [verb for verb in classes if verb not in counted]:
        notes.append(f"Left out {plural(len(absent), 'gold verb')} with no counts: {some(absent)}.")
    if several := [verb for verb in covered if len(classes[verb]) > 1]:
        notes.append(
            f"Scores use the first class listed for {plural(len(several), 'verb')} with "
            f"several: {some(several)}."
        )
    labelled = ReadData(
        data.counts,
        verbs=data.verbs,
        features=data.features,
        gold=classes,
        examples=data.examples,
        name=data.name,
        notes=notes,
    )
    if origin := getattr(data, "_origin", None):
        labelled._origin = {**origin, "gold": classes._origin}
    return labelled


def _table(
    source: Any, encoding: str | None, separator: str | None, sheet: str | int | None
) -> tuple[str, Table]:
    if is_folder(source):
        name, bundle = Path(source).expanduser().resolve().name, True
    else:
        source = load(source)
        name, bundle = source.name, source.is_archive()
    if bundle:
        entries = members(source, lambda member: member.endswith(".lex"))
        if first := next(entries, None):
            table = valex_table(chain([first], entries), name, encoding)
            beside = members(source, lambda member: member.endswith((".csv", ".tsv", ".xlsx")))
            if tables := [file.name for file in beside]:
                table.notes.append(f"Left out {some(tables)}; pass one by itself to read it.")
            return name, table
        extracted = list(members(source, lambda member: member == "counts.csv"))
        source = extracted[0] if len(extracted) == 1 else source
    if isinstance(source, File) and not bundle and is_valex(source):
        return name, valex_table([source], name, encoding)
    if isinstance(source, File) and _TREEBANK.search(source.content[:5000]):
        raise ValueError(f"{name} is a CoNLL-U treebank. Count its frames with extract first.")
    table = read_cells(
        source, encoding=encoding, separator=separator, sheet=sheet, prefer="counts|frames"
    )
    return "your data" if name == "the file" else name, table


def _examples(source: Any, notes: list[str]) -> dict[str, list[str]]:
    """Pick up the example sentences that ``extract`` writes beside its counts."""
    beside: Path | File | None
    if isinstance(source, str | Path) and plain_name(Path(source).name) == "counts.csv":
        beside = Path(source).expanduser().with_name("examples.csv")
    elif is_folder(source):
        beside = Path(source).expanduser() / "examples.csv"
    elif isinstance(source, File) and source.is_archive():
        beside = next(members(source, lambda member: member == "examples.csv"), None)
    else:
        beside = None
    if beside is None or (isinstance(beside, Path) and not beside.is_file()):
        return {}
    try:
        head, *rows = read_cells(beside, separator=",").rows
    except ValueError as error:
        notes.append(f"Left out the example sentences. {error}")
        return {}
    if list(map(keyword, head.cells)) != ["verb", "sentence"]:
        return {}
    examples: dict[str, list[str]] = {}
    for row in rows:
        examples.setdefault(row.cells[0], []).extend(filter(None, row.cells[1:2]))
    notes.append(f"Read {plural(len(rows), 'example sentence')} from examples.csv.")
    return examples


def _is_matrix(frame: pd.DataFrame) -> bool:
    keys = {keyword(str(name)) for name in frame.columns}
    return (
        frame.index.nlevels == frame.columns.nlevels == 1
        and all(pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes)
        and not keys & (VERB_NAMES | FRAME_NAMES)
        and not any(CLASS_NAMES.fullmatch(key) for key in keys)
    )


def _matrix_counts(frame: pd.DataFrame) -> Counts:
    if frame.empty:
        raise ValueError(f"The DataFrame is empty: its shape is {frame.shape}.")
    if frame.index.hasnans:
        raise ValueError(
            f"Row {frame.index.isna().argmax() + 1} of the DataFrame has no verb. pandas reads "
            "verbs such as 'null' as missing: pass the file itself to read_verbs."
        )
    values = frame.to_numpy(dtype=float, na_value=np.nan)
    for row, column in np.argwhere(~np.isfinite(values) | (values < 0))[:1]:
        value = values[row, column]
        fault = "missing; use .fillna(0) if that means zero" if np.isnan(value) else f"{value:g}"
        raise ValueError(
            f"The count for verb {str(frame.index[row])!r}, feature "
            f"{str(frame.columns[column])!r} is {fault}. Counts are finite and not negative."
        )
    verbs, features = list(map(clean, frame.index)), list(map(clean, frame.columns))
    return Counts.from_wide("The DataFrame", verbs, features, values, [])
