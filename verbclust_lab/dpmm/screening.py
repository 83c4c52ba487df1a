"""The Gibbs move of gibbs.py for small counts and few clusters, sixteen clusters at a time.

The clusters' counts are held as one dense table. A cheap upper bound on Equation 2 screens out the
clusters with next to no chance, and only the others are weighed. Rejection sampling gives the
screened ones their true chance, so the draw is still exactly from the full conditional.
"""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from verbclust_lab.dpmm.gibbs import FAR, FAR_WEIGHT, Options, log_weight, pick
from verbclust_lab.dpmm.rows import Rows, gain
from verbclust_lab.dpmm.seating import UNSEATED, Seating, forbid_partners, relabel
from verbclust_lab.jit import routine

LANES = 16
# Past these, the sparse lists are quicker: a wider table is mostly zeros, and the bound is slack
# by up to 0.06 for each count in a row.
MAX_WIDTH, MAX_CELLS, MAX_ROW_TOTAL = 256, 2**21, 256
# The bits of a float x, read as an integer, are 2**23 * (log2(x) + 127 - e), where 0 <= e < 0.0861.
# The rest of LOG2_SLACK, and ROUNDING, cover the error of single precision.
ONE_BITS, LOG2_SLACK, ROUNDING = 127 << 23, 0.087, 0.1


class Ledger(NamedTuple):
    """Features by clusters, in whole units, which single precision holds exactly."""

    counts: np.ndarray  # feature * width + cluster
    width: np.ndarray  # one number: the clusters that there is room for, or 0 if out of use
    bound: np.ndarray  # scratch, one a cluster


