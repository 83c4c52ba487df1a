from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import entropy
from sklearn import metrics

import verbclust_lab as vc
from tests.dpmm.tables import posterior_of
from verbclust_lab.evaluation.measures import breakdown

labelled = st.lists(st.tuples(st.integers(0, 3), st.integers(0, 6)), min_size=1, max_size=25)


@given(labelled)
@pytest.mark.slow
def test_measures_match_scikit_learn(pairs):
    gold, found = map(pd.Series, zip(*pairs, strict=True))
    mutual = metrics.mutual_info_score(gold, found)
    entropies = entropy(gold.value_counts()) + entropy(found.value_counts())
    expected = {
        "clusters": found.nunique(),
        "homogeneity": metrics.homogeneity_score(gold, found),
        "completeness": metrics.completeness_score(gold, found),
        "v_measure": metrics.v_measure_score(gold, found),
        "v_beta": metrics.v_measure_score(gold, found, beta=found.nunique() / gold.nunique()),
        "vi": (entropies - 2 * mutual) / np.log(2),
        "ami": metrics.adjusted_mutual_info_score(gold, found),
        "rand": metrics.rand_score(gold, found),
    }
    assert vc.score(gold, found)[list(expected)].to_dict() == pytest.approx(expected, abs=1e-9)


def test_f_by_hand():
    # Majorities of 3, 1 and 1, of which only the first counts; classes overlap by 3 and 1.
    gold, found = pd.Series(list("aaaabb")), pd.Series([1, 1, 1, 2, 2, 3])
    assert vc.score(gold, found)["f"] == pytest.approx(2 * 0.5 * (4 / 6) / (0.5 + 4 / 6))


def test_f_any_credits_a_verb_that_sits_with_its_second_class():
    gold = {"walk": "go", "stroll": "go", "run": ["cook", "go"], "bake": "cook", "fry": "cook"}
    scores = vc.score(gold, dict(zip(gold, [1, 1, 1, 2, 2], strict=True)))
    assert scores[["f", "f_any"]].tolist() == pytest.approx([0.8, 1])


@given(labelled, st.integers(0, 5))
@pytest.mark.slow
def test_f_any_is_f_until_verbs_have_more_classes_and_then_no_lower(pairs, second):
    gold, found = map(pd.Series, zip(*pairs, strict=True))
    plain = vc.score(gold, found)
    more = vc.score({v: [c, second] if v % 2 else c for v, c in gold.items()}, found)
    assert plain["f_any"] == plain["f"] == more["f"] <= more["f_any"] + 1e-12 <= 1 + 1e-12


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3)), min_size=7, max_size=7))
def test_constrained_rand_counts_the_open_pairs(pairs):
    gold, found = map(pd.Series, zip(*pairs, strict=True))
    links = vc.Constraints(must=[(0, "unscored"), ("unscored", 1), (2, 3)], cannot=[(1, 2)])
    still_open = [(a, b) for a, b in combinations(range(7), 2) if b > 3]
    right = [(gold[a] == gold[b]) == (found[a] == found[b]) for a, b in still_open]
    assert vc.score(gold, found, links)["constrained_rand"] == pytest.approx(np.mean(right))


def test_a_posterior_scores_the_mean_of_its_draws_over_the_gold_verbs():
    gold, draws = {"0": "a", "1": "a", "2": "b"}, [[0, 0, 1, 2], [0, 0, 1, 1], [0, 1, 1, 0]]
    each = pd.DataFrame([vc.score(gold, pd.Series(draw[:3])) for draw in draws])
    np.testing.assert_allclose(vc.score(gold, posterior_of(draws)), each.mean())


def test_a_linked_posterior_scores_the_mean_of_its_draws():
    rng = np.random.default_rng(0)
    gold, draws = pd.Series(rng.integers(3, size=12)), rng.integers(5, size=(8, 12))
    links = vc.Constraints(must=[(0, 1), (1, 2), (5, 6)], cannot=[(2, 5), (7, 9)])
    each = pd.DataFrame([vc.score(gold, pd.Series(draw), links) for draw in draws])
    np.testing.assert_allclose(vc.score(gold, posterior_of(draws), links), each.mean())


@pytest.mark.parametrize(("gold", "message"), [(None, "no gold"), ({"x": "a"}, "No verb has both")])
def test_nothing_to_score(gold, message):
    with pytest.raises(ValueError, match=message):
        vc.score(gold, {"run": 1})


def test_breakdown_by_hand():
    gold, found = pd.Series(list("aaababcaad")), pd.Series([1, 1, 2, 2, 3, 3, 3, 4, 4, 5])
    assert breakdown(gold, found).tolist() == [10, 4, 1, 50, 25, 25]
