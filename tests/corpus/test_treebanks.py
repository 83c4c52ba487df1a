import pytest

from tests.corpus.notation import GERMAN, PUT, SLEEP, conllu
from verbclust_lab.corpus import treebanks


def batch(text):
    return treebanks.Lines("a.conllu", 1, text.splitlines())


def test_multiword_tokens_and_empty_nodes_are_not_words():
    lines = conllu(SLEEP).splitlines()
    lines[:0] = ["# text = Thechildren slept.", "1-2\tThechildren" + "\t_" * 8]
    lines.insert(5, "3.1\tslept\tsleep\tVERB" + "\t_" * 6)
    (tree,) = treebanks.read_trees(batch("\n".join(lines)), True)
    assert tree.forms == ("The", "children", "slept", ".")
    assert tree.text() == "Thechildren slept."


def test_version_one_labels():
    (tree,) = treebanks.read_trees(
        batch(conllu(PUT.replace("obj", "dobj").replace("obl", "nmod"))), True
    )
    assert (tree.relations[3], tree.relations[6]) == ("obj", "obl")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\tchild\t", "\t", "line 11: expected 10 columns"),
        ("3\tnsubj", "9\tnsubj", "line 11: the head '9'"),
        ("3\tnsubj", "_\tnsubj", "line 11: the head '_'"),
        ("3\tnsubj", "1\tnsubj", "line 10: the heads form a cycle"),
        ("2\tchildren", "x\tchildren", "line 11: expected the ID 2"),
        ("\n\n1\tThe", "\n1\tThe", "line 9: .*blank line between sentences"),
    ],
)
def test_a_fault_is_named_by_file_and_line(old, new, message):
    with pytest.raises(ValueError, match=f"a.conllu, {message}"):
        treebanks.read_trees(batch(conllu(PUT, SLEEP).replace(old, new)), True)


def test_batches_end_with_a_sentence_and_keep_line_numbers(monkeypatch):
    monkeypatch.setattr(treebanks, "BATCH_LINES", 7)
    cut = list(treebanks.batches("a", conllu(SLEEP, SLEEP, SLEEP).splitlines()))
    assert [(piece.first_line, len(piece.lines)) for piece in cut] == [(1, 10), (11, 5)]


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
    assert treebanks.is_english(batch(conllu(sentence))) is english
