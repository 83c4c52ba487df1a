import numpy as np
import pytest

import verbclust_lab as vc
from tests.analysis import tiny
from tests.analysis.sittings import QUICK, afternoon, counts


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_repeats(analysis):
    namespace = {}
    exec(analysis.to_python(), namespace)
    again = namespace["analysis"]
    assert np.array_equal(again.posterior().labels, analysis.posterior().labels)
    assert again.data.classes == analysis.data.classes
    assert {c.verbs: (c.name, c.note) for c in again.cards()} == {
        c.verbs: (c.name, c.note) for c in analysis.cards()
    }


@pytest.mark.parametrize("gold", ["classes.txt", {"gaze": "9.10"}])
def test_a_file_with_options_and_links_made_midway_even_after_reopening(gold, tmp_path):
    counts().to_csv("it's.csv", sep=";", decimal=",", encoding="cp1252")
    (tmp_path / "classes.txt").write_text("9.10: gaze créer\n", "cp1252")
    analysis = afternoon(vc.read_verbs("it's.csv", gold=gold, encoding="cp1252"))
    analysis.extend()
    assert_repeats(vc.Analysis.open(analysis.save("kept.vclab")))


@pytest.mark.slow
def test_a_paused_subset_of_bundled_data():
    data = vc.load_verbs("levin17")
    links = vc.Constraints(must=list(zip(data.verbs[:8], data.verbs[12:20], strict=True)))
    analysis = vc.Analysis(data.select(data.verbs[:30], family="frame"), constraints=links, **QUICK)
    analysis.select(data.verbs[:24])
    analysis.advance(9)
    assert_repeats(analysis)


def test_a_table_from_no_file_is_taken_from_the_saved_analysis():
    analysis = vc.Analysis(vc.VerbData(counts(), name="levin17"), **QUICK)
    analysis.save("analysis.vclab")
    assert "advance" not in analysis.to_python()
    assert_repeats(analysis)


def test_numbers_waiting_links_and_a_change_taken_back_are_repeated():
    tiny.table().to_csv("mine.csv")
    analysis, namespace = tiny.analysis(vc.read_verbs("mine.csv")), {}
    analysis.must_link("say", "wander")
    analysis.select(analysis.data.verbs[:12])
    analysis.set_numbers({"gaze": 7, "say": 1})
    analysis.must_link("gaze", "run")
    analysis.undo()
    analysis.annotate(["absent", "gaze"], name="It's\n#", check=False)
    script = analysis.to_python()
    exec(script, namespace)
    assert "# mine.csv must lie in the folder" in script and analysis.clusters()["stare"] == 7
    assert namespace["clusters"].equals(analysis.to_frame())
    assert namespace["analysis"].posterior().trace.equals(analysis.posterior().trace)
    assert namespace["analysis"].named().equals(analysis.named())
    assert namespace["analysis"].snapshot().edits.links == analysis.snapshot().edits.links


@pytest.mark.slow
def test_a_bundled_table_is_never_recounted_from_its_sample_of_uses():
    data = vc.load_verbs("levin17").select(["put", "walk", "look"])
    sample = vc.Analysis(data.uses.select(verb=data.verbs).verbs(), **QUICK)
    assert "vc.load_uses(" in sample.to_python()
    relabelled = vc.Analysis(vc.read_verbs(data, gold={"put": "mine"}), **QUICK)
    relabelled.save("analysis.vclab")
    assert_repeats(relabelled)
