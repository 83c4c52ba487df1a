"""Lines of CoNLL-U to trees, a column at a time, with faults named by line."""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from verbclust_lab.corpus.trees import schemes
from verbclust_lab.corpus.trees.tree import ROOT, Tree, morphology

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
LONGEST_SENTENCE = 10_000
DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
# spaCy keeps a line break as a token, and writing it out breaks the token's own line.
_BROKEN_LINE = re.compile(r"\d+\t\s*")
# So few trees stay in the processor's cache while they are read.
_TREES_AT_ONCE = 100
_TAB, _NEWLINE, _SPACE = b"\t\n "
_NEEDED = ("ID", "FORM", "UPOS", "HEAD", "DEPREL")
# A multiword token ("don't") and an empty node stand beside the words of the tree.
_NOT_A_WORD = re.compile(r"(\d{1,5})([-.])(\d{1,5})\t([^\t]*)(?:\t[^\t]*){7}\t([^\t]*)")
# Its first word, its end, and its lines that are no word.
_Sentence = tuple[int, int, list[str]]


class Words:
    """The lines of words, cut into cells without a loop, and the few other lines among them."""

    def __init__(
        self, file: str, text: str, numbers: Sequence[int], columns: tuple[str, ...]
    ) -> None:
        self._file, self._numbers = file, numbers
        standard = columns[:10] == COLUMNS and "global.columns" not in text
        if not (standard and self._split(text)):
            self._split("\n".join(self._standard_lines(text, columns)))

    def rows(self) -> list[tuple[str, ...]]:
        """Give each word's ID, FORM, LEMMA, UPOS and XPOS."""
        return list(zip(*map(self._column, COLUMNS[:5]), strict=True))

    def trees(self, language: str) -> Iterator[Tree]:
        """Give the sentences, in UD's relations whatever scheme the file has."""
        sentences = list(self._sentences())
        heads, labels = self._heads([end - start for start, end, _ in sentences])
        trees, seen = self._as_written(sentences, heads, labels, language), Counter(labels)
        while some := list(islice(trees, _TREES_AT_ONCE)):
            schemes.to_universal(some, self._file, seen)
            yield from some

    def _as_written(
        self, sentences: list[_Sentence], heads: list[int], labels: list[str], language: str
    ) -> Iterator[Tree]:
        forms, lemmas = (tuple(self._column(name).tolist()) for name in ("FORM", "LEMMA"))
        tags, penn = (tuple(self._column(name, sys.intern).tolist()) for name in ("UPOS", "XPOS"))
        features = self._column("FEATS", morphology).tolist()
        joined = pc.match_substring(self._cells("MISC"), "SpaceAfter=No")
        spaces, lacks_lemmas = (
            pc.invert(joined).to_numpy(False).tolist(),
            {"_", ""}.intersection(lemmas),
        )
        for start, end, lines in sentences:
            own = slice(start, end)
            words = forms[own], lemmas[own], tags[own], penn[own]
            tree = Tree(*words, heads[own], labels[own], spaces[own], features[own], language)
            if lacks_lemmas and not lacks_lemmas.isdisjoint(tree.lemmas):
                tree.fill_lemmas()
            _describe(tree, lines)
            yield tree

    def _split(self, text: str) -> bool:
        """Find the cells. Return whether each line is as the standard has it."""
        self._bytes = f"\n{text}\n\n".encode()
        signs = np.frombuffer(self._bytes, np.uint8)
        # Each cell lies between two of these.
        self._breaks = np.flatnonzero((signs == _TAB) | (signs == _NEWLINE)).astype(np.int32)
        ends = np.flatnonzero(signs[self._breaks] == _NEWLINE)
        starts, ends = ends[:-1], ends[1:]
        numbered = pc.ascii_is_decimal(self._between(starts, starts + 1)).to_numpy(False)
        is_word = numbered & (ends - starts >= len(COLUMNS))
        self._lines, self._starts = np.flatnonzero(is_word), starts[is_word]
        self._others = self._between(starts[~is_word], ends[~is_word]).to_numpy(False).tolist()
        self._words_before = np.cumsum(is_word)[~is_word].tolist()
        tabs = self._breaks[signs[self._breaks] == _TAB]
        if (signs[tabs - 1] == _SPACE).any() or (signs[tabs + 1] == _SPACE).any():
            return False
        return all(not line or line[0] == "#" or _NOT_A_WORD.match(line) for line in self._others)

    def _between(self, first: np.ndarray, last: np.ndarray) -> pa.Array:
        """Give the text from each of these breaks to its last, by taking every other stretch."""
        edges = np.zeros(2 * len(first) + 1, dtype=np.int32)
        edges[1::2], edges[2::2] = self._breaks[first] + 1, self._breaks[last]
        buffers = pa.py_buffer(edges), pa.py_buffer(self._bytes)
        stretches = pa.StringArray.from_buffers(len(edges) - 1, *buffers)
        return stretches.take(np.arange(1, len(stretches), 2))

    def _standard_lines(self, text: str, columns: tuple[str, ...]) -> Iterator[str]:
        """Rewrite each line as the standard has it, so that every line keeps its number."""
        broken = ""
        for at, line in enumerate(text.split("\n")):
            stripped = line.strip()
            if broken or _BROKEN_LINE.fullmatch(line):
                whole = f"{broken}\t_\t_\t{stripped}" if broken and stripped else "#"
                stripped, broken = whole, (broken or stripped) * (whole == "#")
            if declared := DECLARATION.match(stripped):
                columns = tuple(declared[1].upper().split())
                if missing := [name for name in _NEEDED if name not in columns]:
                    raise self._fault(
                        at, f"the columns lack {', '.join(missing)}, so there is no tree"
                    )
            yield self._standard_row(at, stripped, columns) if stripped[:1] not in "#" else stripped

    def _standard_row(self, at: int, line: str, columns: tuple[str, ...]) -> str:
        # Only tabs tell an extra column from a word with a space.
        cells = list(map(str.strip, line.split("\t"))) if "\t" in line else line.split()
        if len(cells) != len(columns) and (len(cells) < len(columns) or "\t" not in line):
            found = f"expected {len(columns)} columns separated by tabs, but found {len(cells)}"
            raise self._fault(at, found)
        named = dict(zip(columns, cells, strict=False))
        row = "\t".join([named.get(name, "_") for name in COLUMNS])
        if not (named["ID"].isascii() and named["ID"].isdecimal() or _NOT_A_WORD.match(row)):
            raise self._fault(at, f"expected the ID of a word, but found {named['ID'][:20]!r}")
        return row

    def _cells(self, name: str) -> pa.Array:
        first = self._starts + COLUMNS.index(name)
        return self._between(first, first + 1)

    def _column(
        self, name: str, read: Callable[[str], Any] | None = None, kind: type = object
    ) -> np.ndarray:
        """Read each distinct cell once."""
        coded = self._cells(name).dictionary_encode()
        distinct = coded.dictionary.to_numpy(False)
        distinct = np.fromiter(map(read, distinct), kind) if read else distinct
        return distinct[coded.indices.to_numpy()]

    def _sentences(self) -> Iterator[_Sentence]:
        start, lines = 0, []
        for line, end in zip(self._others, self._words_before, strict=True):
            if line:
                lines.append(line)
            elif end > start:
                yield start, end, lines
                start, lines = end, []

    def _heads(self, sizes: list[int]) -> tuple[list[int], list[str]]:
        """Check that the words make trees, and give their heads and their relations."""
        size = np.repeat(sizes, sizes).astype(int)
        first = np.repeat(np.cumsum(sizes) - sizes, sizes).astype(int)
        words = np.arange(len(first)) - first
        ids, heads = (self._column(name, _word, int) for name in ("ID", "HEAD"))
        for at in np.flatnonzero(words == LONGEST_SENTENCE)[:1]:
            raise self._fault_in(
                at, f"the sentence is past the limit of {LONGEST_SENTENCE:,} words"
            )
        for at in np.flatnonzero(ids != words)[:1]:
            advice = ". Put a blank line between sentences" * (not ids[at])
            found = self._column("ID")[at][:20]
            raise self._fault_in(
                at, f"expected the ID {words[at] + 1}, but found {found!r}{advice}"
            )
        for at in np.flatnonzero(heads >= size)[:1]:
            raise self._fault_in(
                at,
                f"the head {self._column('HEAD')[at][:20]!r} is not 0 or a word of this sentence "
                f"(1 to {size[at]}). The file needs dependency trees",
            )
        labels = self._column("DEPREL", sys.intern)
        # spaCy makes a root its own head.
        capitals = pc.equal(self._cells("DEPREL"), "ROOT").to_numpy(False)
        heads[(heads == words) & capitals] = ROOT
        labels[(heads == ROOT) & ~capitals] = "root"
        # Each step doubles how far up every word looks. The last entry stands for above the root.
        above = np.append(np.where(heads == ROOT, ROOT, first + heads), ROOT)
        for _ in range(max(sizes, default=0).bit_length()):
            above = above[above]
        for at in np.flatnonzero(above != ROOT)[:1]:
            raise self._fault_in(at, "the heads form a cycle")
        return heads.tolist(), labels.tolist()

    def _fault(self, line: int, fault: str) -> ValueError:
        return ValueError(f"{self._file}, line {self._numbers[line]}: {fault}.")

    def _fault_in(self, word: int, fault: str) -> ValueError:
        return self._fault(int(self._lines[word]), fault)


def _word(cell: str) -> int:
    """Count from 0. A cell that is no number gives a word that no sentence has."""
    return int(cell) - 1 if cell.isdecimal() and len(cell) < 6 else LONGEST_SENTENCE


def _describe(tree: Tree, lines: list[str]) -> None:
    """Take in a sentence's comments and its multiword tokens."""
    for line in lines:
        if line[0] == "#":
            key, _, value = line[1:].partition("=")
            key, value = key.strip(), value.strip()
            if key == "text":
                tree.written = value
            elif key == "sent_id":
                tree.sent_id = value
            elif key in ("newdoc id", "newdoc_id", "newdoc"):
                tree.document = value or tree.document or ""
            elif key.startswith("meta::"):
                tree.metadata[key.removeprefix("meta::")] = value
        elif (token := _NOT_A_WORD.match(line)) and token[2] == "-":
            first, last = int(token[1]) - 1, int(token[3]) - 1
            if 0 <= first <= last < len(tree.forms):
                tree.contractions[first] = (last, token[4])
                if "SpaceAfter=No" in token[5]:
                    tree.spaces = [*tree.spaces[:last], False, *tree.spaces[last + 1 :]]
