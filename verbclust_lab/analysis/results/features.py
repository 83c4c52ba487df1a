"""What sets verbs apart, in the table's own features and never in a recipe's dimensions."""

import re
from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.verbdata import VerbData

# How many features of each family a card names. A table of frames alone gives all four to frames.
QUOTA = {"frame": 2, "type": 1, "head": 1}
_NOT_ARGUMENTS = ("adverb", "conj", "particle")
_SLOTS = {"subj": "subject", "obj": "object", "iobj": "indirect object", "conj": "conjoined with"}
_REMEMBERED = 20_000
# Counts bind a cluster if its verbs are more alike than others by this many standard deviations.
BINDING = 0.5
_SAMPLED_VERBS = 200


class Feature(NamedTuple):
    """A feature's mean share of its family, in a cluster and in all other verbs."""

    name: str
    share: float
    elsewhere: float


class Level(NamedTuple):
    """The mean of one column of the user's vectors, in a cluster and in all other verbs."""

    name: str
    mean: float
    elsewhere: float


def feature_label(feature: str) -> str:
    """Read "type:obj=GOODS" as "object: goods", and "head:obj=door" as "object “door”"."""
    if not (parts := re.fullmatch(r"(type|head):(.*)=([^=]*)", feature, re.DOTALL)):
        return feature
    family, slot, filler = parts.groups()
    slot = _SLOTS.get(slot, slot)
    return (
        f"{slot} “{filler}”" if family == "head" else f"{slot}: {filler.lower().replace('_', ' ')}"
    )


def filler_of(feature: str) -> str:
    """Return the "door" of "head:obj=door"."""
    return feature.partition(":")[2].rpartition("=")[2]


class _Description(NamedTuple):
    features: tuple[Feature, ...] = ()
    cohesion: float = 0.0
    centrality: tuple[float, ...] = ()


class _Family:
    def __init__(self, data: VerbData, columns: np.ndarray) -> None:
        counts = data.counts[:, columns]
        self.names = [data.features[column] for column in columns]
        # The bundled tables pool rare frames under one name, which describes no cluster.
        self.pooled = self.names.index("OTHER") if "OTHER" in self.names else -1
        self.totals = counts.sum(axis=1)
        self.shares = sparse.csr_array(counts, copy=True)
        self.shares.data /= np.repeat(self.totals, np.diff(counts.indptr))
        self.roots = self.shares.sqrt()
        self.share_sums, self.root_sums = self.shares.sum(axis=0), self.roots.sum(axis=0)

    def cohesion(self, members: sparse.csr_array, roots: sparse.csr_array) -> np.ndarray:
        """Return by how much each cluster's verbs overlap more with each other than with the rest.

        ``roots`` are the sums of their root shares. A verb's overlap with itself is 1.
        """
        sizes, squares = np.diff(members.indptr), roots.power(2).sum(axis=1)
        inside = (squares - members @ (self.totals > 0)) / np.maximum(sizes * (sizes - 1.0), 1)
        pairs_across = np.maximum(sizes * (members.shape[1] - sizes), 1)
        return inside - (roots @ self.root_sums - squares) / pairs_across

    def centrality(self, members: sparse.csr_array, roots: sparse.csr_array) -> np.ndarray:
        """Return each member's mean overlap with the verbs of its cluster, cluster by cluster."""
        own, sums = self.roots[members.indices], np.zeros(self.roots.shape[1])
        products = np.empty(own.nnz)
        for at, (first, last) in enumerate(pairwise(members.indptr)):
            span, cells = slice(*roots.indptr[at : at + 2]), slice(*own.indptr[[first, last]])
            sums[roots.indices[span]] = roots.data[span] / (last - first)
            products[cells] = own.data[cells] * sums[own.indices[cells]]
        return sparse.csr_array((products, own.indices, own.indptr), own.shape).sum(axis=1)

    def distinctive(
        self, members: sparse.csr_array, roots: sparse.csr_array, limit: int
    ) -> list[list[Feature]]:
        # Mean root shares (Hellinger's scale) favour what most members do over one verb's habit.
        found, shares = [], members @ self.shares
        for at, size in enumerate(np.diff(members.indptr).tolist()):
            # Shares and their roots fill the same cells, so one span serves for both.
            span, others = slice(*roots.indptr[at : at + 2]), max(members.shape[1] - size, 1)
            columns, sums, inside = roots.indices[span], roots.data[span], shares.data[span]
            lead = sums / size - (self.root_sums[columns] - sums) / others
            lead[columns == self.pooled] = 0
            best = np.argpartition(-lead, limit)[:limit] if len(lead) > limit else range(len(lead))
            features = []
            for i in sorted(best, key=lambda i: (-lead[i], columns[i])):
                own, rest = float(inside[i]), float(self.share_sums[columns[i]] - inside[i])
                feature = Feature(self.names[columns[i]], own / size, max(rest, 0) / others)
                if lead[i] > 1e-9 and feature.share > feature.elsewhere:
                    features.append(feature)
            found.append(features)
        return found


