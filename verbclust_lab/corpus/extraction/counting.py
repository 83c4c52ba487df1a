"""Names numbered and counted as they stream by, in memory that grows only with their variety."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from scipy import sparse


class Names:
    """Numbers each name in the order in which it first comes."""

    def __init__(self) -> None:
        self.known: dict[str, int] = {}

    def numbers(self, names: Iterable[str]) -> np.ndarray:
        known = self.known
        return np.array([known.setdefault(name, len(known)) for name in names], dtype=np.int32)

    def of_column(self, column: pa.ChunkedArray) -> np.ndarray:
        coded = column.combine_chunks().dictionary_encode()
        return self.numbers(coded.dictionary.to_pylist())[coded.indices.to_numpy()]


class Cells:
    """Counts of verbs by names. ``counts`` has a column for each of ``names.known``."""

    def __init__(self, verbs: int) -> None:
        self.names = Names()
        self.counts = sparse.csr_array((verbs, 0), dtype=np.int32)

    def add(self, verbs: np.ndarray, numbers: np.ndarray) -> None:
        self.counts.resize(self.counts.shape[0], len(self.names.known))
        ones = np.ones(len(verbs), dtype=np.int32)
        self.counts += sparse.csr_array((ones, (verbs, numbers)), shape=self.counts.shape)
