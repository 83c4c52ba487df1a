import json
import shutil
from pathlib import Path

import pytest

import verbclust_lab as vc
from tests.corpus.notation import SLEEP, conllu
from tests.uses.corpora import write_corpus
from verbclust_lab.uses.folder import versions

FORMATS = Path(__file__).parents[2] / "uses" / "formats"


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def texts(tmp_path):
    return write_corpus(tmp_path / "texts").parent


@pytest.mark.parametrize("name", ["counts.csv", "uses.parquet", "extraction.json"])
def test_a_file_of_the_users_is_not_replaced_unasked(tmp_path, texts, name):
    out = write_corpus(tmp_path / "out", "mine", name).parent
    with pytest.raises(ValueError, match=f"{name}.*replace=True"):
        vc.extract(texts, out)
    assert contents(out) == {out / name: b"mine"}
    vc.extract(texts, out, replace=True)
    assert len(vc.read_uses(out)) == 8


def test_running_again_leaves_other_files_and_keeps_no_copy(tmp_path, texts):
    out = tmp_path / "out"
    for name in ("vectors.parquet", ".lock", ".draft/a", ".written/a", ".leaving/a"):
        write_corpus((out / name).parent, "mine", Path(name).name)
    mine = contents(out)
    vc.extract(texts, out)
    first = contents(out)
    vc.extract(texts, out)
    assert mine.items() <= first.items() and contents(out) == first


def test_an_edited_table_is_kept(tmp_path, texts):
    vc.extract(texts, tmp_path / "out")
    (tmp_path / "out" / "counts.csv").write_text("edited")
    with pytest.warns(UserWarning, match="kept as counts.replaced1.csv"):
        vc.extract(texts, tmp_path / "out")
    assert (tmp_path / "out" / "counts.replaced1.csv").read_text() == "edited"


def test_another_corpus_and_a_later_format_are_refused(tmp_path, texts):
    out, other = tmp_path / "out", write_corpus(tmp_path / "other", conllu(SLEEP))
    vc.extract(texts, out)
    before = contents(out)
    with pytest.raises(ValueError, match="another corpus, 'texts'"):
        vc.extract(other, out)
    with pytest.raises(ValueError, match="mistyped"):
        vc.extract(tmp_path / "mistyped", out)
    assert contents(out) == before
    (out / "extraction.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ValueError, match="later release"):
        vc.extract(texts, out, replace=True)


@pytest.mark.slow
def test_the_uses_before_a_text_was_added_are_kept_though_the_project_moved(tmp_path):
    vc.extract(write_corpus(tmp_path / "a" / "texts").parent, tmp_path / "a" / "out")
    project = (tmp_path / "a").rename(tmp_path / "b")
    write_corpus(project / "texts", conllu(SLEEP), "more.conllu")
    vc.extract(project / "texts", project / "out")
    assert [len(vc.read_uses(folder)) for folder in versions(project / "out")] == [9, 8]


@pytest.mark.filterwarnings("ignore:.*may have been edited")
def test_a_folder_of_format_2_is_written_again_and_kept(tmp_path, monkeypatch):
    out = shutil.copytree(FORMATS / "2", tmp_path / "out")
    monkeypatch.chdir(tmp_path)
    name = json.loads((out / "extraction.json").read_text())["source"]["paths"]
    vc.extract(write_corpus(tmp_path, conllu(SLEEP), name), out)
    assert [len(vc.read_uses(folder)) for folder in versions(out)] == [1, 8]


@pytest.mark.slow
def test_a_saved_analysis_keeps_its_sentences_when_the_corpus_grows(tmp_path, texts):
    analysis = vc.Analysis(vc.extract(texts, tmp_path / "out").verbs)
    analysis.save(tmp_path / "study.vclab")
    write_corpus(texts, conllu(SLEEP), "more.conllu")
    vc.extract(texts, tmp_path / "out")
    assert len(vc.Analysis.open(tmp_path / "study.vclab").data.uses) == 8
