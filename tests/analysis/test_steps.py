"""What saving, the script and the report make of a table's steps."""

import shutil
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import verbclust_lab as vc
from tests.analysis.tiny import analysis, table
from tests.corpus.notation import conllu
from tests.uses.sense_corpus import PEOPLE, clause, extracted, sense_of, sentences
from verbclust_lab.uses import replay
from verbclust_lab.uses import table as uses_table
from verbclust_lab.uses.store import Vectors

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    home = tmp_path_factory.mktemp("study")
    drawing = [clause(who, "drew", "draw", n) for n in ("sword", "cart") for who in PEOPLE]
    extracted(home, sentences() + drawing, out=home / "results")
    return home


@pytest.fixture
def uses(study):
    return vc.read_uses(study / "results")


@pytest.fixture
def encodings(monkeypatch):
    """Put in an encoder that tells carts from all else, and list its calls."""
    calls = []

    def encode(selected, model=None, **options):
        calls.append(model)
        carts = ["cart" in text for text in selected.store.texts(selected.rows)]
        return replace(selected, vectors=Vectors(selected.rows, np.eye(2)[np.int_(carts)], "fake"))

    for module in (replay, uses_table):
        monkeypatch.setattr(module, "encode", encode)
    return calls


def test_an_encoders_senses_reopen_as_they_were_with_no_encoder(uses, encodings, tmp_path):
    first = analysis(uses.select(["draw", "run"]).encode().verbs())
    first.rows_by("sense")
    drawing = [row for row in first.source.verbs if row.startswith("draw")]
    first.annotate(drawing, name="Drawing")
    again = vc.Analysis.open(first.save(tmp_path / "a.vclab"))
    assert len(drawing) == 2 and again.source.uses.to_frame().equals(first.source.uses.to_frame())
    again.export_lexicon(tmp_path / "lexicon.xlsx")
    assert len(encodings) == 1
    again.correct_sense(["rename", drawing[0], "pull"])
    assert again.source.vectors is not None and len(encodings) == 2


def test_senses_that_were_not_yet_found_come_from_the_encoder_too(uses, encodings):
    first = analysis(uses.encode().verbs())
    again = vc.Analysis.open(first.to_bytes())
    assert again.find_senses().to_frame().equals(first.find_senses().to_frame())
    assert again.find_senses().select("draw").column("sense").nunique() == 2


def test_a_subset_stays_through_corrections_and_undo_restores_it(uses):
    work = analysis(uses.verbs())
    work.rows_by("sense")
    firm, race = (sense_of(work.find_senses(), word) for word in ("firm", "race"))
    work.select([firm, "eat", "break"])
    work.correct_sense(["rename", firm, "manage"])
    assert work.data.verbs == ["run (manage)", "eat", "break"]
    work.correct_sense(["merge", "run (manage)", race])
    assert work.data.verbs == [race, "eat", "break"]
    work.correct_sense(["split", "eat"])
    assert sorted(row.partition(" ")[0] for row in work.data.verbs) == [
        "break",
        "eat",
        "eat",
        "run",
    ]
    for _ in range(3):
        work.undo()
    assert work.data.verbs == [firm, "eat", "break"]


