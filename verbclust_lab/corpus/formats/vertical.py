"""Vertical files, as for CWB and Sketch Engine: a token a line, between tags such as <s>.

Their columns have no fixed order, so each is known by its values. A file with heads, known
labels and word classes keeps its trees. Of any other, the words are parsed.
"""

from __future__ import annotations

import html
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from statistics import fmean
from typing import NamedTuple

from verbclust_lab.corpus.formats import conllu
from verbclust_lab.corpus.formats.files import CorpusFile, Piece
from verbclust_lab.corpus.formats.passages import Paragraph
from verbclust_lab.corpus.trees import schemes

_TAG = re.compile(r"<(/?)([A-Za-z][\w.:-]*|[!?])([^\t]*)>")
_ATTRIBUTE = re.compile(r"""([\w.:-]+)\s*=\s*(["'])(.*?)\2""")
_DOCUMENTS = ("doc", "text", "file", "article")
_ENDING_A_SENTENCE = (*_DOCUMENTS, "s", "sentence", "p", "paragraph", "u", "head", "div")
# By how a tag of the Penn Treebank or of TreeTagger starts. The first that fits is taken.
_PENN = {
    "PROPN": ("NNP", "NP"),
    "NOUN": ("NN",),
    "VERB": ("VB", "VV", "VH"),
    "AUX": ("MD",),
    "PRON": ("PRP", "PP", "WP", "EX"),
    "DET": ("DT", "PDT", "WDT"),
    "ADJ": ("JJ",),
    "ADV": ("RB", "WRB"),
    "ADP": ("IN", "RP"),
    "PART": ("TO", "POS"),
    "CCONJ": ("CC",),
    "NUM": ("CD",),
    "PUNCT": ("SENT", *".,:;()`'\"-"),
}
_UNIVERSAL = {*_PENN, "INTJ", "SCONJ", "SYM", "X"}
_SENTENCES_TO_JUDGE = 200
_LONGEST_RUN = 3_000


class _Sentence(NamedTuple):
    rows: list[list[str]]
    numbers: list[int]
    glued: set[int]  # the words with no space after them
    document: str | None
    metadata: dict[str, str]


def read(file: CorpusFile) -> Iterator[Piece | Paragraph]:
    rest = _sentences(file)
    start = list(islice(rest, _SENTENCES_TO_JUDGE))
    sentences, columns = chain(start, rest), _columns([sentence.rows for sentence in start])
    labels = (_cell(row, columns.get("relation")) for sentence in start for row in sentence.rows)
    if "head" in columns and {"class", "penn"} & set(columns) and schemes.are_read(labels):
        return conllu.rewritten(file, _as_conllu(sentences, columns))
    file.remarks.append(
        "Parsed the words anew, having found no trees with word classes and known labels"
    )
    word = columns.get("word", 0)
    return (_paragraph(sentence, word) for sentence in sentences)


def _sentences(file: CorpusFile) -> Iterator[_Sentence]:
    held = _Sentence([], [], set(), None, {})
    # The attributes of the documents' tags that are open, from the outermost.
    around: dict[str, dict[str, str]] = {}
    # With no tab in sight, spaces part the cells, if the tokens have them throughout.
    separator = "\t" if "\t" in file.start or re.search(r"(?m)^\w+$", file.start) else None
    for number, line in enumerate(chain(file.lines(), [""]), 1):
        line = line.strip()
        tag = _TAG.fullmatch(line)
        name = tag[2].lower() if tag else ""
        if line and not tag:
            held.rows.append([cell.strip() for cell in html.unescape(line).split(separator)])
            held.numbers.append(number)
        elif name == "g":
            held.glued.add(len(held.rows) - 1)
        # A file with no tags is cut, once it has run long, where a stop stands alone.
        overrun = len(held.rows) > _LONGEST_RUN and held.rows[-1][0] in ".!?"
        if held.rows and (not line or name in _ENDING_A_SENTENCE or overrun):
            yield held
            held = _Sentence([], [], set(), held.document, held.metadata)
        if tag and name in _DOCUMENTS:
            around.pop(name, None)
            own = {key: html.unescape(value) for key, _, value in _ATTRIBUTE.findall(tag[3])}
            # A bare <text> inside a <doc id=...> is no further document.
            if not tag[1] and (own or not any("id" in outer for outer in around.values())):
                around[name] = own
                facts = {key: value for outer in around.values() for key, value in outer.items()}
                unnamed = f"{facts.pop('id', file.short_name)}: line {number}"
                held = held._replace(document=own.get("id", unnamed), metadata=facts)


