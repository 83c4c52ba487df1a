"""CoNLL-U (universaldependencies.org/format.html) to trees, with faults named by line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from conllu.parser import parse_dict_value

from verbclust_lab.corpus.trees import english, languages, schemes
from verbclust_lab.corpus.trees.nouns import wordnet_types
from verbclust_lab.corpus.trees.tree import ROOT, Tree

BATCH_LINES = 30_000
COLUMNS: tuple[str, ...] = (
    "ID",
    "FORM",
    "LEMMA",
    "UPOS",
    "XPOS",
    "FEATS",
    "HEAD",
    "DEPREL",
    "DEPS",
    "MISC",
)
_NEEDED = ("ID", "FORM", "UPOS", "HEAD", "DEPREL")
_LONGEST_SENTENCE = 10_000
# A multiword token ("don't") and an empty node stand beside the words of the tree.
_NOT_A_WORD = re.compile(r"(\d{1,5})([-.])(\d{1,5})")
_WORD_LINE = re.compile(
    r"[\d.-]+(\t[^\t]*){5}\t(\d+|_)\t[^\t]*\t|# ?(sent_id|newdoc|global\.columns)\b"
)
_DECLARATION = re.compile(r"\s*#\s*global\.columns\s*=(.*)")
# spaCy keeps a line break as a token, and writing it out breaks the token's own line.
_BROKEN_LINE = re.compile(r"\d+\t\s*")
_UD_FILE = re.compile(r"(?:^|[/\\])([a-z]{2,3})_[a-z0-9]+-s?ud-[^/\\]*$")
_FUNCTION_TAGS = ("ADP", "CCONJ", "DET", "PRON")


class Lines(NamedTuple):
    """Whole sentences of a file, not yet read."""

    file: str
    first_line: int
    lines: list[str]
    columns: tuple[str, ...] = COLUMNS  # as CoNLL-U Plus declared them, before these lines


@dataclass
class _Sentence:
    numbers: list[int] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)
    contractions: dict[int, tuple[int, str]] = field(default_factory=dict)
    unspaced: set[int] = field(default_factory=set)


def looks_like_treebank(lines: Iterable[str]) -> bool:
    return any(_WORD_LINE.match(line) for line in lines)


def batches(file: str, lines: Iterable[str]) -> Iterator[Lines]:
    """Cut a file at the ends of sentences into pieces for the workers."""
    held, columns, last = Lines(file, 1, []), COLUMNS, ""
    for number, line in enumerate(lines, 1):
        held.lines.append(line)
        if line.strip():
            last = line
            if "global.columns" in line and (declared := _DECLARATION.match(line)):
                columns = tuple(declared[1].upper().split())
        if len(held.lines) >= BATCH_LINES and (
            not (line.strip() or _BROKEN_LINE.fullmatch(last) or last.startswith("#"))
            or len(held.lines) > BATCH_LINES + _LONGEST_SENTENCE
        ):
            yield held
            held = Lines(file, number + 1, [], columns)
    if held.lines:
        yield held


def language_of(batch: Lines) -> str:
    """Judge by the name of a UD file, or else by the function words and the script."""
    if named := _UD_FILE.search(batch.file):
        return languages.code(named[1]) or languages.UNKNOWN
    rows = [row for sentence in _sentences(batch) for row in sentence.rows]
    closed = [row[1].lower() for row in rows if row[3] in _FUNCTION_TAGS]
    guess = languages.guess(closed, [row[1] for row in rows])
    if any(row[4] in ("VBD", "VBP", "VBZ") for row in rows) and not closed:
        return "en"
    if closed:
        known = sum(word in english.FUNCTION_WORDS for word in closed) > 0.6 * len(closed)
        # Czech "a" and German "in" are English words too.
        known = known and (guess == languages.UNKNOWN or len(set(closed)) > 3 or _nouns_known(rows))
    else:
        known = any(row[3] == "NOUN" for row in rows) and _nouns_known(rows)
    return "en" if known else guess


def _nouns_known(rows: list[list[str]]) -> bool:
    nouns = [(row[1] if row[2] == "_" else row[2]).lower() for row in rows if row[3] == "NOUN"]
    return sum(noun in wordnet_types() for noun in nouns) >= 0.8 * len(nouns)


def is_english(batch: Lines) -> bool:
    return language_of(batch) == "en"


def read_trees(batch: Lines, language: str | bool) -> list[Tree]:
    """Read the sentences, in UD's relations whether the file has those, SUD's or spaCy's."""
    if isinstance(language, bool):
        language = "en" if language else languages.UNKNOWN
    trees = [_tree(batch.file, sentence, language) for sentence in _sentences(batch)]
    schemes.to_universal(trees, batch.file)
    return trees


def _cells(line: str) -> list[str]:
    if "\t" not in line:
        return line.split()
    return [cell.strip() for cell in line.split("\t")] if " " in line else line.split("\t")


