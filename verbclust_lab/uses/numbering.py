"""Values as numbers, so that work is done once for each distinct value and then by column."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np


class Coded(NamedTuple):
    """A column, as its distinct values and the place of each row's among them."""

    values: Sequence[Any]
    codes: np.ndarray

    def take(self, rows: np.ndarray) -> Coded:
        return Coded(self.values, self.codes.take(rows))

    def map(self, function: Callable[[Any], Any]) -> Coded:
        return coded(map(function, self.values)).take(self.codes)

    def array(self, kind: type) -> np.ndarray:
        return np.fromiter(self.values, kind, len(self.values)).take(self.codes)


class Numbering(defaultdict[Any, int]):
    """Numbers each value in the order in which it first comes."""

    def __init__(self, *first: Any) -> None:
        super().__init__(count(len(first)).__next__, zip(first, count()))

    def numbers(self, values: Iterable[Any]) -> np.ndarray:
        return np.fromiter(map(self.__getitem__, values), np.int32)

    def of(self, column: Coded) -> np.ndarray:
        return self.numbers(column.values).take(column.codes)


def coded(column: Iterable[Any]) -> Coded:
    known = Numbering()
    codes = known.numbers(column)
    return Coded(list(known), codes)


def flags(column: np.ndarray) -> Coded:
    return Coded((False, True), column.astype(np.int8))


def applied(function: Callable[..., Any], *columns: Coded) -> Coded:
    """Call a function once for each combination of values that the columns have."""
    shape = [max(len(column.values), 1) for column in columns]
    combinations = np.ravel_multi_index([column.codes for column in columns], shape)
    distinct, codes = np.unique(combinations, return_inverse=True)
    places = zip(columns, np.unravel_index(distinct, shape), strict=True)
    values = (map(column.values.__getitem__, at.tolist()) for column, at in places)
    return coded(map(function, *values)).take(codes)


def owners(sizes: Any) -> np.ndarray:
    """Repeat each row's number so many times."""
    return np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)


def members(groups: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the rows of each wanted group in a sorted column. Give whose they are, and the rows."""
    wanted = np.asarray(wanted, dtype=groups.dtype)
    starts = np.searchsorted(groups, wanted)
    sizes = np.searchsorted(groups, wanted, "right") - starts
    shifts = np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    return owners(sizes), shifts + np.arange(len(shifts))


def firsts(groups: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Find the rows where a group has a code for the first time."""
    return np.sort(np.unique(groups.astype(np.int64) << 32 | codes, return_index=True)[1])
