import os
import sys
from importlib.util import find_spec

import pytest

import verbclust_lab as vc
from verbclust_lab.corpus.parser import parsing

MODEL = os.environ.get("VERBCLUST_TEST_MODEL") or (find_spec("en_core_web_sm") and "en_core_web_sm")


def test_missing_spacy_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(ValueError, match="pip install spacy"):
        parsing.parse(["She ran."], "any", tmp_path)


@pytest.mark.slow
def test_a_missing_model_is_named(tmp_path):
    pytest.importorskip("spacy")
    with pytest.raises(ValueError, match="cannot load the model 'no_such_model'"):
        parsing.parse(["She ran."], "no_such_model", tmp_path)


@pytest.mark.slow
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


@pytest.fixture
def parses(monkeypatch):
    """List the models that were asked to parse."""
    asked = []
    monkeypatch.setattr(parsing, "_sentences", lambda passage, model: asked.append(model) or [])
    return asked


def trained(folder, weights):
    (folder / "parser").mkdir(parents=True, exist_ok=True)
    (folder / "parser" / "model").write_text(weights)
    return str(folder)


def test_the_cache_knows_a_model_by_its_files(tmp_path, parses):
    one, other = (trained(tmp_path / run / "model-best", run) for run in ("a", "b"))
    for model in (one, other, one, trained(tmp_path / "a copy", "a")):
        parsing.parse(["She ran."], model, tmp_path / "cache")
    assert parses == [one, other]
    parsing.parse(["She ran."], trained(tmp_path / "a" / "model-best", "more"), tmp_path / "cache")
    assert parses == [one, other, one]


def test_the_cache_knows_an_installed_model_by_its_files(tmp_path, parses, monkeypatch):
    for version in ("1", "1", "2.0"):
        trained(tmp_path / "de_toy" / "de_toy-1", version)
        (tmp_path / "de_toy" / "__init__.py").touch()
        (tmp_path / "de_toy" / "meta.json").write_text('{"lang": "de"}')
        monkeypatch.syspath_prepend(tmp_path)
        parsing.parse(["Sie lief."], parsing.located("de_toy"), tmp_path / "cache")
    assert parses == ["de_toy", "de_toy"]
    assert parsing.language_of("de_toy") == "de"


@pytest.mark.parametrize("kept", [0, 5, 15, -3])
def test_a_cache_file_that_was_cut_short_is_parsed_again(tmp_path, parses, kept):
    parsing.parse(["She ran."], "any", tmp_path)
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:kept])
    for _ in range(2):
        assert parsing.parse(["She ran."], "any", tmp_path) == []
    assert len(parses) == 2
