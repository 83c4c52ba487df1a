import json
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import verbclust_lab as vc
from tests.corpus.notation import SLEEP, conllu
from tests.uses.corpora import attached, write_corpus
from verbclust_lab.uses import file_set
from verbclust_lab.uses.folder import FILES, versions, write_uses
from verbclust_lab.uses.store import Vectors

FORMATS = Path(__file__).parent / "formats"


def contents(folder):
    return {name: (folder / name).read_bytes() for name in FILES if (folder / name).exists()}


def test_the_folder_reads_back_whole_and_opens_in_pandas(tmp_path):
    found = vc.extract(write_corpus(tmp_path), tmp_path / "out", min_count=2)
    uses = vc.read_uses(tmp_path / "out")
    pd.testing.assert_frame_equal(uses.to_frame(), found.uses.to_frame())
    pd.testing.assert_frame_equal(uses.verbs().to_frame(), found.verbs.to_frame())
    pd.testing.assert_frame_equal(uses.instances, found.instances)
    pd.testing.assert_frame_equal(uses.documents, found.uses.documents)
    assert uses.notes == found.uses.notes

    table = pd.read_parquet(tmp_path / "out" / "uses.parquet")
    assert len(table) == len(uses) == 4
    for name, key in (("sentences", "sentence_id"), ("documents", "document_id")):
        table = table.merge(pd.read_parquet(tmp_path / "out" / f"{name}.parquet"), on=key)
    last = table.iloc[-1]
    assert (last["text"][last["start"] : last["end"]], last["genre"]) == ("broke", "public")


def test_vectors_are_kept(tmp_path):
    vectors = Vectors(np.array([0, 3]), np.array([[1, 2], [3, -4]], dtype=np.float16), "a model")
    write_uses(attached(vc.extract(write_corpus(tmp_path)).uses, vectors=vectors), tmp_path)
    data = vc.read_uses(tmp_path).verbs()
    assert (data.encoder, data.vectors.loc["sleep"].tolist()) == ("a model", [3, -4])


def test_a_folder_of_format_1_reads():
    old = FORMATS / "1"
    for source in (old, old / "counts.csv"):
        assert vc.read_verbs(source).to_frame().loc["break", "head:obj=cup"] == 3
    assert vc.read_instances(old / "instances.csv")["instance"].nunique() == 8
    with pytest.raises(ValueError, match="earlier release.*read_verbs"):
        vc.read_uses(old)


@pytest.mark.parametrize("version", "23")
def test_a_stored_folder_reads(version):
    uses = vc.read_uses(FORMATS / version)
    assert len(uses.select("break", "head:obj=cup")) == 3
    assert uses.select("give", genre="public").concordance().page()[0].right == " him a cup"
    assert vc.read_verbs(FORMATS / version).to_frame().loc["break", "NP"] == 2


def test_a_damaged_mixed_or_later_folder_is_refused(tmp_path):
    out = shutil.copytree(FORMATS / "2", tmp_path / "out")
    vc.extract(write_corpus(tmp_path, conllu(SLEEP)), tmp_path / "other")
    shutil.copy(tmp_path / "other" / "features.parquet", out)
    with pytest.raises(ValueError, match=r"features\.parquet.*another extraction"):
        vc.read_uses(out)
    (out / "uses.parquet").write_bytes((out / "uses.parquet").read_bytes()[:200])
    with pytest.raises(ValueError, match=r"Cannot read uses\.parquet"):
        vc.read_uses(out)
    (out / "extraction.json").write_text(json.dumps({"format": 4}))
    with pytest.raises(ValueError, match="later release"):
        vc.read_uses(out)
    with pytest.raises(ValueError, match="not a folder that extract wrote"):
        vc.read_uses(tmp_path)


@pytest.mark.slow
def test_results_are_replaced_as_one_wherever_the_write_fails_or_is_killed(tmp_path, monkeypatch):
    vc.extract(write_corpus(tmp_path, conllu(SLEEP)), tmp_path / "new")
    old, new = contents(FORMATS / "2"), contents(tmp_path / "new")
    replace = os.replace
    for fatal in range(len(old) + len(new) + 1):
        out = shutil.copytree(FORMATS / "2", tmp_path / f"out{fatal}")
        (out / "mine.txt").write_text("the user's")
        killed, moves = tmp_path / f"killed{fatal}", iter(range(fatal, -1, -1))

        def failing(source, target, out=out, killed=killed, moves=moves):
            if not next(moves):
                shutil.copytree(out, killed)
                raise OSError(28, "No space left")
            replace(source, target)

        with monkeypatch.context() as patch, pytest.raises(ValueError, match="No space left"):
            patch.setattr(os, "replace", failing)
            with file_set.drafting(out) as draft:
                for name, content in new.items():
                    (draft / name).write_bytes(content)
                file_set.exchange(out, old, "before")
        assert contents(out) == old

        left = contents(killed).items()
        assert left <= old.items() or left <= new.items()
        committed = fatal > len(old)
        assert len(vc.read_uses(killed)) == (1 if committed else 8)
        assert contents(killed) == (new if committed else old)
        assert len(vc.read_uses(versions(killed)[-1])) == 8
        assert (killed / "mine.txt").exists()
