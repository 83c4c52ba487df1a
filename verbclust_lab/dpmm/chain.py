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
SWEEPS_PER_TURN = 5  # on one resample
# A shaken partition gets this many sweeps to settle, and may then be this much worse in log joint,
# which is about what the log joint wanders by within one mode.
SETTLING, SLACK = 2, 5.0


class State(NamedTuple):
    """A chain's partition and alpha, with the scratch space of its moves."""

    seating: Seating
    ledger: Ledger
    options: Options
    deal: Deal
    alpha: np.ndarray  # one number


class Moves(NamedTuple):
    """What a sweep does beside moving each group once."""

    alpha_prior: int  # a value of ALPHA_PRIORS, or FIXED
    split_merges: int
    redeals: bool


class Course(NamedTuple):
    """What a chain samples, and in what order."""

    turns: list[Rows]  # it goes on to the next every few sweeps
    traced: Rows  # of the log joint, which therefore follows the partition alone
    lag: int
    # For each draw that revises an earlier one: the labels to start from, and the groups to move.
    starts: list[tuple[np.ndarray, np.ndarray]]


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
def _reseat(
    rows: Rows, state: State, order: np.ndarray, everyone: bool, rng: np.random.Generator
) -> None:
    # The order is random, so that the order of a user's rows carries no information.
    shuffle(order, len(order), rng)
    seating, ledger, log_alpha = state.seating, state.ledger, math.log(state.alpha[0])
    indexed = False
    renumber(rows, seating)
    fill(rows, seating, ledger)
    for group in order:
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
    free: np.ndarray,
    rng: np.random.Generator,
    trace: np.ndarray,
    labels: np.ndarray,
) -> None:
    """Sweep the ``free`` groups for each row of ``trace``. With no rows, only seat the unseated."""
    seating, alpha, verbs = state.seating, state.alpha, len(rows.of_size) // 2
    for sweep in range(max(len(trace), 1)):
        _reseat(rows, state, free.copy(), len(trace) > 0, rng)
        proposals = -(-moves.split_merges * len(free) // len(seating.label))
        if proposals and len(trace):
            renumber(rows, seating)
            log_alpha = math.log(alpha[0])
            split_and_merge(
                rows, seating, state.deal, free, proposals, moves.redeals, log_alpha, rng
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

    Groups labelled UNSEATED are seated one by one, each given those before it. The ``clock`` counts
    sweeps from the end of burn-in, so that the n-th draw is of the same rows under any links.
    """

    def __init__(
        self,
        course: Course,
        clock: int,
        labels: np.ndarray,
        alpha: float,
        moves: Moves,
        rng: np.random.Generator,
    ) -> None:
        self._course, self._clock, self._moves, self._rng = course, clock, moves, rng
        seating = new_seating(max(course.turns, key=lambda rows: len(rows.row_count)), labels)
        scratch = new_ledger(course.turns), new_options(seating), new_deal(seating)
        self._state = State(seating, *scratch, np.array([float(alpha)]))
        self._everyone = np.arange(len(labels))
        if np.any(labels == UNSEATED):
            self._run(self._everyone, np.empty((0, len(TRACED))), np.empty((0, 0), np.int32))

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
        done, course = 0, self._course
        while done < sweeps:
            stay = SWEEPS_PER_TURN - self._clock % SWEEPS_PER_TURN if course.turns[1:] else sweeps
            draw, since = divmod(self._clock, course.lag)
            free = self._everyone
            if 0 <= draw < len(course.starts):
                start, free = course.starts[draw]
                stay = min(stay, course.lag - since)
                if since == 0:
                    self.labels[:] = start
            self._run(free, trace[done : done + stay], labels[done : done + stay])
            done += stay
        return trace, labels

    def search(self) -> tuple[np.ndarray, np.ndarray]:
        """Make a sweep, then shake two clusters and keep the result unless it is worse.

        Large counts put hundreds of nats between modes that no single split or merge joins. This
        basin hopping crosses them, but does not keep the posterior, so it is for burn-in only.
        """
        before = self.advance(1)
        labels, alpha, rng = self.labels, self.alpha, self._rng
        free = np.unique(labels[~self._course.traced.locked])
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

    def _run(self, free: np.ndarray, trace: np.ndarray, labels: np.ndarray) -> None:
        turns, traced = self._course.turns, self._course.traced
        rows = turns[self._clock // SWEEPS_PER_TURN % len(turns)]
        _sweeps(rows, traced, self._state, self._moves, free, self._rng, trace, labels)
        self._clock += len(trace)
