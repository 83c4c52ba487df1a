import json

import pytest

from tests.analysis.sittings import QUICK, afternoon, counts
from verbclust_lab import Analysis, VerbData
from verbclust_lab.analysis.journal import Journal

DATA = VerbData(counts())
ONE, TWO = ({"links": [["gaze", verb, "must"]], "annotations": []} for verb in ("put", "run"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("VERBCLUST_AUTOSAVE", str(tmp_path / "autosave"))
    return tmp_path / "autosave"


def test_links_and_notes_come_back_in_a_later_sitting():
    before = afternoon()
    Journal(before.source).record(before._entries())
    after = Analysis(DATA, prob_link=0.7, **QUICK)
    after._adopt(Journal(DATA).offer().entries)
    assert after.constraints == before.constraints
    assert after.to_frame().set_index("verb").loc["gaze", "name"] == "@look <script>"


def test_sittings_never_overwrite_each_other():
    first, second, third = Journal(DATA), Journal(DATA), Journal(DATA)
    first.record(ONE)
    assert first.offer() is None
    second.record(TWO)
    assert third.offer().entries == TWO
    third.dismiss(third.offer())
    assert third.offer().entries == ONE
    assert Journal(DATA.select(["gaze", "put"])).offer() is None


def test_nothing_entered_writes_nothing_and_links_removed_are_not_offered(folder):
    journal, nothing = Journal(DATA), {"links": [], "annotations": []}
    journal.record(nothing)
    assert not folder.exists()
    journal.record(ONE)
    journal.record(nothing)
    assert Journal(DATA).offer() is None


def test_format_1_is_offered_but_damaged_and_newer_records_are_left_alone(folder):
    folder.mkdir()
    stored = {"format": "verbclust-lab autosave", "version": 1, "time": 1.7e9, "entries": ONE}
    texts = [
        json.dumps(stored),
        json.dumps(stored | {"version": 2, "time": 1.8e9, "entries": TWO}),
        "{",
        "[]",
    ]
    paths = [folder / f"ac158e38ae4baeef-{n}.json" for n in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    assert Journal(DATA).offer().entries == ONE
    assert [path.read_text() for path in paths] == texts


def test_a_folder_that_cannot_be_written_is_reported(folder):
    folder.write_text("a file is in the way")
    with pytest.raises(ValueError, match="VERBCLUST_AUTOSAVE"):
        Journal(DATA).record(ONE)
