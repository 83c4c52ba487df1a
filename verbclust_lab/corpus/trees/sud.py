"""Surface-syntactic UD (surfacesyntacticud.github.io) to UD, as far as the rules for verbs read.

SUD makes adpositions, subordinators and auxiliaries the heads of their phrases.
"""

from verbclust_lab.corpus.trees.labels import renaming
from verbclust_lab.corpus.trees.tree import NOMINALS, ROOT, Tree

LABELS = frozenset({"subj", "comp", "mod", "udep", "unk", "repair"})
_FUNCTION_WORDS = frozenset({"ADP", "SCONJ", "AUX", "PART"})
_MARKS = ("case", "mark")
_WHOLE_LABELS = renaming("SUD")


def base(label: str) -> str:
    return label.partition(":")[0].partition("@")[0]


def top_down(tree: Tree) -> list[int]:
    """List the words so that each comes after its head."""
    order = list(tree.roots)
    for word in order:
        order += tree.children[word]
    return order


def to_universal(tree: Tree) -> None:
    for word in reversed(top_down(tree)):
        if tree.tags[word] in _FUNCTION_WORDS:
            word = _demoted(tree, word)
        repair = tree.child(word, ("repair", "conj:dicto"))
        if repair is not None and not _is_complete(tree, word):
            tree.promote(repair, "reparandum", [tree.relations[c] for c in tree.children[repair]])
    for word in top_down(tree):
        head = tree.heads[word]
        # In "avoir besoin de pain" the noun's complement is the predicate's.
        if tree.relations[head] == "compound:lvc" and tree.child(word, _MARKS) is not None:
            tree.heads[word], tree.relations[word] = tree.heads[head], "comp:obl"
        tree.relations[word] = relation = _relation(tree, word)
        # SUD chains conjuncts, where UD hangs them all from the first.
        if relation == "conj" and head != ROOT and tree.relations[head] == "conj":
            tree.heads[word] = tree.heads[head]
    tree.index_children()


def _is_complete(tree: Tree, word: int) -> bool:
    """Tell a phrase that is said again from a false start: "il faut, il faut partir"."""
    return any(base(tree.relations[c]) == "comp" for c in tree.children[word] if c > word)


def _demoted(tree: Tree, word: int) -> int:
    """Put a function word under its complement, and return the head of their phrase."""
    auxiliary = tree.tags[word] == "AUX"
    wanted = ("comp:aux", "comp:pred") if auxiliary else ("comp:obj", "comp")
    for child in tree.children[word]:
        label, _, deep = tree.relations[child].partition("@")
        if label in wanted:
            if auxiliary:
                relation = "aux:pass" if deep == "pass" else "aux" if label == wanted[0] else "cop"
            else:
                relation = "mark" if is_clause(tree, child) else "case"
            tree.promote(child, relation, ("unk",))
            return child
    return word


def is_clause(tree: Tree, word: int) -> bool:
    return tree.tags[word] in ("VERB", "AUX") or tree.child(word, ("cop",)) is not None


def _relation(tree: Tree, word: int) -> str:
    whole = tree.relations[word]
    label, _, deep = whole.partition("@")
    if whole in _WHOLE_LABELS:
        return _WHOLE_LABELS[whole]
    if base(label) not in LABELS:
        return "conj" if base(label) == "conj" else label
    clause, marked = is_clause(tree, word), tree.child(word, ("case",)) is not None
    tag = tree.tags[word]
    if label == "subj":
        return ("csubj" if clause else "nsubj") + (":pass" if deep == "pass" else "")
    if deep in ("lvc", "agent"):
        return "compound:lvc" if deep == "lvc" else "obl:agent"
    if label in ("comp:pred", "comp:aux"):
        return "xcomp"
    if label == "comp:cleft":
        return "advcl"
    if base(label) == "comp":
        if clause:
            subject = any(base(tree.relations[c]) == "subj" for c in tree.children[word])
            return "ccomp" if subject or tree.feature(word, "VerbForm") == "Fin" else "xcomp"
        # "Beaucoup de pain" is an object, and "oui" is speech.
        if tag in ("ADV", "INTJ") and not marked:
            direct = "obj" if tag == "ADV" else "ccomp"
            return direct if label == "comp:obj" else "advmod"
        if label == "comp:obj" or not (marked or label == "comp:obl"):
            return "obj"
        # Where datives have an adposition, only a pronoun is one without it.
        return "obl:arg" if marked or (tree.grammar.dative and tag != "PRON") else "iobj"
    if tree.tags[tree.heads[word]] in NOMINALS and not is_clause(tree, tree.heads[word]):
        return "acl" if clause else "amod" if tag == "ADJ" else "nmod"
    if clause:
        return "advcl"
    if marked or tag in NOMINALS:
        return "obl:mod" if base(label) == "mod" else "obl"
    return "advmod"
