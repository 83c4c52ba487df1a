"""Columns that are not what they seem are left out if plainly named, or else asked about."""

from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import load_workbook

from tests.io.counts.test_verbs import cells, read, told
from tests.io.workbooks import CASES, workbook
from verbclust_lab import read_gold, read_verbs
from verbclust_lab.io.files.sources import Ambiguous

COUNTS = pd.DataFrame(
    [[50, 8, 2], [1, 40, 4], [30, 5, 55], [20, 13, 0], [7, 9, 11], [120, 3, 18]],
    pd.Index(["geben", "warten", "sagen", "legen", "denken", "nehmen"], name="Wort"),
    ["NP", "PP", "S"],
)
SUMS = COUNTS.sum(axis=1)
SHARES = COUNTS.div(SUMS, axis=0)
TRUTH = {key: count for key, count in COUNTS.stack().items() if count}


def answered(source):
    """Read a table, giving the first answer to each question on its totals and rates."""
    options = {}
    while True:
        try:
            return read(source, **options)
        except Ambiguous as doubt:
            argument, value, _ = doubt.answers[0]
            assert argument in ("totals", "ignore_columns") and options.get(argument) != value
            options[argument] = value


def listed(text):
    return {(v, f): int(n) for v, f, n in map(str.split, text.split(", "))}


@pytest.mark.parametrize(
    "name, column, settled, expected",
    [
        ("occurrences_length.csv", "ThemeLength", {"count_column": False},
         "hand DO 2, hand PD 1, mail DO 1, mail PD 2"),
        ("occurrences_ids.tsv", None, {}, "hand NP 2, mail NP 1, mail PP 1"),
        ("headless_occurrences.tsv", "column 3", {"count_column": False},
         "mend NP 1, nap NONE 1, boil NP 1, sail PP 1"),
        ("cldf_ids.csv", "Form_ID", {"verb_column": "Form_ID"},
         "x-mend-1 7001 1, x-mend-1 7002 1, x-nap-1 7001 1"),
        ("verb_and_lemma.csv", "lemma", {"verb_column": "lemma"}, "mend NP 2, nap NONE 2"),
        ("counts_and_shares.tsv", None, {},
         "nap intr 9, nap tr 1, mend intr 2, mend tr 18, boil intr 20, boil tr 20"),
    ],
)  # fmt: skip
def test_published_kinds_of_table(name, column, settled, expected):
    if column:
        [(argument, value)] = settled.items()
        with pytest.raises(Ambiguous, match=f"{column}.*Pass {argument}={value!r}"):
            read_verbs(CASES / name)
    assert cells(read_verbs(CASES / name, **settled)) == listed(expected)


def test_a_heading_that_may_be_a_frame_is_a_total_only_if_it_adds_up():
    assert read_verbs(CASES / "total_by_another_name.csv").counts.sum() == 228
    assert read_verbs(CASES / "not_a_total.csv").features == ["NP", "count", "PP"]


def test_class_numbers_are_not_counts():
    data = read_verbs(CASES / "class_numbers.csv")
    assert data.counts.sum() == 207 and data.gold.tolist() == ["13.1", "13.1", "37.7", "37.7"]
    unnamed = (CASES / "class_numbers.csv").read_text().replace("Klasse", "Osztály")
    with pytest.raises(Ambiguous, match="'Osztály'.*class_column='Osztály'"):
        read(unnamed)
    assert read(unnamed, class_column="Osztály").classes == data.classes


def test_merged_cells_stand_on_each_of_their_rows():
    assert read_verbs(CASES / "merged_class.xlsx").gold.tolist() == ["9.1"] * 3 + ["39.1"] * 3
    rows = [["verb", "frame", "count"], ["put", "NP", 3], [None, "PP", 4], ["go", "PP", 1]]
    assert cells(read(merged(rows, "A2:A3"))) == listed("put NP 3, put PP 4, go PP 1")
    with pytest.raises(ValueError, match="row 3, column 3.*merged over several rows"):
        read(merged(rows, "A2:A3", "C2:C3"))


def test_a_verb_written_once_beside_its_frames():
    text = "verb,frame,count\nput,NP,3\n,PP,4\neat,NP,7\n,PP,1\n"
    with pytest.raises(Ambiguous, match="line 3 has no verb.*fill_down=True"):
        read(text)
    assert cells(read(text, fill_down=True)) == listed("put NP 3, put PP 4, eat NP 7, eat PP 1")


