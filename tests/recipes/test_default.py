"""What the default recipe promises: any level, honest doubt, and a no where there is nothing."""

import os
import platform
import subprocess
import sys
from itertools import cycle, islice
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import adjusted_rand_score

import verbclust_lab as vc
from tests.dpmm.tables import planted
from verbclust_lab.clustering.run import start
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.dpmm.chain import SWEEPS_PER_TURN
from verbclust_lab.dpmm.model import Basis
from verbclust_lab.dpmm.sampler import Sampler
from verbclust_lab.dpmm.schedule import Schedule
from verbclust_lab.recipes.evidence import Evidence
from verbclust_lab.recipes.halves import Halves
from verbclust_lab.recipes.table import fit
from verbclust_lab.verbdata import PILES

pytestmark = pytest.mark.slow
SHORT = {"burn_in": 10, "draws": 10}


def test_the_floor_under_the_default_on_levin17():
    data = vc.load_verbs("levin17")
    post = vc.cluster(data, burn_in=20)
    table = vc.experiments.calibration(data.gold, post)[1:]
    error = np.average((table.link_probability - table.same_class).abs(), weights=table.pairs)
    assert vc.score(data.gold, post.partition())["ami"] > 0.69
    assert vc.score(data.gold, post.partition(n=17))["ami"] > 0.67
    assert error < 0.1
    assert table.same_class.iloc[-1] > 0.83
    assert post.diagnostics().beats_chance
    assert post.diagnostics().converged
    post.trace.loc[post.trace["chain"] == 0, "n_clusters"] += 8
    assert not post.diagnostics().converged
    assert len(post.consensus()) > len(data) / 2


@pytest.mark.parametrize(
    ("sizes", "total"),
    [
        ([50] * 4, 300),
        ([4] * 50, 300),
        ([30, 30, 4, 4, 4], 60),
        ([100] * 5, 60),
        ([200, 12, 3], 300),
    ],
)
def test_the_data_decides_the_level(sizes, total):
    data = planted(len(sizes), sizes, features=60, total=total)
    post = vc.cluster(data, **SHORT)
    assert adjusted_rand_score(data.gold, post.partition()) > 0.95
    assert len(post.consensus()) > 0.95 * len(data)


@pytest.mark.parametrize(("features", "total"), [(20, 200), (100, 100)])
def test_small_classes_are_found_though_some_resemble_each_other(features, total):
    data = planted(50, 4, features=features, total=total)
    assert adjusted_rand_score(data.gold, vc.cluster(data, **SHORT).partition()) > 0.9


@pytest.mark.parametrize(
    ("others", "total", "evenness"), [(3, 2, 3), (6, 2, 3), (30, 2, 3), (6, 300, 0.05)]
)
def test_rare_or_odd_verbs_leave_the_classes_of_the_rest_alone(others, total, evenness):
    rng, gold = np.random.default_rng(0), np.arange(60) // 10
    classed = rng.multinomial(300, rng.dirichlet([3] * 40, 6)[gold])
    table = np.r_[classed, rng.multinomial(total, rng.dirichlet([evenness] * 40, others))]
    assert adjusted_rand_score(gold, vc.cluster(table, **SHORT).partition()[:60]) > 0.95


@pytest.mark.parametrize(
    "shares",
    [
        [[0.9, 0.1], [0.5, 0.5], [0.1, 0.9]],
        [[0.97, 0.03], [0.7, 0.3], [0.3, 0.7], [0.03, 0.97]],
        [[0.9, 0.05, 0.05], [0.6, 0.2, 0.2], [0.05, 0.5, 0.45]],
    ],
)
def test_classes_that_differ_only_in_degree_are_told_apart(shares):
    gold = np.repeat(range(len(shares)), 12)
    table = np.random.default_rng(0).multinomial(500, np.array(shares)[gold])
    assert adjusted_rand_score(gold, vc.cluster(table, **SHORT).partition()) == 1


def test_a_long_tail_of_rare_verbs_does_not_hide_the_classes_of_the_common_ones():
    rng, gold = np.random.default_rng(0), np.arange(200) % 4
    totals = 1 + (1000 / np.r_[1:201] ** 1.3).astype(int)
    post = vc.cluster(rng.multinomial(totals, rng.dirichlet([1] * 40, 4)[gold]), **SHORT)
    assert post.diagnostics().beats_chance
    assert adjusted_rand_score(gold[:20], post.partition()[:20]) > 0.8


