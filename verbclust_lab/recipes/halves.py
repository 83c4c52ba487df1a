"""Other corpora that might have been collected: random halves of this one.

A half differs from the whole by as much as the whole differs from the language that it samples
(McCarthy 1969), so halves serve as a bootstrap. Unlike reweighting, they can lose a verb outright.
"""

from __future__ import annotations

import numpy as np
from scipy import sparse

from verbclust_lab.recipes.evidence import Evidence, in_columns
from verbclust_lab.verbdata import PILES, piles_of

# With fewer documents than this, allowing for their unequal sizes, a half could be next to empty.
FEWEST_DOCUMENTS = 4
_BITS = 63


class Halves:
    """So many halves of a table's counts.

    What is known to come from a document stays or goes with it, and each document is in half of
    the halves. Every other count stays or goes by the toss of a coin.
    """

    def __init__(self, evidence: Evidence, number: int) -> None:
        self._counts = counts = evidence.counts
        self._first_family = (evidence.family == 0).astype(float)
        self._seen = counts @ self._first_family > 0
        self._by_pile = _by_pile(evidence, counts)
        every_other = np.tile(np.arange(number) % 2.0, (PILES, 1))
        self._kept = np.random.default_rng(0).permuted(every_other, axis=1).T.copy()
        rest = np.maximum(counts.data - self._by_pile.sum(axis=1), 0)
        self._coins = np.ceil(rest.clip(max=1e15)).astype(np.int64)
        self._worth = rest / np.maximum(self._coins, 1)
        self._masks = (1 << np.minimum(self._coins, _BITS).astype(np.uint64)) - 1
        self._many = np.flatnonzero(self._coins > _BITS)

    def draw(self, number: int, rng: np.random.Generator) -> sparse.csr_array:
        """Return one half. It stores a zero for each count that is lost."""
        # Counting random bits is several times quicker than a binomial draw.
        bits = rng.bit_generator.random_raw(len(self._masks))
        bits &= self._masks
        heads = np.bitwise_count(bits).astype(float)
        heads[self._many] = rng.binomial(self._coins[self._many], 0.5)
        heads *= self._worth
        kept = heads + self._by_pile @ self._kept[number]
        whole = self._counts
        return sparse.csr_array((kept, whole.indices, whole.indptr), shape=whole.shape)

    def lost(self, half: sparse.csr_array) -> np.ndarray:
        """Flag the verbs that a half lacks, by the first family: every use has one frame."""
        return self._seen & (half @ self._first_family == 0)


def _by_pile(evidence: Evidence, counts: sparse.csr_array) -> sparse.csr_array:
    """Return, for each stored count, what each pile of documents is known to add to it."""
    unknown = sparse.csr_array((counts.nnz, PILES))
    piled = None if evidence.data.relative else evidence.data.by_document
    if piled is None or not (piled.nnz and counts.nnz):
        return unknown
    columns = piles_of(evidence.counted("default"))
    found, cells = in_columns(piled[evidence.order], columns).tocoo(), counts.tocoo()
    column, pile = np.divmod(found.col, PILES)
    sizes = np.bincount(pile, found.data)
    if sizes.sum() ** 2 <= (FEWEST_DOCUMENTS - 1) * (sizes**2).sum():
        return unknown
    width = np.int64(counts.shape[1])
    stored, wanted = cells.row * width + cells.col, found.row * width + column
    at = np.searchsorted(stored, wanted).clip(max=counts.nnz - 1)
    held = stored[at] == wanted
    return sparse.csr_array(
        (found.data[held].astype(float), (at[held], pile[held])), shape=unknown.shape
    )
