"""Find the columns that were computed from the counts beside them: sums, shares and ranks."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from verbclust_lab.io.tables.headings import (
    CLASS,
    GROUP_LIKE,
    MEASURE,
    SHARE,
    TALLY,
    TOTAL,
    keyword,
    says,
)
from verbclust_lab.verbdata import family_of

SAMPLE_ROWS = 100
MOST_PAIRED = 600  # columns; comparing every pair of more would take seconds
SUM = "the sum of the other columns"
Findings = Iterator[tuple[int, str]]


def examine(names: Sequence[str], values: np.ndarray) -> tuple[dict[int, str], dict[int, str]]:
    """Return, with reasons, the columns that are surely no counts, and those that may not be."""
    # The types and heads of an argument add up to its frames by design.
    live = [at for at, name in enumerate(names) if family_of(name) == "frame"]
    values = np.nan_to_num(values, posinf=0, neginf=0)
    sure: dict[int, str] = {}
    while len(live) > 1 and len(values):
        own, table = [names[at] for at in live], values[:, live]
        rules = (_shares, _sums, _named, _rates, _ranks)
        found = next(filter(None, (dict(rule(own, table)) for rule in rules)), {})
        if not 0 < len(found) < len(live):
            return sure, {live[at]: reason for at, reason in _doubts(own, table)}
        sure |= {live[at]: reason for at, reason in found.items()}
        live = [at for at in live if at not in sure]
    return sure, {}


def _where(flags: np.ndarray) -> list[int]:
    return np.flatnonzero(flags).tolist()


def _called(names: list[str], *patterns: Any) -> np.ndarray:
    return np.array([says(name, *patterns) for name in names])


def _rounding(table: np.ndarray) -> np.ndarray:
    """Return how far rounding may have moved each column's values."""
    shown = [np.abs(table - table.round(places)).max(axis=0) < 1e-9 for places in range(6)]
    return 0.51 * 0.1 ** np.argmax([*shown, np.ones(table.shape[1], bool)], axis=0)


def _about(sums: np.ndarray, whole: float) -> np.ndarray:
    return np.asarray(np.all(np.abs(sums - whole) <= 0.02 * whole, axis=0))


def _shares(names: list[str], table: np.ndarray) -> Findings:
    slack, size = _rounding(table), table.shape[1]
    # A small or constant value matches by chance, so it counts only beside a telling one.
    telling = ((table >= 10 * slack).sum(axis=0) >= min(3, len(table))) & (np.ptp(table, 0) > 0)
    # The shares are of a total, of some neighbouring or alternate columns, or of all the rest.
    half = size // 2
    parts: list[Any] = [slack > 0.5, np.s_[:half], np.s_[half:], np.s_[::2], np.s_[1::2]]
    parts += [[at] for at in np.argsort(-table.sum(axis=0))[:3]]
    for at in range(size) if size < 30 else ():
        parts += [np.s_[:at], np.s_[at:], np.arange(size) != at]
    for whole in (100, 1) if size <= MOST_PAIRED else ():
        for base in (table[:, part].sum(axis=1) for part in parts):
            shares = whole * table.T / np.maximum(base, 1e-9)
            near = cdist(table.T, shares, "chebyshev") <= slack[:, None]
            pairs = [(a, b) for a, b in np.argwhere(near) if a > b or not (near[b, a] or a == b)]
            steps = {at - of for at, of in pairs if telling[at]}
            if found := [at for at, of in pairs if at - of in steps]:
                yield from ((at, "shares of other columns") for at in found)
                return


