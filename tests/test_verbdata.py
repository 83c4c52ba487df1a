import numpy as np
import pandas as pd
import pytest

import verbclust_lab as vc


def table(cell=2):
    rows = {"run": [5, 0, 1], "gaze": [0, cell, 0], "<b>x</b>": [1, 1, 0]}
    return pd.DataFrame(list(rows.values()), list(rows), ["NP", "PP(at)", "head:obj=race"])


@pytest.mark.parametrize(
    ("cell", "fault"),
    [(-1, "negative"), (np.nan, "missing"), (np.inf, "infinite"), ("many", "'many', not a number")],
)
def test_a_bad_count_is_placed(cell, fault):
    with pytest.raises(ValueError, match=rf"verb 'gaze', feature 'PP\(at\)' is {fault}"):
        vc.cluster(table(cell))


def test_an_empty_row_and_a_repeated_verb_are_named():
    with pytest.raises(ValueError, match="zero for 'gaze'"):
        vc.VerbData(table(0))
    with pytest.raises(ValueError, match="'run' appears 2 times"):
        vc.VerbData(table(), verbs=["run", "gaze", "run"])


def test_select_by_verb_class_and_family():
    data = vc.VerbData(table(), gold={"run": ["51.3.2", "47.7"], "gaze": "30.3", "absent": "9.1"})
    assert data.gold.to_dict() == {"run": "51.3.2", "gaze": "30.3"}
    assert data.select(["gaze"], classes=["47.7"]).verbs == ["gaze", "run"]
    assert data.select("run", family="frame").to_frame().to_dict() == {"NP": {"run": 5}}
    assert data.select(["<b>x</b>"]).gold is None
    with pytest.raises(ValueError, match="Nearest spellings: gaze"):
        data.select(["gazes"])


def test_names_stay_text_in_a_notebook():
    assert "<b>" not in vc.VerbData(table(), name="<b>", notes=["<b>"])._repr_html_()


RATINGS = pd.DataFrame({"dative": [-1.5, 2.0, 0.0], "middle": 1.0}, ["gaze", "<b>x</b>", "run"])


def test_vectors_are_matched_by_name_and_leave_the_counts_alone():
    data = vc.VerbData(table(), vectors=RATINGS)
    assert data.to_frame().equals(vc.VerbData(table()).to_frame())
    assert data.vectors["dative"].to_dict() == {"run": 0, "gaze": -1.5, "<b>x</b>": 2}
    assert data.evidence == ("frame", "head", "vector")
    assert data.select("gaze").vectors.to_numpy().tolist() == [[-1.5, 1]]
    assert data.select(family="head", verbs="run").evidence == ("head",)
    assert data.select(family="vector").evidence == ("vector",)


def test_vectors_need_no_counts():
    data = vc.VerbData(vectors=RATINGS).select(["run", "gaze"])
    assert (data.verbs, data.features, data.counts.shape) == (["run", "gaze"], [], (2, 0))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"counts": RATINGS}, r"negative.*VerbData\(vectors="),
        ({"vectors": RATINGS.replace(2.0, np.nan)}, "'<b>x</b>', feature 'dative' is missing"),
        ({"vectors": RATINGS.replace(2.0, "high")}, "'high', not a number"),
        ({"counts": table(), "vectors": RATINGS[1:]}, "no vector for 'gaze'"),
        ({"counts": table(), "vectors": np.ones((2, 2))}, "2 verbs, but 3"),
        ({}, "counts, vectors or both"),
    ],
)
def test_bad_vectors_are_explained(arguments, message):
    with pytest.raises(ValueError, match=message):
        vc.VerbData(**arguments)


def test_relative_frequencies_are_decided_once_said_and_can_be_overruled():
    assert "relative frequencies" in repr(vc.VerbData(table() / 7))
    assert not vc.VerbData(table() / 7, relative=False).select("run").relative
    # One fractional row alone would look like shares.
    assert not vc.VerbData(table() * 100.1).select("run").relative


def test_uses_are_loaded_when_first_wanted_and_survive_select():
    loads = []
    data = vc.VerbData(table(), uses=lambda: loads.append(1) or "the uses").select("run")
    assert not loads
    assert (data.uses, data.uses, loads) == ("the uses", "the uses", [1])


def test_a_pronominal_verb_of_the_gold_classes_matches_its_bare_verb():
    bare = {"accorgersi": "accorgere", "opporsi": "opporre", "se souvenir": "souvenir"}
    bare |= {"s’asseoir": "asseoir", "quejarse": "quejar", "sich freuen": "freuen"}
    gold = {verb: verb for verb in (*bare, "alzarsi", "alzare", "rehearse")}
    counts = pd.DataFrame({"REFL": 1}, index=[*bare.values(), "alzare", "rehear"])
    expected = {verb: (listed,) for listed, verb in bare.items()} | {
        "alzare": ("alzare", "alzarsi")
    }
    assert vc.VerbData(counts, gold=gold).classes == expected
    read = vc.read_verbs(vc.VerbData(counts), gold=gold)
    assert read.classes == expected and "Left out 1 gold verb" in " ".join(read.notes)
    assert vc.score(gold, dict.fromkeys(counts.index, 1))["verbs"] == 7


def test_uses_in_place_of_a_table_are_told_to_be_counted():
    with pytest.raises(ValueError, match=r"uses\.verbs"):
        vc.Analysis(vc.load_uses("legal"))
