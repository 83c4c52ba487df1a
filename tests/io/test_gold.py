import datetime
import shutil

import pandas as pd
import pytest

from tests.io.workbooks import workbook
from verbclust_lab import read_gold, read_verbs
from verbclust_lab.io.sources import Ambiguous

COUNTS = b"verb,NP\nput,1\nplace,2\npocket,3\nnull,4\npick up,5\n"
TRUTH = {"put": "9.1", "place": "9.1", "pocket": "9.10", "null": "9.10"}
PAIRS = "".join(f"{verb},{name}\n" for verb, name in TRUTH.items())


def read(gold):
    return read_verbs(COUNTS, gold=gold.encode() if isinstance(gold, str) else gold)


@pytest.mark.parametrize(
    "gold",
    [
        PAIRS,
        "verb,class\n" + PAIRS,
        "\ufeffMy classes\r\n\r\nVerb ; Levin class\r\n" + PAIRS.replace(",", " ; "),
        "Wort\tKlasse\n" + PAIRS.replace(",", "\t"),
        PAIRS.replace(",", "  "),
        PAIRS.replace(",", ": "),
        PAIRS + "pick up,NA\nabsent,1.1\n",
        "class\n" + PAIRS,
        "9.1,put\n9.1,place\n9.10,pocket\n9.10,null\n",
        "class,verb,remark\n9.1,put,x\n9.1,place,\n9.10,pocket,\n9.10,null,\n",
        "9.1: put, place\n9.10: pocket, null\n",
        "9.1: put place\n9.10: pocket null\n",
        "9.1 put place\n9.10 pocket null absent\n",
        "9.1\tput place\n9.10\tpocket null\n",
        "9.1,put,place,\n9.10,pocket,null,absent\n",
        'class,verbs\n9.1,"put, place"\n9.10,pocket,null\n',
        workbook(counts=[["verb", "NP"], ["put", 1]], classes=[["verb", "class"], *TRUTH.items()]),
        workbook({"B3": "0.00", "B4": "0.00"}, s=[(v, float(c)) for v, c in TRUTH.items()]),
        TRUTH,
        list(TRUTH.items()),
        {"9.1": ["put", "place"], "9.10": ["pocket", "null"]},
        pd.Series(TRUTH),
        pd.Series(TRUTH).rename("class").to_frame(),
        pd.DataFrame(TRUTH.items(), columns=["verb", "class"]),
    ],
    ids=lambda gold: gold[:20] if isinstance(gold, str) else type(gold).__name__,
)
def test_every_form_gives_the_same_classes(gold):
    data = read(gold)
    assert data.classes == {verb: (name,) for verb, name in TRUTH.items()}
    assert "Gold classes cover 4 of 5 verbs." in data.notes


def test_lines_of_verbs_with_no_name_keep_their_first_verb():
    assert read("put place\npocket null absent\n").gold.to_dict() == {
        "put": "class 1",
        "place": "class 1",
        "pocket": "class 2",
        "null": "class 2",
    }


def test_classes_named_after_a_verb():
    expected = {"put": "put", "place": "put", "pocket": "pocket", "null": "pocket"}
    for text in (
        "put,put\nplace,put\npocket,pocket\nnull,pocket\n",
        "put: put place\npocket: null pocket",
    ):
        assert read(text).gold.to_dict() == expected
    assert read("put: place null\npocket: pick_up put\n").gold["place"] == "put"


def test_a_verb_with_a_space_is_not_split():
    assert read("get: pick up, pocket\nset: put\n").gold["pick up"] == "get"


@pytest.mark.parametrize(
    "text", ["put,13.5\nput,9.1\n", 'verb,class\nput,"13.5, 9.1"\n', "put 13.5 9.1"]
)
def test_a_verb_with_several_classes_is_scored_by_the_first(text):
    data = read(text)
    assert data.classes == {"put": ("13.5", "9.1")} and data.gold["put"] == "13.5"
    assert "first class listed" in data.notes[-1]