def _sums(names: list[str], table: np.ndarray) -> Findings:
    slack = 0.005 * table * (_called(names, TOTAL, TALLY) | np.any(table % 1)) + 1e-9
    # A row proves a sum only if no single column equals it.
    for at in _where(np.all(abs(table.sum(1)[:, None] - 2 * table) <= slack, axis=0)):
        proofs = table[np.count_nonzero(table, axis=1) > 2, at]
        named = says(names[at], TOTAL, TALLY) and len(names) > 2
        if named or len(proofs) > 2 or (len(proofs) == 2 and proofs.min() >= 20):
            yield at, SUM
            return
    for at in range(len(names) * (len(names) <= MOST_PAIRED)):
        for side in (table[:, :at][:, ::-1], table[:, at + 1 :]):
            equal = np.all(abs(side.cumsum(axis=1) - table[:, [at]]) <= 1e-6, axis=0)
            if equal.any() and (np.count_nonzero(side[:, : equal.argmax() + 1], 1) > 1).sum() > 4:
                yield at, "the sum of the columns beside it"
                return


def _named(names: list[str], table: np.ndarray) -> Findings:
    """Trust a heading that says total or percentage, if the numbers allow it."""
    totals, every = _called(names, TOTAL, TALLY), table.sum(axis=1)
    shares = _called(names, SHARE) | np.array(["%" in name for name in names])
    rest = table[:, ~totals & ~shares]
    for at in _where(totals):
        # "N" and "all" may be frames, so they must cover the others' sum, and in many rows.
        weak = keyword(names[at]) in ("n", "all")
        floor = rest.sum(axis=1) if weak else rest.max(axis=1, initial=0)
        if np.all(table[:, at] >= floor) and not (weak and len(table) < 10 and rest.size):
            yield at, "a total, by its heading and size"
    if rest.shape[1] > 1 and not np.any(rest % 1):
        yield from ((at, "shares, by the heading") for at in _where(shares))
    for whole in (1, 100) if len(names) > 2 else ():
        beside = _about(every[:, None] - table, whole) & (table.min(axis=0) >= 1)
        plain = (totals | (np.any(table % 1) & ~np.any(table % 1, axis=0))) & ~_about(every, whole)
        yield from ((at, "the size of the sample") for at in _where(beside & plain))


def _rates(names: list[str], table: np.ndarray) -> Findings:
    slack = _rounding(table)
    counts = table[:, (slack > 0.5) & (table.sum(axis=0) > 0)]
    counts = np.column_stack([counts, counts.sum(axis=1)]) if counts.size else counts
    for at in _where(slack < 0.5) if counts.size and len(names) <= MOST_PAIRED else ():
        scaled = counts / counts.sum(axis=0) * table[:, at].sum()
        fits = np.all(abs(scaled - table[:, [at]]) <= 2 * slack[at], axis=0).any()
        if fits and len(set(table[table[:, at] >= 20 * slack[at], at])) > 3:
            yield at, "other counts, rescaled"


def _places(table: np.ndarray) -> np.ndarray:
    """Find the columns that hold first, second, third and so on, with few ties."""
    frame = pd.DataFrame(table)
    own = (frame.rank(method="min") == frame).all() | (frame.rank(method="dense") == frame).all()
    return np.asarray(own & (frame.max() >= 0.8 * len(table)))


def _ranks(names: list[str], table: np.ndarray) -> Findings:
    rows, every, placed = len(table), table.sum(axis=1), _places(table)
    whole = ~np.any(table % 1, axis=0) & (table.min(axis=0) >= 1)
    for at in _where(whole) if len(names) > 2 and rows > 3 else ():
        falling = (every - table[:, at])[np.argsort(table[:, at])]
        plausible = placed[at] or len(set(table[:, at])) >= 10
        if plausible and np.all(np.diff(falling) <= 0) and len(set(np.diff(falling))) > 2:
            yield at, "the verbs' rank by frequency"
            return


