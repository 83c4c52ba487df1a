"""How well clusters match gold classes (Vlachos et al. 2009, section 3)."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import entr, gammaln

from verbclust_lab.constraints import Constraints
from verbclust_lab.dpmm.summaries.posterior import Posterior
from verbclust_lab.verbdata import classes_by_verb

Labels: TypeAlias = pd.Series | Mapping[str, Any]


def score(
    gold: Labels | None, clusters: Posterior | Labels, constraints: Constraints | None = None
) -> pd.Series:
    """Measure clusters against gold classes, over the verbs that have both.

    Pass the clusters that you show, such as ``post.partition()``. A whole Posterior gets the
    paper's figure instead, in a Series named "mean over draws". A verb with several gold classes is
    scored by its first, except in ``f_any``: give ``data.classes`` as ``gold`` to pass them all.

    Returns
    -------
    Series
        ``clusters``, their number; ``homogeneity``, ``completeness``, ``v_measure`` and
        ``v_beta``; ``vi``, the variation of information in bits, where lower is better; ``ami``,
        the adjusted mutual information, which unlike V-measure does not reward many clusters;
        Sun and Korhonen's ``f``; ``rand``; and ``constrained_rand``, over the pairs that the
        links leave open. The links are ``constraints``, or else the Posterior's. Last are
        ``f_any``, which is F with a verb credited for any of its classes, and ``verbs``, the
        number of verbs that were scored.

    Examples
    --------
    >>> gold = {"gaze": "look", "stare": "look", "run": "move", "walk": "move"}
    >>> vc.score(gold, {"gaze": 1, "stare": 1, "run": 2})[["ami", "verbs"]].tolist()
    [1.0, 3.0]
    """
    if isinstance(clusters, Posterior):
        verbs, draws = clusters.verbs, clusters.labels.reshape(-1, len(clusters.verbs))
        constraints = clusters.constraints if constraints is None else constraints
    else:
        partition = _partition(clusters)
        verbs, draws = list(partition.index), pd.factorize(partition)[0][None]
    classes = _gold_codes(gold, verbs)
    known = classes >= 0
    if not known.any():
        raise ValueError("No verb has both a gold class and a cluster, so nothing can be scored.")
    groups, apart = _decided([v for v, kept in zip(verbs, known, strict=True) if kept], constraints)
    distinct, repeats = np.unique(draws[:, known], axis=0, return_counts=True)
    classes = classes[known]
    decided, mistakes = _decided_pairs(classes, distinct, groups, apart)
    table = pd.DataFrame(
        [_measures(classes, draw, decided, n) for draw, n in zip(distinct, mistakes, strict=True)]
    )
    memberships = _memberships(gold, [v for v, kept in zip(verbs, known, strict=True) if kept])
    table["f_any"] = table["f"]
    if memberships.nnz > len(classes):
        table["f_any"] = [_f_any(classes, memberships, draw) for draw in distinct]
    table["verbs"] = len(classes)
    name = "mean over draws" if isinstance(clusters, Posterior) else "score"
    return pd.Series(np.average(table, axis=0, weights=repeats), table.columns, name=name)


def breakdown(gold: Labels | None, consensus: Labels) -> pd.Series:
    """Return a row of the paper's Table 2.

    That is the numbers of verbs, clusters of two or more, and singletons, and the percentages of
    those clusters that hold one, two and more gold classes. Clusters with no gold verb are left
    out of the percentages.
    """
    partition = _partition(consensus)
    classes = pd.Series(_gold_codes(gold, list(partition.index)), partition.index)
    sizes = partition.map(partition.value_counts())
    scored = (sizes > 1) & (classes >= 0)
    spans = classes[scored].groupby(partition[scored]).nunique()
    return pd.Series(
        {
            "verbs": len(partition),
            "clusters": partition[sizes > 1].nunique(),
            "singletons": (sizes == 1).sum(),
            "one_class": 100 * (spans == 1).mean(),
            "two_classes": 100 * (spans == 2).mean(),
            "more_classes": 100 * (spans > 2).mean(),
        }
    )


def _partition(labels: Labels) -> pd.Series:
    partition = pd.Series(labels).dropna().rename(index=str)
    if partition.index.has_duplicates:
        verb = partition.index[partition.index.duplicated()][0]
        raise ValueError(f"The partition lists the verb {verb!r} more than once.")
    return partition


def _gold_codes(gold: Labels | None, verbs: list[str]) -> np.ndarray:
    """Number each verb's first gold class, or give it -1."""
    if gold is None:
        raise ValueError("gold is None: this data has no gold classes to score against.")
    classes = classes_by_verb(pd.Series(gold), verbs)
    return pd.factorize(pd.Series([classes.get(verb, (None,))[0] for verb in verbs]))[0]


def _memberships(gold: Labels | None, verbs: list[str]) -> sparse.csr_array:
    """Mark every class of each verb. First classes are numbered as by ``_gold_codes``."""
    classes = classes_by_verb(pd.Series(gold), verbs)
    pairs = [(row, classes[verb][0]) for row, verb in enumerate(verbs)]
    pairs += [(row, name) for row, verb in enumerate(verbs) for name in classes[verb][1:]]
    rows, names = zip(*pairs, strict=True)
    return _crossed(np.array(rows), pd.factorize(pd.Series(names))[0])


