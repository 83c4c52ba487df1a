import gzip

import pandas as pd
import pytest

import verbclust_lab as vc
from verbclust_lab.io.files.spreadsheet import xlsx_bytes

ROWS = [[1, "créer", "AGENT", "HUMAN"], [1, "créer", "OBJECT", "None"], [2, "null", "", ""]]
TABLE = "instance,verb,role,type\n1,créer,AGENT,HUMAN\n1,créer,OBJECT,None\n2,null,,\n"
NOTATION = "créer/(AGENT:HUMAN, OBJECT:None)\nnull/()\n"
FRAME = pd.DataFrame(ROWS, columns=["instance", "verb", "role", "type"])


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        "\ufeffMy uses\r\n\r\n" + TABLE.replace(",", " ; ").replace("\n", "\r\n"),
        TABLE.replace("instance,verb,role,type", "ID,Verb,Thematic role,TYPE").replace(",", "\t"),
        TABLE.split("\n", 1)[1],
        TABLE.replace("1,", "1.0,", 1),
        TABLE.replace("2,null", "instance,verb,role,type\n2,null"),
        "instance,verb,role,type\n1,1,créer,AGENT,HUMAN\n2,1,créer,OBJECT,None\n3,2,null,,\n",
        gzip.compress(TABLE.encode(), mtime=0),
        NOTATION,
        "\ufeff# uses\r\n\r\n cre\u0301er / ( AGENT : HUMAN ;OBJECT:None, ) #1\r\nnull/( ).",
        '"créer/(AGENT:HUMAN, OBJECT:None)",,\nnull/(),,\n,,\n',
    ],
)
def test_files_as_people_save_them(content):
    table = vc.read_instances(content.encode() if isinstance(content, str) else content)
    assert table.to_numpy().tolist() == ROWS


def test_paths_text_frames_and_workbooks(tmp_path):
    (tmp_path / "uses.txt").write_text(NOTATION, "utf-8")
    lines = pd.DataFrame({NOTATION.splitlines()[0]: ["null/()"]})
    books = [xlsx_bytes({"uses": FRAME}), xlsx_bytes({"uses": lines})]
    for source in (tmp_path / "uses.txt", str(tmp_path / "uses.txt"), NOTATION, FRAME, *books):
        assert vc.read_instances(source).to_numpy().tolist() == ROWS


def test_ids_that_only_look_alike_stay_apart():
    table = vc.read_instances(b"instance,verb,role,type,head\n9.1,a,R,T,nan\n9.10,b,R,T,\n")
    assert table[["instance", "head"]].to_numpy().tolist() == [["9.1", "nan"], ["9.10", ""]]


def test_a_role_or_type_typed_in_two_ways_is_one_and_noted():
    table = vc.read_instances(
        "a/(agent:Real estate.)\nb/(AGENT:REAL_ESTATE)\nc/(AGENT:REAL_ESTATE)"
    )
    assert set(zip(table["role"], table["type"], strict=True)) == {("AGENT", "REAL_ESTATE")}
    assert "'agent' as 'AGENT'" in table.attrs["notes"][0]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (NOTATION + "\npay(AGENT:HUMAN)", r"line 4.*no '/\('"),
        ("pay(AGENT:HUMAN)", r"line 1.*no '/\('"),
        (NOTATION + "pay/(AGENT:HUMAN", "line 3.*does not end"),
        (NOTATION + "pay/(AGENT:HUMAN OBJECT:AMOUNT)", "line 3.*comma may be missing"),
        (NOTATION + "pay/(AGENT:)\n/(A:B)", "line 3.*not ROLE:TYPE.*Other bad lines: 4"),
        (NOTATION + "a/(A:B) b/(A:B)", "line 3.*more than one instance"),
        (NOTATION + "3. pay/(A:B)", "line 3.*more than a verb"),
        (TABLE + "3,pay,AGENT,", "line 5: the type is missing"),
        (TABLE + ",,OBJECT,AMOUNT", "line 5: the instance is missing"),
        (TABLE + "1,pay,AGENT,HUMAN", "line 5: instance 1 has two verbs"),
        (TABLE + "3,pay,AGENT,HUMAN,extra", "line 5 has 5 cells"),
        ("verb,role,type\npay,AGENT,HUMAN", "line 1: there is no column 'instance'"),
        ("instance,verb,role,type,Type\n1,a,b,c,d", "2 columns for 'type'"),
        ("instance,verb,role,type\n", "no instances"),
        ("verb,NP,PP\npay,3,4", "neither a header"),
    ],
)
def test_a_bad_line_is_reported_by_number(content, message):
    with pytest.raises(ValueError, match=message):
        vc.read_instances(content.encode())


def test_another_encoding_must_be_named():
    with pytest.raises(ValueError, match="line 1.*encoding"):
        vc.read_instances(NOTATION.encode("cp1252"))
    assert vc.read_instances(NOTATION.encode("cp1252"), encoding="cp1252")["verb"][0] == "créer"


def test_columns_under_other_names_are_given_roles():
    content = TABLE.replace("instance,", "lause,").replace(",type", ",tyyppi").encode()
    with pytest.raises(ValueError, match="roles={'lause': 'instance'}"):
        vc.read_instances(content)
    table = vc.read_instances(content, roles={"lause": "instance", 4: "type"})
    assert table.to_numpy().tolist() == ROWS


def test_a_rare_type_that_is_nearly_a_common_one_is_noted():
    table = vc.read_instances(
        "a/(AGENT:HUMAN_ENTITY)\n" * 3 + "b/(AGENT:HUMAN_ENTIY, OBJECT:GOODS)"
    )
    assert table.attrs["notes"] == [
        "Kept the type 'HUMAN_ENTIY', which may be 'HUMAN_ENTITY' misspelt."
    ]


def test_an_id_for_each_row_does_not_part_an_instance():
    text = b"id,Satz,verb,role,type\n1,7,pay,AGENT,A\n2,7,pay,THEME,B\n3,8,go,AGENT,A\n"
    with pytest.raises(ValueError, match="'id' may number the rows, and 'Satz'"):
        vc.read_instances(text)
    assert vc.read_instances(text, roles={"Satz": "instance"})["instance"].tolist() == [7, 7, 8]
