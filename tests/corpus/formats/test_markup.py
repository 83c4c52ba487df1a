import io
import zipfile

import pytest
from docx import Document
from docx.enum.style import WD_STYLE_TYPE

from tests.corpus.formats.reading import CASES, paragraphs, saved, texts
from verbclust_lab.corpus.extraction.sources import Reader
from verbclust_lab.corpus.formats import pdf

HEADER = """<teiHeader><fileDesc><titleStmt><title>The  Ferry</title><author>Ann</author>
</titleStmt><sourceDesc><bibl><date>1901</date></bibl><bibl type="firstEdition">1850</bibl>
</sourceDesc></fileDesc><profileDesc><textDesc><size key="short"/></textDesc></profileDesc>
</teiHeader>"""


def tei(body, header="", attributes=""):
    return f"<TEI {attributes}>{header}<text><front>No</front><body>{body}</body></text></TEI>"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (
            "<p>He ſold it, re¬<lb/>\nturned and ex-\n <lb/>plained.</p>",
            ["He sold it, returned and explained."],
        ),
        (
            "<s><w>She</w><w>met</w><name><w>Ann</w></name><w>there<fs>ADV</fs></w><pc>.</pc></s>",
            ["She met Ann there."],
        ),
        (
            "<p>I <choice><unclear>ran</unclear><unclear>rang</unclear></choice><pause/>home</p>",
            ["I ran home"],
        ),
        (
            "<p>I <app><lem>ran</lem><wit>A</wit></app><index><term>Running</term></index></p>",
            ["I ran"],
        ),
        (
            "<head>One</head><p>She men<pb/>ded<note>No</note> it<!-- no -->.</p>",
            ["One", "She mended it."],
        ),
        (
            "<p>She <choice><sic>mnd</sic><corr>mended</corr></choice> <del>no</del>it</p>",
            ["She mended it"],
        ),
        ("<p>She men-\n <lb break='no'/>ded the<lb/>ro-<lb/>pe</p>", ["She mended the rope"]),
        (
            "<sp><speaker>Ann</speaker><lg><l>I mend</l><l>the rope</l></lg></sp>",
            ["I mend the rope"],
        ),
        ("<s><w>She</w><w>ran</w><pc>.</pc></s>", ["She ran."]),
        ("<p>It said <floatingText><body><p>Go</p></body></floatingText></p>", ["It said", "Go"]),
    ],
)
def test_tei_gives_the_authors_words(tmp_path, body, expected):
    assert texts(saved(tmp_path / "a.xml", tei(body))) == expected


def test_each_text_of_a_tei_corpus_is_a_document_with_its_header(tmp_path):
    both = tei("<p>One</p>", HEADER, "xml:id='ferry'") + tei("<p>Two</p>")
    first, second = paragraphs(saved(tmp_path / "a.xml", f"<teiCorpus>{both}</teiCorpus>"))
    assert (first.document, second.document, second.metadata) == ("ferry", "a.xml 2", {})
    assert first.metadata == {
        "title": "The Ferry",
        "author": "Ann",
        "year": "1850",
        "size": "short",
    }


def test_xml_loads_no_entity(tmp_path):
    mine = saved(tmp_path / "mine.dtd", "<!ENTITY more 'loaded'>")
    for declared in (f"[<!ENTITY more SYSTEM '{mine.as_uri()}'>]", f"SYSTEM '{mine.as_uri()}'"):
        with pytest.raises(
            ValueError, match=r"a\.xml, line 1: the XML entity &more; is not loaded"
        ):
            texts(saved(tmp_path / "a.xml", f"<!DOCTYPE TEI {declared}>" + tei("<p>&more;</p>")))
    named = "<!DOCTYPE TEI SYSTEM 'absent.dtd'>" + tei("<p>caf&eacute; &amp; tea</p>")
    assert texts(saved(tmp_path / "a.xml", named)) == ["café & tea"]
    with pytest.raises(ValueError, match=r"a\.xml is not well-formed XML"):
        texts(saved(tmp_path / "a.xml", tei("<p>")))


@pytest.mark.parametrize("charset", ["", "windows-1252"])
def test_html_gives_the_running_text(tmp_path, charset):
    page = (
        f"<head>{charset and f'<meta charset={charset}>'}<title>Tea</title><style>p {{}}</style>"
        "</head><nav>Go home</nav><h1>Café</h1><p>She <b>men</b>ded<br>it &amp; ran."
        "<script>run()</script><ul><li>One<li>Two</ul>"
    )
    found = paragraphs(saved(tmp_path / "a.html", page.encode(charset or "utf-8")))
    assert [paragraph.text for paragraph in found] == ["Café", "She mended it & ran.", "One", "Two"]
    assert found[0].metadata == {"title": "Tea"}


