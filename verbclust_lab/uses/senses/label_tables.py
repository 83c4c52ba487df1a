"""A user's table of uses and their senses: their own, or an exported concordance."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.io.files.sources import Ambiguous
from verbclust_lab.io.tables.cells import read_cells
from verbclust_lab.io.tables.numerals import is_gap
from verbclust_lab.io.tables.table import Table, clean, frame_table
from verbclust_lab.uses.lines import lines
from verbclust_lab.uses.selected import Selected
from verbclust_lab.uses.store import among, codes
from verbclust_lab.wording import some

# The line of the file, and its cells by heading.
_Entry = tuple[int, dict[str, str]]


def read_labels(source: Any, uses: Selected) -> tuple[list[int], list[str]]:
    """Return the ids of the labelled uses, and their labels.

    A row has no label if its sense is empty, NA or "?", or is still the guess exported beside it.
    """
    table = _table(source)
    entries = [
        (line, cells)
        for line, cells in _entries(table)
        if not is_gap(sense := cells.get("sense", "")) and sense != cells.get("guess")
    ]
    if not entries:
        raise ValueError(f"{table.name} has no labels: every sense is empty or is still a guess.")
    labels: dict[int, str] = {}
    for use, (line, cells) in zip(_located(entries, uses, table.name), entries, strict=True):
        if labels.setdefault(use, cells["sense"]).casefold() != cells["sense"].casefold():
            both = some([labels[use], cells["sense"]])
            raise ValueError(f"{table.name}, line {line}: use {use} has two senses, {both}.")
    return list(labels), list(labels.values())


def _table(source: Any) -> Table:
    if isinstance(source, Mapping | pd.Series):
        source = pd.Series(source).rename_axis("use").reset_index(name="sense")
    if isinstance(source, pd.DataFrame):
        return frame_table(source, headed=True)
    try:
        return read_cells(source, prefer="labels|senses|lines")
    except Ambiguous as doubt:
        advice = "Save the labels as a workbook with one sheet, or as CSV UTF-8."
        raise ValueError(f"{doubt.cause.partition('. ')[0].rstrip('.')}. {advice}") from None


def _entries(table: Table) -> list[_Entry]:
    for at, row in enumerate(table.rows[:20]):
        headings = [clean(cell).casefold() for cell in row.cells]
        if headings.count("use") == headings.count("sense") == 1:
            return [
                (below.line, dict(zip(headings, map(clean, below.cells), strict=False)))
                for below in table.rows[at + 1 :]
                if below.cells != row.cells
            ]
    raise ValueError(
        f"{table.name} needs one column headed “use”, with ids as in an exported concordance, and "
        f"one headed “sense”. It begins with {some(table.rows[0].filled(), 8)}."
    )


def _located(entries: list[_Entry], uses: Selected, name: str) -> list[int]:
    """Find each entry's use. An id from another reading is put right by the line beside it."""
    store, ids = uses.store, []
    for line, cells in entries:
        if not (whole := re.fullmatch(r"([0-9]{1,12})(?:[.,]00?)?", cells.get("use", ""))):
            raise ValueError(f"{name}, line {line}: {cells.get('use', '')!r} is not a use's id.")
        ids.append(int(whole[1]))
    rows = np.clip(ids, 1, len(store)) - 1
    verbs = zip(store.uses["verb"].array[rows], store.uses["lemma"].array[rows], strict=True)
    given = [
        _context(c["left"], c["right"]) if {"left", "right"} <= {*c} else None for _, c in entries
    ]
    shown = [_context(line.left, line.right) for line in lines(uses, rows)] if any(given) else given
    by_context = cache(lambda: _by_context(uses, {cells.get("verb", "") for _, cells in entries}))
    for at, ((line, cells), own) in enumerate(zip(entries, verbs, strict=True)):
        named = cells.get("verb", "").casefold() in ("", *map(str.casefold, own))
        if ids[at] == rows[at] + 1 and (given[at] == shown[at] if given[at] else named):
            continue
        if not given[at] or given[at] not in by_context():
            raise ValueError(
                f"{name}, line {line}: {store.name} has no use {ids[at]} with this verb and line. "
                "Ids belong to one reading of a corpus. Export its lines again, or remove the row."
            )
        ids[at] = by_context()[given[at]]
    return ids


def _by_context(uses: Selected, verbs: set[str]) -> dict[Any, int]:
    lemmas = uses.store.uses["lemma"]
    wanted = among(lemmas, {*verbs, *(verb.partition(" ")[0] for verb in verbs)})
    found = lines(uses, np.flatnonzero(wanted[codes(lemmas)]))
    return {_context(line.left, line.right): line.use for line in found}


def _context(left: str, right: str) -> tuple[str, str]:
    """Keep only the letters, since a spreadsheet may change spaces, quotes and numbers."""
    return "".join(filter(str.isalpha, left)), "".join(filter(str.isalpha, right))
