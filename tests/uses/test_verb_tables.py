"""Every way from an extraction to a table keeps its documents, or says that it cannot."""

import shutil

import pytest

import verbclust_lab as vc
from tests.uses.corpora import write_corpus
from tests.uses.test_folder import FORMATS
from verbclust_lab.cli import main
from verbclust_lab.io.files.sources import File, load

UNSURE = "do not say which documents"


def assert_same(data, expected):
    assert data.to_frame().equals(expected.to_frame()) and data.examples == expected.examples
    assert expected.by_document.nnz and (data.by_document != expected.by_document).nnz == 0
    assert UNSURE not in " ".join(data.notes)


@pytest.fixture(params=["2", "3", "new"])
def out(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if request.param == "new":
        vc.extract(write_corpus(tmp_path), "out", min_count=2)
    else:
        shutil.copytree(FORMATS / request.param, "out")
    return tmp_path / "out"


def test_the_folder_its_table_and_its_archive_give_the_extractions_verbs(out):
    expected = vc.read_uses(out).verbs()
    shutil.copytree(FORMATS / "2", out / "earlier" / "a", ignore=shutil.ignore_patterns("*.csv"))
    archive = shutil.make_archive("results", "zip", out.parent, out.name)
    for source in (out, "out", out / "counts.csv", archive, load(archive)):
        assert_same(vc.read_verbs(source, gold={"break": "a"}), expected)
    assert vc.read_verbs(out).uses.folder == out
    assert "only the counts" in vc.read_verbs(archive).notes[-1]
    assert "only the counts" not in " ".join(vc.read_verbs(out).notes)


@pytest.mark.slow
@pytest.mark.parametrize("zipped", [False, True])
def test_the_script_and_the_saved_analysis_keep_the_documents(tmp_path, monkeypatch, zipped):
    monkeypatch.chdir(tmp_path)
    expected = vc.extract(write_corpus(tmp_path), "mine").verbs
    source = shutil.make_archive("results", "zip", "mine") if zipped else "mine"
    analysis, names = vc.Analysis(vc.read_verbs(source), chains=1, draws=2, burn_in=2), {}
    exec(analysis.to_python(), names)
    assert_same(names["data"], expected)
    assert_same(vc.Analysis.open(analysis.to_bytes()).data, expected)


def test_the_command_clusters_with_the_documents(out, monkeypatch):
    def cluster(data, **_):
        assert_same(data, vc.read_uses(out).verbs())
        raise KeyboardInterrupt

    monkeypatch.setattr("verbclust_lab.clustering.run.cluster", cluster)
    assert main(["cluster", "out"]) == 130


def test_counts_without_their_uses_say_what_they_lack(out):
    (out / "uses.parquet").unlink()
    upload = File("counts.csv", (out / "counts.csv").read_bytes())
    for source in (upload, FORMATS / "1", out):
        data = vc.read_verbs(source)
        assert data.by_document is None and UNSURE in data.notes[-1]
    assert "uses.parquet" in " ".join(data.notes) and data.examples


def test_an_edited_table_and_the_users_choices_are_followed(out):
    assert vc.read_verbs(out, count_column=False).counts.max() == 1
    counts = out / "counts.csv"
    counts.write_text(counts.read_text().replace("break,", "smash,"))
    data = vc.read_verbs(out)
    assert "smash" in data.verbs and "has been edited" in " ".join(data.notes)
    assert data.by_document is None and UNSURE in data.notes[-1]
