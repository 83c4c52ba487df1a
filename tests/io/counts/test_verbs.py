import bz2
import gzip
import lzma
import unicodedata
from io import BytesIO, StringIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from tests.io.workbooks import workbook
from verbclust_lab import cluster, read_verbs
from verbclust_lab.io.files.sources import Ambiguous

WIDE = "verb,NP,PP\ngaze,0,1250.5\nput,7,3\nrun,40,0\n"
LONG = "verb,frame,count\ngaze,PP,1250.5\nput,NP,7\nput,PP,3\nrun,NP,40\n"
TRUTH = {("gaze", "PP"): 1250.5, ("put", "NP"): 7, ("put", "PP"): 3, ("run", "NP"): 40}
FRAME = pd.read_csv(StringIO(WIDE), index_col=0)


def read(source, **options):
    return read_verbs(source.encode() if isinstance(source, str) else source, **options)


def cells(data):
    return {key: count for key, count in data.to_frame().stack().items() if count}


def told(data):
    return " ".join(data.notes)


HABITS = {
    "clean": lambda text: text,
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace(",", "   "),
    "spaces and decimal commas": lambda text: text.replace(",", " ").replace(".", ","),
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "thousands commas": lambda text: text.replace("1250.5", '"1,250.5"'),
    "thousands points": lambda text: text.replace(",", ";").replace("1250.5", "1.250,5"),
    "thousands spaces": lambda text: text.replace(",", ";").replace("1250.5", "1\u202f250,5"),
    "thousands apostrophes": lambda text: text.replace("1250.5", "1'250.5"),
    "exponent": lambda text: text.replace("1250.5", "1.2505E+03"),
    "byte-order mark": lambda text: "\ufeff" + text,
    "windows": lambda text: text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "title": lambda text: "Verb counts, 2019\nRows:,3\n\n" + text,
    "padded title": lambda text: "Verb counts,,\n,,\n" + text,
    "title over spaces": lambda text: "Verb frame counts\n" + text.replace(",", " "),
    "comment": lambda text: "# made in R, by me\n" + text,
    "footnote": lambda text: text + "Source: my corpus,,\n",
    "blank rows": lambda text: text.replace("\n", "\n\n,,\n  \n"),
    "empty for zero": lambda text: text.replace(",0", ","),
    "dash for zero": lambda text: text.replace(",0", ",-"),
    "stray spaces": lambda text: text.replace(",", " \xa0, "),
    "quoted and padded": lambda text: text.replace("gaze", ' "gaze" '),
    "header case": lambda text: text.replace("verb", "VERB").replace("frame,c", "Frame,C"),
    "foreign header": lambda text: text.replace("verb", "Wort").replace("frame,count", "Typ,Zahl"),
    "trailing separator": lambda text: text.replace("\n", ",\n"),
    "empty first column": lambda text: "," + text.replace("\n", "\n,"),
    "excel's separator line": lambda text: "sep=|\n" + text.replace(",", "|"),
    "columns reversed": lambda t: "\n".join(",".join(x.split(",")[::-1]) for x in t.split()),
    "repeated header": lambda text: text.replace("run,", text.split()[0] + "\nrun,"),
    "pandas index": lambda text: pd.read_csv(StringIO(text)).to_csv(),
    "r row numbers": lambda text: pd.read_csv(StringIO(text)).to_csv(sep=" ", index_label=False),
    "gzip": lambda text: gzip.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "open file": StringIO,
    "dataframe": lambda text: pd.read_csv(StringIO(text)),
    "xlsx": lambda text: workbook(
        about=[["Read me"]],
        data=[
            ["A title"],
            [],
            text.split()[0].split(","),
            *pd.read_csv(StringIO(text)).values.tolist(),
        ],
    ),
}


@pytest.mark.parametrize("text", [WIDE, LONG], ids=["wide", "long"])
@pytest.mark.parametrize("habit", HABITS)
def test_a_file_as_people_save_it_reads_like_the_clean_one(habit, text):
    assert cells(read(HABITS[habit](text))) == TRUTH


