"""Which sentences repeat an earlier one, found with eight bytes for each distinct sentence."""

import numpy as np


class Seen:
    """Sorted arrays of digests. Each is over twice as long as the next, so there are few."""

    def __init__(self) -> None:
        self._known: list[np.ndarray] = []

    def repeats(self, digests: np.ndarray) -> np.ndarray:
        """Flag the digests that have come before, and remember the others."""
        new, places = np.unique(digests, return_index=True)
        for known in self._known:
            absent = known.take(np.searchsorted(known, new), mode="clip") != new
            new, places = new[absent], places[absent]
        while self._known and len(self._known[-1]) <= 2 * len(new):
            new = np.concatenate([self._known.pop(), new])
            new.sort()
        self._known += [new] if len(new) else []
        flags = np.ones(len(digests), dtype=bool)
        flags[places] = False
        return flags
