import numpy as np
import pandas as pd
import pytest

import verbclust_lab as vc
from tests.analysis.tiny import GROUPS, analysis, table
from verbclust_lab.analysis.results.features import Profiles


def test_distinctive_features_match_a_plain_twin():
    counts = pd.DataFrame(np.random.default_rng(0).gamma(0.5, size=(20, 12))).rename(
        index=str, columns=str
    )
    shares = counts.div(counts.sum(axis=1), axis=0)
    cluster = ("1", "5", "7")
    inside, outside = shares.loc[list(cluster)], shares.drop(list(cluster))
    best = (np.sqrt(inside).mean() - np.sqrt(outside).mean()).nlargest(4).index
    (found,) = Profiles(vc.VerbData(counts)).distinctive([cluster])
    assert [f.name for f in found] == [n for n in best if inside[n].mean() > outside[n].mean()]
    assert [f.share for f in found] == pytest.approx([inside[f.name].mean() for f in found])
    assert [f.elsewhere for f in found] == pytest.approx([outside[f.name].mean() for f in found])


def test_each_family_is_shared_out_by_itself():
    columns = ["NP", "PP", "type:obj=GOODS", "head:obj=door", "head:subj=man"]
    counts = pd.DataFrame([[3, 1, 9, 6, 2], [1, 3, 0, 0, 0]], ["open", "go"], columns)
    profiles = Profiles(vc.VerbData(counts))
    (found,) = profiles.distinctive([("open",)])
    assert found == (("NP", 0.75, 0.25), ("type:obj=GOODS", 1, 0), ("head:obj=door", 0.75, 0))
    assert profiles.arguments("open") == {
        "obj": ["head:obj=door", "type:obj=GOODS"],
        "subj": ["head:subj=man"],
    }
    assert (profiles.arguments("go"), profiles.occurrences("go")) == ({}, 4)


def test_cards_name_original_features_and_mark_splits_and_joins():
    gold = dict(zip([*GROUPS["look"][0], *GROUPS["move"][0]], "aabbbbbc", strict=True))
    cards = {card.verbs[0]: card for card in analysis(vc.VerbData(table(), gold=gold)).cards()}
    look, move = cards["gaze"], cards["run"]
    assert (look.features[0].name, move.features[0].name) == ("PP-at", "PP-to")
    assert (look.joins, move.joins) == (("a", "b"), ())
    assert (look.splits, move.splits) == ({"b": (move.number,)}, {"b": (look.number,)})


@pytest.mark.slow
def test_a_card_says_when_only_the_vectors_hold_it_together():
    rng, verbs = np.random.default_rng(0), [f"v{n}" for n in range(60)]
    # The first of three classes has frames of its own. Each other verb has one of four habits.
    habits = [0] * 20 + [1, 2, 3, 4] * 10
    counts = pd.DataFrame(rng.poisson(2 + 60 * np.eye(5)[habits]), verbs)
    vectors = np.repeat(np.eye(3), 20, axis=0) + rng.normal(0, 0.05, (60, 3))
    data = vc.VerbData(counts, vectors=vectors, encoder="tiny")
    profiles = Profiles(data)
    classes = [tuple(verbs[start : start + 20]) for start in (0, 20, 40)]
    assert [profiles.bound_by_counts(verbs) for verbs in classes] == [True, False, False]
    sitting = vc.Analysis(data, evidence=["vector"], chains=2)
    sitting.show("partition")
    assert {c.verbs: c.vectors_only for c in sitting.cards()} == dict(
        zip(classes, [False, True, True], strict=True)
    )
    sitting.configure(evidence=["frame"])
    assert not any(card.vectors_only for card in sitting.cards())
