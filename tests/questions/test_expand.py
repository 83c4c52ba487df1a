import numpy as np
import pandas as pd
import pytest

import verbclust_lab as vc
from verbclust_lab.questions.expand import Growth, expand

FRAMES = {"go": [2, 30, 2, 2], "say": [2, 2, 30, 2], "eat": [30, 2, 2, 2], "give": [2, 2, 2, 30]}


def planted(size=6):
    rng = np.random.default_rng(0)
    rows = {f"{k}{n}": rng.poisson(3 * np.array(f)) for k, f in FRAMES.items() for n in range(size)}
    counts = pd.DataFrame(rows, ["NP", "PP", "S", "NP-NP"]).T
    return vc.VerbData(counts, gold={verb: verb[:-1] for verb in rows if verb != "go5"})


@pytest.mark.parametrize("kind", FRAMES)
def test_the_seeds_class_comes_first_and_every_other_verb_is_ranked(kind):
    ranked = expand(planted(), [f"{kind}0", f"{kind}1"])
    assert sorted(ranked.index[:4]) == [f"{kind}{n}" for n in range(2, 6)]
    assert len(ranked) == 22 and ranked.is_monotonic_decreasing


def test_neither_order_nor_gold_classes_matter():
    data = planted()
    shuffled = data.to_frame().iloc[::-1, ::-1]
    pd.testing.assert_series_equal(expand(data, ["go0", "go1"]), expand(shuffled, ["go1", "go0"]))


def test_a_rejected_verb_leaves_the_list_and_takes_its_like_down():
    data = planted()
    before, after = expand(data, ["go0", "say0"]), expand(data, ["go0", "say0"], ["say1", "say2"])
    assert "say1" not in after and (after - before).nsmallest(3).index.str.startswith("say").all()
    assert after.index[:5].str.startswith("go").all()


def test_the_evidence_is_in_the_tables_own_counts():
    data = planted()
    table = expand(data, ["go0", "say0"], explain=True)
    assert table.loc["go5"].tolist()[1:] == ["go0", ["PP"], [], True]
    assert table.loc["say3"].tolist()[1:] == ["say0", ["S"], ["say"], False]
    [[shared]] = Growth(data, "go0").shared(["go5"])
    counts = data.to_frame().loc["go5"]
    assert (shared.uses, shared.share) == (counts["PP"], pytest.approx(counts["PP"] / counts.sum()))


def test_ratings_are_ranked_by_their_level():
    levels = np.repeat([[6.5], [1.5]], 5, axis=0) + np.random.default_rng(0).normal(0, 0.2, (10, 4))
    table = expand(vc.VerbData(vectors=levels, verbs="abcdefghij"), "a", explain=True)
    assert sorted(table.index[:4]) == list("bcde") and not table["new"].any()


@pytest.mark.parametrize(
    "seeds, rejected, message",
    [([], [], "at least one"), (["go9"], [], "Nearest spellings"), (["go0"], "go0", "both")],
)
def test_bad_seeds_are_refused(seeds, rejected, message):
    with pytest.raises(ValueError, match=message):
        expand(planted(), seeds, rejected)


def test_lacking_a_vector_does_not_make_verbs_alike():
    counts = planted().to_frame()
    kinds = pd.get_dummies(counts.index.str[:-1]).set_axis(counts.index)
    vectors = (kinds + 5.0).drop(["go0", "say0"])
    ranked = expand(vc.VerbData(counts, vectors=vectors, encoder="some model"), "go0")
    assert ranked["say0"] < 0


def test_one_use_is_no_shared_feature():
    rows = {"gaze": [9, 0, 2], "peer": [9, 0, 1], "stare": [9, 0, 2], "put": [1, 9, 0]}
    counts = pd.DataFrame(rows | {"set": [0, 9, 0]}, ["PP(at)", "NP", "PP(over)"]).T
    shared = vc.expand(counts, ["gaze"], explain=True)["shared"].astype(str)
    assert "PP(over)" in shared["stare"] and "PP(over)" not in shared["peer"]
