import shutil
import sys
import threading
from contextlib import nullcontext
from pathlib import Path

import pytest

import verbclust_lab as vc
from tests.analysis.tiny import analysis
from tests.corpus.formats.reading import CASES
from tests.corpus.notation import SLEEP, conllu
from tests.uses.corpora import CORPUS, write_corpus
from verbclust_lab.corpus.parser import parsing
from verbclust_lab.corpus.reopening import SavedUses
from verbclust_lab.io.files.sources import File
from verbclust_lab.widgets.base.page import Page
from verbclust_lab.widgets.concordance.part import Lines
from verbclust_lab.widgets.corpus import part
from verbclust_lab.widgets.corpus.part import Corpus
from verbclust_lab.widgets.workbench.catalogue import assemble

UPLOAD = File("a.conllu", CORPUS.encode())


@pytest.fixture
def page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = Page({"corpus": Corpus(), "concordance": Lines()})
    yield page
    page.close()


def read(page, action, value, **form):
    page.request("corpus", action, value, form)
    page.wait()
    return page.error or page.notice


def test_an_upload_is_kept_and_another_of_the_same_name_does_not_replace_it(page):
    facts = File("facts.csv", b"document,author\nnews,Ada\n")
    assert "8 uses" in read(page, "upload", [UPLOAD, facts])
    assert len(page.uses.select(author="Ada")) == 5
    assert "1 use " in read(page, "upload", [File("a.conllu", conllu(SLEEP).encode())])
    earlier, names = zip(*page.request("corpus", "earlier"), strict=True)
    assert names == ("a · 1 use", "a · 8 uses")
    assert sorted(len(vc.read_uses(folder)) for folder in earlier) == [1, 8]
    read(page, "folder", earlier[1])
    assert len(page.uses) == 8


def zipped(folder):
    return File("mine.zip", Path(shutil.make_archive("mine", "zip", ".", folder)).read_bytes())


@pytest.mark.slow
def test_an_archive_of_results_opens_with_its_lines_unless_the_corpus_is_in_it(page):
    found = vc.extract(write_corpus(Path("texts")), "out", progress=False).uses
    for _ in range(2):
        assert "8 uses" in read(page, "upload", [zipped("out")])
        assert page.uses.to_frame().equals(found.to_frame())
    ((folder, _),) = page.request("corpus", "earlier")
    assert page.uses.folder == Path(folder).resolve()

    Path("out/uses.parquet").write_bytes(b"cut short")
    read(page, "upload", [zipped("out")])
    assert "uses.parquet" in page.error and "corpora" not in page.error
    assert len(page.request("corpus", "earlier")) == 1 and len(page.uses.to_frame()) == 8

    Path("out/new.conllu").write_text(conllu(SLEEP))
    assert "1 use " in read(page, "upload", [zipped("out")])


@pytest.mark.slow
def test_a_colleagues_analysis_finds_its_lines_in_their_uploaded_results(page):
    found = vc.extract(write_corpus(Path("texts")), "theirs", progress=False)
    saved, archive = analysis(found.verbs).to_bytes(), zipped("theirs")
    shutil.rmtree("theirs")
    read(page, "upload", [archive])
    assert len(vc.Analysis.open(saved).source.uses) == 8


