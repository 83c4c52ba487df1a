import datetime
import re
import shutil
from io import BytesIO

import pandas as pd
import pytest
from openpyxl import load_workbook
from openpyxl.styles import Alignment, Font

from tests.io.workbooks import CASES, workbook
from verbclust_lab import read_gold, read_verbs
from verbclust_lab.io.files.sources import Ambiguous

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
        "Sana,Ryhmä\n" + PAIRS,
        "Details,Values\nverb,class\n" + PAIRS,
        "9.1 - put, place\n9.10 - pocket, null\n",
        "9.1\tPut verbs\tput, place\n9.10\tBag verbs\tpocket, null\n",
        "9.1 Put Verbs\nClass Members: put, ?place\n9.10 Bag Verbs\nClass Members: pocket, null\n",
        "verb,gloss\n9.1,\nput,panna\nplace,asettaa\n9.10,\npocket,kääriä\nnull,mitätöidä\n",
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
    assert read("get:\xa0pick\xa0up,\xa0pocket\nset: put\n").gold["pick up"] == "get"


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
    "gold",
    [
        "9.1 Put verbs\nput place\n\n9.10 Bag verbs\npocket null\n",
        'INDEX\n\n9 Verbs of Putting\n 9.1  "Put" verbs\n    put\n'
        "    place\n 9.10  Bag\n    pocket null\n",
        "9.1 Put\n  Alternating verbs: put\n  Others:\n  place\n9.10 Bag\n  pocket, null\n",
        "9.1 put\n    place\n9.10 pocket null\n",
        "9.1: put,\nplace\n9.10: pocket,\nnull\n",
        "9.1\nput\nplace\n9.10\npocket\nnull\n",
        "# 9.1\n- put\n- place\n\n# 9.10\n- pocket\n- null\n",
        "9.1,put\n,place\n9.10,pocket\n,null\n",
        "class,verb\n9.1,put\n,place\n9.10,pocket\n,null\n",
        "verb,class\n,9.1\nput,\nplace,\n,9.10\npocket,\nnull,\n",
        workbook(s=[["9.1"], [None, "put"], [None, "place"], ["9.10"], [None, "pocket", "null"]]),
    ],
    ids=lambda gold: gold[:20] if isinstance(gold, str) else "xlsx",
)
@pytest.mark.parametrize("names", [("9.1", "9.10"), ("Putting", "Bagging")])
def test_a_class_written_once_holds_for_the_verbs_that_follow(gold, names):
    if isinstance(gold, str) and not re.search(r"9\.1 +\S", gold):
        gold = gold.replace("9.10", names[1]).replace("9.1", names[0])
    else:
        names = "9.1", "9.10"
    expected = {verb: (names[name == "9.10"],) for verb, name in TRUTH.items()}
    assert read(gold).classes == expected
    assert read_gold(gold.encode() if isinstance(gold, str) else gold) == expected


@pytest.mark.parametrize(
    "name, classes",
    [
        ("gold_with_gloss.csv", {"Transfer": "geben reichen", "Rede": "sagen melden"}),
        ("two_sheets.xlsx", {"Transfer": "geben reichen", "Rede": "sagen melden"}),
        ("outline_classes.xlsx", {"Repair": "darn patch weld solder", "Rest": "doze nap"}),
        ("wrapped_classes.txt", {"1.1": "darn fix mend patch repair", "1.2": "doze nap sleep"}),
    ],
)
def test_classes_as_people_keep_them(name, classes):
    expected = {verb: (name,) for name, verbs in classes.items() for verb in verbs.split()}
    assert read_gold(CASES / name) == expected


def test_one_workbook_holds_counts_and_classes():
    data = read_verbs(CASES / "two_sheets.xlsx", gold=CASES / "two_sheets.xlsx")
    assert data.counts.sum() == 207 and data.gold.tolist() == ["Transfer"] * 2 + ["Rede"] * 2
    book = workbook(a=[["verb", "NP"], ["put", 1]], b=[["verb", "class"], ["put", "9.1"]])
    assert read_verbs(book, gold=book).classes == {"put": ("9.1",)}


@pytest.mark.parametrize("head", ["", "Verb;Käännös;Ryhmä\n", "Verbi;Käännös;Ryhmä\n"])
def test_the_column_that_repeats_holds_the_classes(head):
    gold = read_gold((head + "antaa;give;A\nojentaa;hand;A\nsanoa;say;B\nkertoa;tell;B\n").encode())
    assert gold == {"antaa": ("A",), "ojentaa": ("A",), "sanoa": ("B",), "kertoa": ("B",)}


