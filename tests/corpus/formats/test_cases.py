"""Files as linguists have them, from the file to the frames."""

import os
import shutil
from importlib.util import find_spec

import pytest

import verbclust_lab as vc
from tests.corpus.formats.reading import CASES, frames, saved

MODEL = os.environ.get("VERBCLUST_TEST_MODEL") or (find_spec("en_core_web_sm") and "en_core_web_sm")
parsed = pytest.mark.skipif(not MODEL, reason="needs en_core_web_sm, or VERBCLUST_TEST_MODEL")
FERRY = ["mend NP", "paint NP"]
LINES = ["bark", "close", "know", "laugh", "leave", "sleep", "stop"]
PROSE = {
    "tei.xml": [*FERRY, "wait PP(on)"],
    "vertical.vrt": FERRY,
    "chat.cha": ["drop NP", "want NP"],
    "elan.eaf": FERRY,
    "gutenberg.txt": FERRY,
    "gaps.txt": FERRY,
    "pdf_copy.txt": ["confirm NP", "examine NP", "fill NP", "fill NP", "recommend NP"],
    "line_a_sentence.txt": sorted(["open NP", *(f"{verb} INTRANS" for verb in LINES)]),
    "letter.docx": ["mend NP"],
    "letter.pdf": ["mend NP"],
}


@parsed
@pytest.mark.slow
@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_prose_in_every_format_in_a_folder_or_an_archive(tmp_path, packing):
    for name in PROSE:
        saved(tmp_path / "texts" / name, (CASES / name).read_bytes())
    path = tmp_path / "texts"
    path = shutil.make_archive(tmp_path / "packed", packing, path) if packing else path
    uses = vc.extract(path, model=MODEL, cache=tmp_path / "cache", jobs=1).uses
    assert {name: frames(uses.select(documents=name)) for name in PROSE} == PROSE
    assert frames(uses.select(speaker="CHI", role="Target_Child")) == ["want NP"]
    assert len(uses.select(title="The Ferry")) == 3
    notes = " ".join(uses.notes)
    assert "2 uses in sentences that a gap" in notes
    assert "outside the *** lines: 'gutenberg.txt'" in notes


@pytest.mark.parametrize("name", ["udpipe_table.csv", "cupt_folder", "clone"])
def test_trees_are_counted_once(name):
    uses = vc.extract(CASES / name).uses
    assert frames(uses) == ["mend NP"]
    assert ("not-to-release/" in " ".join(uses.notes)) == (name == "clone")


def test_repeats_are_counted_and_can_be_left_out():
    uses = vc.extract(CASES / "duplicates.conllu").uses
    assert len(uses) == 5 and "3 sentences with a verb repeat an earlier one" in uses.notes[1]
    once = vc.extract(CASES / "duplicates.conllu", drop_repeats=True).uses
    assert once.to_frame()[["use", "verb", "sentence"]].to_numpy().tolist() == [
        [1, "forward", "1"],
        [2, "mend", "2"],
    ]
    assert once.arguments["use"].tolist() == [1, 1, 1, 2, 2]
    assert "Left out 3 sentences" in once.notes[1]
    assert len(vc.extract(CASES / "duplicates.conllu", drop_repeats=13).uses) == 5


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("conll2009.conll", "is CoNLL-2009"),
        ("withheld.conllu", "words of .* are withheld"),
        pytest.param("italian.txt", "Italian.*model='it_core_news_md'", marks=pytest.mark.slow),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(name, message):
    with pytest.raises(ValueError, match=message):
        vc.extract(CASES / name)