def test_a_heading_over_a_count_and_its_share_names_the_count():
    rows = [["verb", "NP", None, "PP", None], [None, "n", "%", "n", "%"]]
    rows += [["put", 30, 75, 10, 25], ["go", 2, 10, 18, 90], ["eat", 27, 90, 3, 10]]
    data = read(merged(rows, "A1:A2", "B1:C1", "D1:E1"))
    assert data.features == ["NP n", "PP n"] and data.counts.sum() == 90


@pytest.mark.parametrize(
    "top", ["class,verb,NP,PP\n,,-,-\n", "Details,,Values,\nclass,verb,NP,PP\n"]
)
def test_a_second_line_of_headings_leaves_the_gold_classes_as_they_are(top):
    body = "9.1,put,3,4\n,set,1,9\n,lay,2,8\n39.1,eat,7,2\n,gulp,8,1\n"
    assert read_gold((top + body).encode()) == read_gold(b"9.1: put set lay\n39.1: eat gulp")


def merged(rows, *spans):
    book, out = load_workbook(BytesIO(workbook(s=rows))), BytesIO()
    for span in spans:
        book.active.merge_cells(span)
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    "name, message",
    [("strict.xlsx", "save it as an ordinary"), ("array.xlsx", "row 2.*'=.*no stored result")],
)
def test_workbooks_that_cannot_be_read_say_what_to_do(name, message):
    with pytest.raises(ValueError, match=message):
        read_verbs(CASES / name)


DERIVED = {
    "sum": {"Yhteensä": SUMS},
    "sum and subtotal": {"väli": COUNTS["PP"] + COUNTS["S"], "kaikki": SUMS},
    "percentages": (100 * SHARES).round(1).add_suffix(" osuus"),
    "whole percentages": (100 * SHARES).round().add_suffix(" osuus"),
    "shares and sum": {**SHARES.round(3).add_prefix("o"), "kaikki": SUMS},
    "one share": {"osuus": SHARES["NP"].round(2)},
    "share of a larger total": {"Frequenz": SUMS + 7, "o": (COUNTS["S"] / (SUMS + 7)).round(3)},
    "per million": {"miljoonassa": (SUMS / 3.7).round(2)},
    "column percentages": (100 * COUNTS / COUNTS.sum()).round(1).add_prefix("o"),
    "rank": {"sija": SUMS.rank(ascending=False).astype(int)},
    "rank and sum": {"sija": SUMS.rank(ascending=False).astype(int), "kaikki": SUMS},
}


@pytest.mark.parametrize("kind", DERIVED)
def test_derived_columns_are_asked_about_in_any_language_and_order(kind):
    table = COUNTS.assign(**DERIVED[kind])
    for frame in (table, table.iloc[:, ::-1]):
        for source in (frame, frame.to_csv(), frame.to_csv(sep=";", decimal=",")):
            with pytest.raises(Ambiguous):
                read(source)
            data = answered(source)
            assert cells(data) == TRUTH and repr(table.columns[-1]) in told(data)


def test_a_row_of_totals_is_asked_about_in_any_language():
    text = COUNTS.T.assign(Yhteensä=COUNTS.sum()).T.to_csv()
    with pytest.raises(Ambiguous, match="'Yhteensä'.*totals=True or totals=False"):
        read(text)
    data = read(text, totals=True)
    assert cells(data) == TRUTH and "totals in 'Yhteensä'" in told(data)
    assert "Yhteensä" in read(text, totals=False).verbs


@pytest.mark.parametrize("rate", ["total_ipm", "i.p.m.", "Frequency per million", "%", "relfreq"])
def test_a_rate_is_no_frame_and_never_takes_the_place_of_its_count(rate):
    rates = {rate: (SUMS / 7.3).round(2)}
    assert cells(read(COUNTS.assign(**rates).to_csv())) == TRUTH
    assert read(COUNTS[["NP", "PP"]].assign(**rates).to_csv()).features == ["NP", "PP"]
    for count in ("freq", "count", "Frequency", "lkm"):
        listed = pd.DataFrame({count: SUMS, **rates})
        for table in (listed, listed.iloc[:, ::-1]):
            assert read(table.to_csv()).counts.sum() == SUMS.sum()
        long = listed.iloc[:, ::-1].assign(frame="NP").to_csv()
        assert read(long).counts.sum() == SUMS.sum()


