"""The vectors that ship with the package, in small integers. data/vectors.py writes them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd

FILE = "{}_vectors.npz"


def packed(name: str, values: np.ndarray, steps: int) -> dict[str, np.ndarray]:
    """Round each column to ``steps`` for each standard deviation. The archive compresses them."""
    middle = values.mean(axis=0, dtype=np.float64).astype(np.float32)
    step = np.maximum(values.std(axis=0) / steps, abs(values - middle).max(axis=0) / 127)
    step = np.maximum(step, 1e-12).astype(np.float32)
    integers = np.rint((values - middle) / step).astype(np.int8)
    return {name: integers, f"{name}_step": step, f"{name}_middle": middle}


def unpacked(arrays: dict[str, np.ndarray], name: str) -> np.ndarray:
    return arrays[name] * arrays[f"{name}_step"] + arrays[f"{name}_middle"]


@cache
def read_arrays(name: str) -> dict[str, np.ndarray]:
    with files("verbclust_lab.data").joinpath(name).open("rb") as stream:
        return dict(np.load(stream, allow_pickle=False))


def verb_vectors(verbs: Sequence[str], corpus: str = "novels") -> tuple[pd.DataFrame, str]:
    """Return the vectors of these verbs of a corpus, and the name of the model they came from."""
    arrays = read_arrays(FILE.format(corpus))
    table = pd.DataFrame(unpacked(arrays, "vectors"), index=arrays["verbs"].tolist())
    return table.reindex(list(verbs), fill_value=0), str(arrays["model"])
