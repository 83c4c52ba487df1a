"""The default recipe: evidence places the verbs, and each is then described by its neighbours."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence

import pandas as pd
from scipy import sparse

from verbclust_lab.recipes.points import Points
from verbclust_lab.recipes.threads import one_thread
from verbclust_lab.recipes.views import VIEWS, Views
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

    def __init__(
        self, data: VerbData, evidence: Sequence[str] | None = None, views: int = VIEWS
    ) -> None:
        with one_thread():
            self._look(Points(data, evidence), views)

    def _look(self, space: Points, views: int) -> None:
        points = space.joined()
        self.space, self.points = space, points[space.places]
        self._graph = Views(points, space.noise, space.islands)
        self.views = [view[space.places] for view in self._graph.views(views)]
        self.rows = sum(self.views[1:], self.views[0]) / views

    def weighted(self, weights: Mapping[str, float]) -> Neighbourhoods:
        """Return the neighbourhoods when the say of some kinds of evidence is multiplied."""
        other = copy.copy(self)
        with one_thread():
            other._look(self.space.weighted(weights), len(self.views))
        return other

    def transform(
        self, counts: sparse.csr_array, vectors: pd.DataFrame | None = None
    ) -> sparse.csr_array:
        return self._graph.place(self.space.place(counts, vectors))