def test_a_class_column_beside_the_counts():
    data = read_verbs(b"verb,class,NP\nput,9.1,1\npocket,9.10,2\nrun,,3\n")
    assert data.features == ["NP"] and data.gold.to_dict() == {"put": "9.1", "pocket": "9.10"}


def test_classes_that_a_spreadsheet_has_changed():
    assert "9.10 cannot differ from 9.1" in " ".join(read(workbook(s=[["put", 9.1]])).notes)
    for dated in (
        workbook(s=[["put", "9.1"], ["null", datetime.date(2024, 10, 9)]]),
        "put,9.1\nnull,09. Oct",
    ):
        with pytest.raises(ValueError, match="(row|line) 2: the class .* is a date"):
            read(dated)


def test_an_ambiguous_layout_is_asked_about():
    with pytest.raises(ValueError, match="line 1.*layout='verb-first'.*gold=read_gold"):
        read("put,place\npocket,null\n")
    gold = read_gold(b"put,place\npocket,null\n", layout="class-first")
    assert read(gold).gold.to_dict() == {"place": "put", "null": "pocket"}


def test_classes_for_other_verbs_are_an_error():
    with pytest.raises(ValueError, match="none of the verbs.*'PUT'"):
        read("verb,class\nPUT,9.1\n")


@pytest.fixture
def verbnet(tmp_path):
    def members(*names):
        return "<MEMBERS>" + "".join(f'<MEMBER name="{name}"/>' for name in names) + "</MEMBERS>"

    folder = tmp_path / "verbnet/2.1"
    folder.mkdir(parents=True)
    subclass = (
        f'<SUBCLASSES><VNSUBCLASS ID="put-9.1-1">{members("?place")}</VNSUBCLASS></SUBCLASSES>'
    )
    for name, body in {
        "put-9.1": members("put") + subclass,
        "pocket-9.10": members("pocket"),
        "get-13.5.1": members("pick_up", "pocket"),
    }.items():
        (folder / f"{name}.xml").write_text(f'<VNCLASS ID="{name}">{body}</VNCLASS>')
    return folder


def test_verbnet_as_a_folder_an_archive_or_a_file(verbnet):
    for source in (verbnet, shutil.make_archive(verbnet.parent, "gztar", verbnet.parent)):
        assert read_verbs(COUNTS, gold=source).classes == {
            "put": ("put-9.1",),
            "place": ("put-9.1",),
            "pocket": ("pocket-9.10", "get-13.5.1"),
            "pick up": ("get-13.5.1",),
        }
    assert list(read_gold(verbnet / "put-9.1.xml")) == ["place", "put"]


def test_two_versions_of_verbnet_are_never_mixed(verbnet):
    shutil.copytree(verbnet, verbnet.with_name("3.4"), ignore=shutil.ignore_patterns("p*"))
    with pytest.raises(Ambiguous, match="version='2.1' or version='3.4'"):
        read_gold(verbnet.parent)
    assert list(read_gold(verbnet.parent, version="3.4")) == ["pick_up", "pocket"]


def test_broken_xml_is_named(verbnet):
    (verbnet / "put-9.1.xml").write_text("<VNCLASS>\n<MEMBERS></VNCLASS>")
    with pytest.raises(ValueError, match="put-9.1.xml.*line 2"):
        read_gold(verbnet)


@pytest.mark.parametrize(
    ("gold", "cause"),
    [
        ("Putting,Bagging,Other\nput,pocket,pick up\nplace,null,\n", "line 1.*down the columns"),
        ("9.1 Put verbs\nput place\n\n9.10 Bag verbs\npocket null\n", "line 1.*below it"),
        ("class,verb\n9.1,put\n,place\n9.10,pocket\n,null\n", "line 3.*class above it"),
    ],
)
def test_a_class_named_apart_from_its_verbs_is_not_misread(gold, cause):
    with pytest.raises(ValueError, match=cause):
        read(gold)


def test_one_line_may_part_its_verbs_by_spaces_and_another_by_commas():
    assert read("9.1: put, place\n9.10: pocket null\n").gold.to_dict() == TRUTH


def test_the_note_gives_the_heading_as_written():
    assert "'Levin class'" in read("verb,Levin class\n" + PAIRS).notes[1]
