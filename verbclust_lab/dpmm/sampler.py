"""Several chains under the same links, advanced together."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import joblib
import numpy as np
import pandas as pd

from verbclust_lab.constraints import Closure, Constraints
from verbclust_lab.dpmm.chain import TRACED, Chain, Course, Moves
from verbclust_lab.dpmm.concentration import ALPHA_PRIORS, FIXED
from verbclust_lab.dpmm.model import Basis, Model
from verbclust_lab.dpmm.revision import Revision, group_labels, touched
from verbclust_lab.dpmm.rows import mixture_rows
from verbclust_lab.dpmm.schedule import Schedule, refuse_too_many_labels
from verbclust_lab.dpmm.seating import UNSEATED
from verbclust_lab.dpmm.snapshots import Arrays, Stored, posterior_of, trace_table
from verbclust_lab.dpmm.summaries.posterior import Posterior
from verbclust_lab.dpmm.threads import Stretch, advance_together

# Seconds between returns to Python, where an interrupt is noticed. No draw depends on it.
STRETCH = 0.25
RELINK_DIVISOR = 5


class OtherBasis(ValueError):
    """Saved draws come from another model than this release's, so none may be added to them."""


class Sampler:
    """A run that can be advanced a few sweeps at a time, relinked, saved and resumed.

    One thread at a time may use it.
    """

    def __init__(
        self, model: Model, schedule: Schedule, constraints: Constraints | None = None
    ) -> None:
        self.model, self.schedule = model, schedule
        self.threads = joblib.cpu_count()
        # The search leaves a tenth of the first burn-in to descend in, and a tenth to forget it.
        margin = -(-schedule.burn_in // 10)
        self._searching = range(margin, schedule.burn_in - margin) if model.searches else range(0)
        self._generators = np.random.default_rng(schedule.seed).spawn(schedule.chains)
        self._alphas = [schedule.alpha or 1.0] * schedule.chains
        self._traces = [np.empty((schedule.chains, 0, len(TRACED)))]
        self.phases: list[tuple[int, int]] = []
        self.sweep, self._stride = 0, 2
        unseated = np.full((schedule.chains, len(model.verbs)), UNSEATED)
        self._start(unseated, constraints or Constraints(), schedule.burn_in)

    def _start(
        self,
        labels: np.ndarray,
        constraints: Constraints,
        burn_in_ends: int,
        revision: Revision | None = None,
    ) -> None:
        """Begin a phase from these labels of the verbs, reseating what the links forbid."""
        links, basis = constraints.closure(self.model.verbs), self.model.basis(constraints)
        prepare = partial(mixture_rows, prior=self.model.prior, links=links)
        traced, exact = prepare(basis.rows), not basis.resamples
        with ThreadPoolExecutor(self.threads) as pool:
            turns = list(pool.map(prepare, basis.resamples)) or [traced]
        moves = Moves(
            ALPHA_PRIORS[self.schedule.alpha_prior] if self.schedule.alpha is None else FIXED,
            split_merges(len(traced.size), exact) if self.model.split_merge else 0,
            exact,
        )
        self._chains = []
        for number, rng in enumerate(self._generators):
            # The chains begin evenly spread over the cycle of resamples.
            first = number * len(turns) // len(labels)
            course = Course(
                turns[first:] + turns[:first],
                traced,
                self.schedule.lag,
                [] if revision is None else revision.starts(number, links),
            )
            start, clock = group_labels(labels[number], links), self.sweep - burn_in_ends
            self._chains.append(Chain(course, clock, start, self._alphas[number], moves, rng))
        self.constraints = constraints
        self._links: Closure = links
        self._basis: Basis = basis
        self._revision = revision
        self._draws = [np.empty((len(labels), 0, labels.shape[1]), np.int32)]
        self._wanted = self.schedule.draws
        # A phase that saw no sweep leaves no mark on the trace.
        self.phases = [phase for phase in self.phases if phase[0] < self.sweep]
        self.phases.append((self.sweep, burn_in_ends))

    @property
    def labels(self) -> np.ndarray:
        """Each chain's present clusters, of shape (chain, verb)."""
        return np.array([chain.labels[self._links.group] for chain in self._chains], np.int32)

    @property
    def remaining(self) -> int:
        """The sweeps that are left until the draws are complete."""
        return max(0, self.phases[-1][1] + self._wanted * self.schedule.lag - self.sweep)

    def relink(self, constraints: Constraints) -> None:
        """Go on under other links. Earlier draws are dropped, or revised one by one."""
        basis, again = self.model.basis(constraints), self.schedule.burn_in
        draws, earlier = _joined(self._draws)[:, : self.schedule.draws], self._revision
        unfinished = earlier if draws.shape[1] < self.schedule.draws else None
        whole = unfinished is not None or draws.shape[1] == self.schedule.draws
        if basis.resamples and basis is self._basis and whole:
            changed = touched(self._links, constraints.closure(self.model.verbs))
            revision = Revision(draws, changed)
            if unfinished is not None:
                revision = unfinished.overtaken_by(revision)
            return self._start(self.labels, constraints, self.sweep, revision)
        # Chains that adapt to a new resample every few sweeps take a link in their stride.
        again //= RELINK_DIVISOR if basis.resamples else 1
        self._start(self.labels, constraints, max(self.phases[-1][1], self.sweep + again))

    def restart(self, labels: np.ndarray) -> None:
        """Put every chain in this partition of the verbs, as far as the links allow."""
        labels = np.tile(labels, (self.schedule.chains, 1))
        self._start(labels, self.constraints, self.sweep + self.schedule.burn_in)

    def extend(self) -> None:
        """Ask for as many draws again as the schedule names."""
        wanted = self._wanted + self.schedule.draws
        refuse_too_many_labels(self.schedule.chains * wanted * len(self.model.verbs))
        self._wanted = wanted

    def advance(self, sweeps: int) -> None:
        """Run every chain for this many sweeps, or until the draws are complete."""
        end = self.sweep + min(sweeps, self.remaining)
        with ThreadPoolExecutor(self.threads) as pool:
            while self.sweep < end:
                if self.sweep in self._searching:
                    self._keep(pool.map(Chain.search, self._chains))
                    continue
                stop = min(end, self.sweep + self._stride)
                if self.sweep < self._searching.start:
                    stop = min(stop, self._searching.start)
                stretch, began = stop - self.sweep, time.monotonic()
                self._keep(advance_together(pool, self.threads, self._chains, stretch))
                fitting = int(STRETCH * stretch / max(time.monotonic() - began, 1e-6))
                self._stride = max(1, min(fitting, 8 * stretch))

    def _keep(self, results: Iterable[Stretch]) -> None:
        traces, labels = zip(*results, strict=True)
        since_burn_in = self.sweep + np.arange(1, len(traces[0]) + 1) - self.phases[-1][1]
        kept = (since_burn_in > 0) & (since_burn_in % self.schedule.lag == 0)
        self._draws.append(np.array([own[kept][:, self._links.group] for own in labels]))
        self._traces.append(np.array(traces))
        self._alphas = [chain.alpha for chain in self._chains]
        self.sweep += len(traces[0])

    def finish(self) -> Posterior:
        """Complete the draws and return them."""
        self.advance(self.remaining)
        return self.posterior()

    def trace(self, since: int = 0) -> pd.DataFrame:
        """Return alpha, the number of clusters and the log joint after each later sweep."""
        return trace_table(_joined(self._traces), since)

    def posterior(self) -> Posterior:
        """Return the draws under the present links, or the present clusters if there are none."""
        model, links = self.model, self.constraints
        posterior = posterior_of(model.verbs, links, self.phases, self._arrays(), self._findings())
        posterior.doubted = partial(model.doubted, links)
        return posterior

    @property
    def basis(self) -> str:
        """A fingerprint of the model that the draws rest on: its prior and its rows."""
        digest = hashlib.sha256(repr(self.model.prior).encode())
        for rows in self._basis.resamples or [self._basis.rows]:
            rows = rows.sorted_indices()
            for part in (rows.indptr, rows.indices, rows.data):
                digest.update(part.astype("<f8"))
        return digest.hexdigest()

    def _findings(self) -> dict[str, int]:
        return {"beats_chance": self.model.beats_chance, "pooled": len(self._basis.resamples)}

    def _arrays(self) -> Arrays:
        return {
            "labels": self.labels,
            "draws": _joined(self._draws),
            "trace": _joined(self._traces),
        }

    def snapshot(self) -> tuple[dict[str, Any], Arrays]:
        """Return all that ``resume`` needs: plain values for JSON, and arrays."""
        values = {
            "basis": self.basis,
            "phases": [list(phase) for phase in self.phases],
            "wanted_draws": self._wanted,
            "alphas": self._alphas,
            "generators": [rng.bit_generator.state for rng in self._generators],
        }
        arrays = self._arrays()
        if self._revision is not None and arrays["draws"].shape[1] < self.schedule.draws:
            arrays |= self._revision._asdict()
        return values | self._findings(), arrays

    def resume(self, stored: Stored) -> None:
        """Go on exactly as the sampler in the snapshot would have, under the same links."""
        values, arrays = stored.snapshot()
        if values.get("basis") != self.basis:
            raise OtherBasis("These draws were made from other rows than the recipe now prepares.")
        self._alphas = [float(alpha) for alpha in values["alphas"]]
        for rng, state in zip(self._generators, values["generators"], strict=True):
            rng.bit_generator.state = state
        self.sweep = stored.sweep
        self._start(arrays["labels"], self.constraints, stored.phases[-1][1], stored.revision)
        self.phases, self._wanted = stored.phases, stored.wanted
        self._draws, self._traces = [arrays["draws"]], [arrays["trace"]]


def split_merges(groups: int, redeals: bool) -> int:
    """The number of split-merge proposals in a sweep. Redeals come on top of the others."""
    return min(groups, max(25, groups // 40) * (1 + redeals))


def _joined(stretches: list[np.ndarray]) -> np.ndarray:
    """Join stretches along their second axis, in place, so that it is done only once."""
    if len(stretches) > 1:
        stretches[:] = [np.concatenate(stretches, axis=1)]
    return stretches[0]