def _paragraph(sentence: _Sentence, word: int) -> Paragraph:
    rows = enumerate(sentence.rows)
    text = "".join(_cell(row, word) + " " * (at not in sentence.glued) for at, row in rows)
    return Paragraph(text, sentence.document, sentence.metadata)


def _cell(row: list[str], column: int | None) -> str:
    return row[column] or "_" if column is not None and column < len(row) else "_"


def _columns(sentences: list[list[list[str]]]) -> dict[str, int]:
    """Give each role the first free column whose values suit it."""
    rows = [row for sentence in sentences for row in sentence]
    places = [str(at) for sentence in sentences for at in range(1, len(sentence) + 1)]
    free = {at: [_cell(row, at) for row in rows] for at in range(max(map(len, rows), default=0))}
    found: dict[str, int] = {}

    def take(role: str, suits: Callable[[list[str]], object]) -> list[str]:
        for at, cells in free.items():
            if suits(cells):
                found[role] = at
                return free.pop(at)
        return []

    take("id", places.__eq__)
    words = take("word", lambda cells: fmean(not re.search(r"\d", c) for c in cells) > 0.5)
    take("head", lambda cells: "0" in cells and all(re.fullmatch(r"[+-]?\d+", c) for c in cells))
    take("class", lambda cells: fmean(cell in _UNIVERSAL for cell in cells) > 0.9)
    take("relation", lambda cells: sum(c.lower() == "root" for c in cells) > len(sentences) / 2)
    take(
        "features",
        lambda cells: fmean("=" in c or c == "_" for c in cells) > 0.9 and _has_inflection(cells),
    )
    take("penn", lambda cells: fmean(_word_class(cell) != "X" for cell in cells) > 0.9)
    lower = [word.lower() for word in words]
    # Lemmas have fewer spellings than corrected or normalised forms do.
    free = dict(sorted(free.items(), key=lambda column: len({*column[1]})))
    take("lemma", lambda cells: cells not in (words, lower) and _alike(cells, lower))
    if "head" in found and any(_cell(row, found["head"])[0] in "+-" for row in rows):
        found["offset"] = found["head"]
    return found


def _has_inflection(cells: Sequence[str]) -> bool:
    return any(re.search(r"\b(Case|Mood|Number|Tense|VerbForm)=", cell) for cell in cells)


def _alike(lemmas: Sequence[str], words: Sequence[str]) -> bool:
    pairs = zip(lemmas, words, strict=False)
    return sum(a[:2].lower() == b[:2] for a, b in pairs) > len(words) / 2


def _word_class(penn: str) -> str:
    return next((name for name, starts in _PENN.items() if penn.startswith(starts)), "X")


def _as_conllu(
    sentences: Iterable[_Sentence], columns: dict[str, int]
) -> Iterator[list[conllu.Numbered]]:
    opened = None
    for sentence in sentences:
        lines = []
        if sentence.document != opened:
            opened, facts = sentence.document, sentence.metadata.items()
            comments = [f"newdoc id = {opened}", *(f"meta::{k} = {v}" for k, v in facts)]
            lines += [(sentence.numbers[0], f"# {comment}") for comment in comments]
        for at, (number, row) in enumerate(zip(sentence.numbers, sentence.rows, strict=True)):
            lines.append((number, _line(at, row, columns, at in sentence.glued)))
        yield lines


def _line(at: int, row: list[str], columns: dict[str, int], glued: bool) -> str:
    roles = ("word", "lemma", "class", "penn", "features", "head", "relation")
    word, lemma, kind, penn, features, head, relation = (_cell(row, columns.get(r)) for r in roles)
    if "offset" in columns and re.fullmatch(r"[+-]?[1-9]\d{0,4}", head):
        head = str(at + 1 + int(head))
    if "class" not in columns:
        kind = "AUX" if relation.startswith(("aux", "cop")) and penn != "TO" else _word_class(penn)
    # Sketch Engine's lempos ends in a letter for the word class, and its tags part VV from VB.
    lemma, penn = re.sub(r"(?<=\w)-[a-z]$", "", lemma), re.sub("^V[VH]", "VB", penn)
    note = "SpaceAfter=No" if glued else "_"
    return "\t".join([str(at + 1), word, lemma, kind, penn, features, head, relation, "_", note])