@pytest.mark.parametrize(
    "source",
    [
        '"NP" "PP"\n"gaze" 0 1250.5\n"put" 7 3\n"run" 40 0\n',
        "My verb counts\nNP PP\ngaze 0 1250.5\nput 7 3\nrun 40 0\n",
        "NP\tPP\ngaze\t\t1250.5\nput\t7\t3\nrun\t40\t\n",
        '"","NP","PP"\n"gaze",0,1250.5\n"put",7,3\n"run",40,0\n',
        LONG.partition("\n")[2],
        "My counts\n" + LONG.partition("\n")[2],
        " 1250.5 gaze PP\n      7 put NP\n      3 put PP\n     40 run NP\n",
        "verb,NP,PP,Total\ngaze,0,1250.5,1250.5\nput,7,3,10\nrun,40,0,40\nTotal,47,1253.5,1300.5\n",
        WIDE + "total,47,1253.5\n",
        LONG + "put,Total,10\nGrand Total,,1300.5\n",
        "verb,gloss,NP,PP\ngaze,look,0,1250.5\nput,place,7,3\nrun,hurry,40,0\n",
        "verb,frame,relfreq,freqcnt\ngaze,PP,1,1250.5\nput,NP,.7,7\nput,PP,.3,3\nrun,NP,1,40\n",
        FRAME,
        FRAME.stack(),
        pd.read_csv(StringIO(LONG))
        .pivot_table("count", "verb", "frame", "sum", margins=True)
        .fillna(0),
        FRAME.astype(pd.SparseDtype(float, 0)),
    ],
    ids=lambda source: source[:25] if isinstance(source, str) else type(source).__name__,
)
def test_other_shapes_of_the_same_table(source):
    assert cells(read(source)) == TRUTH


def test_a_wide_table_with_no_header_keeps_its_first_row():
    data = read("gaze,1,2,3\nput,7,3,0\n")
    assert data.verbs == ["gaze", "put"] and data.counts.sum() == 16
    assert "no header" in told(data)


@pytest.mark.parametrize("matrix", [np.array, sparse.csr_array, sparse.coo_matrix])
def test_arrays_and_sparse_matrices(matrix):
    values = matrix(FRAME.to_numpy())
    data = read(values, verbs=FRAME.index, features=FRAME.columns, gold=["a", "b", "b"])
    assert cells(data) == TRUTH and data.gold.tolist() == ["a", "b", "b"]


def test_repeats_add_up_and_are_reported():
    data = read(LONG + "put,NP,5\n")
    assert cells(data)["put", "NP"] == 12 and "1 repeated verb-frame row" in told(data)
    data = read("verb,NP,PP,NP\nput,1,2,3\nrun,1,0,0\ngo,0,1,0\nput,10,0,0\n")
    assert cells(data)["put", "NP"] == 14 and "repeated rows of 'put'" in told(data)


def test_a_column_named_n_is_a_frame_unless_it_adds_up_the_others():
    assert read("verb,N,V,A\ngaze,5,1,2\nput,9,1,1\n").features == ["N", "V", "A"]
    assert read("verb,N,V,A\ngaze,3,1,2\nput,2,1,1\n").features == ["V", "A"]


def test_a_list_of_occurrences_is_counted():
    assert cells(read("verb,frame\nput,NP\nput,NP\nrun,PP\n")) == {
        ("put", "NP"): 2,
        ("run", "PP"): 1,
    }


def test_names_that_look_like_values_stay_what_they_are():
    verbs = ["null", "nan", "true", "NA", "total", "sum", "verb", "word"]
    for heading in ("verb,frame,count\n", ""):
        data = read(heading + "".join(f"{verb},None,{n + 1}\n" for n, verb in enumerate(verbs)))
        assert (data.verbs, data.features) == (verbs, ["None"])
    assert read(workbook(s=[["verb", "NP"], [True, 1], ["null", 2]])).verbs == ["true", "null"]


def test_accents_in_either_form_are_one_verb_and_other_scripts_stay():
    apart = unicodedata.normalize("NFD", "créer")
    data = read(f"verb,frame,count\ncréer,NP,1\n{apart},NP,2\nбежать,NP,1\n走る,を,1\n")
    assert cells(data) == {("créer", "NP"): 3, ("бежать", "NP"): 1, ("走る", "を"): 1}


def test_names_that_differ_in_case_are_kept_apart_with_a_note():
    assert "such as 'NP', 'np'" in told(read(LONG + "run,np,1\n")).replace("'PP', ", "")


@pytest.mark.parametrize("text", ["verb,NP,PP\ngaze,0.25,0.75\n", "verb;NP;PP\ngaze;25 %;75,0%\n"])
def test_relative_frequencies(text):
    data = read(text)
    assert data.counts.toarray().tolist() == [[0.25, 0.75]] and "relative" in told(data)


@pytest.mark.parametrize("header", ["verb,24,49", ",24,49", "24,49"])
def test_numbered_frames_in_a_header(header):
    assert cells(read(header + "\ngaze,1,2\nput,3,0\n")) == {
        ("gaze", "24"): 1,
        ("gaze", "49"): 2,
        ("put", "24"): 3,
    }


