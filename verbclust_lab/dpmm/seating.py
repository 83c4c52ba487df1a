"""A partition of the groups, indexed so that a group meets only clusters that share its features.

Each feature lists the clusters that hold it, with their counts. A feature is in no more clusters
than groups, so the lists fit in the space of the rows themselves, however many clusters there are.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from verbclust_lab.dpmm.rows import Rows, gain
from verbclust_lab.jit import routine

UNSEATED = -1
# In a kernel, int() would leave an unsigned index unsigned.
signed: Callable[[Any], int] = np.int64  # type: ignore[assignment]


class Seating(NamedTuple):
    """``label`` is the partition. ``renumber`` and ``reindex`` derive the rest from it."""

    label: np.ndarray  # group -> cluster
    size: np.ndarray  # cluster -> verbs
    total: np.ndarray  # cluster -> summed counts
    opened: np.ndarray  # one number: clusters opened since renumber, some perhaps empty again
    by_cluster: np.ndarray  # the seated groups, cluster after cluster, as of renumber
    cluster_end: np.ndarray  # cluster -> end of its groups in by_cluster
    entry_end: np.ndarray  # feature -> end of its list, which starts at Rows.column_start
    entry_cluster: np.ndarray
    entry_count: np.ndarray
    overlap: np.ndarray  # cluster -> see measure_overlap; zero between uses
    place: np.ndarray  # scratch, one a cluster
    held: np.ndarray  # scratch, one a feature; zero between uses


def new_seating(rows: Rows, label: np.ndarray) -> Seating:
    """Allocate a seating with these labels, each below the number of groups or UNSEATED."""
    # A sweep starts with at most one cluster a group, and each group may open another.
    clusters, entries = 2 * len(rows.size) + 1, len(rows.row_count)
    return Seating(
        label.astype(np.int64),
        np.zeros(clusters, np.int64),
        np.zeros(clusters, np.int64),
        np.zeros(1, np.int64),
        np.zeros(len(label), np.int64),
        np.zeros(clusters, np.int64),
        np.zeros(len(rows.column_start) - 1, np.uint32),
        np.zeros(entries, np.uint32),
        np.zeros(entries, np.int64),
        np.zeros(clusters),
        np.zeros(clusters, np.int64),
        np.zeros(len(rows.column_start) - 1, np.int64),
    )


@routine
def renumber(rows: Rows, seating: Seating) -> None:
    """Number the clusters by their first group, and list and sum their groups.

    What follows then depends on the partition alone, so a saved chain resumes exactly.
    """
    label, end = seating.label, seating.cluster_end
    for cluster in range(len(end)):
        end[cluster] = UNSEATED
        seating.size[cluster] = seating.total[cluster] = 0
    opened = 0
    for group in range(len(label)):
        if label[group] != UNSEATED:
            if end[label[group]] == UNSEATED:
                end[label[group]] = opened
                opened += 1
            label[group] = end[label[group]]
            seating.size[label[group]] += rows.size[group]
            seating.total[label[group]] += rows.total[group]
    seating.opened[0] = opened
    for cluster in range(opened + 1):
        end[cluster] = 0
    for group in range(len(label)):
        end[label[group] + 1] += label[group] != UNSEATED
    for cluster in range(opened):
        end[cluster + 1] += end[cluster]
    for group in range(len(label)):
        if label[group] != UNSEATED:
            seating.by_cluster[end[label[group]]] = group
            end[label[group]] += 1


@routine
def reindex(rows: Rows, seating: Seating) -> None:
    """Renumber the clusters, and rebuild each feature's list of them."""
    renumber(rows, seating)
    label, place = seating.label, seating.place
    for cluster in range(seating.opened[0]):
        place[cluster] = -1
    for feature in range(len(seating.entry_end)):
        start = end = signed(rows.column_start[feature])
        for at in range(rows.column_start[feature], rows.column_start[feature + 1]):
            cluster = label[rows.column_group[at]]
            if cluster != UNSEATED:
                # Written without a branch, which the processor could not predict.
                fresh = place[np.uint64(cluster)] < start
                entry = np.uint64(end if fresh else place[np.uint64(cluster)])
                held = seating.entry_count[entry] * (not fresh)
                seating.entry_count[entry] = held + rows.column_count[at]
                seating.entry_cluster[entry] = cluster
                place[np.uint64(cluster)] = entry
                end += fresh
        seating.entry_end[feature] = end


