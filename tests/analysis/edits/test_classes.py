"""A name, a card, a grown class and a lock are one thing, which follows the user's edits."""

from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import verbclust_lab as vc
from tests.analysis.tiny import GROUPS, analysis, table, verb_data

LOOK, MOVE, SAY = (verbs for verbs, _ in GROUPS.values())


def named(sitting):
    return {row.name: (row.note, row.verbs) for row in sitting.named().itertuples()}


def on_cards(sitting):
    return {card.name: {*card.verbs, *card.waiting} for card in sitting.cards() if card.name}


def with_names():
    sitting = analysis()
    sitting.annotate("gaze", name="Looking", note="at")
    sitting.annotate("say", name="Speech")
    return sitting


@pytest.mark.slow
def test_every_export_holds_what_the_card_shows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sitting = analysis()
    sitting.annotate(["stare", "gaze", "glance"], name="looking")
    sitting.move("say", to="stare")
    sitting.take_out("glance")
    sitting.lock("looking")
    members = {"stare", "gaze", "say"}
    assert on_cards(sitting) == {"looking": members}
    assert set(*sitting.constraints.locked) == members
    assert set(vc.read_gold(sitting.export_lexicon("lexicon.xml"))) == members
    assert set(pd.read_csv(sitting.export("c.csv")).query("name == 'looking'")["verb"]) == members
    again, namespace = vc.Analysis.open(sitting.save("analysis.vclab")), {}
    exec(again.to_python(), namespace)
    assert again.classes == namespace["analysis"].classes == sitting.classes
    assert namespace["clusters"].equals(sitting.to_frame())


@pytest.mark.slow
def test_a_grown_class_has_its_own_card_and_a_rejected_verb_is_not_locked_in():
    sitting = analysis()
    first = sitting.clusters()
    sitting.grow(["gaze", "stare", "run"])
    sitting.grow("peer", belongs=False)
    (card,) = (card for card in sitting.cards() if card.growing)
    assert card.verbs == ("gaze", "stare", "run") and sitting.clusters().equals(first)
    sitting.move("glance", to=card.number)
    sitting.annotate(card.number, name="mine")
    sitting.grow("glance", belongs=None)
    sitting.lock(card.number)
    assert sitting.constraints.locked == (("gaze", "stare", "run"),)
    assert sitting.clusters().get("peer") != sitting.clusters()["run"] == card.number
    with pytest.raises(ValueError, match="“mine” is locked"):
        sitting.grow("walk")
    sitting.start_growing()
    sitting.grow("walk")
    sitting.start_growing()
    assert [each.name for each in sitting.classes] == ["mine"]


def test_merging_splitting_and_linking_change_the_members():
    sitting = with_names()
    sitting.merge("Looking", "say")
    assert named(sitting) == {"Looking + Speech": ("at", LOOK + SAY)}
    sitting.split("gaze", SAY)
    sitting.must_link("wander", "gaze")
    assert named(sitting) == {"Looking + Speech": ("at", [*LOOK, "wander"])}
    sitting.move("peer", to="say")
    assert on_cards(sitting) == {"Looking + Speech": {"gaze", "stare", "glance", "wander"}}
    assert sitting.clusters()["peer"] == sitting.clusters()["say"]


def test_a_name_in_use_gains_the_verbs_and_loses_none():
    sitting = with_names()
    sitting.annotate(["run"], name="Looking")
    assert named(sitting)["Looking"] == ("at", [*LOOK, "run"])
    sitting.lock("Speech")
    with pytest.raises(ValueError, match="“Speech” is locked"):
        sitting.annotate(["walk"], name="Speech")


