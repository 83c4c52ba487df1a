import numpy as np
import pandas as pd
import pytest

import verbclust_lab as vc


def table(cell=2):
    rows = {"run": [5, 0, 1], "gaze": [0, cell, 0], "<b>x</b>": [1, 1, 0]}
    return pd.DataFrame(list(rows.values()), list(rows), ["NP", "PP(at)", "head:obj=race"])


@pytest.mark.parametrize(
    ("cell", "fault"),
    [(-1, "negative"), (np.nan, "missing"), (np.inf, "infinite"), ("many", "'many', not a number")],
)
def test_a_bad_count_is_placed(cell, fault):
    with pytest.raises(ValueError, match=rf"verb 'gaze', feature 'PP\(at\)' is {fault}"):
        vc.cluster(table(cell))


def test_an_empty_row_and_a_repeated_verb_are_named():
    with pytest.raises(ValueError, match="zero for 'gaze'"):
        vc.VerbData(table(0))
    with pytest.raises(ValueError, match="'run' appears 2 times"):
        vc.VerbData(table(), verbs=["run", "gaze", "run"])


def test_select_by_verb_class_and_family():
    data = vc.VerbData(table(), gold={"run": ["51.3.2", "47.7"], "gaze": "30.3", "absent": "9.1"})
    assert data.gold.to_dict() == {"run": "51.3.2", "gaze": "30.3"}
    assert data.select(["gaze"], classes=["47.7"]).verbs == ["gaze", "run"]
    assert data.select("run", family="frame").to_frame().to_dict() == {"NP": {"run": 5}}
    assert data.select(["<b>x</b>"]).gold is None
    with pytest.raises(ValueError, match="Nearest spellings: gaze"):
        data.select(["gazes"])


def test_names_stay_text_in_a_notebook():
    assert "<b>" not in vc.VerbData(table(), name="<b>", notes=["<b>"])._repr_html_()
