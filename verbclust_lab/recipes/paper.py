"""The paper's features: frame distributions reduced by NMF (Vlachos et al. 2009, section 4)."""

from __future__ import annotations

import warnings

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.decomposition import NMF
from sklearn.exceptions import ConvergenceWarning

from verbclust_lab.recipes.evidence import Evidence, in_columns, row_shares
from verbclust_lab.recipes.recipe import Recipe

DIMENSIONS = 35


class FrameFactors(Recipe):
    """Each verb as shares of 35 mixtures of frames.

    A table with no more frames than that has nothing to reduce, and keeps its frames.
    """

    description = "Frames reduced by NMF to 35 dimensions, with plain Gibbs sampling, as published"
    method = (
        "Each verb's distribution over frames was reduced to 35 dimensions by non-negative matrix "
        "factorisation, unless there were no more frames than that."
    )
    granularity, granularity_range = 70.0, (10.0, 200.0)
    split_merge = False

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, data = evidence, evidence.data
        self.columns = evidence.columns.get("frame", evidence.counted("paper"))
        self.nmf = None
        if len(self.columns) > DIMENSIONS:
            self.nmf = NMF(
                min(DIMENSIONS, len(data)), init="nndsvd", max_iter=300, tol=1e-3, random_state=0
            )
        self.rows = self._reduced(data.counts[evidence.order], fit=True)[evidence.places]

    @classmethod
    def reads(cls, kinds: list[str]) -> list[str]:
        return ["frame"] if "frame" in kinds else super().reads(kinds)

    def transform(
        self, counts: sparse.csr_array, vectors: pd.DataFrame | None = None
    ) -> sparse.csr_array:
        return self._reduced(counts, fit=False)

    def _reduced(self, counts: sparse.csr_array, fit: bool) -> sparse.csr_array:
        shares = row_shares(in_columns(counts, self.columns))
        if self.nmf is None:
            return shares
        # The factors need not be optimal, and a low-rank table's spare ones are harmlessly zero.
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore", ConvergenceWarning)
            weights = self.nmf.fit_transform(shares) if fit else self.nmf.transform(shares)
        # NMF leaves the scale of each component free: fix it by the component's norm.
        return row_shares(sparse.csr_array(weights * np.linalg.norm(self.nmf.components_, axis=1)))
