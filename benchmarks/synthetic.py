"""Tables drawn from known classes."""

import numpy as np
from scipy import sparse

import verbclust_lab as vc


def mixture(rows: int, features: int, classes: int, total: int, seed: int = 0) -> vc.VerbData:
    """Rows of ``total`` counts, each from one of several sparse multinomials."""
    rng = np.random.default_rng(seed)
    profiles = rng.dirichlet(np.full(features, min(0.5, 30 / features)), classes)
    gold = rng.permutation(np.arange(rows) % classes)
    blocks = np.array_split(gold, max(1, rows // 500))
    counts = sparse.vstack([sparse.csr_array(rng.multinomial(total, profiles[b])) for b in blocks])
    return vc.VerbData(counts, gold=dict(enumerate(gold)), name="synthetic")
