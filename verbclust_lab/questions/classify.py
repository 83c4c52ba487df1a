"""Apply finished classes to the rows of another table: one class each, or none.

A row's class rests on its likelihood ratio, which says how like the class it is. Its probability
also rests on how many of the table's rows seem to be members of any.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from numbers import Real

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from verbclust_lab.questions.expand import Growth, space_of
from verbclust_lab.verbdata import VerbData, family_of

# The log likelihood ratio's weights for ``Classifier.cues``, from benchmarks/classify.py --fit.
WEIGHTS = np.array([-0.07, 5.59, 0.67, -3.08])
NEIGHBOURS = 6
# A class reaches this many times as far as its members lie from each other. The slack is added to
# both distances, so that a class of identical rows still has a width.
REACH, SLACK = 2, 0.1
# Members are counted as if the table had this many more of each class, and this many more of none.
PRIOR_VERBS, PRIOR_OUTSIDERS = 8, 32
# A proposal needs this probability by default. With more, a short list loses over a fifth of its
# members.
THRESHOLD = 0.2
# Marks a row of the classes' own table, beside the other table's row for the same verb.
_OWN = " (in its own table)"

Classes = Mapping[str, Collection[str]]


class Classifier:
    """The rows of ``data``, placed among those of the ``source`` in which classes were made."""

    def __init__(
        self, data: VerbData, source: VerbData, evidence: Sequence[str] | None = None
    ) -> None:
        both = None if data is source else stacked(data, source, evidence)
        # Tables that cannot be compared may still share verbs, whose rows in the data will do.
        self._data, self._source, self._both = data, source, data if both is None else both
        self._kinds = tuple(evidence) if evidence and data is source else None
        self._rows = pd.Index(self._both.verbs)
        if len(self._rows) < 2:
            raise ValueError("There is no other verb to classify.")
        points = space_of(self._both, self._kinds).points
        theirs = self._rows.get_indexer(data.verbs)
        self._targets = theirs[theirs >= 0]
        # What parts the same verbs in two corpora says nothing of their classes.
        twins = self._rows.get_indexer(self._rows[self._targets] + _OWN)
        way = (points[self._targets[twins >= 0]] - points[twins[twins >= 0]]).sum(axis=0)
        way = normalize(way[None])
        self._points = normalize(points - points @ way.T @ way)
        near = NearestNeighbors(n_neighbors=min(NEIGHBOURS, len(points) - 1), metric="cosine")
        self._crowding = 1 - near.fit(self._points).kneighbors()[0].mean(axis=1)

    def _members(self, verbs: Collection[str]) -> list[str]:
        """Name the rows that stand for these verbs: the source's, or else the data's."""
        rows = (verb + _OWN if verb + _OWN in self._rows else verb for verb in verbs)
        return [row for row in rows if row in self._rows]

    def cues(self, classes: Classes) -> tuple[np.ndarray, np.ndarray]:
        """Give each row and class a constant and three cues, and how far it is out of reach.

        The cues are the cosine to the class's centre, that cosine on the scale of all rows', and
        the mean cosine to the row's own neighbours. The weights were fitted on loose classes, and
        alone would let a tight one take any row that is half like it.
        """
        members = [self._points[self._rows.isin(self._members(own))] for own in classes.values()]
        centres = np.array([points.mean(axis=0) for points in members])
        central = self._points @ normalize(centres).T
        standard = central / np.sqrt(np.square(central).mean(axis=0) + 1e-9)
        cues = np.stack(np.broadcast_arrays(1, central, standard, self._crowding[:, None]), axis=-1)
        sizes = np.array([len(points) for points in members])
        cohesion = (sizes * np.square(centres).sum(axis=1) - 1) / np.maximum(sizes - 1, 1)
        distance = (1 + SLACK - self._points[self._targets] @ centres.T) / (1 + SLACK - cohesion)
        return cues[self._targets], (distance - REACH).clip(0)

    def table(
        self, classes: Classes, rejected: Classes | None = None, threshold: float = THRESHOLD
    ) -> pd.DataFrame:
        """Return what ``Analysis.classify`` does. No verb gets a class that has rejected it."""
        if not isinstance(threshold, Real) or not 0 <= threshold <= 1:
            raise ValueError(f"threshold must be from 0 to 1, not {threshold!r}.")
        members = {name: rows for name, verbs in classes.items() if (rows := self._members(verbs))}
        if not members:
            raise ValueError(self._why_no_member())
        verbs = self._rows[self._targets]
        inside = np.column_stack([verbs.isin(rows) for rows in members.values()])
        barred = np.column_stack([verbs.isin((rejected or {}).get(name, ())) for name in members])
        cues, beyond = self.cues(members)
        ratios = np.exp(cues @ WEIGHTS - beyond) * ~barred
        placed = inside.any(axis=1)
        chances = np.where(placed[:, None], inside, probabilities(ratios, ~placed))
        likeliest = pd.Series(np.array(list(members), dtype=object)[chances.argmax(axis=1)], verbs)
        probability = pd.Series(chances.max(axis=1).round(6), verbs)
        possible = likeliest.where(probability > 0)
        table = pd.DataFrame(
            {
                "class": possible.where(probability >= threshold),
                "probability": probability,
                "likeliest": possible,
            }
        )
        reasons = {}
        for name, own in likeliest.groupby(likeliest).groups.items():
            growth = Growth(self._both, members[name], evidence=self._kinds)
            for verb, nearest, shared in zip(
                own, growth.nearest(own), growth.shared(own), strict=True
            ):
                reasons[verb] = nearest.removesuffix(_OWN), [each.feature for each in shared]
        table = table.reindex(pd.Index(self._data.verbs, name="verb")).fillna({"probability": 0})
        nearest, shared = zip(*(reasons.get(verb, (None, [])) for verb in table.index), strict=True)
        return table.assign(nearest=list(nearest), shared=list(shared))

    def _why_no_member(self) -> str:
        if self._both is self._data is not self._source:
            return (
                f"{self._data.name} and {self._source.name} have no feature in common, no vectors "
                "from one encoder and no verb of the named classes. Count both in the same way."
            )
        return f"No verb of the named classes is a row of {self._source.name}."


def probabilities(ratios: np.ndarray, undecided: np.ndarray) -> np.ndarray:
    """Turn likelihood ratios, rows by classes against none, into probabilities.

    The share of members among the ``undecided`` rows is estimated by EM (Saerens, Latinne and
    Decaestecker 2002). It is far lower in a table of a whole language than in a short list.
    """
    odds = PRIOR_VERBS / PRIOR_OUTSIDERS
    for _ in range(50):
        chances = odds * ratios / (1 + odds * ratios.sum(axis=1, keepdims=True))
        members = chances[undecided].sum()
        outsiders = undecided.sum() - members
        odds = (PRIOR_VERBS + members / ratios.shape[1]) / (PRIOR_OUTSIDERS + outsiders)
    return chances


def stacked(data: VerbData, source: VerbData, evidence: Sequence[str] | None) -> VerbData | None:
    """Put the source's rows under the data's, with the kinds of evidence that both have, if any."""
    kinds = {*(evidence or source.evidence)}
    kinds |= {"form"} if evidence is None or {"frame", "type", "head"} <= kinds else set()
    families = kinds & {*map(family_of, {*data.features} & {*source.features})}
    features = pd.Index(sorted({*data.features, *source.features}))
    features = features[features.map(family_of).isin(families)]
    counts = sparse.vstack([_in_columns(table, features) for table in (data, source)], "csr")
    vectors = None
    first, second = data.vectors, source.vectors
    alike = "vector" in kinds and data.encoder == source.encoder
    if alike and first is not None and second is not None and {*first} == {*second}:
        vectors = np.vstack([first[second.columns], second])
    if vectors is None and not len(features):
        return None
    names = np.array([*data.verbs, *(verb + _OWN for verb in source.verbs)], dtype=object)
    kept = np.diff(counts.indptr) > 0 if vectors is None else np.ones(len(names), bool)
    kept[len(data) :] &= ~_repeated(source, data, counts)
    return VerbData(
        counts[kept] if len(features) else None,
        verbs=names[kept],
        features=features,
        vectors=None if vectors is None else vectors[kept],
        encoder=source.encoder,
    )


def _repeated(source: VerbData, data: VerbData, counts: sparse.csr_array) -> np.ndarray:
    """Flag the source's rows that the data has too, with the same name and the same counts."""
    twins = pd.Index(data.verbs).get_indexer(source.verbs)
    return (twins >= 0) & ((counts[len(data) :] != counts[twins]).sum(axis=1) == 0)


def _in_columns(table: VerbData, features: pd.Index) -> sparse.csr_array:
    cells = table.counts.tocoo()
    columns = features.get_indexer(table.features)[cells.col]
    places = cells.row[columns >= 0], columns[columns >= 0]
    return sparse.csr_array((cells.data[columns >= 0], places), (len(table), len(features)))
