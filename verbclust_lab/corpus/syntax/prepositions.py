"""Name the preposition of an English oblique."""

from verbclust_lab.corpus.trees import english
from verbclust_lab.corpus.trees.tree import Tree

_MOVED_ANYWAY = english.WH_WORDS | english.RELATIVE_PRONOUNS


def spelled(tree: Tree, words: list[int]) -> str:
    """Write one or more adpositions as a single name, such as "out_of"."""
    name = "_".join(map(tree.forms.__getitem__, words)).lower()
    return english.PREPOSITION_SPELLINGS.get(name, name)


def _adpositions(tree: Tree, noun: int) -> list[int]:
    words = []
    for child in tree.children[noun]:
        if tree.relations[child] == "case" and tree.tags[child] != "PART":
            words += [child, *tree.dependents(child, "fixed")]
    return words


def marked_noun(tree: Tree, oblique: int) -> tuple[str, int]:
    """Return the marker of an oblique ("" if it has none) and the noun that it marks."""
    marker = spelled(tree, _adpositions(tree, oblique))
    inner = tree.child(oblique, ("nmod",))
    if marker == "in" and tree.lemma(oblique) in ("case", "event"):
        return "in_case_of", oblique if inner is None else inner
    if inner is not None:
        noun = "means" if tree.lemma(oblique) == "mean" else tree.lemma(oblique)
        whole = f"{marker}_{noun}_{spelled(tree, _adpositions(tree, inner))}"
        if whole in english.COMPLEX_PREPOSITIONS:
            return whole, inner
    return (marker if marker.replace("_", "").isalpha() else ""), oblique


def is_stranded(tree: Tree, oblique: int) -> bool:
    """Tell whether this is a preposition without its noun: "the man she spoke to"."""
    return tree.tags[oblique] == "ADP"


def is_adjunct(tree: Tree, verb: int, noun: int, marker: str) -> bool:
    """Tell whether an oblique modifies the clause, by its preposition or its position."""
    # In "there is a hole in the roof" the phrase may as well belong to the noun.
    if tree.lemmas[verb] == "be":
        return True
    fronted = noun < verb and tree.lemma(noun) not in _MOVED_ANYWAY
    return (
        fronted or marker in english.ADJUNCT_PREPOSITIONS or marker in english.COMPLEX_PREPOSITIONS
    )
