"""Vectors kept on disk by model and window, so that a run resumes and a rerun costs nothing."""

from __future__ import annotations

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

import numpy as np

from verbclust_lab.uses.encoder.model import Encoder, Window


def _key(window: Window) -> bytes:
    numbers = np.array([window.start, window.end, *window.pieces], "<i4")
    return hashlib.blake2b(numbers.tobytes(), digest_size=16).digest()


def read_windows(
    encoder: Encoder, windows: Sequence[Window], folder: Path
) -> Iterator[dict[Window, np.ndarray]]:
    """Yield the vectors that the cache has, and then the others, a batch at a time."""
    path = folder / f"{encoder.identity}.sqlite"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=120)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
            kept = {
                window: np.frombuffer(vector, "<f2")
                for window in windows
                for (vector,) in store.execute(
                    "SELECT vector FROM vectors WHERE key = ?", [_key(window)]
                )
            }
            yield kept
            for batch in encoder.batches([window for window in windows if window not in kept]):
                read = dict(zip(batch, encoder.read(batch).astype("<f2"), strict=True))
                with store:
                    rows = [(_key(window), vector.tobytes()) for window, vector in read.items()]
                    store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
                yield read
    except (sqlite3.Error, OSError) as error:
        raise ValueError(
            f"Cannot keep vectors in {path} ({error}). Delete that file if it is damaged, or "
            "choose another folder as cache."
        ) from error
