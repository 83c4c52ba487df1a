import openpyxl
import pandas as pd
import pytest

import verbclust_lab as vc
from tests.corpus.notation import conllu
from tests.uses.corpora import BREAK, write_corpus


def clause(before, after, verb="saw=see"):
    """A verb with these words around it."""
    at = len(before.split()) + 1
    left, right = ([f"{w}/X/dep/{at}" for w in side.split()] for side in (before, after))
    return " ".join([*left, f"{verb}/VERB/root/0", *right])


def uses_in(folder, *sentences, **options):
    return vc.extract(write_corpus(folder, conllu(*sentences)), **options).uses


def test_a_line_is_its_sentence_with_the_arguments_marked(tmp_path):
    uses = vc.extract(write_corpus(tmp_path)).uses
    lines = uses.concordance().page()
    assert [line.left + line.verb + line.right for line in lines] == uses.to_frame()[
        "text"
    ].tolist()
    marks = [span for span in lines[0].before + lines[0].after if span[1]]
    assert marks == [("Anne", "subj"), ("letter", "obj"), ("table", "on")]
    assert lines[0].source == "diary-1"


def test_lines_sort_by_the_nearest_word_whatever_its_case_accent_or_punctuation(tmp_path):
    sides = [("a Zoe", "b"), ("z Élan ,", '" A'), ("b ant", "c"), ("a ant", "ab")]
    uses = uses_in(tmp_path, *(clause(*pair) for pair in sides))
    assert [line.use for line in uses.concordance("left").page()] == [4, 3, 2, 1]
    assert [line.use for line in uses.concordance("right").page()] == [2, 4, 1, 3]


def test_scripts_without_spaces_or_from_the_right(tmp_path):
    chinese = [clause("一~ 丙~", "书", "看~"), clause("丙~ 一~", "书", "看~")]
    uses = uses_in(tmp_path, *chinese, clause("BBC הילד", "ספר", "קרא"), language="und")
    first, second = uses.select("看").concordance("left").page()
    assert (first.left, first.verb, first.right, second.left) == ("丙一", "看", "书", "一丙")
    assert [line.rtl for line in uses.concordance().page()] == [False, False, True]


def test_filter_then_sample_then_page(tmp_path):
    uses = uses_in(tmp_path, *(clause(f"n{at}", "CAT.*" if at % 2 else "cats") for at in range(30)))
    assert len(uses.concordance(contains="cat.*")) == 15
    assert [line.use for line in uses.concordance().page(2, 20)] == list(range(21, 31))
    drawn = [
        uses.concordance(contains="cats", sample=5, seed=seed).to_frame()["use"].tolist()
        for seed in (0, 0, 1)
    ]
    assert drawn[0] == drawn[1] == sorted(drawn[0]) != drawn[2]
    assert len(drawn[2]) == 5 and all(use % 2 for use in drawn[2])
    assert uses.concordance("left", contains="dog").to_frame().empty


def test_corpus_text_stays_text(tmp_path):
    text = conllu(clause("X <b>", "it")).replace("\tX\tX\tX\t", "\t=1+1\tX\tX\t")
    lines = vc.extract(write_corpus(tmp_path, text)).uses.concordance()
    assert "&lt;b&gt;" in lines._repr_html_()
    assert pd.read_csv(lines.save(tmp_path / "lines.csv"))["left"][0] == "'=1+1 <b>"
    cell = openpyxl.load_workbook(lines.save(tmp_path / "lines.xlsx"))["lines"]["A2"]
    assert (cell.value, cell.data_type) == ("=1+1 <b>", "s")
    with pytest.raises(ValueError, match=r"\.csv or \.xlsx"):
        lines.save(tmp_path / "lines.doc")


def test_typical_lines_have_the_features_and_take_the_verbs_in_turn(tmp_path):
    bare, drop = clause("it", "", "broke=break"), BREAK.replace("broke=break", "dropped=drop")
    uses = uses_in(tmp_path, bare, BREAK, BREAK, drop, *[clause("it", "")] * 9)
    for features in (["head:obj=cup"], []):
        lines = uses.typical_lines(["break", "drop"], features, 2)
        assert sorted(line.use for line in lines) == [2, 4]
