from itertools import cycle, islice, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.preprocessing import normalize

import verbclust_lab as vc
from tests.dpmm.tables import planted, posterior_of
from verbclust_lab.dpmm.chain import SWEEPS_PER_VIEW
from verbclust_lab.dpmm.sampler import Sampler
from verbclust_lab.dpmm.settings import Settings
from verbclust_lab.dpmm.summaries.diagnostics import R_HAT_CEILING
from verbclust_lab.recipes.islands import islands
from verbclust_lab.recipes.neighbours import Neighbourhoods


@pytest.mark.parametrize(
    ("sizes", "total"),
    [*product([[30, 30, 4, 4, 4], [100] * 5], [60, 300]), ([200, 12, 3], 300)],
)
def test_small_and_large_classes_are_whole_in_the_partition_and_on_the_cards(sizes, total):
    data = planted(len(sizes), sizes, total=total)
    posterior = vc.cluster(data, chains=2, burn_in=20, draws=20)
    for found in (posterior.partition(), posterior.consensus()):
        assert found.value_counts().tolist() == sizes
        assert vc.score(data.gold, found)["ami"] == pytest.approx(1)


def test_a_gap_does_not_hide_the_classes_inside_it():
    rng = np.random.default_rng(0)
    halves, classes = np.repeat(np.eye(2), 40, axis=0), np.repeat(np.eye(8), 10, axis=0)
    points = normalize(np.hstack([3 * halves, 2 * classes]) + rng.normal(0, 0.05, (80, 10)))
    assert (
        islands(points, np.zeros(len(points))).tolist() == np.arange(0, 80, 10).repeat(10).tolist()
    )


def test_points_with_no_classes_have_no_islands():
    points = normalize(np.random.default_rng(0).normal(size=(300, 12)))
    assert islands(points, np.zeros(len(points))).tolist() == list(range(300))


class TwoViews:
    """Each view holds four verbs firmly in two pairs, and the views pair them differently."""

    prior = 0.1
    views = [sparse.csr_array(np.eye(2)[pairs]) for pairs in ([0, 0, 1, 1], [0, 1, 0, 1])]
    rows = (views[0] + views[1]) / 2


def test_a_chain_turns_to_the_next_view_on_time_however_it_is_paused():
    settings = Settings(
        granularity=200, alpha=1e-6, chains=1, burn_in=0, draws=6, lag=SWEEPS_PER_VIEW
    )
    sampler = Sampler(vc.VerbData(np.ones((4, 1))), settings, features=TwoViews())
    for sweeps in islice(cycle([1, 3, 7]), 12):
        sampler.advance(sweeps)
    draws = sampler.posterior().labels[0]
    assert (draws[:, 0] == draws[:, 1]).tolist() == [True, False] * 3
    assert (draws[:, 0] == draws[:, 2]).tolist() == [False, True] * 3


def test_many_views_are_less_sure_than_one_where_the_counts_are_few():
    data = planted(6, 10, total=6)
    sure = [
        Sampler(data, Settings(chains=2), features=own).finish().sureness().mean()
        for own in (Neighbourhoods(data), Neighbourhoods(data, views=1))
    ]
    assert sure[0] < sure[1] - 0.03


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
