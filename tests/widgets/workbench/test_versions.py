"""The versions of a corpus on the page: their names in the Data menu, and the work on them."""

import pytest

import verbclust_lab as vc
from tests.analysis.tiny import analysis
from tests.uses.sense_corpus import extracted, sense_of, sentences


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    uses = extracted(tmp_path, out="results", language=None)
    bench = vc.Workbench(analysis(uses.verbs()), panels=["toolbar"])
    yield bench._screen
    bench.close()


def do(page, *request):
    page.request(*request)
    page.wait()
    assert not page.error


def frames(page, **choices):
    usual = {"particles": "", "obliques": "", "case": True, "pool": ""}
    do(page, "framing", "apply", usual | choices)


def menu(page):
    return [name for name in page.toolbar["tables"] if name.startswith("corpus")]


@pytest.mark.slow
def test_a_version_is_listed_once_under_its_steps(page, tmp_path):
    page.attach(vc.Analysis.open(page.analysis.to_bytes()))
    frames(page, particles="lemma")
    frames(page)
    assert menu(page) == ["corpus", "corpus · particles lemma"]
    page.take_uses(extracted(tmp_path, sentences()[1:], language=None))
    page.wait()
    assert menu(page)[::2] == ["corpus · 4 verbs, 105 uses", "corpus · 4 verbs, 104 uses"]


@pytest.mark.slow
def test_other_frames_keep_the_corrections_and_undo_still_takes_them_back(page):
    work = page.analysis
    work.rows_by("sense")
    work.correct_sense(["rename", sense_of(work.find_senses(), "firm"), "manage"])
    frames(page, particles="lemma")
    assert len(work.find_senses().select(sense="run (manage)")) == 24
    work.undo()
    assert "run (manage)" not in set(work.find_senses().column("sense"))
