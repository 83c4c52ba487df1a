import pytest

import verbclust_lab as vc
from tests.analysis.tiny import GROUPS, analysis

LOOK, MOVE, SAY = (verbs for verbs, _ in GROUPS.values())


def together(sitting, some, others):
    return set(sitting.posterior().link_probabilities().loc[some, others].to_numpy().ravel())


def card_of(sitting, verb):
    return next(card for card in sitting.cards() if verb in card.verbs)


def test_a_moved_verb_joins_the_card_and_takes_nothing_with_it():
    sitting = analysis(constraints=vc.Constraints([("peer", "gaze"), ("gaze", "stare")]))
    sitting.cannot_link("gaze", "walk")
    sitting.move("Gaze", to="walk")
    assert set(card_of(sitting, "walk").verbs) == {"gaze", *MOVE}
    assert together(sitting, ["gaze"], ["walk"]) == together(sitting, ["peer"], ["stare"]) == {1}
    sitting.move("gaze", to=card_of(sitting, "say").number)
    assert set(card_of(sitting, "say").verbs) == {"gaze", *SAY}
    sitting.move("gaze", to="peer")
    assert set(card_of(sitting, "peer").verbs) == set(LOOK)


def test_a_split_finds_the_two_classes_that_were_merged():
    sitting = analysis()
    sitting.merge(card_of(sitting, "gaze").number, "say")
    assert together(sitting, LOOK + SAY, LOOK + SAY) == {1}
    sitting.split("gaze")
    assert together(sitting, LOOK, SAY) == {0}
    assert together(sitting, LOOK, LOOK) == together(sitting, SAY, SAY) == {1}
    sitting.split("gaze", ["gaze", "peer"])
    assert together(sitting, ["gaze", "peer"], ["stare", "glance"]) == {0}
    sitting.merge("gaze", "stare")
    sitting.take_out("stare")
    rest = ["gaze", "peer", "glance"]
    assert (together(sitting, ["stare"], rest), together(sitting, rest, rest)) == ({0}, {1})


def test_a_locked_card_costs_no_link_and_refuses_changes():
    sitting = analysis()
    sitting.lock("gaze")
    assert sitting.constraints == vc.Constraints(locked=[LOOK])
    assert card_of(sitting, "gaze").locked and together(sitting, LOOK, ["wander"]) == {0}
    for change in (lambda: sitting.move("run", "gaze"), lambda: sitting.must_link("run", "gaze")):
        with pytest.raises(ValueError, match="locked"):
            change()
    sitting.unlock("stare")
    assert together(sitting, LOOK, ["wander"]) != {0}


@pytest.mark.parametrize(
    ("call", "told"),
    [
        (lambda a: a.move("gaze", to="walk"), "move('gaze', to='walk')"),
        (lambda a: a.take_out("gaze"), "take_out('gaze')"),
        (lambda a: a.merge(1, 2), "merge(1, 2)"),
        (lambda a: a.split(3), "split(3)"),
        (lambda a: a.lock(3), "locked=["),
    ],
)
@pytest.mark.slow
def test_each_correction_is_one_step_that_is_saved_and_scripted(call, told, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sitting = analysis()
    call(sitting)
    again, namespace = vc.Analysis.open(sitting.save("analysis.vclab")), {}
    assert told in again.to_python()
    exec(again.to_python(), namespace)
    assert namespace["clusters"].equals(sitting.to_frame())
    again.undo()
    assert len(again.constraints) == 0 and again.snapshot().history.undo is None


def test_the_best_partition_places_every_verb_and_says_how_surely():
    sitting = analysis()
    shares, rows = sitting.posterior().link_probabilities(), sitting.to_frame().set_index("verb")
    assert rows["partition"].notna().all() and rows.loc["wander", "status"] == "not covered"
    assert rows.loc[LOOK, "partition"].tolist() == rows.loc[LOOK, "cluster"].tolist()
    assert rows.loc["gaze", "sure"] == pytest.approx(shares.loc["gaze", LOOK[1:]].mean(), abs=1e-3)
    sitting.show("partition")
    again = vc.Analysis.open(sitting.to_bytes())
    assert again.clusters().to_dict() == rows["partition"].to_dict()
    assert card_of(again, "wander").sure["wander"] < 0.8


@pytest.mark.slow
def test_the_link_that_the_evidence_contradicts_is_pointed_out():
    data = vc.load_verbs("levin17").select(classes=["peer-30.3", "put-9.1", "run-51.3.2"])
    one, other, _ = data.gold.index.groupby(data.gold).values()
    links = vc.Constraints(
        must=[one[:2], other[:2], (one[2], other[2])], cannot=[(one[3], other[3])]
    )
    worst = vc.Analysis(data, constraints=links).doubtful_links().iloc[0]
    assert {worst["verb1"], worst["verb2"]} == {one[2], other[2]}
