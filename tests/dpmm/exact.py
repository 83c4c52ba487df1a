"""The model written out plainly, to be enumerated over a few verbs."""

from collections import Counter

import numpy as np
from scipy import integrate, stats
from scipy.special import gammaln, softmax


def partitions(verbs):
    found = [(0,)]
    for _ in range(verbs - 1):
        found = [(*labels, label) for labels in found for label in range(max(labels) + 2)]
    return found


def canonical(labels):
    first = {}
    return tuple(first.setdefault(label, len(first)) for label in labels)


def keeps(labels, links):
    clusters = [{str(v) for v, own in enumerate(labels) if own == k} for k in set(labels)]
    return (
        all(labels[int(a)] == labels[int(b)] for a, b in links.must)
        and all(labels[int(a)] != labels[int(b)] for a, b in links.cannot)
        and all(set(members) in clusters for members in links.locked)
    )


def log_beta(values):
    return gammaln(values).sum() - gammaln(values.sum())


def log_clusters(counts, labels, prior=1.0):
    labels, priors = np.array(labels), np.full(counts.shape[1], prior)
    return sum(
        gammaln(np.sum(labels == k)) + log_beta(priors + counts[labels == k].sum(0))
        for k in set(labels)
    ) - len(set(labels)) * log_beta(priors)


def log_restaurant(alpha, clusters, verbs):
    return clusters * np.log(alpha) - np.log(alpha + np.arange(verbs)).sum()


def log_joint(counts, labels, alpha):
    return log_restaurant(alpha, len(set(labels)), len(labels)) + log_clusters(counts, labels)


def posterior(counts, links, alpha, prior=1.0):
    """Partition -> probability. ``alpha`` is a number, or the name of its prior."""
    verbs = len(counts)

    def restaurant(clusters):
        if not isinstance(alpha, str):
            return log_restaurant(alpha, clusters, verbs)
        density = {"gamma": stats.gamma, "inverse-gamma": stats.invgamma}[alpha](1).pdf
        weight = lambda a: density(a) * np.exp(log_restaurant(a, clusters, verbs))  # noqa: E731
        return np.log(integrate.quad(weight, 0, np.inf)[0])

    by_clusters = {k: restaurant(k) for k in range(1, verbs + 1)}
    allowed = [labels for labels in partitions(verbs) if keeps(labels, links)]
    logs = [by_clusters[max(z) + 1] + log_clusters(counts, z, prior) for z in allowed]
    return dict(zip(allowed, softmax(logs), strict=True))


def distance(draws, exact):
    """Total variation between sampled partitions and exact probabilities."""
    seen = Counter()
    for labels, times in Counter(zip(*draws.T.tolist(), strict=True)).items():
        seen[canonical(labels)] += times
    assert set(seen) <= set(exact), "a draw breaks a link"
    return sum(abs(seen[labels] / len(draws) - p) for labels, p in exact.items()) / 2