@pytest.mark.slow
def test_a_bad_corpus_leaves_the_present_one_and_no_files(page, monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    read(page, "folder", f' "{write_corpus(Path("mine")).parent}" ', least="2")
    before = set(Path().rglob("*.*"))
    assert "pip install spacy" in read(page, "upload", [File("a.txt", b"She ran.")])
    assert read(page, "upload", [File("b.conllu", b"1\tbroken\n")]).startswith("b.conllu, line 1")
    assert "goes through Upload" in read(page, "upload", [File("counts.csv", b"verb,NP\n")])
    assert "no folder or file gone" in read(page, "folder", "gone")
    assert "whole number" in read(page, "folder", "mine", least="2.5")
    assert len(page.uses) == 4 and set(Path().rglob("*.*")) == before


def test_a_cancelled_corpus_never_arrives(page, monkeypatch):
    parsing_began, go_on = threading.Event(), threading.Event()
    monkeypatch.setattr(
        parsing, "_sentences", lambda *_: (parsing_began.set(), go_on.wait(60), [])[2]
    )
    page.request("corpus", "upload", [File("a.txt", b"She ran.")], {})
    assert parsing_began.wait(60)
    assert not page.request("corpus", "upload", [UPLOAD], {}) and "cancel it first" in page.error
    page.cancel()
    assert page.request("corpus", "upload", [UPLOAD], {})
    go_on.set()
    page.wait()
    assert (page.error, len(page.uses), page.working) == ("", 8, [])


def test_one_visitors_failure_leaves_anothers_upload_of_the_same_files(page, monkeypatch):
    extracted, began, go_on = part._extracted, threading.Event(), threading.Event()

    def first_is_cancelled(source, options, work):
        if not began.is_set():
            began.set()
            go_on.wait(60)
            work.progress()
        return extracted(source, options, work)

    monkeypatch.setattr(part, "_extracted", first_is_cancelled)
    monkeypatch.setattr(part, "READING", nullcontext())  # Each visitor has a kernel of their own.
    page.request("corpus", "upload", [UPLOAD], {})
    assert began.wait(60)
    other = Page({"corpus": Corpus()})
    assert "8 uses" in read(other, "upload", [UPLOAD])
    page.cancel()
    go_on.set()
    page.wait()
    assert len([*Path("corpora/uploads").rglob("a.conllu")]) == 1
    assert "8 uses" in read(other, "upload", [UPLOAD])
    other.close()
    (kept,) = Path("corpora/uploads").rglob("a.conllu")
    assert len(vc.read_uses(*Path("corpora").glob("a-*"))) == 8 and kept.read_text() == CORPUS


def test_a_shared_page_reads_nothing_outside_its_folder(page, monkeypatch, tmp_path_factory):
    monkeypatch.setenv("SERVER_SOFTWARE", "voila/0.5")
    outside = write_corpus(tmp_path_factory.mktemp("private"))
    assert "8 uses" in read(page, "upload", [UPLOAD])
    for name in (str(outside), "..", ".corpora"):
        assert "only the folders beside it" in read(page, "folder", name)
    assert page.request("corpus", "earlier") == []


def test_lines_need_uses_and_keep_to_their_pages(page, monkeypatch):
    assert not page.request("concordance", "open", {"verb": "break"}, "break")
    assert "without their sentences" in page.error
    read(page, "upload", [UPLOAD])
    sent = []
    monkeypatch.setattr(page, "emit", lambda event, value: sent.append(value))
    page.request("concordance", "open", {"verb": ["break"], "feature": "head:obj=cup"}, "cup")
    assert (sent[0]["total"], len(sent[0]["lines"])) == (3, 3)
    options = sent[0]["options"] | {"contains": "BOY"}
    page.request("concordance", "view", sent[0]["key"], options, 99, 1)
    assert (sent[1]["matching"], sent[1]["number"]) == (2, 1)


@pytest.mark.slow
def test_the_fewest_uses_are_honoured_and_a_rare_verb_is_explained(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    verbs = ["rare", *[f"verb{a}{b}" for a in "abcdefg" for b in "abcdefgh"] * 2]
    Path("de_a-ud-test.conllu").write_text(conllu(*(f"{verb}/VERB/root/0" for verb in verbs)))
    screen = assemble(analysis(), ["toolbar", "inspector"])
    assert "56 of 57 verbs" in read(screen, "folder", "de_a-ud-test.conllu")
    assert screen.request("inspector", "verb", "Rare") is False
    assert "it has 1 use, and this table has the verbs with 2 or more" in screen.error
    assert screen.request("inspector", "verb", "absent") is False and "Unknown" in screen.error
    read(screen, "folder", "de_a-ud-test.conllu", least="1")
    assert len(screen.analysis.source) == 57
    screen.request(
        "framing", "apply", {"particles": "", "obliques": "none", "case": True, "pool": ""}
    )
    assert screen.uses.framing.obliques == "none" and len(screen.analysis.source) == 57
    screen.close()


def test_any_format_is_uploaded_and_what_was_read_is_shown(page, monkeypatch):
    sent = []
    monkeypatch.setattr(page, "emit", lambda event, value: sent.append(value))
    table = File("tokens.csv", (CASES / "udpipe_table.csv").read_bytes())
    assert read(page, "upload", [table]) == sent[-1]["notice"]
    assert sent[-1]["verbs"] == [("mend", 1)]
    assert [(line["verb"], line["frame"]) for line in sent[-1]["lines"]] == [("mended", "NP")]

    repeated = File("a.dat", (CASES / "duplicates.conllu").read_bytes())
    assert "To leave repeats out, tick “Leave out" in read(page, "upload", [repeated])
    read(page, "upload", [repeated], format="conllu", drop_repeats=True)
    assert len(page.uses) == 2
    assert page.request("corpus", "earlier")[0][1] == "a · format conllu · no repeats"


@pytest.mark.parametrize(
    ("name", "content", "form", "advice"),
    [
        ("a.txt", b"<?xml?><a/>", {}, "set the form’s format to “text”."),
        ("a.txt", b"Es regnet.", {"language": "de"}, "Set the form’s model to “de_core_news_md”"),
        ("a.txt", b"Dilka.", {"language": "so"}, "Name a spaCy model for that language"),
        ("a.html", b"<p>\xe9</p>", {}, "Set the form’s encoding to “cp1252” or “utf-16”"),
    ],
)
def test_a_refusal_names_the_forms_field_and_not_an_argument(page, name, content, form, advice):
    refusal = read(page, "upload", [File(name, content)], **form)
    assert advice in refusal and "=" not in refusal


def test_reading_a_folder_again_leaves_a_saved_table_its_lines(page):
    write_corpus(Path("mine"))
    read(page, "folder", "mine")
    saved = SavedUses(page.uses.steps)
    write_corpus(Path("mine"), conllu(SLEEP), "more.conllu")
    read(page, "folder", "mine")
    assert (len(page.uses), len(saved())) == (9, 8)
