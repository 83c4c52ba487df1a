"""XML read with no entity and no URL loaded, and the paragraphs under an element."""

import io
import re
from collections.abc import Callable, Container, Iterator
from html.entities import html5
from typing import Any

from lxml import etree

from verbclust_lab.corpus.formats.passages import unbroken

Element = Any
PARAGRAPH_END = "\u2029"
# In markup, a blank line ends no paragraph.
_LAYOUT = re.compile(r"\n[ \t\n]+")


def names(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


def xml(name: str, content: bytes, encoding: str | None = None) -> Element:
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.parse(io.BytesIO(content.lstrip()), parser).getroot()
    except (etree.XMLSyntaxError, OSError) as error:
        raise ValueError(f"{name} is not well-formed XML: {error}.") from None
    for entity in root.iter(etree.Entity):
        if f"{entity.name};" not in html5:
            raise ValueError(
                f"{name}, line {entity.getparent().sourceline}: the XML entity {entity.text[:40]} "
                "is not loaded. Write its text in its place."
            )
    return root


def tag(element: Element) -> str:
    """Give an element's name without its namespace."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def paragraphs(
    root: Element, blocks: Container[str], stand_in: Callable[[Element], str | None]
) -> Iterator[str]:
    """Give the text under an element, with a new paragraph where a block opens or closes.

    ``stand_in`` gives the text that takes the place of an element, or None to read the element.
    """

    def text_of(node: Element) -> str:
        if node.tag is etree.Entity:
            return html5[f"{node.name};"]
        if (instead := stand_in(node)) is not None:
            return instead
        edge = PARAGRAPH_END * (tag(node) in blocks)
        # lxml refuses a file that is nested deeply enough to exhaust the stack.
        inside = [text_of(child) + (child.tail or "") for child in node]
        return "".join([edge, node.text or "", *inside, edge])

    texts = filter(str.strip, text_of(root).split(PARAGRAPH_END))
    return (unbroken(_LAYOUT.sub("\n", text)) for text in texts)
