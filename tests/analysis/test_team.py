"""Two people's analyses: their agreement, and merging one into the other."""

from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

import verbclust_lab as vc
from tests.analysis.tiny import GROUPS, analysis, table, verb_data
from tests.uses.sense_corpus import extracted

LOOK, MOVE, SAY = (verbs for verbs, _ in GROUPS.values())


def person(**classes):
    sitting = analysis()
    for name, verbs in classes.items():
        sitting.annotate(verbs, name=name)
    return sitting


def members(sitting):
    return {each.name: set(each.members) for each in sitting.classes}


def test_a_verb_left_out_of_a_shared_class_counts_and_an_unshared_class_does_not():
    found = vc.agreement(
        person(look=LOOK, go=MOVE, say=SAY), person(see=[*LOOK, "run"], go=MOVE[2:])
    )
    assert found.disagreements[["verb", "one", "other"]].to_numpy().tolist() == [
        ["run", "go", "see"],
        ["walk", "go", ""],
    ]
    assert found.classes.items == 8 and 0.4 < found.kappa < 0.7 and not found.of_clusters


@pytest.mark.slow
def test_a_folder_is_marked_against_a_key_whatever_is_in_it(tmp_path):
    (tmp_path / "late").mkdir()
    person(a=LOOK, b=MOVE).save(tmp_path / "ann.vclab")
    person(a=[*LOOK[1:], "run"], b=[*MOVE[1:], "gaze"]).save(tmp_path / "late/bob.vclab")
    analysis().save(tmp_path / "cy.vclab")
    for name in ("broken.vclab", "._ann.vclab"):
        (tmp_path / name).write_text("no")
    key = person(look=LOOK, move=MOVE, say=SAY).save(tmp_path / "key.vclab")
    marks = vc.agreement_with_key(tmp_path, key)
    assert marks.index.tolist() == ["ann.vclab", "broken.vclab", "cy.vclab", "late/bob.vclab"]
    assert marks["disagreements"].fillna(-1).tolist() == [0, -1, 0, 2]
    assert marks.loc["ann.vclab", "kappa"] == 1 > marks.loc["late/bob.vclab", "kappa"]
    assert "damaged" in marks["remark"].iloc[1] and "Clusters" in marks["remark"].iloc[2]
    by_gold = vc.agreement_with_key(tmp_path, verb_data())
    assert by_gold.drop("key.vclab")["kappa"].equals(marks["kappa"])


def test_a_merge_takes_all_that_fits_and_each_conflict_can_be_decided():
    ann, bob = person(look=LOOK, go=MOVE), person(see=[*LOOK, "wander"], go=MOVE, say=SAY)
    ann.must_link("run", "stroll")
    bob.cannot_link("run", "stroll")
    bob.must_link("claim", "state")
    bob.move("walk", to="say")
    bob.lock("see")
    before = ann.snapshot().edits
    conflicts = ann.merge_from(bob.to_bytes())
    assert sorted(conflicts["kind"]) == ["link", "name", "verb"]
    assert members(ann) == {"look": {*LOOK, "wander"}, "go": {*MOVE}, "say": {*SAY}}
    assert ann.constraints == vc.Constraints(
        [("run", "stroll"), ("claim", "state")], locked=[[*LOOK, "wander"]]
    )
    assert ann.conflicts_with(bob).equals(conflicts)
    left = ann.merge_from(bob, take=conflicts[conflicts["kind"] == "verb"])
    assert (
        sorted(left["kind"]) == ["link", "name"] and ann.clusters()["walk"] == ann.clusters()["say"]
    )
    assert ann.merge_from(bob, take=left).empty and members(ann) == members(bob)
    assert vc.Analysis.open(ann.to_bytes()).snapshot().edits == ann.snapshot().edits
    for _ in range(3):
        ann.undo()
    assert ann.snapshot().edits == before


@pytest.mark.slow
def test_sense_labels_are_compared_and_merged_line_by_line(tmp_path):
    uses = extracted(tmp_path)
    ann, bob = analysis(uses.verbs()), analysis(extracted(tmp_path).verbs())
    found = ann.find_senses().select("run").column("sense")
    (first, second), (own, more) = found.unique()[:2], found.index[found == found.iloc[0]][:2]
    ann.correct_sense(["move", int(own), first])
    bob.correct_sense(["move", int(own), second])
    bob.correct_sense(["move", int(more), second])
    agreed = vc.agreement(ann, bob)
    (row,) = agreed.disagreements.itertuples()
    assert (row.kind, row.use, row.one, row.other) == ("sense", own, first, second)
    assert row.line == uses.select(use=own).to_frame()["text"].iloc[0]
    assert [line.use for line in agreed.lines("run").page(1)] == [own]

    conflicts = ann.merge_from(bob)
    assert conflicts[["kind", "use"]].to_numpy().tolist() == [["line", own]]
    assert ann.find_senses().column("sense")[[own, more]].tolist() == [first, second]
    assert ann.merge_from(bob, take=conflicts).empty and vc.agreement(ann, bob).kappa == 1
    bob.correct_sense(["rename", first, "mine"])
    assert ann.merge_from(bob)["kind"].tolist() == ["sense"]


