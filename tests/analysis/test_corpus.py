"""Analyses of a table that was counted from a corpus, and so has lines and senses."""

import shutil
from pathlib import Path

import pytest

import verbclust_lab as vc
from tests.analysis.tiny import analysis
from tests.corpus.notation import conllu


def acting(verb, noun):
    return f"Anne/NNP/nsubj/2 {verb}/VBD/root/0 the/DT/det/4 {noun}/NN/obj/2"


def going(verb, place):
    return f"Anne/NNP/nsubj/2 {verb}/VBD/root/0 into/IN/case/4 {place}/NN/obl/2"


SENTENCES = 30 * [
    *(acting(verb, "firm") for verb in ("run", "manage", "own")),
    *(going(verb, "bed") for verb in ("run", "walk", "dash")),
]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    home = tmp_path_factory.mktemp("study")
    (home / "corpus.conllu").write_text(conllu(*SENTENCES), "utf-8")
    vc.extract(home / "corpus.conllu", out=home / "results", jobs=1, progress=False)
    return home


@pytest.fixture
def uses(study, monkeypatch):
    monkeypatch.chdir(study)
    return vc.read_uses(study / "results")


def repeated(sitting):
    namespace = {}
    exec(sitting.to_python(), namespace)
    assert namespace["clusters"].equals(sitting.to_frame())
    return namespace["analysis"]


def test_a_colleagues_analysis_finds_the_uses_that_the_page_read_here(study, tmp_path):
    theirs = shutil.copytree(study / "results", tmp_path / "corpora" / "study-1")
    saved = analysis(vc.read_uses(theirs).verbs()).save(tmp_path / "a.vclab")
    theirs.rename(theirs.with_name("study-2"))
    assert len(vc.Analysis.open(saved).data.uses) == len(SENTENCES)


def test_a_saved_analysis_finds_its_uses_or_says_where_it_looked(study, tmp_path):
    home = shutil.copytree(study, tmp_path / "first")
    analysis(vc.read_uses(home / "results").verbs()).save(home / "a.vclab")
    home = home.rename(tmp_path / "moved")
    assert len(vc.Analysis.open(home / "a.vclab").data.uses) == len(SENTENCES)
    hidden = (home / "results").rename(tmp_path / "hidden")
    with pytest.warns(UserWarning, match="not found. Looked in .*moved"):
        without = vc.Analysis.open(home / "a.vclab")
    assert without.data.uses is None and without.cards() and "vc.extract(" in without.to_python()
    with pytest.raises(ValueError, match="Looked in"):
        without.rows_by("sense")
    without.save(home / "a.vclab")
    hidden.rename(home / "results")
    again = vc.Analysis.open(home / "a.vclab")
    assert again.data.uses is not None and not any("Looked" in n for n in again.source.notes)


@pytest.mark.slow
def test_the_script_extracts_with_the_same_choices_of_frames(uses):
    sitting = analysis(uses.reframe(obliques="none").verbs())
    again = repeated(vc.Analysis.open(sitting.to_bytes()))
    assert again.data.uses.framing.obliques == "none"


@pytest.mark.slow
def test_the_report_quotes_typical_lines_and_reads_features_out(uses, tmp_path):
    sitting = analysis(uses.verbs())
    text = Path(sitting.report(tmp_path / "r.html")).read_text("utf-8")
    assert "<b>walk</b> into" in text and "type:" not in text.partition("<pre>")[0]


@pytest.mark.slow
def test_links_and_names_follow_senses_through_corrections_undo_and_saving(uses):
    sitting = analysis(uses.verbs())
    sitting.must_link("run", "own")
    sitting.rows_by("sense")
    rows = sitting.find_senses().select(verb="run").to_frame()
    moving, managing = (
        rows[rows["text"].str.contains(w)]["sense"].iloc[0] for w in ("bed", "firm")
    )
    assert moving != managing and len(sitting.constraints) == 0
    clusters = sitting.clusters()
    assert clusters[moving] == clusters["walk"] != clusters[managing] == clusters["manage"]
    sitting.must_link(managing, "own")
    sitting.annotate("own", name="Keeping")
    sitting.correct_sense(["rename", managing, "manage"])
    assert sitting.constraints.must == (("run (manage)", "own"),)
    assert "run (manage)" in repeated(sitting).named()["verbs"][0]
    again = vc.Analysis.open(sitting.to_bytes())
    assert again.to_frame().equals(sitting.to_frame())
    assert len(again.data.uses.select(sense="run (manage)")) == 30
    again.undo()
    assert again.constraints.must == ((managing, "own"),)
    again.select([managing, "own"])
    again.rows_by("verb")
    assert again.data.verbs == ["own", "run"] and again.constraints.must == (("run", "own"),)


def test_a_card_names_the_alternations_that_its_verbs_share(tmp_path):
    nouns = ("door", "window", "gate", "box")
    changing = [
        sentence
        for verb in ("open", "close", "break")
        for noun in nouns
        for sentence in (acting(verb, noun), f"The/DT/det/2 {noun}/NN/nsubj/3 {verb}/VBD/root/0")
    ]
    (tmp_path / "c.conllu").write_text(conllu(*SENTENCES, *8 * changing), "utf-8")
    found = vc.extract(tmp_path / "c.conllu", language="en", jobs=1, progress=False)
    shown = {verb: card for card in analysis(found.uses.verbs()).cards() for verb in card.verbs}
    assert sorted(shown["open"].alternations["causative"]) == ["break", "close", "open"]
    assert shown["walk"].alternations == {}
