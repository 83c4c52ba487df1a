import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

import verbclust_lab as vc
from tests.dpmm import exact
from tests.dpmm.tables import posterior_of

pytestmark = pytest.mark.slow
LINKS = vc.Constraints(must=[(0, 1)], cannot=[(1, 2), (3, 4)], locked=[[5]])
ALLOWED = [z for z in exact.partitions(6) if exact.keeps(z, LINKS)]


@pytest.mark.parametrize("seed", range(3))
def test_the_tree_is_average_linkage(seed):
    rng = np.random.default_rng(seed)
    draws = np.where(
        rng.random((499, 12)) < 0.7, np.arange(12) // 3, rng.integers(4, size=(499, 12))
    )
    post = posterior_of(draws)
    expected = hierarchy.linkage(squareform(1 - post.link_probabilities()), "average")
    np.testing.assert_allclose(*map(hierarchy.cophenet, (post.tree(), expected)), atol=2e-3)


@given(st.lists(st.sampled_from(ALLOWED), min_size=1, max_size=6))
def test_every_cut_has_its_number_of_clusters_and_keeps_the_links(draws):
    post = posterior_of(draws, LINKS)
    tree = post.tree()
    assert hierarchy.is_valid_linkage(tree)
    assert hierarchy.is_monotonic(tree)
    assert exact.canonical(post.partition()) in ALLOWED
    for n in (3, 4, 5):
        found = exact.canonical(post.partition(n))
        assert len(set(found)) == n
        assert found in ALLOWED
        assert found == exact.canonical(hierarchy.fcluster(tree, n, "maxclust"))


def test_two_clusters_are_found_where_the_likeliest_merge_would_leave_three():
    links = vc.Constraints(cannot=[(0, 1), (1, 2), (2, 3)])
    post = posterior_of([[0, 1, 2, 0, 1]], links)
    assert post.levels() == range(3, 6)
    assert exact.canonical(post.partition(2)) == (0, 1, 0, 1, 1)


def test_a_verb_that_wavers_joins_its_likeliest_class_and_one_that_is_alone_stays_so():
    classes = np.arange(18) // 3
    post = posterior_of([[*classes, visit % 6, 6] for visit in (0, 1, 2, 3, 4, 5, 6, 8, 14, 3, 1)])
    found = post.partition()
    assert found["18"] == found["6"]
    assert post.sureness()["18"] == pytest.approx(3 / 11)
    assert found.value_counts()[found["19"]] == 1
    post = posterior_of([[*classes, visit % 6] for visit in range(13)])
    assert post.partition()["18"] == post.partition(6)["18"] == post.partition()["0"]


@pytest.mark.parametrize("seed", range(3))
def test_with_no_number_the_tree_is_cut_where_the_clusters_stand_out_most(seed):
    rng = np.random.default_rng(seed)
    classes = np.arange(24) // 4
    joined = rng.integers(6, size=(300, 6))
    draws = np.where(rng.random((300, 6)) < 0.25, joined, np.arange(6) // [1, 2, 3][seed])[
        :, classes
    ]
    post = posterior_of(draws)
    linked = post.link_probabilities().to_numpy()

    def standing(n):
        labels = post.partition(n).to_numpy()
        members = [labels == label for label in set(labels)]
        means = np.array([[linked[a][:, b].mean() for a in members] for b in members])
        nearest = (means - np.eye(n)).max(axis=1).clip(0)
        return post.sureness(n).sum() - nearest @ np.sum(members, axis=1)

    assert post.partition().nunique() == max(range(1, 7), key=standing) == [6, 3, 2][seed]


@pytest.mark.parametrize(
    ("n", "message"),
    [
        (0, "from 1 to 6"),
        (2.5, "whole"),
        (True, "whole"),
        (6, "at most 5"),
        (2, "3 clusters apart"),
    ],
)
def test_a_number_of_clusters_that_cannot_be_is_refused(n, message):
    with pytest.raises(ValueError, match=message):
        posterior_of(ALLOWED[:1], LINKS).partition(n)