def new_ledger(turns: list[Rows]) -> Ledger:
    """Allocate a ledger for these rows: one with no room, if they do not suit it."""
    features = len(turns[0].column_total)
    suits = all(
        rows.column_total.max() < len(rows.of_count.table)
        and rows.total.sum() * rows.of_count.unit <= MAX_ROW_TOTAL * rows.size.sum()
        for rows in turns
    )
    width = min(MAX_WIDTH, MAX_CELLS // features) // LANES * LANES * suits
    counts, bound = (np.zeros(size, np.float32) for size in (features * width, width))
    return Ledger(counts, np.zeros(1, np.int64), bound)


@intrinsic
def _add_logs(_context: Any, bound: Any, at: Any, counts: Any, start: Any, *terms: Any) -> Any:
    """Add scale * bits(count + shift) + base to ``bound`` for LANES counts, where they are not 0.

    The compiler finds no vector instructions for this by itself.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        floats, integers = (ir.VectorType(t, LANES) for t in (ir.FloatType(), ir.IntType(32)))

        def pointer(place: int) -> Any:
            array = context.make_array(signature.args[place])(context, builder, arguments[place])
            first = builder.gep(array.data, [arguments[place + 1]])
            return builder.bitcast(first, floats.as_pointer())

        def spread(place: int) -> Any:
            value = builder.fptrunc(builder.extract_value(arguments[4], place), ir.FloatType())
            lane = builder.insert_element(floats(None), value, ir.IntType(32)(0))
            return builder.shuffle_vector(lane, lane, integers(None))

        shift, scale, base = map(spread, range(3))
        held = builder.load(pointer(2), align=4, typ=floats)
        bits = builder.bitcast(builder.fadd(held, shift), integers)
        log = builder.sitofp(builder.sub(bits, integers([ONE_BITS] * LANES)), floats)
        term = builder.fadd(builder.fmul(log, scale), base)
        term = builder.select(builder.fcmp_ordered(">", held, floats(None)), term, floats(None))
        summed = builder.fadd(builder.load(pointer(0), align=4, typ=floats), term)
        builder.store(summed, pointer(0), align=4)

    return types.void(bound, types.intp, counts, types.intp, types.UniTuple(types.f8, 3)), generate


@routine
def _enter(rows: Rows, ledger: Ledger, group: int, cluster: int, sign: int) -> None:
    width = ledger.width[0]
    if cluster != UNSEATED:
        for at in range(rows.row_start[group], rows.row_start[group + 1]):
            cell = np.uint64(rows.row_feature[at] * width + cluster)
            ledger.counts[cell] += np.float32(sign * rows.row_count[at])


@routine
def fill(rows: Rows, seating: Seating, ledger: Ledger) -> None:
    """Enter a renumbered seating, with room for some new clusters, or put the ledger out of use."""
    width = (seating.opened[0] // LANES + 2) * LANES
    ledger.width[0] = width if width <= len(ledger.bound) else 0
    if ledger.width[0]:
        for cell in range(len(rows.column_total) * width):
            ledger.counts[cell] = 0
        for group in range(len(seating.label)):
            _enter(rows, ledger, group, seating.label[group], 1)


@routine
def move_in_ledger(rows: Rows, seating: Seating, ledger: Ledger, group: int, target: int) -> None:
    """Relabel a group, and keep the ledger up to date."""
    source = seating.label[group]
    if relabel(rows, seating, group, target):
        _enter(rows, ledger, group, source, -1)
        _enter(rows, ledger, group, target, 1)


@routine
def _screen(rows: Rows, seating: Seating, ledger: Ledger, group: int) -> float:
    """Bound each cluster's overlap with the group. Returns what an overlap is relative to.

    Gamma(x + a) / Gamma(x) is at most (x + max(a - 1, 0) / 2) ** a, by Wendel's inequality below
    a = 1 and by Jensen's above it.
    """
    table, prior, unit = rows.of_count
    width, opened, alone = ledger.width[0], seating.opened[0], 0.0
    offset = math.log(2.0) * LOG2_SLACK + math.log(unit)
    for cluster in range(width):
        ledger.bound[cluster] = ROUNDING
    for at in range(rows.row_start[group], rows.row_start[group + 1]):
        first, added = rows.row_feature[at] * width, rows.row_count[at] * unit
        empty = table[np.uint64(rows.row_count[at])] - table[0]
        shift = (prior + max(added - 1.0, 0.0) / 2) * (1 / unit)
        scale, base = added * (math.log(2.0) / 2**23), added * offset - empty
        for lane in range(0, opened, LANES):
            _add_logs(ledger.bound, lane, ledger.counts, first + lane, shift, scale, base)
        alone += empty
    return alone


@routine
def _fit(rows: Rows, seating: Seating, ledger: Ledger, group: int, cluster: int) -> float:
    """The log-likelihood of the group's counts in a cluster, the totals' term aside."""
    table, width, own = rows.of_count.table, ledger.width[0], cluster == seating.label[group]
    fit = 0.0
    for at in range(rows.row_start[group], rows.row_start[group + 1]):
        added = rows.row_count[at]
        held = int(ledger.counts[np.uint64(rows.row_feature[at] * width + cluster)]) - added * own
        fit += table[np.uint64(held + added)] - table[np.uint64(held)]
    return fit


@routine
def draw_screened(
    rows: Rows,
    seating: Seating,
    ledger: Ledger,
    options: Options,
    group: int,
    log_alpha: float,
    rng: np.random.Generator,
) -> int:
    """Draw a cluster for the group given all other groups. ``opened[0]`` means a new one."""
    alone = _screen(rows, seating, ledger, group)
    forbid_partners(rows, seating, group, -math.inf)
    opened, own = seating.opened[0], max(seating.label[group], 0)
    empty = -gain(rows.of_total, 0, rows.total[group])
    top = log_alpha + rows.of_size[rows.size[group]] + empty
    options.cluster[0], options.log_weight[0], listed = opened, top, 1
    # No cluster weighs more than this, overlap aside: it holds every verb, and no counts.
    verbs, size = len(rows.of_size) // 2, rows.size[group]
    most = rows.of_size[verbs + size] - rows.of_size[verbs] + empty
    # The group's own cluster goes first, since it is the likeliest to screen the others out.
    for turn in range(opened):
        cluster = own if turn == 0 else 0 if turn == own else turn
        if most + ledger.bound[np.uint64(cluster)] <= top - FAR:
            continue
        weight = log_weight(rows, seating, group, cluster)
        if weight + ledger.bound[np.uint64(cluster)] > top - FAR:
            weight += _fit(rows, seating, ledger, group, cluster) - alone
            if weight > top - FAR:
                options.cluster[listed], options.log_weight[listed] = cluster, weight
                listed, top = listed + 1, max(top, weight)
                ledger.bound[cluster] = -math.inf
    near = 0.0
    for at in range(listed):
        options.weight[at] = math.exp(options.log_weight[at] - top)
        near += options.weight[at]
    chosen = UNSEATED
    while chosen == UNSEATED:
        point = rng.random() * (near + FAR_WEIGHT * opened)
        if point < near:
            chosen = pick(options, listed, point)
        else:
            cluster = int(rng.random() * opened)
            needed = top - FAR + math.log1p(-rng.random())
            needed -= log_weight(rows, seating, group, cluster)
            likely = ledger.bound[cluster] > needed
            if likely and _fit(rows, seating, ledger, group, cluster) - alone > needed:
                chosen = cluster
    forbid_partners(rows, seating, group, 0.0)
    return chosen