def test_html_is_read_as_a_browser_shows_it(tmp_path):
    page = (
        b'<meta charset="ISO-8859-1"><div role="navigation">Go back</div>'
        b'<p style="display: none">Accept</p>'
        b'<p>She didn\x92t<br>row<sup><a href="#n">1</a></sup><br> <br>He did'
    )
    assert texts(saved(tmp_path / "a.html", page)) == ["She didn’t row", "He did"]


def test_word_accepts_tracked_changes_and_reads_tables(tmp_path):
    body = (
        "<p><r><t>She men</t></r><del><r><delText>no</delText></r></del><ins><r><t>ded</t><tab/>"
        "<instrText>PAGE</instrText><t>it.</t></r></ins></p><tbl><tc><p><r><t>Go</t></r></p></tc></tbl>"
    )
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("word/document.xml", f"<document xmlns='w'>{body}</document>")
    assert texts(saved(tmp_path / "a.docx", stream.getvalue())) == ["She mended it.", "Go"]


def test_word_leaves_out_hidden_text_and_the_table_of_contents(tmp_path):
    document = Document()
    # A style's id is in the user's language, and only its name is fixed.
    contents = document.styles.add_style("toc 1", WD_STYLE_TYPE.PARAGRAPH)
    contents.style_id = "Verzeichnis1"
    aside = document.styles.add_style("Aside", WD_STYLE_TYPE.CHARACTER)
    aside.font.hidden = True
    document.add_paragraph("Contents", "TOC Heading")
    document.add_paragraph("Mending nets\t1", contents)
    document.add_heading("Mending nets")
    paragraph = document.add_paragraph("Ann mended ")
    paragraph.add_run("check this ").font.hidden = True
    paragraph.add_run("ask Bo ", aside)
    paragraph.add_run("the net.").font.hidden = False
    document.save(tmp_path / "a.docx")
    assert texts(tmp_path / "a.docx") == ["Mending nets", "Ann mended the net."]


def test_a_pdfs_footer_may_be_a_sentence_but_a_sentence_may_also_recur(monkeypatch):
    bodies = [f"The {letter} boat sailed.\nThe {letter} crew sang." for letter in "abcdefghijkl"]
    bodies[:3] = [f"She nodded.\n{body}" for body in bodies[:3]]
    bodies[5] = f"1850.\n{bodies[5]}"
    pages = [f"{body}\nPage {n}. Do not copy." for n, body in enumerate(bodies, 1)]
    monkeypatch.setattr(pdf, "_pages", lambda file: pages)
    assert " ".join(texts(CASES / "letter.pdf")).split() == " ".join(bodies).split()


def test_a_pdfs_sentence_runs_on_over_its_page_numbers_and_running_heads(monkeypatch):
    pages = [
        "The Ferry 1\nOpening\nThe ferryman and his daughter exam-\n1",
        "The Ferry 2\nined the rope and painted the boat.\n- 2 -",
    ]
    monkeypatch.setattr(pdf, "_pages", lambda file: pages)
    assert texts(CASES / "letter.pdf") == [
        "Opening",
        "The ferryman and his daughter examined the rope and painted the boat.",
    ]
    pages[:] = [""]
    with pytest.raises(ValueError, match="PDF with no text"):
        texts(CASES / "letter.pdf")


def test_chat_drops_its_codes(tmp_path):
    turn = "*CHI:\t&-um <I did> [//] I goed [: went] to the ice+cream\n\tshop &=laughs +...\n"
    (found,) = paragraphs(saved(tmp_path / "a.cha", f"@Begin\n{turn}%mor:\tn|x .\n@End\n"))
    assert found[:3] == ("I went to the ice cream shop .", "a.cha: CHI", {"speaker": "CHI"})


def test_chat_drops_marks_of_prosody(tmp_path):
    transcript = "@Begin\n*MOT:\tTom ‡ ro:ll it ↑down .\n@End\n"
    assert texts(saved(tmp_path / "a.cha", transcript)) == ["Tom , roll it down ."]


@pytest.mark.parametrize(
    ("header", "turns"),
    [
        ("@Languages:\teng, spa\n", ["I run .", "[- spa] yo corro ."]),
        ("@Languages:\tspa, eng\n", ["yo corro .", "[- eng] I run ."]),
        ("", ["I run .", "+< [- spa] yo corro ."]),
    ],
)
def test_chat_gives_a_model_only_the_utterances_in_its_language(tmp_path, header, turns):
    said = "".join(f"*CHI:\t{turn}\n" for turn in turns)
    assert texts(saved(tmp_path / "a.cha", f"@Begin\n{header}{said}@End\n")) == ["I run ."]


