"""The paper's features: frame distributions reduced by NMF (Vlachos et al. 2009, section 4)."""

from __future__ import annotations

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning

from verbclust_lab.recipes.evidence import Evidence, in_columns
from verbclust_lab.recipes.shares import row_shares
from verbclust_lab.verbdata import VerbData

DIMENSIONS = 35


class FrameFactors:
    """Each verb as shares of 35 mixtures of frames.

    A table with no more frames than that has nothing to reduce, and keeps its frames.
    """

    prior = 1.0

    def __init__(self, data: VerbData, evidence: Sequence[str] | None = None) -> None:
        chosen = Evidence(data, evidence)
        self._columns = chosen.columns.get("frame", chosen.counted("paper"))
        self._nmf = None
        if len(self._columns) > DIMENSIONS:
            self._nmf = NMF(
                min(DIMENSIONS, len(data)), init="nndsvd", max_iter=300, tol=1e-3, random_state=0
            )
        self.rows = self._reduced(data.counts[chosen.order], fit=True)[chosen.places]
        self.views = [self.rows]

    def transform(
        self, counts: sparse.csr_array, vectors: pd.DataFrame | None = None
    ) -> sparse.csr_array:
        return self._reduced(counts, fit=False)

    def _reduced(self, counts: sparse.csr_array, fit: bool) -> sparse.csr_array:
        shares = row_shares(in_columns(counts, self._columns))
        if self._nmf is None:
            return shares
        # The factors need not be optimal, and a low-rank table's spare ones are harmlessly zero.
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore", ConvergenceWarning)
            weights = self._nmf.fit_transform(shares) if fit else self._nmf.transform(shares)
        # NMF leaves the scale of each component free: fix it by the component's norm.
        return row_shares(sparse.csr_array(weights * np.linalg.norm(self._nmf.components_, axis=1)))