def test_a_word_list_and_a_list_of_positions():
    assert read_verbs(CASES / "count_and_rate.csv").counts.sum() == 964
    with pytest.raises(Ambiguous, match="column 3.*count_column=False"):
        read_verbs(CASES / "positions.tsv")
    assert read_verbs(CASES / "positions.tsv", count_column=False).counts.sum() == 5
    quoted = 'say\tS\t"Go," she said\nask\tS\t"Why\n'
    assert read(quoted, frame_column=2, count_column=False).verbs == ["say", "ask"]


def test_whole_class_numbers_are_no_frame_under_any_heading_and_in_any_order():
    data = read_verbs(CASES / "class_numbers_vn.csv")
    assert data.counts.sum() == 320 and data.gold["nap"] == "40"
    table = pd.read_csv(CASES / "class_numbers_vn.csv").rename(columns={"VN": "K"})
    for rows in (table, table.sort_values("verb")):
        with pytest.raises(Ambiguous, match="class_column='K'"):
            read(rows.to_csv(index=False))


@pytest.mark.parametrize(
    "text",
    [
        "verb;NP;PP;Total\ngaze;1.200;300;1.500\nput;5;2;7\n",
        "verb;NP;PP\ngaze;1.200;300\nput;5;2\nTotal;1.205;302\n",
        "verb;frame;n\ngaze;NP;1.200\ngaze;PP;300\nput;NP;5\nput;PP;2\nTotal;;1.507\n",
    ],
)
def test_totals_settle_the_decimal_mark_and_are_not_blamed_for_a_wrong_one(text):
    assert read(text).counts.sum() == read(text.replace(".", ",")).counts.sum() == 1507
    with pytest.raises(Ambiguous, match="only a decimal comma fits.*decimal=','"):
        read(text, decimal=".")


def test_each_answer_on_the_decimal_mark_shows_its_value():
    with pytest.raises(Ambiguous) as raised:
        read("verb;NP\ngaze;1.234\n")
    words = [answer.words for answer in raised.value.answers]
    assert words == ["Decimal point: it is 1.234", "Decimal comma: it is 1234"]


def test_verbs_with_a_gap_in_their_ratings_can_be_left_out():
    with pytest.raises(Ambiguous, match="'darn' with 'effort'.*'amble'.*drop_empty=True"):
        read_verbs(CASES / "ratings_gaps.csv", signed=True)
    data = read_verbs(CASES / "ratings_gaps.csv", signed=True, drop_empty=True)
    assert len(data) == 6 and "2 verbs with a gap: 'darn', 'amble'" in told(data)
    data = read("verb,frame,rating\ngo,A,7\ngo,A,NA\ngo,A,4\nsay,A,0\n", signed=True)
    assert data.vectors["A"].tolist() == [5.5, 0] and "1 gap" in told(data)


def test_word_vectors_quote_nothing():
    content = (CASES / "vectors.vec").read_bytes()
    glove = content.partition(b"\n")[2].replace(b"the", b"#").replace(b"darn", b'"x')
    for source in (content, glove):
        data = read(source, signed=True)
        assert data.vectors.shape == (7, 3) and data.vectors.loc['"'].iloc[0] == -0.69
        assert read("verb,NP\nnap,1\n", vectors=source).vectors.iloc[0, 0] == 0.855
    with pytest.raises(Ambiguous, match="signed=True"):
        read(content)


def test_a_list_of_occurrences_with_no_header_keeps_its_first_line():
    data = read("give,NP\ngive,PP\nsay,S\n", count_column=False)
    assert cells(data) == listed("give NP 1, give PP 1, say S 1")


def test_the_user_overrules_the_proposal():
    text = COUNTS.assign(kaikki=SUMS).to_csv()
    assert read(text, roles={"kaikki": "count"}).counts.sum() == 2 * SUMS.sum()
    for ignored in ("PP", ["pp"], [3], iter(["PP"])):
        assert read(COUNTS.to_csv(), ignore_columns=ignored).features == ["NP", "S"]
    assert read(COUNTS, ignore_columns=["PP"]).features == ["NP", "S"]
    assert read("verb,gloss,NP\ngeben,give,1\n", verb_column="gloss").verbs == ["give"]
    with pytest.raises(ValueError, match="no column 'rank'. Its columns are 'Wort', 'NP'"):
        read(text, ignore_columns=["rank"])
    with pytest.raises(ValueError, match="two roles"):
        read(text, verb_column=1, ignore_columns=["Wort"])


