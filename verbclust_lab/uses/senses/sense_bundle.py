"""The senses of ``novels`` and their vectors, as data/vectors.py writes them."""

from __future__ import annotations

import numpy as np
import pandas as pd

from verbclust_lab.bundled.bundled_vectors import read_arrays, unpacked, verb_vectors
from verbclust_lab.uses.store import Store, Vectors, codes

FILE = "novels_senses.npz"


def _arrays(store: Store) -> dict[str, np.ndarray] | None:
    return read_arrays(FILE) if store.source.get("bundled") == "novels" else None


def _numbers(arrays: dict[str, np.ndarray]) -> np.ndarray:
    """Give each use its sense's place among all senses. The file has its place in its verb."""
    return np.repeat(arrays["first"], arrays["sizes"]) + arrays["ranks"]


def senses(store: Store) -> pd.Categorical | None:
    """Return each use's bundled sense, unless there are none or a new framing changed the verbs."""
    if (arrays := _arrays(store)) is None:
        return None
    numbers, verbs = _numbers(arrays), store.uses["verb"]
    own = verbs.cat.categories.get_indexer(arrays["verbs"])[numbers]
    same = np.array_equal(own, codes(verbs))
    return pd.Categorical.from_codes(numbers, arrays["labels"].tolist()) if same else None


def vectors(store: Store) -> Vectors | None:
    """Give each bundled use the mean vector of its sense."""
    if (arrays := _arrays(store)) is None:
        return None
    of_verbs, model = verb_vectors(arrays["verbs"].tolist())
    # In single precision the product's rounding, and so the classes, would vary with the machine.
    offsets = unpacked(arrays, "offsets").astype(float) @ unpacked(arrays, "axes")
    values = of_verbs.to_numpy() + offsets
    return Vectors(np.arange(len(store)), values.astype(np.float16), model, _numbers(arrays))
