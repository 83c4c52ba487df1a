"""Split-merge moves by sequential allocation (Dahl 2003), over must-link groups.

Two anchor groups are chosen without regard to the partition, so that choice cancels from the
acceptance ratio. If they share a cluster, its other groups are dealt to one anchor or the other
in random order. If not, the proposal is to merge, and the same dealing gives the chance of the
reverse move. With redeals, every other proposal instead merges two clusters and splits them afresh
in one step, which lets many verbs change sides together. A proposal that breaks a cannot-link is
refused, and a locked group takes no part.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from verbclust_lab.dpmm.rows import Rows, gain
from verbclust_lab.dpmm.seating import Seating, shuffle, signed
from verbclust_lab.jit import routine

# The share of anchor pairs chosen uniformly. The rest share a feature.
UNIFORM_PAIRS = 0.1
END = -1


class Deal(NamedTuple):
    """Scratch space: each cluster's groups as a linked list, and the two sides of a proposal."""

    first: np.ndarray  # cluster -> group
    following: np.ndarray  # group -> next group of its cluster
    members: np.ndarray  # the anchors, then the other groups of their clusters
    side: np.ndarray  # group -> 0 or 1
    counts: np.ndarray  # (feature, side); zero between uses
    sizes: np.ndarray
    totals: np.ndarray


def new_deal(seating: Seating) -> Deal:
    """Allocate scratch space for this seating."""
    groups, features = len(seating.label), len(seating.entry_end)
    shapes = [len(seating.size), groups, groups, groups, (features, 2), 2, 2]
    return Deal(*(np.zeros(shape, np.int64) for shape in shapes))


@routine
def _partner(rows: Rows, group: int, rng: np.random.Generator) -> int:
    start, end = rows.row_start[group], rows.row_start[group + 1]
    if start == end or rng.random() < UNIFORM_PAIRS:
        return int(rng.random() * len(rows.size))
    feature = rows.row_feature[start + int(rng.random() * (end - start))]
    start, end = rows.column_start[feature], rows.column_start[feature + 1]
    return signed(rows.column_group[start + int(rng.random() * (end - start))])


@routine
def _lead(rows: Rows, deal: Deal, group: int) -> float:
    """How much higher the log joint is with the group on side 1 than on side 0."""
    sizes, totals, size, total = deal.sizes, deal.totals, rows.size[group], rows.total[group]
    left = rows.of_size[sizes[0] + size] - rows.of_size[sizes[0]]
    right = rows.of_size[sizes[1] + size] - rows.of_size[sizes[1]]
    for at in range(rows.row_start[group], rows.row_start[group + 1]):
        feature, added = rows.row_feature[at], rows.row_count[at]
        left += gain(rows.of_count, deal.counts[feature, 0], added)
        right += gain(rows.of_count, deal.counts[feature, 1], added)
    left -= gain(rows.of_total, totals[0], total)
    return right - gain(rows.of_total, totals[1], total) - left


@routine
def _join(rows: Rows, deal: Deal, group: int, side: int) -> None:
    deal.sizes[side] += rows.size[group]
    deal.totals[side] += rows.total[group]
    for at in range(rows.row_start[group], rows.row_start[group + 1]):
        deal.counts[rows.row_feature[at], np.uint64(side)] += rows.row_count[at]


@routine
def _log_split_odds(rows: Rows, deal: Deal, members: int) -> float:
    """The log joint of the two sides apart less that of their union, alpha aside. Empties them."""
    sizes, totals = deal.sizes, deal.totals
    odds = rows.of_size[sizes[0]] + rows.of_size[sizes[1]] - rows.of_size[sizes[0] + sizes[1]]
    odds += gain(rows.of_total, totals[0], totals[1]) - gain(rows.of_total, 0, totals[1])
    for member in range(members):
        group = deal.members[member]
        for at in range(rows.row_start[group], rows.row_start[group + 1]):
            feature = rows.row_feature[at]
            left, right = deal.counts[feature, 0], deal.counts[feature, 1]
            odds += gain(rows.of_count, 0, right) - gain(rows.of_count, left, right)
            deal.counts[feature, 0] = deal.counts[feature, 1] = 0
    sizes[0] = sizes[1] = totals[0] = totals[1] = 0
    return odds


