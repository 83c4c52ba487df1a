"""How far two people agree on which items belong together, beyond what chance would give."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import adjusted_mutual_info_score

SHUFFLES = 100


class Judgement(NamedTuple):
    """One person's classes for each item. An item that they saw and left out has none.

    A class among the ``names`` is taken for the other's class of the same name.
    """

    classes: Mapping[Any, Sequence[str]]
    names: Collection[str] = ()

    @classmethod
    def named(cls, classes: Mapping[Any, Sequence[str]]) -> Judgement:
        return cls(classes, sorted({name for names in classes.values() for name in names}))


class Measures(NamedTuple):
    """Cohen's kappa, adjusted mutual information, and how many items they are over."""

    kappa: float
    ami: float
    items: int


class Comparison(NamedTuple):
    """``pairs`` has the two classes of each item, "" for none, and whether they ``agree``.

    ``chance`` is how many items would agree if one side's classes were dealt out at random.
    """

    pairs: pd.DataFrame
    chance: float


def compared(one: Judgement, other: Judgement) -> Comparison:
    """Pair off the two sides' classes, and set each item's classes side by side.

    An item that only one has placed counts against them if the other has that class too.
    """
    seen = [item for item in one.classes if item in other.classes]
    both = [(a, b) for item in seen for a in one.classes[item] for b in other.classes[item]]
    namesakes = _namesakes(one, other)
    # Clusters are numbered in any order, so a number is a name only if no other pairing is better.
    worded = {a: b for a, b in namesakes.items() if not a.isdecimal()}
    pairings = [(same, same | _by_overlap(both, same)) for same in (namesakes, worded)]
    same, match = max(pairings, key=lambda each: sum(each[1].get(a) == b for a, b in both))
    matched, rows = set(match.values()), {}
    for item in seen:
        mine, theirs = one.classes[item] or [""], other.classes[item] or [""]
        agreed = ((a, match[a]) for a in mine if match.get(a) in theirs)
        a, b = next(agreed, (mine[0], theirs[0]))
        if (a and b) or a in match or b in matched:
            rows[item] = a, b, match.get(a) == b
    pairs = pd.DataFrame(list(rows.values()), list(rows), ["one", "other", "agree"])
    return Comparison(pairs.astype({"agree": bool}), _chance(pairs, same))


def measured(comparisons: Collection[Comparison]) -> Measures | None:
    """Pool comparisons of separate items, such as each verb's lines. Chance is within each."""
    if not (items := sum(len(each.pairs) for each in comparisons)):
        return None
    agreed = sum(int(each.pairs["agree"].sum()) for each in comparisons)
    chance = sum(each.chance for each in comparisons)
    kappa = 1.0 if agreed == items else (agreed - chance) / (items - chance)
    tables = [each.pairs for each in comparisons if len(each.pairs)]
    ami = sum(len(t) * adjusted_mutual_info_score(*_codes(t)) for t in tables) / items
    return Measures(float(kappa), float(ami), items)


def _codes(pairs: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    return pd.factorize(pairs["one"])[0], pd.factorize(pairs["other"])[0]


def _namesakes(one: Judgement, other: Judgement) -> dict[str, str]:
    exact = {*one.names} & {*other.names}
    mine, theirs = (
        {n.casefold(): n for n in side.names if n not in exact} for side in (one, other)
    )
    return {n: n for n in sorted(exact)} | {mine[n]: theirs[n] for n in mine if n in theirs}


def _by_overlap(both: list[tuple[str, str]], taken: Mapping[str, str]) -> dict[str, str]:
    """Pair off the classes that are not yet taken, so that most items agree."""
    theirs = set(taken.values())
    if not (free := [(a, b) for a, b in both if a not in taken and b not in theirs]):
        return {}
    shared = pd.Series(1, pd.MultiIndex.from_tuples(free)).groupby(level=[0, 1]).sum()
    table = shared.unstack(fill_value=0)
    best = zip(*linear_sum_assignment(table.to_numpy(), maximize=True), strict=True)
    return {table.index[a]: table.columns[b] for a, b in best if table.iat[a, b]}


def _chance(pairs: pd.DataFrame, same: Mapping[str, str]) -> float:
    """Cohen's expectation for classes of one name, plus what pairing off the rest gains by luck."""
    if pairs.empty:
        return 0.0
    mine, theirs = pairs["one"].value_counts(), pairs["other"].value_counts()
    expected = sum(mine.get(a, 0) * theirs.get(b, 0) for a, b in same.items()) / len(pairs)
    free = (
        pd.factorize(pairs[side].where(~pairs[side].isin(["", *fixed])).sort_index())[0]
        for side, fixed in (("one", same), ("other", same.values()))
    )
    # The shuffles must not depend on which side comes first.
    rows, columns = sorted(free, key=tuple)
    if rows.max() < 0 or columns.max() < 0:
        return float(expected)
    rng, lucky = np.random.default_rng(0), 0
    for _ in range(SHUFFLES):
        # Items in no free class have the code -1, so they fall in the row and column that are cut.
        table = np.zeros((rows.max() + 2, columns.max() + 2), int)
        np.add.at(table, (rows, rng.permutation(columns)), 1)
        lucky += table[linear_sum_assignment(table[:-1, :-1], maximize=True)].sum()
    return float(expected + lucky / SHUFFLES)
