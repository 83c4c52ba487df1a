import subprocess
import sys

import pytest

from verbclust_lab.io.files import writer
from verbclust_lab.io.files.sources import load
from verbclust_lab.io.files.writer import WouldReplace, write_output

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture
def path(tmp_path, monkeypatch):
    monkeypatch.setattr(writer, "user_cache_path", lambda name: tmp_path / "cache")
    monkeypatch.setattr(writer, "_kinds", {})
    (tmp_path / "out").mkdir()
    return write_output(tmp_path / "out" / "table.csv", "first", "a table")


def held(path):
    return {file.name: file.read_text() for file in path.parent.iterdir()}


def test_its_own_output_is_replaced_also_by_a_later_process(path):
    write_output(path, "second", "a table")
    writer._kinds.clear()
    load(path)
    write_output(path, "third", "a table", replace=False)
    assert held(path) == {"table.csv": "third"}


def test_an_edited_output_is_kept_once(path):
    for _ in range(2):
        path.write_text("edited")
        with pytest.raises(WouldReplace, match="changed since"):
            write_output(path, "second", "a table", replace=False)
        with pytest.warns(UserWarning, match="kept as table.replaced1.csv"):
            write_output(path, "second", "a table")
    assert held(path) == {"table.csv": "second", "table.replaced1.csv": "edited"}


def test_another_kind_and_an_input_are_refused_unless_it_is_asked_for(path):
    with pytest.raises(WouldReplace, match="holds a table, not a tree.*replace=True"):
        write_output(path, "tree", "a tree")
    path.write_text("counts")
    load(path)
    with pytest.raises(WouldReplace, match="read as input"):
        write_output(path, "second", "a table")
    assert held(path) == {"table.csv": "counts"}
    assert held(write_output(path, "tree", "a tree", replace=True)) == {"table.csv": "tree"}


def test_a_missing_folder_is_named_and_not_made(path):
    with pytest.raises(ValueError, match="Cannot write .*nowhere"):
        write_output(path.parent / "nowhere" / "table.csv", "first", "a table")
    assert held(path) == {"table.csv": "first"}


@pytest.mark.slow
def test_another_process_waits_for_the_lock(path):
    code = (
        "import sys; from verbclust_lab.io.files.writer import write_output; print(flush=True);"
        "write_output(sys.argv[1], 'theirs', 'a table', replace=True)"
    )
    with writer.locked(path.parent):
        other = subprocess.Popen([sys.executable, "-c", code, path], stdout=subprocess.PIPE)
        other.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            other.wait(0.3)
        assert path.read_text() == "first"
    other.communicate()
    assert path.read_text() == "theirs"
