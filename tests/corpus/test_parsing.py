import os
import sys
from importlib.util import find_spec

import pytest

import verbclust_lab as vc
from verbclust_lab.corpus import parsing

MODEL = os.environ.get("VERBCLUST_TEST_MODEL") or (find_spec("en_core_web_sm") and "en_core_web_sm")


def test_paragraphs_join_lines_and_set_dashes_apart():
    lines = ["She _ran_--and\n", "fell.\n", "\n", "\n", "He stayed.\n"]
    assert list(parsing.paragraphs(lines)) == ["She ran — and fell.", "He stayed."]


def test_a_text_without_line_breaks_is_cut_and_loses_no_word():
    cut = [p for passage in parsing.passages(["word " * 100_000]) for p in passage]
    assert max(map(len, cut)) <= parsing.PARAGRAPH_CHARACTERS
    assert sum(len(paragraph.split()) for paragraph in cut) == 100_000


def test_missing_spacy_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(ValueError, match="pip install spacy"):
        parsing.parse(["She ran."], "any", tmp_path)


def test_a_missing_model_is_named(tmp_path):
    pytest.importorskip("spacy")
    with pytest.raises(ValueError, match="cannot load the model 'no_such_model'"):
        parsing.parse(["She ran."], "no_such_model", tmp_path)


@pytest.mark.skipif(not MODEL, reason="needs en_core_web_sm, or VERBCLUST_TEST_MODEL")
def test_text_is_parsed_once_and_then_read_from_the_cache(tmp_path, monkeypatch):
    text = tmp_path / "story.txt"
    text.write_text('The window was broken by a boy.\n\n"Put the hat on the table," said Anne.\n')
    counts = vc.extract(text, tmp_path / "out", model=MODEL).verbs.to_frame()
    assert counts.loc["break", ["NP", "form:passive", "head:subj=boy"]].tolist() == [1, 1, 1]
    assert counts.loc["put", "NP-PP(on)"] == counts.loc["say", "QUOTE"] == 1

    monkeypatch.setattr(parsing, "_pipeline", None)
    again = vc.extract(text, tmp_path / "out", model=MODEL, noun_types={"hat": "GOODS"})
    assert again.verbs.to_frame().loc["put", "type:obj=GOODS"] == 1
