"""Vectors kept on disk by model and window, so that a run resumes and a rerun costs nothing."""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from verbclust_lab.uses.encoder.model import Encoder, Window


def _key(window: Window) -> bytes:
    numbers = np.array([window.start, window.end, *window.pieces], "<i4")
    return hashlib.blake2b(numbers.tobytes(), digest_size=16).digest()


def _open(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(parents=True, exist_ok=True)
    store = sqlite3.connect(path, timeout=120)
    store.execute("CREATE TABLE IF NOT EXISTS vectors (window BLOB PRIMARY KEY, vector BLOB)")
    return store


def read_windows(
    encoder: Encoder, windows: Sequence[Window], folder: Path, advance: Callable[[int], object]
) -> np.ndarray:
    """Return (windows, layers, width) in half precision, computing only what the cache lacks.

    ``advance`` is told how many windows each step finished, and may raise to stop the run.
    """
    vectors = np.empty((len(windows), len(encoder.layers), encoder.width), "<f2")
    path = folder / f"{encoder.identity}.sqlite"
    try:
        with closing(_open(path)) as store:
            _fill(vectors, windows, encoder, store, advance)
    except (sqlite3.Error, OSError) as error:
        raise ValueError(
            f"Cannot keep vectors in {path} ({error}). Delete that file if it is damaged, or "
            "choose another folder as cache."
        ) from error
    return vectors


def _fill(
    vectors: np.ndarray,
    windows: Sequence[Window],
    encoder: Encoder,
    store: sqlite3.Connection,
    advance: Callable[[int], object],
) -> None:
    lacking: dict[Window, list[int]] = {}
    for row, window in enumerate(windows):
        query = store.execute("SELECT vector FROM vectors WHERE window = ?", [_key(window)])
        if kept := query.fetchone():
            vectors[row] = np.frombuffer(kept[0], "<f2").reshape(vectors.shape[1:])
        else:
            lacking.setdefault(window, []).append(row)
    advance(len(windows) - sum(map(len, lacking.values())))
    for batch in encoder.batches(list(lacking)):
        read = encoder.read(batch).astype("<f2")
        with store:
            rows = zip(map(_key, batch), map(np.ndarray.tobytes, read), strict=True)
            store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
        for window, vector in zip(batch, read, strict=True):
            vectors[lacking[window]] = vector
        advance(sum(len(lacking[window]) for window in batch))
