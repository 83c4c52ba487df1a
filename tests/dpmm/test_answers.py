"""What links teach, and which pairs are suggested."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import verbclust_lab as vc
from tests.dpmm.tables import planted
from verbclust_lab.dpmm.sampler import Sampler
from verbclust_lab.dpmm.settings import Settings
from verbclust_lab.dpmm.summaries.suggestions import shared_pairs, suggest_pairs
from verbclust_lab.evaluation.questions import answered
from verbclust_lab.recipes.answers import doubted_links

VERBS = [f"v{row}" for row in range(96)]
BY_FRAMES = pd.Series(np.arange(96) % 4, VERBS)
BY_HEADS = pd.Series(np.arange(96) // 4 % 4, VERBS)


@pytest.fixture(scope="module")
def crossed():
    """Frames divide the verbs one way, and head words divide them across it."""
    rng, blocks = np.random.default_rng(0), []
    for prefix, classes in (("F", BY_FRAMES), ("head:obj=", BY_HEADS)):
        counts = rng.multinomial(200, rng.dirichlet(np.full(30, 0.3), 4)[classes])
        blocks.append(pd.DataFrame(counts, VERBS).add_prefix(prefix))
    return vc.VerbData(pd.concat(blocks, axis=1))


@pytest.mark.parametrize("wanted", [BY_FRAMES, BY_HEADS], ids=["frames", "heads"])
def test_answers_choose_the_evidence_for_verbs_that_they_do_not_name(crossed, wanted):
    links = answered(wanted, combinations(VERBS[:16], 2))
    found = vc.cluster(crossed, constraints=links).partition()
    assert vc.score(wanted[16:], found)["ami"] > 0.9


def test_what_is_taught_depends_on_the_links_and_not_on_their_history(crossed):
    links = answered(BY_FRAMES, combinations(VERBS[:16], 2))
    sampler = Sampler(crossed, Settings())
    untaught = sampler.basis
    sampler.relink(links)
    backwards = vc.Constraints(links.must[::-1], links.cannot[::-1])
    assert untaught != sampler.basis == Sampler(crossed, Settings(), backwards).basis
    sampler.relink(vc.Constraints())
    assert sampler.basis == untaught


def test_a_link_during_burn_in_does_not_shorten_it():
    sampler = Sampler(planted(), Settings())
    sampler.advance(10)
    sampler.relink(vc.Constraints(must=[("v0", "v1")]))
    sampler.finish()
    sampler.relink(vc.Constraints())
    assert sampler.phases == [(0, 100), (10, 100), (200, 220)]


def test_the_links_against_the_evidence_come_first(crossed):
    links = vc.Constraints([("v0", "v16"), ("v1", "v6")], [("v2", "v7"), ("v3", "v19")])
    table = doubted_links(crossed, Settings(), links)
    assert set(table["verb1"][:2]) == {"v1", "v3"}
    assert table["support"][1] < 0.5 < table["support"][2]
    assert doubted_links(crossed, Settings(), vc.Constraints()).empty


@given(arrays(np.uint16, (5, 7), elements=st.sampled_from([0, 1, 2, 49_999])))
def test_shared_pairs_against_counting(draws):
    together = np.array([draws[:, a] == draws[:, b] for a, b in combinations(range(7), 2)], int)
    np.testing.assert_array_equal(shared_pairs(draws), together.T @ together)


def test_the_pair_that_settles_most_comes_before_the_one_nearest_one_half():
    # Two classes of five are one in 70% of the draws. Two lone verbs are together in exactly half.
    draws = np.tile([0] * 5 + [1] * 5 + [2, 3], (100, 1))
    draws[:70, 5:10], draws[::2, 11] = 0, 2
    (a, b), second = suggest_pairs(draws, vc.Constraints().closure(VERBS[:12]), 2)
    assert a < 5 <= b < 10
    assert second == (10, 11)
