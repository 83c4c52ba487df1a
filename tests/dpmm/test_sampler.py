import json
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

import verbclust_lab as vc
from tests.dpmm import exact
from tests.dpmm.tables import planted
from verbclust_lab.clustering.run import start
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.dpmm.rows import log_rising
from verbclust_lab.dpmm.sampler import OtherBasis
from verbclust_lab.dpmm.snapshots import Stored
from verbclust_lab.recipes.table import RECIPES

pytestmark = pytest.mark.slow
BLURRED = planted(total=6)
LINKS = vc.Constraints(must=[("v0", "v1"), ("v1", "v2")], cannot=[("v2", "v3")])
QUICK = {"chains": 2, "burn_in": 10, "draws": 5, "lag": 2}


def restored(data, settings, links, values, arrays):
    stored, sampler = (
        Stored(data.verbs, settings, links, values, arrays),
        start(data, settings, links),
    )
    sampler.resume(stored)
    return sampler


def assert_same(one, other):
    np.testing.assert_array_equal(one.labels, other.labels)
    pd.testing.assert_frame_equal(one.trace, other.trace)


@pytest.mark.parametrize("recipe", RECIPES)
def test_threads_pauses_and_saving_change_no_draw(recipe):
    settings = Settings(recipe, seed=3)
    whole = vc.cluster(BLURRED, recipe, constraints=LINKS, seed=3)
    for threads in (1, 5):
        sampler = start(BLURRED, settings, LINKS)
        sampler.threads = threads
        for sweeps in (1, 7, 103):
            sampler.advance(sweeps)
        values, stored = sampler.snapshot()
        assert_same(sampler.finish(), whole)
    resumed = restored(BLURRED, settings, LINKS, json.loads(json.dumps(values)), stored)
    assert_same(resumed.finish(), whole)
    assert not np.array_equal(whole.labels, vc.cluster(BLURRED, recipe, constraints=LINKS).labels)


def test_a_snapshot_with_labels_out_of_range_is_refused():
    sampler = start(BLURRED, Settings("raw"))
    values, stored = sampler.snapshot()
    stored["labels"][0, 0] = 10**6
    with pytest.raises(ValueError, match="saved state"):
        restored(BLURRED, sampler.schedule, vc.Constraints(), values, stored)


def test_draws_of_other_rows_are_not_added_to():
    sampler = start(BLURRED, Settings("raw"))
    other = vc.VerbData(BLURRED.to_frame() + 1)
    with pytest.raises(OtherBasis):
        restored(other, sampler.schedule, vc.Constraints(), *sampler.snapshot())


def test_a_snapshot_that_breaks_its_links_is_refused():
    sampler = start(BLURRED, Settings("raw"), LINKS)
    for links in (vc.Constraints(cannot=LINKS.must), vc.Constraints(locked=[["v0"]])):
        with pytest.raises(ValueError, match="saved state"):
            restored(BLURRED, sampler.schedule, links, *sampler.snapshot())


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_locked_class_is_a_whole_cluster_of_every_draw(recipe):
    sampler = start(planted(), Settings(recipe, **QUICK), vc.Constraints(locked=[["v5"]]))
    sampler.advance(5)
    sampler.relink(vc.Constraints(locked=[["v0", "v1", "v9"], ["v5"]]))
    for post in (sampler.posterior(), sampler.finish()):
        mates, partition = post.neighbours("v0"), post.partition()
        assert mates[mates > 0].to_dict() == {"v0": 1, "v1": 1, "v9": 1}
        assert set(partition.index[partition == partition["v0"]]) == {"v0", "v1", "v9"}
        assert not {"v0", "v1", "v9", "v5"} & {verb for pair in post.suggest(30) for verb in pair}


def test_every_verb_may_be_locked():
    post = vc.cluster(np.eye(3), "raw", constraints=vc.Constraints(locked=[[0, 2], [1]]))
    assert post.partition().tolist() == [1, 2, 1]
    assert post.suggest() == []


def test_relinking_drops_old_draws_and_keeps_the_new_links_at_once():
    sampler = start(planted(), Settings("raw", **QUICK))
    before = sampler.finish().partition()
    mate = before.index[before == before["v0"]][1]
    stranger = before.index[before != before["v0"]][0]
    sampler.relink(vc.Constraints(must=[("v0", stranger)], cannot=[("v0", mate)]))
    assert sampler.posterior().provisional
    for post in (sampler.posterior(), sampler.finish()):
        assert post.neighbours("v0")[[stranger, mate]].tolist() == [1, 0]
    assert post.labels.shape == (2, 5, 32)
    assert post.phases == [(0, 10), (20, 30)]
    sampler.extend()
    assert sampler.finish().labels.shape == (2, 10, 32)


def test_a_link_leaves_the_clusters_that_it_does_not_touch_as_they_were():
    data = planted(6, 8, total=40)
    sampler = start(data, Settings(**QUICK))
    before = sampler.finish()
    a, b = data.gold.index[data.gold == "0"][:2]
    sampler.relink(vc.Constraints(cannot=[(a, b)]))
    assert sampler.remaining == QUICK["draws"] * QUICK["lag"]
    after, rows = sampler.finish(), [data.row(a), data.row(b)]
    assert after.neighbours(a)[b] == 0 < before.neighbours(a)[b]
    pairs = zip(before.labels.reshape(10, -1), after.labels.reshape(10, -1), strict=True)
    same = [
        exact.canonical(old[far]) == exact.canonical(new[far])
        for old, new in pairs
        for far in [~np.isin(old, old[rows])]
    ]
    assert np.mean(same) >= 0.8
    sampler.relink(vc.Constraints())
    assert sampler.finish().neighbours(a)[b] >= before.neighbours(a)[b] - 0.2


