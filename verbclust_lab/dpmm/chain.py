"""One Markov chain: its state, and the kernel that advances it by whole sweeps."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from verbclust_lab.dpmm.concentration import FIXED, draw_alpha
from verbclust_lab.dpmm.gibbs import Options, draw_cluster, new_options
from verbclust_lab.dpmm.rows import Rows, gain, log_rising
from verbclust_lab.dpmm.screening import Ledger, draw_screened, fill, move_in_ledger, new_ledger
from verbclust_lab.dpmm.seating import (
    UNSEATED,
    Seating,
    move,
    new_seating,
    reindex,
    renumber,
    shuffle,
    summed_entries,
)
from verbclust_lab.dpmm.splitmerge import Deal, new_deal, split_and_merge
from verbclust_lab.jit import kernel, routine

TRACED = ("alpha", "n_clusters", "log_joint")
SWEEPS_PER_VIEW = 5
# A shaken partition gets this many sweeps to settle, and may then be this much worse in log joint,
# which is about what the log joint wanders by within one mode.
SETTLING, SLACK = 2, 5.0


class State(NamedTuple):
    """A chain's partition and alpha, with the scratch space of its moves."""

    seating: Seating
    ledger: Ledger
    options: Options
    deal: Deal
    order: np.ndarray
    alpha: np.ndarray  # one number


class Moves(NamedTuple):
    """What a sweep does beside moving each group once."""

    alpha_prior: int  # a value of ALPHA_PRIORS, or FIXED
    split_merges: int
    redeals: bool


@routine
def log_joint(rows: Rows, seating: Seating, alpha: float) -> float:
    """log p(z, x | alpha), leaving out the multinomial coefficients, of a renumbered seating."""
    clusters, verbs = seating.opened[0], len(rows.of_size) // 2
    joint = clusters * math.log(alpha) - log_rising(alpha, float(verbs))
    for cluster in range(clusters):
        joint += rows.of_size[seating.size[cluster]]
        joint -= gain(rows.of_total, 0, seating.total[cluster])
    return joint + summed_entries(rows, seating)


@routine
def _reseat(rows: Rows, state: State, everyone: bool, rng: np.random.Generator) -> None:
    # The order is random, so that the order of a user's rows carries no information.
    for group in range(len(state.order)):
        state.order[group] = group
    shuffle(state.order, len(state.order), rng)
    seating, ledger, log_alpha = state.seating, state.ledger, math.log(state.alpha[0])
    indexed = False
    renumber(rows, seating)
    fill(rows, seating, ledger)
    for group in state.order:
        if rows.locked[group] or not (everyone or seating.label[group] == UNSEATED):
            continue
        if not indexed and seating.opened[0] < ledger.width[0]:
            cluster = draw_screened(rows, seating, ledger, state.options, group, log_alpha, rng)
            move_in_ledger(rows, seating, ledger, group, cluster)
        else:
            if not indexed:
                reindex(rows, seating)
                indexed = True
            cluster = draw_cluster(rows, seating, state.options, group, log_alpha, rng)
            move(rows, seating, group, cluster)


@kernel
def _sweeps(
    rows: Rows,
    traced: Rows,
    state: State,
    moves: Moves,
    rng: np.random.Generator,
    trace: np.ndarray,
    labels: np.ndarray,
) -> None:
    """Run a sweep for each row of ``trace``. With no rows, only seat the unseated groups."""
    seating, alpha, verbs = state.seating, state.alpha, len(rows.of_size) // 2
    for sweep in range(max(len(trace), 1)):
        _reseat(rows, state, len(trace) > 0, rng)
        if moves.split_merges and len(trace):
            renumber(rows, seating)
            log_alpha = math.log(alpha[0])
            split_and_merge(
                rows, seating, state.deal, moves.split_merges, moves.redeals, log_alpha, rng
            )
        renumber(traced, seating)
        if len(trace) == 0:
            return
        if moves.alpha_prior != FIXED:
            alpha[0] = draw_alpha(alpha[0], seating.opened[0], verbs, moves.alpha_prior, rng)
        trace[sweep, 0] = alpha[0]
        trace[sweep, 1] = seating.opened[0]
        trace[sweep, 2] = log_joint(traced, seating, alpha[0])
        for group in range(len(seating.label)):
            labels[sweep, group] = seating.label[group]


class Chain:
    """A chain over the groups, started from these labels.

    Groups labelled UNSEATED are seated one by one, each given those before it. With several views
    of the rows, the chain turns to the next every few sweeps, by a clock that starts at ``time``.
    The log joint is always that of the ``traced`` rows, so that it follows the partition alone.
    """

    def __init__(
        self,
        views: list[Rows],
        traced: Rows,
        time: int,
        labels: np.ndarray,
        alpha: float,
        moves: Moves,
        rng: np.random.Generator,
    ) -> None:
        self._views, self._time, self._moves, self._rng = views, time, moves, rng
        self._traced = traced
        seating = new_seating(max(views, key=lambda rows: len(rows.row_count)), labels)
        order = np.zeros(len(labels), np.int64)
        self._state = State(
            seating,
            new_ledger(views),
            new_options(seating),
            new_deal(seating),
            order,
            np.array([float(alpha)]),
        )
        if np.any(labels == UNSEATED):
            self._run(np.empty((0, len(TRACED))), np.empty((0, len(labels)), np.int32))

    @property
    def labels(self) -> np.ndarray:
        """Each group's cluster, now."""
        return self._state.seating.label

    @property
    def alpha(self) -> float:
        """The concentration, now."""
        return float(self._state.alpha[0])

    def advance(self, sweeps: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the TRACED quantities and the groups' labels after each of these sweeps."""
        trace = np.empty((sweeps, len(TRACED)))
        labels = np.empty((sweeps, len(self.labels)), np.int32)
        done = 0
        while done < sweeps:
            stay = SWEEPS_PER_VIEW - self._time % SWEEPS_PER_VIEW if self._views[1:] else sweeps
            self._run(trace[done : done + stay], labels[done : done + stay])
            done += stay
        return trace, labels

    def search(self) -> tuple[np.ndarray, np.ndarray]:
        """Make a sweep, then shake two clusters and keep the result unless it is worse.

        Large counts put hundreds of nats between modes that no single split or merge joins. This
        basin hopping crosses them, but does not keep the posterior, so it is for burn-in only.
        """
        before = self.advance(1)
        labels, alpha, rng = self.labels, self.alpha, self._rng
        free = np.unique(labels[~self._traced.locked])
        shaken = rng.choice(free, min(2, len(free)), replace=False)
        # Their groups are scattered over all clusters, or dealt between those two and a new one.
        # Any cannot-link that this breaks is mended by the next sweep, which moves every group.
        targets = free if rng.random() < 0.5 else np.append(shaken, labels.max() + 1)
        moved = np.isin(labels, shaken)
        labels[moved] = rng.choice(targets, moved.sum())
        trace, settled = self.advance(SETTLING)
        if trace[-1, -1] >= before[0][0, -1] - SLACK:
            return trace[-1:], settled[-1:]
        labels[:], self._state.alpha[0] = before[1][0], alpha
        return before

    def _run(self, trace: np.ndarray, labels: np.ndarray) -> None:
        rows = self._views[self._time // SWEEPS_PER_VIEW % len(self._views)]
        _sweeps(rows, self._traced, self._state, self._moves, self._rng, trace, labels)
        self._time += len(trace)
