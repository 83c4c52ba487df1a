import numpy as np
import pandas as pd

import verbclust_lab as vc
from tests.analysis.tiny import analysis
from verbclust_lab.analysis.results.change import Change
from verbclust_lab.analysis.results.clustering import Clustering, Lens
from verbclust_lab.analysis.results.draws import Draws
from verbclust_lab.analysis.results.features import Profiles
from verbclust_lab.analysis.results.numbering import Numbering

DATA = vc.VerbData(pd.DataFrame(1, list("abcdefg"), ["NP"]))
TOGETHER, SCATTERED = [0, 0, 0, 0, 0, 1, 2], [0, 1, 2, 3, 4, 5, 6]


def reading(draws, numbering, prob_link=0.95, **links):
    posterior = vc.Posterior(DATA.verbs, np.array([draws]), None, vc.Constraints(**links), [])
    draws = Draws(DATA, Profiles(DATA), posterior, True, (), False)
    return Clustering.read(draws, Lens(prob_link, 0.05), numbering, ())


def test_a_card_that_dissolves_by_a_slight_shift_is_reported():
    numbering = Numbering()
    before = reading([TOGETHER] * 10, numbering)
    after = reading([TOGETHER] * 9 + [SCATTERED], numbering, cannot=[("f", "g")])
    assert Change.between(before, after).sentences() == [
        "f is in cluster 2 and g is in cluster 3; they are together in 0% of the draws.",
        "No longer covered, though their company hardly changed: a, b, c, d, e.",
    ]
    after = reading([TOGETHER] * 9 + [SCATTERED], numbering, 0.5, cannot=[("f", "g")])
    assert Change.between(before, after).sentences()[1:] == ["No other verb moved."]


def test_a_link_made_in_burn_in_is_not_credited_with_the_burn_in():
    sitting = analysis()
    sitting.advance(1)
    sitting.must_link("gaze", "stare")
    sitting.advance(1000)
    assert sitting.last_change() is None and sitting.snapshot().uncompared
    sitting.must_link("say", "state")
    sitting.advance(1)
    sitting.must_link("run", "walk")
    sitting.advance(1000)
    assert sitting.last_change().description == "added say = state, run = walk"
    assert not sitting.snapshot().before.draws.posterior.provisional


def test_every_cannot_link_that_a_chain_bridges_is_named():
    broken = [("gaze", "stare"), ("peer", "glance")]
    sitting = analysis(constraints=vc.Constraints(cannot=broken), prob_link=0.05)
    assert [card.bridges for card in sitting.cards() if card.bridges] == [tuple(broken)]
    row = sitting.to_frame().set_index("verb").loc["gaze"]
    assert row["bridges"] == "gaze ≠ stare; peer ≠ glance"
