"""The counts as they are."""

from __future__ import annotations

import pandas as pd
from scipy import sparse

from verbclust_lab.recipes.evidence import in_columns
from verbclust_lab.recipes.recipe import Recipe


class RawCounts(Recipe):
    description = "The counts as they are"
    method = "Each verb was described by its counts as they were."

    def transform(
        self, counts: sparse.csr_array, vectors: pd.DataFrame | None = None
    ) -> sparse.csr_array:
        return in_columns(counts, self.evidence.counted("raw"))
