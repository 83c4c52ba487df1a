"""Tell a plain adjunct from a phrase that may complete its verb, outside English."""

from collections.abc import Mapping

from verbclust_lab.corpus.syntax.case_marking import Flag
from verbclust_lab.corpus.syntax.clauses import referent
from verbclust_lab.corpus.trees.nouns import describe
from verbclust_lab.corpus.trees.pronouns import kind_of
from verbclust_lab.corpus.trees.tree import SUBJECTS, Tree

_ABSTRACT = ("ABSTRACT_ENTITY", "ACT", "DOCUMENT", "ENTITY", "MANNER", "QUALITY", "STATE")


def is_adjunct(tree: Tree, verb: int, word: int, marks: Flag, types: Mapping[str, str]) -> bool:
    grammar, (adposition, case), tag = tree.grammar, marks, tree.tags[word]
    concept = describe(tree, referent(tree, verb, word), types).concept
    timeless = adposition in grammar.timeless and tree.dependents(word, "det")
    # "Damit" may complete a verb, but "vor allem" and "de cette façon" do not.
    names = {f"{adposition}_{tree.forms[word].lower()}", tag != "ADV" and tree.lemma(word)}
    if grammar.adjunct & names or (concept == "TEMPORAL_ENTITY" and not timeless):
        return True
    if adposition and adposition in grammar.selects.get(tree.lemma(verb), "").split("/"):
        return False
    if tree.relations[word] == "obl:mod" or grammar.adjunct & {adposition, tree.lemma(word)}:
        return True
    by_order = "fronted-adjuncts" in grammar.traits and tag != "PRON"
    # A bare nominative or accusative that is no subject or object gives a time or a measure.
    if not adposition:
        return by_order or case in ("Nom", "Acc") or (not case and tag == "ADV")
    if by_order and tree.is_set_off(verb, word):
        return True
    if grammar.circumstance & {adposition, str(marks)}:
        return concept in _ABSTRACT or tree.first_word(word) == tree.first_word(verb)
    hearer = adposition == grammar.dative and concept in ("HUMAN_ENTITY", "NAME")
    fronted = by_order and word < verb and not kind_of(tree, word)
    return fronted and not hearer and (tree.child(verb, SUBJECTS) or 0) < verb
