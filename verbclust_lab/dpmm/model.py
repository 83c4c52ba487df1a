"""All that the sampler knows of the data."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from scipy import sparse

from verbclust_lab.constraints import Constraints, Pair


class Basis(NamedTuple):
    """The rows of counts that draws rest on. The log joint is always traced on ``rows``.

    With ``resamples``, the chains take those in turn, and the draws pool their posteriors.
    """

    rows: sparse.csr_array
    resamples: list[sparse.csr_array]


class Model(Protocol):
    verbs: Sequence[str]
    prior: float  # lambda, the symmetric Dirichlet prior
    split_merge: bool
    searches: bool  # whether counts are so large that burn-in has to hunt for the best mode
    beats_chance: bool

    def basis(self, links: Constraints) -> Basis:
        """Return the rows under these links: the same object for as long as they are the same."""

    def doubted(self, links: Constraints) -> list[Pair]:
        """List the links that the data speaks against, the most doubtful first."""
