import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from sklearn.preprocessing import normalize

import verbclust_lab as vc
from tests.dpmm.tables import planted
from verbclust_lab.clustering.run import GRID, Prepared
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.recipes import neighbours, profiles

pytestmark = pytest.mark.slow
tables = arrays(float, (9, 5), elements=st.sampled_from([0, 0, 1, 2, 7.5, 300])).filter(
    lambda counts: counts.sum(axis=1).all()
)


@given(tables)
def test_sparse_profiles_equal_their_dense_definition(counts):
    shares = counts / counts.sum(1, keepdims=True)
    usual = np.maximum(shares.mean(0), 1e-30)
    values = np.sqrt(shares) / usual**profiles.FREQUENCY_POWER

    def across(centre):
        return values - np.outer(values @ centre, centre) / (centre @ centre)

    apart = np.linalg.norm(across(values.mean(0)), axis=1)
    rows = across(apart @ values + 1e-30)
    assume(min(apart.min(), np.linalg.norm(rows, axis=1).min()) > 1e-3)
    _, strengths, axes = np.linalg.svd(normalize(rows), full_matrices=False)
    points = rows @ axes.T * strengths**profiles.STRESS
    ways = max((strengths**2).sum() ** 2 / (strengths**4).sum(), 1.5)
    height = np.median(np.linalg.norm(points, axis=1)) / ways
    expected = normalize(np.column_stack([points, np.full(len(points), height)]))
    table = sparse.csr_array(counts)
    found = normalize(profiles.Profiles(table).place(table))
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=1e-3)


@given(arrays(float, (12, 3), elements=st.integers(-4, 4)), st.integers(1, 14))
def test_the_nearest_are_those_of_a_full_sort(points, count):
    points, bonus = points / 8, np.arange(12) % 3 / 64
    found, scores = neighbours.nearest(points, points, bonus, count)
    products = points @ points.T
    every = np.where(products > 0, products + bonus, 0)
    expected = np.pad(-np.sort(-every), ((0, 0), (0, 2)))[:, :count]
    np.testing.assert_array_equal(scores, expected)
    np.testing.assert_array_equal(
        np.take_along_axis(every, found, 1)[scores > 0], scores[scores > 0]
    )


@pytest.mark.parametrize("name", ["default", "paper"])
@settings(max_examples=12)
@given(counts=tables)
def test_rows_sum_to_the_granularity_on_the_grid(name, counts):
    basis = Prepared(vc.VerbData(counts), Settings(name, 30)).basis(vc.Constraints())
    for view in [basis.rows, *basis.resamples[:5]]:
        rows = view.toarray()
        assert not (rows % GRID).any()
        # The default gives no row to a verb that a resample lacks.
        totals = rows.sum(axis=1)[rows.any(axis=1) | (name == "paper")]
        np.testing.assert_allclose(totals, 30, atol=rows.shape[1] * GRID / 2)


@pytest.mark.parametrize(("classes", "size"), [(2, 5), (3, 4), (12, 10), (3, 100), (40, 25)])
def test_the_default_recovers_plain_tables_small_and_large(classes, size):
    data = planted(classes, size, features=80, total=200)
    found = vc.cluster(data, chains=2, burn_in=40, draws=13).partition()
    assert vc.score(data.gold, found)["ami"] > 0.95


def test_the_default_reads_a_table_of_ticks():
    ticks = np.eye(3).repeat(5, axis=0).repeat(3, axis=1)
    assert vc.cluster(ticks).partition().tolist() == [1] * 5 + [2] * 5 + [3] * 5


@pytest.mark.parametrize("total", [1, 100])
@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_relative_frequencies_give_the_classes_of_the_counts(recipe, total):
    data = planted(features=30)
    shares = data.to_frame() / 300 * total
    assert vc.cluster(shares, recipe).partition().equals(vc.cluster(data, recipe).partition())


def test_a_rare_verb_is_less_certain_than_a_frequent_one():
    data = vc.load_verbs("levin17")
    seen = data.select(family="frame").counts.sum(axis=1)
    frequent = np.flatnonzero(seen >= 3000)
    kept = np.where(seen >= 3000, 50 / seen, 1)[:, None]
    thinned = np.random.default_rng(0).binomial(data.counts.toarray().astype(int), kept)
    sureness = []
    for table in (data, vc.VerbData(thinned, features=data.features)):
        links = (vc.cluster(table, burn_in=10).link_probabilities() - np.eye(len(data))).iloc[
            frequent
        ]
        sureness.append(((links**2).sum(axis=1) / links.sum(axis=1)).mean())
    assert sureness[1] < sureness[0] - 0.05


def test_the_papers_recipe_reads_only_frames_and_reproduces_its_figures():
    data = vc.load_verbs("levin17")
    post = vc.cluster(data, "paper")
    np.testing.assert_array_equal(
        post.labels, vc.cluster(data.select(family="frame"), "paper").labels
    )
    scores = vc.score(data.gold, post)
    assert 30 <= scores["clusters"] <= 45
    assert scores["v_measure"] >= 0.57
    assert scores["ami"] >= 0.36


@pytest.mark.parametrize(("recipe", "coarse", "fine"), [("paper", 20, 100), ("default", 10, 40)])
def test_more_granularity_gives_more_clusters(recipe, coarse, fine):
    data = vc.load_verbs("levin17")
    few, many = (
        vc.cluster(data, recipe, granularity=total, chains=1).trace["n_clusters"].mean()
        for total in (coarse, fine)
    )
    assert many > 1.3 * few
