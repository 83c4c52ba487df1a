"""A table whose columns stay in their Parquet files until they are needed."""

from __future__ import annotations

import os
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from verbclust_lab.uses.numbering import Coded

_SMALL_FILE = 4_000_000
_LARGE_GROUP = 100_000
_ROWS_AT_ONCE = 40_000
# A verb's or a frame's code is its place in the alphabet, whatever the order of the corpus.
_SORTED = ("verb", "frame")


class TableFile:
    """An open Parquet file. It stays readable though a later extraction takes its name.

    ``pointers`` maps a column that counts rows from 0 to the file's, which has ids from 1.
    """

    def __init__(self, path: Path, names: Iterable[str], pointers: Mapping[str, str]) -> None:
        self.path, self._pointers, self._lock = path, pointers, threading.Lock()
        self._small = path.stat().st_size < _SMALL_FILE
        # Windows cannot replace a file that is open, so there its compressed bytes are held.
        held = self._small or os.name == "nt"
        source = pa.BufferReader(path.read_bytes()) if held else pa.OSFile(str(path))
        self._file = pq.ParquetFile(source, read_dictionary=list(names), pre_buffer=False)
        self.schema, self.size = self._file.schema_arrow, self._file.metadata.num_rows

    @cached_property
    def starts(self) -> np.ndarray:
        """The first row of each group of rows, and then the number of rows."""
        groups = map(self._file.metadata.row_group, range(self._file.num_row_groups))
        return np.cumsum([0, *(group.num_rows for group in groups)])

    @property
    def is_paged(self) -> bool:
        """Whether reading a few rows costs much less than reading all."""
        return not self._small and self.size < _LARGE_GROUP * self._file.num_row_groups

    def read(self, names: Sequence[str], groups: Iterable[int] | None = None) -> pa.Table:
        stored = [self._pointers.get(name, name) for name in names]
        wanted = range(self._file.num_row_groups) if groups is None else groups
        try:
            with self._lock:
                table = self._file.read_row_groups(list(wanted), stored, False).select(stored)
            if any(column.null_count for column in table.columns):
                raise pa.ArrowInvalid("a column has gaps")
        except (OSError, KeyError, pa.ArrowException) as error:
            raise ValueError(
                f"Cannot read {self.path.name} in {self.path.parent} ({error}). Read the corpus "
                "again."
            ) from None
        columns = zip(names, table.columns, strict=True)
        return pa.table({n: c.to_numpy() - 1 if n in self._pointers else c for n, c in columns})

    def runs(self, groups: np.ndarray) -> list[np.ndarray]:
        """Part groups of rows into runs that are small enough to read at once."""
        sizes = np.diff(self.starts)[groups]
        numbers = (np.cumsum(sizes) - sizes) // _ROWS_AT_ONCE
        return np.split(groups, np.flatnonzero(np.diff(numbers)) + 1) if len(groups) else []

    def rows(self, rows: np.ndarray, names: Sequence[str]) -> Iterator[pa.Table]:
        """Read these sorted rows, from only the groups that hold them."""
        group_of_row = np.searchsorted(self.starts, rows, "right") - 1
        for run in self.runs(np.unique(group_of_row)):
            inside = slice(*np.searchsorted(group_of_row, [run[0], run[-1] + 1]))
            sizes = np.diff(self.starts)[run]
            shifts = self.starts[run] - (np.cumsum(sizes) - sizes)
            places = rows[inside] - shifts[np.searchsorted(run, group_of_row[inside])]
            yield self.read(names, run.tolist()).take(places)
            pa.default_memory_pool().release_unused()


