"""A Word document (.docx): its paragraphs and tables, with tracked changes accepted."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace

from verbclust_lab.corpus.formats import markup
from verbclust_lab.corpus.formats.files import CorpusFile
from verbclust_lab.corpus.formats.markup import Element, tag
from verbclust_lab.corpus.formats.passages import Paragraph
from verbclust_lab.io.files.sources import UNREADABLE

_SIGNS = {"br": "\n", "cr": "\n", "tab": " ", "noBreakHyphen": "-"}
# Text that was deleted or moved away.
_NOT_THE_TEXT = ("del", "moveFrom")


def read(file: CorpusFile) -> Iterator[Paragraph]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.content())) as archive:
            content = replace(file, stream=archive.open("word/document.xml")).content()
    except (KeyError, *UNREADABLE):
        raise ValueError(
            f"{file.name} is no Word document, or is damaged or has a password. Open it, and save "
            "its text as .txt."
        ) from None
    return map(Paragraph, markup.paragraphs(markup.xml(file.name, content), ("p",), _stand_in))


def _stand_in(element: Element) -> str | None:
    name = tag(element)
    if name == "r":
        # Only a run's children hold text. Space between them is the XML's layout.
        return "".join(
            child.text or "" if tag(child) == "t" else _SIGNS.get(tag(child), "")
            for child in element
        )
    return "" if name in _NOT_THE_TEXT else None
