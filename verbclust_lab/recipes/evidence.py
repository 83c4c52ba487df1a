"""The evidence that a run was asked to use, in an order that the table's own cannot change."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.verbdata import VerbData

WORDS = {
    "frame": "frames",
    "type": "argument types",
    "head": "head words",
    "form": "verb forms",
    "vector": "vectors",
}
# Relative frequencies do not say how often a verb was seen. It is never taken for more than this.
MOST_ASSUMED = 100.0


def _by_name(names: Sequence[str]) -> np.ndarray:
    return np.array(sorted(range(len(names)), key=names.__getitem__), int)


class Evidence:
    """Blocks of a table, with verbs and columns sorted by name.

    Sums, random draws and ties all follow the order of rows and columns. A recipe that works on
    these blocks gives the same result, to the last bit, however the table was ordered.

    Attributes
    ----------
    order, places
        ``rows[order]`` sorts the table's rows, and ``rows[places]`` puts them back.
    columns
        The table's columns in each chosen family of counts.
    vectors
        The sorted vectors, or None if there are none or they were not chosen.
    """

    def __init__(self, data: VerbData, kinds: Sequence[str] | None = None) -> None:
        families = data.families()
        held = [*families, *(() if data.vectors is None else ["vector"])]
        chosen = {*held} if kinds is None else {*held} & {*kinds}
        if not chosen:
            raise ValueError(
                f"This table has no {' or '.join(WORDS[kind] for kind in kinds or ())}. "
                f"It has {' and '.join(WORDS[kind] for kind in held)}."
            )
        # Verb forms go with the whole of the counts.
        if {"frame", "type", "head"} <= {*(kinds or ())}:
            chosen.add("form")
        self.data = data
        self.order = _by_name(data.verbs)
        self.places = np.argsort(self.order)
        self.columns = {
            family: columns[_by_name([data.features[column] for column in columns])]
            for family, columns in families.items()
            if family in chosen
        }
        self.vectors, self.dimensions = None, []
        if data.vectors is not None and "vector" in chosen:
            self.dimensions = sorted(data.vectors.columns)
            self.vectors = data.vectors[self.dimensions].to_numpy()[self.order]

    @property
    def kinds(self) -> list[str]:
        """The chosen families of counts, and then "vector"."""
        return [*self.columns, *(() if self.vectors is None else ["vector"])]

    @cached_property
    def counts(self) -> sparse.csr_array:
        """The sorted counts, family after family."""
        return self.counts_of(self.data.counts[self.order])

    def counts_of(self, table: sparse.csr_array) -> sparse.csr_array:
        """Take the same columns of other rows."""
        counts = in_columns(table, self.counted("default"))
        return _as_counts(counts, self.family) if self.data.relative else counts

    @cached_property
    def family(self) -> np.ndarray:
        """The place in ``columns`` of the family of each column of ``counts``."""
        return np.repeat(np.arange(len(self.columns)), list(map(len, self.columns.values())))

    def counted(self, recipe: str) -> np.ndarray:
        """Return every chosen column, for a recipe that reads nothing but counts."""
        if not self.columns:
            raise ValueError(f"The {recipe} recipe needs counts. Use the default one for vectors.")
        return np.concatenate(list(self.columns.values()))


def in_columns(counts: sparse.csr_array, columns: np.ndarray) -> sparse.csr_array:
    """Take these columns, and store each row's entries in their order."""
    taken = counts[:, columns]
    taken.sort_indices()
    return taken


def row_shares(counts: sparse.csr_array) -> sparse.csr_array:
    """Divide each row by its sum. An empty row stays empty."""
    shares = counts.copy()
    shares.data = counts.data / np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    return shares


def _as_counts(shares: sparse.csr_array, family: np.ndarray) -> sparse.csr_array:
    """Take the smallest share of each verb in each family for a single observation.

    That is the fewest that could have given those shares.
    """
    cells = shares.tocoo()
    alike = pd.Series(cells.data).groupby([cells.row, family[cells.col]])
    unit = np.maximum(alike.transform("min"), alike.transform("sum") / MOST_ASSUMED).to_numpy()
    counts = (cells.data / unit).round(9)
    return sparse.csr_array((counts, shares.indices, shares.indptr), shape=shares.shape)