@pytest.mark.parametrize("sweeps", [0, 3, 4])
def test_links_that_change_during_a_revision_all_hold_and_saving_changes_no_draw(sweeps):
    sampler = start(BLURRED, Settings(**QUICK))
    sampler.finish()
    sampler.relink(vc.Constraints(must=LINKS.must, locked=[["v7", "v8"]]))
    sampler.advance(sweeps)
    links = vc.Constraints(LINKS.must, LINKS.cannot, [["v7", "v8"]])
    sampler.relink(links)
    sampler.advance(sweeps)
    resumed = restored(BLURRED, sampler.schedule, links, *sampler.snapshot())
    assert_same(resumed.finish(), sampler.finish())
    Stored(BLURRED.verbs, sampler.schedule, links, *sampler.snapshot())


cells = st.one_of(st.integers(0, 9), st.floats(1e-3, 50), st.sampled_from([0, 0, 0.25, 1e9]))
pairs = st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=4)


@given(arrays(float, (8, 4), elements=cells), pairs, pairs, st.integers(0, 99))
def test_sweeps_keep_the_links_and_report_their_own_log_joint(counts, must, cannot, seed):
    counts[counts.sum(axis=1) == 0, 0] = 1
    group = vc.Constraints(must).closure(list("01234567")).group
    links = vc.Constraints(must, [(a, b) for a, b in cannot if group[a] != group[b]])
    settings = Settings("raw", chains=1, burn_in=10, draws=10, lag=1, seed=seed)
    sampler, states = start(vc.VerbData(counts), settings, links), []
    while sampler.remaining:
        sampler.advance(1)
        states.append(sampler.labels[0])
    post = sampler.posterior()
    np.testing.assert_array_equal(post.labels[0], states[10:])
    for labels, traced in zip(states, post.trace.itertuples(), strict=True):
        assert exact.keeps(labels, links)
        assert traced.n_clusters == len(set(labels))
        expected = exact.log_joint(counts, labels, traced.alpha)
        assert traced.log_joint == pytest.approx(expected, abs=1e-7 + 1e-13 * counts.sum())
    assert exact.keeps(post.partition().to_numpy(), links)


def test_the_search_in_burn_in_finds_better_modes_than_sweeps_alone():
    frames = vc.load_verbs("levin17").select(family="frame")
    ends = []
    for burn_in in (0, 100):
        sampler = start(frames, Settings("raw", chains=6, burn_in=burn_in))
        sampler.restart(np.zeros(len(frames), int))
        sampler.advance(100)
        ends.append(sampler.trace(99)["log_joint"].mean())
    assert ends[1] > ends[0] + 50


@pytest.mark.parametrize("start", [0.1, 999.0, 1000.0, 1e9, 1e15])
def test_log_rising_is_a_sum_of_logs(start):
    expected = math.fsum(math.log(start + step) for step in range(40))
    assert log_rising(start, 40.0) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize(
    ("counts", "clusters"),
    [
        ([[3, 1]], [1]),
        ([[500, 0], [0, 500]], [1, 2]),
        ([[500, 300, 100]] * 2, [1, 1]),
        ([[500, 300, 100] * 20] * 12, [1] * 12),
        ([[1e9, 1e6, 0]] * 3 + [[0, 1e6, 1e9]] * 3, [1, 1, 1, 2, 2, 2]),
    ],
    ids=["one verb", "two unlike", "two alike", "identical rows", "billions"],
)
def test_edge_tables(counts, clusters, recipe):
    post = vc.cluster(counts, recipe)
    assert post.partition().tolist() == clusters
    assert np.isfinite(post.trace.to_numpy()).all()
    assert len(post.suggest(3)) == min(3, math.comb(len(clusters), 2))
    assert post.diagnostics().sentence


def test_there_is_no_cap_on_clusters():
    post = vc.cluster(sparse.eye_array(1500) * 1e5, "raw", **QUICK)
    assert post.partition().nunique() == 1500


def test_a_long_chain_of_must_links():
    links = vc.Constraints(must=[(row, row + 1) for row in range(1999)])
    post = vc.cluster(np.ones((2000, 2)), "raw", constraints=links, **QUICK)
    assert set(post.trace["n_clusters"]) == {1}


@pytest.mark.parametrize(
    "setting",
    [
        {"chains": 0},
        {"chains": 2.5},
        {"chains": 10**6},
        {"burn_in": -1},
        {"burn_in": 10**9},
        {"draws": 0},
        {"lag": 0},
        {"seed": -1},
        {"alpha": 0},
        {"alpha": math.nan},
        {"alpha": math.inf},
        {"alpha": "1"},
        {"alpha_prior": "flat"},
        {"recipe": "best"},
        {"granularity": -3},
        {"granularity": 10, "recipe": "raw"},
        {"constraints": [("v0", "v1")]},
    ],
    ids=str,
)
def test_impossible_settings_are_named(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        vc.cluster(BLURRED, **setting)


def test_sizes_past_the_limits_are_refused():
    with pytest.raises(ValueError, match="50,001 verbs; the limit is 50,000"):
        vc.cluster(np.ones((50_001, 1)))
    with pytest.raises(ValueError, match="labels to keep"):
        vc.cluster(np.ones((5_000, 1)), draws=5_000)
    with pytest.raises(ValueError, match="add up to"):
        vc.cluster([[1e300]], "raw")
