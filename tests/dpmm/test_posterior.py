from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from arviz_stats import rhat
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse.csgraph import connected_components

import verbclust_lab as vc
from tests.dpmm import exact
from tests.dpmm.tables import planted, posterior_of
from verbclust_lab.dpmm.summaries.diagnostics import R_HAT_CEILING, diagnose

pytestmark = pytest.mark.slow
draws = arrays(int, (10, 7), elements=st.integers(0, 4), fill=st.nothing())
thresholds = st.sampled_from([0, 0.1, 0.25, 0.3, 0.5, 0.7, 0.95, 1])


def shares(labels):
    return (labels[:, :, None] == labels[:, None, :]).mean(axis=0)


@given(draws, thresholds, thresholds)
def test_consensus_equals_components_of_the_whole_matrix(labels, prob_link, prob_single):
    post, matrix = posterior_of(labels), shares(labels)
    np.testing.assert_array_equal(post.link_probabilities(), matrix)
    np.fill_diagonal(matrix, 0)
    linked = (matrix > prob_link) | (matrix == 1)
    covered = linked.any(axis=1) | ~((matrix > prob_single) | (matrix == 1)).any(axis=1)
    found = post.consensus(prob_link, prob_single)
    assert found.index.tolist() == [str(verb) for verb in np.flatnonzero(covered)]
    assert exact.canonical(found) == exact.canonical(connected_components(linked)[1][covered])
    counted = post.coverage([prob_link], prob_single).iloc[0]
    assert counted["verbs"] == covered.sum()
    assert counted["clusters"] + counted["singletons"] == found.nunique()


@given(draws)
def test_suggestions_cover_the_open_pairs(labels):
    links = vc.Constraints(must=[(0, 1), (1, 2), (3, 4)], cannot=[(2, 3)])
    pairs = [(int(a), int(b)) for a, b in posterior_of(labels, links).suggest(99)]
    assert sorted(pairs) == [pair for pair in combinations(range(7), 2) if pair[1] > 4]


def test_a_batch_does_not_ask_one_question_twice():
    # Whether {0, 1} joins {2, 3} is one question, and whether 4 joins 5 another.
    labels = [[0, 0, n % 2, n % 2, 2, 2 + (n % 5 < 2)] for n in range(100)]
    assert sorted(posterior_of(labels).suggest(2)) == [("0", "2"), ("4", "5")]


def test_bad_arguments_are_named():
    post = posterior_of([[0] * 5001])
    for call, message in [
        (lambda: post.consensus(1.5), "prob_link"),
        (lambda: post.consensus(0.5, np.nan), "prob_single"),
        (lambda: post.suggest(-1), "n must"),
        (lambda: post.neighbours("x"), "Unknown verb 'x'"),
        (post.link_probabilities, "limit of 5,000"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()


def test_diagnostics_agree_with_arviz_and_notice_a_stuck_chain():
    post = vc.cluster(planted(total=5), "raw", draws=100)
    report = post.diagnostics()
    assert report.converged
    assert report.table.loc["alpha", "r_hat"] == pytest.approx(
        float(rhat(post.to_arviz())["alpha"])
    )
    stuck = post.trace.assign(log_joint=post.trace["log_joint"] + 99 * (post.trace["chain"] == 0))
    assert "disagree on the log joint" in diagnose(stuck, post.labels).sentence
    other = np.random.default_rng(0).integers(4, size=(5, 1, 32)).repeat(3, axis=1)
    assert "disagree on the clusters" in diagnose(post.trace.query("sweep > 100"), other).sentence


def test_clusters_are_numbered_from_the_largest():
    expected = pd.Series([2, 1, 1, 3], pd.Index(list("0123"), name="verb"), name="cluster")
    pd.testing.assert_series_equal(posterior_of([[0, 1, 1, 2]]).partition(), expected)


@given(st.lists(st.lists(st.integers(0, 2), min_size=6, max_size=6), min_size=1, max_size=5))
def test_sureness_is_the_mean_link_with_a_verbs_cluster(draws):
    posterior = posterior_of([np.unique(draw, return_inverse=True)[1] for draw in draws])
    found, links = posterior.partition(), posterior.link_probabilities()
    for row, verb in enumerate(posterior.verbs):
        mates = found.index[found == found[verb]].drop(verb)
        alone = np.mean([draw.count(draw[row]) == 1 for draw in draws])
        expected = links.loc[verb, mates].mean() if len(mates) else alone
        assert posterior.sureness()[verb] == pytest.approx(expected)


def test_chains_that_stand_still_apart_have_a_readable_r_hat():
    posterior = vc.cluster(planted(), chains=2, burn_in=0, draws=10, lag=2)
    posterior.trace["n_clusters"] = 4 + posterior.trace["chain"]
    found = posterior.diagnostics()
    assert found.table["r_hat"].max() == R_HAT_CEILING
    assert "R-hat 10 or more" in found.sentence


def test_a_verb_that_wavers_is_set_against_the_surest_member_of_its_other_cluster():
    # 8 is with 0 to 3 in 60% of the draws, and else with 4 to 7, of which only 6 never strays.
    draws = np.tile([0] * 4 + [1] * 4 + [0], (100, 1))
    draws[:40, 8], draws[50:60, 4], draws[60:70, 5], draws[70:80, 7] = 1, 2, 2, 2
    assert posterior_of(draws).suggest(1) == [("6", "8")]
    draws[:, 7] = draws[:, 5]
    assert posterior_of(draws, vc.Constraints([(5, 7)])).suggest(1) == [("5", "8")]
