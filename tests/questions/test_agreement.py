import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_mutual_info_score, cohen_kappa_score

import verbclust_lab as vc


def judged(labels, prefix=""):
    return {f"v{at}": f"{prefix}{label}" for at, label in enumerate(labels)}


def test_classes_of_the_same_names_give_cohens_kappa():
    rng = np.random.default_rng(0)
    one = rng.integers(5, size=80)
    other = np.where(rng.random(80) < 0.7, one, rng.integers(6, size=80))
    found = vc.agreement(judged(one), judged(other))
    assert found.kappa == pytest.approx(cohen_kappa_score(one, other))
    assert found.ami == pytest.approx(adjusted_mutual_info_score(one, other))
    assert found.disagreements["verb"].tolist() == [f"v{at}" for at in np.flatnonzero(one != other)]


def test_other_names_cost_nothing_and_pairing_them_off_gains_nothing():
    rng = np.random.default_rng(0)
    one = rng.integers(8, size=40)
    same = vc.agreement(judged(one), judged(one, "class "))
    assert (same.kappa, same.ami, len(same.disagreements)) == (1, pytest.approx(1), 0)
    by_luck = [vc.agreement(judged(one), judged(rng.permutation(one), "c")) for _ in range(20)]
    assert abs(np.mean([each.kappa for each in by_luck])) < 0.03


def test_any_of_a_verbs_classes_can_agree():
    found = vc.agreement({"a": "x", "b": "y", "c": "y"}, {"a": "x", "b": ["x", "y"], "c": "y"})
    assert found.kappa == 1 and found.disagreements.empty


def test_nothing_in_common_is_said():
    with pytest.raises(ValueError, match="nothing to compare"):
        vc.agreement({"a": "x"}, {"b": "x"})


def test_clusters_that_are_only_numbered_otherwise_agree():
    found = vc.agreement(pd.Series(judged([1, 1, 2, 2, 3])), judged([2, 2, 3, 3, 1]))
    assert found.kappa == 1 and found.disagreements.empty


def test_kappa_does_not_depend_on_who_comes_first():
    one, other = judged("aaabbbbccc"), judged("xxyyyyzzzx")
    assert vc.agreement(one, other).kappa == vc.agreement(dict(reversed(other.items())), one).kappa


@pytest.mark.parametrize(
    ("bare", "listed"),
    [
        ("accorgere", ["Accorgersi", "accorger(si)", "accorgersene", "ACCORGERE "]),
        ("souvenir", ["Se souvenir", "(se) souvenir", "souvenir, se", "s’en souvenir"]),
    ],
)
def test_a_key_may_spell_its_verbs_as_a_dictionary_does(bare, listed):
    table = vc.VerbData([[1], [2]], verbs=[bare, "b"], gold={bare: "x", "b": "y"})
    for verb in listed:
        assert vc.agreement({verb: "x", "b": "y"}, table).classes.items == 2
