"""XML read with no entity and no URL loaded, and the paragraphs under an element."""

import io
import re
from collections.abc import Callable, Container, Iterator
from html.entities import html5
from typing import Any

from lxml import etree

from verbclust_lab.corpus.formats.passages import unbroken

Element = Any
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
    held: list[str] = []
    # Elements still to read, text that follows one, and None for the end of a paragraph.
    waiting: list[Element | str | None] = [None, root]
    while waiting:
        node = waiting.pop()
        if node is None:
            if (text := "".join(held)).strip():
                yield unbroken(_LAYOUT.sub("\n", text))
            held = []
        elif isinstance(node, str):
            held.append(node)
        elif node.tag is etree.Entity:
            held.append(html5[f"{node.name};"])
        elif (instead := stand_in(node)) is not None:
            held.append(instead)
        else:
            edge = [None] * (tag(node) in blocks)
            inside = [part for child in node for part in (child, child.tail or "")]
            waiting += reversed([*edge, node.text or "", *inside, *edge])
