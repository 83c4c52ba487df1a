"""Which verbs behave differently in two corpora, in what, and beside which neighbours."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from math import comb
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals
from scipy import sparse
from scipy.stats import false_discovery_control

from verbclust_lab.questions.shuffling import VerbTest, p_values
from verbclust_lab.uses.frames.framing import framed
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import family_of
from verbclust_lab.wording import plural

_LEAST_DOCUMENTS = 3
# A verb's rarer features would add more noise than evidence.
_LEAST_FEATURE = 5
_SHOWN_FEATURES = 3
_LEAST_Z = 2.0
# A neighbour is gained if it is among the nearest in one corpus, and not even near in the other.
_NEAREST, _NEAR = 3, 10
FEW_USES, FEW_DOCUMENTS = "too few uses to tell", "in too few documents to tell"


def compare(
    a: Uses, b: Uses, *, min_count: int = 10, fdr: float = 0.05, seed: int = 0
) -> pd.DataFrame:
    """Test each verb for a difference in its frames and arguments between two corpora.

    Parameters
    ----------
    a, b
        The uses of two corpora, or two selections from one.
    min_count
        A verb is tested if it has this many uses, in three documents or more, on each side.
    fdr
        The share of the verbs marked ``changed`` that may be expected to be false discoveries.
    seed
        For the shuffling of documents.

    Returns a row for each verb, the clearest changes first: p_value, q_value, changed, distance,
    uses_a, uses_b, more_in_a, more_in_b, gained, lost and note. A verb that could not be tested
    has the p-value 1, and its note says why.

    >>> uses = vc.load_uses("novels").select(["look", "pull", "write"])
    >>> works = uses.documents.index
    >>> table = vc.compare(uses.select(documents=works[::2]), uses.select(documents=works[1::2]))
    >>> sorted(table.index), int(table["changed"].sum())
    (['look', 'pull', 'write'], 0)
    """
    comparison = Comparison(a, b, min_count=min_count, fdr=fdr, seed=seed)
    for caution in comparison.cautions:
        warnings.warn(caution, stacklevel=2)
    return comparison.table


class Comparison:
    """The table of ``compare``, with the uses behind each of its figures."""

    sides: tuple[Uses, Uses]
    rows: list[np.ndarray]
    verbs: pd.Index
    features: pd.Index
    table: pd.DataFrame
    documents: tuple[int, int]
    cautions: list[str]
    # For each use of both corpora in turn: its side, its verb's number, and its features.
    _in_second: np.ndarray
    _verb: np.ndarray
    _features: sparse.csr_array

    def __init__(
        self,
        a: Any,
        b: Any,
        *,
        min_count: int = 10,
        fdr: float = 0.05,
        seed: int = 0,
        progress: Callable[[int], object] = lambda shuffles: None,
    ) -> None:
        if isinstance(min_count, bool) or not isinstance(min_count, Integral) or min_count < 1:
            raise ValueError(f"min_count must be a whole number of at least 1, not {min_count!r}.")
        if not isinstance(fdr, Real) or not 0 < fdr < 1:
            raise ValueError(f"fdr must be between 0 and 1, not {fdr!r}.")
        self.sides = (_uses_of(a, "first").clauses(), _uses_of(b, "second").clauses())
        self._in_second = np.repeat([False, True], [len(uses) for uses in self.sides])
        document, in_first = self._documents()
        self.cautions = self._cautions(in_first, fdr)
        verbs, frames = self._verbs_and_frames()
        self._verb, self.verbs = verbs.codes.astype(np.int64), verbs.categories
        self._features, self.features = self._evidence(frames)

        uses = _counts(document, self._verb, (len(in_first), len(self.verbs))).tocsc()
        sizes = np.array([side @ uses for side in (in_first * 1, ~in_first * 1)])
        spreads = np.array([side @ (uses > 0) for side in (in_first * 1, ~in_first * 1)])
        notes = np.where(spreads.min(axis=0) < _LEAST_DOCUMENTS, FEW_DOCUMENTS, "")
        notes = np.where(sizes.min(axis=0) < min_count, FEW_USES, notes)
        tested = np.flatnonzero(notes == "")
        if not len(tested):
            raise ValueError(
                f"There are too few uses to tell: no verb has {plural(min_count, 'use')} in "
                f"{_LEAST_DOCUMENTS} documents or more of each corpus."
            )
        tests = self._tests(document, in_first, tested, min_count)
        found = p_values(tests, fdr, np.random.default_rng(seed), progress)
        table = pd.DataFrame({"p_value": 1.0, "q_value": 1.0}, index=self.verbs.rename("verb"))
        table.iloc[tested] = np.column_stack([found, false_discovery_control(found)])
        table["changed"] = table["q_value"] <= fdr
        table = table.assign(**self._differences(sizes, tested, table["changed"].to_numpy()))
        table = table.assign(note=notes, untested=notes != "")[sizes.sum(axis=0) > 0]
        order = ["untested", "changed", "p_value", "distance"]
        table = table.sort_values(order, ascending=[True, False, True, False], kind="stable")
        self.table = table.drop(columns="untested")
        self.documents = (int(in_first.sum()), int((~in_first).sum()))
        self.table.attrs = {"documents": self.documents, "notes": self.cautions}

    def _documents(self) -> tuple[np.ndarray, np.ndarray]:
        """Number the documents of both corpora. Return each use's, and flag the first corpus's."""
        first, second = (
            np.unique(uses.column("document").array.codes, return_inverse=True)
            for uses in self.sides
        )
        self._shared = self.sides[0].same_corpus(self.sides[1]) and len(
            np.intersect1d(first[0], second[0])
        )
        in_first = np.repeat([True, False], [len(first[0]), len(second[0])])
        return np.concatenate([first[1], second[1] + len(first[0])]), in_first

    def _cautions(self, in_first: np.ndarray, fdr: float) -> list[str]:
        first, second = int(in_first.sum()), int((~in_first).sum())
        sizes = f"{first:,} against {second:,}"
        ways = comb(first + second, min(first, second, 20)) // (1 + (first == second))
        if min(first, second) < _LEAST_DOCUMENTS or ways < 1 / fdr:
            raise ValueError(
                f"There are too few documents to tell ({sizes}): a difference could be one "
                "author's or one topic's. Give each text a file of its own, or a “# newdoc” line."
            )
        cautions = []
        if ways < 100 / fdr:
            cautions.append(
                f"With so few documents ({sizes}) no p-value can be below {1 / ways:.2g}, so "
                "there may be too few to tell a change in one verb among many."
            )
        if self._shared:
            cautions.append(
                f"The corpora share {plural(self._shared, 'document')}, which the test takes for "
                "different ones. It may miss changes."
            )
        return cautions

    def _verbs_and_frames(self) -> tuple[pd.Categorical, pd.Categorical]:
        a, b = self.sides
        if a.same_corpus(b) and a.framing == b.framing:
            return _joined(self.sides, "verb"), _joined(self.sides, "frame")
        # Framed apart, one use could have two frames: each corpus has its own rare frames and
        # its own evidence of which obliques are arguments.
        wholes = (a.whole(), b.whole())
        verbs, frames = framed(_joined(wholes, "lemma"), _joined(wholes, "coding"), a.framing)
        rows = np.concatenate([a.ids, b.ids + len(wholes[0])]) - 1
        return verbs[rows], frames[rows]

    def _evidence(self, frames: pd.Categorical) -> tuple[sparse.csr_array, pd.Index]:
        """Give each use a row of ones for its frame and its arguments' types and heads."""
        own = [uses.features() for uses in self.sides]
        others = [
            name for name in sorted({*own[0][1], *own[1][1]}) if family_of(name) in ("type", "head")
        ]
        features = pd.Index([*frames.categories, *others])
        blocks = []
        for matrix, names in own:
            columns = features.get_indexer(names)
            kept = np.flatnonzero(columns >= len(frames.categories))
            blocks.append(matrix @ _counts(kept, columns[kept], (len(names), len(features))))
        shape = (len(frames), len(features))
        return sparse.vstack(blocks).tocsr() + _counts(
            np.arange(len(frames)), frames.codes, shape
        ), features

    def _tests(
        self, document: np.ndarray, in_first: np.ndarray, tested: np.ndarray, min_count: int
    ) -> list[VerbTest]:
        pairs, pair, sizes = np.unique(
            self._verb * len(in_first) + document, return_inverse=True, return_counts=True
        )
        verbs, documents = np.divmod(pairs, len(in_first))
        counts = _counts(pair, np.arange(len(pair)), (len(pairs), len(pair))) @ self._features
        tests = []
        for first, last in np.searchsorted(verbs, [tested, tested + 1]).T:
            ends = counts.indptr[first : last + 1]
            features, values = counts.indices[ends[0] : ends[-1]], counts.data[ends[0] : ends[-1]]
            common = np.bincount(features, values)[features] >= _LEAST_FEATURE
            names, rows = np.unique(features[common], return_inverse=True)
            columns = np.repeat(np.arange(last - first), np.diff(ends))[common]
            shape = len(names), last - first
            table = sparse.coo_array((values[common].astype(float), (rows, columns)), shape=shape)
            sides = in_first[documents[first:last]]
            tests.append(VerbTest(sizes[first:last], table, sides, min_count))
        return tests

    def _differences(
        self, sizes: np.ndarray, tested: np.ndarray, changed: np.ndarray
    ) -> dict[str, Any]:
        shape = (len(self.verbs), len(self._verb))
        self._sizes, self._profiles = (
            sizes,
            [
                _counts(self._verb[rows], rows, shape) @ self._features
                for rows in map(np.flatnonzero, (~self._in_second, self._in_second))
            ],
        )
        shares = [
            sparse.diags_array(1 / np.maximum(size, 1)) @ counts
            for size, counts in zip(sizes, self._profiles, strict=True)
        ]
        frames = np.array([family_of(name) == "frame" for name in self.features]) * 1.0
        distance = np.where(sizes.min(axis=0) > 0, abs(shares[0] - shares[1]) @ frames / 2, np.nan)
        lists: dict[str, list[list[str]]] = {
            name: [[] for _ in self.verbs] for name in ("more_in_a", "more_in_b", "gained", "lost")
        }
        points = [_points(share.tocsr()[tested]) for share in shares]
        for at in np.flatnonzero(changed[tested]).tolist():
            verb = tested[at]
            ranked = self.differences(self.verbs[verb])
            for name, sign in (("more_in_a", 1), ("more_in_b", -1)):
                clear = ranked.index[sign * ranked["z"] >= _LEAST_Z]
                lists[name][verb] = clear[:_SHOWN_FEATURES].tolist()
            before, after = (self.verbs[tested[_nearest(side, at)]].tolist() for side in points)
            lists["gained"][verb] = [other for other in after[:_NEAREST] if other not in before]
            lists["lost"][verb] = [other for other in before[:_NEAREST] if other not in after]
        return {
            "distance": distance,
            "uses_a": sizes[0].astype(int),
            "uses_b": sizes[1].astype(int),
        } | lists

    def differences(self, verb: str) -> pd.DataFrame:
        """List the verb's features by how far their shares differ: a, b (the counts) and z."""
        row = self.verbs.get_loc(verb)
        a, b = (counts[[row]].toarray()[0].astype(float) for counts in self._profiles)
        sizes = np.maximum(self._sizes[:, row], 1)
        share = (a + b) / sizes.sum()
        kept = np.flatnonzero((a + b >= _LEAST_FEATURE) & (share < 1))
        error = np.sqrt(share[kept] * (1 - share[kept]) * (1 / sizes).sum())
        z = (a[kept] / sizes[0] - b[kept] / sizes[1]) / error
        table = pd.DataFrame(
            {"a": a[kept].astype(int), "b": b[kept].astype(int), "z": z}, self.features[kept]
        )
        return table.iloc[np.argsort(-np.abs(z), kind="stable")]

    def uses(self, side: int, verb: str, feature: str | None = None) -> Uses:
        """Return the uses that one figure counts. ``side`` is 0 or 1."""
        chosen = np.flatnonzero(
            (self._verb == self.verbs.get_loc(verb)) & (self._in_second == side)
        )
        if feature is not None:
            column = self._features[chosen][:, [self.features.get_loc(feature)]]
            chosen = chosen[column.toarray()[:, 0] > 0]
        uses = self.sides[side]
        return uses.select(use=uses.ids[chosen - side * len(self.sides[0])])


