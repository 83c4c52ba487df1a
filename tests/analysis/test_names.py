import pandas as pd
import pytest

import verbclust_lab as vc
from tests.analysis.tiny import GROUPS, analysis, table, verb_data
from verbclust_lab.analysis.edits.spellings import Spellings

LOOK, MOVE, SAY = (verbs for verbs, _ in GROUPS.values())


def named(sitting):
    return {row.name: (row.note, row.verbs) for row in sitting.named().itertuples()}


def with_names():
    sitting = analysis()
    sitting.annotate("gaze", name="Looking", note="at")
    sitting.annotate("say", name="Speech")
    return sitting


def test_names_stay_with_their_verbs_through_other_tables_subsets_and_settings():
    sitting = with_names()
    given = named(sitting)
    assert given == {"Looking": ("at", LOOK), "Speech": ("", SAY)}
    others = table().iloc[[0, 4, 5, 6, 7]].assign(**{"PP-at": 1, "PP-to": 30})
    sitting.load(others)
    assert sitting.clusters()["gaze"] == sitting.clusters()["run"]
    assert named(sitting) == given and sitting.named()["cluster"].isna().all()
    assert [card.name for card in sitting.cards()] == [""]
    sitting.select(["gaze", "run"])
    sitting.configure(seed=2)
    sitting.load(verb_data())
    assert {card.name: list(card.verbs) for card in sitting.cards() if card.name} == {
        "Looking": LOOK,
        "Speech": SAY,
    }


def test_writing_on_a_merged_card_puts_no_name_into_another():
    sitting = with_names()
    sitting.merge("gaze", "say")
    assert sitting.to_frame().set_index("verb").loc["gaze", "name"].count("+") == 1
    sitting.annotate("say", note="reports")
    sitting.annotate("say", name="Both")
    found = named(sitting)
    assert (found["Looking"], found["Speech"]) == (("at", LOOK), ("reports", SAY))
    assert set(found["Both"][1]) >= {*LOOK, *SAY}


def test_renaming_replaces_and_can_be_undone():
    sitting = with_names()
    sitting.annotate("stare", name="Gazing")
    sitting.annotate("say", name="")
    assert named(sitting) == {"Gazing": ("at", LOOK)}
    posterior = sitting.posterior()
    sitting.undo()
    sitting.undo()
    assert named(sitting) == named(with_names()) and sitting.posterior() is posterior


def test_a_name_with_no_card_is_in_the_table_the_exports_and_the_script(tmp_path):
    sitting = with_names()
    sitting.annotate(["wander", "run", "claim"], name="Scattered")
    sitting.select([*LOOK, *MOVE, "wander"])
    assert sitting.named()["cluster"].isna().tolist() == [False, True, True]
    rows = sitting.to_frame().set_index("verb")["name"]
    assert rows[["wander", "run", "walk"]].tolist() == ["Scattered", "Scattered", ""]
    texts = [sitting.to_python()]
    for what in ("clusters", "names"):
        texts.append(sitting.export(tmp_path / "t.csv", what=what).read_text("utf-8-sig"))
    assert all(name in text for text in texts for name in ("Looking", "Speech", "Scattered"))
    sheets = pd.read_excel(sitting.export(tmp_path / "t.xlsx"), sheet_name=None)
    assert sheets["names"]["name"].tolist() == ["Looking", "Speech", "Scattered"]


def test_on_the_page_each_table_keeps_its_own_work():
    sitting, upload = with_names(), vc.VerbData(table() + 1, name="mine.csv")
    first = sitting.source
    sitting.must_link("gaze", "run")
    sitting._visit(upload, vc.Constraints(cannot=[("gaze", "run"), ("say", "walk")]))
    assert sitting.named().empty and not sitting.constraints.must
    sitting._visit(vc.VerbData(table()[1:], name="mine.csv"), vc.Constraints([("say", "claim")]))
    assert len(sitting._now().edits.links) == 3
    (waiting,) = sitting._now().elsewhere
    assert (waiting.links, waiting.names) == (1, 2)
    assert "Left out, for contradicting the links here: gaze = run" in sitting._bring(waiting.key)
    assert list(named(sitting)) == ["Looking", "Speech"]
    sitting = vc.Analysis.open(sitting._saved_bytes())
    sitting._visit(first)
    assert sitting.constraints == vc.Constraints([("gaze", "run")])


def test_verbs_are_matched_as_people_type_them():
    spellings = Spellings(["gaze", "créer", "give up", "a;b", "Polish", "polish"])
    assert spellings.verbs(' Gaze; "CRE\u0301ER"\nGive  Up\na;b\npolish Polish') == [
        *("gaze", "créer", "give up", "a;b", "polish", "Polish")
    ]
    with pytest.raises(ValueError, match="could be 'Polish', 'polish'"):
        spellings.verb("POLISH")
    sitting = analysis()
    sitting.select(["Gaze", "run ", "SAY"])
    sitting.must_link("GAZE", " run")
    assert sitting._now().links("Gaze != Walk") == vc.Constraints(cannot=[("gaze", "walk")])
    with pytest.raises(ValueError, match="'walk' is not among the selected"):
        sitting.must_link("Gaze", "Walk")
    sitting.remove_link("Run", "Gaze")
    assert len(sitting.constraints) == 0


def test_a_grown_class_is_saved_named_and_exported_as_a_lexicon(tmp_path):
    sitting = analysis()
    sitting.annotate(LOOK[:2], name="Looking", note="at")
    sitting._grow(LOOK[:3], ["run"])
    sitting = vc.Analysis.open(sitting._saved_bytes())
    assert sitting._now().edits.growing == (tuple(LOOK[:3]), ("run",))
    sitting._keep_grown("Looking")
    assert named(sitting) == {"Looking": ("at", LOOK[:3])}
    assert set(vc.read_gold(sitting.export_lexicon(tmp_path / "mine.xml"))) == set(LOOK[:3])
