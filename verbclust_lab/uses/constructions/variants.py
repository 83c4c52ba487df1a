"""The table that defines alternations, and the uses that show each of their variants."""

from __future__ import annotations

import re
from collections.abc import Collection
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from verbclust_lab.io.files.sources import Source
from verbclust_lab.io.tables.layout import read_frame
from verbclust_lab.uses.frames.codings import read_coding
from verbclust_lab.uses.frames.framing import parts_of
from verbclust_lab.uses.store import Store, codes
from verbclust_lab.wording import some

Table: TypeAlias = Source | pd.DataFrame | None
_NEEDED = ("name", "variant", "frames")
_COLUMNS = (*_NEEDED, "conditions", "shared", "signs", "discount", "badge", "example")
_VAGUE = ("", "NAME", "PRONOUN")
_DISCOUNT = re.compile(r"(.+)@(1|0?\.\d+|1\.0)")
_TYPED = re.compile(r"([^:=!]+)(!?)=([^=]+)")


class Variant(NamedTuple):
    label: str
    frames: tuple[str, ...]
    conditions: tuple[str, ...]
    # The slots whose nouns the other variant has in its own shared slots, in the same order.
    shared: tuple[str, ...]
    # Features that verbs with the alternation tend to have, in any of their uses.
    signs: tuple[str, ...]
    # Frames and features, each with the share of its uses that is taken off this variant's count.
    discount: tuple[tuple[str, float], ...]
    badge: bool
    example: str


def definitions(table: Table = None) -> dict[str, tuple[Variant, Variant]]:
    """Return the built-in alternations, with those of the user's table added or in their place."""
    return _built_in() | own_definitions(table)


def own_definitions(table: Table) -> dict[str, tuple[Variant, Variant]]:
    if table is None:
        return {}
    if not isinstance(table, pd.DataFrame):
        table = read_frame(table, lambda row: not {*_NEEDED}.isdisjoint(map(spelled, row.cells)))
    if not (found := _defined(table)):
        raise ValueError("The table of alternations has no rows.")
    return found


@cache
def _built_in() -> dict[str, tuple[Variant, Variant]]:
    with files(__package__).joinpath("alternations.csv").open("rb") as file:
        return _defined(pd.read_csv(file, dtype=str))


def spelled(name: str) -> str:
    return " ".join(re.split(r"[\s_-]+", str(name).strip().lower()))


def _defined(table: pd.DataFrame) -> dict[str, tuple[Variant, Variant]]:
    table = table.rename(columns=spelled)
    if missing := [column for column in _NEEDED if column not in table]:
        raise ValueError(f"A table of alternations needs the columns {some(missing)}.")
    if strange := [column for column in table if column not in _COLUMNS]:
        raise ValueError(
            f"A table of alternations has no column {some(strange)}: only {some(_COLUMNS, 7)}."
        )
    listed: dict[str, list[Variant]] = {}
    cells = table.reindex(columns=_COLUMNS).astype(object).fillna("").astype(str)
    for row in cells.itertuples(index=False):
        if not all(cell.strip() for cell in row[:3]):
            raise ValueError(f"Each variant needs a name, a variant and frames: {some(row[:3])}.")
        listed.setdefault(spelled(row.name), []).append(_variant(row))
    for name, variants in listed.items():
        if len(variants) != 2:
            raise ValueError(f"The alternation {name!r} needs two rows, not {len(variants)}.")
        if len(variants[0].shared) != len(variants[1].shared):
            raise ValueError(f"The two variants of {name!r} must list as many shared slots.")
    return {name: (first, second) for name, (first, second) in listed.items()}


def _variant(row: Any) -> Variant:
    frames, conditions, shared, signs, discounts = (tuple(cell.split()) for cell in row[2:7])
    for condition in conditions:
        if not (_TYPED.fullmatch(condition) or ":" in condition):
            raise ValueError(
                f"Cannot read the condition {condition!r}. Write one such as "
                "subj=HUMAN_ENTITY, obj!=PLACE or form:active."
            )
    shares = []
    for discount in discounts:
        if not (read := _DISCOUNT.fullmatch(discount)):
            raise ValueError(f"Cannot read the discount {discount!r}. Write one such as NP@0.1.")
        shares.append((read[1], float(read[2])))
    if spelled(row.badge) not in ("yes", "no", ""):
        raise ValueError(f"The column badge holds yes or no, not {row.badge!r}.")
    badge, label, example = spelled(row.badge) == "yes", row.variant.strip(), row.example.strip()
    return Variant(label, frames, conditions, shared, signs, tuple(shares), badge, example)


def having(store: Store, patterns: Collection[str]) -> np.ndarray:
    """Flag the rows that have any of these features, or a frame that fits one of them."""
    frames = store.uses["frame"].cat.categories
    fitting = [frame for frame in frames if any(_fits(frame, pattern) for pattern in patterns)]
    return store.having([*patterns, *fitting])


def showing(store: Store, rows: np.ndarray, variant: Variant) -> np.ndarray:
    """Keep the rows that show the variant. One whose object may stand elsewhere shows none."""
    codings = store.uses["coding"]
    gapped = np.array([read_coding(text).gapped for text in codings.cat.categories], dtype=bool)
    rows = rows[having(store, variant.frames)[rows] & ~gapped[codes(codings)[rows]]]
    for condition in variant.conditions:
        if typed := _TYPED.fullmatch(condition):
            fillers = in_slots(store, rows, typed[1])
            types = typed[3].upper().split("|")
            listed = (fillers["type"].isin(types) | fillers["concept"].isin(types)).to_numpy()
            # "They" may be people or things, and so may a name or a noun of another language.
            known = (~fillers["concept"].isin(_VAGUE) & (fillers["type"] != "NOUN")).to_numpy()
            listed = listed | ("*" in types)
            rows = rows[np.isin(rows, fillers["row"][known & ~listed if typed[2] else listed])]
        else:
            has = store.having([condition.removeprefix("!")])[rows]
            rows = rows[~has if condition.startswith("!") else has]
    return rows


@lru_cache(maxsize=50_000)
def _fits(frame: str, pattern: str) -> bool:
    """A star stands for any text within one part, so PP(*) is a single phrase."""
    parts, wanted = parts_of(frame), parts_of(pattern)
    return len(parts) == len(wanted) and all(map(fnmatchcase, parts, wanted))


def in_slots(store: Store, rows: np.ndarray, slots: str) -> pd.DataFrame:
    """Return the rows' arguments in any of the slots: subj, obj, iobj or a marker, joined by |."""
    arguments, names = store.arguments_of(rows), slots.split("|")
    marker = arguments["marker"]
    markers = [m for m in marker.cat.categories if m in names or m.partition("+")[0] in names]
    return arguments[(arguments["slot"].isin(names) | marker.isin(markers)).to_numpy()]
