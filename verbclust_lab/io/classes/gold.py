"""``read_gold``: gold classes from a table, an outline, VerbNet or Python."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from verbclust_lab.io.classes.gold_lines import LAYOUTS, outline_pairs
from verbclust_lab.io.classes.gold_tables import table_pairs
from verbclust_lab.io.classes.verbnet import read_verbnet
from verbclust_lab.io.files.sources import Ambiguous, File, is_folder, load, members
from verbclust_lab.io.tables.cells import one_table, read_cells, split_lines
from verbclust_lab.io.tables.headings import CLASS
from verbclust_lab.io.tables.options import Column, Options
from verbclust_lab.io.tables.table import Table, clean, frame_table, look_alikes
from verbclust_lab.verbdata import classes_by_verb

# A dash or an equals sign may stand for the colon after a name, but not in a cell of a table.
_DASH = re.compile(r"^([^,;:\t]*\w)(：| [-–—=] (?!.*([,;]\S|[:\t])))")


class Gold(dict[str, tuple[str, ...]]):
    """Verb to its classes, in the order given, with ``notes`` on how they were read."""

    notes: tuple[str, ...] = ()
    _origin: dict[str, Any] | None = None


def read_gold(
    source: Any,
    *,
    verbs: Iterable[str] | None = None,
    layout: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    sheet: str | int | None = None,
    version: str | None = None,
    header: bool | int | None = None,
    verb_column: Column | None = None,
    class_column: Column | None = None,
    ignore_columns: Iterable[Column] | None = None,
    roles: Mapping[Column, str] | None = None,
    fill_down: bool | None = None,
) -> Gold:
    """Read gold classes as a dict of verb to classes, to pass to ``read_verbs`` as ``gold``.

    Parameters
    ----------
    source
        A table or outline, VerbNet XML (a file, folder or archive), a DataFrame, Series or dict.
    verbs
        The verbs to be clustered. They help to tell which cells are verbs.
    layout
        "verb-first" (a verb, then its classes), "class-first" (a class, then its verbs),
        "verbs-only" (one unnamed class a line) or "columns" (a class heads each column).
    version
        The subfolder to read, where a folder or archive holds several versions of VerbNet.

    The other arguments are as in ``read_verbs``.
    """
    options = Options.among(locals())
    if layout not in (None, *LAYOUTS):
        raise Ambiguous(f"Unknown layout {layout!r}.", "layout", LAYOUTS)
    if isinstance(source, Gold):
        return source
    known = set(() if verbs is None else verbs)
    if isinstance(source, Mapping | pd.Series):
        listed = classes_by_verb(source)
        pairs = [(clean(key), clean(name)) for key, names in listed.items() for name in names]
        backward = not known & set(listed) and known & {name for _, name in pairs}
        return gathered([pair[::-1] for pair in pairs] if backward else pairs, [])
    if isinstance(source, pd.DataFrame | list):
        table = frame_table(pd.DataFrame(source))
        return gathered(table_pairs(table, [], known, options), table.notes)
    gold = _from_file(source if is_folder(source) else load(source), known, options)
    gold._origin = options.origin(source)
    return gold


def _from_file(source: Any, known: set[str], options: Options) -> Gold:
    first = next(members(source, lambda name: name.endswith(".xml")), None)
    if first and not first.is_workbook() and re.search(rb"<VNCLASS|<\?xml", first.content[:900]):
        found = read_verbnet(source, version=options.version)
        spelled = {verb.replace(" ", "_"): verb for verb in known} | {verb: verb for verb in known}
        pairs = [(spelled.get(verb, verb), name) for verb in found for name in found[verb]]
        return gathered(pairs, ["Read VerbNet's top-level classes, with subclasses' members."])
    file = one_table(source)
    lines = [] if file.is_workbook() else split_lines(file.text(options.encoding), file.name)
    if sum(bool(_DASH.match(line)) for line in lines) > sum(map(bool, lines)) / 2:
        lines = [_DASH.sub(r"\1: ", line) for line in lines]
        file, options = File(file.name, "\n".join(lines).encode()), options._replace(encoding=None)
    try:
        table = read_cells(file, options, prefer=CLASS.pattern)
    except ValueError:
        # The headings of an outline are prose, whose quotation marks need not be CSV's.
        if not (pairs := outline_pairs(table := Table(file.name, [], " "), lines, known)):
            raise
    else:
        pairs = table_pairs(table, lines, known, options)
    return gathered(pairs, table.notes)


def gathered(pairs: Iterable[tuple[str, str]], notes: list[str]) -> Gold:
    gold = Gold()
    for verb, name in pairs:
        if name not in gold.get(verb, ()):
            gold[str(verb)] = (*gold.get(verb, ()), str(name))
    names = dict.fromkeys(name for names in gold.values() for name in names)
    gold.notes = (*notes, *look_alikes("classes", names))
    return gold