@pytest.mark.parametrize(("chains", "draws"), [(2, 20), (5, 5)])
def test_chains_that_meet_other_resamples_do_not_disagree_for_that(chains, draws):
    data = vc.load_verbs("levin17")
    for classes in (slice(4), slice(4, 10), slice(10, None)):
        some = data.select(classes=data.gold.unique()[classes])
        assert vc.cluster(some, chains=chains, draws=draws, burn_in=20).diagnostics().converged


def one_distribution(kind):
    rng = np.random.default_rng(0)
    usual = rng.dirichlet(np.full(40, 0.5))
    return {
        "equal totals": lambda: vc.VerbData(rng.multinomial(200, usual, 120)),
        "unequal totals": lambda: vc.VerbData(rng.multinomial(2 + 5000 // np.r_[1:121], usual)),
        "verbs that differ": lambda: vc.VerbData(
            rng.multinomial(200, rng.dirichlet(30 * usual, 120))
        ),
        "two frames": lambda: vc.VerbData(rng.multinomial(10, [0.4, 0.6], 120)),
        "shares": lambda: vc.VerbData(rng.multinomial(20, usual, 120) / 20),
        "ratings": lambda: vc.VerbData(vectors=rng.normal(4, 1, (120, 10))),
        "even ratings": lambda: vc.VerbData(vectors=rng.random((200, 3))),
        "skewed ratings": lambda: vc.VerbData(vectors=rng.lognormal(size=(200, 4))),
        "whole ratings": lambda: vc.VerbData(vectors=rng.integers(1, 6, (200, 3))),
        "scaled ratings": lambda: vc.VerbData(vectors=rng.integers(1, 6, (60, 2)) * [0.7, 0.31]),
        "equal ratings": lambda: vc.VerbData(vectors=np.full((12, 3), 4)),
    }[kind]()


@pytest.mark.parametrize(
    "kind",
    [
        *("equal totals", "unequal totals", "verbs that differ", "two frames", "shares"),
        *("ratings", "even ratings", "skewed ratings", "whole ratings"),
        *("scaled ratings", "equal ratings"),
    ],
)
def test_verbs_from_one_distribution_have_no_classes(kind):
    post = vc.cluster(one_distribution(kind), **SHORT)
    assert not post.diagnostics().beats_chance
    assert post.diagnostics().sentence.startswith("No classes")
    assert post.consensus(0.6).empty
    assert post.partition().nunique() == 1
    assert post.partition(n=5).nunique() == 5


@pytest.mark.parametrize("sizes", [(50, 3), (2, 1)])
def test_a_few_verbs_that_are_unlike_all_the_rest_are_a_class(sizes):
    gold = np.repeat([0, 1], sizes)
    shares = np.array([[0.8, 0.1, 0.1], [0.1, 0.8, 0.1]])[gold]
    post = vc.cluster(np.random.default_rng(0).multinomial(100, shares), **SHORT)
    assert post.diagnostics().beats_chance
    assert adjusted_rand_score(gold, post.partition()) == 1


def test_one_column_can_show_classes():
    ratings = np.random.default_rng(0).normal(np.arange(120) % 2 * 5, 0.3)
    assert vc.cluster(vc.VerbData(vectors=ratings[:, None]), **SHORT).diagnostics().beats_chance


def test_the_verdict_is_saved():
    analysis = vc.Analysis(one_distribution("equal totals"), chains=2, **SHORT)
    assert not vc.Analysis.open(analysis.to_bytes()).posterior().diagnostics().beats_chance


def test_a_verb_seen_twice_is_unsure_but_has_a_class():
    data = planted(5, 10)
    counts = data.to_frame()
    counts.loc["v0"] = counts.loc["v0"].rank(ascending=False, method="first").le(2).astype(float)
    post = vc.cluster(counts, **SHORT)
    assert post.sureness()["v0"] < 0.8 < post.sureness().drop("v0").min()
    assert "v0" not in post.consensus()
    assert adjusted_rand_score(data.gold, post.partition()) == 1


@pytest.fixture(scope="module")
def documented():
    """Every verb is spread over sixteen documents, but for v0, which is all in one."""
    data, rng = planted(5, 10), np.random.default_rng(0)
    piled = np.zeros((*data.counts.shape, PILES), int)
    piled[..., :16] = rng.multinomial(data.counts.toarray().astype(int), np.full(16, 1 / 16))
    piled[0] = np.outer(piled[0].sum(axis=1), np.arange(PILES) == 3)
    return data.replace(by_document=sparse.csr_array(piled.reshape(len(data), -1)))


def test_a_verb_of_one_document_is_unsure_however_often_it_occurs(documented):
    sure = vc.cluster(documented, **SHORT).sureness()
    assert sure["v0"] < 0.7 < 0.85 < sure.drop("v0").min()
    assert vc.cluster(documented.to_frame(), **SHORT).sureness()["v0"] > 0.85


def test_a_saved_table_is_resampled_as_it_was_with_no_corpus_at_hand(documented):
    analysis = vc.Analysis(documented, **SHORT)
    opened = vc.Analysis.open(analysis.to_bytes())
    for each in (analysis, opened):
        each.select(documented.verbs[:40])
    np.testing.assert_array_equal(opened.posterior().labels, analysis.posterior().labels)
    assert opened.posterior().sureness()["v0"] < 0.75


def test_counts_by_document_add_up_to_the_counts_of_the_uses():
    data = vc.load_uses("levin17").select(verb=["gaze", "walk"]).clauses().verbs()
    piled = data.by_document.toarray().reshape(2, -1, PILES)
    frames = data.families()["frame"]
    np.testing.assert_array_equal(piled.sum(axis=2)[:, frames], data.counts.toarray()[:, frames])
    assert piled.any(axis=(0, 1)).all()


def test_halves_are_binomial_where_no_document_is_known():
    evidence = Evidence(vc.VerbData([[1, 7, 63], [64, 5000, 2.5]], relative=False))
    halves, rng = Halves(evidence, 2), np.random.default_rng(0)
    drawn = np.array([halves.draw(0, rng).data for _ in range(2000)])
    counts = evidence.counts.data
    np.testing.assert_allclose(drawn.mean(axis=0), counts / 2, rtol=0.06)
    np.testing.assert_allclose(drawn.var(axis=0)[:5], counts[:5] / 4, rtol=0.12)


def test_shares_are_taken_for_the_fewest_observations_that_give_them():
    shares = pd.DataFrame([[0.5, 0.5, 0], [0.1, 0.3, 0.6], [1e-9, 0.25, 0.75]])
    assert Evidence(vc.VerbData(shares)).counts.sum(axis=1).round().tolist() == [2, 10, 100]


def test_the_resamples_do_not_depend_on_the_number_of_cores(monkeypatch):
    found = []
    for cores in (1, 3):
        monkeypatch.setattr("joblib.cpu_count", lambda cores=cores: cores)
        found.append(sparse.vstack(fit("default", planted(total=20)).resamples(vc.Constraints())))
    assert (found[0] != found[1]).nnz == 0


@pytest.mark.skipif(platform.machine() != "x86_64", reason="It imitates an old x86 processor.")
def test_the_resamples_do_not_depend_on_the_processor():
    code = (
        "import verbclust_lab as vc; from verbclust_lab.clustering.run import Settings, start;"
        "print(start(vc.load_verbs('levin17'), Settings()).basis)"
    )
    old = os.environ | {"OPENBLAS_CORETYPE": "Nehalem"}
    there = subprocess.check_output([sys.executable, "-c", code], env=old, text=True)
    assert there.strip() == start(vc.load_verbs("levin17"), Settings()).basis


def test_a_chain_turns_to_the_next_resample_on_time_however_it_is_paused():
    # Each holds four verbs firmly in two pairs, and they pair them differently.
    turns = [sparse.csr_array(200 * np.eye(2)[pairs]) for pairs in ([0, 0, 1, 1], [0, 1, 0, 1])]
    flags = {"split_merge": True, "searches": False, "beats_chance": True, "doubted": list}
    basis = Basis(turns[0], turns)
    model = SimpleNamespace(verbs=list("abcd"), prior=0.1, basis=lambda _: basis, **flags)
    schedule = Schedule(alpha=1e-6, chains=1, burn_in=0, draws=6, lag=SWEEPS_PER_TURN)
    sampler = Sampler(model, schedule)
    for sweeps in islice(cycle([1, 3, 7]), 12):
        sampler.advance(sweeps)
    draws = sampler.posterior().labels[0]
    assert (draws[:, 0] == draws[:, 1]).tolist() == [True, False] * 3
    assert (draws[:, 0] == draws[:, 2]).tolist() == [False, True] * 3