@pytest.mark.slow
@given(st.integers(0, 10**6), st.integers(2, 12), st.integers(2, 30), st.sampled_from([3, 40, 900]))
def test_true_counts_are_never_set_aside(seed, rows, columns, scale):
    rng = np.random.default_rng(seed)
    counts = rng.poisson(rng.gamma(0.5, scale, (rows + 3, columns))) + np.eye(1, columns, dtype=int)
    frame = pd.DataFrame(counts).add_prefix("f").rename(index="verb{}".format).rename_axis("verb")
    assert read(frame.to_csv()).counts.sum() == counts.sum()


@pytest.mark.parametrize(
    "text, argument",
    [
        ("Verbi,Rakenne,Pituus\nantaa,A,3\nantaa,A,5\nantaa,B,2\nviedä,B,7\n", "count_column"),
        (
            "Verb,Real,Anim,Len\ngive,NP,y,3\ngive,NP,n,5\ngive,PP,y,2\nsell,PP,y,7\n",
            "frame_column",
        ),
        ("kieli,sana,kehys,lkm\nen,go,A,15\nen,go,B,13\nen,run,A,7\n", "verb_column"),
        ("id2,verb,cx,freq\nx0,run,a,4\nx1,run,b,13\nx2,patch,a,4\n", "frame_column"),
        ("verbe,cadre,an\nlire,A,1990\nlire,B,1992\ndire,B,1871\n", "count_column"),
        ("verb,frame,weight\nhand,DO,3\nhand,DO,2\nmail,PD,7\n", "count_column"),
        ("give,NP\ngive,PP\nsay,S\n", "count_column"),
        ("Form,Stamm,frame\ngibt,geben,NP\ngab,geben,NP\nsagte,sagen,S\n", "verb_column"),
        ("verb,ryhmä,NP,PP\na,1,30,2\nb,1,22,4\nc,2,3,50\nd,2,1,20\n", "ignore_columns"),
        ("verb,NP,PP,kaikki\ngive,3,2,5\nsay,1,3,4\n", "ignore_columns"),
        ("key,Wort,NP,PP\nv1,geben,3,4\nv2,sagen,5,1\n", "verb_column"),
        ("verb,year,NP,PP\ngive,1990,3,4\nsell,2001,5,1\n", "ignore_columns"),
        ("verb,freq,NP,PP\ngive,2,3,4\nsell,9,15,1\n", "ignore_columns"),
        ("verb,class,NP\nput,9.1,1\nset,,2\neat,39.1,3\ngulp,,4\n", "fill_down"),
    ],
)
def test_each_answer_that_a_question_offers_settles_it(text, argument):
    with pytest.raises(Ambiguous, match=f"Pass {argument}=") as raised:
        read(text)
    for answer in raised.value.answers:
        try:
            assert read(text, **{answer.argument: answer.value}).counts.sum() > 0
        except Ambiguous as doubt:
            assert doubt.cause != raised.value.cause


def test_counts_by_genre_add_up_if_they_are_plainly_named_and_are_else_asked_about():
    text = "Verbi,Kehys,Laji,Määrä\nantaa,A,x,3\nantaa,A,y,5\nviedä,B,x,2\nviedä,B,y,7\n"
    with pytest.raises(Ambiguous, match="count_column='Määrä'"):
        read(text, frame_column=2)
    for name in ("n", "Anzahl", "relfreq"):
        data = read(text.replace("Määrä", name), frame_column=2)
        assert cells(data) == listed("antaa A 8, viedä B 9")


def test_numbered_rows_need_no_question():
    numbered = COUNTS.reset_index().rename(lambda n: n + 1)
    assert cells(read(numbered.to_csv(index_label="№"))) == TRUTH


def test_subtotals_are_found_among_many_rows_and_chance_sums_are_not():
    counts = np.random.default_rng(0).geometric(0.3, (900, 6)) - np.eye(900, 6, dtype=int)
    table = pd.DataFrame(counts).add_prefix("f").rename(index="v{:03}".format).rename_axis("verb")
    assert len(read(table)) == 900
    table.loc["v449x"], table.loc["v899x"] = counts[:450].sum(axis=0), counts[450:].sum(axis=0)
    with pytest.raises(Ambiguous, match="'v449x', 'v899x' sum up"):
        read(table.sort_index())


