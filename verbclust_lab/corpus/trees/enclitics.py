"""Pronouns that are written on their verb, where a parser leaves "aprirla" as one token."""

from __future__ import annotations

from verbclust_lab.corpus.trees.tree import Tree

_MOST = 2


def split(tree: Tree, verb: int) -> tuple[str, list[str]]:
    """Give the verb's lemma, and its enclitics from left to right.

    spaCy's lemma is "aprire la", or else a guess at the whole token, which the infinitive or the
    gerund inside it can replace.
    """
    grammar, lemma = tree.grammar, tree.lemma(verb)
    if not grammar.enclitic or not (" " in lemma or tree.feature(verb, "PronType")):
        return lemma, []
    lemma, *written = lemma.split()
    host, found = tree.forms[verb].lower(), list[str]()
    for _ in range(len(written) or _MOST):
        clitic = max((c for c in grammar.enclitic if host.endswith(c)), key=len, default="")
        if not clitic:
            break
        host, found = host.removesuffix(clitic).rstrip("-"), [clitic, *found]
        ending = max((e for e in grammar.host if host.endswith(e)), key=len, default="")
        if ending and not written:
            return host.removesuffix(ending) + grammar.host[ending], found
    return lemma, found if written else found[-1:]
