"""Mend the verb lemmas that spaCy's suffix rules get wrong."""

import re

from verbclust_lab.corpus.trees.languages import grammar
from verbclust_lab.corpus.trees.tree import Tree

# Forms that the rules leave as they are, or take for a rarer verb: "singing" for "singe".
_FORMS = grammar("en").irregular
# After "to" or a modal, these are the base forms of other verbs.
_ALSO_BASE_FORMS = frozenset({"bore", "bound", "fell", "found", "ground", "saw", "smelt", "wound"})
# Such a stem doubles its last letter ("hopping"), so "hoping" has lost an e.
_SHORT_STEM = re.compile(r"[^aeiou]+[aeiou][bdgmnprt]")
# No verb ends so, but the rules add an e to a stem that they do not know: "pre-empted".
_SPURIOUS_E = re.compile(r".{2,}([cfpx]t|[lnr]t|ck|sh|[ln]d|[nrs]k|mp)e")


def mended_lemma(tree: Tree, verb: int) -> str:
    form, lemma = tree.forms[verb].lower(), tree.lemma(verb)
    prefix, hyphen, stem = form.rpartition("-")
    if prefix and lemma.startswith(prefix + hyphen):
        return prefix + hyphen + _mended(tree, verb, stem, lemma[len(prefix) + 1 :])
    return _mended(tree, verb, form, lemma)


def _mended(tree: Tree, verb: int, form: str, lemma: str) -> str:
    if form in _FORMS:
        return form if form in _ALSO_BASE_FORMS and tree.penn[verb] == "VB" else _FORMS[form]
    if form == "lay":
        transitive = tree.child(verb, ("obj", "aux")) is not None
        return "lay" if transitive or tree.forms[verb - 1] == "to" else "lie"
    if form in (lemma + "ing", lemma + "ed") and _SHORT_STEM.fullmatch(lemma):
        return lemma + "e"
    if form in (lemma + "d", lemma[:-1] + "ing") and _SPURIOUS_E.fullmatch(lemma):
        return lemma[:-1]
    return lemma
