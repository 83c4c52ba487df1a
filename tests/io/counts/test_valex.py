import bz2
import shutil

import pytest

from verbclust_lab import read_verbs

ENTRY = """#S(EPATTERN :TARGET |{verb}| :SUBCAT (VSUBCAT {frame})
     :CLASSES ({number} 900) :RELIABILITY 0 :FREQSCORE 1.5e-7
     :RELFREQ {share} :FREQCNT
     {count} :TLTL (VVD VV0) :SLTL (((|)| NN1)))
     :OLT1L ((PSUBCAT NP) ((|on| II))) :OLT2L NIL :OLT3L NIL :LRL 0)
"""


def entries(verb, *frames):
    fields = ("frame", "number", "share", "count")
    listed = (ENTRY.format(verb=verb, **dict(zip(fields, frame, strict=True))) for frame in frames)
    return f"({''.join(listed)})"


GLORP = entries("glorp", ("NP", 24, 0.6, 6), ("NP", 7, 0.1, 1), ("NP PRT +", 76, 0.3, 3))
NULL = entries("null", ("NONE", 22, 0.9, 5), ("PP", "(87 96)", 0.1, 0))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "lexicon").mkdir()
    (tmp_path / "lexicon/glorp.lex.bz2").write_bytes(bz2.compress(GLORP.encode()))
    (tmp_path / "lexicon/null.lex").write_text(NULL)
    (tmp_path / "lexicon/._null.lex").write_bytes(b"\0\5")
    (tmp_path / "lexicon/README.txt").write_text("About this lexicon")
    return tmp_path / "lexicon"


@pytest.mark.parametrize("packing", [None, "zip", "xztar"])
def test_a_folder_or_archive_of_entries(folder, packing):
    source = shutil.make_archive(folder, packing, folder) if packing else folder
    table = read_verbs(source).to_frame()
    assert table.sum(axis=1).to_dict() == {"glorp": 10, "null": 5}
    assert table.loc["glorp", ["NP", "NP PRT +"]].tolist() == [7, 3]


def test_numbered_frames_and_relative_frequencies(folder):
    table = read_verbs(folder, frame_column="scf", count_column="relfreq").to_frame()
    assert list(table) == ["24", "7", "76", "22", "87 96"]
    assert table.loc["null", "87 96"] == 0.1


def test_an_upload_is_known_by_its_content():
    assert read_verbs(GLORP.encode()).verbs == ["glorp"]


@pytest.mark.parametrize(
    "text, message",
    [(GLORP[:-30], "cut short"), (GLORP.replace(" 3 :TLTL", " x :TLTL"), "line 11.*FREQCNT")],
    ids=["cut", "no count"],
)
def test_a_damaged_entry_is_refused(text, message):
    with pytest.raises(ValueError, match=message):
        read_verbs(text.encode())