def _f_any(classes: np.ndarray, memberships: sparse.csr_array, labels: np.ndarray) -> float:
    """F, where a verb counts towards the majority of its cluster for each of its classes.

    It is accurate if it is in the cluster that F takes for any one of them.
    """
    verbs = len(labels)
    majorities = (_crossed(labels, np.arange(verbs)) @ memberships).max(axis=1).toarray()
    homes = np.full(memberships.shape[1], -1)
    homes[: classes.max() + 1] = _crossed(classes, labels).argmax(axis=1)
    verb, name = memberships.nonzero()
    at_home = np.unique(verb[homes[name] == labels[verb]])
    return _harmonic(majorities[majorities > 1].sum() / verbs, len(at_home) / verbs)


def _decided(verbs: list[str], constraints: Constraints | None) -> tuple[np.ndarray, Any]:
    """Close the links, also through verbs that are not scored."""
    links = Constraints() if constraints is None else constraints
    named = (verb for pair in links.must + links.cannot for verb in pair)
    closure = links.closure(list(dict.fromkeys([*verbs, *named])))
    return closure.group[: len(verbs)], closure.apart


def _crossed(one: np.ndarray, other: np.ndarray, rows: int | None = None) -> sparse.csr_array:
    shape = (rows or one.max() + 1, other.max() + 1)
    return sparse.csr_array((np.ones(len(one)), (one, other)), shape=shape)


def _measures(
    classes: np.ndarray, labels: np.ndarray, decided: float, decided_wrong: float
) -> dict[str, float]:
    verbs = len(labels)
    labels = np.unique(labels, return_inverse=True)[1]
    table = _crossed(classes, labels)
    class_sizes, cluster_sizes = np.bincount(classes), np.bincount(labels)
    of_classes, of_clusters, joint = (
        entr(sizes / verbs).sum() for sizes in (class_sizes, cluster_sizes, table.data)
    )
    mutual = max(of_classes + of_clusters - joint, 0.0)
    h = mutual / of_classes if len(class_sizes) > 1 else 1.0
    c = mutual / of_clusters if len(cluster_sizes) > 1 else 1.0
    majorities = table.max(axis=0).toarray()
    purity, accuracy = majorities[majorities > 1].sum() / verbs, table.max(axis=1).sum() / verbs
    ami = 1.0
    if not table.nnz == len(class_sizes) == len(cluster_sizes):
        expected = _expected_mutual_information(class_sizes, cluster_sizes)
        ami = (mutual - expected) / ((of_classes + of_clusters) / 2 - expected)
    pairs = verbs * (verbs - 1) / 2
    wrong = ((class_sizes**2).sum() + (cluster_sizes**2).sum()) / 2 - (table.data**2).sum()
    return {
        "clusters": len(cluster_sizes),
        "homogeneity": h,
        "completeness": c,
        "v_measure": _harmonic(h, c),
        "v_beta": _harmonic(h, c, beta=len(cluster_sizes) / len(class_sizes)),
        "vi": max(joint - mutual, 0.0) / np.log(2),
        "ami": ami,
        "f": _harmonic(purity, accuracy),
        "rand": 1 - wrong / pairs if pairs else 1.0,
        "constrained_rand": (
            1 - (wrong - decided_wrong) / (pairs - decided) if pairs > decided else np.nan
        ),
    }


def _harmonic(h: float, c: float, beta: float = 1.0) -> float:
    """Equation 3."""
    return (1 + beta) * h * c / (beta * h + c) if h + c else 0.0


def _decided_pairs(
    classes: np.ndarray, draws: np.ndarray, groups: np.ndarray, apart: Any
) -> tuple[float, np.ndarray]:
    """Count the pairs that the links decide, and those of them on which each draw is wrong."""
    linked = (np.bincount(groups)[groups] > 1) | (apart.sum(axis=1)[groups] > 0)
    if not linked.any():
        return 0.0, np.zeros(len(draws))
    classes, draws, groups = classes[linked], draws[:, linked].astype(np.int64), groups[linked]
    related = apart + sparse.eye_array(apart.shape[0])

    def alike(kinds: np.ndarray) -> np.ndarray:
        """The decided pairs of one kind in each row. Every row's kinds go into a single table."""
        span = kinds.max() + 1
        cells, column = np.unique(
            kinds + span * np.arange(len(kinds))[:, None], return_inverse=True
        )
        table = _crossed(np.tile(groups, len(kinds)), column.ravel(), apart.shape[0])
        ordered_pairs = np.bincount(cells // span, (table * (related @ table)).sum(axis=0))
        return (ordered_pairs - len(groups)) / 2

    decided, same_class = alike(np.stack([np.zeros_like(classes), classes]))
    return decided, same_class + alike(draws) - 2 * alike(draws * (classes.max() + 1) + classes)


def _expected_mutual_information(class_sizes: np.ndarray, cluster_sizes: np.ndarray) -> float:
    """The mean under shuffled labels (Vinh, Epps and Bailey 2010).

    scikit-learn visits every class and cluster. Visiting each distinct size instead keeps scores
    instant for thousands of verbs.
    """
    verbs = class_sizes.sum()
    factorial = gammaln(np.arange(verbs + 1) + 1)
    sizes, times = np.unique(cluster_sizes, return_counts=True)
    expected = 0.0
    for a, repeats in zip(*np.unique(class_sizes, return_counts=True), strict=True):
        shared = np.arange(1, a + 1)[:, None]
        row, column = np.nonzero((shared <= sizes) & (shared >= a + sizes - verbs))
        n, b = row + 1, sizes[column]
        ways = factorial[a] + factorial[b] + factorial[verbs - a] + factorial[verbs - b]
        ways -= factorial[n] + factorial[a - n] + factorial[b - n] + factorial[verbs - a - b + n]
        chance = np.exp(ways - factorial[verbs])
        expected += repeats * np.sum(times[column] * chance * n * np.log(verbs * n / (a * b)))
    return expected / verbs
