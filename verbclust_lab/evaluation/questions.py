"""Links that the gold standard gives, in place of a linguist."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from verbclust_lab.constraints import Constraints, Pair


def answered(gold: pd.Series, pairs: Iterable[Pair]) -> Constraints:
    """Make a must-link of each pair from one gold class, and a cannot-link of each other."""
    must: list[Pair] = []
    cannot: list[Pair] = []
    for a, b in pairs:
        (must if gold[a] == gold[b] else cannot).append((a, b))
    return Constraints(must, cannot)


def random_pairs(
    gold: pd.Series, count: int, rng: np.random.Generator, same: bool | None = None
) -> list[Pair]:
    """Draw distinct pairs uniformly: from one class, from two, or with None from all pairs."""
    classes, verbs = pd.factorize(gold)[0], gold.index.tolist()
    sizes = np.bincount(classes)
    within, every = (sizes * (sizes - 1)).sum() // 2, len(verbs) * (len(verbs) - 1) // 2
    available = every if same is None else within if same else every - within
    if count > available:
        kind = "pairs" if same is None else "must-links" if same else "cannot-links"
        raise ValueError(f"The gold classes allow only {available:,} {kind}, not {count:,}.")
    chosen: dict[Pair, None] = {}
    while len(chosen) < count:
        one, other = np.sort(rng.integers(len(verbs), size=(2, 4096)), axis=0)
        wanted = (one != other) & (same is None or (classes[one] == classes[other]) == same)
        chosen.update({(verbs[a], verbs[b]): None for a, b in np.c_[one, other][wanted]})
    return list(chosen)[:count]


def random_links(gold: pd.Series, kind: str, count: int, rng: np.random.Generator) -> Constraints:
    """Draw "must", "cannot" or, half of each, "mixed" links, as in section 7 of the paper."""
    must = {"must": count, "cannot": 0, "mixed": count // 2}[kind]
    return Constraints(
        random_pairs(gold, must, rng, True), random_pairs(gold, count - must, rng, False)
    )
