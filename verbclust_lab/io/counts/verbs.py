"""A user's counts or ratings, from a file, a folder or a DataFrame, as VerbData."""

import re
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.io.classes.gold import gathered
from verbclust_lab.io.classes.gold_tables import column_pairs
from verbclust_lab.io.counts.embeddings import read_embeddings
from verbclust_lab.io.counts.matrix import Matrix, follow
from verbclust_lab.io.counts.roles import ROLES, CountLayout
from verbclust_lab.io.counts.totals import SAMPLE_ROWS, examine
from verbclust_lab.io.counts.valex import is_valex, valex_table
from verbclust_lab.io.files.sources import File, is_folder, load, members
from verbclust_lab.io.tables.cells import read_cells
from verbclust_lab.io.tables.headings import FRAME, VERB
from verbclust_lab.io.tables.options import Options
from verbclust_lab.io.tables.table import Row, Table, clean, frame_table
from verbclust_lab.verbdata import VerbData
from verbclust_lab.wording import some

_TREEBANK = re.compile(rb"^1(\t[^\t\n]+){2}\t[A-Z_]+\t\S+\t\S+\t\d+\t[a-z:]+\t", re.MULTILINE)


def read_counts(source: Any, options: Options, own_classes: bool) -> VerbData:
    """Read a table. With ``own_classes``, a column of classes in it becomes the gold."""
    if isinstance(source, pd.Series):
        source = source.rename("count").reset_index()
    if isinstance(source, pd.DataFrame) and _holds_only_numbers(source):
        source = source.rename_axis("verb")
        if plain := _plain_counts(source, options):
            return _with_hints(plain)
    if not (isinstance(source, pd.DataFrame) or is_folder(source)):
        source = load(source)
        if (vectors := read_embeddings(source, options)) is not None:
            return VerbData(vectors=vectors, name=_name(source))
    table = _table(source, options)
    options = options._replace(header=True) if table.rows[0].line == 0 else options
    layout = CountLayout(table, ROLES, options)
    layout.propose()
    found = follow(layout)
    if own_classes and layout.taken("class"):
        found["gold"] = gathered(column_pairs(layout), [])
    data = VerbData(**found, name=_name(source), notes=table.notes, relative=options.relative)
    return _with_hints(data)


def _with_hints(data: VerbData) -> VerbData:
    values, notes = data.counts.data, []
    if data.relative and data.features:
        notes.append(
            "Took the rows for relative frequencies, so a rare verb looks as well attested as a "
            "common one; relative=False reads them as counts."
        )
    if len(values) == len(data) * len(data.features) > 15 and 1 <= min(values) < max(values) <= 7:
        notes.append("The numbers lie on a scale, as ratings do; signed=True reads ratings.")
    totals = data.counts.sum(axis=1)
    if not data.relative and len(data) > 2 and np.all(abs(totals - 100) <= 2):
        notes.append("Each row adds up to about 100; relative=True reads percentages.")
    data.notes += tuple(notes)
    return data


def _name(source: Any) -> str:
    if is_folder(source):
        return Path(source).expanduser().resolve().name
    return source.name if isinstance(source, File) and source.name != "the file" else "your data"


def _table(source: Any, options: Options) -> Table:
    if isinstance(source, pd.DataFrame):
        return frame_table(source, headed=True)
    if is_folder(source) or source.is_archive():
        entries = members(source, lambda member: member.endswith(".lex"))
        if first := next(entries, None):
            table = valex_table(chain([first], entries), _name(source), options.encoding)
            beside = members(source, lambda member: member.endswith((".csv", ".tsv", ".xlsx")))
            if tables := [file.name for file in beside]:
                table.notes.append(f"Left out {some(tables)}; pass one by itself to read it.")
            return table
        extracted = list(members(source, lambda member: member == "counts.csv"))
        source = extracted[0] if len(extracted) == 1 else source
    elif is_valex(source):
        return valex_table([source], source.name, options.encoding)
    elif _TREEBANK.search(source.content[:5000]):
        cause = f"{source.name} is a CoNLL-U treebank."
        raise ValueError(f"{cause} Count its frames with extract first.")
    return read_cells(source, options, prefer="counts|frames")


def _holds_only_numbers(frame: pd.DataFrame) -> bool:
    """Tell whether the verbs are in the index, since no column could hold them."""
    flat = frame.index.nlevels == frame.columns.nlevels == 1
    numeric = all(map(pd.api.types.is_numeric_dtype, frame.dtypes))
    return flat and numeric and not Row(0, [*map(str, frame.columns)]).names(VERB, FRAME)


def _plain_counts(frame: pd.DataFrame, options: Options) -> VerbData | None:
    """Take a DataFrame of nothing but counts as it is: turning it into cells is slow."""
    told = options.chosen() or options.signed or options.count_column is False
    if told or options.layout not in (None, "wide") or frame.empty or frame.index.hasnans:
        return None
    verbs, features = [*map(clean, frame.index)], [*map(clean, frame.columns)]
    values = frame.to_numpy(float, na_value=np.nan)
    if any(examine(features, values[:SAMPLE_ROWS], verbs[:SAMPLE_ROWS])) or (values < 0).any():
        return None
    table = Table("The DataFrame", [])
    found = Matrix(table, verbs, features, values).counts(options, "wide")
    return VerbData(**found, notes=table.notes, relative=options.relative)
