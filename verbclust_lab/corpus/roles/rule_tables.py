"""Read and check the user's table of role rules and list of noun types."""

import os
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import TypeAlias

import pandas as pd

from verbclust_lab.corpus.roles.rules import RELATIONS, SYNTACTIC_RULES, Rule
from verbclust_lab.corpus.trees.english import PREPOSITION_SPELLINGS
from verbclust_lab.corpus.trees.nouns import CONCEPTS
from verbclust_lab.io.files.sources import File
from verbclust_lab.io.tables.cells import read_cells
from verbclust_lab.verbdata import unknown

TableSource: TypeAlias = str | os.PathLike[str] | pd.DataFrame | File
_RULE_COLUMNS = ("relation", "preposition", "type", "role")


def _records(
    source: TableSource, columns: tuple[str, ...], optional: tuple[str, ...] = ()
) -> Iterator[tuple[str, list[str]]]:
    """Yield each row below the header with its place, and its cells in the order asked for."""
    if isinstance(source, pd.DataFrame):
        cells = source.fillna("").astype(str).to_numpy().tolist()
        rows = [("The header", [str(name) for name in source.columns])]
        rows += [(f"Row {label}", row) for label, row in zip(source.index, cells, strict=True)]
    else:
        table = read_cells(source)
        rows = [(table.place(row.line), row.cells) for row in table.rows]
    for at, (_, row) in enumerate(rows):
        header = [cell.strip().lower() for cell in row]
        if set(columns) <= set(header):
            for place, cells in rows[at + 1 :]:
                padded = [*cells, *[""] * len(header)]
                found = {name: padded[header.index(name)].strip() for name in header}
                yield place, [found.get(name, "") for name in (*columns, *optional)]
            return
    raise ValueError(f"{rows[0][0]}: expected the columns {', '.join(columns)}.")


def read_noun_types(source: TableSource | Mapping[str, str] | None) -> dict[str, str]:
    """Map nouns in lower case to types in upper case."""
    if source is None:
        return {}
    if isinstance(source, Mapping):
        source = pd.DataFrame({"noun": list(source), "type": list(source.values())}, list(source))
    types: dict[str, str] = {}
    for place, (noun, kind) in _records(source, ("noun", "type")):
        kind = "_".join(kind.upper().split())
        if not noun or not kind:
            raise ValueError(f"{place}: give both a noun and its type.")
        if len(noun.split()) > 1:
            raise ValueError(f"{place}: {noun!r} is several words. List only the head noun.")
        if types.setdefault(noun.lower(), kind) != kind:
            raise ValueError(f"{place}: {noun!r} already has the type {types[noun.lower()]}.")
    return types


def _alternatives(cell: str) -> list[str]:
    listed = cell.replace(",", " ").replace("|", " ").split()
    return [] if "*" in listed else listed


def read_rules(source: TableSource | None, own_types: Collection[str] = ()) -> tuple[Rule, ...]:
    """Read selectional rules in their order. ``None`` gives the English table."""
    if source is None:
        name = "role_rules.csv"
        source = File(name, files(__package__).joinpath(name).read_bytes())
    known = {*CONCEPTS, *CONCEPTS.values(), *own_types, "ENTITY"} - {""}
    rules = []
    records = _records(source, _RULE_COLUMNS, ("verb", "head"))
    for place, (relation, listed, types, role, *words) in records:
        relation, kinds = relation.lower(), _alternatives(types.upper())
        prepositions = _alternatives(listed.lower())
        if relation not in RELATIONS:
            raise ValueError(f"{place}: {relation!r} is not one of {', '.join(RELATIONS)}.")
        if prepositions and relation != "obl":
            raise ValueError(f"{place}: only the relation obl has a preposition.")
        if not role:
            raise ValueError(f"{place}: the rule has no role.")
        for kind in kinds:
            if kind not in known:
                raise ValueError(f"{place}: {unknown('type', kind, [k.lower() for k in known])}")
        prepositions += [PREPOSITION_SPELLINGS.get(word, word) for word in prepositions]
        verbs, heads = (tuple(_alternatives(cell.lower())) for cell in words)
        rules.append(Rule(relation, role.upper(), tuple(prepositions), tuple(kinds), verbs, heads))
    return tuple(rules)


@cache
def built_in_rules(language: str) -> tuple[Rule, ...]:
    """Put the rows that preposition_roles.csv has for a language before the rules for any."""
    with files(__package__).joinpath("preposition_roles.csv").open("rb") as file:
        table = pd.read_csv(file, dtype=str)
    return read_rules(table[table["language"] == language]) + SYNTACTIC_RULES
