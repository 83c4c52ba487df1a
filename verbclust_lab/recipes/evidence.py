"""The evidence that a run was asked to use, in an order that the table's own cannot change."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from verbclust_lab.verbdata import VerbData

WORDS = {
    "frame": "frames",
    "type": "argument types",
    "head": "head words",
    "form": "verb forms",
    "vector": "vectors",
}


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
