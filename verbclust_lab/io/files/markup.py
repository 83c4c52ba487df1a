"""XML in which users' text stays text."""

import re
from xml.etree import ElementTree

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_text(text: object) -> str:
    """Put the replacement character for any that XML cannot hold."""
    return _NOT_XML.sub("\ufffd", str(text))


def add(
    parent: ElementTree.Element, tag: str, text: str = "", /, **attributes: object
) -> ElementTree.Element:
    """Append an element. ``xml_id`` stands for xml:id, and an attribute of None is left out."""
    given = {k.replace("xml_", "xml:"): xml_text(v) for k, v in attributes.items() if v is not None}
    child = ElementTree.SubElement(parent, tag, given)
    child.text = xml_text(text) or None
    return child


def xml_bytes(root: ElementTree.Element) -> bytes:
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="UTF-8", xml_declaration=True)) + b"\n"
