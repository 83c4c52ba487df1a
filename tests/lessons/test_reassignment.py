import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import verbclust_lab as vc
from tests.dpmm import exact

COUNTS = pd.DataFrame([[4, 1, 0], [3, 0, 1], [0, 3, 2], [2, 2, 1]], index=list("abcd"))


def finished(tables=("abd", "c"), counts=COUNTS):
    move = vc.lessons.Reassignment(counts, [list(table) for table in tables], "d", alpha=1.5)
    move.step.value = "draw"
    return move.weights


@pytest.mark.parametrize("scale", [1, 0.3, 1000])
def test_probabilities_are_ratios_of_the_joint(scale):
    counts = COUNTS * scale
    joints = [exact.log_joint(counts.to_numpy(), (0, 0, 1, seat), 1.5) for seat in range(3)]
    assert np.allclose(finished(counts=counts)["probability"], special.softmax(joints))


def test_the_sampler_moves_the_verb_with_these_probabilities():
    others_held = vc.Constraints(must=[("a", "b")], cannot=[("a", "c")])
    posterior = vc.cluster(COUNTS, "raw", constraints=others_held, alpha=1.5, draws=1000, lag=1)
    sampled = posterior.neighbours("d")[["a", "c"]]
    assert np.allclose(sampled, finished()["probability"][:2], atol=0.025)


def test_the_prior_and_the_likelihood_are_each_a_probability():
    weights = finished(("ab", "c", "d"))
    assert list(weights.index) == ["a, b", "c", "a new table"]
    assert np.allclose(weights["prior"], np.array([2, 1, 1.5]) / 4.5)
    expected = stats.dirichlet_multinomial.pmf([2, 2, 1], [8, 2, 2], 5)
    assert weights["likelihood"]["a, b"] == pytest.approx(expected)


def test_each_control_changes_what_is_shown():
    move = vc.lessons.Reassignment(COUNTS, [["a", "b"], ["c"]], "d")
    assert list(move.weights) == []
    move.step.value = "likelihood"
    assert list(move.weights) == ["prior", "likelihood"]
    move.verb.value = "a"
    move.alpha.value = 2
    assert move.weights["prior"].to_dict() == {"b": 0.25, "c": 0.25, "a new table": 0.5}
    assert "counts of a?" in move._view.spec["title"]["text"]


@pytest.mark.parametrize(("tables", "fault"), [(("ab", "a"), "'a' is seated twice"), ("x", "'x'")])
def test_a_bad_seating_is_named(tables, fault):
    with pytest.raises(ValueError, match=fault):
        finished(tables)
