"""Vertical files and udpipe's table give what the same trees give as CoNLL-U."""

import csv
import io

import pandas as pd
import pytest

import verbclust_lab as vc
from tests.corpus.formats.reading import CASES, paragraphs, saved
from tests.corpus.notation import PUT, SLEEP, conllu

SENTENCES = [[line.split("\t") for line in conllu(s).strip().split("\n")] for s in (PUT, SLEEP)]
LAYOUTS = {
    "CoNLL-U's": lambda row: row,
    "Korp's": lambda row: [row[1], row[0], row[2], row[3], row[6], row[7]],
    "Penn tags": lambda row: [
        row[1],
        row[4].replace("P", ".") if row[4] == "P" else row[4],
        row[2],
        row[7],
        row[6],
    ],
    "offsets": lambda row: [
        *row[1:4],
        f"{int(row[6]) and int(row[6]) - int(row[0]):+}".replace("+0", "0"),
        row[7],
    ],
}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return vc.extract(saved(tmp_path_factory.mktemp("c") / "a.conllu", conllu(PUT, SLEEP))).uses


def vertical(layout):
    def token(row):
        return "\t".join(layout(row)) + "\n" + "<g/>\n" * (row[9] != "_")

    body = "".join(f"<s>\n{''.join(map(token, rows))}</s>\n" for rows in SENTENCES)
    return f'<text id="diary" genre="a &amp; b">\n{body}</text>\n'


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_vertical_files_own_trees_are_used(tmp_path, expected, layout):
    uses = vc.extract(saved(tmp_path / "a.vrt", vertical(LAYOUTS[layout])), model="none").uses
    pd.testing.assert_frame_equal(uses.instances, expected.instances)
    assert uses.to_frame()["text"].equals(expected.to_frame()["text"])
    assert uses.documents.loc["diary", "genre"] == "a & b"


def as_in_ukwac(row):
    label = {"root": "ROOT", "nsubj": "SBJ", "punct": "P"}.get(row[7], "NMOD")
    return [row[1], row[2], row[4], row[0], row[6], label]


@pytest.mark.parametrize("layout", [lambda row: row[1:4], as_in_ukwac])
def test_a_vertical_file_with_no_trees_that_are_read_gives_its_words(tmp_path, layout):
    first, _ = paragraphs(saved(tmp_path / "a.vert", vertical(layout)))
    assert first[:3] == ("Anne put the letter on the table.", "diary", {"genre": "a & b"})


def test_a_document_has_the_attributes_of_the_tags_around_it(tmp_path):
    lines = ['<file year="1990">', '<doc id="a" genre="news">', "<text>", "Run", "</text>"]
    lines += ["</doc>", '<doc id="b">', "Stop", "</doc>", "</file>", '<doc id="c">', "Go"]
    found = paragraphs(saved(tmp_path / "a.vrt", "\n".join(lines)))
    assert [(paragraph.document, paragraph.metadata) for paragraph in found] == [
        ("a", {"year": "1990", "genre": "news"}),
        ("b", {"year": "1990"}),
        ("c", {}),
    ]


def test_a_fault_is_named_by_the_line_of_the_users_file(tmp_path):
    broken = vertical(LAYOUTS["Korp's"]).replace("NOUN\t3", "NOUN\t9")
    with pytest.raises(ValueError, match=r"a\.vrt, line 15: the head '9'"):
        vc.extract(saved(tmp_path / "a.vrt", broken))
    broken = (CASES / "udpipe_table.csv").read_text().replace('"5","det"', '"9","det"')
    with pytest.raises(ValueError, match=r"a\.csv, line 5: the head '9'"):
        vc.extract(saved(tmp_path / "a.csv", broken))


@pytest.mark.parametrize(
    ("separator", "row_names", "encoding"), [(";", 0, "utf-8-sig"), ("\t", 1, "utf-16")]
)
def test_udpipes_table_as_r_saves_it(tmp_path, separator, row_names, encoding):
    header, *rows = csv.reader((CASES / "udpipe_table.csv").read_text().splitlines())
    rows += [["doc2", *row[1:]] for row in rows]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [header, *(["1"] * row_names + r for r in rows)]
    )
    file = saved(tmp_path / "a.tsv", text.getvalue().encode(encoding))
    found = vc.extract(file, encoding=encoding).uses.to_frame()
    assert found["document"].tolist() == ["doc1", "doc2"]
    assert set(found["text"]) == {"The ferryman mended the rope."} and set(found["frame"]) == {"NP"}


@pytest.mark.parametrize(
    "content", ["Ann NP Ann\nslept VVD sleep\n", "1001\tAnn\tAnn\tnp1\n1001\tslept\tsleep\tvvd\n"]
)
def test_only_the_words_of_a_vertical_file_are_parsed(tmp_path, content):
    assert [each.text for each in paragraphs(saved(tmp_path / "a.vrt", content))] == ["Ann slept"]


def test_normalised_spellings_are_not_taken_for_lemmas(tmp_path):
    rows = ["Walkd\tWalked\twalk\tVERB\t0\troot", "walkes\twalks\twalk\tVERB\t1\tconj"]
    found = vc.extract(saved(tmp_path / "a.vrt", "\n".join(rows)), language="en")
    assert found.verbs.verbs == ["walk"]
