"""One group's collapsed Gibbs move: Equation 2 and Figure 2 of Vlachos et al. (2009).

Most clusters have next to no chance of a given verb. Their weights are bounded in bulk, and worked
out only if the draw lands inside the bound. The draw is still exactly from the full conditional.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from verbclust_lab.dpmm.rows import Rows, gain
from verbclust_lab.dpmm.seating import UNSEATED, Seating, forbid_partners, measure_overlap, reindex
from verbclust_lab.jit import kernel, routine

# A cluster this far below the best, in log weight, goes under the bound.
FAR = 7.0
FAR_WEIGHT = math.exp(-FAR)


class Options(NamedTuple):
    """Scratch space for the clusters that one move weighs."""

    cluster: np.ndarray
    log_weight: np.ndarray
    weight: np.ndarray
    listed: np.ndarray  # by cluster; False between uses


def new_options(seating: Seating) -> Options:
    """Allocate room for every cluster that the seating can hold."""
    room = len(seating.size)
    return Options(np.zeros(room, np.int64), np.zeros(room), np.zeros(room), np.zeros(room, bool))


@routine
def log_weight(rows: Rows, seating: Seating, group: int, cluster: int) -> float:
    """Equation 2 for an existing cluster: prior n(n+1)...(n+m-1) times the likelihood."""
    at = np.uint64(cluster)
    own = cluster == seating.label[group]
    size = seating.size[at] - own * rows.size[group]
    total = seating.total[at] - own * rows.total[group]
    # An empty cluster gets no weight, because log Gamma(0) is infinite.
    prior = rows.of_size[np.uint64(size + rows.size[group])] - rows.of_size[np.uint64(size)]
    return prior + seating.overlap[at] - gain(rows.of_total, total, rows.total[group])


@routine
def _list_sharing(rows: Rows, seating: Seating, options: Options, group: int) -> int:
    """List, after the new cluster, those that share a feature with the group."""
    listed = 1
    for at in range(rows.row_start[group], rows.row_start[group + 1]):
        feature = rows.row_feature[at]
        for entry in range(rows.column_start[feature], seating.entry_end[feature]):
            cluster = seating.entry_cluster[entry]
            options.cluster[listed] = cluster
            listed += not options.listed[cluster]
            options.listed[cluster] = True
    for at in range(1, listed):
        options.log_weight[at] = log_weight(rows, seating, group, options.cluster[at])
    return listed


@routine
def _list_rest(rows: Rows, seating: Seating, options: Options, group: int, listed: int) -> int:
    for cluster in range(seating.opened[0]):
        if not options.listed[cluster]:
            options.cluster[listed] = cluster
            options.log_weight[listed] = log_weight(rows, seating, group, cluster)
            listed += 1
    return listed


@routine
def _largest(values: np.ndarray, length: int) -> float:
    largest = values[0]
    for at in range(1, length):
        largest = max(largest, values[at])
    return largest


@routine
def pick(options: Options, listed: int, point: float) -> int:
    """Return the cluster at this point along the weights laid end to end."""
    chosen = 0
    for at in range(listed):
        if options.weight[at] > 0.0:
            chosen = at
            point -= options.weight[at]
            if point < 0.0:
                break
    return options.cluster[chosen]


@routine
def draw_cluster(
    rows: Rows,
    seating: Seating,
    options: Options,
    group: int,
    log_alpha: float,
    rng: np.random.Generator,
) -> int:
    """Draw a cluster for the group given all other groups. ``opened[0]`` means a new one."""
    read = measure_overlap(rows, seating, group)
    forbid_partners(rows, seating, group, -math.inf)
    opened, size, verbs = seating.opened[0], rows.size[group], len(rows.of_size) // 2
    alone = -gain(rows.of_total, 0, rows.total[group])
    options.cluster[0] = opened
    options.log_weight[0] = log_alpha + rows.of_size[size] + alone

    # Clusters that share no feature fit no better than an empty one, and hold at most every verb.
    log_bound = rows.of_size[verbs + size] - rows.of_size[verbs] + alone
    listed = sharing = _list_sharing(rows, seating, options, group) if read < 2 * opened else 1
    top = _largest(options.log_weight, listed)
    complete = sharing == 1 or log_bound > top
    if complete:
        listed = _list_rest(rows, seating, options, group, listed)
        top = _largest(options.log_weight, listed)

    near, bound = 0.0, 0.0 if complete else math.exp(log_bound - top)
    for at in range(listed):
        if options.log_weight[at] > top - FAR:
            options.weight[at] = math.exp(options.log_weight[at] - top)
            near += options.weight[at]
        else:
            options.weight[at] = 0.0
            bound += FAR_WEIGHT
    point = rng.random() * (near + bound)
    if point >= near:
        # Draw from what remains of the conditional: the far clusters' true weights, and the
        # bound's slack shared among the near ones.
        weighed = listed
        if not complete:
            listed = _list_rest(rows, seating, options, group, listed)
        far = 0.0
        for at in range(listed):
            if at >= weighed or options.weight[at] == 0.0:
                options.weight[at] = math.exp(options.log_weight[at] - top)
                far += options.weight[at]
                options.log_weight[at] = -math.inf
        slack = (bound - far) / (near + bound)
        for at in range(weighed):
            if options.log_weight[at] > -math.inf:
                options.weight[at] *= slack
        point = rng.random() * (far + slack * near)
    chosen = pick(options, listed, point)

    for at in range(1, listed):
        seating.overlap[options.cluster[at]] = 0.0
        options.listed[options.cluster[at]] = False
    forbid_partners(rows, seating, group, 0.0)
    return chosen


@kernel
def best_clusters(rows: Rows, seating: Seating, best: np.ndarray) -> None:
    """Give each unseated group, on its own, the existing cluster of greatest weight."""
    reindex(rows, seating)
    for group in range(len(best)):
        if seating.label[group] == UNSEATED:
            measure_overlap(rows, seating, group)
            most = -math.inf
            for cluster in range(seating.opened[0]):
                weight = log_weight(rows, seating, group, cluster)
                seating.overlap[cluster] = 0.0
                if weight > most:
                    best[group], most = cluster, weight
