"""The default recipe: evidence places the verbs, and each is then described by its neighbours."""

from __future__ import annotations

import copy
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.dpmm.points import Points
from verbclust_lab.dpmm.threads import one_thread
from verbclust_lab.dpmm.views import VIEWS, Views
from verbclust_lab.verbdata import VerbData


class Neighbourhoods:
    """Each verb's shares of its neighbours, in several views.

    Attributes
    ----------
    space
        What each kind of evidence says of the verbs, in the order of their names.
    points, views, rows
        These are in the table's order.
    """

    prior = 0.1

    def __init__(self, data: VerbData, evidence: Sequence[str] | None = None) -> None:
        self.space = Points(data, evidence)
        self._look(self.space.joined(), VIEWS)

    def _look(self, points: np.ndarray, views: int) -> None:
        self._graph = Views(points, self.space.noise, self.space.islands)
        self.points = points[self.space.places]
        self.views = [view[self.space.places] for view in self._graph.views(views)]
        self.rows = sum(self.views[1:], self.views[0]) / views

    def moved(self, points: np.ndarray, views: int = VIEWS) -> Neighbourhoods:
        """Return the neighbourhoods of other points of length 1, given in the order of names."""
        other = copy.copy(self)
        with one_thread():
            other._look(points, views)
        return other

    def transform(
        self, counts: sparse.csr_array, vectors: pd.DataFrame | None = None
    ) -> sparse.csr_array:
        return self._graph.place(self.space.place(counts, vectors))