def test_relative_frequencies_are_decided_once_said_and_overruled():
    data = read(SHARES.to_csv())
    assert data.relative and "relative=False" in told(data)
    data = read(SHARES.to_csv(), relative=False)
    assert not data.relative and "relative" not in told(data)
    assert read(COUNTS.to_csv(), relative=True, gold={"geben": "a"}).relative


RATINGS = "verb,NP,S\ngive,6.5,-1.5\nsay,0,0\n"


def test_signed_tables_alone_and_beside_counts():
    with pytest.raises(Ambiguous, match="line 2, column 3.*negative.*signed=True"):
        read(RATINGS)
    long = "verb,frame,rating\ngive,NP,6\ngive,NP,7\ngive,S,-1.5\nsay,S,0\nsay,NP,0\n"
    for text in (RATINGS, long, "2 2\ngive 6.5 -1.5\nsay 0 0\n"):
        data = read(text, signed=True)
        assert data.vectors.to_numpy().tolist() == [[6.5, -1.5], [0, 0]] and not data.features
    both = read("verb,PP\nsay,3\ngive,4\n", vectors=RATINGS.encode(), gold={"say": "a"})
    mixed = read("verb,PP,NP,S\nsay,3,0,0\ngive,4,6.5,-1.5\n", roles={"NP": "value", 4: "value"})
    for data in (both, mixed):
        assert data.features == ["PP"] and data.vectors.loc["give"].tolist() == [6.5, -1.5]


@pytest.mark.parametrize(
    "text, message",
    [
        (RATINGS.replace("-1.5", ""), "no value for 'give' with 'S'"),
        ("verb,frame,rating\ngive,NP,6\nsay,S,1\n", "no value for 'give' with 'S'"),
    ],
)
def test_a_missing_rating_is_not_zero(text, message):
    with pytest.raises(ValueError, match=message):
        read(text, signed=True)


@pytest.mark.parametrize(
    "name, values",
    [
        ("tunnus", range(101, 107)),
        ("pituus", COUNTS.index.str.len()),
        ("osuus", (100 * SUMS / SUMS.sum()).round().astype(int)),
        ("kertymä", SUMS.cumsum()),
        ("miljoonassa", SUMS * 4),
    ],
)
def test_whole_numbers_that_describe_the_verbs_are_questioned(name, values):
    text = COUNTS.assign(**{name: values}).to_csv()
    with pytest.raises(Ambiguous, match=f"Column '{name}'"):
        read(text)
    assert cells(read(text, ignore_columns=[name])) == TRUTH


@pytest.mark.parametrize(
    "text, settled, total",
    [
        ("k,sana,A,B\n31,go,5,8\n25,say,3,5\n77,put,2,1\n", {"ignore_columns": ["k"]}, 24),
        ("k,s,A,B\nX,go,5,3\nX,run,7,1\nY,say,1,9\nY,ask,2,8\n", {"verb_column": "s"}, 36),
        (",give,say\nNP,5,1\nNP-PP,3,9\nS,1,20\n", {"layout": "transposed"}, 39),
        ("verb,frame,r\ngo,A,1\ngo,B,2\nsay,C,1\nsay,A,2\nsay,B,3\n", {"count_column": False}, 5),
        ("verb,frame,freq\ngo,A,400\ngo,A,400\ngo,B,400\nsay,C,81\n", {"count_column": False}, 4),
        ("verb,frame,s,n\ngo,A,We go,2\ngo,A,Go on,3\ngo,A,I go,2\n", {"count_column": False}, 3),
    ],
)  # fmt: skip
def test_ids_classes_ranks_and_lengths_are_questioned_and_settled(text, settled, total):
    with pytest.raises(Ambiguous) as raised:
        read(text)
    assert [*settled.items()] == [raised.value.answers[0][:2]]
    assert read(text, **settled).counts.sum() == total


def test_the_frames_of_a_list_are_not_picked_among_several_columns():
    text = "Verb,Mode,Real\ngive,spoken,NP\ngive,written,PP\nsell,written,PP\n"
    with pytest.raises(Ambiguous, match="frame_column='Mode' or frame_column='Real'"):
        read(text, count_column=False)
    assert read(text, count_column=False, frame_column="Real").features == ["NP", "PP"]


