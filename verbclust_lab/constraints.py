"""Must-links and cannot-links between verbs (Vlachos et al. 2009, section 6)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

from verbclust_lab.verbdata import unknown

Pair = tuple[str, str]


class LinkConflict(ValueError):
    """A cannot-link parts two verbs that must-links join."""


@dataclass(frozen=True, init=False)
class Constraints:
    """Pairs of verbs that must, or cannot, share a cluster.

    Must-links are transitive. Links that contradict each other raise a ``ValueError`` with the
    chain of must-links that causes the conflict. Repeats, in either order, count once.
    """

    must: tuple[Pair, ...]
    cannot: tuple[Pair, ...]

    def __init__(
        self, must: Iterable[Sequence[str]] = (), cannot: Iterable[Sequence[str]] = ()
    ) -> None:
        object.__setattr__(self, "must", _pairs("must", must))
        object.__setattr__(self, "cannot", _pairs("cannot", cannot))
        self._refuse_conflict()

    def _refuse_conflict(self) -> None:
        verbs = list(dict.fromkeys(verb for pair in self.must + self.cannot for verb in pair))
        graph, cannot = self._indexed(verbs)
        _, group = csgraph.connected_components(graph, directed=False)
        for a, b in cannot:
            if a == b:
                raise LinkConflict(f"{verbs[a]!r} cannot be kept apart from itself.")
            if group[a] == group[b]:
                _, before = csgraph.breadth_first_order(graph, b, directed=False)
                chain = [a]
                while chain[-1] != b:
                    chain.append(before[chain[-1]])
                raise LinkConflict(
                    f"The cannot-link between {verbs[a]!r} and {verbs[b]!r} contradicts the "
                    f"must-links {' = '.join(verbs[at] for at in chain)}. Remove one of them."
                )

    def _indexed(self, verbs: Sequence[str]) -> tuple[sparse.csr_array, np.ndarray]:
        rows = {verb: row for row, verb in enumerate(verbs)}
        try:
            must, cannot = (
                np.array([(rows[a], rows[b]) for a, b in pairs], dtype=np.int32).reshape(-1, 2)
                for pairs in (self.must, self.cannot)
            )
        except KeyError as missing:
            raise unknown("verb", missing.args[0], verbs) from None
        graph = sparse.csr_array((np.ones(len(must)), must.T), shape=(len(verbs), len(verbs)))
        return graph, cannot

    def closure(self, verbs: Sequence[str]) -> Closure:
        """Close the links over these verbs. An unknown verb gets its nearest spellings."""
        graph, cannot = self._indexed(verbs)
        count, group = csgraph.connected_components(graph, directed=False)
        ends = group[np.concatenate([cannot, cannot[:, ::-1]])]
        apart = sparse.csr_array((np.ones(len(ends), dtype=bool), ends.T), shape=(count, count))
        return Closure(group, apart)

    def to_frame(self) -> pd.DataFrame:
        """Return one row a link: verb1, verb2 and link, which is "must" or "cannot"."""
        rows = [(*pair, "must") for pair in self.must] + [(*pair, "cannot") for pair in self.cannot]
        return pd.DataFrame(rows, columns=["verb1", "verb2", "link"])

    def __len__(self) -> int:
        return len(self.must) + len(self.cannot)


@dataclass(frozen=True)
class Closure:
    """All that the links decide: each verb's must-link group, and the groups kept apart."""

    group: np.ndarray
    apart: sparse.csr_array

    def decided(self, row: int) -> np.ndarray:
        """Mark the verbs whose relation to this one follows from the links, itself included."""
        own = self.group[row]
        groups = np.zeros(self.apart.shape[0], dtype=bool)
        groups[self.apart.indices[self.apart.indptr[own] : self.apart.indptr[own + 1]]] = True
        groups[own] = True
        return groups[self.group]


def _pairs(kind: str, links: Iterable[Sequence[str]]) -> tuple[Pair, ...]:
    kept: dict[frozenset[str], Pair] = {}
    for link in links:
        if isinstance(link, str) or not isinstance(link, Iterable) or len(link) != 2:
            raise ValueError(
                f"A {kind}-link is a pair of verbs, as in {kind}=[('gaze', 'stare')]; got {link!r}."
            )
        a, b = map(str, link)
        kept.setdefault(frozenset((a, b)), (a, b))
    return tuple(kept.values())