@routine
def measure_overlap(rows: Rows, seating: Seating, group: int) -> int:
    """Add to ``overlap`` what each cluster's counts raise this group's log-likelihood by.

    That is relative to an empty cluster, so it is zero for a cluster that shares no feature.
    The group's own counts are left out of its cluster. Returns the number of entries read.
    """
    own, overlap, table = seating.label[group], seating.overlap, rows.of_count.table
    clusters, counts = seating.entry_cluster, seating.entry_count
    read = 0
    for at in range(rows.row_start[group], rows.row_start[group + 1]):
        feature, added = rows.row_feature[at], rows.row_count[at]
        start, end = rows.column_start[feature], seating.entry_end[feature]
        alone = gain(rows.of_count, 0, added)
        read += signed(end) - signed(start)
        # The sampler spends most of its time here, so the usual case has a loop with no test.
        if rows.column_total[feature] < len(table):
            for entry in range(start, end):
                cluster = clusters[entry]
                held = counts[entry] - added * (cluster == own)
                overlap[cluster] += table[np.uint64(held + added)] - table[np.uint64(held)] - alone
        else:
            for entry in range(start, end):
                cluster = clusters[entry]
                held = counts[entry] - added * (cluster == own)
                overlap[cluster] += gain(rows.of_count, held, added) - alone
    return read


@routine
def forbid_partners(rows: Rows, seating: Seating, group: int, overlap: float) -> None:
    """Set the overlap of each cluster that is locked or holds a cannot-link partner of a group."""
    for locked in rows.locked_groups:
        if locked != group:
            seating.overlap[seating.label[locked]] = overlap
    for at in range(rows.apart_start[group], rows.apart_start[group + 1]):
        cluster = seating.label[rows.apart_group[at]]
        if cluster != UNSEATED:
            seating.overlap[cluster] = overlap


@routine
def relabel(rows: Rows, seating: Seating, group: int, target: int) -> bool:
    """Put a group in a cluster, and say whether it moved. ``opened[0]`` opens a new one."""
    source = seating.label[group]
    if target == seating.opened[0]:
        if source != UNSEATED and seating.size[source] == rows.size[group]:
            return False
        seating.opened[0] += 1
    if target == source:
        return False
    seating.label[group] = target
    seating.size[target] += rows.size[group]
    seating.total[target] += rows.total[group]
    if source != UNSEATED:
        seating.size[source] -= rows.size[group]
        seating.total[source] -= rows.total[group]
    return True


@routine
def move(rows: Rows, seating: Seating, group: int, target: int) -> None:
    """Relabel a group, and keep the features' lists up to date."""
    source = seating.label[group]
    if not relabel(rows, seating, group, target):
        return
    clusters, counts = seating.entry_cluster, seating.entry_count
    for at in range(rows.row_start[group], rows.row_start[group + 1]):
        feature, count = rows.row_feature[at], rows.row_count[at]
        end = signed(seating.entry_end[feature])
        leaves = joins = -1
        for entry in range(rows.column_start[feature], seating.entry_end[feature]):
            leaves = max(leaves, signed(entry) if clusters[entry] == source else -1)
            joins = max(joins, signed(entry) if clusters[entry] == target else -1)
        if joins >= 0:
            counts[joins] += count
        if leaves >= 0:
            counts[leaves] -= count
            if counts[leaves] == 0:
                end -= 1
                clusters[leaves], counts[leaves] = clusters[end], counts[end]
        if joins < 0:
            clusters[end], counts[end] = target, count
            end += 1
        seating.entry_end[feature] = end


@routine
def summed_entries(rows: Rows, seating: Seating) -> float:
    """Sum the gain of every cluster's count of every feature over an empty cluster's.

    The seating need only be renumbered.
    """
    summed, first, held = 0.0, 0, seating.held
    for cluster in range(seating.opened[0]):
        last = seating.cluster_end[cluster]
        for place in range(first, last):
            group = seating.by_cluster[place]
            for at in range(rows.row_start[group], rows.row_start[group + 1]):
                held[rows.row_feature[at]] += rows.row_count[at]
        for place in range(first, last):
            group = seating.by_cluster[place]
            for at in range(rows.row_start[group], rows.row_start[group + 1]):
                summed += gain(rows.of_count, 0, held[rows.row_feature[at]])
                held[rows.row_feature[at]] = 0
        first = last
    return summed


@routine
def shuffle(order: np.ndarray, length: int, rng: np.random.Generator) -> None:
    """Shuffle the first ``length`` items. Generator.shuffle takes seconds to compile."""
    for last in range(length - 1, 0, -1):
        other = int(rng.random() * (last + 1))
        order[last], order[other] = order[other], order[last]
