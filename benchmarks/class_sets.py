"""Sets of VerbNet classes from ``novels``: some to choose settings on, others only to report on.

The classes outside levin17 with at least eight members are sorted by name and dealt alternately
to the two pools, so the pools share no class. Each set takes classes from one pool in a seeded
random order, passing over those with too few verbs left.
"""

from collections import Counter

import numpy as np

import verbclust_lab as vc
from verbclust_lab.evaluation.class_sets import LEVIN17, class_set

# Classes, and verbs in each.
SHAPES = [(4, 8), (6, 12), (8, 15), (12, 8), (17, 12), (30, 7)]


def class_sets(novels: vc.VerbData, pool: str) -> dict[str, vc.VerbData]:
    """Return a set of each shape from the pool "tuning" or "held-out"."""
    members = Counter(name for names in novels.classes.values() for name in names)
    usable = sorted(c for c, n in members.items() if n >= 8 and c.split("-")[1] not in LEVIN17)
    names = usable[("tuning", "held-out").index(pool) :: 2]
    sets = {}
    for seed, (classes, size) in enumerate(SHAPES):
        chosen: list[str] = []
        for name in np.random.default_rng(seed).permutation(names):
            if len(chosen) < classes and members[name] >= size:
                try:
                    data = class_set(novels, [*chosen, name], size)
                except ValueError:
                    continue
                chosen.append(name)
        sets[f"{len(chosen)}x{size}"] = data
    return sets