def _uses_of(corpus: Any, which: str) -> Uses:
    uses = corpus if isinstance(corpus, Uses) else getattr(corpus, "uses", None)
    if not isinstance(uses, Uses):
        raise ValueError(
            f"The {which} corpus must be uses, as from vc.extract(...).uses, and not "
            f"{type(corpus).__name__}: the test needs to know each use's document."
        )
    return uses


def _joined(sides: tuple[Uses, Uses], name: str) -> pd.Categorical:
    columns = (uses.column(name).array for uses in sides)
    return union_categoricals(
        [own.rename_categories(own.categories.astype(str)) for own in columns]
    )


def _counts(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.coo_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape).tocsr()


def _points(shares: sparse.csr_array) -> sparse.csr_array:
    """Place verbs by the roots of their shares, with each feature weighted by its rarity."""
    takers = np.bincount(shares.indices, minlength=shares.shape[1])
    rarity = np.log1p(shares.shape[0] / np.maximum(takers, 1))
    points = shares.sqrt() @ sparse.diags_array(rarity)
    return (sparse.diags_array(1 / np.sqrt(points.power(2).sum(axis=1))) @ points).tocsr()


def _nearest(points: sparse.csr_array, verb: int) -> np.ndarray:
    order = np.argsort(-(points @ points[[verb]].toarray()[0]), kind="stable")
    # Among few verbs, all would be near.
    return order[order != verb][: min(_NEAR, max(len(order) // 3, 1))]
