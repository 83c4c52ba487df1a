"""Lines of CoNLL-U to trees, a column at a time, with faults named by line."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, repeat
from typing import Any

import numpy as np
import pyarrow as pa

from verbclust_lab.corpus.trees import schemes
from verbclust_lab.corpus.trees.languages import grammar
from verbclust_lab.corpus.trees.tree import ROOT, Tree, morphology
from verbclust_lab.uses.numbering import Coded

COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
LONGEST_SENTENCE = 10_000
DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
# spaCy keeps a line break as a token, and writing it out breaks the token's own line.
_BROKEN_LINE = re.compile(r"\d+\t\s*")
# So few trees stay in the processor's cache while they are read.
_TREES_AT_ONCE = 400
_TAB, _NEWLINE = b"\t\n"
_NEEDED = ("ID", "FORM", "UPOS", "HEAD", "DEPREL")
# A multiword token ("don't") and an empty node stand beside the words of the tree.
_NOT_A_WORD = re.compile(r"(\d{1,5})([-.])(\d{1,5})\t([^\t]*)(?:\t[^\t]*){7}\t([^\t]*)")
# Its first word, its end, and its lines that are no word.
_Sentence = tuple[int, int, list[str]]


class Words:
    """The lines of words, cut into cells without a loop, and the few other lines among them."""

    def __init__(
        self, file: str, content: bytes, numbers: Sequence[int], columns: tuple[str, ...]
    ) -> None:
        self._file, self._numbers = file, numbers
        if not (columns[:10] == COLUMNS and self._split(content)):
            self._split("\n".join(self._standard_lines(content.decode(), columns)).encode())

    def rows(self) -> list[tuple[str, ...]]:
        """Give each word's ID, FORM, LEMMA, UPOS and XPOS."""
        return list(zip(*map(_listed, [self._ids, *self._cells("FORM", "XPOS")]), strict=True))

    def trees(self, language: str) -> Iterator[Tree]:
        """Give the sentences, in UD's relations whatever scheme the file has."""
        sentences = list(self._sentences())
        heads, labels = self._heads([end - start for start, end, _ in sentences])
        seen = +Counter(dict(zip(labels.values, np.bincount(labels.codes).tolist(), strict=False)))
        trees = self._as_written(sentences, heads, _listed(labels), language)
        while some := list(islice(trees, _TREES_AT_ONCE)):
            schemes.to_universal(some, self._file, seen)
            yield from some

    def _as_written(
        self, sentences: list[_Sentence], heads: list[int], labels: list[str], language: str
    ) -> Iterator[Tree]:
        # A word's five cells mostly recur together, so they are found as one.
        form, lemma, tag, xpos, feats = self._cells("FORM", "FEATS")
        forms, lemmas, features = tuple(_listed(form)), _listed(lemma), _listed(feats, morphology)
        tags, penn = _listed(tag, sys.intern), _listed(xpos, sys.intern)
        notes = self._cell("MISC")
        spaces = _listed(notes, lambda cell: "SpaceAfter=No" not in cell)
        # A Czech passive has an adjective's lemma, and names its verb in a note.
        if "adjectival-passives" in grammar(language).traits:
            for at, verb in enumerate(_listed(notes, lambda cell: morphology(cell).get("LDeriv"))):
                if verb and tags[at] == "ADJ":
                    lemmas[at] = verb
        lacks_lemmas = {"_", ""}.intersection(lemma.values)
        for start, end, lines in sentences:
            own = slice(start, end)
            words = forms[own], lemmas[own], tags[own], penn[own]
            tree = Tree(*words, heads[own], labels[own], spaces[own], features[own], language)
            if lacks_lemmas and not lacks_lemmas.isdisjoint(tree.lemmas):
                tree.fill_lemmas()
            _describe(tree, lines)
            yield tree

    def _split(self, content: bytes) -> bool:
        """Find the cells. Return whether each line is as the standard has it."""
        self._bytes = b"".join([b"\n", content, b"\n\n"])
        signs = np.frombuffer(self._bytes, np.uint8)
        # Each cell lies between two of these.
        self._breaks = np.flatnonzero(signs - _TAB <= _NEWLINE - _TAB)
        ends = np.flatnonzero(signs[self._breaks] == _NEWLINE)
        starts, ends = ends[:-1], ends[1:]
        ids = self._between(starts, starts + 1)
        is_word = ids.map(_is_number).array(bool) & (ends - starts >= len(COLUMNS))
        self._lines, self._starts = np.flatnonzero(is_word), starts[is_word]
        others = self._between(starts[~is_word], ends[~is_word])
        self._ids, self._others = ids.take(self._lines), _listed(others)
        self._words_before = np.cumsum(is_word)[~is_word].tolist()
        odd = (line for line in others.values if line and line[0] != "#")
        return all(map(_NOT_A_WORD.match, odd)) and "global.columns" not in "".join(others.values)

    def _between(self, first: np.ndarray, last: np.ndarray) -> Coded:
        """Give the text from each of these breaks to its last.

        Arrow finds the distinct ones in place: they are every other stretch, and the rest are null.
        """
        edges = np.zeros(2 * len(first) + 1, dtype=np.int32)
        edges[1::2], edges[2::2] = self._breaks[first], self._breaks[last]
        buffers = map(pa.py_buffer, (edges, self._bytes, b"\xaa" * (len(edges) // 8 + 1)))
        found = pa.StringArray.from_buffers(len(edges) - 1, *buffers).dictionary_encode()
        # Arrow's own conversions would import pandas. Each stretch opens with its break.
        offsets, content = found.dictionary.buffers()[1:]
        text = str(content[: np.frombuffer(offsets, np.int32)[len(found.dictionary)]], "utf-8")
        cells = text[1:].split(text[0]) if text else []
        codes = np.frombuffer(found.indices.buffers()[1], np.int32, len(found))[1::2]
        return Coded(list(map(str.strip, cells, repeat(" "))) if " " in text else cells, codes)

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
        if not (_is_number(named["ID"]) or _NOT_A_WORD.match(row)):
            raise self._fault(at, f"expected the ID of a word, but found {named['ID'][:20]!r}")
        return row

    def _cells(self, first: str, last: str) -> list[Coded]:
        start, end = COLUMNS.index(first), COLUMNS.index(last) + 1
        cells, codes = self._between(self._starts + start, self._starts + end)
        return [Coded(cells[at :: end - start], codes) for at in range(end - start)]

    def _cell(self, name: str) -> Coded:
        return self._cells(name, name)[0]

    def _sentences(self) -> Iterator[_Sentence]:
        start, lines = 0, []
        for line, end in zip(self._others, self._words_before, strict=True):
            if line:
                lines.append(line)
            elif end > start:
                yield start, end, lines
                start, lines = end, []

    def _heads(self, sizes: list[int]) -> tuple[list[int], Coded]:
        """Check that the words make trees, and give their heads and their relations."""
        size = np.repeat(sizes, sizes).astype(int)
        first = np.repeat(np.cumsum(sizes) - sizes, sizes).astype(int)
        words = np.arange(len(first)) - first
        ids, heads = (cells.map(_word).array(int) for cells in (self._ids, self._cell("HEAD")))
        for at in np.flatnonzero(words == LONGEST_SENTENCE)[:1]:
            raise self._fault_in(
                at, f"the sentence is past the limit of {LONGEST_SENTENCE:,} words"
            )
        for at in np.flatnonzero(ids != words)[:1]:
            advice = ". Put a blank line between sentences" * (not ids[at])
            found = _listed(self._ids)[at][:20]
            raise self._fault_in(
                at, f"expected the ID {words[at] + 1}, but found {found!r}{advice}"
            )
        for at in np.flatnonzero(heads >= size)[:1]:
            found = _listed(self._cell("HEAD"))[at][:20]
            raise self._fault_in(
                at,
                f"the head {found!r} is not 0 or a word of this sentence "
                f"(1 to {size[at]}). The file needs dependency trees",
            )
        cells = self._cell("DEPREL")
        # spaCy makes a root its own head.
        capitals = cells.map("ROOT".__eq__).array(bool)
        heads[(heads == words) & capitals] = ROOT
        codes = np.where((heads == ROOT) & ~capitals, len(cells.values), cells.codes)
        labels = Coded([*cells.values, "root"], codes).map(sys.intern)
        # Each step doubles how far up every word looks. The last entry stands for above the root.
        above = np.append(np.where(heads == ROOT, ROOT, first + heads), ROOT)
        for _ in range(max(sizes, default=0).bit_length()):
            above = above.take(above)
        for at in np.flatnonzero(above != ROOT)[:1]:
            raise self._fault_in(at, "the heads form a cycle")
        return heads.tolist(), labels

    def _fault(self, line: int, fault: str) -> ValueError:
        return ValueError(f"{self._file}, line {self._numbers[line]}: {fault}.")

    def _fault_in(self, word: int, fault: str) -> ValueError:
        return self._fault(int(self._lines[word]), fault)


def _listed(cells: Coded, read: Callable[[str], Any] | None = None) -> list[Any]:
    """Give a whole column, reading each distinct cell once."""
    values = list(map(read, cells.values)) if read else cells.values
    return Coded(values, cells.codes).array(object).tolist()


def _is_number(cell: str) -> bool:
    return cell.isascii() and cell.isdecimal()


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
                tree.contractions[first] = (last, token[4].strip(" "))
                if "SpaceAfter=No" in token[5]:
                    tree.spaces = [*tree.spaces[:last], False, *tree.spaces[last + 1 :]]
