"""A sampler's stored state, checked and read without fitting its recipe again."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from verbclust_lab.constraints import Constraints
from verbclust_lab.dpmm.chain import TRACED
from verbclust_lab.dpmm.revision import Revision
from verbclust_lab.dpmm.schedule import Schedule
from verbclust_lab.dpmm.summaries.posterior import Posterior

Arrays = dict[str, np.ndarray]  # labels (chain, verb), draws (chain, draw, verb) and trace


def trace_table(traces: np.ndarray, since: int = 0) -> pd.DataFrame:
    """Lay out traces of shape (chain, sweep, TRACED), from a sweep on, with a row for each."""
    values = traces[:, since:]
    chain, sweep = np.indices(values.shape[:2]).reshape(2, -1)
    alpha, clusters, joint = values.reshape(-1, len(TRACED)).T
    traced = dict(zip(TRACED, (alpha, clusters.astype(int), joint), strict=True))
    return pd.DataFrame({"chain": chain, "sweep": sweep + since + 1, **traced})


def posterior_of(
    verbs: Sequence[str],
    links: Constraints,
    phases: Sequence[tuple[int, int]],
    arrays: Arrays,
    values: dict[str, Any],
) -> Posterior:
    """Return the draws, or the chains' present clusters if there are none yet."""
    provisional = arrays["draws"].shape[1] == 0
    labels = arrays["labels"][:, None] if provisional else arrays["draws"]
    found: dict[str, Any] = {
        "beats_chance": bool(values["beats_chance"]),
        "pooled": int(values["pooled"]),
    }
    trace = trace_table(arrays["trace"])
    return Posterior(verbs, labels, trace, links, phases, provisional, **found)


class Stored:
    """What ``Sampler.snapshot`` returned.

    The kernels trust their indices, so nothing reaches them from a file but through this check.
    """

    def __init__(
        self,
        verbs: Sequence[str],
        schedule: Schedule,
        constraints: Constraints,
        values: dict[str, Any],
        arrays: Arrays,
    ) -> None:
        self._verbs, self._constraints = verbs, constraints
        self._values, self._arrays = values, arrays
        self.phases = [(int(start), int(end)) for start, end in values["phases"]]
        self.wanted = int(values["wanted_draws"])
        self.revision = None
        if "earlier" in arrays:
            self.revision = Revision(arrays["earlier"], arrays["touched"].astype(bool))
        if not (self._is_well_formed(schedule) and self._keeps_links()):
            raise ValueError("The sampler's saved state does not fit its verbs and settings.")
        for state in values["generators"]:
            np.random.default_rng().bit_generator.state = state
        self.sweep = arrays["trace"].shape[1]
        self.remaining = max(0, self.phases[-1][1] + self.wanted * schedule.lag - self.sweep)

    def _is_well_formed(self, schedule: Schedule) -> bool:
        labels, draws, trace = (self._arrays[name] for name in ("labels", "draws", "trace"))
        verbs, chains, alphas = len(self._verbs), schedule.chains, self._values["alphas"]
        earlier, touched = self.revision or (draws, np.zeros(verbs))
        labelled = labels, draws, earlier
        return bool(
            labels.shape == (chains, verbs) == draws.shape[::2] == earlier.shape[::2]
            and touched.shape == (verbs,)
            and trace.shape[::2] == (chains, len(TRACED))
            and draws.ndim == earlier.ndim == trace.ndim == 3
            and trace.dtype.kind == "f"
            and np.isfinite(trace).all()
            and all(a.dtype.kind == "i" and np.all((a >= 0) & (a < verbs)) for a in labelled)
            and len(alphas) == len(self._values["generators"]) == chains
            and all(1e-100 <= alpha <= 1e100 for alpha in alphas)
            and self.phases
            and all(0 <= start <= min(end, trace.shape[1]) for start, end in self.phases)
            and draws.shape[1] == max(0, trace.shape[1] - self.phases[-1][1]) // schedule.lag
            and draws.shape[1] <= self.wanted
        )

    def _keeps_links(self) -> bool:
        links = self._constraints.closure(self._verbs)
        first = np.unique(links.group, return_index=True)[1]
        one, other = links.apart.nonzero()
        for labels in (self._arrays["labels"], self._arrays["draws"]):
            grouped = labels[..., first]
            alone = (
                np.all((grouped == grouped[..., [group]]).sum(axis=-1) == 1)
                for group in links.locked
            )
            together = np.array_equal(grouped[..., links.group], labels)
            if not (together and all(alone)) or np.any(grouped[..., one] == grouped[..., other]):
                return False
        return True

    def posterior(self) -> Posterior:
        """Return the draws as they were saved."""
        return posterior_of(self._verbs, self._constraints, self.phases, self._arrays, self._values)

    def snapshot(self) -> tuple[dict[str, Any], Arrays]:
        """Return the state unchanged, to be saved again."""
        return self._values, self._arrays
