import bz2
import gzip
import io
import lzma
import tarfile
import zipfile

import joblib
import pandas as pd
import pytest

import verbclust_lab as vc
from tests.corpus.notation import GERMAN, PUT, SLEEP, conllu, parsed
from verbclust_lab.corpus.extraction import reading, results
from verbclust_lab.corpus.parser import parsing

TEXT = conllu(PUT, SLEEP, SLEEP)


def written(path, content=TEXT):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def packed(mode, members):
    stream = io.BytesIO()
    if mode == "zip":
        with zipfile.ZipFile(stream, "w") as archive:
            for name, text in members.items():
                archive.writestr(name, text)
    else:
        with tarfile.open(fileobj=stream, mode=mode) as archive:
            for name, text in members.items():
                member = tarfile.TarInfo(name)
                member.size = len(text.encode())
                archive.addfile(member, io.BytesIO(text.encode()))
    return stream.getvalue()


def assert_same(one, other):
    pd.testing.assert_frame_equal(one.verbs.to_frame(), other.verbs.to_frame())
    pd.testing.assert_frame_equal(one.instances, other.instances)
    assert one.verbs.examples == other.verbs.examples


@pytest.fixture
def clean(tmp_path):
    return vc.extract(written(tmp_path / "clean" / "a.conllu"))


def test_counts_instances_and_examples(clean):
    frames = clean.verbs.select(family="frame").to_frame()
    assert frames.to_dict("index") == {
        "put": {"INTRANS": 0, "NP-PP(on)": 1},
        "sleep": {"INTRANS": 2, "NP-PP(on)": 0},
    }
    assert clean.instances.columns.tolist() == ["instance", "verb", "role", "type", "head"]
    assert clean.instances.iloc[-1].tolist() == [3, "sleep", "AGENT", "HUMAN_ENTITY", "child"]
    assert clean.verbs.examples["put"] == ["Anne put the letter on the table."]


def test_the_written_tables_read_back(tmp_path):
    result = vc.extract(written(tmp_path / "a.conllu"), tmp_path / "new" / "out")
    out = tmp_path / "new" / "out"
    expected = result.verbs.to_frame()
    read = vc.read_verbs(out / "counts.csv").to_frame()
    pd.testing.assert_frame_equal(read[expected.columns], expected)
    instances = pd.read_csv(out / "instances.csv", keep_default_na=False)
    pd.testing.assert_frame_equal(instances, result.instances)
    assert (out / "examples.csv").read_text().splitlines()[-1] == "sleep,The children slept."


def test_a_failed_write_leaves_every_earlier_table(tmp_path, monkeypatch):
    out = tmp_path / "out"
    vc.extract(written(tmp_path / "a.conllu"), out)
    before = {file.name: file.read_bytes() for file in out.rglob("*") if file.is_file()}

    def full_disk(*_):
        raise OSError("No space left")

    monkeypatch.setattr(results.derived, "examples", full_disk)
    with pytest.raises(ValueError, match="No space left"):
        vc.extract(tmp_path / "a.conllu", out)
    assert {file.name: file.read_bytes() for file in out.rglob("*") if file.is_file()} == before


SAVED = {
    "a.conllu.gz": gzip.compress(TEXT.encode()),
    "a.conllu.bz2": bz2.compress(TEXT.encode()),
    "a.conllu.xz": lzma.compress(TEXT.encode()),
    "a.tgz": packed("w:gz", {"a.conllu": TEXT}),
    "a.zip": packed("zip", {"a.conllu": TEXT, "__MACOSX/._a.conllu": "\0"}),
    "windows.CONLLU": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "misnamed.txt": TEXT,
    "unterminated.conllu": TEXT.strip(),
    "spaces.conllu": TEXT.replace("\t", "   "),
    "padded.conllu": TEXT.replace("\n\n", "\n\t\t \n\n").replace("\t_\n", "\t_ \n"),
}


@pytest.mark.parametrize("name", SAVED)
def test_files_as_people_save_them(tmp_path, clean, name):
    assert_same(vc.extract(written(tmp_path / name, SAVED[name])), clean)


def test_an_archives_licence_is_skipped_and_reported(tmp_path, clean):
    members = {"ud/LICENSE.txt": "You may copy this.", "ud/a.conllu": TEXT, "ud/stats.xml": "<a/>"}
    archive = written(tmp_path / "ud.tar.xz", packed("w:xz", members))
    result = vc.extract(archive, model="no_such_model")
    assert_same(result, clean)
    assert "ud/LICENSE.txt, ud/stats.xml" in repr(result).replace("'", "")


def test_a_folder_is_read_once_and_without_its_own_output(tmp_path, clean):
    folder = tmp_path / "corpus"
    file = written(folder / "part" / "a.conllu")
    readme = written(folder / "README", "About this corpus.")
    written(folder / ".ipynb_checkpoints" / "a.conllu")
    for _ in range(2):
        assert_same(vc.extract([folder, file, readme], folder / "out"), clean)


def test_an_encoding_must_be_named(tmp_path):
    path = written(tmp_path / "a.conllu", conllu("rêve=rêver/VERB/root/0").encode("cp1252"))
    with pytest.raises(ValueError, match=r"a\.conllu is not utf-8.*encoding"):
        vc.extract(path)
    assert vc.extract(path, encoding="cp1252").verbs.verbs == ["rêver"]


def test_other_languages_and_missing_lemmas_are_reported(tmp_path):
    german = conllu(GERMAN)
    rows = [line.split("\t") for line in german.splitlines()]
    bare = "\n".join("\t".join([*row[:2], "_", *row[3:]]) for row in rows if len(row) > 1)
    result = vc.extract(written(tmp_path / "de.conllu", bare))
    assert result.verbs.verbs == ["abschreibt"]
    assert "not English" in repr(result) and "no lemmas" in repr(result)
    assert set(result.instances["type"]) == {"DOCUMENT", "GOODS", "PRONOUN"}


