"""The form for framing and the tabs for alternations and comparisons, without a browser."""

import pytest

from tests.corpus.notation import GERMAN, conllu
from tests.questions.corpora import GENRES, SWAPPED, extracted, text
from verbclust_lab.io.files.sources import File
from verbclust_lab.widgets.alternations.part import Alternating, Alternations
from verbclust_lab.widgets.base.page import Page
from verbclust_lab.widgets.compare.part import Compare
from verbclust_lab.widgets.concordance.part import Lines
from verbclust_lab.widgets.framing.part import FramingForm

CHOICES = {"particles": "frame", "obliques": "", "case": False, "pool": ""}


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    parts = {"framing": FramingForm(), "alternations": Alternations(), "compare": Compare()}
    page = Page(parts | {"alternating": Alternating(), "concordance": Lines()})
    page.opened = []
    monkeypatch.setattr(Lines, "open", lambda _, uses, title: page.opened.append(len(uses)))
    yield page
    page.close()


def test_a_table_of_counts_alone_says_what_is_missing(page):
    page.wait()
    assert page.alternations == page.compare == {"missing": True}
    assert page.request("framing", "current") is False and "corpus of your own" in page.error


def test_frames_are_previewed_and_then_used(page, tmp_path):
    page.take_uses(extracted(tmp_path / "de.conllu", conllu(GERMAN)))
    assert page.request("framing", "preview", CHOICES)["commonest"] == [["PRT(ab)-NP-PP(mit)", 1]]
    assert page.uses.to_frame()["verb"].tolist() == ["abschreiben"]
    assert page.request("framing", "apply", CHOICES | {"pool": "1,5"}) is False
    page.request("framing", "apply", CHOICES)
    assert page.uses.to_frame()["verb"].tolist() == ["schreiben"]


def test_an_alternations_counts_open_as_many_lines(page, tmp_path):
    page.take_uses(extracted(tmp_path / "a.conllu", text(6)))
    own = File("own.csv", b"name;variant;frames;badge\nmine;with;NP;yes\nmine;without;INTRANS\n")
    page.request("alternations", "define", [own])
    page.wait()
    row = page.alternations["rows"][0]
    for side in (0, 1):
        page.request("alternations", "lines", "mine", row["verb"], side)
    assert page.opened == row["uses"] and row["verb"] in page.alternating["mine"]
    assert page.request("alternations", "define", [File("bad.csv", b"a,b\n1,2\n")]) is False
    assert page.parts["alternations"].on_export().name == "mine.csv"


def test_a_verb_is_found_however_low_it_ranks(page, tmp_path, monkeypatch):
    monkeypatch.setattr("verbclust_lab.widgets.alternations.part._MOST_VERBS", 1)
    page.take_uses(extracted(tmp_path / "a.conllu", text(6)))
    page.request("alternations", "choose", "unspecified object")
    last = page.uses.alternation("unspecified object").index[-1]
    for typed, verbs in ((f" {last.upper()}", [last]), ("Eat", ["eat"]), ("nosuch", [])):
        page.request("alternations", "find", typed)
        page.wait()
        assert [row["verb"] for row in page.alternations["rows"]] == verbs


@pytest.mark.slow
def test_a_comparison_is_of_values_or_of_corpora_and_goes_with_its_corpus(page, tmp_path):
    page.take_uses(extracted(tmp_path / "a.conllu", GENRES))
    page.request("compare", "values", "genre", ["news"], [])
    page.wait()
    assert (page.compare["result"]["names"], page.compare["result"]["changed"]) == (
        ["news", "the rest"],
        2,
    )
    assert page.request("compare", "values", "genre", ["news", "talk"], []) is False
    page.take_uses(page.uses.senses())
    page.wait()
    assert page.compare["result"]["changed"] == 2

    page.take_uses(page.uses.select(genre="news"))
    page.wait()
    assert page.compare["result"] is None
    page.request("compare", "upload", [File("later.conllu", text(12, 1, SWAPPED).encode())])
    page.wait()
    assert (page.compare["result"]["names"], page.compare["result"]["changed"]) == (
        ["a", "later"],
        2,
    )
    assert b"make," in page.parts["compare"].on_export().content
