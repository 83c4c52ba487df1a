"""Rows and columns that may be no counts. A plain name leaves one out; numbers only raise doubt."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.io.tables import headings as h
from verbclust_lab.verbdata import family_of
from verbclust_lab.wording import some

SAMPLE_ROWS = 100
# These head frames as well as totals, so they are believed only where they add up.
_ALSO_FRAMES = re.compile("n|all|count|sum")
Reasons = dict[int, str]


def examine(names: Sequence[str], values: np.ndarray, verbs: Any) -> tuple[Reasons, Reasons]:
    """Return the columns that are plainly totals or rates, and then those to ask about."""
    # The types and heads of an argument add up to its frames by design.
    live = np.flatnonzero([family_of(name) == "frame" for name in names])
    if len(live) < 2 or not len(values):
        return {}, {}
    table, headings = np.nan_to_num(values[:, live], posinf=0, neginf=0), np.array(names)[live]
    plain = dict(_plainly_named(headings, table))
    kept = np.array([at for at in range(len(live)) if at not in plain])
    doubts: Reasons = {}
    for found, reason in _doubts(headings[kept], table[:, kept], verbs) if len(kept) > 1 else ():
        doubts |= {at: reason for at in live[kept[found]].tolist() if at not in doubts}
    return {int(live[at]): reason for at, reason in plain.items()}, doubts


def _called(names: np.ndarray, *patterns: re.Pattern[str]) -> np.ndarray:
    return np.array([h.says(name, *patterns) for name in names])


def _about(sums: np.ndarray, whole: float) -> np.ndarray:
    return np.asarray(np.all(np.abs(sums - whole) <= 0.02 * whole, axis=0))


def _plainly_named(names: np.ndarray, table: np.ndarray) -> Iterator[tuple[int, str]]:
    rates = np.array([*map(h.names_a_rate, names)])
    totals = _called(names, h.TOTAL, h.COUNT) & ~rates
    frames = ~rates & ~totals
    if not frames.any() and rates.sum() > 1:
        frames = rates  # Each frame is given as a rate.
    elif not rates.all():
        yield from ((at, "a rate, by its heading") for at in np.flatnonzero(rates).tolist())
    sums = table[:, frames].sum(axis=1)
    shares = frames.sum() > 1 and (_about(sums, 1) or _about(sums, 100))
    for at in np.flatnonzero(totals).tolist() if frames.any() else ():
        adds_up = frames.sum() > 1 and np.allclose(table[:, at], sums, 0.005)
        sure = h.says(names[at], h.TOTAL) and not h.says(names[at], _ALSO_FRAMES)
        if adds_up or shares or (sure and np.all(table[:, [at]] >= table[:, frames])):
            yield at, "a total, by its heading"


def _doubts(names: np.ndarray, table: np.ndarray, verbs: Any) -> Iterator[tuple[np.ndarray, str]]:
    """Mark the columns that counts of a frame would seldom look like, with the reason."""
    (rows, width), frame = table.shape, pd.DataFrame(table)
    rest, steps = table.sum(axis=1)[:, None] - table, np.diff(table, axis=0, prepend=0)
    mixed = (np.count_nonzero(table, axis=1) > 2).sum()
    tallies = _called(names, h.TOTAL, h.COUNT) & ~_called(names, _ALSO_FRAMES)

    fractions = np.mean(table % 1 > 0, axis=0)
    few = rows > 2 and np.sum((fractions == 0) & (table.max(axis=0) > 1)) >= width / 4
    yield (fractions >= 0.6) & few, "holds fractions, as a rate would"
    if min(rows, width) > 2 and not _about(table.sum(axis=1), 100):
        for part in (np.s_[width // 2 :], np.s_[: width // 2], np.s_[1::2], np.s_[::2]):
            fits = width > 3 and _about(table[:, part].sum(axis=1), 100)
            yield np.isin(range(width), range(width)[part]) & fits, "helps to add up to 100"
        yield _about(rest, 100) & table.all(axis=0), "stands beside columns that add up to 100"

    exact = np.all(np.isclose(table, rest), axis=0) & (mixed > 1)
    nearly = np.all((table >= rest) & (table <= 1.25 * rest), axis=0) & (mixed > 4)
    yield exact | nearly, "may be the total of the others"
    yield _adding_neighbours(sparse.csr_array(table.T)), "may be the sum of the columns beside it"
    scaled = (_is_scaled(table, rest) | _is_scaled(steps, rest)) & ~tallies
    yield scaled & (scaled.sum() == 1), "rises and falls with the others' sum"
    for step in {1, width // 2}:  # Rates follow their counts one by one, or all together.
        earlier = np.roll(table, step, axis=1)
        repeats = _is_scaled(table, earlier) & (table != earlier).any(axis=0)
        yield repeats & (np.arange(width) >= step), "repeats another column on another scale"
    share = np.all(abs(100 * table / np.maximum(rest[:, -1:], 1) - table[:, -1:]) <= 0.5, axis=0)
    last = (np.arange(width) == width - 1) & (len({*table[:, -1]}) > 3)
    yield last & share[:-1].any(), "gives another column as a percentage"
    yield tallies & (width > 2), "is headed like a total, but is not the sum of the others"
    yield _called(names, h.MEASURE, h.GROUP_LIKE, h.CLASS), "is not headed like a frame"

    # The rest would be coincidences in a table that is short, or whose counts are all small.
    if rows > 3:
        repeated = (frame.nunique() <= rows / 2).to_numpy()
        classes = repeated.sum() == 1 and _numbers_classes(table[:, repeated.argmax()])
        yield repeated & classes, "numbers groups of verbs, as classes would"
        yield np.all(steps[1:] == 1, axis=0) & (table[0] >= 100), "counts up, as an id would"
        letters = np.array([[len(verb)] for verb in verbs])
        yield _equals(table, letters), "gives the number of letters in each verb"
    if rows > 4 and width > 2 and table.mean() > 2 * rows**0.5 + 5:
        ranked = (frame.rank(method="min") == frame) | (frame.rank(method="dense") == frame)
        places = (ranked.all() & (frame.max() >= 0.8 * rows)).to_numpy()
        uneven = len(set(np.diff(table.sum(axis=1)))) > rows / 2
        yield places & uneven, "puts the verbs in order, as a rank or an id would"
        largest = _equals(table, np.sort(table)[:, [-2]]) & _equals(table, table.max(1)[:, None])
        yield largest & (largest.sum() == 1), "repeats the largest count of each row"
        filled = np.count_nonzero(table, axis=1)[:, None] - 1
        yield _equals(table, filled), "gives the number of each verb's frames"
        years = (table.min(axis=0) > 1000) & (table.max(axis=0) < 2100) & (rest.max(axis=0) < 1000)
        vast = np.all((table > 30 * rest) & (rest > 0), axis=0)
        yield years | vast, "is on another scale, as a year or a corpus frequency would be"


def _equals(table: np.ndarray, column: np.ndarray) -> np.ndarray:
    return np.asarray(np.all(table == column, axis=0) & (np.ptp(column) > 0))


def _is_scaled(table: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """Find the columns that are the others' sum on another scale, rounded to whole numbers."""
    scaled = rest * table.sum(axis=0) / np.maximum(rest.sum(axis=0), 1e-9)
    fits = np.all(abs(scaled - table) <= 0.75, axis=0) & (table.max(0) >= 2 * table.min(0))
    fits[fits] = [len(set(column[column >= 10])) > 3 for column in table.T[fits]]
    return np.asarray(fits)


