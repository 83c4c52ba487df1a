"""The package's own exports, known by their headings, and read with no guessing."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable

import pandas as pd

from verbclust_lab.constraints import Constraints
from verbclust_lab.io.classes.gold_lines import Pairs
from verbclust_lab.io.tables.header import TITLE_ROWS
from verbclust_lab.io.tables.headings import keyword
from verbclust_lab.io.tables.table import Table, clean

Rows = list[defaultdict[str, str]]


def verbs_cell(verbs: Iterable[str]) -> str:
    """List verbs in one cell, with quotes around any that holds a comma or a quote."""
    quoted = ('"' + v.replace('"', '""') + '"' if {*v} & {*',"'} else v for v in verbs)
    return ", ".join(quoted)


def links_table(links: Constraints) -> pd.DataFrame:
    """Give a row for each link, and one that ties each verb of a locked class to its first."""
    locks = [(verbs[0], verb, "locked") for verbs in links.locked for verb in verbs[1:] or verbs]
    pairs = links.to_frame()
    return pd.DataFrame([*pairs.to_numpy().tolist(), *locks], columns=pairs.columns)


def exported_pairs(table: Table) -> Pairs | None:
    """Return verb and class from exported clusters, names or a lexicon. Any other table is None."""
    for at, head in enumerate(table.rows[:TITLE_ROWS]):
        keys = [*map(keyword, head.cells)]
        for kind, (headings, read) in _EXPORTS.items():
            if headings <= {*keys}:
                table.notes.append(
                    f"Read {table.name} as {kind}; class_column= reads it otherwise."
                )
                table.leave_out(table.rows[:at], "above the table")
                body = (row.cells for row in table.rows[at + 1 :] if row.cells != head.cells)
                rows = [defaultdict(str, zip(keys, cells, strict=False)) for cells in body]
                return [(clean(verb), name) for verb, name in read(rows) if verb and name]
    return None


def _lexicon(rows: Rows) -> Pairs:
    return [(row["verb"], row["class"]) for row in rows]


def _clusters(rows: Rows) -> Pairs:
    names = {row["name"] for row in rows} - {""}
    numbers = ("cluster " * (row["cluster"] in names) + row["cluster"] for row in rows)
    return [(row["verb"], row["name"] or n) for row, n in zip(rows, numbers, strict=True)]


def _names(rows: Rows) -> Pairs:
    pairs = []
    for row in rows:
        cell = "".join(
            text for key, text in row.items() if re.fullmatch(r"verbs(continued\d+)?", key)
        )
        for verbs in csv.reader(cell.split("\n"), skipinitialspace=True):
            pairs += [(verb, row["name"] or row["label"]) for verb in verbs]
    return pairs


_EXPORTS = {
    "a lexicon": ({"class", "verb", "uses", "listedin"}, _lexicon),
    "clusters, by name or else by number": ({"verb", "cluster", "status", "name"}, _clusters),
    "named classes": ({"name", "verbs", "cluster"}, _names),
}
