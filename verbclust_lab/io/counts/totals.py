"""Rows and columns that may be no counts. A plain name leaves one out; numbers only raise doubt."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.io.tables import headings as h
from verbclust_lab.verbdata import family_of

SAMPLE_ROWS = 100
# These head frames as well as totals, so they are believed only where they add up.
_ALSO_FRAMES = re.compile("n|all|count|sum")
Reasons = dict[int, str]


def examine(names: Sequence[str], values: np.ndarray, verbs: list[str]) -> tuple[Reasons, Reasons]:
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
    totals = _called(names, h.TOTAL, h.TALLY) & ~rates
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


def _doubts(
    names: np.ndarray, table: np.ndarray, verbs: list[str]
) -> Iterator[tuple[np.ndarray, str]]:
    """Mark the columns that counts of a frame would seldom look like, with the reason."""
    (rows, width), frame = table.shape, pd.DataFrame(table)
    rest, steps = table.sum(axis=1)[:, None] - table, np.diff(table, axis=0, prepend=0)
    mixed = (np.count_nonzero(table, axis=1) > 2).sum()
    tallies = _called(names, h.TOTAL, h.TALLY) & ~_called(names, _ALSO_FRAMES)

    fractions = np.mean(table % 1 > 0, axis=0)
    whole = (fractions == 0) & (table.max(axis=0) > 1)
    yield (
        (fractions >= 0.6) & (rows > 2) & (whole.sum() >= width / 4),
        "holds fractions, as a rate would",
    )
    for part in (np.s_[width // 2 :], np.s_[: width // 2], np.s_[1::2], np.s_[::2]):
        chosen = np.isin(range(width), range(width)[part])
        fits = rows > 2 and width > 3 and _about(table[:, part].sum(axis=1), 100)
        yield chosen & (fits and not _about(table.sum(axis=1), 100)), "helps to add up to 100"
    beside = _about(rest, 100) & ~_about(rest + table, 100) & (table.min(axis=0) > 0)
    yield beside & (min(rows, width) > 2), "stands beside columns that add up to 100"

    exact = np.all(np.isclose(table, rest), axis=0) & (mixed > 1)
    nearly = np.all((table >= rest) & (table <= 1.25 * rest), axis=0) & (mixed > 4)
    yield exact | nearly, "may be the total of the others"
    yield _adds_its_neighbours(table), "may be the sum of the columns beside it"
    scaled = (_is_scaled(table, rest) | _is_scaled(steps, rest)) & ~tallies
    yield scaled & (scaled.sum() == 1), "rises and falls with the others' sum"
    yield tallies & (width > 2), "is headed like a total, but is not the sum of the others"

    yield _called(names, h.MEASURE, h.GROUP_LIKE, h.CLASS), "is not headed like a frame"
    repeated = (frame.nunique() <= rows / 2).to_numpy()
    for at in np.flatnonzero(repeated) if repeated.sum() == 1 and rows > 3 else ():
        yield repeated & _numbers_classes(table[:, at]), "numbers groups of verbs, as classes would"
    serial = np.all(steps[1:] == 1, axis=0) & (table[0] >= 100) & (rows > 3)
    yield serial, "counts up, as an id would"
    letters = np.array([[len(verb)] for verb in verbs])
    lengths = np.all(table == letters, axis=0) & (np.ptp(letters) > 0) & (rows > 3)
    yield lengths, "gives the number of letters in each verb"

    # The rest would be coincidences in a table that is short, or whose counts are all small.
    if rows > 4 and width > 2 and table.mean() > 2 * rows**0.5 + 5:
        ranked = (frame.rank(method="min") == frame) | (frame.rank(method="dense") == frame)
        places = (ranked.all() & (frame.max() >= 0.8 * rows)).to_numpy()
        uneven = len(set(np.diff(table.sum(axis=1)))) > rows / 2
        yield places & uneven, "puts the verbs in order, as a rank or an id would"
        largest = np.all(table == np.sort(table)[:, [-2]], 0) & np.all(table.max(1) == table.T, 1)
        yield largest & (largest.sum() == 1), "repeats the largest count of each row"
        filled = np.all(table == np.count_nonzero(table, axis=1)[:, None] - 1, axis=0)
        yield filled & (np.ptp(table, axis=0) > 0), "gives the number of each verb's frames"
        years = (table.min(axis=0) > 1000) & (table.max(axis=0) < 2100) & (rest.max(axis=0) < 1000)
        vast = np.all((table > 30 * rest) & (rest > 0), axis=0)
        yield years | vast, "is on another scale, as a year or a corpus frequency would be"


def _adds_its_neighbours(table: np.ndarray) -> np.ndarray:
    found = np.zeros(table.shape[1], bool)
    for at in range(table.shape[1]) if table.shape[1] <= 600 else ():  # The cost is quadratic.
        for side in (table[:, :at][:, ::-1], table[:, at + 1 :]):
            for end in np.flatnonzero(np.all(side.cumsum(axis=1) == table[:, [at]], axis=0))[:1]:
                found[at] |= (np.count_nonzero(side[:, : end + 1], axis=1) > 1).sum() > 4
    return found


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


def agreement(numbers: np.ndarray, totals: np.ndarray) -> int:
    """Give 2 if the marked rows add up the others, 1 if none is smaller than its parts, or 0."""
    own, parts = numbers[totals], numbers[~totals]
    if not (own.size and parts.size):
        return 0
    if adds_up(own.sum(axis=0), parts.sum(axis=0), 1e-9):
        return 2
    return int(np.all(own.max(axis=0) >= parts.max(axis=0)))


def adds_up(totals: np.ndarray, parts: np.ndarray, slack: float = 0.005) -> bool:
    """Subtotals may stand among the totals or among the parts, which they then double."""
    return any(np.allclose(totals, times * parts, slack) for times in (1, 2, 0.5))


def summing_rows(sums: sparse.csr_array) -> list[int]:
    """Find rows that may sum up the others: a total, subtotals, or means below whole counts."""
    (rows, width), sizes = sums.shape, sums.sum(axis=1)
    if rows < 4 or width < 2:
        return []
    broken = np.unique(sums.tocoo().row[sums.data % 1 > 0]).tolist()
    if broken and broken[0] >= rows - 2:
        whole = sums[: broken[0]].sum(axis=0)
        own = sums[broken[:1]].toarray()[0]
        if np.allclose(own / own.sum(), whole / max(whole.sum(), 1), 0, 0.01):
            return broken
    own = sums[[sizes.argmax()]].toarray()[0]
    others = sums.sum(axis=0) - own
    apart = not own @ others and own.sum() == others.sum() > 30  # under a frame of its own
    if apart or (np.allclose(own, others) and (own > 9).sum() > 1):
        return [int(sizes.argmax())]
    return _closing(sums) or [rows - 1 - at for at in _closing(sums[::-1])]


def _closing(sums: sparse.csr_array) -> list[int]:
    """Find the rows that each add up the run above them, if they part the whole table."""
    found: list[int] = []
    start, run = 0, 0.0
    for at, size in enumerate(sums.sum(axis=1).tolist()):
        likely = at > start + 1 and size == run > 0
        if likely and np.allclose(sums[start:at].sum(axis=0), sums[[at]].toarray()):
            found, start, run = [*found, at], at + 1, 0.0
        else:
            run += size
    return found if len(found) > 1 and start >= sums.shape[0] - 2 else []