def _numbers_classes(column: np.ndarray) -> bool:
    """Class numbers rise in runs, or are a few values far from zero. Counts crowd near it."""
    values, sizes = np.unique(column, return_counts=True)
    runs = np.all(np.diff(column) >= 0) and values[0] >= 1
    return bool(len(values) > 1 and np.median(sizes) > 1 and (runs or values[0] >= 9))


def _adding_neighbours(lines: sparse.csr_array) -> np.ndarray:
    """Mark the lines that each add up a run of two or more lines just before or after them."""
    live = np.flatnonzero(lines.sum(axis=1))
    # A random mix of its cells stands for a line, so that a run is a difference of running sums.
    mixes = (lines @ np.random.default_rng(0).random(lines.shape[1]))[live]
    ends, found = np.cumsum([0, *mixes]), np.zeros(lines.shape[0], bool)
    places, slack = np.arange(len(mixes)), 1e-11 * ends[-1]
    for near, far in ((places, ends[:-1] - mixes), (places + 1, ends[1:] + mixes)):
        at = ends.searchsorted(far - slack).clip(max=len(mixes))
        found[live] |= (abs(ends[at] - far) < slack) & (abs(at - near) > 1)
    # Small counts add up by chance, the more often the more lines there are.
    surprise = (_bits(lines) - np.log2(len(found))).clip(0) * found
    return np.asarray((surprise > 0) & (surprise.sum() > 8))


