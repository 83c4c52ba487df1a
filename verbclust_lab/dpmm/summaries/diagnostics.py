"""Whether there are classes and the chains agree on them, in numbers and in a sentence."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice

import numpy as np
import pandas as pd
from scipy.special import fdtri

from verbclust_lab.dpmm.chain import SWEEPS_PER_TURN, TRACED

MAX_R_HAT = 1.1
# Chains that each stand still at different values have an infinite R-hat. It is cut off here.
R_HAT_CEILING = 10.0
FEWEST_SWEEPS = 8
COMPARED = 20  # pairs of draws
FALSE_ALARMS = 0.01  # the chance that resamples alone raise R-hat at all
NO_CLASSES = (
    "No classes: these verbs group no better than verbs drawn from one distribution. "
    "Try more text, only the commoner verbs, or other evidence."
)
NOTHING_FIRM = (
    "No two verbs are surely together, so the partition is only a guess. "
    "Try more text, or only the commoner verbs."
)
_WORDS = {"alpha": "alpha", "n_clusters": "the number of clusters", "log_joint": "the log joint"}


@dataclass(frozen=True, repr=False)
class Diagnostics:
    """How well the chains have mixed since burn-in.

    Attributes
    ----------
    table
        R-hat and bulk effective sample size of each traced quantity. They are
        missing for a quantity that never changed. R-hat is cut off at 10.
    agreement
        The mean adjusted Rand index between draws of different chains.
    converged
        Whether every R-hat is at most 1.1, and the chains agree with each other nearly as well
        as each agrees with itself.
    sentence
        The verdict in plain words.
    beats_chance
        Whether the verbs fall into closer groups than verbs drawn from one distribution do.
    firm
        Whether any two verbs are together often enough for the usual consensus.
    """

    table: pd.DataFrame
    agreement: float
    converged: bool
    sentence: str
    beats_chance: bool = True
    firm: bool = True

    def __repr__(self) -> str:
        return f"{self.sentence}\n{self.table.round(2)}"


def by_chain(trace: pd.DataFrame, quantity: str) -> np.ndarray:
    """Return a traced quantity with shape (chain, sweep)."""
    return trace.pivot(index="chain", columns="sweep", values=quantity).to_numpy()


def diagnose(
    trace: pd.DataFrame,
    labels: np.ndarray,
    beats_chance: bool = True,
    firm: bool = True,
    pooled: int = 0,
) -> Diagnostics:
    """Judge the sweeps after burn-in, and the draws of shape (chain, draw, verb)."""
    found = replace(_of_chains(trace, labels, pooled), beats_chance=beats_chance, firm=firm)
    if not beats_chance:
        return replace(found, sentence=NO_CLASSES)
    return replace(found, sentence=NOTHING_FIRM) if found.converged and not firm else found


def _of_chains(trace: pd.DataFrame, labels: np.ndarray, pooled: int) -> Diagnostics:
    from arviz_stats.base import array_stats

    table = pd.DataFrame(np.nan, index=list(TRACED), columns=["r_hat", "ess"])
    chains, draws, _ = labels.shape
    latest = range(draws)[::-1]
    between = (pair for at in latest for pair in combinations(labels[:, at], 2))
    agreement = _mean_rand(between)
    if len(trace) < FEWEST_SWEEPS * chains:
        return Diagnostics(table, agreement, False, "Too few sweeps after burn-in to judge yet.")
    for quantity in TRACED:
        values = by_chain(trace, quantity).astype(float)
        if not np.allclose(values, values[0, 0], rtol=1e-12, atol=0):
            with np.errstate(all="ignore"):
                table.loc[quantity, "ess"] = float(array_stats.ess(values))
                if chains > 1:
                    r_hat = _pooled_r_hat(values) if pooled else float(array_stats.rhat(values))
                    table.loc[quantity, "r_hat"] = min(r_hat, R_HAT_CEILING)
    if chains == 1:
        return Diagnostics(table, agreement, False, "One chain cannot show convergence: run more.")
    within = _mean_rand((own[at], own[at - draws // 2]) for at in latest for own in labels)
    advice = (
        "Some links may reflect where a chain got stuck: "
        "run longer, or try another recipe or a lower granularity."
    )
    if table["r_hat"].max() > MAX_R_HAT:
        worst = table["r_hat"].idxmax()
        r_hat = table["r_hat"].max()
        shown = f"{r_hat:.2f}" if r_hat < R_HAT_CEILING else f"{R_HAT_CEILING:.0f} or more"
        fault = f"on {_WORDS[worst]} (R-hat {shown})"
    elif draws > 1 and labels.shape[2] >= 30 and within - agreement > 0.15:
        fault = f"on the clusters (ARI {agreement:.2f} between chains, {within:.2f} within one)"
    else:
        caveat = " as well as their draws do: the clusters are uncertain" if agreement < 0.5 else ""
        return Diagnostics(table, agreement, True, f"The chains agree{caveat}.")
    return Diagnostics(table, agreement, False, f"The chains disagree {fault}. {advice}")


def _pooled_r_hat(values: np.ndarray) -> float:
    """Leave out as much of the chains' difference as their meeting other resamples could explain.

    That is the F test's bound, with each turn on a resample as one observation.
    """
    chains, turns = len(values), max(2, values.shape[1] // SWEEPS_PER_TURN)
    means = np.array([turn.mean(axis=1) for turn in np.array_split(values, turns, axis=1)])
    bound = fdtri(chains - 1, chains * (turns - 1), 1 - FALSE_ALARMS)
    explained = bound * means.var(axis=0, ddof=1).mean() / turns
    between = max(values.mean(axis=1).var(ddof=1) - explained, 0)
    return float(np.sqrt(1 + between / values.var(axis=1).mean()))


def _mean_rand(pairs: Iterable[Sequence[np.ndarray]]) -> float:
    found = [adjusted_rand(*pair) for pair in islice(pairs, COMPARED)]
    return float(np.mean(found)) if found else np.nan


def adjusted_rand(one: np.ndarray, other: np.ndarray) -> float:
    """The adjusted Rand index of two partitions."""
    from sklearn.metrics import adjusted_rand_score

    return adjusted_rand_score(one, other)
