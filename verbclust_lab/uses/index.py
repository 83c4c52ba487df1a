"""The columns that a click needs whole, as plain arrays that are mapped from disk.

Parquet would take seconds to decode them. The index only repeats it, so a folder whose index is
missing or incomplete gives the same answers.
"""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from verbclust_lab.uses.columns import Table, categorical
from verbclust_lab.uses.file_set import HIDDEN
from verbclust_lab.uses.numbering import Numbering
from verbclust_lab.uses.store import Store

# With fewer, Parquet is quick enough.
_MANY_USES = 200_000
# Each file has a 32-bit number for each row: the value, a name's code, or a text's size in bytes.
_NUMBERS = ("features.row", "arguments.row", "sentences.document", "sentences.words") + tuple(
    f"uses.{name}" for name in ("sentence", "token", "start", "end")
)
_NAMES = ("features.feature", "uses.verb", "uses.frame")
_TEXT = "sentences.text"


def place(folder: Path, stamp: str, fingerprint: str) -> Path:
    """Name an index after its results, so that it is never taken for that of others."""
    return folder / HIDDEN / "index" / f"{stamp}-{fingerprint}"


def writers(store: Store, draft: Path) -> Iterator[Callable[[], None]]:
    """Give the work of writing the index into a new folder, a column at a time."""
    draft.mkdir()
    for column in (*_NAMES, _TEXT, *_NUMBERS) if len(store) >= _MANY_USES else ():
        table, name = column.split(".")
        yield partial(_write, getattr(store, table), name, draft / column)


def keep(draft: Path, target: Path) -> None:
    # Windows cannot delete a file that is mapped.
    shutil.rmtree(target.parent, ignore_errors=True)
    if any(draft.iterdir()) and not target.exists():
        target.parent.mkdir(exist_ok=True)
        draft.rename(target)


def mapped(index: Path, table: str, name: str, rows: int) -> pd.Series | None:
    """Give a whole column, if the index has it."""
    path = index / f"{table}.{name}"
    with suppress(OSError, ValueError):
        numbers = np.asarray(np.memmap(path, "<i4", "r", shape=rows))
        if path.name in _NAMES:
            return categorical(name, json.loads(_values(path).read_bytes()), numbers)
        return _texts(numbers, path) if path.name == _TEXT else pd.Series(numbers, copy=False)
    return None


def _texts(sizes: np.ndarray, path: Path) -> pd.Series:
    # Arrow trusts where each text ends, once it has checked the last.
    ends = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes.view("<u4"), out=ends[1:])
    buffers = map(pa.py_buffer, (ends, np.memmap(_values(path), mode="r")))
    texts = pa.LargeStringArray.from_buffers(len(sizes), *buffers)
    texts.validate()
    return pd.Series(pd.arrays.ArrowExtensionArray(texts))


def _write(table: Table, name: str, path: Path) -> None:
    runs = (run for (run,) in table.scan(name))
    if path.name in _NAMES:
        names = Numbering()
        _save(path, map(names.of, runs))
        _save(_values(path), [json.dumps(list(names)).encode()])
    elif path.name == _TEXT:
        sizes = []

        def encoded(run: np.ndarray) -> bytes:
            texts = list(map(str.encode, run))
            sizes.append(np.fromiter(map(len, texts), np.int32))
            return b"".join(texts)

        _save(_values(path), map(encoded, runs))
        _save(path, sizes)
    else:
        _save(path, runs)


def _save(path: Path, parts: Iterable[np.ndarray | bytes]) -> None:
    with path.open("wb") as file:
        for part in parts:
            file.write(part if isinstance(part, bytes) else part.astype("<i4", copy=False).data)
        file.flush()
        os.fsync(file.fileno())


def _values(path: Path) -> Path:
    return path.with_name(f"{path.name}.values")
