"""Counts as shares of their row."""

import numpy as np
from scipy import sparse


def row_shares(counts: sparse.csr_array) -> sparse.csr_array:
    """Divide each row by its sum. An empty row stays empty."""
    shares = counts.copy()
    shares.data = counts.data / np.repeat(counts.sum(axis=1), np.diff(counts.indptr))
    return shares
