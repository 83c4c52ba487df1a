"""A corpus read in parts, and its lines read from disk, give what a small one in memory does."""

import pickle
import shutil

import pandas as pd
import pytest

import verbclust_lab as vc
from tests.corpus.notation import GERMAN, PUT, SLEEP, conllu
from tests.uses.corpora import CORPUS, write_corpus
from verbclust_lab.corpus.extraction import reading, runs, sources
from verbclust_lab.corpus.formats import conllu as conllu_format
from verbclust_lab.corpus.formats.passages import Passage
from verbclust_lab.corpus.parser.parsing import Parser
from verbclust_lab.uses import columns, derived, folder, store


@pytest.fixture
def opened(monkeypatch):
    """List the sources that are read."""
    names, pieces = [], sources.Reader.pieces

    def listing(reader, source, remarks):
        names.append(source.name)
        return pieces(reader, source, remarks)

    monkeypatch.setattr(sources.Reader, "pieces", listing)
    return names


def assert_same(one, other):
    for view in ("instances", "arguments", "documents"):
        pd.testing.assert_frame_equal(getattr(one, view), getattr(other, view))
    pd.testing.assert_frame_equal(one.to_frame(), other.to_frame())
    pd.testing.assert_frame_equal(one.verbs().to_frame(), other.verbs().to_frame())
    assert one.notes == other.notes
    assert one._selected.store.fingerprint == other._selected.store.fingerprint


@pytest.mark.slow
def test_only_a_new_or_changed_text_is_read(tmp_path, opened):
    texts, out = tmp_path / "texts", tmp_path / "out"

    def read(**options):
        opened.clear()
        return vc.extract(texts, out, jobs=1, **options).uses, list(opened)

    write_corpus(texts, CORPUS, "b.conllu")
    write_corpus(texts, conllu(GERMAN), "c.conllu")
    read()
    write_corpus(texts, conllu(SLEEP), "a.conllu")
    uses, names = read()
    assert names == ["a.conllu"]
    assert_same(uses, vc.extract(texts, jobs=1).uses)
    write_corpus(texts, conllu(PUT), "a.conllu")
    (texts / "c.conllu").unlink()
    uses, names = read(min_count=2, obliques="none")
    assert (names, len(uses.select("put", frame="NP"))) == (["a.conllu"], 2)
    write_corpus(texts, conllu(SLEEP), "ab.conllu")
    uses, names = read()
    assert names == ["ab.conllu"]
    assert_same(uses, vc.extract(texts, jobs=1).uses)
    (texts / "ab.conllu").unlink()
    read()
    kept = sorted(out.glob(".verbclust/parts/*.arrow"))
    assert len(kept) == 2
    kept[0].write_bytes(b"damaged")
    assert len(read()[1]) == 1
    assert read(noun_types={"cup": "GOODS"})[1] == ["a.conllu", "b.conllu"]


@pytest.mark.slow
def test_small_parts_and_lines_from_disk_change_nothing(tmp_path, monkeypatch):
    file = write_corpus(tmp_path, CORPUS * 3)
    whole = vc.extract(file, tmp_path / "whole", min_count=4).uses
    monkeypatch.setattr(conllu_format, "BATCH_CHARACTERS", 600)
    monkeypatch.setattr(runs, "_USES_AT_ONCE", 5)
    monkeypatch.setattr(columns, "_SMALL_FILE", 0)
    monkeypatch.setattr(columns, "_ROWS_AT_ONCE", 7)
    monkeypatch.setattr(store, "_STRETCH", 5)
    monkeypatch.setattr(derived, "_PAIRS_AT_ONCE", 4)
    monkeypatch.setattr(folder, "_ROWS_IN_A_GROUP", dict.fromkeys(folder._ROWS_IN_A_GROUP, 3))
    vc.extract(file, tmp_path / "parts", min_count=4, jobs=1)
    for name in ("counts.csv", "instances.csv", "examples.csv"):
        assert (tmp_path / "parts" / name).read_text() == (tmp_path / "whole" / name).read_text()

    uses = vc.read_uses(tmp_path / "parts")
    shutil.rmtree(tmp_path / "parts")
    assert uses.verbs().verbs and not uses._selected.store.features._held
    for sort in ("corpus", "right"):
        one, other = (u.select(feature="head:obj=cup").concordance(sort) for u in (uses, whole))
        assert one.page() == other.page() and len(one) == 12
    assert "text" not in uses._selected.store.sentences._held
    assert_same(uses, whole)
    assert_same(pickle.loads(pickle.dumps(uses)), whole)


def test_small_files_travel_together_and_large_pieces_alone(monkeypatch):
    monkeypatch.setattr(reading, "_BYTES_SENT_AT_ONCE", 10)
    pieces = [conllu_format.Batch("a", b"#" * size) for size in (4, 4, 4, 10, 1)]
    prose = Passage([], "en", Parser())
    batches = reading._batched((piece, (), {}) for piece in [*pieces, prose, prose, pieces[0]])
    assert list(map(len, batches)) == [3, 1, 2, 1, 1]


def test_the_csv_files_are_the_tables_of_the_uses(tmp_path):
    odd = conllu('=a,"b/NOUN/nsubj/2 -run;/VERB/root/0'.replace("=a", "@a"), GERMAN)
    found = vc.extract(write_corpus(tmp_path, CORPUS + odd), tmp_path / "out", language="de")
    read = vc.read_verbs(tmp_path / "out" / "counts.csv").to_frame()
    pd.testing.assert_frame_equal(read, found.verbs.to_frame(), check_like=True)
    assert "'@a" in (tmp_path / "out" / "instances.csv").read_text()
    examples = pd.read_csv(tmp_path / "out" / "examples.csv").groupby("verb")["sentence"]
    assert examples.get_group("give").tolist() == list(found.verbs.examples["give"])