@pytest.mark.parametrize(
    "source, place, options, expected",
    [
        (
            "verb;NP\nput;5\ngaze;1.234\n",
            "line 3, column 2",
            {"decimal": ","},
            ("gaze", "NP", 1234),
        ),
        ("verb\tNP\ngaze\t1,234\n", "line 2", {"decimal": ","}, ("gaze", "NP", 1.234)),
        ("gaze 24 5\ngaze 49 2\nput 24 1\n", "column 2", {"layout": "long"}, ("gaze", "49", 2)),
        ("gaze,NP,0.5,4\ngaze,PP,0.5,4\n", "columns", {"count_column": 4}, ("gaze", "NP", 4)),
        ("word,24,49\ngaze,1,2\n", "line 1", {"header": 1}, ("gaze", "49", 2)),
        ("frame,gaze,put\nNP,1,2\nPP,3,4\n", "first", {"layout": "transposed"}, ("gaze", "PP", 3)),
        ("verb,NP\ngaze,1\nput,0\n", "'put'", {"drop_empty": True}, ("gaze", "NP", 1)),
        ("verb,NP\ncréer,1".encode("cp1252"), "line 2", {"encoding": "cp1252"}, ("créer", "NP", 1)),
        (
            "verb\tNP\ncréer\t1".encode("utf-16"),
            "line 1",
            {"encoding": "utf-16"},
            ("créer", "NP", 1),
        ),
    ],
)
def test_an_ambiguous_file_names_the_place_and_the_argument(source, place, options, expected):
    with pytest.raises(Ambiguous, match=place) as raised:
        read(source)
    [(argument, value)] = options.items()
    assert f"{argument}={value!r}" in str(raised.value)
    assert cells(read(source, **options))[expected[:2]] == expected[2]


def test_other_numbers_or_the_separator_settle_the_decimal_mark():
    assert read("verb;NP;PP\ngaze;1.234;0,5\n").counts.sum() == 1234.5
    assert read("verb;NP;PP\ngaze;1.234;0.5\n").counts.sum() == 1.734
    assert read(workbook(s=[["verb", "NP"], ["gaze", 1.234]])).counts.sum() == 1.234
    data = read('verb,NP\ngaze,"1,234"\n')
    assert data.counts.sum() == 1234 and "decimal=" in told(data)


