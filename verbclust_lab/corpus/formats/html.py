"""A web page: its running text, without scripts, menus and forms."""

import io
import re
from collections.abc import Iterator

from lxml import etree

from verbclust_lab.corpus.formats import markup
from verbclust_lab.corpus.formats.files import CorpusFile
from verbclust_lab.corpus.formats.markup import Element
from verbclust_lab.corpus.formats.passages import Paragraph
from verbclust_lab.corpus.formats.text import without_gutenberg
from verbclust_lab.io.files.sources import File

_BLOCKS = markup.names(
    "address article aside blockquote caption center dd details div dt figcaption form h1 h2 h3 "
    "h4 h5 h6 header hr li main p pre section summary td th"
)
_NOT_THE_TEXT = markup.names(
    "button del footer head iframe label math nav noscript rt script select style svg template "
    "textarea title"
)
# Project Gutenberg's header and licence, its notes, and its marks of pages.
_FURNITURE = markup.names("fnanchor footnote footnotes pagenum pg-boilerplate sidenote")
_CHARSET = re.compile(rb"<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*[\"']?([\w-]+)", re.I)
# As in a browser, these names mean Windows' encoding, which adds dashes and curly quotes.
_WESTERN = re.compile(r"(?i)^(iso-?8859-1|latin-?1|(us-)?ascii)$")
_UNSHOWN = re.compile(r"display\s*:\s*none")
# The parser would drop what follows this, such as further pages that were saved in the file.
_PAGE_END = re.compile(r"</html\s*>", re.IGNORECASE)


def read(file: CorpusFile) -> Iterator[Paragraph]:
    content = file.content()
    declared = _CHARSET.search(content, 0, 4_096)
    encoding = _WESTERN.sub("cp1252", declared[1].decode()) if declared else None
    text = _PAGE_END.sub("", File(file.name, content).text(file.encoding or encoding))
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(text.encode(), parser) if text.strip() else None
    for fault in parser.error_log.filter_from_fatals():
        raise ValueError(
            f"{file.name}, line {fault.line}: the HTML cannot be read ({fault.message})."
        )
    if root is not None:
        title = " ".join(root.findtext("head/title", "").split())
        parts = root.xpath("//main[not(ancestor::main)]") or [root]
        blocks = (block for part in parts for block in markup.paragraphs(part, _BLOCKS, _stand_in))
        text = "\n\n".join(blocks)
        for paragraph in "".join(without_gutenberg(file, text, io.StringIO(text))).split("\n\n"):
            yield Paragraph(paragraph, metadata={"title": title} if title else {})


def _stand_in(element: Element) -> str | None:
    if element.tag == "br":
        before = element.getprevious()
        second = before is not None and before.tag == "br" and not (before.tail or "").strip()
        return markup.PARAGRAPH_END if second else "\n"
    hidden = "hidden" in element.attrib or _UNSHOWN.search(element.get("style", ""))
    frame = element.get("role") == "navigation" or _FURNITURE & {*element.get("class", "").split()}
    note_mark = element.tag == "sup" and element.find(".//a") is not None
    return "" if hidden or frame or note_mark or element.tag in _NOT_THE_TEXT else None
