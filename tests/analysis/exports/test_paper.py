import shutil
import subprocess

import pandas as pd
import pytest
from docx import Document

import verbclust_lab as vc
from tests.analysis.tiny import analysis
from verbclust_lab.analysis.exports.paper import Printed, latex_bytes

HOSTILE = r"[a]* 50% & $x^2_$ #1 {\end{document} \input{secret} ~<rows>|" + '"' + "-- ?`"


@pytest.fixture(scope="module")
def study():
    study = analysis()
    study.annotate("gaze", name=HOSTILE + "\x07\n\né бег 字 😀")
    return study


def compiled(folder, name, engine="pdflatex"):
    if not (shutil.which(engine) and shutil.which("pdftotext")):
        pytest.skip("TeX is not installed")
    command = [engine, "-halt-on-error", "-interaction=batchmode", "-no-shell-escape", name]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    log = (folder / f"{name}.log").read_text(errors="replace")
    assert not done.returncode and "Overfull \\vbox" not in log, log[-1500:]
    text = subprocess.check_output(["pdftotext", "-raw", folder / f"{name}.pdf", "-"], text=True)
    return "".join(text.split())


@pytest.mark.slow
def test_latex_compiles_alone_and_inside_a_paper_and_text_stays_text(study, tmp_path):
    study.export(tmp_path / "classes.tex")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{array,booktabs,longtable}"
        r"\begin{document}Before \input{classes} After\end{document}"
    )
    for name in ("classes", "paper"):
        text = compiled(tmp_path, name)
        for shown in ("[a]*50%&$x", r"\input{secret}", "<rows>|", "[U+5B57]", "<b>x</b>", "PP-at"):
            assert shown in text
    assert text.startswith("Before") and "After" in text[-10:]


@pytest.mark.slow
def test_a_class_longer_than_a_page_loses_no_member(study, tmp_path):
    table = study.class_table()[:1].assign(
        verbs=[[f"verb{n}x" for n in range(600)]], sureness=[[0.5] * 600]
    )
    (tmp_path / "long.tex").write_bytes(latex_bytes(Printed.of(table, "many")))
    text = compiled(tmp_path, "long")
    assert all(f"verb{n}x" in text for n in range(600))


def test_word_and_xlsx_hold_a_row_for_each_class(study, tmp_path):
    table = study.class_table()
    (grid,) = Document(study.export(tmp_path / "classes.docx")).tables
    rows = [[cell.text for cell in row.cells] for row in grid.rows[1:]]
    sheet = pd.read_excel(study.export(tmp_path / "classes.xlsx"), "classes")
    assert len(rows) == len(sheet) == len(table)
    at = table["name"].str.startswith(HOSTILE).idxmax()
    title, members, frames, gold = rows[at]
    assert HOSTILE in title and gold == "look"
    assert frames.splitlines() == sheet["frames"][at].split("; ") == ["PP-at 91%", "NP 3%"]
    assert f"gaze\xa0{100 * table['sureness'][at][table['verbs'][at].index('gaze')]:.0f}" in members
    assert members.endswith("She <i>gazed</i> at it.")


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_the_table_of_classes_reads_back(suffix, tmp_path):
    study = analysis()
    gold = vc.read_gold(study.export(tmp_path / f"classes.{suffix}", what="classes"))
    assert gold == {v: (row.label,) for row in study.class_table().itertuples() for v in row.verbs}