@routine
def _gather(seating: Seating, deal: Deal, left: int, right: int) -> int:
    """List the anchors, then the other groups of their clusters."""
    deal.members[0], deal.members[1] = left, right
    members = 2
    for side in range(1 + (seating.label[left] != seating.label[right])):
        group = deal.first[seating.label[deal.members[side]]]
        while group != END:
            if group != left and group != right:
                deal.members[members] = group
                members += 1
            group = deal.following[group]
    return members


@routine
def _deal(
    rows: Rows, seating: Seating, deal: Deal, members: int, free: bool, rng: np.random.Generator
) -> float:
    """Deal the members to the anchors: at random if free, or else to the sides that they are on.

    Returns the log odds of that split against the union, less the log chance of dealing it.
    """
    right = seating.label[deal.members[1]]
    # Large counts make each choice all but certain, so that a split unlike the usual deal could
    # never be left. About one member in ten deals may therefore go against the odds.
    surest = math.log(10.0 * members)
    log_chance = 0.0
    for member in range(members):
        group, side = deal.members[member], member
        if member >= 2:
            lead = min(max(_lead(rows, deal, group), -surest), surest)
            log_right = min(lead, 0.0) - math.log1p(math.exp(-abs(lead)))
            side = int(
                rng.random() < math.exp(log_right) if free else seating.label[group] == right
            )
            log_chance += log_right if side else log_right - lead
        deal.side[group] = side
        _join(rows, deal, group, side)
    return _log_split_odds(rows, deal, members) - log_chance


@routine
def _log_merge_odds(rows: Rows, seating: Seating, deal: Deal, members: int) -> float:
    """The log joint of the members as one cluster less that as they are, alpha aside."""
    right = seating.label[deal.members[1]]
    for member in range(members):
        group = deal.members[member]
        _join(rows, deal, group, int(seating.label[group] == right))
    return -_log_split_odds(rows, deal, members)


@routine
def _keeps_links(rows: Rows, seating: Seating, deal: Deal, members: int, merged: bool) -> bool:
    """Whether the members' cannot-links hold once they are merged, or on the sides dealt."""
    left, right = seating.label[deal.members[0]], seating.label[deal.members[1]]
    for member in range(members):
        group = deal.members[member]
        for at in range(rows.apart_start[group], rows.apart_start[group + 1]):
            other = rows.apart_group[at]
            among = seating.label[other] == left or seating.label[other] == right
            if among and (merged or deal.side[other] == deal.side[group]):
                return False
    return True


@routine
def _enlist(seating: Seating, deal: Deal, group: int, cluster: int) -> None:
    seating.label[group] = cluster
    deal.following[group] = deal.first[cluster]
    deal.first[cluster] = group


@routine
def split_and_merge(
    rows: Rows,
    seating: Seating,
    deal: Deal,
    anchors: np.ndarray,
    proposals: int,
    redeals: bool,
    log_alpha: float,
    rng: np.random.Generator,
) -> None:
    """Make this many proposals, at most one a group, each around one of the ``anchors``.

    Only the labels are kept up to date.
    """
    label, opened = seating.label, seating.opened[0]
    for cluster in range(len(deal.first)):
        deal.first[cluster] = END
    for group in range(len(label)):
        _enlist(seating, deal, group, label[group])
    for proposal in range(proposals):
        anchor = anchors[int(rng.random() * len(anchors))]
        partner = _partner(rows, anchor, rng)
        left, right = label[anchor], label[partner]
        redeal = redeals and proposal % 2 == 1
        if partner == anchor or (redeal and left == right):
            continue
        if rows.locked[anchor] or rows.locked[partner]:
            continue
        split, merge = left == right, left != right and not redeal
        members = _gather(seating, deal, anchor, partner)
        needed = math.log1p(-rng.random())
        # A chance is at most 1, so most merges can be refused before any dealing.
        if merge and _log_merge_odds(rows, seating, deal, members) - log_alpha < needed:
            continue
        shuffle(deal.members[2:], members - 2, rng)
        before = 0.0 if split else log_alpha + _deal(rows, seating, deal, members, split, rng)
        after = 0.0 if merge else log_alpha + _deal(rows, seating, deal, members, not merge, rng)
        if after - before < needed or not _keeps_links(rows, seating, deal, members, merge):
            continue
        deal.first[left] = deal.first[right] = END
        second = opened if split else left if merge else right
        opened += split
        for member in range(members):
            group = deal.members[member]
            _enlist(seating, deal, group, second if deal.side[group] else left)
