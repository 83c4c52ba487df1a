"""Files that formats 2 and 3 wrote, which every later release must open whole."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import verbclust_lab as vc
from tests.analysis import tiny
from tests.analysis.storage.test_saving import edited, with_array
from tests.uses.sense_corpus import extracted
from verbclust_lab.analysis.edits.history import History
from verbclust_lab.analysis.exports.method import method
from verbclust_lab.analysis.storage.autosave import Autosave
from verbclust_lab.analysis.storage.migrations import format2

HERE = Path(__file__).parent


def assert_whole(analysis):
    edits = analysis.snapshot().edits
    assert (len(analysis.source), len(analysis.data)) == (13, 12)
    assert analysis.snapshot().lens.view == "partition"
    assert analysis.source.vectors.loc["gaze", "PP-at"] == 27.5
    assert analysis.settings.evidence == ("frame",)
    assert analysis.named()[["name", "note"]].to_numpy().tolist() == [["Looking", "at"]]
    assert edits.locked == (tuple(tiny.GROUPS["say"][0]),) and edits.skipped == (("gaze", "walk"),)
    assert (edits.growing.members, edits.growing.rejected) == (("run", "walk"), ("say",))
    assert edits.named("Looking").members == ("gaze", "stare", "glance")
    assert ("say", "wander", "cannot") in edits.links
    assert [made.text for made in edits.corrections] == ["move peer to run"]
    assert analysis.clusters()["peer"] == analysis.clusters()["run"]
    assert analysis.snapshot().history.redo == "add gaze ≠ glance"


@pytest.mark.parametrize("version", [2, 3])
def test_a_saved_analysis(version):
    analysis = vc.Analysis.open(HERE / f"format{version}.vclab")
    assert_whole(analysis)
    assert analysis.tree.basic_level(gamma=1, delta=0)
    assert (analysis.previous_result() is None) == (version == 2)
    analysis.turn_to(vc.VerbData(tiny.table()[:5]))
    assert analysis.named()["name"].tolist() == ["Elsewhere"]


@pytest.mark.parametrize("version", [2, 3])
def test_an_autosave(folder, version):
    shutil.copytree(HERE / f"autosave{version}", folder)
    analysis = tiny.analysis()
    autosave = Autosave.of(analysis)
    autosave.restore(autosave.earlier()[0].id)
    autosave.close()
    assert_whole(analysis)


@pytest.mark.slow
def test_senses_of_format_3_open_and_fit_another_reading(tmp_path):
    saved = vc.Analysis.open(HERE / "format3-senses.vclab", quiet=True)
    assert saved.named()["verbs"].tolist() == [["run (manage)"], ["run (manage)", "run"]]
    assert saved.source.by == "sense" and saved.snapshot().lens.n == 3
    assert saved.clusters()[["run (manage)", "run (out)", "sleep"]].tolist() == [2, 4, 5]
    again = tiny.analysis(extracted(tmp_path).verbs())
    assert again.merge_from(saved).empty
    assert "run (manage)" in set(again.find_senses().column("sense"))


@pytest.mark.slow
def test_a_choice_of_frames_that_format_2_took_back_stays_taken_back():
    """The steps were: no obliques and particles as verbs; two verbs; and then each default."""
    data = vc.Analysis.open(HERE / "format2-reframed.vclab").source
    assert data.uses.framing == vc.load_uses("legal").framing
    assert any("PP" in frame for frame in data.uses.column("frame"))
    assert data.uses.verbs().to_frame().equals(data.to_frame())


def format2_with(change):
    """The fixture of format 2, with what ``change`` does to its stored analysis."""

    def rewrite(text):
        change((manifest := json.loads(text))["analysis"])
        return json.dumps(manifest)

    return edited((HERE / "format2.vclab").read_bytes(), "manifest.json", rewrite)


def corrected_classes(*corrections):
    """Name two classes as format 2 did, and follow them with corrections and their new links."""
    names = [[1, ["a", "b", "c"], "One", "first"], [2, ["d", "e"], "Two", ""]]
    steps, held = [["", {"names": [0, 0, names]}]], 0
    for at, (text, typed) in enumerate(corrections):
        links = [[a, b, "must" if sign == "=" else "cannot"] for a, sign, b in typed.split()]
        made = {"links": [held, held, links], "corrections": [at, at, [[text, "", links]]]}
        steps.append([text, made])
        held += len(links)
    history = format2.history({"steps": steps, "at": len(corrections)}, {}, set())
    return {c.name: "".join(sorted(c.members)) for c in History.from_json(history).edits.classes}


def test_a_name_of_format_2_follows_merges_and_splits_as_its_card_did():
    split = "split cluster 1", "a=b a≠c"
    assert corrected_classes(split) == {"One": "ab", "Two": "de"}
    assert corrected_classes(("merge clusters 2 and 3", "d=e e=f")) == {"One": "abc", "Two": "def"}
    # A link that was already there is not among those of the correction.
    assert corrected_classes(split, ("merge clusters 1 and 2", "b=d d=e")) == {"One + Two": "abde"}


@pytest.mark.parametrize("recipe", ["default", "raw"])
def test_draws_of_the_former_default_recipe_do_not_pass_for_todays(recipe):
    opened = vc.Analysis.open(format2_with(lambda state: state["settings"].update(recipe=recipe)))
    for analysis in (opened, vc.Analysis.open(opened.to_bytes())):
        paragraph = method(analysis.snapshot()).paragraph
        assert "halved" not in paragraph
        for text in (paragraph, analysis.to_python()):
            assert ("earlier release" in text) == (recipe == "default")


def test_a_table_of_format_2_is_set_against_chance_when_it_opens():
    saved = (HERE / "format2.vclab").read_bytes()
    assert vc.Analysis.open(saved).posterior().diagnostics().beats_chance
    draw = np.random.default_rng(0).poisson
    noise = with_array(saved, "data/counts", lambda counts: 1.0 + draw(3, len(counts)))
    assert not vc.Analysis.open(noise).posterior().diagnostics().beats_chance