def test_corrections_follow_a_new_reading_and_its_script_repeats_them(uses, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    work = analysis(uses.verbs())
    line = work.find_senses().select(sense="run (out)").to_frame().iloc[0]
    firm = sense_of(work.find_senses(), "firm")
    work.correct_sense(["move", line["use"], firm])
    work.correct_sense(["rename", firm, "manage"])
    assert f"correct_sense(['move', {line['use']}, " in work.to_python()
    work.load(extracted(tmp_path, sentences()[::-1]).verbs())
    work.rows_by("sense")
    managing = work.find_senses().select(sense="run (manage)").to_frame()["text"]
    assert len(managing) == 25 and line["text"] in set(managing)
    script = {}
    exec(work.to_python(), script)
    assert script["analysis"].find_senses().to_frame().equals(work.find_senses().to_frame())


@pytest.mark.parametrize("switched", [True, False])
def test_a_table_of_senses_says_at_once_that_its_uses_are_gone(study, tmp_path, switched):
    uses = vc.read_uses(shutil.copytree(study / "results", tmp_path / "results"))
    work = analysis(uses.verbs() if switched else uses.senses().verbs(by="sense"))
    work.rows_by("sense")
    saved = work.save(tmp_path / "a.vclab")
    shutil.rmtree(tmp_path / "results")
    with pytest.warns(UserWarning, match="not found. Looked in"):
        again = vc.Analysis.open(saved)
    assert again.source.by == "sense" and again.source.uses is None


def test_no_file_holds_a_path_or_the_metadata_yet_the_script_runs(tmp_path, monkeypatch):
    texts = tmp_path / "private" / "texts"
    texts.mkdir(parents=True)
    for name, lines in (("a", sentences()[::2]), ("b", sentences()[1::2])):
        (texts / f"{name}.conllu").write_text(conllu(*lines), "utf-8")
    facts = pd.DataFrame(
        {"document": ["a", "b", "Zora"], "informant": ["Xenia", "Yusuf", "Z"], "age": [7, 8, 9]}
    )
    out = tmp_path / "private" / "results"
    uses = vc.extract(texts, out, metadata=facts, jobs=1, progress=False).uses.select(age=8)
    work = analysis(uses.verbs(), tree=vc.Ciaula().fit(uses.instances))
    (tmp_path / "far" / "off").mkdir(parents=True)
    saved = work.save(tmp_path / "far" / "off" / "a.vclab")
    work.tree.to_json(tmp_path / "tree.json")
    shared = [
        work.to_python(),
        work.report(tmp_path / "report.html").read_text("utf-8"),
        zipfile.ZipFile(saved).read("manifest.json").decode(),
        (tmp_path / "tree.json").read_text("utf-8"),
    ]
    secrets = (tmp_path.name, "private", "Xenia", "Yusuf", "Zora")
    assert [word for word in secrets for text in shared if word in text] == []
    assert len(vc.Analysis.open(saved).source.uses) == len(uses)
    monkeypatch.chdir(texts.parent)
    script = {}
    exec(shared[0], script)
    assert script["data"].to_frame().equals(work.source.to_frame())
    assert "informant" in vc.read_uses(out).documents


def test_a_script_repeats_tables_given_as_options_and_a_selection_of_rows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    uses = extracted(tmp_path, noun_types=pd.DataFrame({"noun": ["cup"], "type": ["GOODS"]}))
    table().assign(extra=1).to_csv(tmp_path / "mine.csv")
    for data in (
        uses.reframe(obliques="none").verbs(4).select(["run", "break"], family="type"),
        vc.read_verbs(tmp_path / "mine.csv", roles={6: "ignored"}, gold={"gaze": "a"}).select(
            ["gaze", "run"]
        ),
    ):
        work, script = analysis(data), {}
        exec(work.to_python(), script)
        assert script["data"].to_frame().equals(data.to_frame())
        assert script["data"].classes == data.classes and "vclab" not in work.to_python()


def test_labels_are_one_step_of_undo_and_are_saved_and_scripted(uses, study, monkeypatch):
    monkeypatch.chdir(study)
    work = analysis(uses.verbs())
    work.rows_by("sense")
    before = work.source.verbs
    work.correct_sense(["label", [1, 4], ["compete", "manage"]])
    again, script = vc.Analysis.open(work.to_bytes()), {}
    exec(again.to_python(), script)
    for other in (again, script["analysis"]):
        assert other.find_senses().to_frame().equals(work.find_senses().to_frame())
    assert "run (manage)" in again.source.verbs and again.snapshot().history.undo == "label 2 lines"
    again.undo()
    assert again.source.verbs == before


def test_a_correction_that_another_overtakes_loses_neither(uses, monkeypatch):
    work, senses = analysis(uses.verbs()), vc.Uses.senses
    work.find_senses()

    def overtaken(self, **options):
        monkeypatch.setattr(vc.Uses, "senses", senses)
        work.correct_sense(["rename", "eat", "dine"])
        return senses(self, **options)

    monkeypatch.setattr(vc.Uses, "senses", overtaken)
    work.correct_sense(["rename", "run (out)", "end"])
    assert {"eat (dine)", "run (end)"} <= set(work.find_senses().column("sense"))
