"""Columns that grow in place, so that a large corpus is never held twice."""

from __future__ import annotations

import numpy as np
import pandas as pd
import pyarrow as pa


class Numbers:
    def __init__(self, kind: type) -> None:
        self._kind, self._bytes = kind, bytearray()

    def extend(self, values: pa.Array | np.ndarray) -> None:
        self._bytes += np.asarray(values, dtype=self._kind).tobytes()

    def whole(self) -> np.ndarray:
        return np.frombuffer(self._bytes, self._kind)


class Names:
    """Each piece has a dictionary of its own, which is mapped onto the column's."""

    def __init__(self) -> None:
        self._codes = Numbers(np.int32)
        self._known: dict[str, int] = {}

    def extend(self, values: pa.DictionaryArray) -> None:
        known = self._known
        codes = [known.setdefault(name, len(known)) for name in values.dictionary.to_pylist()]
        self._codes.extend(np.array(codes, dtype=np.int32)[values.indices.to_numpy()])

    def whole(self) -> pd.Categorical:
        names = pd.Index(list(self._known), dtype=str)
        return pd.Categorical.from_codes(self._codes.whole(), names)


class Texts:
    def __init__(self) -> None:
        self._ends, self._bytes = Numbers(np.int64), bytearray()
        self._ends.extend(np.zeros(1))

    def extend(self, values: pa.LargeStringArray) -> None:
        if len(values):
            _, offsets, text = values.buffers()
            ends = np.frombuffer(offsets, np.int64)[values.offset :][: len(values) + 1]
            self._ends.extend(ends[1:] - ends[0] + len(self._bytes))
            self._bytes += memoryview(text or b"")[ends[0] : ends[-1]]

    def whole(self) -> pd.arrays.ArrowExtensionArray:
        ends = self._ends.whole()
        buffers = pa.py_buffer(ends), pa.py_buffer(self._bytes)
        texts = pa.LargeStringArray.from_buffers(len(ends) - 1, *buffers)
        return pd.arrays.ArrowExtensionArray(texts)


def column_for(kind: pa.DataType) -> Numbers | Names | Texts:
    if pa.types.is_dictionary(kind):
        return Names()
    return Texts() if kind == pa.large_string() else Numbers(kind.to_pandas_dtype())
