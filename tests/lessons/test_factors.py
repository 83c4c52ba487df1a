import numpy as np
import pandas as pd
import pytest

import verbclust_lab as vc
from verbclust_lab.recipes.table import fit


@pytest.mark.slow
def test_the_weights_are_the_rows_that_the_paper_recipe_clusters():
    data = vc.load_verbs("levin17").select(classes=["peer-30.3", "put-9.1", "remove-10.1"])
    weights, factors = vc.lessons.frame_factors(data)
    rows = fit("paper", data).rows.toarray()
    assert np.allclose(weights @ weights.T, rows @ rows.T)
    assert weights.sum().is_monotonic_decreasing
    assert np.allclose(factors.sum(axis=1), 1)
    leading = factors.idxmax(axis=1)
    assert leading[weights.loc["stare"].idxmax()] == "PP(at)"
    assert "NP-PP(from)" in leading[weights.loc["extract"].nlargest(2).index].tolist()


def test_a_table_with_few_frames_is_refused():
    with pytest.raises(ValueError, match="over 35 frames"):
        vc.lessons.frame_factors(pd.DataFrame([[1, 2], [3, 4]]))
