import numpy as np
import pandas as pd
import pytest

import verbclust_lab as vc
from verbclust_lab.questions.classify import probabilities

KINDS = ("go", "say", "eat", "give", "see")


def counts(numbers, kinds=KINDS, seed=0):
    """Each kind of verb has two frames of its own, and all share two more."""
    rng, frames = np.random.default_rng(seed), [f"F{at}" for at in range(12)]
    rows = {
        f"{kind}{number}": rng.poisson(
            np.append(np.eye(5)[KINDS.index(kind)].repeat(2), [1, 1]) * 30 + 2
        )
        for kind in kinds
        for number in numbers
    }
    return pd.DataFrame(rows, frames).T


def named(table=None):
    analysis = vc.Analysis(counts(range(4), KINDS[:3]) if table is None else table)
    for kind in ("go", "say"):
        analysis.annotate([f"{kind}{number}" for number in range(3)], name=kind.upper())
    return analysis


def classes(table):
    return table["class"].dropna().to_dict()


def expected(numbers):
    return {f"{kind}{number}": kind.upper() for kind in ("go", "say") for number in numbers}


def test_members_get_their_class_with_the_evidence_and_outsiders_get_none():
    other = counts(range(10, 14), seed=1)
    table = named().classify(other)
    assert list(table.index) == list(other.index) and classes(table) == expected(range(10, 14))
    assert table.loc["go10", "nearest"] in ("go0", "go1", "go2")
    assert {"F0", "F1"} <= set(table.loc["go10", "shared"])
    assert table["probability"].between(0, 1).all()
    turned = named().classify(other.iloc[::-1, ::-1])["probability"]
    assert turned[table.index].tolist() == pytest.approx(table["probability"].tolist(), abs=0.01)


@pytest.mark.parametrize(
    ("kinds", "found"), [(["go"], {"go9": "GO"}), (["eat"], {}), (["see"], {}), (["give"], {})]
)
def test_a_table_of_one_verb(kinds, found):
    assert classes(named().classify(counts([9], kinds, seed=1))) == found


def test_a_member_stays_one_in_its_own_table_but_is_judged_afresh_in_another():
    analysis = named()
    assert analysis.classify(analysis.source.to_frame()).loc["go0", "probability"] == 1
    other = counts(range(4), seed=1).rename({"go0": "say0", "say0": "go0"})
    assert analysis.classify(other).loc[["go0", "say0"], "class"].tolist() == ["SAY", "GO"]


def test_what_sets_a_whole_corpus_apart_does_not_hide_its_classes():
    other = counts(range(8), seed=1).assign(F10=400, PECULIAR=100)
    assert classes(named().classify(other)) == expected(range(8))


def test_a_table_with_other_features_is_classified_from_its_own_rows_of_the_members():
    other = counts(range(6), seed=1).add_prefix("other ")
    assert classes(named().classify(other)) == expected(range(6))


def test_the_shares_of_the_classes_are_learnt_so_probabilities_stay_calibrated():
    rng = np.random.default_rng(0)
    for share in (0.05, 0.5):
        member = rng.random(20_000) < share
        ratios = 2 * rng.normal(2 * member) - 2
        found = probabilities(np.exp(ratios[:, None]), np.ones(len(member), bool))[:, 0]
        middling = (found > 0.3) & (found < 0.7)
        assert member[middling].mean() == pytest.approx(found[middling].mean(), abs=0.05)


def test_answers_in_bulk_are_one_step_and_are_saved(tmp_path):
    analysis = named(counts(range(6)))
    analysis.reject({"go5": "GO", "say5": "SAY"})
    analysis.accept(analysis.classify())
    assert classes(analysis.classify()) == expected(range(5))
    reopened = vc.Analysis.open(analysis.save(tmp_path / "study.vclab"))
    assert [(len(each.members), each.rejected) for each in reopened.classes] == [
        (5, ("go5",)),
        (5, ("say5",)),
    ]
    analysis.undo()
    assert [len(each.members) for each in analysis.classes] == [3, 3]


def test_another_tables_classes_come_along_unlocked_and_leave_it_as_it_was():
    analysis = named()
    analysis.lock("GO")
    first = analysis.source
    with pytest.raises(ValueError, match="locked"):
        analysis.accept({"go3": "GO"})
    analysis.turn_to(vc.VerbData(counts([7, 8], seed=1), name="other"))
    table = analysis.classify(classes_of=first)
    analysis.accept(table[table["class"] == "GO"], classes_of=first)
    assert [each.members for each in analysis.classes] == [("go0", "go1", "go2", "go7", "go8")]
    analysis.turn_to(first)
    assert [len(each.members) for each in analysis.classes] == [3, 3]


def test_what_cannot_be_done_is_said():
    with pytest.raises(ValueError, match="no class to apply"):
        vc.Analysis(counts([0, 1])).classify(counts([2]))
    with pytest.raises(ValueError, match="no feature in common"):
        named().classify(counts([9]).add_prefix("other "))
    with pytest.raises(ValueError, match="threshold"):
        named().classify(threshold=25)
    with pytest.raises(ValueError, match="GO"):
        named().accept({"go3": "GOO"})
    with pytest.raises(ValueError, match="Give rows"):
        named().accept(["go3"])


@pytest.mark.slow
def test_classes_of_verbs_find_their_members_and_senses_in_the_novels():
    data = vc.load_verbs("levin17")
    groups = [list(verbs.index) for _, verbs in data.gold.groupby(data.gold)]
    analysis = vc.Analysis(data.select([verb for verbs in groups[:6] for verb in verbs[::2]]))
    for verbs in groups[:6]:
        analysis.annotate(verbs[::2], name=data.gold[verbs[0]])
    members = [verb for verbs in groups[:6] for verb in verbs[1::2]]
    outsiders = [verb for verbs in groups[6:10] for verb in verbs]
    found = analysis.classify(data.select(members + outsiders))["class"]
    assert (found[members] == data.gold[members]).mean() >= 0.75
    assert found[outsiders].isna().mean() >= 0.7
    among_all = analysis.classify(data)["class"]
    assert (among_all[members] == data.gold[members]).mean() >= 0.75
    senses = vc.load_uses("levin17").select(members + outsiders).senses().verbs(5, by="sense")
    found = analysis.classify(senses)["class"].dropna()
    assert (found == found.index.str.split().str[0].map(data.gold)).mean() > 0.6 and len(found) > 25