def test_a_verb_can_be_in_two_classes_and_the_script_keeps_both(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sitting, namespace = analysis(), {}
    sitting.set_classes([vc.VerbClass(LOOK, "one"), vc.VerbClass(LOOK, "two")])
    assert on_cards(sitting) == {"one": set(LOOK), "two": set(LOOK)}
    assert sitting.to_frame().set_index("verb").loc["gaze", "name"] == "one + two"
    sitting.save("analysis.vclab")
    exec(sitting.to_python(), namespace)
    assert namespace["analysis"].classes == sitting.classes
    sitting.take_out("gaze", of="one")
    assert on_cards(sitting) == {"one": set(LOOK[1:]), "two": set(LOOK)}


def test_a_class_keeps_its_card_through_other_tables_subsets_and_settings(tmp_path):
    sitting = with_names()
    given, numbers = named(sitting), sitting.named()["cluster"].tolist()
    assert given == {"Looking": ("at", LOOK), "Speech": ("", SAY)}
    sitting.load(table().iloc[[0, 4, 5, 6, 7]].assign(**{"PP-at": 1, "PP-to": 30}))
    sitting.select(["gaze", "run"])
    sitting.configure(seed=2)
    assert on_cards(sitting) == {"Looking": set(LOOK), "Speech": set(SAY)}
    assert set(sitting.to_frame()["verb"]) == {"gaze", "run"}
    rows = pd.read_csv(sitting.export(tmp_path / "t.csv")).query("name == 'Speech'")
    assert rows["verb"].tolist() == SAY and set(rows["status"]) == {"not selected"}
    sitting.load(verb_data())
    assert named(sitting) == given and sitting.named()["cluster"].tolist() == numbers


def test_renaming_replaces_and_can_be_undone():
    sitting = with_names()
    sitting.annotate("stare", name="Gazing")
    sitting.annotate("say", name="")
    assert named(sitting) == {"Gazing": ("at", LOOK)}
    posterior = sitting.posterior()
    sitting.undo()
    sitting.undo()
    assert named(sitting) == named(with_names()) and sitting.posterior() is posterior


def test_a_lock_drops_the_links_that_a_correction_made_but_not_typed_ones():
    sitting = analysis()
    sitting.merge("gaze", "say")
    sitting.must_link("run", "walk")
    sitting.annotate(["gaze", "say"], name="pair")
    sitting.lock("pair")
    sitting.annotate(["run", "stroll"], name="other")
    with pytest.raises(ValueError, match="must-link between 'run' and 'walk'"):
        sitting.lock("other")
    assert sitting.constraints.locked == (("gaze", "say"),)


def test_each_table_keeps_its_own_work_and_card_numbers():
    sitting, other = with_names(), vc.VerbData(table() + 1, name="mine.csv")
    first = sitting.source
    sitting.must_link("gaze", "wander")
    sitting.set_numbers({"run": 9, "say": 7})
    before = sitting.to_frame()
    sitting.load(other)
    sitting.remove_link("gaze", "wander")
    sitting.annotate("Speech", name="")
    sitting.set_numbers({"run": 4})
    sitting = vc.Analysis.open(sitting.to_bytes())
    sitting.load(first)
    assert sitting.constraints.must == (("gaze", "wander"),)
    assert sitting.to_frame()[["verb", "cluster", "name"]].equals(
        before[["verb", "cluster", "name"]]
    )
    sitting.turn_to(table() + 2, vc.Constraints(cannot=[("gaze", "wander")]))
    assert sitting.named().empty and not sitting.constraints.must
    assert "contradicting the work here: gaze = wander" in sitting.copy_work(first)
    assert list(named(sitting)) == ["Looking", "Speech"]


VERBS = st.sampled_from(list(table().index))
CALLS = st.one_of(
    st.tuples(st.sampled_from(["move", "merge", "must_link", "cannot_link"]), VERBS, VERBS),
    st.tuples(st.sampled_from(["take_out", "split", "lock", "unlock", "start_growing"]), VERBS),
    st.tuples(st.just("grow"), VERBS, st.sampled_from([True, False, None])),
    st.tuples(st.just("annotate"), st.lists(VERBS, min_size=1, max_size=4), st.sampled_from("ABC")),
    st.just(("undo",)),
)


@pytest.mark.slow
@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(CALLS, min_size=4, max_size=12))
def test_cards_tables_and_saves_agree_after_any_edits(calls):
    sitting = analysis(chains=1, burn_in=3, draws=3, lag=1)
    for method, *values in calls:
        before, options = sitting.snapshot().edits, {}
        if method == "annotate":
            options["name"] = values.pop()
        with suppress(ValueError):
            getattr(sitting, method)(*values, **options)
            before = sitting.snapshot().edits
        assert sitting.snapshot().edits == before
    rows = sitting.snapshot(wait=True).members_frame().query("name != ''")
    listed = {name: set(verbs) for name, (_, verbs) in named(sitting).items()}
    assert on_cards(sitting) == listed == {n: set(own["verb"]) for n, own in rows.groupby("name")}
    assert sorted(sitting.to_frame()["verb"]) == sorted(table().index)
    assert vc.Analysis.open(sitting.to_bytes()).cards() == sitting.cards()
