import pytest

import verbclust_lab as vc
from tests.analysis.tiny import analysis, table
from verbclust_lab.analysis.edits.spellings import Spellings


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
    assert sitting.snapshot().links("Gaze != Walk") == vc.Constraints(cannot=[("gaze", "walk")])
    with pytest.raises(ValueError, match="'walk' is not among the selected"):
        sitting.must_link("Gaze", "Walk")
    sitting.remove_link("Run", "Gaze")
    assert len(sitting.constraints) == 0


def test_a_bare_verb_selects_all_its_senses_and_inspects_the_commonest():
    sitting = analysis(table().rename({"wander": "go (on)", "run": "go (away)"}))
    assert sitting.inspect("Go").verb == "go (away)"
    sitting.select(["go", "say"])
    assert sitting.data.verbs == ["go (away)", "go (on)", "say"]
    with pytest.raises(ValueError, match="could be"):
        sitting.must_link("go", "say")