@pytest.mark.parametrize(
    "text",
    [
        "verb,A,B\ngo,15 (54%),13 (46%)\nrun,7 (87.5),1 (12.5)\nsay,11,9\nask,2,8\n",
        "| verb | A | B |\n|---|--:|--:|\n| go | 15 | 13 |\n|run|7|1|\n|say|11|9|\n|ask|2|8|\n",
        "verb,A,B\ngo,15,13\nrun,7,1\nliike,22,14\nsay,11,9\nask,2,8\npuhe,13,17\nTotal,35,31\n",
        "verb,A,B\ngo,15,13\nrun,7,1\nsay,11,9\nask,2,8\nYhteensä,35,31\nosuus,53.03,46.97\n",
        "verb,freq,frame,n\ngo,28,A,15\ngo,28,B,13\nrun,8,A,7\nrun,8,B,1\nsay,20,A,11\nsay,20,B,9\n"
        "ask,10,A,2\nask,10,B,8\n",
        "sana,kehys,lkm\ngo,A,15\ngo,B,13\ngo,yht,28\nrun,A,7\nrun,B,1\nrun,yht,8\nsay,A,11\nsay,B,9\n"
        "say,yht,20\nask,A,2\nask,B,8\nask,yht,10\n",
    ],
)  # fmt: skip
def test_tables_as_they_are_printed(text):
    expected = "go A 15, go B 13, run A 7, run B 1, say A 11, say B 9, ask A 2, ask B 8"
    assert cells(answered(text)) == listed(expected)


@pytest.mark.parametrize(
    "text",
    [
        "verb,NP,PP\nMotion,,\ngo,5,3\nrun,7,1\nSpeech,,\nsay,1,9\nask,2,8\n",
        "Motion\ngo,5,3\nrun,7,1\nSpeech\nsay,1,9\nask,2,8\n",
        "ryhmä,verb,NP,PP\nMotion,go,5,3\n,run,7,1\nSpeech,say,1,9\n,ask,2,8\n",
    ],
)
def test_classes_above_or_beside_runs_of_counts(text):
    data = read(text)
    assert data.gold.to_dict() == {
        "go": "Motion",
        "run": "Motion",
        "say": "Speech",
        "ask": "Speech",
    }
    assert data.counts.sum() == 36


def test_ratings_by_participant_are_averaged_and_a_row_of_sums_is_no_verb():
    long = "person,verb,frame,response\n1,go,A,7\n2,go,A,6\n1,say,A,\u20132\n"
    for text in (long, "verb,A\ngo,6.5\nsay,-2\nTotal,4.5\n"):
        assert read(text, signed=True).vectors["A"].to_dict() == {"go": 6.5, "say": -2}


@pytest.mark.parametrize(
    "values, reason",
    [
        ([4, 1, 6, 2, 5, 3], "in order"),
        ([1, 5, 2, 6, 2, 4], "in order"),
        (COUNTS.max(axis=1), "largest count"),
        ((COUNTS > 0).sum(axis=1), "number of each verb's frames"),
        ([1410, 1520, 1399, 1602, 1777, 1500], "another scale"),
        ([12034, 45011, 98321, 7300, 66120, 81007], "another scale"),
        (["rare", None, None, "check", None, None], "not a count"),
    ],
)
def test_a_column_under_an_unknown_heading_is_questioned_by_its_cells(values, reason):
    text = COUNTS.assign(oszlop=values).to_csv()
    with pytest.raises(Ambiguous, match=f"'oszlop'.*{reason}"):
        read(text)
    assert cells(read(text, ignore_columns=["oszlop"])) == TRUTH


@pytest.mark.parametrize(
    "text",
    [
        "ige,keret,,,összes\n,NP,PP,S,\n" + COUNTS.assign(t=SUMS).to_csv(header=False),
        "verb,NP,PP,S\nA,81,53,61\n" + COUNTS[:3].to_csv(header=False)
        + "B,147,25,29\n" + COUNTS[3:].to_csv(header=False),
        COUNTS.stack().rename_axis(["ige", "keret"]).rename("db").to_csv() + "Összesen,mind,396\n",
        COUNTS.reset_index().set_index(pd.Index([*"uvwxyz"], name="gloss")).to_csv(),
    ],
    ids=["two header lines", "sums above", "long total", "gloss first"],
)  # fmt: skip
def test_what_surrounds_the_counts_is_left_out_in_any_language(text):
    assert cells(answered(text)) == TRUTH


