"""CoNLL-U (universaldependencies.org/format.html) to trees, with faults named by line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from conllu.parser import parse_dict_value

from verbclust_lab.corpus import english
from verbclust_lab.corpus.languages import UNKNOWN
from verbclust_lab.corpus.nouns import wordnet_types
from verbclust_lab.corpus.spacy_labels import SPACY_LABELS, to_universal
from verbclust_lab.corpus.trees import ROOT, Tree

BATCH_LINES = 30_000
_LONGEST_SENTENCE = 10_000
# A multiword token ("don't") and an empty node stand beside the words of the tree.
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")
_WORD_LINE = re.compile(
    r"[\d.-]+(\t[^\t]*){5}\t(\d+|_)\t[^\t]*\t|# ?(sent_id|newdoc|global\.columns)\b"
)
_SUBTYPES = {
    "acl:relcl": "acl:relcl",
    "aux:pass": "aux:pass",
    "compound:lvc": "obj",
    "compound:prt": "compound:prt",
    "csubj:pass": "csubj:pass",
    "expl:pass": "expl:pass",
    "expl:pv": "expl:pv",
    "nmod:poss": "nmod:poss",
    "nsubj:outer": "dislocated",
    "nsubj:pass": "nsubj:pass",
    "obl:agent": "obl:agent",
}


class Lines(NamedTuple):
    """Whole sentences of a file, not yet read."""

    file: str
    first_line: int
    lines: list[str]


def looks_like_treebank(lines: Iterable[str]) -> bool:
    return any(_WORD_LINE.match(line) for line in lines)


def batches(file: str, lines: Iterable[str]) -> Iterator[Lines]:
    """Cut a file at the ends of sentences into pieces for the workers."""
    held = Lines(file, 1, [])
    for number, line in enumerate(lines, 1):
        held.lines.append(line)
        if len(held.lines) >= BATCH_LINES and (
            not line.strip() or len(held.lines) > BATCH_LINES + _LONGEST_SENTENCE
        ):
            yield held
            held = Lines(file, number + 1, [])
    if held.lines:
        yield held


def _cells(line: str) -> list[str]:
    if "\t" not in line:
        return line.split()
    return [cell.strip() for cell in line.strip().split("\t")] if " " in line else line.split("\t")


def is_english(batch: Lines) -> bool:
    """Judge by the function words or, in a text too short to have any, by the tags and nouns."""
    rows = [row for line in batch.lines if len(row := _cells(line)) == 10]
    closed = [row[1].lower() for row in rows if row[3] in ("ADP", "CCONJ", "DET", "PRON")]
    if closed:
        return sum(word in english.FUNCTION_WORDS for word in closed) > 0.6 * len(closed)
    nouns = [row[2].lower() for row in rows if row[3] == "NOUN"]
    known = sum(noun in wordnet_types() for noun in nouns)
    return known > 0.8 * len(nouns) or any(row[4] in ("VBD", "VBP", "VBZ") for row in rows)


def language_of(batch: Lines) -> str:
    return "en" if is_english(batch) else UNKNOWN


def read_trees(batch: Lines, language: str | bool) -> list[Tree]:
    """Read the sentences, in UD's relations whether the file has those or spaCy's."""
    if isinstance(language, bool):
        language = "en" if language else UNKNOWN
    trees = [_tree(batch.file, *sentence, language) for sentence in _sentences(batch)]
    if any(not SPACY_LABELS.isdisjoint(tree.relations) for tree in trees):
        for tree in trees:
            to_universal(tree)
    for tree in trees:
        for word, head in enumerate(tree.heads):
            # Version 1 of UD has no obl.
            if tree.relations[word] == "nmod" and head != ROOT and tree.tags[head] == "VERB":
                tree.relations[word] = "obl"
    return trees


def _sentences(batch: Lines) -> Iterator[tuple[list[int], list[list[str]], dict[str, str]]]:
    numbers: list[int] = []
    rows: list[list[str]] = []
    text: dict[str, str] = {}
    for number, padded in enumerate([*batch.lines, ""], batch.first_line):
        line = padded.strip()
        if not line:
            if rows:
                yield numbers, rows, text
                numbers, rows, text = [], [], {}
        elif line.startswith("#"):
            key, _, value = line[1:].partition("=")
            text[key.strip()] = value.strip()
        else:
            row = _cells(line)
            if len(row) != 10:
                fault = f"expected 10 columns separated by tabs, but found {len(row)}"
            elif _NOT_A_WORD.fullmatch(row[0]):
                continue
            elif row[0] != str(len(rows) + 1):
                fault = f"expected the ID {len(rows) + 1}, but found {row[0][:20]!r}"
                fault += ". Put a blank line between sentences" if row[0] == "1" else ""
            elif len(rows) == _LONGEST_SENTENCE:
                fault = f"the sentence is past the limit of {_LONGEST_SENTENCE:,} words"
            else:
                numbers.append(number)
                rows.append(row)
                continue
            raise ValueError(f"{batch.file}, line {number}: {fault}.")


@lru_cache(maxsize=10_000)
def _morphology(column: str) -> Mapping[str, str]:
    return {name: value for name, value in (parse_dict_value(column) or {}).items() if value}


def _tree(
    file: str, numbers: list[int], rows: list[list[str]], text: dict[str, str], language: str
) -> Tree:
    _, forms, lemmas, tags, penn, features, parents, labels, _, notes = zip(*rows, strict=True)
    for number, parent in zip(numbers, parents, strict=True):
        if not parent.isdecimal() or len(parent) > 5 or int(parent) > len(rows):
            raise ValueError(
                f"{file}, line {number}: the head {parent[:20]!r} is not 0 or a word of this "
                f"sentence (1 to {len(rows)}). The file needs dependency trees."
            )
    heads = [int(parent) - 1 for parent in parents]
    relations = [_SUBTYPES.get(label) or label.partition(":")[0] for label in labels]
    for word, head in enumerate(heads):
        # spaCy makes a root its own head.
        if head == ROOT or (head == word and labels[word] == "ROOT"):
            heads[word], relations[word] = ROOT, "ROOT" if labels[word] == "ROOT" else "root"
    rooted = {ROOT}
    for word in range(len(heads)):
        path = set()
        while word not in rooted:
            if word in path:
                raise ValueError(f"{file}, line {numbers[word]}: the heads form a cycle.")
            path.add(word)
            word = heads[word]
        rooted |= path
    return Tree(
        forms,
        [form if lemma in ("_", "") else lemma for form, lemma in zip(forms, lemmas, strict=True)],
        tags,
        penn,
        heads,
        relations,
        ["SpaceAfter=No" not in note for note in notes],
        [_morphology(column) for column in features],
        language,
        written=text.get("text", ""),
        sent_id=text.get("sent_id", ""),
        document=text.get("newdoc id", text.get("newdoc")),
        metadata={key[6:]: value for key, value in text.items() if key.startswith("meta::")},
        lemmatised=any(lemma not in ("_", "") for lemma in lemmas),
    )
