"""Gold classes: verb-class pairs, one class a line, or VerbNet."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from verbclust_lab.io.cells import read_cells
from verbclust_lab.io.gold_tables import LAYOUTS, table_pairs
from verbclust_lab.io.layouts import CLASS_NAMES
from verbclust_lab.io.origin import Origin, origin_of
from verbclust_lab.io.sources import Ambiguous, is_folder, load, members
from verbclust_lab.io.table import (
    clean,
    listed_table,
    look_alikes,
)
from verbclust_lab.io.verbnet import read_verbnet
from verbclust_lab.verbdata import classes_by_verb


class Gold(dict[str, tuple[str, ...]]):
    """Verb to its classes, in the order given, with ``notes`` on how they were read."""

    notes: tuple[str, ...] = ()
    _origin: Origin | None = None


def read_gold(
    source: Any,
    *,
    verbs: Iterable[str] | None = None,
    layout: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    version: str | None = None,
) -> Gold:
    """Read gold classes as a dict of verb to classes, to pass to ``read_verbs`` as ``gold``.

    Parameters
    ----------
    source
        A table file, VerbNet XML (a file, folder or archive), a DataFrame, Series or dict.
    verbs
        The verbs to be clustered. They help to tell which cells are verbs.
    layout
        What a line holds: "verb-first" (a verb, then its classes), "class-first" (a class, then
        its verbs) or "verbs-only" (the verbs of one unnamed class).
    encoding, separator, sheet
        As in ``read_verbs``.
    version
        The subfolder to read, where a folder or archive holds several versions of VerbNet.
    """
    if layout not in (None, *LAYOUTS):
        raise Ambiguous(f"Unknown layout {layout!r}.", "layout", LAYOUTS)
    if isinstance(source, Gold):
        return source
    options = {"layout": layout, "encoding": encoding, "separator": separator, "sheet": sheet}
    gold = _read(source, set(() if verbs is None else verbs), version, **options)
    gold._origin = origin_of(source, version=version, **options)
    return gold


def _read(source: Any, known: set[str], version: str | None, layout: Any, **options: Any) -> Gold:
    if isinstance(source, Mapping | pd.Series):
        listed = classes_by_verb(source)
        pairs = [(clean(key), clean(name)) for key, names in listed.items() for name in names]
        backward = not known & set(listed) and known & {name for _, name in pairs}
        return _gathered([pair[::-1] for pair in pairs] if backward else pairs, [])
    if isinstance(source, pd.DataFrame | list):
        table = listed_table(pd.DataFrame(source))
    else:
        source = source if is_folder(source) else load(source)
        first = next(members(source, lambda name: name.endswith(".xml")), None)
        if (
            first
            and not first.is_workbook()
            and re.search(rb"<VNCLASS|<\?xml", first.content[:900])
        ):
            return _from_verbnet(source, version, known)
        table = read_cells(source, prefer=CLASS_NAMES.pattern, **options)
    return _gathered(table_pairs(table, known, layout), table.notes)


def _from_verbnet(source: Any, version: str | None, known: set[str]) -> Gold:
    listed = read_verbnet(source, version=version)
    spelled = {
        verb.replace(" ", "_"): verb for verb in known if verb.replace(" ", "_") not in known
    }
    pairs = [(spelled.get(verb, verb), name) for verb, names in listed.items() for name in names]
    return _gathered(pairs, ["Read VerbNet's top-level classes, with their subclasses' members."])


def _gathered(pairs: Iterable[tuple[str, str]], notes: list[str]) -> Gold:
    gold = Gold()
    for verb, name in pairs:
        if name not in gold.get(verb, ()):
            gold[str(verb)] = (*gold.get(verb, ()), str(name))
    names = dict.fromkeys(name for names in gold.values() for name in names)
    gold.notes = (*notes, *look_alikes("classes", names))
    return gold