def test_elan_reads_speech_in_order_of_time_and_no_translation(tmp_path):
    def tier(name, about, place, text):
        kind = "REF" if "PARENT" in about else "ALIGNABLE"
        return (
            f"<TIER TIER_ID='{name}' {about}><ANNOTATION><{kind}_ANNOTATION {place}>"
            f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></{kind}_ANNOTATION></ANNOTATION></TIER>"
        )

    tiers = [
        "<TIME_ORDER><TIME_SLOT TIME_SLOT_ID='1'/><TIME_SLOT TIME_SLOT_ID='2'/></TIME_ORDER>",
        tier("ref@A", "", "ANNOTATION_ID='a' TIME_SLOT_REF1='2'", "001"),
        tier("ft@A", "PARENT_REF='ref@A'", "ANNOTATION_REF='a'", "elle court"),
        tier("tx@A", "PARENT_REF='ref@A'", "ANNOTATION_REF='a'", "she runs"),
        tier("other", "PARTICIPANT='Bo'", "ANNOTATION_ID='b' TIME_SLOT_REF1='1'", "who runs"),
        tier("Gestures", "", "ANNOTATION_ID='c' TIME_SLOT_REF1='1'", "points left"),
    ]
    file = saved(tmp_path / "a.eaf", f"<ANNOTATION_DOCUMENT>{''.join(tiers)}</ANNOTATION_DOCUMENT>")
    found = [(paragraph.metadata["speaker"], paragraph.text) for paragraph in paragraphs(file)]
    assert found == [("Bo", "who runs"), ("A", "she runs")]


@pytest.mark.parametrize(
    "body",
    [
        "<p>Ann <app><rdg>mended</rdg><rdg>fixed</rdg></app> it.</p>",
        "<p>Ann <app><rdg>fixed</rdg><note>So B.</note><lem>mended</lem></app> it.</p>",
        "<u>Ann mended it.</u><spanGrp><span>Ann fixed it.</span></spanGrp>",
        '<p>Ann mended it.<ref type="noteAnchor">1</ref></p><div><note>See B.</note></div>',
    ],
)
def test_an_edition_gives_one_reading(tmp_path, body):
    assert texts(saved(tmp_path / "a.xml", tei(body))) == ["Ann mended it."]


@pytest.mark.parametrize(
    "page",
    [
        "<header>Sign in</header><main><p>Zoë sang.<p>Ann left.</main><aside>Read on</aside>",
        '<p>Zoë<span class="pagenum">[Pg 2]</span> <del>ran</del>sang.</p><p>Ann left.',
        '<p>Zoë sang.<div class="footnote"><p>Others say that she hummed.</p></div><p>Ann left.',
        "<html><p>Zoë sang.</p></html><html><head><title>Two</title></head><p>Ann left.</html>",
        "<pre>Copy it.\n\n*** START OF THE PROJECT GUTENBERG EBOOK ***</pre><p>Zoë sang.</p>"
        "<p>Ann left.</p><pre>\n*** END OF THE PROJECT GUTENBERG EBOOK ***\nGive it away.</pre>",
        '<?xml version="1.0" encoding="latin1"?><p>Zoë sang.<p>Ann left.'.encode("latin1"),
    ],
)
def test_a_page_gives_all_of_its_own_text_and_no_other(tmp_path, page):
    assert texts(saved(tmp_path / "a.html", page)) == ["Zoë sang.", "Ann left."]


@pytest.mark.parametrize("name", ["a.html", "a.xml"])
def test_deep_nesting_is_read_or_refused(tmp_path, name):
    shallow, deep = (tei("<div>" * n + "Go" + "</div>" * n) for n in (240, 3000))
    assert texts(saved(tmp_path / name, shallow))[-1] == "Go"
    with pytest.raises(ValueError, match=f"{name}.*depth"):
        texts(saved(tmp_path / name, deep))


def test_elan_gives_aligned_speech_once(tmp_path):
    def tier(name, *values):
        marks = "<ANNOTATION><A><ANNOTATION_VALUE>{}</ANNOTATION_VALUE></A></ANNOTATION>"
        return f'<TIER TIER_ID="{name}">{"".join(map(marks.format, values))}</TIER>'

    tiers = [
        tier("A", "we mended ((laughs)) the (0.5) net"),
        tier("A words", "we", "mended", "the", "net"),
        tier("Übersetzung", "wir flickten das Netz"),
    ]
    content = f"<ANNOTATION_DOCUMENT>{''.join(tiers)}</ANNOTATION_DOCUMENT>"
    assert texts(saved(tmp_path / "a.eaf", content)) == ["we mended the net"]


def test_chat_says_that_words_were_not_heard(tmp_path):
    file = saved(tmp_path / "a.cha", "@Begin\n*CHI:\tI want xxx .\n@End\n")
    reader, remarks = Reader(language="en"), {}
    list(reader.pieces(reader.sources([file])[0][0], remarks))
    assert "xxx" in " ".join(remarks)
