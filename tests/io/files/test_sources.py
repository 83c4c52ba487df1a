import gzip
import zipfile

import pytest

from tests.io.workbooks import workbook
from verbclust_lab import read_links, read_verbs
from verbclust_lab.io.classes import links
from verbclust_lab.io.files import sources
from verbclust_lab.io.tables import cells, table

TABLE = b"verb,NP\n" + b"gaze,1\n" * 3000


def zipped(path, **members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(f"{name}.csv", content)
    return path


def test_a_zip_of_one_table_is_that_table(tmp_path):
    assert read_verbs(zipped(tmp_path / "a.zip", one=TABLE)).counts.sum() == 3000
    with pytest.raises(ValueError, match="several tables .'one.csv', 'two.csv'"):
        read_verbs(zipped(tmp_path / "b.zip", one=TABLE, two=TABLE))


def test_the_size_limit_counts_unpacked_bytes(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_BYTES", 20_000)
    book = workbook(s=[["verb", "NP"]] + [["gaze", 1]] * 300)
    for source in (TABLE, gzip.compress(TABLE), zipped(tmp_path / "a.zip", one=TABLE), book):
        with pytest.raises(ValueError, match="more than the limit"):
            read_verbs(source)


@pytest.mark.parametrize(
    "module, limit, read",
    [
        (table, "MAX_CELLS", read_verbs),
        (cells, "MAX_LINES", read_verbs),
        (links, "MAX_LINKS", read_links),
    ],
)
def test_the_other_limits(module, limit, read, monkeypatch):
    monkeypatch.setattr(module, limit, 1000)
    with pytest.raises(ValueError, match="limit of 1,000"):
        read(TABLE)


def test_unreadable_sources_are_named(tmp_path):
    (tmp_path / "cut.csv.gz").write_bytes(gzip.compress(TABLE)[:-20])
    (tmp_path / "old.xls").write_bytes(b"\xd0\xcf\x11\xe0\xa1\xb1")
    for name, message in (("cut.csv.gz", "damaged"), ("old.xls", "xlsx"), ("no.csv", "No such")):
        with pytest.raises(ValueError, match=f"{name}.*{message}"):
            read_verbs(tmp_path / name)
    with pytest.raises(ValueError, match="Unknown encoding 'klingon'"):
        read_verbs(TABLE, encoding="klingon")
