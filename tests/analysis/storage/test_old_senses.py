"""Analyses of senses that format 2 stored. senses.json lists each sense's uses at that time."""

import json
import shutil
import zipfile
from io import BytesIO
from pathlib import Path

import pytest

import verbclust_lab as vc
from tests.analysis import tiny
from tests.uses.sense_corpus import PEOPLE, clause, extracted, sentences
from verbclust_lab.analysis.storage import archive
from verbclust_lab.ciaula.sentences import corpus_uses

HERE = Path(__file__).parent / "senses2"
THEN = json.loads((HERE / "senses.json").read_text("utf-8"))

pytestmark = pytest.mark.slow


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The two folders of results differed only in their vectors."""
    home = shutil.copytree(HERE, tmp_path / "moved")
    manifest = shutil.copytree(home / "vectors", home / "rules") / "extraction.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"encoder": None}))
    monkeypatch.chdir(home)
    return home


def assert_discreet(content):
    manifest = zipfile.ZipFile(BytesIO(content)).read("manifest.json").decode()
    assert "/tmp" not in manifest and "Informant" not in manifest


def members(analysis):
    by_sense = analysis.find_senses().to_frame().groupby("sense")["use"]
    return {sense: uses.tolist() for sense, uses in by_sense}


@pytest.mark.parametrize("name", ["rules", "vectors"])
def test_every_use_has_the_sense_that_it_had_and_keeps_it_when_saved_again(home, name):
    analysis = vc.Analysis.open(home / f"{name}.vclab")
    assert members(analysis) == THEN[name]
    content = analysis.to_bytes()
    assert members(vc.Analysis.open(content)) == THEN[name]
    assert_discreet(content)


def test_old_corrections_are_tied_to_their_uses_and_can_be_undone(home):
    analysis = vc.Analysis.open(home / "rules.vclab")
    assert len(analysis.source.uses.select(sense="eat (dine)")) == 8
    texts = analysis.find_senses().select(sense="run (out)").to_frame()["text"]
    lines = [*(clause(who, "slept", "sleep") for who in PEOPLE), *sentences()[::-1]]
    analysis.load(extracted(home, lines).verbs())
    assert set(analysis.find_senses().select(sense="run (out)").to_frame()["text"]) == set(texts)
    again = vc.Analysis.open(home / "rules.vclab")
    again.undo(), again.undo()
    assert "eat (intransitive)" in again.source.verbs


def test_the_bundled_senses_are_those_of_that_time():
    analysis = vc.Analysis.open(HERE / "bundled.vclab")
    found = analysis.source.uses.select(["rush", "dash"]).to_frame()["sense"]
    assert found.value_counts().to_dict() == THEN["bundled"]


def test_a_tree_finds_its_lines_and_is_stored_again_with_no_path(home):
    analysis = vc.Analysis.open(home / "tree.vclab")
    content = analysis.to_bytes()
    for tree in (analysis.tree, vc.Analysis.open(content).tree):
        instances = tree.hierarchy.instances
        assert len(corpus_uses(instances, instances.verb_of.argsort())) == 53
    assert_discreet(content)


def test_work_on_senses_finds_them_though_it_was_saved_while_the_rows_were_verbs(home):
    manifest, arrays = archive.read_archive(home / "vectors.vclab")
    link = ["run (agency/company)", "sleep", "must"]
    manifest["analysis"]["history"] = {"steps": [["", {"links": [0, 0, [link]]}]], "at": 0}
    content = archive.packed(manifest, arrays)
    for saved in (content, vc.Analysis.open(content).to_bytes()):
        analysis = vc.Analysis.open(saved)
        analysis.rows_by("sense")
        assert analysis.constraints.must == (tuple(link[:2]),)


def test_the_script_reads_a_folder_of_format_2_since_no_call_would_write_it_again(home):
    analysis = tiny.analysis(vc.read_uses("rules").verbs())
    code, script = analysis.to_python(), {}
    exec(code, script)
    assert "extract" not in code and script["data"].to_frame().equals(analysis.data.to_frame())
