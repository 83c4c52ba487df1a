"""A table whose columns stay in their Parquet files until they are needed."""

from __future__ import annotations

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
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


@contextmanager
def explaining(file: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, pa.ArrowException) as error:
        cause = getattr(error, "strerror", None) or error
        raise ValueError(
            f"Cannot read {file.name} in {file.parent} ({cause}). Read the corpus again."
        ) from None


class TableFile:
    """An open Parquet file. It stays readable though a later extraction takes its name.

    ``pointers`` maps a column that counts rows from 0 to the file's, which has ids from 1.
    """

    def __init__(self, path: Path, names: Iterable[str], pointers: Mapping[str, str]) -> None:
        self._path, self._pointers, self._lock = path, pointers, threading.Lock()
        small = path.stat().st_size < _SMALL_FILE
        # Windows cannot replace a file that is open, so there its compressed bytes are held.
        held = small or os.name == "nt"
        source = pa.BufferReader(path.read_bytes()) if held else pa.OSFile(str(path))
        self._file = pq.ParquetFile(source, read_dictionary=list(names), pre_buffer=False)
        self.schema, groups = self._file.schema_arrow, range(self._file.num_row_groups)
        self.sizes = [self._file.metadata.row_group(group).num_rows for group in groups]
        # Whether reading a few rows costs much less than reading all.
        self.is_paged = not small and max(self.sizes, default=0) < _LARGE_GROUP

    def read(self, names: Sequence[str], groups: list[int]) -> pa.Table:
        stored = [self._pointers.get(name, name) for name in names]
        with self._lock, explaining(self._path):
            columns = self._file.read_row_groups(groups, stored, False).select(stored).columns
            if any(column.null_count for column in columns):
                raise ValueError("a column has gaps")
        named = zip(names, columns, strict=True)
        return pa.table({n: c.to_numpy() - 1 if n in self._pointers else c for n, c in named})


class Table:
    """Columns of one length, in memory or in files that follow one another.

    ``table[name]`` and ``take`` read whole columns and keep them. ``fetch`` and ``scan`` keep
    nothing, so they suit a corpus of any size. ``index`` gives a whole column of so many rows
    without reading it, or else None.
    """

    def __init__(
        self,
        given: Any,
        files: Sequence[TableFile] = (),
        names: Iterable[str] = (),
        index: Callable[[str, int], pd.Series | None] = lambda *_: None,
    ) -> None:
        self._given: dict[str, pd.Series] = dict(given.items())
        self._held = dict(self._given)
        self._files, self._index = files, index
        # Of each group of rows, in all the files.
        self._sizes = np.array([size for file in files for size in file.sizes], int)
        self._starts, self._groups = self._sizes.cumsum() - self._sizes, np.arange(len(self._sizes))
        self.names = list(dict.fromkeys([*names, *self._held]))

    def __len__(self) -> int:
        return int(self._sizes.sum()) if self._files else len(self[self.names[0]])

    def __getitem__(self, name: str) -> pd.Series:
        if not self.at_hand(name):
            self._held[name] = _series(name, self._read([name], self._groups)[name]).rename(name)
            pa.default_memory_pool().release_unused()
        return self._held[name]

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self.frame(),)

    def assign(self, **columns: Any) -> Table:
        changed = {name: pd.Series(values, name=name) for name, values in columns.items()}
        table = Table(self._given | changed, self._files, self.names, self._index)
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
        unread = [name for name in names if paged and not self.at_hand(name)]
        read = self._rows(rows, unread) if unread else {}
        columns = {n: read[n] if n in read else self[n].take(rows) for n in names}
        return pd.DataFrame({name: spelled(column) for name, column in columns.items()}, copy=False)

    def scan(self, *names: str) -> Iterator[list[Any]]:
        """Give these columns a run of rows at a time. Names are ``Coded``, anew in each run."""
        stored = [name for name in names if name not in self._given]
        given = {name: _column(self._given[name]) for name in names if name not in stored}
        if not self._files:
            yield list(given.values())
        for run in self._runs(self._groups):
            rows = self._starts[run[0]] + np.arange(self._sizes[run].sum())
            read = self._read(stored, run)
            yield [given[n].take(rows) if n in given else from_arrow(read[n]) for n in names]
            pa.default_memory_pool().release_unused()

    def at_hand(self, name: str) -> bool:
        """Tell whether a column is held, or can be taken from the index, as it then is."""
        if name not in self._held and (column := self._index(name, len(self))) is not None:
            self._held[name] = column.rename(name)
        return name in self._held

    def _rows(self, rows: np.ndarray, names: list[str]) -> dict[str, pd.Series]:
        """Read these rows from only the groups that hold them."""
        distinct, order = np.unique(rows, return_inverse=True)
        groups, tables = np.searchsorted(self._starts, distinct, "right") - 1, []
        for run in self._runs(np.unique(groups)):
            inside = slice(*np.searchsorted(groups, [run[0], run[-1] + 1]))
            shifts = self._starts[run] - (self._sizes[run].cumsum() - self._sizes[run])
            places = distinct[inside] - shifts[np.searchsorted(run, groups[inside])]
            tables.append(_plain(self._read(names, run).take(places)))
            pa.default_memory_pool().release_unused()
        table = pa.concat_tables(tables).take(order)
        return {name: _series(name, table[name]) for name in names}

    def _runs(self, groups: np.ndarray) -> list[np.ndarray]:
        """Part groups of rows into runs that are small enough to read at once."""
        numbers = (self._sizes[groups].cumsum() - self._sizes[groups]) // _ROWS_AT_ONCE
        return np.split(groups, np.flatnonzero(np.diff(numbers)) + 1) if len(groups) else []

    def _read(self, names: Sequence[str], groups: np.ndarray) -> pa.Table:
        tables: list[pa.Table] = []
        for file in self._files:
            own, groups = groups[groups < len(file.sizes)], groups[groups >= len(file.sizes)]
            tables += [file.read(names, own.tolist())] if len(own) or not tables else []
            groups = groups - len(file.sizes)
        return pa.concat_tables(tables)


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


def categorical(name: str, values: Sequence[str], codes: np.ndarray) -> pd.Series:
    names = pd.Index(values, dtype="str")
    if name in _SORTED:
        places = pd.Categorical(names)
        names, codes = places.categories, places.codes[codes]
    return pd.Series(pd.Categorical.from_codes(codes, names), copy=False)


def _series(name: str, column: pa.ChunkedArray) -> pd.Series:
    if column.type == pa.large_string():
        return pd.Series(pd.arrays.ArrowExtensionArray(column.combine_chunks()))
    if pa.types.is_dictionary(column.type):
        return categorical(name, *from_arrow(column))
    return pd.Series(column.to_numpy(), copy=False)
