"""Chains on threads, with no core left idle."""

from __future__ import annotations

import math
from concurrent.futures import Executor, Future

import numpy as np

from verbclust_lab.dpmm.chain import Chain

Stretch = tuple[np.ndarray, np.ndarray]  # a chain's trace and labels after each of some sweeps


def _after(earlier: Future[Stretch] | None, chain: Chain, sweeps: int) -> Stretch:
    if earlier is None:
        return chain.advance(sweeps)
    (trace, labels), (more_trace, more_labels) = earlier.result(), chain.advance(sweeps)
    return np.concatenate([trace, more_trace]), np.concatenate([labels, more_labels])


def advance_together(
    pool: Executor, threads: int, chains: list[Chain], sweeps: int
) -> list[Stretch]:
    """Advance every chain by this many sweeps.

    Five whole chains on two threads would leave one idle for a third of the time. So the chains
    take turns, in as many parts as share out evenly. The pool starts its tasks in order, so a part
    never waits for one that has not begun.
    """
    parts = 1 if threads >= len(chains) else threads // math.gcd(threads, len(chains))
    latest: list[Future[Stretch] | None] = [None] * len(chains)
    for part in np.array_split(np.arange(sweeps), min(parts, sweeps)):
        pairs = zip(latest, chains, strict=True)
        latest = [pool.submit(_after, earlier, chain, len(part)) for earlier, chain in pairs]
    return [future.result() for future in latest if future]
