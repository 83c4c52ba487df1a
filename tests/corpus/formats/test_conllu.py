import io

import pytest

from tests.corpus.notation import GERMAN, PUT, SLEEP, conllu
from verbclust_lab.corpus.formats import conllu as conllu_format
from verbclust_lab.corpus.formats.files import CorpusFile


def batches(text, language=None):
    file = CorpusFile("a.conllu", "a.conllu", io.BytesIO(text.encode()), None, None, language)
    return list(conllu_format.read(file))


def trees(text, language="en"):
    return [tree for batch in batches(text, language) for tree in batch.trees()]


def test_multiword_tokens_and_empty_nodes_are_not_words():
    lines = conllu(SLEEP).splitlines()
    lines[:0] = ["# text = Thechildren slept.", "1-2\tThechildren" + "\t_" * 8]
    lines.insert(5, "3.1\tslept\tsleep\tVERB" + "\t_" * 6)
    (tree,) = trees("\n".join(lines))
    assert tree.forms == ("The", "children", "slept", ".")
    assert tree.text() == "Thechildren slept."


def test_version_one_labels():
    (tree,) = trees(conllu(PUT.replace("obj", "dobj").replace("obl", "nmod")))
    assert (tree.relations[3], tree.relations[6]) == ("obj", "obl")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tchild\t", "\t", "line 11: expected 10 columns"),
        ("3\tnsubj", "9\tnsubj", "line 11: the head '9'"),
        ("3\tnsubj", "_\tnsubj", "line 11: the head '_'"),
        ("3\tnsubj", "1\tnsubj", "line 10: the heads form a cycle"),
        ("2\tchildren", "x\tchildren", "line 11: expected the ID of a word"),
        ("2\tchildren", "5\tchildren", "line 11: expected the ID 2"),
        ("\n\n1\tThe", "\n1\tThe", "line 9: .*blank line between sentences"),
    ],
)
def test_a_fault_is_named_by_file_and_line(old, new, message):
    with pytest.raises(ValueError, match=f"a.conllu, {message}"):
        trees(conllu(PUT, SLEEP).replace(old, new))


def test_batches_end_with_a_sentence_and_keep_line_numbers(monkeypatch):
    monkeypatch.setattr(conllu_format, "BATCH_CHARACTERS", 200)
    cut = batches(conllu(SLEEP, SLEEP, SLEEP))
    assert [(piece.numbers[0], piece.text.count(b"\n")) for piece in cut] == [(1, 10), (11, 5)]


@pytest.mark.parametrize(
    ("sentence", "english"),
    [
        (PUT, True),
        ("dog/NOUN/nsubj/2 chase/VERB/root/0 cat/NOUN/obj/2", True),
        (GERMAN, False),
        ("de/DET/det/2 man/NOUN/nsubj/3 slaapt/VERB/root/0 in/ADP/case/5 bed/NOUN/obl/3", False),
        ("llueve/VERB/root/0", False),
    ],
)
def test_language(sentence, english):
    assert (batches(conllu(sentence))[0].language == "en") is english


def test_words_are_found_in_the_text_through_contractions():
    lines = conllu("geh/VERB/root/0 zu/ADP/case/4 dem/DET/det/4 Arzt/NOUN/obl/1").splitlines()
    lines.insert(1, "2-3\tzum" + "\t_" * 8)
    lines[:0] = ["# newdoc id = d1", "# meta::genre = a = b", "# sent_id = s1"]
    (tree,) = trees("\n".join(lines), "de")
    assert [tree.text()[start:end] for start, end in tree.spans()] == ["geh", "zum", "zum", "Arzt"]
    assert (tree.document, tree.sent_id, tree.metadata) == ("d1", "s1", {"genre": "a = b"})


def test_declared_columns_hold_in_any_order_and_in_later_batches(monkeypatch):
    monkeypatch.setattr(conllu_format, "BATCH_CHARACTERS", 3)
    sentence = ["1\tnsubj\t2\tdogs\tNOUN", "2\troot\t0\tbark\tVERB", ""]
    lines = ["# global.columns = ID DEPREL HEAD FORM UPOS", *sentence, *sentence]
    found = [piece.trees() for piece in batches("\n".join(lines))]
    assert [tree.text() for (tree,) in found] == ["dogs bark"] * 2
    with pytest.raises(ValueError, match="line 1: the columns lack HEAD, DEPREL"):
        trees("# global.columns = ID FORM UPOS")


def test_extra_columns_are_passed_over():
    lines = [line and line + "\tput.01\tA0" for line in conllu(PUT).splitlines()]
    (tree,) = trees("\n".join(lines))
    assert tree.text() == "Anne put the letter on the table."


def test_a_blank_line_inside_a_whitespace_token_ends_no_sentence(monkeypatch):
    monkeypatch.setattr(conllu_format, "BATCH_CHARACTERS", 2)
    text = conllu("go/VB/ROOT/0").strip() + "\n2\t\n\n\t\n\n\tSPACE\t_SP\t_\t1\tdep\t_\t_\n"
    (piece,) = batches(text)
    assert list(next(piece.trees()).tags) == ["VERB", "SPACE"]


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("Sb AuxP", "Prague"),
        ("k1 k2", "Paninian"),
        ("foo bar", "unknown scheme"),
        ("_ _", "no dependency labels"),
    ],
)
def test_labels_that_we_do_not_read_are_refused(labels, message):
    sentence = "a/NOUN/{}/3 b/NOUN/{}/3 c/VERB/root/0".format(*labels.split())
    with pytest.raises(ValueError, match=message):
        trees(conllu(sentence), "xx")