def _bits(lines: sparse.csr_array) -> np.ndarray:
    return np.asarray(abs(lines).log1p().sum(axis=1) / np.log(2))


def summing_rows(sums: sparse.csr_array) -> list[int]:
    """Find rows that may sum up the others: a total, subtotals, or means below whole counts."""
    if min(sums.shape) < 2:
        return []
    broken = np.unique(sums.tocoo().row[sums.data % 1 > 0]).tolist()
    if broken and broken[0] >= max(2, sums.shape[0] - 2):
        whole, own = sums[: broken[0]].sum(axis=0), sums[broken[:1]].toarray()[0]
        if np.allclose(own / own.sum(), whole / max(whole.sum(), 1), 0, 0.01):
            return broken
    largest = [int(sums.sum(axis=1).argmax())]
    own = sums[largest].toarray()[0]
    others = sums.sum(axis=0) - own
    apart = not own @ others and own.sum() == others.sum() > 30  # under a frame of its own
    mixed = np.sum((sums != 0).sum(axis=0) > 2) > 1 and _bits(sums[largest])[0] > 6
    if (apart and sums.shape[0] > 3) or (mixed and np.allclose(own, others)):
        return largest
    subtotals = np.flatnonzero(_adding_neighbours(sums)).tolist()
    return subtotals if subtotals[1:] else []


def named_totals(verbs: pd.Index, sums: sparse.csr_array, name: str) -> list[str]:
    """As "total", "sum" and "mean" are verbs too, the spelling or the numbers must agree."""
    lower_case = sum(verb.islower() for verb in verbs) >= len(verbs) / 2
    odd = [verb for verb in verbs if not verb.islower() and (lower_case or not verb.isalpha())]
    found = [verb for verb in odd if h.says(verb, h.SUMMARY)]
    named = [v for v in odd if h.says(v, h.TOTAL) or h.says(v.rpartition(" ")[2], h.TOTAL)]
    for rows in (named, *([v] for v in verbs if v not in named and h.says(v, h.TOTAL))):
        own, others = verbs.isin(rows), ~verbs.isin([*rows, *found, "%"])
        if rows and others.sum() > (rows is not named):
            if adds_up(own @ sums, others @ sums):
                found += rows
            elif rows is named or (others.sum() > 4 and all(own @ sums >= others @ sums)):
                raise ValueError(
                    f"{name}: {some(rows)} looks like a row of totals, but is not the sum of the "
                    "others. Remove it; totals=False keeps it as a verb."
                )
    return found


def adds_up(totals: np.ndarray, parts: np.ndarray, slack: float = 0.005) -> bool:
    """Subtotals may stand among the totals or among the parts, which they then double."""
    return any(np.allclose(totals, times * parts, slack) for times in (1, 2, 0.5))
