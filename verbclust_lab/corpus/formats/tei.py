"""TEI (tei-c.org): the body of each text is read, and its header gives the metadata."""

import re
from collections.abc import Iterator
from itertools import pairwise

from verbclust_lab.corpus.formats import markup
from verbclust_lab.corpus.formats.files import CorpusFile, OtherFormat
from verbclust_lab.corpus.formats.markup import Element, tag
from verbclust_lab.corpus.formats.passages import Paragraph

_TEXTS = ("TEI", "TEI.2")
_BLOCKS = markup.names(
    "ab argument bibl byline cell closer dateline div div1 div2 div3 epigraph head item label lg "
    "opener p s salute signed sp stage trailer u"
)
# An editor's words, a page's furniture, and what the author struck out.
_NOT_THE_TEXT = markup.names(
    "castList del desc figDesc figure formula fs fw gap index interp listPerson metamark note "
    "spanGrp speaker surplus teiHeader wit"
)
# These stand between two words.
_SILENCES = markup.names("incident kinesic pause space vocal")
# Of the readings in a <choice> or an <app>, the parser is given the first, but these come last.
_SECOND_BEST = ("abbr", "orig", "rdg", "rdgGrp", "sic")
_DATES = (
    ".//{*}bibl[@type='firstEdition']",
    ".//{*}creation",
    ".//{*}sourceDesc//{*}date",
    ".//{*}publicationStmt/{*}date",
)


def read(file: CorpusFile) -> Iterator[Paragraph]:
    root = markup.xml(file.name, file.content(), file.encoding)
    texts = list(root.iter(*(f"{{*}}{name}" for name in _TEXTS)))
    if not any(text.find(".//{*}body") is not None for text in texts):
        raise OtherFormat(
            f"{file.name} is XML, but not TEI with a <body>: it opens with <{tag(root)[:40]}>. "
            "Save its text alone as .txt. If it is a web page, pass format='html'."
        )
    for number, text in enumerate(texts, 1):
        name = text.get("{http://www.w3.org/XML/1998/namespace}id", f"{file.short_name} {number}")
        document, metadata = name if len(texts) > 1 else None, _metadata(text)
        for body in text.iter("{*}body"):
            # A letter inside a novel has a body of its own, which the novel's takes in.
            if next(body.iterancestors("{*}body"), None) is None:
                _mark_breaks(body)
                for paragraph in markup.paragraphs(body, _BLOCKS, _stand_in):
                    yield Paragraph(re.sub(r"-?\s*\0\s*", "", paragraph), document, metadata)


def _mark_breaks(body: Element) -> None:
    """Part lines of verse, and words that are elements with no space between them."""
    for line in body.iter("{*}l"):
        line.tail = f" {line.tail or ''}"
    for before, word in pairwise(body.iter("{*}w", "{*}pc")):
        joined = word.get("join") in ("left", "both") or before.get("join") in ("right", "both")
        if tag(word) == "w" and not joined:
            word.text = f" {word.text or ''}"


def _stand_in(element: Element) -> str | None:
    name = tag(element)
    if name in ("lb", "pb", "cb"):
        # A NUL, which XML cannot hold, marks a break inside a word.
        return "\0" if element.get("break") == "no" else "\n" * (name == "lb")
    if name in _SILENCES:
        return " "
    readings = element.getparent()
    unchosen = tag(readings) in ("app", "choice", "rdgGrp") and element is not _chosen(readings)
    anchor = element.get("type") == "noteAnchor"
    return "" if unchosen or anchor or name in _NOT_THE_TEXT else None


def _chosen(choice: Element) -> Element:
    ranked = sorted(filter(tag, choice), key=lambda reading: tag(reading) in _SECOND_BEST)
    return next((reading for reading in ranked if tag(reading) not in _NOT_THE_TEXT), None)


def _metadata(text: Element) -> dict[str, str]:
    header = text.find("{*}teiHeader")
    if header is None:
        return {}
    found = {
        name: _words(header.find(f".//{{*}}titleStmt/{{*}}{name}")) for name in ("title", "author")
    }
    dates = (header.find(path) for path in _DATES)
    written = (f"{d.get('when', '')} {_dated(d)}" for d in dates if d is not None)
    found["year"] = next((year[0] for d in written if (year := re.search(r"\b\d{4}\b", d))), "")
    found["keywords"] = "; ".join(map(_words, header.iterfind(".//{*}keywords//{*}term")))
    # ELTeC gives the author's gender, the period and the like in this way.
    found |= {tag(fact): fact.get("key") for fact in header.iterfind(".//{*}textDesc/*[@key]")}
    return {name: value for name, value in found.items() if value}


def _dated(source: Element) -> str:
    date = source.find(".//{*}date")
    return _words(source) if date is None else f"{date.get('when', '')} {_words(date)}"


def _words(element: Element | None) -> str:
    return "" if element is None else " ".join(" ".join(element.itertext()).split())