@pytest.mark.slow
def test_my_labels_stand_against_a_colleague_who_began_from_my_work(tmp_path):
    uses = extracted(tmp_path)
    ann, bob, eve = (analysis(uses.verbs()) for _ in range(3))
    a, b, c = uses.select("run").ids[:3]
    ann.teach_senses({a: "move", b: "manage"})
    assert bob.merge_from(ann).empty and eve.merge_from(ann).empty
    bob.teach_senses({a: "flee", c: "flee"})
    eve.correct_sense(["merge", "run (move)", "run (manage)"])
    assert ann.merge_from(eve)["kind"].tolist() == ["sense"]

    conflicts = ann.merge_from(bob)
    assert conflicts[["kind", "use"]].to_numpy().tolist() == [["line", a]]
    assert ann.find_senses().column("sense")[[a, c]].tolist() == ["run (move)", "run (flee)"]
    assert ann.merge_from(bob, take=conflicts).empty
    assert ann.find_senses().column("sense")[a] == "run (flee)"


def test_letter_case_makes_no_conflict_and_no_second_class():
    ann = person(go=MOVE[:2])
    assert ann.merge_from(person(Go=MOVE[1:])).empty and members(ann) == {"go": {*MOVE}}


@pytest.mark.slow
def test_letter_case_makes_no_conflict_and_no_second_sense(tmp_path):
    uses = extracted(tmp_path)
    ann, bob, (a, b, c) = analysis(uses.verbs()), analysis(uses.verbs()), uses.select("run").ids[:3]
    ann.teach_senses({a: "move", b: "manage"})
    bob.teach_senses({a: "Move", c: "Manage"})
    assert ann.merge_from(bob).empty and ann.merge_from(bob).empty
    assert {*ann.find_senses().select("run").column("sense")} == {"run (move)", "run (manage)"}


VERBS = st.sampled_from(list(table().index[:7]))
CALLS = st.lists(
    st.tuples(st.sampled_from(["must_link", "cannot_link"]), VERBS, VERBS)
    | st.tuples(st.just("lock"), st.sampled_from("AB"))
    | st.tuples(st.just("name"), st.lists(VERBS, min_size=1, max_size=4), st.sampled_from("ABC")),
    max_size=6,
)


def after(calls):
    sitting = analysis()
    for method, *values in calls:
        with suppress(ValueError):
            if method == "name":
                sitting.annotate(values[0], name=values[1])
            else:
                getattr(sitting, method)(*values)
    return sitting


@pytest.mark.slow
@settings(max_examples=60, derandomize=True, deadline=None)
@given(CALLS, CALLS)
def test_a_merge_loses_nothing_of_mine_and_accounts_for_all_their_links(mine, theirs):
    one, other = after(mine), after(theirs)
    before, sizes = one.snapshot().edits, members(one)
    conflicts = one.merge_from(other)
    edits = one.snapshot().edits
    assert set(before.links) <= set(edits.links) and set(before.locked) <= set(edits.locked)
    assert all(verbs <= members(one)[name] for name, verbs in sizes.items())
    keys, listed = {link.key for link in edits.links}, set(conflicts["theirs"])
    assert all(x.key in keys or str(x) in listed for x in other.snapshot().edits.links)
    one.merge_from(other, take=conflicts)
    assert {x.key for x in other.snapshot().edits.links} <= {
        x.key for x in one.snapshot().edits.links
    }


@pytest.mark.slow
def test_labels_from_two_spreadsheets_give_cohens_kappa_on_the_lines_in_both(tmp_path):
    uses = extracted(tmp_path)
    ids, mine = uses.select("run").ids[:13], ["move", "manage"] * 6
    theirs = [*mine[1:10], "move", "manage", "move"]
    theirs[0] = "move"
    one, other = (
        uses.senses(labels=pd.DataFrame({"use": lines, "sense": labels}))
        for lines, labels in ((ids[:12], mine), (ids[1:], theirs))
    )
    ann, bob = (analysis(each.verbs()) for each in (one, other))
    for found in (vc.agreement(one, other), vc.agreement(ann, bob)):
        assert found.kappa == pytest.approx(cohen_kappa_score(mine[1:], theirs[:11]))
        assert found.senses.items == 11 and found.disagreements["use"].tolist() == [ids[1]]
    assert ann.merge_from(bob)["use"].tolist() == [ids[1]]
    assert ann.find_senses().column("labelled")[ids].all()
    assert ann.find_senses().column("sense")[ids[1]] == "run (manage)"
