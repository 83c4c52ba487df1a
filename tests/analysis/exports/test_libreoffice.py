"""Exports as a real spreadsheet program reads them."""

import shutil
import subprocess

import pytest
from openpyxl import load_workbook

import verbclust_lab as vc
from tests.analysis.tiny import analysis, table

pytestmark = pytest.mark.slow

NOTES = ["see\r=1+1", "see\n=1+1", "a;=1+1", "a\t=1+1", 'a",=1+1', "=1+1", "@SUM(1)", "-1+2"]
VERBS = ["a;b", "=2+2", "x;=3+3", "créer", 'say "no"', "a,b", "+1", "run"]


@pytest.fixture(scope="module")
def sitting():
    each = analysis(table()[:8].set_axis(VERBS))
    for verb, note in zip(VERBS, NOTES, strict=True):
        each.annotate([verb], name=f"={verb}", note=note)
    each.add_links(vc.Constraints([VERBS[:2], VERBS[2:4]], [VERBS[4:6], VERBS[6:]]))
    each.select(VERBS[:7])
    return each


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_every_link_reads_back_whatever_its_verbs_hold(sitting, suffix, tmp_path):
    path = sitting.export(tmp_path / f"links{suffix}", what="links")
    assert vc.read_links(path) == sitting.snapshot().edits.constraints()
    assert len(vc.read_links(path)) == len(sitting.constraints) + 1


@pytest.fixture(scope="module")
def soffice(tmp_path_factory):
    if not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    profile = tmp_path_factory.mktemp("profile").as_uri()
    return ["soffice", f"-env:UserInstallation={profile}", "--headless"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_libreoffice_finds_every_row_and_no_formula(sitting, soffice, suffix, tmp_path):
    kinds = ("clusters", "links", "names") if suffix == ".csv" else ("clusters",)
    paths = [sitting.export(tmp_path / f"{what}{suffix}", what=what) for what in kinds]
    # Comma, semicolon and tab all part cells, as in the import dialog, and formulas are evaluated.
    reading = ["--infilter=CSV:44/59/9,34,76,1,,0,false,true,false,false,false,0,true"]
    command = [*soffice, *reading * (suffix == ".csv")]
    command += ["--convert-to", "xlsx", "--outdir", tmp_path / "read", *paths]
    subprocess.run(command, check=True, timeout=600, capture_output=True)
    sheets = {s.title: s for path in (tmp_path / "read").iterdir() for s in load_workbook(path)}
    assert {title: sheet.max_row for title, sheet in sheets.items()} == {
        "clusters": 9,
        "links": 5,
        "names": 9,
    } | ({"classes": 1 + len(sitting.class_table())} if suffix == ".xlsx" else {})
    cells = [cell for sheet in sheets.values() for row in sheet for cell in row]
    # LibreOffice itself writes a truth value as a formula.
    assert {cell.value for cell in cells if cell.data_type == "f"} <= {"=TRUE()", "=FALSE()"}
    notes = [cell.value.lstrip("'").replace("\r", "\n") for cell in sheets["names"]["B"][1:]]
    assert notes == [note.replace("\r", "\n") for note in NOTES]
