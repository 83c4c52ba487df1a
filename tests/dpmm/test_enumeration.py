"""Sampled partitions against exact enumeration."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse, stats
from scipy.special import softmax

import verbclust_lab as vc
from tests.dpmm import exact
from verbclust_lab.dpmm import gibbs, screening
from verbclust_lab.dpmm.rows import mixture_rows
from verbclust_lab.dpmm.seating import new_seating, reindex, renumber
from verbclust_lab.dpmm.splitmerge import new_deal, split_and_merge

pytestmark = pytest.mark.slow
WHOLE = np.array([[4, 1, 0], [3, 0, 1], [0, 5, 1], [1, 3, 0], [0, 1, 4], [2, 2, 2]], float)
FRACTIONAL = WHOLE * 0.77
LINKS = {
    "none": vc.Constraints(),
    "must": vc.Constraints(must=[(0, 2), (2, 4)]),
    "cannot between groups": vc.Constraints(must=[(0, 5), (1, 3)], cannot=[(5, 1)]),
    "a locked class": vc.Constraints(cannot=[(2, 3)], locked=[(0, 5)]),
}
# Independent draws of this number lie about 0.01 from the exact distribution over 203 partitions.
DRAWS, TOLERANCE = 100_000, 0.02


@pytest.mark.parametrize("split_merge", [False, True])
@pytest.mark.parametrize("links", LINKS.values(), ids=LINKS)
@pytest.mark.parametrize(
    ("counts", "alpha"), [(WHOLE, 1.7), (FRACTIONAL, "inverse-gamma"), (WHOLE / 2, "gamma")]
)
def test_partition_frequencies(counts, alpha, links, split_merge):
    prior = {"alpha_prior": alpha} if isinstance(alpha, str) else {"alpha": alpha}
    post = vc.cluster(
        counts, "raw", constraints=links, draws=DRAWS // 5, lag=2, split_merge=split_merge, **prior
    )
    truth = exact.posterior(counts, links, alpha)
    assert exact.distance(post.labels.reshape(-1, 6), truth) < TOLERANCE


def test_the_tolerance_tells_a_wrong_alpha():
    post = vc.cluster(WHOLE, "raw", draws=DRAWS // 5, lag=2, alpha=1.5)
    truth = exact.posterior(WHOLE, LINKS["none"], 1.7)
    assert exact.distance(post.labels.reshape(-1, 6), truth) > TOLERANCE


def rows_of(counts, links, prior):
    closure = links.closure([str(row) for row in range(len(counts))])
    return mixture_rows(sparse.csr_array(counts), prior, closure), closure.group


@numba.njit
def split_merges_alone(rows, seating, deal, redeals, rng, draws):
    anchors = np.arange(len(seating.label))
    for draw in range(len(draws)):
        reindex(rows, seating)
        split_and_merge(rows, seating, deal, anchors, len(anchors), redeals, 0.5, rng)
        for group in range(len(seating.label)):
            draws[draw, group] = seating.label[group]


@pytest.mark.parametrize("redeals", [False, True])
@pytest.mark.parametrize("links", LINKS.values(), ids=LINKS)
def test_split_merge_is_exact_without_gibbs_moves(links, redeals):
    rows, group = rows_of(FRACTIONAL, links, 0.4)
    seating = new_seating(rows, np.arange(len(rows.size)))
    draws = np.empty((4 * DRAWS, len(rows.size)), int)
    split_merges_alone(rows, seating, new_deal(seating), redeals, np.random.default_rng(0), draws)
    truth = exact.posterior(FRACTIONAL, links, np.exp(0.5), prior=0.4)
    assert exact.distance(draws[::4, group], truth) < TOLERANCE


@numba.njit
def tally_moves(rows, seating, ledger, screened, options, rng, tally):
    reindex(rows, seating)
    screening.fill(rows, seating, ledger)
    for _ in range(400_000):
        if screened:
            tally[screening.draw_screened(rows, seating, ledger, options, 0, 0.0, rng)] += 1
        else:
            tally[gibbs.draw_cluster(rows, seating, options, 0, 0.0, rng)] += 1


@pytest.mark.parametrize("screened", [False, True])
@pytest.mark.parametrize("strength", [0.5, 2, 3, 4.5])
@pytest.mark.parametrize(
    "links", [vc.Constraints(), vc.Constraints([(0, 1)], [(1, 9), (0, 3)], [[7]])]
)
def test_a_move_among_many_sparse_clusters_follows_the_conditional(strength, links, screened):
    # Most clusters share no feature with verb 0, so they are weighed only under the bound.
    counts = (np.eye(40) + np.eye(40, k=1)) * strength
    counts[[1, 2]] = counts[0]
    counts[3, 0] = 1
    rows, group = rows_of(counts, links, 0.1)
    labels = np.maximum(np.arange(len(rows.size)) - 1, 0)
    ledger, options = screening.new_ledger([rows]), gibbs.new_options(new_seating(rows, labels))
    seating = new_seating(rows, labels)
    tally = np.zeros(labels.max() + 2)
    tally_moves(rows, seating, ledger, screened, options, np.random.default_rng(0), tally)
    moved = [np.r_[target, labels[1:]][group] for target in range(len(tally))]
    logs = [exact.log_clusters(counts, z, 0.1) if exact.keeps(z, links) else -np.inf for z in moved]
    expected = softmax(logs) * tally.sum()
    assert not tally[expected == 0].any()
    rare = expected < 20
    pooled = [np.r_[x[~rare], x[rare].sum()] for x in (tally, expected)]
    assert stats.chisquare(*(x[pooled[1] > 0] for x in pooled)).pvalue > 0.001


@numba.njit
def bounds_less_overlaps(rows, seating, ledger, gaps):
    renumber(rows, seating)
    screening.fill(rows, seating, ledger)
    for group in range(len(gaps)):
        alone = screening._screen(rows, seating, ledger, group)
        for cluster in range(seating.opened[0]):
            overlap = screening._fit(rows, seating, ledger, group, cluster) - alone
            gaps[group, cluster] = ledger.bound[cluster] - overlap


@given(
    arrays(float, (40, 5), elements=st.integers(0, 800).map(lambda units: units / 16)),
    st.sampled_from([0.01, 0.1, 1.0, 30.0]),
    st.integers(1, 40),
)
def test_the_screen_never_underrates_a_cluster(counts, prior, clusters):
    counts[:, 0] += 1 / 16
    rows, _ = rows_of(counts, vc.Constraints(), prior)
    ledger, gaps = screening.new_ledger([rows]), np.empty((40, clusters))
    bounds_less_overlaps(rows, new_seating(rows, np.arange(40) % clusters), ledger, gaps)
    assert ledger.width[0] > clusters
    assert gaps.min() > 0


def test_the_sparse_lists_sample_exactly_where_there_is_no_ledger(monkeypatch):
    monkeypatch.setattr(screening, "MAX_WIDTH", 0)
    links = LINKS["a locked class"]
    post = vc.cluster(WHOLE, "raw", constraints=links, draws=DRAWS // 5, lag=2, alpha=1.7)
    truth = exact.posterior(WHOLE, links, 1.7)
    assert exact.distance(post.labels.reshape(-1, 6), truth) < TOLERANCE
