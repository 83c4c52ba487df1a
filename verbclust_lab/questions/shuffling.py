"""A test for each verb that deals whole documents to two corpora at random.

Uses in one document resemble each other, so a test that shuffles single uses finds differences
between any two sets of documents.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import sparse

# A verb leaves the test once this many shuffles have matched it (Besag and Clifford 1991).
_MATCHES = 20
_FIRST_BATCH = 250
_BATCH_CELLS = 4_000_000
# Shuffling ends when the least p-value within reach is this many times below the one needed.
_MARGIN = 10
LEAST_DOCUMENTS = 3


class Tallies(NamedTuple):
    """Counts by document. A cell is one feature of one verb, and cells are in order of verb."""

    uses: sparse.csc_array  # documents x verbs
    cells: sparse.csc_array  # documents x cells
    verb_of_cell: np.ndarray

    def of(self, verbs: np.ndarray) -> Tallies:
        kept = np.flatnonzero(np.isin(self.verb_of_cell, verbs))
        places = np.searchsorted(verbs, self.verb_of_cell[kept])
        return Tallies(self.uses[:, verbs], self.cells[:, kept], places)

    def statistics(self, sides: np.ndarray, least_uses: int) -> np.ndarray:
        """Sum Pearson's chi-square over each verb's features, for each row of ``sides``.

        ``sides`` flags the documents of the first corpus. A verb that is too rare in either corpus
        gets NaN: such shuffles are not counted, since that verb would not have been tested.
        """
        first, total = sides @ self.uses, self.uses.sum(axis=0)
        present = (self.uses > 0).astype(np.float64)
        documents = sides @ present
        enough = (np.minimum(first, total - first) >= least_uses) & (
            np.minimum(documents, present.sum(axis=0) - documents) >= LEAST_DOCUMENTS
        )
        verb, having = self.verb_of_cell, self.cells.sum(axis=0)
        excess = sides @ self.cells - first[:, verb] * (having / total[verb])
        spread = having * (total[verb] - having)
        weights = np.divide(total[verb] ** 3, spread, out=np.zeros(len(verb)), where=spread > 0)
        by_verb = sparse.csr_array(
            (weights, (np.arange(len(verb)), verb)), shape=(len(verb), len(total))
        )
        sums = np.square(excess) @ by_verb
        return np.where(enough, sums / np.maximum(first * (total - first), 1), np.nan)


def p_values(
    tallies: Tallies,
    in_first: np.ndarray,
    least_uses: int,
    rate: float,
    rng: np.random.Generator,
    progress: Callable[[int], object],
) -> np.ndarray:
    """Give each verb's chance of differing so much if the documents were dealt at random."""
    side = in_first.astype(np.float64)
    # Rounding must not part a shuffle from the same division of the verb's documents.
    observed = tallies.statistics(side[None], least_uses)[0] * (1 - 1e-9)
    size = len(observed)
    matches, valid = np.zeros(size), np.zeros(size)
    active, done = np.arange(size), 0
    # Were all the verbs still in the test to be flagged, each would need rate x active / size.
    while len(active) and done * rate * len(active) < _MARGIN * size:
        own = tallies.of(active)
        room = max(_BATCH_CELLS // max(*own.cells.shape, 1), 1)
        batch = min(max(done, _FIRST_BATCH), room)
        shuffled = own.statistics(rng.permuted(np.tile(side, (batch, 1)), axis=1), least_uses)
        found = matches[active] + np.cumsum(shuffled >= observed[active], axis=0)
        running = np.vstack([matches[active], found[:-1]]) < _MATCHES
        valid[active] += (running & ~np.isnan(shuffled)).sum(axis=0)
        matches[active] = np.minimum(found[-1], _MATCHES)
        active, done = active[matches[active] < _MATCHES], done + batch
        progress(done)
    return np.where(matches < _MATCHES, (matches + 1) / (valid + 1), matches / np.maximum(valid, 1))
