import csv
from io import BytesIO, StringIO

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from verbclust_lab.io.files.spreadsheet import csv_bytes, csv_text, write_table, xlsx_bytes
from verbclust_lab.io.files.writer import write_atomically
from verbclust_lab.io.tables.cells import read_cells

RISKY = ["=1+1", "+x", "-ise", "@home", "'=x", "'tis", "9.10", "#N/A", "a\x1bb", 'é, "q"\n# z']
FRAME = pd.DataFrame({"=verb": RISKY, "n": -1})


def test_csv_marks_would_be_formulas_as_text_and_leaves_numbers_alone():
    rows = list(csv.reader(StringIO(csv_text(FRAME))))
    assert not any(row[0].startswith(("=", "+", "-", "@")) for row in rows)
    assert rows[1] == ["'=1+1", "-1"]


def test_xlsx_stores_every_string_as_text():
    sheet = load_workbook(BytesIO(xlsx_bytes({"s": FRAME})))["s"]
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
    assert (sheet["A2"].value, sheet["B2"].value) == ("=1+1", -1)


@pytest.mark.parametrize("suffix", [".csv", ".XLSX"])
def test_our_own_exports_read_back_unchanged(suffix, tmp_path):
    rows = read_cells(write_table(FRAME, tmp_path / f"table{suffix}")).rows
    assert [row.cells[0] for row in rows] == ["=verb", *RISKY]


@given(st.lists(st.text("=+-@'\",;a# ", min_size=1).map(str.strip).filter(bool), min_size=1))
def test_any_names_read_back_from_csv(names):
    rows = read_cells(csv_bytes(pd.DataFrame({"verb": names, "n": 1}))).rows
    assert [row.cells[0] for row in rows[1:]] == names


def test_a_failed_write_leaves_the_earlier_file_and_nothing_else(tmp_path, monkeypatch):
    def interrupted(_):
        raise KeyboardInterrupt

    path = write_atomically(tmp_path / "kept.csv", "earlier")
    monkeypatch.setattr("os.fsync", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(path, "half")
    assert path.read_text() == "earlier" and list(tmp_path.iterdir()) == [path]
    with pytest.raises(ValueError, match="Cannot write .*absent"):
        write_atomically(tmp_path / "absent/x.csv", "")


@pytest.mark.parametrize("piece", ["blow up, ", "😀", "\x01_x0041_"])
def test_text_too_long_for_a_cell_goes_on_in_further_columns(piece):
    text = (piece * 20_000).strip()
    content = xlsx_bytes({"s": pd.DataFrame({"note": [text, "short"], "n": [1, 2]})})
    head, first, second = (row.cells for row in read_cells(content).rows)
    assert head[:3] == ["note", "n", "note (continued 1)"]
    assert "".join([first[0], *first[2:]]) == text and "".join(second) == "short2"
