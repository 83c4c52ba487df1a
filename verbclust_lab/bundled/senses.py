"""The senses of ``novels`` and their vectors, as data/vectors.py writes them."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
import pandas as pd

from verbclust_lab.bundled.vectors import read_arrays, unpacked, verb_vectors
from verbclust_lab.uses.selected import Preset, Selected
from verbclust_lab.uses.store import Vectors

FILE = "novels_senses.npz"


def with_senses(sample: Selected) -> Selected:
    """Give the sample its preset senses, and each use the mean vector of its sense."""
    arrays = read_arrays(FILE)
    # The file has each use's sense by its place among its verb's.
    numbers = np.repeat(arrays["first"], arrays["sizes"]) + arrays["ranks"]
    senses = pd.Categorical.from_codes(numbers, arrays["labels"].tolist())
    of_verbs, model = verb_vectors(arrays["verbs"].tolist())
    # In single precision the product's rounding, and so the classes, would vary with the machine.
    offsets = unpacked(arrays, "offsets").astype(float) @ unpacked(arrays, "axes")
    values = (of_verbs.to_numpy() + offsets).astype(np.float16)
    return replace(
        sample,
        vectors=Vectors(np.arange(len(numbers)), values, model, numbers),
        preset=Preset(sample.store.uses["verb"].array, senses),
    )
