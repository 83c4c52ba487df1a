import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial import KDTree

from tests.analysis.tiny import analysis
from tests.dpmm.tables import posterior_of
from verbclust_lab.dpmm.summaries import layout
from verbclust_lab.dpmm.summaries.branches import branches

pytestmark = pytest.mark.slow
DRAWS = st.integers(1, 12).flatmap(
    lambda n: st.lists(st.lists(st.integers(0, 3), min_size=n, max_size=n), min_size=2, max_size=5)
)


def paired_classes():
    """Twenty classes of ten verbs. Each joins its twin in a fifth of the draws."""
    classes = np.arange(200) // 10
    return np.array([classes // 2 if draw < 4 else classes for draw in range(20)])


def nearest(places, count):
    return KDTree(places).query(places, count + 1)[1][:, 1:]


@pytest.mark.parametrize("arranged", [400, 19])
def test_a_verb_lies_among_its_cluster_and_a_cluster_near_its_twin(arranged, monkeypatch):
    monkeypatch.setattr(layout, "MAX_ARRANGED", arranged)
    places = posterior_of(paired_classes()).map()
    classes = np.arange(200) // 10
    assert (classes[nearest(places, 3)] == classes[:, None]).all()
    centres = places.groupby(classes).mean().to_numpy()
    apart = np.linalg.norm(centres[:, None] - centres, axis=-1)
    assert np.diag(apart, 1)[::2].mean() < apart.mean() / 2


def test_a_verb_that_wavers_lies_towards_its_other_company():
    draws = paired_classes()
    draws[12:, 0] = 7
    places = posterior_of(draws).map().to_numpy()
    assert np.linalg.norm(places[:10] - places[70:80].mean(axis=0), axis=1).argmin() == 0


def test_only_the_verb_that_changed_cluster_moves():
    draws = paired_classes()
    before = posterior_of(draws)
    was = before.map()
    draws[:, 0] = draws[:, 199]
    after = posterior_of(draws)
    after.atlas = before.atlas
    moved = np.linalg.norm(after.map() - was, axis=1)
    assert moved[0] > 3 and moved[1:].max() < 0.5
    assert (nearest(after.map(), 3)[0] >= 190).all()
    assert before.map().equals(was)


def test_an_analysis_continues_its_map_after_a_link():
    study = analysis()
    was = study.posterior().map()
    study.must_link("glance", "say")
    moved = np.hypot(*(study.posterior().map() - was).to_numpy().T)
    assert np.median(moved) < 0.5 < 3 < moved.max()


@given(DRAWS)
def test_no_two_verbs_share_a_place_in_a_first_map_or_a_later_one(draws):
    first, later = posterior_of(draws[1:]), posterior_of(draws[:1])
    later.atlas = first.atlas
    for places in (first.map(), later.map()):
        assert np.isfinite(places).all(axis=None)
        assert not KDTree(places).query_pairs(0.05)


@given(DRAWS)
def test_the_pruned_tree_has_each_cluster_once_whether_or_not_it_is_a_branch(draws):
    clusters = pd.Series(draws[0]).replace(3, np.nan)
    found = branches(posterior_of(draws[1:]).tree(), clusters)
    leaves = [(branch.cluster, branch.size) for branch in found if not branch.children]
    assert sorted(leaves) == sorted(clusters.value_counts().items())
    for at, branch in enumerate(found):
        below = [found[child] for child in branch.children]
        assert not below or branch.size == sum(child.size for child in below)
        assert all(child < at for child in branch.children)
        assert all(child.probability >= branch.probability for child in below)