class Table:
    """Columns of one length, in memory or in files that follow one another.

    ``table[name]`` and ``take`` read whole columns and keep them. ``fetch`` and ``scan`` keep
    nothing, so they suit a corpus of any size.
    """

    def __init__(
        self, given: Any, files: Sequence[TableFile] = (), names: Iterable[str] = ()
    ) -> None:
        self._given: dict[str, pd.Series] = dict(given.items())
        self._held = dict(self._given)
        self._files = files
        self.names = list(dict.fromkeys([*names, *self._held]))

    def __len__(self) -> int:
        return sum(file.size for file in self._files) if self._files else len(self[self.names[0]])

    def __getitem__(self, name: str) -> pd.Series:
        if name not in self._held:
            column = _series(pa.concat_tables(file.read([name]) for file in self._files)[name])
            if name in _SORTED:
                column = column.cat.reorder_categories(column.cat.categories.sort_values())
            self._held[name] = column.rename(name)
            pa.default_memory_pool().release_unused()
        return self._held[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self.frame(),)

    def assign(self, **columns: Any) -> Table:
        changed = {name: pd.Series(values, name=name) for name, values in columns.items()}
        table = Table(self._given | changed, self._files, self.names)
        table._held = self._held | changed
        return table

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame({name: self[name] for name in self.names}, copy=False)

    def take(self, rows: Any) -> pd.DataFrame:
        """Return these rows, whose names have the codes of the whole column."""
        return self.frame().take(rows)

    def fetch(self, rows: np.ndarray, names: Sequence[str]) -> pd.DataFrame:
        """Return some columns of these rows, with names as plain text."""
        paged = len(rows) and any(file.is_paged for file in self._files)
        unread = [name for name in names if paged and name not in self._held]
        read = self._read(rows, unread) if unread else {}
        columns = {n: read[n] if n in read else self[n].take(rows) for n in names}
        return pd.DataFrame({name: spelled(column) for name, column in columns.items()}, copy=False)

    def scan(self, *names: str) -> Iterator[list[Any]]:
        """Give these columns a run of rows at a time. Names are ``Coded``, anew in each run."""
        stored = [name for name in names if name not in self._given]
        given = {name: _column(self._given[name]) for name in names if name not in stored}
        if not self._files:
            yield list(given.values())
        first = 0
        for file in self._files:
            for run in file.runs(np.arange(len(file.starts) - 1)):
                rows = first + np.arange(file.starts[run[0]], file.starts[run[-1] + 1])
                read = file.read(stored, run.tolist())
                yield [given[n].take(rows) if n in given else from_arrow(read[n]) for n in names]
            first += file.size

    def _read(self, rows: np.ndarray, names: list[str]) -> dict[str, pd.Series]:
        distinct, places = np.unique(rows, return_inverse=True)
        tables, first = list[pa.Table](), 0
        for file in self._files:
            own = distinct[(distinct >= first) & (distinct < first + file.size)]
            tables += map(_plain, file.rows(own - first, names))
            first += file.size
        table = pa.concat_tables(tables).take(places)
        return {name: _series(table[name]) for name in names}


def spelled(column: pd.Series) -> Any:
    """Turn a categorical column into plain text, which groups and compares as users expect."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return column.array
    names = pd.Series(column.cat.categories.astype(str)).array
    return names.take(column.array.codes, allow_fill=True)


def from_arrow(column: pa.ChunkedArray) -> Any:
    """Give names as ``Coded``, and numbers as an array."""
    if not pa.types.is_dictionary(column.type):
        return column.to_numpy()
    whole = column.unify_dictionaries().combine_chunks()
    return Coded(whole.dictionary.to_numpy(False).tolist(), whole.indices.to_numpy())


def to_arrow(column: np.ndarray | Coded | list[str]) -> pa.Array:
    if isinstance(column, Coded):
        codes = column.codes.astype(np.int32, copy=False)
        return pa.DictionaryArray.from_arrays(codes, to_arrow(list(column.values)), safe=False)
    return pa.array(column, pa.string() if isinstance(column, list) else None)


def _column(series: pd.Series) -> Any:
    if not isinstance(series.dtype, pd.CategoricalDtype):
        return series.to_numpy()
    return Coded(series.array.categories.tolist(), series.array.codes)


def _plain(table: pa.Table) -> pa.Table:
    kinds = [pa.string() if pa.types.is_dictionary(kind) else kind for kind in table.schema.types]
    return table.cast(pa.schema(zip(table.column_names, kinds, strict=True)))


def _series(column: pa.ChunkedArray) -> pd.Series:
    if column.type == pa.large_string():
        return pd.Series(pd.arrays.ArrowExtensionArray(column.combine_chunks()))
    if pa.types.is_dictionary(column.type):
        column = column.unify_dictionaries()
    return column.combine_chunks().to_pandas()