@pytest.mark.parametrize(
    "text, message",
    [
        ("verb,A,B,,verb,A,B\ngo,5,3,,say,1,9\nrun,7,1,,ask,2,8\n", "side by side"),
        ("verb,A,B\ngo,6,2\n%,75,25\nrun,9,1\n%,90,10\n", "rows of percentages"),
        ("keret,ige,db\nNP,ad,5\nNP,mond,3\nPP,megy,9\nPP,ad,2\n", "verb_column='ige'"),
        ("verb,frame,tokens\n" + "go,A,7\ngo,B,12\nsay,A,9\n" * 3, "count_column=False"),
    ],
)
def test_tables_that_would_add_up_wrongly_stop(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


@pytest.mark.parametrize("rows", ["Moyenne,8.75,7.75\n", "Razem,35,31\nŚrednia,8.8,7.8\n"])
def test_a_row_of_means_is_asked_about_in_any_language(rows):
    assert answered("verb,A,B\ngo,15,13\nrun,7,1\nsay,11,9\nask,2,8\n" + rows).counts.sum() == 66


def test_counts_by_year_add_up():
    rows = (f"{pair},{year},2\n" for year in (1990, 1991, 1992) for pair in ("a,A", "a,B", "b,A"))
    assert read("verb,frame,year,n\n" + "".join(rows)).counts.sum() == 18


def test_counts_may_be_the_same_for_all_of_a_verbs_features():
    text = "verb,feature,count\ngo,A,2\ngo,head:x,2\ngo,form:y,2\nsay,S,1\nsay,form:y,1\n"
    assert read(text).counts.sum() == 8


def test_a_label_that_tells_a_verbs_few_rows_apart_is_asked_about(tmp_path):
    path = tmp_path / "counts.csv"
    path.write_text("verb,a,b,c\ngive,NP,5,9\ngive,NP-NP,4,9\nrun,INTRANS,7,7\nput,NP-PP,3,3\n")
    with pytest.raises(ValueError, match="could name a frame"):
        read_verbs(path)


@pytest.mark.parametrize(
    ("table", "doubt"),
    [
        (COUNTS.join((COUNTS * 3).add_suffix("_pm")), "'NP_pm'.*on another scale"),
        (COUNTS.assign(transitivity=(100 * SHARES["NP"]).round()), "'transitivity'.*percentage"),
        (COUNTS.assign(Range=[9, 8, 20, 11, 5, 19]), "'Range'.*not headed like a frame"),
    ],
)
def test_a_whole_number_that_is_no_count_is_asked_about(table, doubt):
    with pytest.raises(Ambiguous, match=doubt):
        read(table.to_csv())
    assert cells(answered(table.to_csv())) == TRUTH


@pytest.mark.parametrize(
    "text",
    [
        "verb,frame,n,freq\nmend,NP,9,0.9\nmend,PP,1,0.1\nnap,PP,4,1",
        "verb,frame,occorrenze,frequenza relativa\nmend,NP,9,0.9\nmend,PP,1,0.1\nnap,PP,4,1",
        "verb,NP,PP,Freq/mill\nmend,9,1,40\nnap,0,4,16",
        "verb,NP,PP\nmend,9,1\nnap,0,4\nMean,4.5,2.5\nSD,6.4,2.1",
        "corpus,novels\nsubcorpus,-\nItem,NP,PP\nmend,9,1\nnap,0,4",
        "verb,frame,genre,n\nmend,NP,news,4\nmend,NP,law,5\nmend,NP,all,9\n"
        "mend,PP,news,1\nmend,PP,all,1\nnap,PP,law,4\nnap,PP,all,4",
        "verb,frame,head,n\nmend,NP,net,4\nmend,NP,all,5\nmend,PP,net,1\nnap,PP,bed,4",
    ],
)
def test_counts_are_kept_and_their_rates_and_sums_are_not(text):
    assert cells(read(text)) == listed("mend NP 9, mend PP 1, nap PP 4")


def test_a_frequency_with_fractions_does_not_displace_a_count():
    with pytest.raises(Ambiguous, match="several possible count columns: 'abs'"):
        read("verb,frame,abs,freq\nmend,NP,9,7.4\nmend,PP,1,0.8\nnap,PP,4,3.3")
