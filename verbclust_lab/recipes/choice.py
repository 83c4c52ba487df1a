"""Recipes: from a table of counts to the rows that the mixture models."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.recipes.evidence import Evidence, in_columns
from verbclust_lab.recipes.neighbours import Neighbourhoods
from verbclust_lab.recipes.paper import FrameFactors
from verbclust_lab.recipes.threads import one_thread
from verbclust_lab.verbdata import VerbData

# Prepared rows are rounded to this grid, on which the sampler reads log-gamma from a table.
GRID = 1 / 16


class Features(Protocol):
    """What a recipe learnt from a table."""

    views: list[sparse.csr_array]  # the table's rows at a granularity of 1, in one or more forms
    rows: sparse.csr_array  # the mean of the views
    prior: float  # lambda, the symmetric Dirichlet prior

    def transform(
        self, counts: sparse.csr_array, vectors: pd.DataFrame | None = None
    ) -> sparse.csr_array:
        """Give other verbs, with the same features, their rows at a granularity of 1."""


class RawCounts:
    """The counts as they are."""

    prior = 1.0

    def __init__(self, data: VerbData, evidence: Sequence[str] | None = None) -> None:
        self._columns = Evidence(data, evidence).counted("raw")
        self.rows = self.transform(data.counts)
        self.views = [self.rows]

    def transform(
        self, counts: sparse.csr_array, vectors: pd.DataFrame | None = None
    ) -> sparse.csr_array:
        return in_columns(counts, self._columns)


@dataclass(frozen=True)
class Recipe:
    """A way to prepare rows, with its usual granularity and a useful range for it."""

    description: str
    features: Callable[[VerbData, Sequence[str] | None], Features]
    granularity: float | None
    granularity_range: tuple[float, float] | None
    split_merge: bool

    def fit(self, data: VerbData, evidence: Sequence[str] | None = None) -> Features:
        """Prepare the rows on one thread, which gives the same rows on any number of cores."""
        with one_thread():
            return self.features(data, evidence)

    def scaled(self, rows: sparse.csr_array, granularity: float | None) -> sparse.csr_array:
        """Scale rows to a granularity, or to the usual one, and round them to the grid."""
        if self.granularity is None:
            return rows
        scaled = rows * (granularity or self.granularity)
        scaled.data = np.rint(scaled.data / GRID) * GRID
        scaled.eliminate_zeros()
        return scaled


RECIPES = {
    "default": Recipe(
        "Each verb's nearest neighbours by all the evidence, with split-merge moves",
        Neighbourhoods,
        14.0,
        (6.0, 60.0),
        True,
    ),
    "paper": Recipe(
        "Frames reduced by NMF to 35 dimensions, with plain Gibbs sampling, as published",
        FrameFactors,
        70.0,
        (10.0, 200.0),
        False,
    ),
    "raw": Recipe("The counts as they are", RawCounts, None, None, True),
}
