"""What a recipe provides. A new one derives from ``Recipe``, and gets a line in ``table``."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import cached_property
from typing import ClassVar

import pandas as pd
from scipy import sparse

from verbclust_lab.constraints import Constraints, Pair
from verbclust_lab.recipes import chance
from verbclust_lab.recipes.evidence import Evidence


class Recipe(ABC):
    """A recipe, fitted to the evidence of one table.

    Attributes
    ----------
    description
        What the page says of it.
    method
        What a report says of it, in the past tense.
    prior
        Lambda, the symmetric Dirichlet prior of a cluster.
    granularity, granularity_range
        The total that a row is usually scaled to, and a useful range for it. With None, the rows
        are counts and are left as they are.
    split_merge
        Whether the sampler adds split-merge moves, unless it is told otherwise.
    rows
        A row for each verb, in the table's order. With a granularity, each sums to 1.
    """

    description: ClassVar[str]
    method: ClassVar[str] = ""
    prior: ClassVar[float] = 1.0
    granularity: ClassVar[float | None] = None
    granularity_range: ClassVar[tuple[float, float] | None] = None
    split_merge: ClassVar[bool] = True
    rows: sparse.csr_array

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self.rows = self.transform(evidence.data.counts)

    @classmethod
    def reads(cls, kinds: list[str]) -> list[str]:
        """Say which of these kinds of evidence the recipe uses."""
        return [kind for kind in kinds if kind != "vector"]

    @abstractmethod
    def transform(
        self, counts: sparse.csr_array, vectors: pd.DataFrame | None = None
    ) -> sparse.csr_array:
        """Give rows to verbs that have the table's features."""

    @cached_property
    def beats_chance(self) -> bool:
        """Whether the evidence that the recipe reads holds any classes."""
        return chance.beats_chance(self.evidence, self.reads(self.evidence.kinds))

    def resamples(self, links: Constraints) -> list[sparse.csr_array]:
        """Return the rows as other corpora might have given them, for the chains to take in turn.

        The same list is returned for as long as the links teach nothing new. With none, the
        draws are from the exact posterior given ``rows``.
        """
        return []

    def doubted(self, links: Constraints) -> list[Pair]:
        """List the answers that are worth asking again, the most doubtful first."""
        return []