@pytest.mark.parametrize(
    "source, message",
    [
        (WIDE.replace("7", "-7"), "line 3, column 2 .verb 'put', 'NP'.*negative"),
        (WIDE.replace("7", "NA"), "line 3, column 2.*'NA' is not a count"),
        (WIDE.replace("7", "inf"), "line 3, column 2.*'inf'"),
        (WIDE.replace("7", "1e999"), "line 3, column 2.*infinite"),
        (WIDE.replace("7", '"7,5"'), "line 3, column 2.*same way"),
        ("verb,NP,PP\ngaze,NA,1\nput,NA,2\n", "line 2, column 2"),
        (LONG.replace("1250.5", "1,250"), "line 2 .*4 cells"),
        ("verb,frame,count\ngaze,NP,0,5\nput,PP,1,5\n", "line 2 .*4 cells"),
        (WIDE.replace("put,7,3", "put,7"), "line 3 .*2 cells"),
        ("verb NP PP\ngaze 1 2\npick up 3 4\n", "line 3.*quote a name"),
        ("gaze,NP,some\ngaze,PP,2\nput,NP,3\n", "line 1, column 3"),
        (WIDE.replace("put", ""), "line 3, column 1: the verb is missing"),
        (WIDE.replace("put", '"put'), "line 3: a quotation mark"),
        ("gaze,1,2\nput,3,4\nverb,NP,PP\nwalk,5,6\n", "line 3 looks like the header"),
        ("verb,NP,PP,S\ngaze,few,2,1\nput,,3,1\nrun,,1,1\n", "line 2, column 2.*'few'"),
        ("verb,NP,PP\ngaze,few,2\n", "line 2, column 2: 'few'.*layout="),
        ("1\tGo\tgo\tVERB\tVB\t_\t0\troot\t_\t_\n", "CoNLL-U.*extract"),
        (WIDE + "Total,1,1\n", "'Total' looks like a row of totals"),
        ("verb,count\ngaze,1\n", "no column of frames"),
        ("1,2\n3,4\n", "no verb column"),
        ("verb,NP,PP\n", "no row of counts"),
        ("Just a sentence.\nAnd another one.\n", "no count|possible verb columns"),
        (" \n", "is empty"),
        (FRAME.replace(7, np.nan), "'put', feature 'NP' is missing"),
        (FRAME.replace(7, np.nan).reset_index(), "'put', 'NP'.*missing"),
        (workbook(s=[["verb", "NP"], ["gaze", "=1+1"], ["put", 1]]), "row 2.*no stored result"),
        (workbook(s=[["verb", "NP"], ["gaze", pd.Timestamp("2020-05-01")]]), "row 2.*a date"),
        (workbook(s=[["verb", "NP"], ["gaze", 1]])[:-40], "damaged"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_a_bad_table_is_refused_with_its_place(source, message):
    with pytest.raises(ValueError, match=message):
        read(source)


def test_sheets_are_chosen_by_name_or_position():
    book = workbook(a=[["verb", "NP"], ["gaze", 1]], b=[["verb", "NP"], ["put", 2]])
    assert read(book).verbs == ["gaze"] and "not 'b'" in told(read(book))
    assert read(BytesIO(book), sheet="b").verbs == read(book, sheet=1).verbs == ["put"]
    with pytest.raises(Ambiguous, match="sheet='a' or sheet='b'"):
        read(book, sheet="c")


def test_an_extracted_folder_brings_its_examples(tmp_path):
    (tmp_path / "counts.csv").write_text(LONG.replace("frame", "feature"))
    (tmp_path / "instances.csv").write_text("instance,verb,role,type\n")
    (tmp_path / "examples.csv").write_text('verb,sentence\nput,"Put it, please."\nput,Put up.\n')
    for source in (tmp_path, tmp_path / "counts.csv"):
        data = read_verbs(source)
        assert cells(data) == TRUTH and data.examples == {"put": ["Put it, please.", "Put up."]}


@pytest.mark.slow
@given(
    verbs=st.lists(
        st.text("abéя字' -", min_size=1).map(lambda s: f"x{s}x"), min_size=1, unique=True
    ),
    seed=st.integers(0, 99),
    dialect=st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ","), (" ", ".")]),
    long=st.booleans(),
)
def test_what_pandas_writes_reads_back(verbs, seed, dialect, long):
    counts = np.random.default_rng(seed).integers(1, 9000, (len(verbs), 3)) / 4
    frame = pd.DataFrame(counts, pd.Index(verbs, name="verb"), ["NP", "NP PRT +", "NP,PP;x"])
    written = frame.rename_axis(columns="frame").stack().rename("count") if long else frame
    data = read(written.to_csv(sep=dialect[0], decimal=dialect[1]))
    assert cells(data) == frame.stack().to_dict()


@given(st.text('verb NP,;\t"\n.10-', max_size=40))
def test_any_text_is_read_or_refused_with_a_value_error(text):
    try:
        data = read(text)
    except ValueError as error:
        assert "the file" in str(error).lower()
    else:
        assert data.counts.sum() > 0


def test_the_year_of_an_occurrence_is_not_its_count():
    data = read("verb,frame,year\nrun,PP,1990\ngive,NP,1991\ngive,NP,2001\n")
    assert cells(data) == {("run", "PP"): 1, ("give", "NP"): 2}
    assert "'year'" in told(data)


def test_a_sample_size_beside_shares_is_not_a_frame():
    assert list(read("verb,NP,PP,N\ngive,25%,75%,300\nrun,50%,50%,70\n").features) == ["NP", "PP"]


def test_a_row_of_means_is_left_out_and_the_verb_mean_stays():
    assert read("verb,NP,PP\ngive,1,2\nrun,3,4\nAverage,2,3\n").verbs == ["give", "run"]
    assert "mean" in read("verb,NP,PP\ngive,1,2\nrun,3,4\nmean,2,3\n").verbs


def test_a_table_may_hold_more_verbs_than_can_be_clustered(monkeypatch):
    monkeypatch.setattr("verbclust_lab.clustering.run.MAX_VERBS", 2)
    data = read(WIDE)
    with pytest.raises(ValueError, match="the limit is 2"):
        cluster(data)
    assert len(data.select(["put", "run"])) == 2


@pytest.mark.parametrize("sentence", ['"Go\tnow"', '"Go\nnow"', '"Go," she said', '"Why not'])
def test_a_quotation_mark_between_tabs_swallows_no_row(sentence):
    rows = f'verb\tframe\tsentence\nsay\tS\t{sentence}\nask\tS\tno\ntell\tS\tso"\n'
    assert read(rows).verbs == ["say", "ask", "tell"]
