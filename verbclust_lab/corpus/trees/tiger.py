"""The TIGER treebank's labels, which spaCy's German models have, to UD as far as verbs need.

TIGER makes auxiliaries and prepositions the heads of their phrases, and chains its conjuncts.
"""

from verbclust_lab.corpus.trees.labels import renaming
from verbclust_lab.corpus.trees.sud import is_clause, top_down
from verbclust_lab.corpus.trees.tree import AUXILIARIES, NOMINALS, ROOT, Tree

_RENAMED = renaming("TIGER")
LABELS = frozenset({*_RENAMED, "mo", "nk", "oc", "sb"})
# The label is surer of a noun's case than the tagger is.
_CASES = {"sb": "Nom", "oa": "Acc", "oa2": "Acc", "da": "Dat", "og": "Gen"}
_INSIDE_A_PHRASE = {"DET": "det", "ADJ": "amod", "NUM": "nummod"}


def to_universal(tree: Tree) -> None:
    tree.relations = labels = [label.lower() for label in tree.relations]
    tree.tags = [_tag(tree, word) for word in range(len(labels))]
    tree.morphology = [
        {**features, "Case": _CASES[label]} if label in _CASES else features
        for features, label in zip(tree.morphology, labels, strict=False)
    ]
    order = top_down(tree)
    for word in order:
        head = tree.heads[word]
        if labels[word] in ("cj", "cd") and labels[head] in ("cj", "cd"):
            tree.heads[word] = tree.heads[head]
        # In "wartet darauf, dass …" the clause is the verb's own.
        elif labels[word] == "re" and labels[head] in ("op", "mo") and tree.tags[head] == "ADV":
            tree.heads[word], labels[word] = tree.heads[head], "oc"
    tree.index_children()
    for word in reversed(order):
        if tree.tags[word] == "ADP":
            _demote_adposition(tree, word)
        elif tree.tags[word] == "AUX":
            _demote_auxiliary(tree, word)
    tree.relations = [_relation(tree, word) for word in range(len(labels))]


def _tag(tree: Tree, word: int) -> str:
    """TIGER's tags call "haben" and "werden" auxiliaries even where they are main verbs."""
    tag, lemma = tree.tags[word], tree.lemma(word)
    if tag not in ("VERB", "AUX"):
        return tag
    if lemma == "sein" or tree.penn[word].startswith("VM"):
        return "AUX"
    if lemma in ("haben", "werden"):
        return "VERB" if _nonfinite_complement(tree, word) is None else "AUX"
    return tag


def _nonfinite_complement(tree: Tree, word: int) -> int | None:
    for child in tree.children[word]:
        verbal = tree.relations[child] in ("oc", "pd") and is_clause(tree, child)
        if verbal and not _is_finite(tree, child):
            return child
    return None


def _demote_adposition(tree: Tree, word: int) -> None:
    inside = [child for child in tree.children[word] if tree.relations[child] == "nk"]
    nouns = [child for child in inside if tree.tags[child] in ("NOUN", "PROPN", "PRON")]
    if inside:
        tree.promote(nouns[0] if nouns else inside[-1], "case", ("ac",))


def _demote_auxiliary(tree: Tree, word: int) -> None:
    verb, lemma = _nonfinite_complement(tree, word), tree.lemma(word)
    if verb is None:
        if (predicate := tree.child(word, ("pd",))) is not None:
            tree.promote(predicate, "cop", ())
        return
    innermost = tree.child(verb, AUXILIARIES) is None
    participle = tree.feature(verb, "VerbForm") == "Part"
    # "Ist geöffnet" is a state and "ist zu öffnen" a duty, but "ist gekommen" is a perfect.
    stative = tree.relations[verb] == "pd" or (not participle and lemma == "sein")
    passive = innermost and (stative or (participle and lemma == "werden"))
    tree.promote(verb, "aux:pass" if passive else "aux", ())


def _is_finite(tree: Tree, word: int) -> bool:
    return tree.is_finite(word) or tree.child(word, ("sb", "ep")) is not None


def _relation(tree: Tree, word: int) -> str:
    label, head = tree.relations[word], tree.heads[word]
    clause, marked = is_clause(tree, word), tree.child(word, ("case",)) is not None
    if head == ROOT:
        return "root"
    if label == "sb":
        return "csubj" if clause else "nsubj"
    # A true second accusative is oa2.
    if label == "oa" and word != tree.dependents(head, "oa")[-1]:
        return "dep"
    if label == "nk":
        return _INSIDE_A_PHRASE.get(tree.tags[word], "appos")
    if label == "oc":
        if tree.tags[head] in NOMINALS:
            return "acl"
        return "xcomp" if clause and not _is_finite(tree, word) else "ccomp"
    if label == "mo":
        nominal = marked or tree.tags[word] in NOMINALS
        return "advcl" if clause else "obl" if nominal else "advmod"
    return "obl" if label == "pd" and marked else _RENAMED.get(label, label)
