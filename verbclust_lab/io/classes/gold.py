"""``read_gold``: gold classes from a table, an outline, VerbNet or Python."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from verbclust_lab.io.classes.exported import exported_pairs
from verbclust_lab.io.classes.gold_lines import LAYOUTS, line_layout
from verbclust_lab.io.classes.gold_tables import table_pairs
from verbclust_lab.io.classes.outlines import outline_pairs
from verbclust_lab.io.classes.verbnet import read_verbnet
from verbclust_lab.io.files.sources import Ambiguous, File, is_folder, load, members, plain_name
from verbclust_lab.io.tables.cells import one_table, read_cells, split_lines
from verbclust_lab.io.tables.headings import CLASS
from verbclust_lab.io.tables.options import Column, Options
from verbclust_lab.io.tables.table import Row, Table, clean, frame_table, look_alikes
from verbclust_lab.steps.record import Step
from verbclust_lab.verbdata import classes_by_verb
from verbclust_lab.wording import plural, some

# A dash or an equals sign may stand for the colon after a name, but not in a cell of a table.
_DASH = re.compile(r"^([^,;:\t]*\w)(：| [-–—=] (?!.*([,;]\S|[:\t])))")
_JSON = re.compile(r'\s*(\[\s*)?(\{\s*"|\[\s*")')


class Gold(dict[str, tuple[str, ...]]):
    """Verb to its classes, in the order given, with ``notes`` on how they were read."""

    notes: tuple[str, ...] = ()
    step: Step | None = None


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
        A table or outline, JSON, VerbNet XML (a file, folder or archive), an export of clusters,
        names or a lexicon, or a DataFrame, Series or dict.
    verbs
        The verbs to be clustered. They help to tell which cells are verbs.
    layout
        "verb-first" (a verb, then its classes), "class-first" (a class, then its verbs),
        "verbs-only" (one unnamed class a line) or "columns" (a class heads each column).
    version
        The subfolder to read, where a folder or archive holds several versions of VerbNet.

    The other arguments are as in ``read_verbs``.

    Examples
    --------
    >>> vc.read_gold(b"Repair: mend, darn\\nRest: nap")
    {'mend': ('Repair',), 'darn': ('Repair',), 'nap': ('Rest',)}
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
        return _from_table(frame_table(pd.DataFrame(source)), [], known, options)
    gold = _from_file(source if is_folder(source) else load(source), known, options)
    gold.step = options.step("gold", source)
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
    if plain_name(file.name).endswith(".json") or _JSON.match("".join(lines[:9])):
        return _from_json(file.name, "\n".join(lines), known, options)
    if file.is_workbook() and options.sheet is None:
        from verbclust_lab.io.tables.workbook import sheet_names  # openpyxl is slow to import

        # In an exported workbook, the table that was asked for comes first.
        if {*(sheets := sheet_names(file))} >= {"clusters", "links", "names"}:
            options = options._replace(sheet=next(title for title in sheets if title != "links"))
    dashed = sum(bool(_DASH.match(line)) for line in lines) > sum(map(bool, lines)) / 2
    if dashed and not re.fullmatch(r"\w+(,\w+)+", lines[0]):
        lines = [_DASH.sub(r"\1: ", line) for line in lines]
        file, options = File(file.name, "\n".join(lines).encode()), options._replace(encoding=None)
    try:
        table = read_cells(file, options, prefer=CLASS.pattern)
    except ValueError:
        # The headings of an outline are prose, whose quotation marks need not be CSV's.
        if pairs := outline_pairs(table := Table(file.name, [], " "), lines, known):
            return gathered(pairs, table.notes)
        raise
    if not (options.chosen() or options.layout) and (own := exported_pairs(table)):
        return gathered(own, table.notes)
    return _from_table(table, lines, known, options)


def _from_table(table: Table, lines: list[str], known: set[str], options: Options) -> Gold:
    pairs = table_pairs(table, lines, known, options)
    # Of FrameNet's units, such as mend.v and patch.n, only the verbs are kept.
    units = [unit for unit, _ in pairs if re.search(r"\w\)?\.[a-zV]{1,4}$", unit)]
    verbs = [(unit[:-2], name) for unit, name in pairs if unit[-2:].lower() == ".v"]
    if not verbs or len(units) < len(pairs) / 2 or known & {f"{verb}.v" for verb, _ in verbs}:
        return gathered(pairs, table.notes)
    if others := [unit for unit, _ in pairs if unit[-2:].lower() != ".v"]:
        size = plural(len(others), "unit")
        table.notes.append(f"Left out {size} of other word classes: {some(others)}.")
    return gathered(verbs, table.notes)


def _from_json(name: str, text: str, known: set[str], options: Options) -> Gold:
    """Read an object of classes and their verbs, or the reverse, or a list of rows."""
    try:
        held = json.loads(text, parse_float=str, parse_int=str)  # 9.10 is not 9.1.
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{name} is not well-formed JSON: {error}.") from None
    if isinstance(held, list) and held:
        return _from_table(frame_table(pd.DataFrame(held)), [], known, options)
    entries = held.items() if isinstance(held, dict) else ()
    rows = [Row(1, [key, *(own if isinstance(own, list) else [own])]) for key, own in entries]
    if not rows or not all(isinstance(cell, str) for row in rows for cell in row.cells):
        example = '{"repair": ["darn", "mend"]}'
        raise ValueError(f"The JSON of {name} must list each class's verbs, as in {example}.")
    layout = options.layout or line_layout(Table(name, rows, ","), rows, known, labelled=True)
    pairs = [(clean(key), clean(value)) for _, (key, *values) in rows for value in values]
    note = f"Read the JSON of {name} as {layout}; layout= sets another."
    return gathered(pairs if layout == "verb-first" else [pair[::-1] for pair in pairs], [note])


def gathered(pairs: Iterable[tuple[str, str]], notes: list[str]) -> Gold:
    gold = Gold()
    for verb, name in pairs:
        if name not in gold.get(verb, ()):
            gold[str(verb)] = (*gold.get(verb, ()), str(name))
    names = dict.fromkeys(name for names in gold.values() for name in names)
    gold.notes = (*notes, *look_alikes("classes", names))
    return gold