def test_language_overrules_the_guess(tmp_path):
    result = vc.extract(written(tmp_path / "a.conllu"), language="de")
    assert set(result.instances["type"]) == {"ENTITY", "NAME"}


def test_min_count(tmp_path):
    result = vc.extract(written(tmp_path / "a.conllu"), min_count=2)
    assert result.verbs.verbs == ["sleep"]
    assert result.instances["instance"].tolist() == [1, 2]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.conllu", "", {}, "no word that is tagged VERB in 'a.conllu'"),
        ("a.conllu", TEXT, {"min_count": 9}, "Left out 2 verbs"),
        ("a.conllu", TEXT, {"min_count": 0}, "min_count"),
        ("a.conllu", TEXT, {"jobs": 0}, "jobs"),
        ("a.conllu", TEXT, {"encoding": "klingon"}, "Unknown encoding"),
        ("a.conllu", TEXT.encode("utf-16-le"), {}, "line 1: a NUL"),
        ("a.txt", "Il pleut.", {"language": "fr"}, "must be English"),
        ("a.tar.xz", packed("w:xz", {"a.conllu": TEXT})[:150], {}, r"a\.tar\.xz.*damaged"),
        ("a.conllu.gz", TEXT, {}, r"a\.conllu\.gz is damaged"),
    ],
    ids=range(9),
)
def test_bad_input_is_refused_and_writes_nothing(tmp_path, name, content, options, message):
    with pytest.raises(ValueError, match=message):
        vc.extract(written(tmp_path / name, content), tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_bad_paths(tmp_path):
    with pytest.raises(ValueError, match="no such file"):
        vc.extract(tmp_path / "absent")
    with pytest.raises(ValueError, match="not a writable folder"):
        vc.extract(written(tmp_path / "a.conllu"), tmp_path / "a.conllu")


class Parser:
    """Stands in for spaCy: gives every paragraph one tree, and can be interrupted."""

    def __init__(self, interrupt_at=None):
        self.seen, self.interrupt_at = [], interrupt_at

    def __call__(self, passage, model):
        if len(self.seen) == self.interrupt_at:
            raise KeyboardInterrupt
        self.seen += passage
        return [parsed("dogs=dog/NNS/nsubj/2 bark/VBP/ROOT/0") for _ in passage]


def interrupted_then_resumed(folder, cache, monkeypatch):
    for number in range(3):
        written(folder / f"{number}.txt", f"Text {number}.")
    first, second = Parser(interrupt_at=2), Parser()
    monkeypatch.setattr(parsing, "_sentences", first)
    with pytest.raises(KeyboardInterrupt):
        vc.extract(folder, cache=cache, language="en", jobs=1)
    monkeypatch.setattr(parsing, "_sentences", second)
    return vc.extract(folder, cache=cache, language="en", jobs=1), second.seen


def test_an_interrupted_run_resumes(tmp_path, monkeypatch):
    result, parsed_again = interrupted_then_resumed(tmp_path / "in", tmp_path / "c", monkeypatch)
    assert parsed_again == ["Text 2."]
    assert result.verbs.to_frame().loc["bark", "INTRANS"] == 3


@pytest.mark.slow
def test_processes_give_the_same_tables_and_the_same_errors(tmp_path, monkeypatch):
    monkeypatch.setattr(reading, "_BYTES_SENT_AT_ONCE", 1)
    for number in range(6):
        written(tmp_path / f"{number}.conllu", conllu(*[PUT] * number, SLEEP))
    assert_same(vc.extract(tmp_path, jobs=2), vc.extract(tmp_path, jobs=1))
    written(tmp_path / "7.conllu", "\n1\tbroken\n")
    with pytest.raises(ValueError, match=r"7\.conllu, line 2"):
        vc.extract(tmp_path, jobs=2)
    written(tmp_path / "7.conllu", b"\xff")
    with pytest.raises(ValueError, match=r"7\.conllu is not utf-8"):
        vc.extract(tmp_path, jobs=2)


@pytest.mark.slow
def test_a_dask_cluster_takes_the_work_over(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(reading, "_BYTES_SENT_AT_ONCE", 1)
    folder, cache = tmp_path / "in", tmp_path / "cache"
    interrupted_then_resumed(folder, cache, monkeypatch)
    for number in range(3):
        written(folder / f"trees{number}.conllu", conllu(*[PUT] * number, SLEEP))
    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        with joblib.parallel_config(backend="dask"):
            result = vc.extract(folder, cache=cache)
        executed = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert sum(executed.values()) >= 6
    assert_same(result, vc.extract(folder, cache=cache, jobs=1))


def test_verbs_without_lemmas_are_counted_though_others_have_them(tmp_path):
    text = conllu("correu=_/VERB/root/0 cair/VERB/conj/1", "caiu=_/VERB/root/0")
    uses = vc.extract(written(tmp_path / "a.conllu", text), language="pt").uses
    assert uses.notes[-1] == "Found no lemmas for 2 of 3 verbs: word forms stand in."


def test_a_corpus_may_hold_its_results_and_a_folder_called_earlier(tmp_path):
    for name in ("earlier/a.conllu", "later/a.conllu", "later/b.conllu"):
        written(tmp_path / name, conllu(SLEEP))
        uses = vc.extract(tmp_path, tmp_path, jobs=1).uses
    assert len(uses) == 3 and "Skipped" not in " ".join(uses.notes)