@pytest.mark.parametrize(
    "gold, doubt",
    [
        ("verb,gloss\ngeben,give\nsagen,say\nlegen,lay\nessen,eat\n", "'gloss'.*class of its own"),
        ("".join(f"geh{v},Gloss{v}\n" for v in "abcdefg"), "class of its own"),
        ("verb,NP,PP\nput,3,4\nplace,1,9\n", "hold counts"),
        ("verb,frame,count\nput,NP,3\nput,PP,1\nplace,NP,1\nplace,PP,2\n", "hold counts"),
        ("put,3,4\nplace,1,9\nnull,1,4\n", "look like counts"),
        ("verb,NP\nput,30\nplace,12\nnull,71\npocket,12\n", "look like counts"),
        ("Putting,Bagging\nput,pocket\nplace,null\n", "line 1.*down the columns"),
    ],
)
def test_doubtful_classes_are_questioned_and_can_be_confirmed(gold, doubt):
    with pytest.raises(Ambiguous, match=doubt) as raised:
        read_gold(gold.encode(), verbs=TRUTH)
    answer = raised.value.answers[0]
    assert read_gold(gold.encode(), verbs=TRUTH, **{answer.argument: answer.value})


def test_an_index_by_verb_may_run_on():
    gold = read_gold(
        b"INDEX\nA\nabandon 51.2\nabash 1.2.5, 31.1\nabate 45.4,\n  47.3\nask for 2.2\nC\ncut 21.1"
    )
    assert gold["abash"] == ("1.2.5", "31.1") and gold["abate"] == ("45.4", "47.3")
    assert list(gold) == ["abandon", "abash", "abate", "ask for", "cut"]


def test_numbered_rows_are_no_classes():
    assert read_gold(b"1,put,A\n2,set,A\n3,eat,B\n") == {
        "put": ("A",),
        "set": ("A",),
        "eat": ("B",),
    }
    assert [*read_gold(b"1,put,place\n2,set,place\n3,eat,ingest\n")] == ["put", "set", "eat"]


def test_classes_may_head_columns():
    gold = read_gold(b"9.1,9.10\nput,pocket\nplace,null\n", layout="columns")
    assert read(gold).gold.to_dict() == TRUTH


def test_one_line_may_part_its_verbs_by_spaces_and_another_by_commas():
    assert read("9.1: put, place\n9.10: pocket null\n").gold.to_dict() == TRUTH


def test_the_note_gives_the_heading_as_written():
    assert "'Levin class'" in read("verb,Levin class\n" + PAIRS).notes[1]


def test_a_class_repeated_beside_verbs_and_glosses():
    gold = read_gold(b"Go,gehen,go\nGo,laufen,run\nSpeech,sagen,say\nSpeech,fragen,ask\n")
    assert [*gold] == ["gehen", "laufen", "sagen", "fragen"] and gold["sagen"] == ("Speech",)


def test_an_outline_by_a_spreadsheets_indents():
    rows = [["motion"], ["go"], ["run"], ["speech"], ["say"]]
    book, out = load_workbook(BytesIO(workbook(s=rows))), BytesIO()
    for cell in ("A2", "A3", "A5"):
        book.active[cell].alignment = Alignment(indent=1)
    book.save(out)
    assert read_gold(out.getvalue()) == {"go": ("motion",), "run": ("motion",), "say": ("speech",)}


GROUPS = {"Ruch": ["iść", "biec"], "Mowa": ["mówić", "pytać"], "Dar": ["dać", "słać"]}
CLASSES = {verb: (name,) for name, verbs in GROUPS.items() for verb in verbs}


def written(form, head=""):
    """Write each class in a form, where A and B are glosses and m and n numbers."""
    parts = (
        form.format(c=name, a=a, b=b, A=a[::-1], B=b[::-1], m=17 * at + 30, n=at + 4)
        for at, (name, (a, b)) in enumerate(GROUPS.items())
    )
    return (head + "".join(parts)).encode()


@pytest.mark.parametrize("verbs", [None, [*CLASSES][:-1]], ids=["alone", "with counts"])
@pytest.mark.parametrize(
    "form",
    [
        "{c};{a};{A}\n;{b};{B}\n",
        "{c};\n{a};{A}\n{b};{B}\n",
        "{c};;\n;{a};{A}\n;{b};{B}\n",
        "{a};{c};{m}\n{b};{c};{n}\n",
        "v{m};{a};{c}\nv{n};{b};{c}\n",
        "{a};{c};On musi {a} teraz.\n{b};{c};On musi {b} teraz.\n",
    ],
)
@pytest.mark.parametrize("headed", [False, True])
def test_glosses_ids_and_foreign_headings_are_neither_verbs_nor_classes(form, headed, verbs):
    head = ";".join(["Egy", "Kettő", "Három"][: form.partition("\n")[0].count(";") + 1]) + "\n"
    assert read_gold(written(form, head * headed), verbs=verbs) == CLASSES


@pytest.mark.parametrize(
    "form",
    [
        "{c}: {a} ({A}), {b} ({B})\n",
        "{c}: {a} ‘to {A}, or so’, {b} ‘to {B}’\n",
        "{c}\n  - {a} '{A}'\n  - {b} '{B}'\n",
        "{c}\n1. {a}\n2. {b}\n",
        "{c}\n  a) {a}\n  b) {b}\n",
        "{c}\n----\n{a}\n{b}\n\n",
        "**{c}**\n* {a}\n* {b}\n",
        "[{c}]\n{a}\n{b}\n",
        "Class: {c}\nVerbs: {a}, {b}\n\n",
        "{c}: {a}, {b}.\n",
        "{c}: {a}, {b}, ...\n",
        "{c}: {a} / {b}\n",
        "{c} = {{{a}, {b}}}\n",
        "{c}：{a}、{b}\n",
    ],
)
def test_the_marks_of_a_typed_list_are_no_verbs(form):
    assert read_gold(written(form)) == CLASSES


