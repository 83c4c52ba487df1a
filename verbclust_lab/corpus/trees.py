"""A sentence as a dependency tree with Universal Dependencies (UD) relations."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field

ROOT = -1
SUBJECTS = ("nsubj", "nsubj:pass")
NOMINALS = frozenset({"NOUN", "PROPN", "PRON", "NUM", "DET", "SYM"})
_PENN_INFLECTIONS = {
    "VB": "base",
    "VBD": "past",
    "VBG": "ing",
    "VBN": "participle",
    "VBP": "present",
    "VBZ": "present",
}


@dataclass(slots=True)
class Tree:
    """One sentence, held by column. A word is its position, counted from 0."""

    forms: Sequence[str]
    lemmas: Sequence[str]
    tags: Sequence[str]
    penn: Sequence[str]
    heads: list[int]
    relations: list[str]
    spaces: Sequence[bool]
    morphology: Sequence[Mapping[str, str]] = ()
    english: bool = True
    # A parser often ends a sentence at the closing quotation mark, before "he asked".
    previous_word: str = ""
    written: str = ""
    lemmatised: bool = True
    children: list[list[int]] = field(init=False)

    def __post_init__(self) -> None:
        self.index_children()

    def index_children(self) -> None:
        """List each word's dependents, left to right. Call it after changing ``heads``."""
        children: list[list[int]] = [[] for _ in self.heads]
        for word, head in enumerate(self.heads):
            if head != ROOT:
                children[head].append(word)
        self.children = children

    def lemma(self, word: int) -> str:
        return self.lemmas[word].lower()

    def feature(self, word: int, name: str) -> str:
        return self.morphology[word].get(name, "") if self.morphology else ""

    def child(self, word: int, relations: Container[str]) -> int | None:
        """Return the word's first dependent in one of the relations."""
        for child in self.children[word]:
            if self.relations[child] in relations:
                return child
        return None

    def first_word(self, word: int) -> int:
        """Return the first word of the phrase that this word heads, punctuation aside."""
        while True:
            for child in self.children[word]:
                if child < word and self.relations[child] != "punct":
                    word = child
                    break
            else:
                return word

    def inflection(self, word: int) -> str:
        """Name a verb's shape: past, present, finite, base, ing, participle, or "" if unknown."""
        if self.english and self.penn[word] in _PENN_INFLECTIONS:
            return _PENN_INFLECTIONS[self.penn[word]]
        shape, tense = self.feature(word, "VerbForm"), self.feature(word, "Tense")
        if shape in ("Ger", "Conv") or (shape == "Part" and tense == "Pres"):
            return "ing"
        if shape == "Part":
            return "participle"
        if shape == "Inf" or self.feature(word, "Mood") == "Imp":
            return "base"
        return {"Past": "past", "Pres": "present"}.get(tense, "finite" if shape == "Fin" else "")

    def text(self) -> str:
        if self.written:
            return self.written
        pairs = zip(self.forms, self.spaces, strict=True)
        return "".join(form + " " * space for form, space in pairs).strip()
