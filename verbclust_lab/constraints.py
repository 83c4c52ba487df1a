"""Must-links and cannot-links between verbs (Vlachos et al. 2009, section 6)."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse import csgraph

from verbclust_lab.verbdata import unknown

Pair = tuple[str, str]
MAX_LINKS = 100_000


class LinkConflict(ValueError):
    """The links and locks cannot all hold. The message is the ``reason`` and some advice."""

    def __init__(self, reason: str, advice: str = "") -> None:
        super().__init__(f"{reason} {advice}".strip())
        self.reason = reason


@dataclass(frozen=True, init=False)
class Constraints:
    """Pairs of verbs that must, or cannot, share a cluster, and classes that are finished.

    Must-links are transitive. Each list of verbs in ``locked`` is exactly one cluster: none
    leaves it and no other verb joins it. Links that contradict each other raise a ``ValueError``
    with the chain of must-links that causes the conflict. Repeats, in either order, count once.

    >>> links = vc.Constraints(must=[("gaze", "stare"), ("stare", "gaze")], locked=[["put"]])
    >>> links.must, len(links)
    ((('gaze', 'stare'),), 2)
    """

    must: tuple[Pair, ...]
    cannot: tuple[Pair, ...]
    locked: tuple[tuple[str, ...], ...]

    def __init__(
        self,
        must: Iterable[Sequence[str]] = (),
        cannot: Iterable[Sequence[str]] = (),
        locked: Iterable[Iterable[str]] = (),
    ) -> None:
        object.__setattr__(self, "must", _pairs("must", must, MAX_LINKS))
        object.__setattr__(self, "cannot", _pairs("cannot", cannot, MAX_LINKS - len(self.must)))
        object.__setattr__(self, "locked", _classes(locked))
        self._refuse_broken_lock()
        self._refuse_conflict()

    def _refuse_broken_lock(self) -> None:
        home: dict[str, tuple[str, ...]] = {}
        for members in self.locked:
            for verb in members:
                if home.setdefault(verb, members) is not members:
                    raise LinkConflict(f"{verb!r} is in two locked classes.", "Unlock one of them.")
        for kind, pairs in (("must", self.must), ("cannot", self.cannot)):
            for a, b in pairs:
                if (a in home or b in home) and (home.get(a) is home.get(b)) != (kind == "must"):
                    raise LinkConflict(
                        f"The {kind}-link between {a!r} and {b!r} contradicts the locked class of "
                        f"{a if a in home else b!r}.",
                        "Remove the link, or unlock the class.",
                    )

    def _refuse_conflict(self) -> None:
        verbs = list(dict.fromkeys(chain(*self.must, *self.cannot, *self.locked)))
        graph, cannot = self._indexed(verbs)
        _, group = csgraph.connected_components(graph, directed=False)
        for a, b in cannot:
            if a == b:
                raise LinkConflict(f"{verbs[a]!r} cannot be kept apart from itself.")
            if group[a] == group[b]:
                _, before = csgraph.breadth_first_order(graph, b, directed=False)
                path = [a]
                while path[-1] != b:
                    path.append(before[path[-1]])
                raise LinkConflict(
                    f"The cannot-link between {verbs[a]!r} and {verbs[b]!r} contradicts the "
                    f"must-links {' = '.join(verbs[at] for at in path)}.",
                    "Remove one of them.",
                )

    def _indexed(self, verbs: Sequence[str]) -> tuple[sparse.csr_array, np.ndarray]:
        rows = {verb: row for row, verb in enumerate(verbs)}
        within = [(members[0], verb) for members in self.locked for verb in members]
        try:
            must, cannot = (
                np.array([(rows[a], rows[b]) for a, b in pairs], dtype=np.int32).reshape(-1, 2)
                for pairs in ([*self.must, *within], self.cannot)
            )
        except KeyError as missing:
            raise unknown("verb", missing.args[0], verbs) from None
        graph = sparse.csr_array((np.ones(len(must)), must.T), shape=(len(verbs), len(verbs)))
        return graph, cannot

    def closure(self, verbs: Sequence[str]) -> Closure:
        """Close the links over these verbs. An unknown verb gets its nearest spellings."""
        graph, cannot = self._indexed(verbs)
        count, group = csgraph.connected_components(graph, directed=False)
        # Groups are numbered by their verbs' names, so the order of a table's rows changes no draw.
        alphabetical = sorted(range(len(verbs)), key=verbs.__getitem__)
        group[alphabetical] = pd.factorize(group[alphabetical])[0]
        ends = group[np.concatenate([cannot, cannot[:, ::-1]])]
        apart = sparse.csr_array((np.ones(len(ends), dtype=bool), ends.T), shape=(count, count))
        members = set(chain(*self.locked))
        locked = np.unique(group[[verb in members for verb in verbs]])
        return Closure(group, apart, locked.astype(np.int64))

    def to_frame(self) -> pd.DataFrame:
        """Return one row a link: verb1, verb2 and link, which is "must" or "cannot".

        >>> vc.Constraints(cannot=[("gaze", "walk")]).to_frame()
          verb1 verb2    link
        0  gaze  walk  cannot
        """
        rows = [(*pair, "must") for pair in self.must] + [(*pair, "cannot") for pair in self.cannot]
        return pd.DataFrame(rows, columns=["verb1", "verb2", "link"])

    def __len__(self) -> int:
        return len(self.must) + len(self.cannot) + len(self.locked)


@dataclass(frozen=True)
class Closure:
    """All that the links decide: each verb's group, the groups kept apart, and those locked."""

    group: np.ndarray
    apart: sparse.csr_array
    locked: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))

    def decided(self, row: int) -> np.ndarray:
        """Mark the verbs whose relation to this one follows from the links, itself included."""
        own = self.group[row]
        groups = np.full(self.apart.shape[0], own in self.locked)
        groups[self.locked] = True
        groups[self.apart.indices[self.apart.indptr[own] : self.apart.indptr[own + 1]]] = True
        groups[own] = True
        return groups[self.group]


def _pairs(kind: str, links: Iterable[Sequence[str]], room: int) -> tuple[Pair, ...]:
    kept: dict[frozenset[str], Pair] = {}
    for link in links:
        if isinstance(link, str) or not isinstance(link, Iterable) or len(link) != 2:
            raise ValueError(
                f"A {kind}-link is a pair of verbs, as in {kind}=[('gaze', 'stare')]; got {link!r}."
            )
        a, b = map(str, link)
        kept.setdefault(frozenset((a, b)), (a, b))
        if len(kept) > room:
            raise ValueError(f"That is more than the limit of {MAX_LINKS:,} links.")
    return tuple(kept.values())


def _classes(locked: Iterable[Iterable[str]]) -> tuple[tuple[str, ...], ...]:
    kept: dict[frozenset[str], tuple[str, ...]] = {}
    for verbs in locked:
        listed = not isinstance(verbs, str) and isinstance(verbs, Iterable)
        if not (members := tuple(dict.fromkeys(map(str, verbs))) if listed else ()):
            raise ValueError(
                "A locked class is a list of verbs, as in locked=[['gaze', 'stare']]; "
                f"got {verbs!r}."
            )
        kept.setdefault(frozenset(members), members)
    return tuple(kept.values())
