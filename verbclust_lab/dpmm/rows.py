"""The sampler's input: one sparse row for each must-link group, in whole units of count.

Whole units make every sum exact, however often a verb is moved, and let log-gamma be read from a
table. Counts on a grid of 1/64 or coarser are held exactly. Others are rounded to a unit of at
most 2**-60 of the table's total, or 2**-40 if that is larger; they mostly fall beyond the table,
where log-gamma is computed.
"""

from __future__ import annotations

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from verbclust_lab.constraints import Closure
from verbclust_lab.jit import routine

MAX_TOTAL_COUNT = 1e15
TABLE_SIZE = 2**18


class LogGamma(NamedTuple):
    """log Gamma(prior + unit * count), tabulated for the counts below ``len(table)``."""

    table: np.ndarray
    prior: float
    unit: float


class Rows(NamedTuple):
    """Groups by features, stored by row and by column, with the cannot-links between groups."""

    row_start: np.ndarray
    row_feature: np.ndarray
    row_count: np.ndarray
    column_start: np.ndarray
    column_group: np.ndarray
    column_count: np.ndarray
    column_total: np.ndarray
    total: np.ndarray  # each group's summed counts
    size: np.ndarray  # each group's number of verbs
    apart_start: np.ndarray
    apart_group: np.ndarray
    locked: np.ndarray  # by group: it is a cluster of its own, whole
    locked_groups: np.ndarray
    of_count: LogGamma  # for one feature's count: the prior is lambda
    of_total: LogGamma  # for a cluster's total: the prior is lambda times the features
    of_size: np.ndarray  # log Gamma(n), for a number of verbs n


def to_units(counts: sparse.csr_array) -> tuple[sparse.csr_array, float]:
    """Express counts as whole multiples of a unit, and return that unit with them."""
    total = counts.data.sum()
    if total > MAX_TOTAL_COUNT:
        raise ValueError(
            f"The counts add up to {total:.3g}, past the limit of {MAX_TOTAL_COUNT:.0e} for the "
            "'raw' recipe. Scale them down, or use another recipe."
        )
    finest = min(40, int(61 - math.log2(max(total, 1))))
    on_grid = (b for b in range(7) if np.array_equal(x := counts.data * 2**b, np.rint(x)))
    bits = next(on_grid, finest)
    whole = counts.copy()
    whole.data = np.rint(counts.data * 2.0**bits).astype(np.int64)
    whole.eliminate_zeros()
    return whole, 2.0**-bits


@lru_cache(maxsize=8)
def _table(prior: float, unit: float, size: int) -> LogGamma:
    return LogGamma(gammaln(prior + unit * np.arange(size)), float(prior), unit)


def tabulate(prior: float, unit: float, largest: int) -> LogGamma:
    """Tabulate log-gamma past the largest count, or to the limit. Resamples share their tables."""
    return _table(prior, unit, min(2 ** largest.bit_length(), TABLE_SIZE))


def grouped_rows(
    whole: sparse.csr_array, links: Closure, of_count: LogGamma, of_total: LogGamma
) -> Rows:
    """Sum the verbs' rows over each must-link group."""
    verbs = len(links.group)
    members = sparse.csr_array((np.ones(verbs, dtype=np.int64), (links.group, np.arange(verbs))))
    by_column = (members @ whole).tocsc()
    by_row = by_column.tocsr()
    # Unsigned indices spare the kernels a check for negative ones.
    return Rows(
        by_row.indptr.astype(np.uint32),
        by_row.indices.astype(np.uint32),
        by_row.data,
        by_column.indptr.astype(np.uint32),
        by_column.indices.astype(np.uint32),
        by_column.data,
        by_column.sum(axis=0),
        by_row.sum(axis=1),
        np.bincount(links.group),
        links.apart.indptr.astype(np.uint32),
        links.apart.indices.astype(np.uint32),
        np.isin(np.arange(by_row.shape[0]), links.locked),
        links.locked,
        of_count,
        of_total,
        tabulate(0.0, 1.0, 2 * verbs).table[: 2 * verbs + 1],
    )


def mixture_rows(counts: sparse.csr_array, prior: float, links: Closure) -> Rows:
    """Prepare counts for a mixture of multinomials under a symmetric Dirichlet prior."""
    whole, unit = to_units(counts)
    of_count = tabulate(prior, unit, int(whole.sum(axis=0).max()))
    of_total = tabulate(prior * counts.shape[1], unit, int(whole.sum()))
    return grouped_rows(whole, links, of_count, of_total)


@routine
def log_rising(start: float, steps: float) -> float:
    """log Gamma(start + steps) - log Gamma(start), without cancellation when start is large."""
    end = start + steps
    if start < 1000.0:
        return math.lgamma(end) - math.lgamma(start)
    stirling = (start - 0.5) * math.log1p(steps / start) + steps * (math.log(end) - 1.0)
    return stirling - steps / (12.0 * start * end)


@routine
def gain(gamma: LogGamma, held: int, added: int) -> float:
    """How much log Gamma(prior + count) grows when a count goes from held to held + added."""
    if held + added < len(gamma.table):
        return gamma.table[np.uint64(held + added)] - gamma.table[np.uint64(held)]
    return log_rising(gamma.prior + gamma.unit * held, gamma.unit * added)
