import os

import joblib
import numpy as np
import pandas as pd
import pytest

import verbclust_lab as vc
from tests.dpmm.tables import planted, posterior_of
from verbclust_lab.charts.images import chart_bytes
from verbclust_lab.evaluation.questions import random_links

pytestmark = pytest.mark.slow

CLEAR, BLURRED = planted(), planted(total=5)
GRID = {"links": [0, 20], "repeats": 2, "progress": False}


def test_table1_finds_planted_classes_and_chance_at_zero():
    table = vc.experiments.table1(CLEAR, progress=False)
    # The published rows were typed in: their V-measures must follow from their h, c and |K|.
    for row in table.loc["published"].itertuples():
        h, c, beta = row.homogeneity, row.completeness, row.clusters / 17
        assert row.v_measure == pytest.approx(2 * h * c / (h + c), abs=1e-3)
        assert row.v_beta == pytest.approx((1 + beta) * h * c / (beta * h + c), abs=1e-3)
    ami = table.loc["ours", "ami"]
    assert (ami.filter(regex="partition|told") > 0.9).sum() == 4
    assert (ami.filter(regex="random|singletons").abs() < 0.1).sum() == 2


def test_table2_counts_pure_clusters():
    table = vc.experiments.table2(CLEAR, recipe="raw", progress=False)
    assert table.loc[("ours", 0.85, 0.15)].tolist() == [32, 4, 0, 100, 0, 0]


def test_table2_reads_our_draws_at_each_published_pair_of_thresholds():
    table = vc.experiments.table2(BLURRED, recipe="raw", progress=False)
    posterior = vc.cluster(BLURRED.select(), "raw")
    covered = [len(posterior.consensus(*pair)) for pair in table.loc["published"].index]
    assert table["verbs"].xs("ours").tolist() == covered
    assert covered[0] < covered[-1]


@pytest.mark.parametrize(("kind", "must"), [("must", 30), ("cannot", 0), ("mixed", 15)])
def test_random_links_agree_with_the_gold_classes(kind, must):
    gold = CLEAR.gold
    links = random_links(gold, kind, 30, np.random.default_rng(0))
    assert (len(links.must), len(links)) == (must, 30)
    assert all(gold[a] == gold[b] for a, b in links.must)
    assert all(gold[a] != gold[b] for a, b in links.cannot)


def test_table3_improves_with_must_links_and_draws():
    runs = vc.experiments.table3(BLURRED, recipe="raw", **GRID)
    assert len(runs) == 3 * 2 * 2
    ami = runs.groupby(["kind", "links"])["ami"].mean()
    assert ami["must", 20] > ami["must", 0] == ami["cannot", 0]
    assert b"constrained Rand index" in chart_bytes(vc.charts.link_curves(runs), "svg")


def test_suggested_and_random_links_start_alike_and_then_differ():
    runs = vc.experiments.suggested_links(BLURRED, recipe="raw", **GRID)
    ami = runs.groupby(["kind", "links"])["ami"].mean()
    assert ami["suggested", 0] == ami["random", 0] < ami["suggested", 20] != ami["random", 20]


def test_a_dask_cluster_takes_over_the_grid_and_changes_nothing():
    distributed = pytest.importorskip("distributed")
    grid = GRID | {"recipe": "raw", "links": [20]}
    expected = vc.experiments.table3(BLURRED, **grid)
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", processes=True, **options) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
        distributed.get_task_stream() as tasks,
    ):
        assert os.getpid() not in client.run(os.getpid).values()
        found = vc.experiments.table3(BLURRED, **grid)
    assert tasks.data
    pd.testing.assert_frame_equal(found, expected)


def test_calibration_by_hand():
    post = posterior_of([[0, 0, 0, 1], [0, 0, 1, 2]])
    table = vc.experiments.calibration(pd.Series(list("aabb"), list("0123")), post)
    assert table.to_numpy().tolist() == [[0, 1 / 3, 3], [0.5, 0, 2], [1, 1, 1]]
    assert b"my run" in chart_bytes(vc.charts.calibration(**{"my run": table}), "svg")


def test_impossible_experiments_are_explained():
    with pytest.raises(ValueError, match="needs gold classes"):
        vc.experiments.table1(vc.VerbData([[1]]))
    with pytest.raises(ValueError, match="only 112 must-links"):
        vc.experiments.table3(CLEAR, links=[500])
    with pytest.raises(ValueError, match="repeats"):
        vc.experiments.suggested_links(CLEAR, repeats=0)
