"""Paragraphs of prose, grouped into the passages that are parsed and cached."""

from __future__ import annotations

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from verbclust_lab.corpus.batching import in_batches
from verbclust_lab.corpus.formats.files import CorpusFile
from verbclust_lab.corpus.parser.language import check_language, language_for
from verbclust_lab.corpus.parser.parsing import Parser, parse
from verbclust_lab.corpus.parser.pipelines import pipeline_trees
from verbclust_lab.corpus.trees.tree import Tree

PASSAGE_CHARACTERS = 200_000
# The parser's memory grows with the length of one paragraph.
PARAGRAPH_CHARACTERS = 20_000
# Sudachi, which cuts Japanese into words, takes at most 49,149 bytes at once.
PARAGRAPH_BYTES = 45_000
_DASH = re.compile(r"-{2,}|—")
_LIGATURE = re.compile("[\ufb00-\ufb06ſ]")
# Joiners stay, since they belong to the spelling of Persian and of Indic scripts.
_INVISIBLE = re.compile("[\u200b\u200e\u200f\u2060]")
# Old print, and OCR, have signs of their own for a word that goes on in the next line.
_OLD_HYPHEN = re.compile(r"[¬⸗](?=[ \t]*\n)")
_SOFT_HYPHEN = re.compile(r"(?<=\w)\xad(?:[ \t]*\n\s*|(?=[^\W\dA-Z]))")
_LINE_END_HYPHEN = re.compile(r"(?<![\w-])([^\W\d_]+)[-‐][ \t]*(?:\n[ \t]*|\s*\f\s*)([^\W\d_]+)")
_HYPHENATED = re.compile(r"(?<!\w)\w+-\w+")
_BREAK_IN_A_COMPOUND = re.compile(r"(?<=\w-)\n[ \t]*(?=\w)")


class Paragraph(NamedTuple):
    """No sentence runs on past its end. With no ``document``, it goes on with the one before."""

    text: str
    document: str | None = None
    metadata: Mapping[str, str] = {}
    blanked: bool = False  # words are missing from it, so its uses are only counted


class Passage(NamedTuple):
    paragraphs: list[Paragraph]
    language: str
    parser: Parser

    def trees(self) -> Iterator[Tree]:
        sentences = parse([paragraph.text for paragraph in self.paragraphs], *self.parser)
        trees = pipeline_trees(sentences, self.language, self.parser.model)
        # The cache has no paragraphs, so a sentence's own is found by counting signs.
        paragraphs, paragraph, signs_left = iter(self.paragraphs), Paragraph(""), 0
        for tokens, tree in zip(sentences, trees, strict=True):
            signs = _signs("".join(token[0] for token in tokens))
            if signs and signs_left <= 0:
                paragraph = next(paragraphs, paragraph)
                signs_left = _signs(paragraph.text)
                tree.document, tree.metadata = paragraph.document, dict(paragraph.metadata)
            signs_left -= signs
            tree.blanked = paragraph.blanked
            yield tree


def passages(file: CorpusFile, paragraphs: Iterable[Paragraph]) -> Iterator[Passage]:
    """Group a file's paragraphs, and refuse them if they are not in the model's language."""
    groups = in_batches(_tidied(paragraphs), size=PASSAGE_CHARACTERS, size_of=lambda p: len(p.text))
    for number, group in enumerate(groups):
        language = language_for(file.name, file.parser.model, file.language)
        if not (number or file.language):
            check_language(file.name, " ".join(paragraph.text for paragraph in group), language)
        yield Passage(group, language, file.parser)


def spaced(text: str) -> str:
    """Leave one space between words, and set dashes apart so that they end a word."""
    return " ".join(_DASH.sub(" — ", text).replace("_", "").split())


def unbroken(text: str) -> str:
    """Undo what a typesetter did: ligatures, the long s, and words broken at a line's end.

    A hyphen stays before a capital, in a longer compound, and where the text has it elsewhere.
    """
    text = _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _SOFT_HYPHEN.sub("", _OLD_HYPHEN.sub("-", _INVISIBLE.sub("", text)))
    if not re.search(r"[-‐][ \t]*[\n\f]", text):
        return text
    compounds = set(_HYPHENATED.findall(text.lower()))

    def joined(found: re.Match[str]) -> str:
        start, end = found.groups()
        keeps = f"{start}-{end}".lower() in compounds or (end.istitle() and not start.isupper())
        return start + "-" * keeps + end

    return _BREAK_IN_A_COMPOUND.sub("", _LINE_END_HYPHEN.sub(joined, text))


def _signs(text: str) -> int:
    return len("".join(text.split()))


def _tidied(paragraphs: Iterable[Paragraph]) -> Iterator[Paragraph]:
    """Cut long paragraphs, and name a document only where it opens."""
    opened = None
    for paragraph in paragraphs:
        about = paragraph.document, paragraph.metadata
        for text in _short_enough(spaced(paragraph.text)):
            yield Paragraph(text, *((None, {}) if about == opened else about), paragraph.blanked)
            opened = about


def _short_enough(whole: str) -> Iterator[str]:
    long = len(whole) > PARAGRAPH_CHARACTERS
    for text in textwrap.wrap(whole, PARAGRAPH_CHARACTERS) if long else [whole]:
        while len(encoded := text.encode()) > PARAGRAPH_BYTES:
            start = encoded[:PARAGRAPH_BYTES].decode(errors="ignore")
            cut = max(map(start.rfind, "。！？.!?")) + 1 or len(start)
            yield text[:cut]
            text = text[cut:].lstrip()
        if text:
            yield unicodedata.normalize("NFC", text)