class Profiles:
    """Each verb's counts as shares of its frames, of its argument types, and so on."""

    def __init__(self, data: VerbData) -> None:
        self._data = data
        families = data.families() or {"frame": np.empty(0, int)}
        self._families = {name: _Family(data, at) for name, at in families.items()}
        self._columns = {name: at for at, name in enumerate(data.features)}
        self._main = next(iter(self._families))
        self._quota = {name: QUOTA[name] for name in self._families if name in QUOTA}
        if len(self._quota) < 2:
            self._quota = {self._main: sum(QUOTA.values())}
        self._known: dict[tuple[str, ...], _Description] = {}
        self._spread: float | None = None
        self._column_sums: np.ndarray | None = None

    def distinctive(self, clusters: Sequence[tuple[str, ...]]) -> list[tuple[Feature, ...]]:
        """Return the features that each cluster uses most beyond the other verbs."""
        return [each.features for each in self._described(clusters)]

    def telling(self, cluster: Sequence[str], limit: int = 4) -> list[Feature]:
        """Return the frames alone that set a cluster apart."""
        family, members = self._families[self._main], self._members([cluster])
        return family.distinctive(members, members @ family.roots, limit)[0] if cluster else []

    def mark(self, cluster: tuple[str, ...]) -> str:
        """Name the feature that leads most on Hellinger's scale, or else a rating."""
        if features := self._described([cluster])[0].features:
            return feature_label(max(features, key=lambda f: f.share**0.5 - f.elsewhere**0.5).name)
        for level in self.levels(cluster, limit=1):
            return f"{'high' if level.mean > level.elsewhere else 'low'} {level.name}"
        return ""

    def centrality(self, cluster: tuple[str, ...]) -> dict[str, float]:
        """Say how much each verb's counts are like those of its cluster, from 0 to 1."""
        return dict(zip(cluster, self._described([cluster])[0].centrality, strict=True))

    def totals(
        self, asked: Sequence[tuple[Sequence[str], Sequence[str]]]
    ) -> list[dict[str, float]]:
        """For each (verbs, features), add up the counts of those features over those verbs."""
        place = {name: at for at, name in enumerate({n for _, names in asked for n in names})}
        columns = self._data.counts[:, [self._columns[name] for name in place]]
        sums = (self._members([verbs for verbs, _ in asked]) @ columns).toarray().tolist()
        return [{name: sums[at][place[name]] for name in own} for at, (_, own) in enumerate(asked)]

    def _members(self, clusters: Sequence[Sequence[str]]) -> sparse.csr_array:
        rows = [self._data.row(verb) for cluster in clusters for verb in cluster]
        starts, shape = np.cumsum([0, *map(len, clusters)]), (len(clusters), len(self._data))
        return sparse.csr_array((np.ones(len(rows)), rows, starts), shape=shape)

    def _described(self, clusters: Sequence[tuple[str, ...]]) -> list[_Description]:
        if len(self._known) > _REMEMBERED:
            self._known = {}
        known = self._known
        known[()] = _Description()
        new = [cluster for cluster in clusters if cluster not in known]
        # Batches bound the dense block of clusters by chosen features.
        for batch in (new[start : start + 500] for start in range(0, len(new), 500)):
            members, parts = self._members(batch), []
            cohesion, central = np.zeros(len(batch)), np.zeros(members.nnz)
            for name, limit in self._quota.items():
                family = self._families[name]
                roots = members @ family.roots
                parts.append(family.distinctive(members, roots, limit))
                cohesion += family.cohesion(members, roots) / len(self._quota)
                central += family.centrality(members, roots) / len(self._quota)
            by_cluster = np.split(central.round(9), members.indptr[1:-1])
            for cluster, lead, own, *found in zip(batch, cohesion, by_cluster, *parts, strict=True):
                known[cluster] = _Description(tuple(chain(*found)), lead, tuple(own))
        return [known[cluster] for cluster in clusters]

    def likeness(self, verbs: Sequence[str]) -> np.ndarray:
        """Say how alike each pair of verbs is, by their counts and by any vectors."""
        rows = [self._data.row(verb) for verb in verbs]
        likeness = self._overlaps(rows)
        if self._data.vectors is not None:
            vectors = self._data.vectors.to_numpy()
            own = vectors[rows] - vectors.mean(axis=0)
            likeness += own @ own.T / max(np.square(own).sum(axis=1).mean(), 1e-300)
        return likeness

    def bound_by_counts(self, cluster: tuple[str, ...]) -> bool:
        """Tell whether a cluster's verbs are clearly nearer each other in counts than to others."""
        total = len(self._data)
        if self._spread is None:
            sample = self._overlaps(list(range(0, total, -(-total // _SAMPLED_VERBS))))
            self._spread = float(sample[np.triu_indices(len(sample), 1)].std())
        return bool(self._described([cluster])[0].cohesion > BINDING * self._spread + 1e-9)

    def levels(self, cluster: Sequence[str], limit: int = 3) -> tuple[Level, ...]:
        """Return the columns of the user's vectors that set a cluster apart most."""
        vectors, others = self._data.vectors, len(self._data) - len(cluster)
        if vectors is None or self._data.encoder is not None or not others:
            return ()
        if self._column_sums is None:
            self._column_sums = vectors.to_numpy().sum(axis=0)
        own = vectors.to_numpy()[[self._data.row(verb) for verb in cluster]].sum(axis=0)
        means, rest = own / len(cluster), (self._column_sums - own) / others
        best = np.argsort(-np.abs(means - rest), kind="stable")[:limit]
        return tuple(Level(vectors.columns[c], float(means[c]), float(rest[c])) for c in best)

    def _overlaps(self, rows: list[int]) -> np.ndarray:
        """Return the Bhattacharyya coefficient of each pair of rows, averaged over families."""
        roots = [self._families[name].roots[rows] for name in self._quota]
        return np.mean([(own @ own.T).toarray() for own in roots], axis=0)

    def occurrences(self, verb: str) -> float:
        return float(self._families[self._main].totals[self._data.row(verb)])

    def frames(self, verb: str, companions: Sequence[str], limit: int = 8) -> pd.DataFrame:
        """Set the verb's share of each frame beside the mean share among its companions."""
        family = self._families[self._main]
        own, theirs = (
            family.shares[[self._data.row(v) for v in verbs]].sum(axis=0) / max(len(verbs), 1)
            for verbs in ([verb], companions)
        )
        larger = np.maximum(own, theirs)
        best = [c for c in np.argsort(-larger, kind="stable")[:limit] if larger[c] > 0]
        names = pd.Index([family.names[column] for column in best], name="frame")
        return pd.DataFrame({"verb": own[best], "companions": theirs[best]}, index=names)

    def arguments(self, verb: str, limit: int = 5) -> dict[str, list[str]]:
        """Name the features of the commonest head words and types, in the commonest slots."""
        slots: dict[str, dict[str, list[str]]] = {}
        for name, quota in (("head", 4), ("type", 2)):
            if name not in self._families:
                continue
            family = self._families[name]
            row = family.shares[[self._data.row(verb)]]
            for column in row.indices[np.argsort(-row.data, kind="stable")]:
                slot = family.names[column].partition(":")[2].rpartition("=")[0]
                fillers = slots.setdefault(slot or name, {}).setdefault(name, [])
                if len(fillers) < quota:
                    fillers.append(family.names[column])
        ranked = sorted(slots, key=lambda slot: slot in _NOT_ARGUMENTS)[:limit]
        return {slot: list(chain.from_iterable(slots[slot].values())) for slot in ranked}
