"""The draws of a run, and what can be read from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.constraints import Closure, Constraints, Pair
from verbclust_lab.dpmm.chain import TRACED
from verbclust_lab.dpmm.summaries.diagnostics import Diagnostics, by_chain, diagnose
from verbclust_lab.dpmm.summaries.layout import Atlas
from verbclust_lab.dpmm.summaries.linkage import LinkTree, link_counts
from verbclust_lab.dpmm.summaries.suggestions import suggest_pairs
from verbclust_lab.dpmm.summaries.tree import ClassTree, packed
from verbclust_lab.verbdata import unknown
from verbclust_lab.wording import plural

MAX_MATRIX_VERBS = 5_000
AGAIN = 10  # one suggestion in so many may go back to a doubtful answer
PROB_LINK, PROB_SINGLE = 0.75, 0.05  # the consensus's usual thresholds


def _kept_mates(draws: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The share of each verb's cluster-mates that are with it in a draw, on average over draws.

    A verb with no mates scores 1 in the draws where it has none either.
    """
    labels = pd.factorize(labels)[0]
    mates, kept = np.bincount(labels)[labels] - 1, np.zeros(len(labels))
    for draw in draws:
        cells = pd.factorize(labels.astype(np.int64) * len(labels) + draw)[0]
        kept += np.where(mates > 0, np.bincount(cells)[cells] - 1, np.bincount(draw)[draw] == 1)
    return kept / np.maximum(mates, 1) / len(draws)