def _whole_lines(batch: Lines) -> Iterator[tuple[int, str]]:
    """Number the lines, and mend those that a whitespace token has broken."""
    start, identifier = 0, ""
    for number, line in enumerate(batch.lines, batch.first_line):
        stripped = line.strip()
        if identifier:
            if stripped:
                yield start, f"{identifier}\t_\t_\t{stripped}"
                identifier = ""
        elif stripped.isdecimal() and _BROKEN_LINE.fullmatch(line):
            start, identifier = number, stripped
        else:
            yield number, stripped
    if identifier:
        yield start, identifier
    yield batch.first_line + len(batch.lines), ""


def _sentences(batch: Lines) -> Iterator[_Sentence]:
    sentence, columns = _Sentence(), batch.columns
    for number, line in _whole_lines(batch):
        try:
            if not line:
                if sentence.rows:
                    yield sentence
                    sentence = _Sentence()
            elif not line.startswith("#"):
                _add_row(sentence, number, _row(line, columns))
            elif declared := _DECLARATION.match(line):
                columns = tuple(declared[1].upper().split())
                if missing := [name for name in _NEEDED if name not in columns]:
                    raise ValueError(f"the columns lack {', '.join(missing)}, so there is no tree")
            else:
                key, _, value = line[1:].partition("=")
                sentence.comments[key.strip()] = value.strip()
        except ValueError as fault:
            raise ValueError(f"{batch.file}, line {number}: {fault}.") from None


def _row(line: str, columns: tuple[str, ...]) -> list[str]:
    """Give the ten cells of CoNLL-U. Only tabs tell an extra column from a word with a space."""
    cells = _cells(line)
    if len(cells) != len(columns) and (len(cells) < len(columns) or "\t" not in line):
        raise ValueError(
            f"expected {len(columns)} columns separated by tabs, but found {len(cells)}"
        )
    if columns is COLUMNS:
        return cells[:10]
    named = dict(zip(columns, cells, strict=False))
    return [named.get(name, "_") for name in COLUMNS]


def _add_row(sentence: _Sentence, number: int, row: list[str]) -> None:
    expected = len(sentence.rows) + 1
    if row[0] == str(expected):
        if expected > _LONGEST_SENTENCE:
            raise ValueError(f"the sentence is past the limit of {_LONGEST_SENTENCE:,} words")
        sentence.numbers.append(number)
        sentence.rows.append(row)
        last = expected - 1
    elif beside := _NOT_A_WORD.fullmatch(row[0]):
        first, last = int(beside[1]) - 1, int(beside[3]) - 1
        if beside[2] == "." or last < first:
            return
        sentence.contractions[first] = (last, row[1])
    else:
        advice = ". Put a blank line between sentences" if row[0] == "1" else ""
        raise ValueError(f"expected the ID {expected}, but found {row[0][:20]!r}{advice}")
    if "SpaceAfter=No" in row[9]:
        sentence.unspaced.add(last)


@lru_cache(maxsize=10_000)
def morphology(column: str) -> Mapping[str, str]:
    return {name: value for name, value in (parse_dict_value(column) or {}).items() if value}


def _heads(file: str, sentence: _Sentence) -> list[int]:
    heads, size = [], len(sentence.rows)
    for word, (number, row) in enumerate(zip(sentence.numbers, sentence.rows, strict=True)):
        parent = row[6]
        if not parent.isdecimal() or len(parent) > 5 or int(parent) > size:
            raise ValueError(
                f"{file}, line {number}: the head {parent[:20]!r} is not 0 or a word of this "
                f"sentence (1 to {size}). The file needs dependency trees."
            )
        # spaCy makes a root its own head.
        heads.append(ROOT if int(parent) - 1 == word and row[7] == "ROOT" else int(parent) - 1)
    rooted = {ROOT}
    for word in range(size):
        path = set()
        while word not in rooted:
            if word in path:
                raise ValueError(f"{file}, line {sentence.numbers[word]}: the heads form a cycle.")
            path.add(word)
            word = heads[word]
        rooted |= path
    return heads


def _tree(file: str, sentence: _Sentence, language: str) -> Tree:
    _, forms, lemmas, tags, penn, features, _, labels, _, _ = zip(*sentence.rows, strict=True)
    heads, comments = _heads(file, sentence), sentence.comments
    return Tree(
        forms,
        [form if lemma in ("_", "") else lemma for form, lemma in zip(forms, lemmas, strict=True)],
        tags,
        penn,
        heads,
        [
            "root" if head == ROOT and label != "ROOT" else label
            for head, label in zip(heads, labels, strict=True)
        ],
        [word not in sentence.unspaced for word in range(len(forms))],
        [morphology(column) for column in features],
        language,
        written=comments.get("text", ""),
        lemmatised=any(lemma not in ("_", "") for lemma in lemmas),
        sent_id=comments.get("sent_id", ""),
        document=comments.get("newdoc id", comments.get("newdoc_id", comments.get("newdoc"))),
        metadata={key[6:]: value for key, value in comments.items() if key.startswith("meta::")},
        contractions={
            first: token for first, token in sentence.contractions.items() if token[0] < len(forms)
        },
    )
