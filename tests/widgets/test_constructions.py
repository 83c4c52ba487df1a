"""The constructions tab, without a browser."""

import pytest

from tests.questions.corpora import extracted, text
from verbclust_lab.widgets.base.page import Page
from verbclust_lab.widgets.concordance.part import Lines
from verbclust_lab.widgets.constructions.part import Constructions

OBJECT = {"having": ["NP"], "without": ["head:obj=cake"]}


@pytest.fixture
def page(tmp_path, monkeypatch):
    page = Page({"constructions": Constructions(), "concordance": Lines()})
    page.opened = []
    monkeypatch.setattr(Lines, "open", lambda _, uses, title: page.opened.append(len(uses)))
    page.take_uses(extracted(tmp_path / "a.conllu", text(4)))
    yield page
    page.close()


def asked(page, *request):
    page.request("constructions", *request)
    page.wait()
    return page.constructions


@pytest.mark.parametrize(
    "question",
    [
        ("construction", OBJECT, {}),
        ("construction", OBJECT, {"without": ["head:obj=book"]}),
        ("construction", OBJECT, {"having": ["INTRANS"]}),
        ("groups", "Make, read", ""),
        ("groups", "make read eat", "sleep eat"),
    ],
)
def test_every_count_opens_as_many_lines(page, question):
    rows = asked(page, *question)["rows"] + asked(page, "show", 1, "")["rows"]
    assert {row["side"] for row in rows} == {0, 1}
    for row in rows:
        for side in (0, 1, None):
            page.request("constructions", "lines", row["name"], side)
    assert page.opened == [n for row in rows for n in (*row["uses"], sum(row["uses"]))]


def test_features_are_found_as_they_are_labelled(page):
    assert page.request("constructions", "features", "Object cake")[0][0] == "head:obj=cake"
    assert page.request("constructions", "features", "np")[0][0] == "NP"
    assert page.request("constructions", "features", "(") == []


def test_a_bad_question_leaves_the_last_answer_and_other_frames_ask_it_again(page):
    before = asked(page, "construction", OBJECT, {})
    assert asked(page, "groups", "mkae", "") == before and "make" in page.error
    assert asked(page, "construction", {}, OBJECT) == before and "at least one" in page.error
    assert [row["name"] for row in asked(page, "show", 0, "SLE")["rows"]] == ["sleep"]
    assert b"log_likelihood" in page.parts["constructions"].on_export().content
    page.take_uses(page.uses.reframe(pool=1000))
    page.wait()
    assert "has the feature 'NP'" in page.constructions["fault"]
