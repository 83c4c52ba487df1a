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

_EXPORTS = {
    "a lexicon": {"class", "verb", "uses", "listedin"},
    "clusters, by name or else by number": {"verb", "cluster", "status", "name"},
    "named classes": {"name", "verbs", "cluster"},
}


def verbs_cell(verbs: Iterable[str]) -> str:
    """List verbs in one cell, with quotes around any that holds a comma or a quote."""
    quoted = ('"' + v.replace('"', '""') + '"' if {*v} & {*',"'} else v for v in verbs)
    return ", ".join(quoted)


def links_table(links: Constraints) -> pd.DataFrame:
    """Give a row for each link, and one that ties each verb of a locked class to its first."""
    locks = [(verbs[0], verb, "locked") for verbs in links.locked for verb in verbs[1:] or verbs]
    pairs = links.to_frame()
    return pd.DataFrame([*pairs.to_numpy().tolist(), *locks], columns=pairs.columns)


def exported_pairs(table: Table) -> Pairs:
    """Return verb and class from exported clusters, names or a lexicon, and from nothing else."""
    for at, head in enumerate(table.rows[:TITLE_ROWS]):
        keys = [*map(keyword, head.cells)]
        for kind in (kind for kind, headings in _EXPORTS.items() if headings <= {*keys}):
            table.notes.append(f"Read {table.name} as {kind}; class_column= reads it otherwise.")
            table.leave_out(table.rows[:at], "above the table")
            body = (row.cells for row in table.rows[at + 1 :] if row.cells != head.cells)
            rows = [defaultdict(str, zip(keys, cells, strict=False)) for cells in body]
            names = {row["name"] for row in rows} - {""}
            pairs = ((verb, _class(row, names)) for row in rows for verb in _verbs(row))
            return [(clean(verb), name) for verb, name in pairs if verb and name]
    return []


def _class(row: dict[str, str], names: set[str]) -> str:
    """Name a row's class. A cluster's number must not pass for the name of another."""
    number = f"cluster {row['cluster']}" if row["cluster"] in names else row["cluster"]
    unnamed = number if "status" in row else row["label"]
    return row["class"] if "listedin" in row else row["name"] or unnamed


def _verbs(row: dict[str, str]) -> list[str]:
    cell = "".join(text for key, text in row.items() if re.fullmatch(r"verbs(continued\d+)?", key))
    listed = csv.reader(cell.split("\n"), skipinitialspace=True)
    return [verb for verbs in listed for verb in verbs] or [row["verb"]]