def test_brackets_that_belong_to_the_verbs_stay():
    assert [*read_gold(b"A: freuen (sich), irren (sich)\nB: gehen, eilen (sich)\n")] == [
        "freuen (sich)",
        "irren (sich)",
        "gehen",
        "eilen (sich)",
    ]


def test_verbs_set_in_columns_under_a_class_are_all_read():
    text = b"A\nput\tset\nlay\tplace\nB\ngo\trun\nwalk\tdash\n"
    assert len(read_gold(text, verbs=["put", "set", "run", "walk"])) == 8


def test_bold_type_alone_names_no_class():
    rows = [["移动"], ["去"], ["跑"], ["言语"], ["说"]]
    book, out = load_workbook(BytesIO(workbook(s=rows))), BytesIO()
    book.active["A1"].font = book.active["A4"].font = Font(bold=True)
    book.save(out)
    with pytest.raises(ValueError, match="one column. List pairs"):
        read_gold(out.getvalue())


@pytest.mark.parametrize(
    "form, doubt",
    [
        ("{a};{c}\n{b};\n", "class above it, or none"),
        ("{a},0.{m}\n{b},0.{n}\n", "look like shares"),
        ("{a},NP\n{a},PP\n{b},NP\n{b},S\n", "as they would have frames"),
        ("9.{n} {c} Verbs\nClass Members: {a}, {b}\n(12) a. Nora left.\n", "line 3.*neither"),
    ],
)
def test_lines_that_may_hold_no_classes_stop(form, doubt):
    with pytest.raises(ValueError, match=doubt):
        read_gold(written(form))


def test_a_class_whose_name_says_verbs_is_no_header():
    gold = read_gold(b"Psych verbs: amuse bore vex\nMotion: go\nVerbs of saying: say\n")
    assert [*gold] == ["amuse", "bore", "vex", "go", "say"] and gold["vex"] == ("Psych verbs",)


def test_every_verb_may_have_two_numbered_classes():
    assert read_gold(b"put,1\nset,1\ngo,2\nput,2\nset,3\ngo,3\n")["set"] == ("1", "3")


def by_class(gold):
    names = dict.fromkeys(name for names in gold.values() for name in names)
    return {name: [verb for verb in gold if name in gold[verb]] for name in names}


def test_a_rule_or_a_remark_in_an_index_is_no_class_and_no_verb():
    assert by_class(read_gold(CASES / "index_with_remark.txt")) == {
        "01.1": ["darn", "fix", "mend", "patch", "repair", "weld"],
        "09.1": ["doze", "drowse", "nap", "sleep"],
        "09.2": ["amble", "saunter", "stroll"],
    }


@pytest.mark.parametrize(
    "old, new",
    [("", ""), ("airmail", "FedEx"), ("wire", "\n           Wire")],
)
def test_a_brand_among_the_verbs_makes_no_title(old, new):
    text = (CASES / "index_with_brand.txt").read_text()
    text = text.replace(old, new)
    assert [*map(len, by_class(read_gold(text.encode())).values())] == [10, 10]


@pytest.mark.parametrize(
    "text",
    [
        (CASES / "classes.json").read_text(),
        '{\n"darn": "repair", "mend": "repair", "patch": ["repair"],"doze": "rest", "nap": "rest"}',
        '[{"verb": "darn", "class": "repair"}, {"verb": "mend", "class": "repair"},'
        '{"verb": "patch", "class": "repair"}, {"verb": "doze", "class": "rest"},'
        '{"verb": "nap", "class": "rest"}]',
    ],
)
def test_json(text):
    expected = {"repair": ["darn", "mend", "patch"], "rest": ["doze", "nap"]}
    assert by_class(read_gold(text.encode())) == expected
    with pytest.raises(ValueError, match="well-formed JSON"):
        read_gold(text.strip()[:-1].encode())


def test_only_the_verbs_among_lexical_units_are_read():
    counts = b"verb,NP\nmend,1\ndarn,1\nnap,1\ndoze,1\npatch,1\n"
    data = read_verbs(counts, gold=CASES / "lexical_units.tsv")
    assert by_class(data.classes) == {"Repairing": ["mend", "darn"], "Resting": ["nap", "doze"]}
    assert "'patch.n', 'nap.n'" in " ".join(data.notes)


def test_exported_names_are_known_under_a_title_and_in_any_order():
    text = b'My classes\nCluster;Verbs;Name\n1;gaze, blow up;"look; see"\n'
    assert read_gold(text) == {"gaze": ("look; see",), "blow up": ("look; see",)}
