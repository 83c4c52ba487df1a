"""The text of a PDF, without its running heads and page numbers."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from verbclust_lab.corpus.formats.files import CorpusFile
from verbclust_lab.corpus.formats.passages import Paragraph, unbroken

_EDGE_LINES = 2
_PAGES_WITH_A_HEAD = 3
_SHORT_LINE = 0.6


def read(file: CorpusFile) -> Iterator[Paragraph]:
    """A PDF has only lines. A short one before a capital is taken to end a paragraph."""
    pages = [[line.strip() for line in page.splitlines() if line.strip()] for page in _pages(file)]
    lines = list(_without_furniture(pages))
    if not lines:
        raise ValueError(
            f"{file.name} is a PDF with no text, such as a scan. Save the text by OCR."
        )
    if empty := sum(not page for page in pages):
        file.remarks.append(f"Found no text on {empty:,} of {len(pages):,} pages")
    short = _SHORT_LINE * sorted(map(len, lines))[int(0.9 * len(lines))]
    text = "".join(
        line + ("\n\n" if len(line) < short and not after[:1].islower() else "\n")
        for line, after in pairwise([*lines, ""])
    )
    return map(Paragraph, unbroken(text).split("\n\n"))


def _pages(file: CorpusFile) -> list[str]:
    from pypdf import PdfReader

    content = file.content()
    try:
        return [page.extract_text() for page in PdfReader(io.BytesIO(content)).pages]
    except Exception as error:  # A damaged file makes pypdf raise errors of any kind.
        raise ValueError(
            f"{file.name} is a PDF that cannot be read ({error}). Open it, and save the text."
        ) from None


def _without_furniture(pages: list[list[str]]) -> Iterator[str]:
    """Drop a line at the edge of a page if it is a number, or recurs there but for its numbers.

    In a long book a short sentence recurs by chance, so one must stand on a third of the pages.
    """
    edges = [
        {
            at: re.sub(r"[\d\W]", "", line) + "." * (line[-1] in '.!?"”’')
            for at, line in enumerate(page)
            if not _EDGE_LINES <= at < len(page) - _EDGE_LINES
        }
        for page in pages
    ]
    seen = Counter(words for edge in edges for words in set(edge.values()))
    least = max(min(_PAGES_WITH_A_HEAD, len(pages)), 2)
    running = {w for w, n in seen.items() if n >= max(least, w.endswith(".") * len(pages) / 3)}
    running.add("")  # a number alone
    for page, edge in zip(pages, edges, strict=True):
        yield from (line for at, line in enumerate(page) if edge.get(at) not in running)
