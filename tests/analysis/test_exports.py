import pytest

from tests.analysis.sittings import afternoon
from verbclust_lab import read_gold, read_links
from verbclust_lab.io.tables.cells import read_cells


@pytest.fixture(scope="module")
def analysis():
    return afternoon()


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_exports_hold_the_numbers_on_the_page_and_read_back(analysis, suffix, tmp_path):
    path = analysis.export(tmp_path / f"clusters{suffix}")
    head, *rows = (row.cells for row in read_cells(path).rows)
    table = {row[0]: dict(zip(head, row, strict=True)) for row in rows}
    assert {v: int(row["cluster"]) for v, row in table.items() if row["cluster"]} == dict(
        analysis.clusters()
    )
    assert table["=1+1"]["name"] == "@look <script>"
    assert table["=1+1"]["note"] == 'Says "look",\nthen -ish'
    assert read_gold(path)["put"] == ("9.10",)
    assert (
        read_links(analysis.export(tmp_path / f"l{suffix}", what="links")) == analysis.constraints
    )


def test_one_workbook_holds_clusters_and_links(analysis, tmp_path):
    assert read_links(analysis.export(tmp_path / "both.xlsx")) == analysis.constraints


def test_an_unknown_format_writes_nothing(analysis, tmp_path):
    with pytest.raises(ValueError, match="'.ods'"):
        analysis.export(tmp_path / "clusters.ods")
    with pytest.raises(ValueError, match="'draws'"):
        analysis.export(tmp_path / "draws.csv", what="draws")
    assert not any(tmp_path.iterdir())
