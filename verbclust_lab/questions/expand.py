"""Grow a class from seeds: rank the other verbs by how well they would join."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize, scale

from verbclust_lab.io.tables.table import clean
from verbclust_lab.recipes.points import verb_points
from verbclust_lab.verbdata import VerbData, as_verb_data

# These were chosen on the VerbNet classes with 7 to 14 verbs in novels: benchmarks/expand.py.
RIDGE = 4.0  # times the mean variance; dimensions that vary less than this are not stretched
VECTOR_SHARE = 0.3  # of the cosine, for an encoder's vectors in all their dimensions
CROWD, CROWDING = 30, 0.5
REPULSION = 0.3
# The weight of rejected verbs grows with their number, and is half grown at this many.
HALF_REJECTED = 3
FEATURES_TRIED = 60


class Shared(NamedTuple):
    """A feature that a verb shares with the seeds: its count, and its share of its family."""

    feature: str
    uses: float
    share: float
    among_seeds: float
    elsewhere: float


def expand(
    data: Any,
    seeds: str | Iterable[str],
    rejected: str | Iterable[str] = (),
    *,
    evidence: Sequence[str] | None = None,
    explain: bool = False,
) -> Any:
    """Rank the other verbs for the class of these seeds, as a Series of scores, likeliest first.

    Parameters
    ----------
    data
        A VerbData, or a DataFrame of verbs by features.
    seeds, rejected
        Verbs that belong to the class, and verbs that do not. Neither kind is ranked.
    evidence
        The kinds of evidence to use, as in ``cluster``. Gold classes are never used.
    explain
        Return a DataFrame instead: score; nearest, the most similar seed; shared, the features
        that the verb shares with the seeds; classes, its gold classes; and new, if it has none.

    Examples
    --------
    >>> counts = [[30, 1], [28, 2], [1, 30], [2, 28]]
    >>> data = vc.VerbData(counts, verbs=["stare", "gaze", "walk", "run"], features=["at", "to"])
    >>> vc.expand(data, ["stare"]).index[0]
    'gaze'
    """
    data = as_verb_data(data)
    growth = Growth(data, seeds, rejected, evidence)
    if not explain:
        return growth.scores
    verbs = list(growth.scores.index)
    return growth.scores.to_frame().assign(
        nearest=growth.nearest(verbs),
        shared=[[each.feature for each in found] for found in growth.shared(verbs)],
        classes=[list(data.classes.get(verb, ())) for verb in verbs],
        new=[bool(data.classes) and verb not in data.classes for verb in verbs],
    )


class Space:
    """The default recipe's points, with more weight for the fine distinctions that they lose."""

    def __init__(self, data: VerbData, kinds: tuple[str, ...] | None) -> None:
        points = verb_points(data, kinds)
        axes, spread, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
        floor = RIDGE * np.mean(spread**2) + 1e-12
        self.points = normalize(axes * spread / np.sqrt(spread**2 + floor))
        if data.encoder and data.vectors is not None and "vector" in (kinds or data.evidence):
            vectors = data.vectors.to_numpy(float)
            # A row of zeros is a verb with no vector, and must not make it like other such verbs.
            known = np.where(vectors.any(axis=1, keepdims=True), vectors, np.nan)
            whole = normalize(np.nan_to_num(scale(known))) * VECTOR_SHARE**0.5
            self.points = np.hstack([self.points * (1 - VECTOR_SHARE) ** 0.5, whole])
        # A verb in a crowd is near any seeds, so it is marked down (Conneau et al. 2018, CSLS).
        crowd = NearestNeighbors(n_neighbors=min(CROWD, len(points) - 1), metric="cosine")
        self.crowding = 1 - crowd.fit(self.points).kneighbors()[0].mean(axis=1)


_SPACES: WeakKeyDictionary[VerbData, dict[tuple[str, ...] | None, Space]] = WeakKeyDictionary()


def space_of(data: VerbData, kinds: Any = None) -> Space:
    """Place the verbs by a tuple of kinds of evidence, or by all, once for each table."""
    known = _SPACES.setdefault(data, {})
    if kinds not in known:
        known[kinds] = Space(data, kinds)
    return known[kinds]


