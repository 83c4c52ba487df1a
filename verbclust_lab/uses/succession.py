"""Which verb each sense is of, and which sense takes the place of one that has gone."""

from __future__ import annotations

import pandas as pd

from verbclust_lab.uses.table import Uses


def _commonest(keys: pd.Categorical, values: pd.Categorical) -> dict[str, str]:
    """Map each key to the value that it has most often."""
    counts = pd.Series(values).groupby([keys, values], observed=True).size()
    # In a dict the last wins, so the commonest come last, and of those the first by name.
    return dict(counts[::-1].sort_values(kind="stable").index.tolist())


def verbs_of(uses: Uses) -> dict[str, str]:
    """Map each sense to its verb."""
    return _commonest(uses.column("sense").array, uses.column("verb").array)


def successors(before: Uses, after: Uses) -> dict[str, str]:
    """Map each sense that has gone to the one that now holds most of its uses.

    Uses with no senses count as having one for each verb.
    """
    remaining = verbs_of(after)
    followed = _commonest(before.column("sense").array, after.column("sense").array)
    return {old: new for old, new in followed.items() if old not in remaining}
