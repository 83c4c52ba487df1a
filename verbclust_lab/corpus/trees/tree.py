"""A sentence as a dependency tree with Universal Dependencies (UD) relations."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from verbclust_lab.corpus.trees.languages import Grammar, grammar

ROOT = -1
SUBJECTS = ("nsubj", "nsubj:pass")
NOMINALS = frozenset({"NOUN", "PROPN", "PRON", "NUM", "DET", "SYM"})
AUXILIARIES = ("aux", "aux:pass", "cop")
_SUBORDINATE = ("ccomp", "xcomp", "csubj", "csubj:pass", "advcl", "acl", "acl:relcl")
CLAUSES = frozenset({"root", "conj", "parataxis", *_SUBORDINATE})
_LONGEST_GAP = 8
# Most words are leaves. They share this list, which is never changed.
_NO_CHILDREN: list[int] = []
_PENN_INFLECTIONS = {
    "VB": "base",
    "VBD": "past",
    "VBG": "ing",
    "VBN": "participle",
    "VBP": "present",
    "VBZ": "present",
}


@lru_cache(maxsize=10_000)
def morphology(cell: str) -> Mapping[str, str]:
    """Read features as CoNLL-U writes them: Case=Dat|Number=Sing."""
    pairs = (feature.partition("=") for feature in cell.split("|"))
    return {name: value for name, _, value in pairs if value not in ("", "_")}


@dataclass(slots=True)
class Tree:
    """One sentence, held by column. A word is its position from 0: its CoNLL-U ID less one."""

    forms: Sequence[str]
    lemmas: list[str]
    tags: list[str]
    penn: Sequence[str]
    heads: list[int]
    relations: list[str]
    spaces: Sequence[bool]
    morphology: list[Mapping[str, str]] = field(default_factory=list)
    language: str = "en"
    # A parser often ends a sentence at the closing quotation mark, before "he asked".
    previous_word: str = ""
    written: str = ""
    unlemmatised: int = 0  # verbs whose form stands in for a lemma
    blanked: bool = False  # words were taken out of it
    sent_id: str = ""
    # The id of the document that this sentence opens, which may be empty, or None if it opens none.
    document: str | None = None
    metadata: dict[str, str] = field(default_factory=dict)
    # A token that holds several words, such as "zum", by its first word: its last word and form.
    contractions: dict[int, tuple[int, str]] = field(default_factory=dict)
    parsed: bool = False  # by spaCy, and not read from a treebank
    english: bool = field(init=False)
    grammar: Grammar = field(init=False, repr=False)
    # Answers that many words of one sentence share.
    memo: dict[Any, Any] = field(init=False, repr=False, default_factory=dict)
    children: list[list[int]] = field(init=False)
    roots: list[int] = field(init=False)

    def __post_init__(self) -> None:
        self.english = self.language == "en"
        self.grammar = grammar(self.language)
        self.index_children()

    def index_children(self) -> None:
        """List each word's dependents, left to right. Call it after changing ``heads``."""
        children = [_NO_CHILDREN] * (len(self.heads) + 1)
        for word, head in enumerate(self.heads):
            if siblings := children[head]:
                siblings.append(word)
            else:
                children[head] = [word]
        # ROOT is -1, so the last list has taken the roots.
        self.children, self.roots = children, children.pop()

    def fill_lemmas(self) -> None:
        """Let a word's form stand in for a lemma that is missing."""
        for word, lemma in enumerate(self.lemmas):
            if lemma in ("_", ""):
                self.lemmas[word] = self.forms[word]
                self.unlemmatised += self.tags[word] == "VERB"

    def promote(self, word: int, relation: str, staying: Container[str]) -> None:
        """Put a word in the place of its head, which then hangs from it by ``relation``.

        The head's other dependents go to the word, but for those in the relations ``staying``.
        """
        head = self.heads[word]
        above = self.heads[head]
        self.heads[word], self.relations[word] = above, self.relations[head]
        self.heads[head], self.relations[head] = word, relation
        others = [child for child in self.children[head] if child != word]
        moving = [child for child in others if self.relations[child] not in staying]
        for child in moving:
            self.heads[child] = word
        self.children[head] = [child for child in others if self.relations[child] in staying]
        self.children[word] = sorted([*self.children[word], *moving, head])
        siblings = self.roots if above == ROOT else self.children[above]
        siblings[:] = sorted(word if child == head else child for child in siblings)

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

    def dependents(self, word: int, relation: str) -> list[int]:
        found, relations = [], self.relations
        for child in self.children[word]:
            if relations[child] == relation:
                found.append(child)
        return found

    def is_finite(self, word: int) -> bool:
        helping = (child for child in self.children[word] if self.relations[child] in AUXILIARIES)
        return any(self.feature(verb, "VerbForm") == "Fin" for verb in (word, *helping))

    def first_word(self, word: int) -> int:
        """Return the first word of the phrase that this word heads, punctuation aside."""
        while True:
            for child in self.children[word]:
                if child < word and self.relations[child] != "punct":
                    word = child
                    break
            else:
                return word

    def is_set_off(self, verb: int, word: int) -> bool:
        """Tell whether a phrase follows the verb's first comma, which thus ends no parenthesis."""
        start = self.first_word(word)
        return self.forms[start - 1] == "," and self.forms[verb:start].count(",") == 1

    def inflection(self, word: int) -> str:
        """Name a verb's shape: past, present, finite, base, ing, participle, or "" if unknown."""
        if self.english and (shape := _PENN_INFLECTIONS.get(self.penn[word])):
            return shape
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
        words = zip(*self._tokens(), strict=True)
        return "".join(
            [form + " " if space else form for form, space in words if form is not None]
        ).strip()

    def spans(self) -> list[tuple[int, int]]:
        """Locate each word in ``text()``. One that the text lacks gets an empty span."""
        find, at, reach = self.text().find, 0, _LONGEST_GAP
        spans: list[tuple[int, int]] = []
        for form in self._tokens()[0]:
            if form is None:
                spans.append(spans[-1])
            # The bound keeps a word that the text spells otherwise from matching far ahead.
            elif (start := find(form, at, at + reach + (size := len(form)))) < 0:
                spans.append((at, at))
                reach += size + 1
            else:
                at, reach = start + size, _LONGEST_GAP
                spans.append((start, at))
        for first, (last, form) in self.contractions.items():
            start, end = spans[first]
            if start < end and "".join(self.forms[first : last + 1]) == form:
                for word in range(first, last + 1):
                    spans[word] = (start, start := start + len(self.forms[word]))
        return spans

    def _tokens(self) -> tuple[Sequence[str | None], Sequence[bool]]:
        """Give the forms and spaces as written. A contraction's later words have the form None."""
        if not self.contractions:
            return self.forms, self.spaces
        forms: list[str | None] = list(self.forms)
        spaces = list(self.spaces)
        for first, (last, form) in self.contractions.items():
            forms[first : last + 1] = [form] + [None] * (last - first)
            spaces[first] = spaces[last]
        return forms, spaces
