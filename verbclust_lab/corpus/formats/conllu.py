"""CoNLL-U (universaldependencies.org/format.html) and CoNLL-U Plus, cut into batches."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from verbclust_lab.corpus.batching import in_batches
from verbclust_lab.corpus.formats.conllu_lines import (
    COLUMNS,
    DECLARATION,
    LONGEST_SENTENCE,
    Words,
)
from verbclust_lab.corpus.formats.files import CorpusFile
from verbclust_lab.corpus.trees import english, languages
from verbclust_lab.corpus.trees.nouns import wordnet_types
from verbclust_lab.corpus.trees.tree import Tree

BATCH_CHARACTERS = 2_000_000
_LINES_IN_A_BATCH = 40_000
_SENTENCE_END = re.compile(r"^ *[^#\s].*\n(?:[^\S\n]*\n)+(?= *[#\d])", re.MULTILINE)
_WORD_LINE = re.compile(
    r"^([\d.-]+(\t[^\t\n]*){5}\t(\d+|_)\t[^\t\n]*\t|# ?(sent_id|newdoc|global\.columns)\b)", re.M
)
_CONLL_2009 = re.compile(r"^1(\t[^\t\n]+){5}(\t[^\t\n\d][^\t\n]*){2}\t\d+\t(\d+|_)(\t.+){4}", re.M)
_UD_FILE = re.compile(r"(?:^|[/\\])([a-z]{2,3})_[a-z0-9]+-s?ud-[^/\\]*$")
_FUNCTION_TAGS = ("ADP", "CCONJ", "DET", "PRON")
_CHARACTERS_TO_JUDGE = 100_000
# A line of CoNLL-U, after the number of the line that it was made from.
Numbered = tuple[int, str]


class Batch(NamedTuple):
    """Whole sentences of a file, not yet read."""

    file: str
    text: bytes  # as UTF-8, it passes to another process in less than half the time
    language: str = languages.UNKNOWN
    numbers: Sequence[int] = range(1, 2**40)  # of its lines in the file
    columns: tuple[str, ...] = COLUMNS  # as CoNLL-U Plus declared them, before these lines

    def trees(self) -> Iterator[Tree]:
        return Words(self.file, self.text, self.numbers, self.columns).trees(self.language)


def is_conllu(start: str) -> bool:
    return bool(_WORD_LINE.search(start))


def read(file: CorpusFile) -> Iterator[Batch]:
    if _CONLL_2009.search(file.start, 0, 2_000) and "global.columns" not in file.start:
        raise ValueError(f"{file.name} is CoNLL-2009, whose labels are not read. Give CoNLL-U.")
    return _in_their_language(file, _batches(file))


def rewritten(file: CorpusFile, sentences: Iterable[list[Numbered]]) -> Iterator[Batch]:
    """Make batches of another format's sentences, each rewritten as lines of CoNLL-U."""

    def batch(some: list[list[Numbered]]) -> Batch:
        numbers, lines = zip(*(line for lines in some for line in (*lines, (0, ""))), strict=True)
        return Batch(file.name, "\n".join(lines).encode(), numbers=numbers)

    groups = in_batches(sentences, size=_LINES_IN_A_BATCH, size_of=len)
    return _in_their_language(file, map(batch, groups))


def _batches(file: CorpusFile) -> Iterator[Batch]:
    first, columns = 1, COLUMNS
    for text in _whole_sentences(file.blocks()):
        yield Batch(file.name, text.encode(), numbers=range(first, 2**40), columns=columns)
        first += text.count("\n")
        for declared in DECLARATION.findall(text) if "global.columns" in text else ():
            columns = tuple(declared.upper().split())


def _whole_sentences(blocks: Iterable[str]) -> Iterator[str]:
    text = ""
    for block in blocks:
        text += block
        while end := _SENTENCE_END.search(text, BATCH_CHARACTERS):
            yield text[: end.end()]
            text = text[end.end() :]
        # With no end in sight, the reader of lines will name the fault.
        if len(text) > BATCH_CHARACTERS + 200 * LONGEST_SENTENCE:
            yield text
            text = ""
    if text:
        yield text


def _in_their_language(file: CorpusFile, batches: Iterator[Batch]) -> Iterator[Batch]:
    language = file.language or ""
    for number, batch in enumerate(batches):
        if not number:
            end = _SENTENCE_END.search(text := batch.text.decode(), _CHARACTERS_TO_JUDGE)
            start = text[: end and end.end()].encode()
            rows = Words(file.name, start, batch.numbers, batch.columns).rows()
            if rows and not any(row[1].strip("_") or row[2].strip("_") for row in rows):
                raise ValueError(
                    f"The words of {file.name} are withheld: every FORM is _. Some treebanks are "
                    "licensed without their text. Its README says how to put the words back."
                )
            if not language and (language := _language_of(file.name, rows)) != "en":
                named = "" if language == languages.UNKNOWN else f"{languages.name(language)}, "
                file.remarks.append(
                    f"Read as {named}not English, so without WordNet's types (if that is wrong, "
                    "name the language, such as 'en')"
                )
        yield batch._replace(language=language)


def _language_of(name: str, rows: list[tuple[str, ...]]) -> str:
    """Judge by the name of a UD file, or else by the function words and the script."""
    if named := _UD_FILE.search(name):
        return languages.code(named[1]) or languages.UNKNOWN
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


def _nouns_known(rows: list[tuple[str, ...]]) -> bool:
    nouns = [(row[1] if row[2] == "_" else row[2]).lower() for row in rows if row[3] == "NOUN"]
    return sum(noun in wordnet_types() for noun in nouns) >= 0.8 * len(nouns)
