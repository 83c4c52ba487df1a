"""Several chains under the same links, advanced together."""

from __future__ import annotations

import hashlib
import time
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import joblib
import numpy as np
import pandas as pd

from verbclust_lab.constraints import Closure, Constraints
from verbclust_lab.dpmm.chain import SWEEPS_PER_VIEW, TRACED, Chain, Moves
from verbclust_lab.dpmm.concentration import ALPHA_PRIORS, FIXED
from verbclust_lab.dpmm.rows import mixture_rows
from verbclust_lab.dpmm.schedule import Stretch, advance_together
from verbclust_lab.dpmm.seating import UNSEATED
from verbclust_lab.dpmm.settings import Settings
from verbclust_lab.dpmm.snapshots import Arrays, Stored, posterior_of, trace_table
from verbclust_lab.dpmm.summaries.posterior import Posterior
from verbclust_lab.recipes.answers import Pupil
from verbclust_lab.recipes.choice import RECIPES, Features
from verbclust_lab.recipes.neighbours import Neighbourhoods
from verbclust_lab.verbdata import VerbData, as_verb_data

MAX_VERBS = 50_000
MAX_CELLS = 50_000_000  # counts that are not zero
MAX_LABELS = 100_000_000  # chains * draws * verbs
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
        self,
        data: VerbData,
        settings: Settings,
        constraints: Constraints | None = None,
        features: Features | None = None,
    ) -> None:
        """``features`` are the recipe's for this data, where another run has fitted them."""
        constraints = Constraints() if constraints is None else constraints
        self._prepare(data, settings, constraints, features)
        self._start(np.full((settings.chains, len(data)), UNSEATED), constraints, settings.burn_in)

    def _prepare(
        self,
        data: VerbData,
        settings: Settings,
        constraints: Constraints,
        features: Features | None = None,
    ) -> None:
        refuse_oversize(data, settings.chains * settings.draws)
        # An unknown verb is reported before the rows are prepared, which can take seconds.
        constraints.closure(data.verbs)
        self.data, self.settings = data, settings
        self.threads = joblib.cpu_count()
        recipe = RECIPES[settings.recipe]
        self.features = features or recipe.fit(data, settings.evidence)
        self._scaled = partial(recipe.scaled, granularity=settings.granularity)
        self.counts = self._scaled(self.features.rows)
        self._pupil = None
        if isinstance(self.features, Neighbourhoods):
            self._pupil = Pupil(data.verbs, self.features)
        self._split_merge = (
            recipe.split_merge if settings.split_merge is None else settings.split_merge
        )
        # Scaled rows carry little evidence each, and their chains need no help between modes.
        searches = self._split_merge and recipe.granularity is None
        # The search leaves a tenth of the first burn-in to descend in, and a tenth to forget it.
        margin = -(-settings.burn_in // 10)
        self._searching = range(margin, settings.burn_in - margin) if searches else range(0)
        self._generators = np.random.default_rng(settings.seed).spawn(settings.chains)
        self._alphas = [settings.alpha or 1.0] * settings.chains
        self._traces = [np.empty((settings.chains, 0, len(TRACED)))]
        self.phases: list[tuple[int, int]] = []
        self.sweep, self._stride = 0, 2

    def _start(self, labels: np.ndarray, constraints: Constraints, burn_in_ends: int) -> None:
        """Begin a phase from these labels of the verbs, reseating what the links forbid."""
        links = constraints.closure(self.data.verbs)
        prepare = partial(mixture_rows, prior=self.features.prior, links=links)
        taught = self.features.views if self._pupil is None else self._pupil.views(constraints)
        with ThreadPoolExecutor(self.threads) as pool:
            self._views = list(pool.map(self._scaled, taught))
            views = list(pool.map(prepare, self._views))
        traced = prepare(self.counts) if views[1:] else views[0]
        sampled = self.settings.alpha is None
        moves = Moves(
            ALPHA_PRIORS[self.settings.alpha_prior] if sampled else FIXED,
            split_merges(len(views[0].size), len(views) == 1) if self._split_merge else 0,
            len(views) == 1,
        )
        self._chains = []
        for number, rng in enumerate(self._generators):
            # The chains are spread evenly over the cycle of views.
            clock = self.sweep + SWEEPS_PER_VIEW * (number * len(views) // len(labels))
            start = _group_labels(labels[number], links)
            self._chains.append(
                Chain(views, traced, clock, start, self._alphas[number], moves, rng)
            )
        self.constraints, self._group = constraints, links.group
        self._draws = [np.empty((len(labels), 0, len(self.data)), np.int32)]
        self._wanted = self.settings.draws
        # A phase that saw no sweep leaves no mark on the trace.
        self.phases = [phase for phase in self.phases if phase[0] < self.sweep]
        self.phases.append((self.sweep, burn_in_ends))

    @property
    def labels(self) -> np.ndarray:
        """Each chain's present clusters, of shape (chain, verb)."""
        return np.array([chain.labels[self._group] for chain in self._chains], np.int32)

    @property
    def remaining(self) -> int:
        """The sweeps that are left until the draws are complete."""
        return max(0, self.phases[-1][1] + self._wanted * self.settings.lag - self.sweep)

    def relink(self, constraints: Constraints) -> None:
        """Go on from the present clusters under other links. Earlier draws are dropped."""
        burn_in = self.settings.burn_in
        # Chains that adapt to a new view every few sweeps take a link in their stride.
        again = burn_in // RELINK_DIVISOR if self._views[1:] else burn_in
        self._start(self.labels, constraints, max(self.phases[-1][1], self.sweep + again))

    def restart(self, labels: np.ndarray) -> None:
        """Put every chain in this partition of the verbs, as far as the links allow."""
        labels = np.tile(labels, (self.settings.chains, 1))
        self._start(labels, self.constraints, self.sweep + self.settings.burn_in)

    def extend(self) -> None:
        """Ask for as many draws again as the settings name."""
        refuse_oversize(self.data, self.settings.chains * (self._wanted + self.settings.draws))
        self._wanted += self.settings.draws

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
        kept = (since_burn_in > 0) & (since_burn_in % self.settings.lag == 0)
        self._draws.append(np.array([own[kept][:, self._group] for own in labels]))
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
        return posterior_of(self.data.verbs, self.constraints, self.phases, self._arrays())

    @property
    def basis(self) -> str:
        """A fingerprint of the model that the draws rest on: its prior and every view's rows."""
        digest = hashlib.sha256(repr(self.features.prior).encode())
        for rows in self._views:
            rows = rows.sorted_indices()
            for part in (rows.indptr, rows.indices, rows.data):
                digest.update(part.astype("<f8"))
        return digest.hexdigest()

    def _arrays(self) -> Arrays:
        return {
            "labels": self.labels,
            "draws": _joined(self._draws),
            "trace": _joined(self._traces),
        }

    def snapshot(self) -> tuple[dict[str, Any], Arrays]:
        """Return all that ``restore`` needs: plain values for JSON, and arrays."""
        values = {
            "basis": self.basis,
            "phases": [list(phase) for phase in self.phases],
            "wanted_draws": self._wanted,
            "alphas": self._alphas,
            "generators": [rng.bit_generator.state for rng in self._generators],
        }
        return values, self._arrays()

    @classmethod
    def restore(
        cls,
        data: VerbData,
        settings: Settings,
        constraints: Constraints,
        values: dict[str, Any],
        arrays: Arrays,
    ) -> Sampler:
        """Rebuild a sampler that goes on exactly as the one in the snapshot would have."""
        stored = Stored(data.verbs, settings, constraints, values, arrays)
        sampler = cls.__new__(cls)
        sampler._prepare(data, settings, constraints)
        sampler._alphas = [float(alpha) for alpha in values["alphas"]]
        for rng, state in zip(sampler._generators, values["generators"], strict=True):
            rng.bit_generator.state = state
        sampler.sweep = stored.sweep
        sampler._start(arrays["labels"], constraints, stored.sweep)
        if values.get("basis") != sampler.basis:
            raise OtherBasis("These draws were made from other rows than the recipe now prepares.")
        sampler.phases, sampler._wanted = stored.phases, stored.wanted
        sampler._draws, sampler._traces = [arrays["draws"]], [arrays["trace"]]
        return sampler


def cluster(
    data: VerbData | pd.DataFrame,
    recipe: str = "default",
    *,
    constraints: Constraints | None = None,
    chains: int = 5,
    burn_in: int = 100,
    draws: int = 20,
    lag: int = 5,
    seed: int = 0,
    alpha: float | None = None,
    granularity: float | None = None,
    alpha_prior: str = "inverse-gamma",
    split_merge: bool | None = None,
    evidence: str | Sequence[str] | None = None,
) -> Posterior:
    """Cluster verbs with a Dirichlet process mixture that keeps every link.

    Parameters
    ----------
    data
        A VerbData, or a DataFrame, array or sparse matrix of verbs by features.
    recipe
        "default" models each verb's nearest neighbours, "paper" its frames reduced by NMF, and
        "raw" its counts as they are.
    constraints
        Must-links and cannot-links.
    chains, burn_in, draws, lag
        Each chain discards ``burn_in`` sweeps, then keeps ``draws`` draws, ``lag`` sweeps apart.
    seed
        The same seed gives the same draws, on any number of threads.
    alpha
        The concentration. None samples it every sweep.
    granularity
        The total that a verb's row is scaled to. More gives more clusters. None takes the
        recipe's own.
    alpha_prior
        "inverse-gamma" or "gamma", with shape 1 and scale 1.
    split_merge
        Whether to add split-merge moves. None adds them for every recipe but "paper".
    evidence
        Any of "frame", "type", "head" and "vector". None takes all that the table has.
    """
    if constraints is not None and not isinstance(constraints, Constraints):
        raise ValueError(
            f"constraints must be Constraints(must=..., cannot=...); got {constraints!r}."
        )
    settings = Settings(
        recipe,
        granularity,
        chains,
        burn_in,
        draws,
        lag,
        seed,
        alpha,
        alpha_prior,
        split_merge,
        evidence,
    )
    return Sampler(as_verb_data(data), settings, constraints).finish()


def split_merges(groups: int, redeals: bool) -> int:
    """The number of split-merge proposals in a sweep. Redeals come on top of the others."""
    return min(groups, max(25, groups // 40) * (1 + redeals))


def _joined(stretches: list[np.ndarray]) -> np.ndarray:
    """Join stretches along their second axis, in place, so that it is done only once."""
    if len(stretches) > 1:
        stretches[:] = [np.concatenate(stretches, axis=1)]
    return stretches[0]


def _group_labels(labels: np.ndarray, links: Closure) -> np.ndarray:
    """Label each group as its verbs are, unless they differ or it sits with a forbidden one."""
    grouped = np.empty(links.apart.shape[0], np.int64)
    grouped[links.group] = labels
    grouped[links.group[grouped[links.group] != labels]] = UNSEATED
    one, other = links.apart.nonzero()
    grouped[one[grouped[one] == grouped[other]]] = UNSEATED
    grouped[links.locked] = labels.max() + 1 + np.arange(len(links.locked))
    seated = grouped != UNSEATED
    grouped[seated] = np.unique(grouped[seated], return_inverse=True)[1]
    return grouped


def refuse_oversize(data: VerbData, draws: int) -> None:
    """Refuse a run that would keep so many draws, over all its chains, if it is past a limit."""
    for size, limit, what in (
        (len(data), MAX_VERBS, "verbs"),
        (data.counts.nnz, MAX_CELLS, "counts that are not zero"),
        (draws * len(data), MAX_LABELS, "labels to keep (chains * draws * verbs)"),
    ):
        if size > limit:
            raise ValueError(f"This run has {size:,} {what}; the limit is {limit:,}.")
