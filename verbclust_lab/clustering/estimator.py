"""The mixture as a scikit-learn clusterer."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from verbclust_lab.clustering.run import Prepared, start
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.constraints import Closure, Constraints
from verbclust_lab.dpmm.gibbs import best_clusters
from verbclust_lab.dpmm.rows import mixture_rows
from verbclust_lab.dpmm.seating import UNSEATED, new_seating
from verbclust_lab.verbdata import VerbData


class VerbClusterer(ClusterMixin, BaseEstimator):
    """Cluster rows of counts with the constrained Dirichlet process mixture.

    The parameters are those of ``cluster``, with ``random_state`` for its seed. Links name rows by
    a DataFrame's index, or else by position. A row of zeros, as an earlier step of a pipeline may
    leave, gets the label -1 and a warning.

    Attributes
    ----------
    labels_ : int array of shape (rows,)
        ``posterior_.partition()``, numbered from 0 as scikit-learn expects.
    posterior_ : Posterior

    Examples
    --------
    >>> model = vc.VerbClusterer("raw").fit([[30, 1], [25, 2], [1, 30], [0, 22]])
    >>> model.labels_.tolist(), model.predict([[1, 9]]).tolist()
    ([0, 0, 1, 1], [1])
    """

    def __init__(
        self,
        recipe: str = "default",
        *,
        constraints: Constraints | None = None,
        granularity: float | None = None,
        chains: int = 5,
        burn_in: int = 100,
        draws: int = 20,
        lag: int = 5,
        alpha: float | None = None,
        random_state: Any = 0,
        evidence: Sequence[str] | None = None,
    ) -> None:
        self.recipe = recipe
        self.constraints = constraints
        self.granularity = granularity
        self.chains = chains
        self.burn_in = burn_in
        self.draws = draws
        self.lag = lag
        self.alpha = alpha
        self.random_state = random_state
        self.evidence = evidence

    def fit(self, X: Any, y: Any = None) -> VerbClusterer:
        """Sample the mixture. X is a VerbData, or a DataFrame, array or sparse matrix."""
        counts, filled = self._counts(X, reset=True)
        data = X
        if not isinstance(X, VerbData):
            verbs = np.asarray(getattr(X, "index", None), dtype=object)
            if verbs.shape != filled.shape:
                verbs = np.arange(len(filled))
            names = getattr(self, "feature_names_in_", None)
            data = VerbData(counts, verbs=verbs[filled], features=names)
        settings = self.get_params()
        constraints, seed = settings.pop("constraints"), settings.pop("random_state")
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31)
        sampler = start(data, Settings(seed=seed, **settings), constraints)
        self.posterior_ = sampler.finish()
        self._model = cast(Prepared, sampler.model)
        self.labels_ = np.full(len(filled), -1)
        self.labels_[filled] = self.posterior_.partition() - 1
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Give each unseen verb the fitted cluster that it would most probably join.

        A VerbData's features are matched to the fitted ones by name, and its vectors are used too.
        """
        check_is_fitted(self)
        counts, filled = self._counts(X, reset=False)
        labels = np.full(len(filled), -1)
        if filled.any():
            recipe, fitted = self._model.recipe, self.labels_[self.labels_ >= 0]
            unseen = recipe.transform(counts, X.vectors if isinstance(X, VerbData) else None)
            scaled = self._model.scaled(sparse.vstack([recipe.rows, unseen], format="csr"))
            size = scaled.shape[0]
            unlinked = Closure(np.arange(size), sparse.csr_array((size, size), dtype=bool))
            rows = mixture_rows(scaled, recipe.prior, unlinked)
            best = np.concatenate([fitted, np.full(counts.shape[0], UNSEATED)])
            best_clusters(rows, new_seating(rows, best), best)
            # The kernel numbers clusters by their first verb.
            labels[filled] = pd.unique(fitted)[best[len(fitted) :]]
        return labels

    def _counts(self, X: Any, reset: bool) -> tuple[sparse.csr_array, np.ndarray]:
        """Return the rows that are not all zero, and which those are."""
        if not isinstance(X, VerbData):
            table = validate_data(self, X, reset=reset, accept_sparse="csr", dtype=np.float64)
            check_non_negative(table, type(self).__name__)
        elif reset:
            self.feature_names_in_ = np.array(X.features, dtype=object)
            self.n_features_in_, table = len(X.features), X.counts
        else:
            names = getattr(self, "feature_names_in_", map(str, range(self.n_features_in_)))
            padded = sparse.hstack([X.counts, sparse.csr_array((len(X), 1))], format="csr")
            table = padded[:, pd.Index(X.features).get_indexer(list(names)) % padded.shape[1]]
        counts = sparse.csr_array(table, copy=True)
        counts.eliminate_zeros()
        filled = np.diff(counts.indptr) > 0
        filled |= isinstance(X, VerbData) and X.vectors is not None
        if not filled.all():
            row = filled.argmin()
            warnings.warn(f"Row {row} has only zeros; such rows get the label -1.", stacklevel=3)
        return counts[filled], filled

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = tags.input_tags.sparse = True
        return tags
