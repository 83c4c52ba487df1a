"""The paper's NMF, opened up to be read."""

import pandas as pd

from verbclust_lab.recipes.paper import DIMENSIONS, FrameFactors
from verbclust_lab.recipes.table import fit
from verbclust_lab.verbdata import VerbData, as_verb_data


def frame_factors(data: VerbData | pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the "paper" recipe's two tables of shares: verbs by factors, and factors by frames.

    The first holds the rows that the recipe clusters, before they are scaled to the granularity.
    Factors are numbered from 1, the most used first.

    >>> verbs, factors = vc.lessons.frame_factors(vc.load_verbs("levin17"))
    >>> len(verbs)
    204
    """
    data = as_verb_data(data)
    fitted = fit("paper", data)
    if not isinstance(fitted, FrameFactors) or fitted.nmf is None:
        raise ValueError(f"NMF has nothing to reduce: the table needs over {DIMENSIONS} frames.")
    weights = pd.DataFrame(fitted.rows.toarray(), pd.Index(data.verbs, name="verb"))
    frames = pd.Index(data.features, name="frame")[fitted.columns]
    factors = pd.DataFrame(fitted.nmf.components_, columns=frames)
    use = weights.sum().sort_values(ascending=False, kind="stable")
    order = use.index[use > 0]
    numbers = pd.RangeIndex(1, len(order) + 1, name="factor")
    factors = factors.loc[order].set_axis(numbers)
    return weights[order].set_axis(numbers, axis=1), factors.div(factors.sum(axis=1), axis=0)
