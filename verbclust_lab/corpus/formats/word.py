"""A Word document (.docx): the paragraphs and tables that it shows, with changes accepted."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from verbclust_lab.corpus.formats import markup
from verbclust_lab.corpus.formats.files import CorpusFile
from verbclust_lab.corpus.formats.markup import Element, tag
from verbclust_lab.corpus.formats.passages import Paragraph
from verbclust_lab.io.files.sources import UNREADABLE

_SIGNS = {"br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}
# Text that was deleted or moved away.
_NOT_THE_TEXT = ("del", "moveFrom")
# The styles of what Word generates from the text. They have these names in every language.
_LISTING = re.compile(r"(toc|contents|index) (\d+|heading)|table of figures", re.IGNORECASE)


def read(file: CorpusFile) -> Iterator[Paragraph]:
    def part(name: str) -> Element:
        return markup.xml(file.name, replace(file, stream=archive.open(name)).content())

    try:
        with zipfile.ZipFile(io.BytesIO(file.content())) as archive:
            document = part("word/document.xml")
            styles = part("word/styles.xml") if "word/styles.xml" in archive.namelist() else ()
    except (KeyError, *UNREADABLE):
        raise ValueError(
            f"{file.name} is no Word document, or is damaged or has a password. Open it, and save "
            "its text as .txt."
        ) from None
    unread = {
        _attribute(style, "styleId")
        for style in styles
        if _is_hidden(style) or _LISTING.fullmatch(_setting(style, "name"))
    }
    return map(Paragraph, markup.paragraphs(document, ("p",), partial(_stand_in, unread - {""})))


def _stand_in(unread: set[str], element: Element) -> str | None:
    name = tag(element)
    if name in _NOT_THE_TEXT or (name == "p" and _setting(element, "pPr/pStyle") in unread):
        return ""
    if name != "r":
        return None
    if _is_hidden(element) or _setting(element, "rPr/rStyle") in unread:
        return ""
    # Only a run's children hold text. Space between them is the XML's layout.
    return "".join(
        child.text or "" if tag(child) == "t" else _SIGNS.get(tag(child), "") for child in element
    )


def _is_hidden(run_or_style: Element) -> bool:
    return _setting(run_or_style, "rPr/vanish") not in ("", "0", "false", "off")


def _setting(element: Element, path: str) -> str:
    """Give a setting's value: "" if it is absent, and "on" if it is only named."""
    found = element.find(path, {"": "*"})
    return "" if found is None else _attribute(found, "val") or "on"


def _attribute(element: Element, name: str) -> str:
    return next((value for key, value in element.items() if key.endswith("}" + name)), "")
