import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.corpus.formats.reading import CASES, paragraphs, pieces, saved, texts
from verbclust_lab.corpus.formats import files, passages

STORY = "The ferryman mended the rope while his daughter painted the boat by the mill. " * 6
UNSTOPPED = STORY.replace(".", "").lower()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She _ran_--and\nfell.\n\n\nHe stayed.\n", ["She ran — and fell.", "He stayed."]),
        (textwrap.fill(STORY, 30), [STORY.strip()]),
        (textwrap.fill(UNSTOPPED, 70), [UNSTOPPED.strip()]),
        ("she ran\nhe fell\n", ["she ran", "he fell"]),
        (
            "Rain stops\nShe ran.\nHe fell\nWe left.\n",
            ["Rain stops", "She ran.", "He fell", "We left."],
        ),
        (
            "They ﬁlled it, exam-\r\nined it and re\xadcord\xad\ned it.",
            ["They filled it, examined it and recorded it."],
        ),
        (
            "It is well-\nknown, a well-known Anglo-\nSaxon son-in-\nlaw.",
            ["It is well-known, a well-known Anglo-Saxon son-in-law."],
        ),
        ("He said-\n\nnothing <i>more</i>.", ["He said-", "nothing more."]),
        ("She ran. [Illustration: He is\nfalling.] He fell.", ["She ran. He fell."]),
        (
            "She ran[1] home.[A]\n\n[Footnote 1: See [sic] Bo.\n\nHe walks.]\n\nHe fell.",
            ["She ran home.", "He fell."],
        ),
        (
            "“[T]hey paid [30] or $[5].” [Footnote: open",
            ["“[T]hey paid [30] or $[5].” [Footnote: open"],
        ),
        ("船頭は縄を\n直した。", ["船頭は縄を直した。"]),
        ("She men\u200bded &quot;it&quot; &amp; didn&#39;t.", ['She mended "it" & didn\'t.']),
        ("1\tShe ran.\n\n20\tHe fell.\n", ["She ran.", "He fell."]),
        ("1\tShe ran.\n\nHe fell.\n", ["1 She ran.", "He fell."]),
    ],
    ids=range(15),
)
def test_lines_become_paragraphs(tmp_path, text, expected):
    assert texts(saved(tmp_path / "a.txt", text)) == expected


def test_the_user_can_say_what_a_line_is(tmp_path):
    assert len(texts(CASES / "line_a_sentence.txt", format="paragraphs")) == 1
    assert texts(saved(tmp_path / "a", "She ran and\nfell."), format="lines")[1] == "fell."


def test_each_of_gutenbergs_books_is_cut_out(tmp_path):
    book = (CASES / "gutenberg.txt").read_text()
    older = (
        "Terms.\n***START OF THIS PROJECT GUTENBERG EBOOK A LONG\nTITLE***\nShe ran.\n\n"
        "End of Project Gutenberg's A Long Title\n\nTerms."
    )
    found = texts(saved(tmp_path / "a.txt", book + older))
    assert found == ["The ferryman mended the rope. His daughter painted the boat.", "She ran."]


def test_cocas_texts_are_documents_and_only_whole_sentences_count(tmp_path):
    coca = (CASES / "gaps.txt").read_text() + "##1002 @!HOST She ran .\n"
    found = paragraphs(saved(tmp_path / "a.txt", coca))
    assert [(p.document, p.text) for p in found if not p.blanked] == [
        ("1001", "The ferryman mended the rope ."),
        (None, "The mayor painted the boat ."),
        ("1002", "She ran ."),
    ]


def test_japanese_is_cut_between_sentences_to_what_its_tokenizer_takes(tmp_path):
    text = "船頭は縄を直した。" * 2_200
    cut = texts(saved(tmp_path / "a.txt", text))
    assert "".join(cut) == text
    assert all(len(piece.encode()) <= 49_149 and piece.endswith("。") for piece in cut)


def test_a_file_without_line_breaks_is_streamed_and_cut_between_sentences(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "LONGEST_LINE", 1000)
    text = "The dogs bark at the door. " * 20_000
    with saved(tmp_path / "a.txt", text).open("rb") as stream:
        file = files.CorpusFile("a", "a", stream, None)
        assert file.start and stream.tell() < len(text) / 10
        lines = list(file.lines())
    assert "".join(lines) == text
    assert all(len(line) <= 1000 and line.endswith("door. ") for line in lines)


def test_a_long_paragraph_is_cut_and_loses_no_word(tmp_path):
    cut = texts(saved(tmp_path / "a.txt", "word " * 50_000))
    assert max(map(len, cut)) <= passages.PARAGRAPH_CHARACTERS
    assert sum(len(paragraph.split()) for paragraph in cut) == 50_000


@given(st.text("abC \n-.", max_size=40))
def test_mending_broken_words_loses_no_letter(text):
    assert list(filter(str.isalpha, passages.unbroken(text))) == list(filter(str.isalpha, text))


@pytest.mark.slow
def test_text_in_another_language_is_refused_unless_the_user_insists(tmp_path):
    french = saved(tmp_path / "fr.txt", "Les chiens aboient devant la porte. " * 10)
    with pytest.raises(ValueError, match=r"fr\.txt looks like French.*fr_core_news_md"):
        pieces(french, language=None)
    assert pieces(french, language="en")
    assert pieces(saved(tmp_path / "en.txt", "She ran."), language=None)
