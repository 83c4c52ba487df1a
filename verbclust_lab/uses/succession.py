"""Which verb each sense is of, and which sense takes the place of one that has gone."""

from __future__ import annotations

import numpy as np
import pandas as pd

from verbclust_lab.uses.table import Uses


def _commonest(keys: pd.Categorical, values: pd.Categorical) -> dict[str, str]:
    """Map each key to the value that it has most often."""
    width = len(values.categories)
    pairs, counts = np.unique(
        keys.codes.astype(np.int64) * width + values.codes, return_counts=True
    )
    # In a dict the last wins, so the commonest come last.
    pairs = pairs[np.lexsort((-pairs, counts))]
    return dict(zip(keys.categories[pairs // width], values.categories[pairs % width], strict=True))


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
