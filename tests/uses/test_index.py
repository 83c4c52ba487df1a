"""The index of a large corpus spares it the reading of whole columns, and changes no answer."""

import shutil

import pytest

import verbclust_lab as vc
from tests.corpus.notation import SLEEP, conllu
from tests.uses.corpora import CORPUS, write_corpus
from verbclust_lab.uses import columns, index

ACCENTS = conllu("Zoë/NNP/nsubj/2 broke=break/VBD/root/0 crêpes=crêpe/NNS/obj/2 😀/SYM/dep/2")


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "_MANY_USES", 3)
    monkeypatch.setattr(columns, "_SMALL_FILE", 0)
    vc.extract(write_corpus(tmp_path, ACCENTS + CORPUS), tmp_path / "out", min_count=2)
    return tmp_path / "out"


def answers(uses):
    lines = uses.select(feature=["head:obj=cup", "head:obj=crêpe"])
    pages = [lines.concordance(sort).page() for sort in ("corpus", "left", "right", "typical")]
    matrix, names = uses.features()
    found = uses.concordance(contains="CRÊPE").page()
    return pages, found, matrix.toarray().tolist(), names, uses.column("verb").cat.codes.tolist()


def without_index(out):
    copy = shutil.copytree(out, out.with_name("copy"), ignore=shutil.ignore_patterns(".verbclust"))
    return vc.read_uses(copy)


def test_no_feature_and_no_text_is_read_from_parquet(out, monkeypatch):
    expected = answers(without_index(out))
    assert [line.left for line in expected[1]] == ["Zoë "]
    decoded, read = set(), columns.TableFile.read

    def listing(file, names, groups):
        decoded.update(names)
        return read(file, names, groups)

    monkeypatch.setattr(columns.TableFile, "read", listing)
    assert answers(vc.read_uses(out)) == expected
    assert decoded and decoded.isdisjoint({"feature", "row", "text", "verb", "frame", "sentence"})


@pytest.mark.parametrize("files", ["*", "*.values"])
def test_an_index_that_is_cut_short_is_passed_over(out, files):
    cut = list(out.glob(f".verbclust/index/*/{files}"))
    for file in cut:
        file.write_bytes(file.read_bytes()[:-1])
    assert cut and answers(vc.read_uses(out)) == answers(without_index(out))


def test_open_uses_never_take_the_index_of_later_results(out):
    uses, expected = vc.read_uses(out), answers(without_index(out))
    vc.extract(write_corpus(out.parent, CORPUS * 2), out)
    assert len(list(out.glob(".verbclust/index/*"))) == 1
    assert answers(uses) == expected
    vc.extract(write_corpus(out.parent, conllu(SLEEP)), out)
    assert not (out / ".verbclust" / "index").exists()
