"""What links teach, and which of them are doubted."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import verbclust_lab as vc
from tests.dpmm.tables import planted
from verbclust_lab.clustering.run import start
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.evaluation.questions import answered
from verbclust_lab.recipes.answers import DOUBTFUL, doubted_links

pytestmark = pytest.mark.slow
SHORT = {"chains": 2, "burn_in": 10, "draws": 10}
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
    sampler = start(crossed, Settings())
    untaught = sampler.basis
    sampler.relink(links)
    backwards = vc.Constraints(links.must[::-1], links.cannot[::-1])
    assert untaught != sampler.basis == start(crossed, Settings(), backwards).basis
    sampler.relink(vc.Constraints())
    assert sampler.basis == untaught


def test_a_link_during_burn_in_does_not_shorten_it():
    sampler = start(planted(), Settings())
    sampler.advance(10)
    sampler.relink(vc.Constraints(must=[("v0", "v1")]))
    sampler.finish()
    sampler.relink(vc.Constraints())
    assert sampler.phases == [(0, 100), (10, 100), (200, 200)]


def test_the_links_against_the_evidence_come_first(crossed):
    links = vc.Constraints([("v0", "v16"), ("v1", "v6")], [("v2", "v7"), ("v3", "v19")])
    table = doubted_links(crossed, None, links)
    assert set(table["verb1"][:2]) == {"v1", "v3"}
    assert table["support"][1] < 0.5 < table["support"][2]
    assert doubted_links(crossed, None, vc.Constraints()).empty


def test_the_other_answers_speak_against_a_link_that_the_evidence_alone_would_pass():
    data = planted(4, 8)
    one, other = (list(data.gold.index[data.gold == name]) for name in "01")
    counts = data.to_frame()
    counts.loc["between"] = counts.loc[one[0]] + counts.loc[other[0]]
    data = vc.VerbData(counts)

    def support(mates, *others):
        links = vc.Constraints([("between", verb) for verb in (mates[0], *others)])
        return doubted_links(data, None, links).set_index("verb2")["support"][mates[0]]

    farther, nearer = sorted((one, other), key=support)
    assert support(nearer, *farther) < DOUBTFUL < support(nearer)


def test_suggestions_go_back_to_a_wrong_answer_and_to_no_right_one(crossed):
    right, wrong = [("v0", "v16"), ("v1", "v17")], ("v2", "v7")
    asked = vc.cluster(crossed, constraints=vc.Constraints([*right, wrong]), **SHORT).suggest(10)
    assert asked[-1] == wrong
    assert len(set(asked)) == 10
    assert not set(right) & set(asked)


@pytest.mark.parametrize("reply", ["must_link", "cannot_link"])
def test_an_analysis_asks_once_more_and_takes_the_later_answer(crossed, reply):
    links = vc.Constraints([("v0", "v16"), ("v2", "v7"), ("v1", "v17")])
    analysis = vc.Analysis(crossed, constraints=links, **SHORT)
    assert analysis.suggestion() == ("v2", "v7")
    getattr(analysis, reply)("v2", "v7")
    assert analysis.posterior().neighbours("v2")["v7"] == (reply == "must_link")
    assert analysis.suggestion() != ("v2", "v7")
    analysis.undo()
    assert analysis.constraints == links
