"""The adposition and the case that mark a noun phrase, in languages other than English."""

from typing import NamedTuple

from verbclust_lab.corpus.trees.morphemes import noun_and_particles
from verbclust_lab.corpus.trees.pronouns import spelling
from verbclust_lab.corpus.trees.tree import Tree

_AGREEING = ("det", "amod", "nummod", "case")
_PHRASE_PARTS = ("flat", "conj", "appos")


class Flag(NamedTuple):
    adposition: str
    case: str

    def __str__(self) -> str:
        return "+".join(filter(None, self))


def flag(tree: Tree, noun: int) -> Flag:
    adposition, case = _adposition(tree, noun), _case(tree, noun)
    return Flag(adposition, _governed(tree, adposition, case) if adposition else case)


def _governed(tree: Tree, adposition: str, case: str) -> str:
    """Keep a case after an adposition only where the language's nouns show it.

    Italian "da lui" is tagged accusative, and Swedish "på färjan" nominative, but neither
    preposition contrasts one case with another.
    """
    traits = tree.grammar.traits
    if "plain-adpositions" in traits or ("doubtful-case" in traits and not _nouns_inflect(tree)):
        return ""
    case = "" if case == "Nom" or "," in case else case
    only = tree.grammar.governs.get(adposition, case)
    # A treebank is believed, and a tagger is not. German "als" governs no case.
    return only if tree.parsed or not only else case or only


def _nouns_inflect(tree: Tree) -> bool:
    return any(tag in ("NOUN", "PROPN") and _case(tree, word) for word, tag in enumerate(tree.tags))


def _adposition(tree: Tree, noun: int) -> str:
    """Join the phrase's prepositions and postpositions, without its topic and focus particles."""
    grammar = tree.grammar
    # A phrase hangs from its first word, but Korean and Japanese put its particle on the last.
    last = noun
    while "marks-last-word" in grammar.traits and (
        later := [c for c in tree.children[last] if c > last and tree.relations[c] in _PHRASE_PARTS]
    ):
        last = later[-1]
    words = noun_and_particles(tree, last)[1]
    marked = last if words or tree.child(last, ("case",)) is not None else noun
    for child in tree.children[marked]:
        if tree.relations[child] == "case" and tree.tags[child] != "PUNCT":
            for word in (child, *(c for c in tree.children[child] if tree.relations[c] == "fixed")):
                words += _spelled(tree, word).split("+")
    if not words and tree.relations[noun] not in ("obj", "nsubj"):
        return grammar.fused.get(spelling(tree, noun), "")
    kept = (grammar.same.get(word, word) for word in words if word and word not in grammar.topic)
    whole = "_".join(kept).replace(" ", "_")
    return grammar.same.get(whole, whole)


def _spelled(tree: Tree, adposition: int) -> str:
    """Name an adposition without the article that it has merged with: "dalla", "au", "zum"."""
    form, lemma = spelling(tree, adposition), tree.lemma(adposition)
    if form in tree.grammar.same or "spelled-by-form" in tree.grammar.traits:
        return form
    return lemma.partition(" ")[0] if tree.feature(adposition, "PronType") == "Art" else lemma


def _agrees(tree: Tree, word: int) -> bool:
    """A pronoun that serves as a determiner, and a particle such as 的, have cases of their own."""
    return tree.tags[word] != "PRON" and tree.lemma(word) not in tree.grammar.topic


def _case(tree: Tree, noun: int) -> str:
    # In Czech "pět mužů" the numeral has the phrase's case, and puts its noun in the genitive.
    governor = tree.child(noun, ("nummod:gov",))
    case = tree.feature(noun if governor is None else governor, "Case")
    # A name of several words may inflect only its last: Finnish "Help Centeristä".
    names = [child for child in tree.children[noun] if tree.relations[child] == "flat"]
    if names and case in ("", "Nom"):
        case = tree.feature(names[-1], "Case") or case
    if not case or "," in case:
        agreeing = (
            tree.feature(child, "Case")
            for relation in _AGREEING
            for child in tree.children[noun]
            if tree.relations[child] == relation and _agrees(tree, child)
        )
        case = next((other for other in agreeing if other and "," not in other), case)
    # Hindi treebanks call the stem before any postposition Acc, and the other stem Nom.
    if "oblique-stems" in tree.grammar.traits and case not in ("Dat", "Acc,Dat"):
        return ""
    return case