class Growth:
    """One class in the making: the ranking, and the evidence for any verb in it."""

    def __init__(
        self,
        data: VerbData,
        seeds: str | Iterable[str],
        rejected: str | Iterable[str] = (),
        evidence: Sequence[str] | None = None,
    ) -> None:
        self.data, self.seeds, self.rejected = data, _rows(data, seeds), _rows(data, rejected)
        if not self.seeds:
            raise ValueError("Give at least one verb to grow the class from.")
        if both := set(self.seeds) & set(self.rejected):
            raise ValueError(f"{data.verbs[min(both)]!r} is both a seed and rejected.")
        if len(data) < 2:
            raise ValueError("The table has no other verb to rank.")
        self._evidence = (evidence,) if isinstance(evidence, str) else evidence and tuple(evidence)

    @cached_property
    def _space(self) -> Space:
        return space_of(self.data, self._evidence)

    @cached_property
    def scores(self) -> pd.Series:
        """Mean cosine to the seeds, less some for crowding and for nearness to rejected verbs."""
        points = self._space.points
        away = points[self.rejected].sum(axis=0) / (len(self.rejected) + HALF_REJECTED)
        scores = points @ (points[self.seeds].mean(axis=0) - REPULSION * away)
        scores -= CROWDING * (self._space.crowding - self._space.crowding.mean())
        ranked = pd.Series(scores.round(9), pd.Index(self.data.verbs, name="verb"), name="score")
        ranked = ranked.drop(ranked.index[self.seeds + self.rejected]).sort_index()
        return ranked.sort_values(ascending=False, kind="stable")

    def nearest(self, verbs: Sequence[str]) -> list[str]:
        """Name the seed that each verb is most like."""
        points = self._space.points
        likeness = points[[*map(self.data.row, verbs)]] @ points[self.seeds].T
        return [self.data.verbs[self.seeds[at]] for at in likeness.argmax(axis=1)]

    def shared(self, verbs: Sequence[str]) -> list[list[Shared]]:
        """List what each verb and the seeds both use more than other verbs do."""
        rows = [*map(self.data.row, verbs)]
        families = {name: at for name, at in self.data.families().items() if name != "form"}
        found: list[list[Shared]] = [[] for _ in rows]
        for columns in families.values():
            counts = self.data.counts[:, columns]
            shares = normalize(counts, norm="l1")
            # On Hellinger's scale, what all the seeds do outweighs one seed's habit.
            usual, seeded = shares.sqrt().mean(axis=0), shares[self.seeds].sqrt().mean(axis=0)
            tried = np.argsort(usual - seeded, kind="stable")[:FEATURES_TRIED]
            # The bundled tables pool rare frames under one name, which describes no class.
            tried = tried[[self.data.features[columns[at]] != "OTHER" for at in tried]]
            own, uses = shares[rows][:, tried].toarray(), counts[rows][:, tried].toarray()
            seeds, everywhere = (
                part[:, tried].mean(axis=0) for part in (shares[self.seeds], shares)
            )
            lead = np.minimum(np.sqrt(own), seeded[tried]) - usual[tried]
            lead[(own <= everywhere) | (seeds <= everywhere)] = 0
            if not self.data.relative and counts.max() > 1:
                # Among counts, one use on either side is a coincidence.
                lead[(uses < 2) | (counts[self.seeds][:, tried].sum(axis=0) < 2)] = 0
            best = np.argsort(-lead, axis=1, kind="stable")[:, : 1 if len(families) > 1 else 3]
            for row, place in np.argwhere(np.take_along_axis(lead, best, axis=1) > 0):
                at = best[row, place]
                figures = uses[row, at], own[row, at], seeds[at], everywhere[at]
                name = self.data.features[columns[tried[at]]]
                found[row].append(Shared(name, *map(float, figures)))
        return found


def _rows(data: VerbData, verbs: str | Iterable[str]) -> list[int]:
    listed = [verbs] if isinstance(verbs, str) else verbs
    return sorted({data.row(verb if verb in data.verbs else clean(verb)) for verb in listed})