def _follows(table: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """Find a lone column that is the others' sum on another scale, rounded to whole numbers."""
    scaled = rest * table.sum(axis=0) / np.maximum(rest.sum(axis=0), 1e-9)
    fits = np.all(abs(scaled - table) <= 0.75, axis=0) & (table.max(0) >= 2 * table.min(0))
    fits[fits] = [len(set(column[column >= 10])) > 3 for column in table.T[fits]]
    return fits & (fits.sum() == 1) & (len(fits) > 2)


def _doubts(names: list[str], table: np.ndarray) -> Findings:
    fractional, rest = np.mean(table % 1 > 0, axis=0), table.sum(axis=1)[:, None] - table
    whole = (fractional == 0) & (table.sum(axis=0) > 0)
    odd = (fractional >= 0.6) & (len(table) > 2) & (whole.sum() >= len(names) / 3 >= 1)
    beside = _about(rest, 100) & ~_about(rest + table, 100) & (table.min(axis=0) > 0)
    several = (np.count_nonzero(table, axis=1) > 2).sum()
    exact = np.all(table == rest, axis=0) & (several > 1)
    nearly = np.all((table >= rest) & (table <= 1.25 * rest), axis=0) & (several > 4)
    steps = np.diff(table, axis=0, prepend=0)
    runs = np.all((steps == 0) | (steps == 1), axis=0) & (table[0] == 1) & (table[-1] > 1)
    runs &= (table[-1] <= len(table) / 2) & (table[-1] < rest.mean(axis=0) / 4)
    serial = np.all(steps[1:] == 1, axis=0) & (table[0] >= 100) & (len(table) > 3)
    # Each of these is a coincidence in a table that is short, or whose counts are all small.
    long = min(len(table) - 2, len(names)) > 2 and table.mean() > 2 * len(table) ** 0.5 + 5
    uneven = len(set(np.diff(table.sum(axis=1)))) > len(table) / 2
    largest = np.all(table == np.sort(table)[:, [-2]], axis=0) & np.all(table.max(1) == table.T, 1)
    filled = np.all(table == np.count_nonzero(table, axis=1)[:, None] - 1, axis=0)
    years = (table.min(axis=0) > 1000) & (table.max(axis=0) < 2100) & (rest.max(axis=0) < 1000)
    vast = np.all((table > 30 * rest) & (rest > 0), axis=0)
    frames = np.isin([*map(keyword, names)], ["n", "all", "count", "sum"])
    for columns, reason in (
        (runs, "numbers runs of verbs, as classes would"),
        (serial, "counts up, as an id would"),
        (exact | nearly, "may be the total of the others"),
        (_called(names, TOTAL, TALLY) & ~frames, "is headed like a total, but adds up nothing"),
        (_called(names, MEASURE, GROUP_LIKE, CLASS), "is not headed like a frame"),
        (_follows(table, rest) | _follows(steps, rest), "rises and falls with the others' sum"),
        (long & uneven & _places(table), "puts the verbs in order, as a rank or an id would"),
        (long & largest & (largest.sum() == 1), "repeats the largest count of each row"),
        (long & filled & (np.ptp(table, axis=0) > 0), "gives the number of each verb's frames"),
        (long & (years | vast), "is on another scale, as a year or a corpus frequency would be"),
        (odd, "holds fractions, where other columns hold whole counts"),
        (beside & (min(table.shape) > 2), "stands beside columns that add up to 100"),
    ):
        yield from ((at, reason) for at in _where(columns))


def subtotals(numbers: np.ndarray) -> list[int]:
    """Find the rows that add up the run of rows above or below them, if there are several."""
    return _closing(numbers) or [len(numbers) - 1 - at for at in _closing(numbers[::-1])]


def _closing(numbers: np.ndarray) -> list[int]:
    found: list[int] = []
    start, run = 0, np.zeros(numbers.shape[1])
    for at, row in enumerate(numbers):
        if at > start + 1 and np.count_nonzero(row) > 1 and abs(row - run).max() < 1e-6:
            found, start, run = [*found, at], at + 1, 0 * run
        else:
            run = run + row
    return found if len(found) > 1 and start >= len(numbers) - 2 else []
