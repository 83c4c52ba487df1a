import shutil
import subprocess
import warnings
from pathlib import Path

import pytest

import verbclust_lab as vc
from tests.analysis.tiny import analysis
from verbclust_lab.analysis.exports.method import MIXTURE, SPACY, SPLIT_MERGE, Method, method

VILLAGE = Path(__file__).parents[3] / "notebooks/samples/village.conllu"


def test_the_paragraph_follows_the_settings_and_cites_only_what_was_used():
    study = analysis(seed=4)
    study.must_link("gaze", "stare")
    first = method(study.snapshot(wait=True))
    for fact in ("13 verbs by their frames", "3 chains", "seed 4", "at 0.5", "1 must-link", "80%"):
        assert fact in first.paragraph
    study.configure(split_merge=False)
    study.select(["gaze", "run", "say"])
    study.show("partition", n=2)
    second = method(study.snapshot(wait=True))
    assert "3 of the 13 verbs" in second.paragraph and "of 2 clusters" in second.paragraph
    assert "must-link" not in second.paragraph
    study.show("partition", n=17)
    assert "of 3 clusters" in method(study.snapshot(wait=True)).paragraph
    assert (first.references, second.references) == ([SPLIT_MERGE, MIXTURE], [MIXTURE])


@pytest.mark.slow
def test_the_paragraph_follows_the_steps_from_a_corpus_also_after_reopening(tmp_path):
    uses = vc.extract(VILLAGE).uses.select(frame=["NP", "INTRANS"]).reframe(obliques="none")
    uses = uses.reframe(pool=2).reframe(pool=None)
    study = analysis(uses.verbs(min_count=2))
    paragraph = method(study.snapshot(wait=True)).paragraph
    for fact in ("“village", "the frame NP or INTRANS", "no oblique", "fewer than 2 uses"):
        assert fact in paragraph
    assert "spaCy" not in paragraph and str(VILLAGE.parent) not in paragraph
    with warnings.catch_warnings(action="ignore"):  # Its uses were never written to a folder.
        reopened = vc.Analysis.open(study.save(tmp_path / "study.vclab"))
    assert method(reopened.snapshot(wait=True)).paragraph == paragraph


@pytest.mark.skipif(not shutil.which("bibtex"), reason="TeX is not installed")
def test_bibtex_reads_the_references(tmp_path):
    (tmp_path / "all.bib").write_text(Method("", [MIXTURE, SPACY, SPLIT_MERGE]).bibtex())
    (tmp_path / "paper.aux").write_text("\\citation{*}\n\\bibstyle{plain}\n\\bibdata{all}\n")
    printed = subprocess.check_output(["bibtex", "paper"], cwd=tmp_path, text=True)
    assert "Warning" not in printed and (tmp_path / "paper.bbl").read_text().count("bibitem") == 3


def test_what_goes_into_a_paper_says_when_there_are_no_classes(tmp_path):
    alike = vc.VerbData([[20, 10, 5]] * 12, verbs=list("abcdefghijkl"), features=list("xyz"))
    for study, chance in ((analysis(alike), True), (analysis(), False)):
        table = study.export(tmp_path / "classes.tex").read_text("utf-8")
        for text in (method(study.snapshot(wait=True)).paragraph, table):
            assert ("no better than" in text) == chance
