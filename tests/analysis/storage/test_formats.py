"""Files that this format wrote, which every later release must open whole."""

import shutil
from pathlib import Path

import verbclust_lab as vc
from tests.analysis import tiny
from verbclust_lab.analysis.storage.autosave import Autosave

HERE = Path(__file__).parent


def assert_whole(analysis):
    edits = analysis.snapshot().edits
    assert (len(analysis.source), len(analysis.data), analysis.snapshot().view) == (
        13,
        12,
        "partition",
    )
    assert analysis.source.vectors.loc["gaze", "PP-at"] == 27.5
    assert analysis.settings.evidence == ("frame",)
    assert analysis.named()[["name", "note"]].to_numpy().tolist() == [["Looking", "at"]]
    assert edits.locked == (tuple(tiny.GROUPS["say"][0]),) and edits.skipped == (("gaze", "walk"),)
    assert (edits.growing.members, edits.growing.rejected) == (("run", "walk"), ("say",))
    assert edits.named("Looking").members == ("gaze", "stare", "glance")
    assert ("say", "wander", "cannot") in edits.links
    assert [made.text for made in edits.corrections] == ["move peer to run"]
    assert analysis.clusters()["peer"] == analysis.clusters()["run"]
    assert analysis.snapshot().redo == "add gaze ≠ glance"


def test_a_saved_analysis():
    analysis = vc.Analysis.open(HERE / "format2.vclab")
    assert_whole(analysis)
    assert analysis.tree.basic_level(gamma=1, delta=0)
    analysis.turn_to(vc.VerbData(tiny.table()[:5]))
    assert analysis.named()["name"].tolist() == ["Elsewhere"]


def test_an_autosave(folder):
    shutil.copytree(HERE / "autosave2", folder)
    analysis = tiny.analysis()
    autosave = Autosave.of(analysis)
    autosave.restore(autosave.earlier()[0].id)
    autosave.close()
    assert_whole(analysis)
