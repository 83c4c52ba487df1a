"""Sets of VerbNet classes from ``novels``: some to choose settings on, others only to report on.

class_sets.csv fixes their verbs, so that figures stay comparable when the counts are rebuilt. It
was made by this rule. The classes outside levin17 with at least eight members were sorted by name
and dealt alternately to the two pools, so the pools share no class. Each set took classes from one
pool in a seeded random order, and their verbs by the rule of levin17.
"""

from pathlib import Path

import pandas as pd

import verbclust_lab as vc


def class_sets(novels: vc.VerbData, pool: str) -> dict[str, vc.VerbData]:
    """Return the sets of the pool "tuning" or "held-out", named as classes x verbs."""
    listed = pd.read_csv(Path(__file__).with_suffix(".csv"), index_col="verb")
    return {
        str(name): vc.read_verbs(novels.select(rows.index), gold=rows["class"])
        for name, rows in listed[listed["pool"] == pool].groupby("set", sort=False)
    }
