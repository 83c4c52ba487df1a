"""A test for each verb that deals its documents, whole, to two corpora at random.

Uses in one document resemble each other, so a test that shuffles single uses finds differences
between any two sets of documents.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse
from scipy.stats import false_discovery_control

# A verb leaves the test once this many shuffles have matched it (Besag and Clifford 1991).
_MATCHES = 20
# Or once it would count as changed even if this many more had matched.
_MARGIN = 10
# Or once this many shuffles have left it too rare on one side, for each that could be counted.
_FUTILE = 2000
_FIRST_BATCH, _BATCH_CELLS = 128, 2_000_000


class VerbTest:
    """One verb's shuffles so far. Each side keeps its number of the documents that have the verb.

    For each of those documents, ``uses`` counts the verb, ``counts`` has a column of its
    features, and ``in_first`` tells the side.
    """

    def __init__(
        self, uses: np.ndarray, counts: sparse.coo_array, in_first: np.ndarray, least_uses: int
    ) -> None:
        self._uses, self._counts, self._least = uses, counts, least_uses
        self._side, self._shares = in_first * 1.0, np.bincount(counts.row, counts.data) / uses.sum()
        spread = self._shares * (1 - self._shares)
        self._weights = np.divide(uses.sum(), spread, out=np.zeros_like(spread), where=spread > 0)
        # Rounding must not part a shuffle from the same division of the documents.
        self.observed = self.statistics(self._side[None])[0] * (1 - 1e-9) - 1e-9
        self.matches = self.counted = self.tried = 0

    def statistics(self, sides: np.ndarray) -> np.ndarray:
        """Sum Pearson's chi-square over the features, for each row of flags in ``sides``.

        A row that leaves the verb too rare on one side is dropped: it would not have been tested.
        """
        first = sides @ self._uses
        second = self._uses.sum() - first
        kept = np.minimum(first, second) >= self._least
        excess = self._counts @ sides[kept].T - np.outer(self._shares, first[kept])
        return self._weights @ np.square(excess) / (first * second)[kept]

    def shuffle(self, rng: np.random.Generator) -> None:
        """Take a batch of shuffles, about as many as have been taken."""
        batch = min(max(self.tried, _FIRST_BATCH), _BATCH_CELLS // max(self._counts.shape) + 1)
        sides = rng.permuted(np.tile(self._side, (batch, 1)), axis=1)
        matched = self.statistics(sides) >= self.observed
        matched = matched[: np.searchsorted(matched.cumsum(), _MATCHES - self.matches) + 1]
        self.matches += int(matched.sum())
        self.counted += len(matched)
        self.tried += batch

    def p_value(self, more_matches: int = 0) -> float:
        if self.matches == _MATCHES:
            return self.matches / self.counted
        return min((self.matches + more_matches + 1) / (self.counted + 1), 1)

    @property
    def ended(self) -> bool:
        return self.matches == _MATCHES or self.tried > _FUTILE * (self.counted + _MARGIN)


def p_values(
    tests: Sequence[VerbTest],
    rate: float,
    rng: np.random.Generator,
    progress: Callable[[int], object],
) -> np.ndarray:
    """Give each verb's chance of differing so much if its documents were dealt at random.

    No p-value is below one in the shuffles counted, so each verb is shuffled until its place on
    one side of the false discovery ``rate`` is settled.
    """
    unsettled, done = list(tests), 0
    while unsettled:
        for test in unsettled:
            test.shuffle(rng)
            progress(done := max(done, test.tried))
        cautious = false_discovery_control([test.p_value(_MARGIN) for test in tests])
        pairs = zip(tests, cautious, strict=True)
        unsettled = [test for test, q_value in pairs if q_value > rate and not test.ended]
    return np.array([test.p_value() for test in tests])
