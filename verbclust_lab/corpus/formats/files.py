"""One file of a corpus, open for a format to read."""

import io
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import IO, Protocol

from verbclust_lab.corpus.parser.parsing import Parser
from verbclust_lab.corpus.trees.tree import Tree
from verbclust_lab.io.files.sources import MAX_BYTES, unless_damaged

# A longer line is read in pieces, so that a text with no line breaks is streamed like any other.
LONGEST_LINE = 500_000
_ADVICE = "Save it as UTF-8 text, or name its encoding, such as 'cp1252' or 'utf-16'."


class Piece(Protocol):
    """Some sentences of a file, small enough to send to another process."""

    @property
    def language(self) -> str: ...

    def trees(self) -> Iterable[Tree]: ...


class OtherFormat(ValueError):
    """The file only shares its ending with a corpus format. In a folder, it is skipped."""


@dataclass
class CorpusFile:
    """Read it once, by ``lines``, ``blocks``, ``text`` or ``content``."""

    name: str  # in full, for messages
    short_name: str  # from the folder or archive that was named
    stream: IO[bytes]
    parser: Parser
    encoding: str | None = None
    language: str | None = None  # as the user gave it
    # What the user should know of this file. The notes list the files after each remark.
    remarks: list[str] = field(default_factory=list)

    @cached_property
    def start(self) -> str:
        """The first block of text, which can be looked at before the file is read."""
        return next(self._blocks, "")

    def blocks(self) -> Iterator[str]:
        """Stream the text in runs of whole lines, with accents composed."""
        return chain([self.start], self._blocks)

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(map(io.StringIO, self.blocks()))

    def content(self) -> bytes:
        with unless_damaged(self.name):
            content = self.stream.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise ValueError(
                f"{self.name} is past the limit of {MAX_BYTES // 10**6} MB for one file of this "
                "format. Split it, or save it as plain text."
            )
        return content

    def text(self) -> str:
        return "".join(replace(self, stream=io.BytesIO(self.content())).blocks())

    @cached_property
    def _blocks(self) -> Iterator[str]:
        encoding, lines = self.encoding or "utf-8", 1
        try:
            text = io.TextIOWrapper(self.stream, encoding=encoding)
        except LookupError:
            raise ValueError(f"Unknown encoding {encoding!r}.") from None
        try:
            with unless_damaged(self.name):
                for block in _cut(text):
                    if "\0" in block:
                        line = lines + block.count("\n", 0, block.index("\0"))
                        raise ValueError(f"{self.name}, line {line}: a NUL is not text. {_ADVICE}")
                    lines += block.count("\n")
                    yield unicodedata.normalize("NFC", block.replace("\ufeff", ""))
        except UnicodeError as error:
            raise ValueError(f"{self.name} is not {encoding} text ({error}). {_ADVICE}") from None
        finally:
            # The wrapper would otherwise close the file under the progress bar.
            if not text.closed:
                text.detach()


def _cut(text: IO[str]) -> Iterator[str]:
    """End each block with a line. A line that is too long is cut after a sentence, or a word."""
    held = ""
    while block := held + text.read(LONGEST_LINE - len(held)):
        cut = len(block)
        if cut == LONGEST_LINE:
            ends = (block.rfind(end, cut // 2) + len(end) for end in (". ", "。", " "))
            cut = block.rfind("\n") + 1 or next((end for end in ends if end > cut // 2), cut)
        yield block[:cut]
        held = block[cut:]