class Posterior:
    """Partitions of the verbs, drawn from the mixture under one set of links.

    Attributes
    ----------
    verbs : list of str
    labels : int array of shape (chain, draw, verb)
        Cluster numbers mean nothing from one draw to the next.
    trace : DataFrame
        chain, sweep, alpha, n_clusters and log_joint for every sweep, burn-in included.
    constraints : Constraints
        The links that every draw keeps.
    phases : list of (int, int)
        For each set of links in turn, the sweep at which it began and at which its burn-in ended.
    provisional : bool
        True while burn-in lasts. ``labels`` then holds each chain's present clusters.
    beats_chance : bool
        Whether the table holds any classes: see ``diagnostics``.
    pooled : int
        The number of resamples of the corpus that the draws are pooled over, or 0.
    doubted : function
        Lists the links that the data speaks against, the most doubtful first.
    atlas : Atlas
        Posteriors of the same verbs that share one draw maps that continue each other.

    Examples
    --------
    >>> vc.cluster([[9, 0], [8, 1], [0, 9], [1, 8]], "raw").labels.shape
    (5, 20, 4)
    """

    def __init__(
        self,
        verbs: Sequence[str],
        labels: np.ndarray,
        trace: pd.DataFrame,
        constraints: Constraints,
        phases: Sequence[tuple[int, int]],
        provisional: bool = False,
        *,
        beats_chance: bool = True,
        pooled: int = 0,
    ) -> None:
        self.verbs = list(verbs)
        self.labels = labels.view()
        self.labels.flags.writeable = False
        self.trace = trace
        self.constraints = constraints
        self.phases = list(phases)
        self.provisional = provisional
        self.pooled, self.beats_chance = pooled, beats_chance
        self.doubted: Callable[[], list[Pair]] = list
        self.atlas = Atlas()
        self._places: np.ndarray | None = None
        self._index = pd.Index(self.verbs, name="verb")
        self._draws = self.labels.reshape(-1, len(self.verbs))

    @cached_property
    def _strongest(self) -> LinkTree:
        return LinkTree.from_draws(self._draws)

    @cached_property
    def _links(self) -> Closure:
        return self.constraints.closure(self.verbs)

    @cached_property
    def _tree(self) -> ClassTree:
        tree = ClassTree.from_draws(self._draws, self._links)
        return tree._replace(natural=tree.fewest) if self.pooled and not self.beats_chance else tree

    def _cut(self, n: int | None) -> np.ndarray:
        tree = self._tree
        if n is None:
            return tree.cut(tree.natural)
        if isinstance(n, bool) or not isinstance(n, Integral) or not 1 <= n <= len(self.verbs):
            raise ValueError(
                f"n must be a whole number from 1 to {len(self.verbs):,}, the number of verbs; "
                f"got {n!r}."
            )
        if n > tree.most:
            raise ValueError(f"The links leave at most {plural(tree.most, 'cluster')}, not {n:,}.")
        if n < tree.fewest:
            tree = ClassTree.from_draws(self._draws, packed(self._links, n))
        if n < tree.fewest:
            fewest = min(tree.fewest, self._tree.fewest)
            raise ValueError(f"The cannot-links and locks keep {fewest:,} clusters apart, not {n}.")
        return tree.cut(n)

    @property
    def _settled(self) -> pd.DataFrame:
        return self.trace[self.trace["sweep"] > self.phases[-1][1]]

    def _rows(self, verbs: Iterable[str]) -> np.ndarray:
        verbs = [verbs] if isinstance(verbs, str) else list(verbs)
        rows = self._index.get_indexer(verbs)
        if np.any(rows < 0):
            raise unknown("verb", verbs[rows.argmin()], self.verbs)
        return rows

    def _numbered(self, labels: np.ndarray) -> pd.Series:
        """Number clusters from 1, the largest first, and leave out the verbs labelled -1."""
        covered = labels >= 0
        codes = pd.factorize(labels[covered])[0]
        rank = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
        return pd.Series(rank[codes] + 1, index=self._index[covered], name="cluster")

    def link_probabilities(self, verbs: Iterable[str] | None = None) -> pd.DataFrame:
        """Return the share of draws in which each pair of verbs, or of these, shares a cluster."""
        rows = np.arange(len(self.verbs)) if verbs is None else self._rows(verbs)
        if len(rows) > MAX_MATRIX_VERBS:
            raise ValueError(
                f"A matrix of {len(rows):,} verbs is past the limit of {MAX_MATRIX_VERBS:,}. "
                "Name some with verbs=[...], or use neighbours(verb)."
            )
        shares = link_counts(self._draws, rows, rows) / len(self._draws)
        return pd.DataFrame(shares, self._index[rows], self._index[rows].rename(None), copy=False)

    def neighbours(self, verb: str) -> pd.Series:
        """Return one verb's link probability with every verb, in the order of ``verbs``."""
        shares = link_counts(self._draws, self._rows(verb))[0] / len(self._draws)
        return pd.Series(shares, index=self._index, name=verb)

    def consensus(
        self, prob_link: float = PROB_LINK, prob_single: float = PROB_SINGLE
    ) -> pd.Series:
        """Return the cluster of each verb that the thresholds cover.

        Clusters are the connected components of the pairs whose link probability is above
        ``prob_link``, where 1 means in every draw. A singleton is any other verb with no pair above
        ``prob_single``. At a low ``prob_link`` a chain of pairs can join cannot-linked verbs,
        which ``partition`` never does.
        """
        return self._numbered(self._strongest.consensus(prob_link, prob_single))

    def coverage(
        self, thresholds: Iterable[float], prob_single: float = PROB_SINGLE
    ) -> pd.DataFrame:
        """Count the covered verbs, clusters of two or more, and singletons at each prob_link."""
        counted = []
        for prob_link in thresholds:
            labels = self._strongest.consensus(prob_link, prob_single)
            sizes = np.bincount(labels[labels >= 0])
            counted.append((prob_link, sizes.sum(), np.sum(sizes > 1), np.sum(sizes == 1)))
        return pd.DataFrame(counted, columns=["prob_link", "verbs", "clusters", "singletons"])

    def tree(self) -> np.ndarray:
        """Return the tree of classes, as a SciPy linkage over ``verbs``.

        The likeliest clusters merge first, at a height of one less their mean link probability.
        Must-links merge at 0. Merges that would break a cannot-link or a lock come last, at 1.

        >>> vc.cluster([[9, 0], [8, 1], [0, 9], [1, 8]], "raw").tree()[:, 3].tolist()
        [2.0, 2.0, 4.0]
        """
        return self._tree.linkage.copy()

    def levels(self) -> range:
        """Return the numbers of clusters at which ``tree`` can be cut with every link kept.

        >>> links = vc.Constraints(must=[(0, 1)], cannot=[(1, 2)])
        >>> vc.cluster([[9, 0], [8, 1], [0, 9], [1, 8]], "raw", constraints=links).levels()
        range(2, 4)
        """
        return range(self._tree.fewest, self._tree.most + 1)

    def partition(self, n: int | None = None) -> pd.Series:
        """Return a cluster for every verb, keeping every link and lock.

        It is ``tree`` cut into exactly ``n`` clusters. With no ``n``, it is cut where the
        clusters stand out most from their neighbours. A verb that wavers between clusters joins
        its likeliest, and has a low ``sureness``.

        >>> post = vc.cluster([[9, 0], [8, 1], [0, 9], [1, 8]], "raw")
        >>> post.partition().tolist(), post.partition(n=1).tolist()
        ([1, 1, 2, 2], [1, 1, 1, 1])
        """
        return self._numbered(self._cut(n))

    def sureness(self, n: int | None = None) -> pd.Series:
        """Return how sure each verb is of its place in ``partition(n)``, from 0 to 1.

        It is the verb's mean link probability with the rest of its cluster. For a verb alone, it
        is the share of draws in which it is alone.

        >>> sure = vc.cluster([[90, 0], [80, 1], [0, 90], [1, 80], [1, 1]], "raw").sureness()
        >>> sure.idxmin()
        '4'
        """
        return pd.Series(_kept_mates(self._draws, self._cut(n)), self._index, name="sureness")

    def map(self) -> pd.DataFrame:
        """Return a place for each verb, ``x`` and ``y``, near the verbs that it is drawn with.

        Each cluster of ``partition`` is a disc, in which neighbours are about 1 apart. The axes
        mean nothing, and nor does a long distance. In an ``Analysis``, a map continues the last:
        after a link, only what has changed moves.

        >>> places = vc.cluster([[9, 0], [8, 1], [0, 9], [1, 8]], "raw").map()
        >>> places.shape, list(places)
        ((4, 2), ['x', 'y'])
        """
        if self._places is None:
            self._places = self.atlas.draw(self.verbs, self._draws, self._tree)
        return pd.DataFrame({"x": self._places.real, "y": self._places.imag}, index=self._index)

    def suggest(self, n: int = 10, *, again: bool = True) -> list[tuple[str, str]]:
        """Return up to n pairs worth asking about.

        Each sets a verb that wavers against the surest member of a cluster that it may belong to.
        With ``again``, the last of every ten may be a link that the evidence and the other links
        speak against.

        >>> links = vc.Constraints(must=[(0, 1)], cannot=[(1, 2), (1, 3)])
        >>> vc.cluster([[9, 0], [8, 1], [0, 9], [1, 8]], "raw", constraints=links).suggest(1)
        [('2', '3')]
        """
        if not isinstance(n, Integral) or n < 0:
            raise ValueError(f"n must be a whole number of at least 0; got {n!r}.")
        doubted = self.doubted() if again and n >= AGAIN else []
        # They take turns as links are added, so that one which is confirmed blocks no other.
        turn = len(self.constraints) // AGAIN % max(len(doubted), 1)
        doubted = (doubted[turn:] + doubted[:turn])[: n // AGAIN]
        pairs = suggest_pairs(self._draws, self._links, self._cut(None), n - len(doubted))
        return [(self.verbs[a], self.verbs[b]) for a, b in pairs] + doubted

    def diagnostics(self) -> Diagnostics:
        """Say whether there are classes at all, and whether the chains agree on them.

        >>> vc.cluster([[20, 10, 5]] * 12).diagnostics().beats_chance
        False
        """
        firm = len(self.verbs) < 2 or self._strongest.strongest.max() > PROB_LINK
        return diagnose(self._settled, self.labels, self.beats_chance, bool(firm), self.pooled)

    def to_arviz(self) -> Any:
        """Return the traces after burn-in as the xarray DataTree that ArviZ reads."""
        try:
            import xarray
        except ImportError as missing:
            raise ImportError(
                "to_arviz needs xarray: pip install 'arviz-stats[xarray]'"
            ) from missing
        traces = {name: (("chain", "draw"), by_chain(self._settled, name)) for name in TRACED}
        dataset = xarray.Dataset(traces)
        dataset = dataset.assign_coords({name: range(n) for name, n in dataset.sizes.items()})
        return xarray.DataTree.from_dict({"posterior": dataset})

    def __repr__(self) -> str:
        chains, draws, verbs = self.labels.shape
        clusters = self._draws.max(axis=1).mean() + 1
        return (
            f"Posterior: {verbs:,} verbs, {chains} chains of {draws:,} draws, "
            f"{clusters:.1f} clusters on average, {plural(len(self.constraints), 'link')}"
        )
