"""The concentration alpha, drawn given the number of clusters by slice sampling (Neal 2003)."""

from __future__ import annotations

import math

import numpy as np

from verbclust_lab.dpmm.rows import log_rising
from verbclust_lab.jit import routine

# Both priors have shape 1 and scale 1, so the density of log alpha is a exp(-a), where a is alpha
# raised to this power. The power 0 stands for a fixed alpha.
ALPHA_PRIORS = {"inverse-gamma": -1, "gamma": 1}
FIXED = 0


@routine
def _log_density(log_alpha: float, clusters: int, verbs: int, power: int) -> float:
    prior = power * log_alpha - math.exp(power * log_alpha)
    return prior + clusters * log_alpha - log_rising(math.exp(log_alpha), float(verbs))


@routine
def draw_alpha(
    alpha: float, clusters: int, verbs: int, power: int, rng: np.random.Generator
) -> float:
    """Take one slice-sampling step on log alpha."""
    current = math.log(alpha)
    level = _log_density(current, clusters, verbs, power) + math.log1p(-rng.random())
    low = current - rng.random()
    high = low + 1.0
    while _log_density(low, clusters, verbs, power) > level:
        low -= 1.0
    while _log_density(high, clusters, verbs, power) > level:
        high += 1.0
    while True:
        proposed = low + rng.random() * (high - low)
        if _log_density(proposed, clusters, verbs, power) >= level:
            return math.exp(proposed)
        if proposed < current:
            low = proposed
        else:
            high = proposed
