"""Mend what spaCy's parsers of Romance languages often get wrong, where word order settles it."""

from __future__ import annotations

from verbclust_lab.corpus.trees.pronouns import kind_of, person
from verbclust_lab.corpus.trees.tree import CLAUSES, SUBJECTS, Tree

_AUXILIARIES = ("aux", "aux:pass", "cop")
_ACTIVE = {"nsubj:pass": "nsubj", "aux:pass": "aux", "obl:agent": "obl"}
_LABELS = {"obj": "obj", "iobj": "iobj", "refl": "expl:pv"}


def mend(tree: Tree) -> None:
    relations = tree.relations
    tree.morphology = features = list(tree.morphology)
    tree.lemmas = lemmas = list(tree.lemmas)
    for verb in [word for word, tag in enumerate(tree.tags) if tag == "VERB"]:
        for child in tree.children[verb]:
            relations[child] = _relation(tree, verb, child)
        for clitic in (clitics := _proclitics(tree, verb)):
            relations[clitic] = "dep" if relations[clitic] in SUBJECTS else relations[clitic]
        for clitic in clitics:
            relations[clitic], features[clitic] = _clitic_relation(tree, verb, clitic), {}
            if tree.heads[clitic] != verb:
                tree.heads[clitic] = verb
                tree.index_children()
        _keep_one_object(tree, verb, clitics)
        # "Elle s'est soumise" has the auxiliary of a passive.
        if any(relations[c] == "expl:pv" or kind_of(tree, c) == "obj" for c in clitics):
            features[verb] = {**features[verb], "Voice": "Act"}
            lemmas[verb] = tree.grammar.pronominal.get(lemmas[verb], lemmas[verb])
            for child in tree.children[verb]:
                relations[child] = _ACTIVE.get(relations[child], relations[child])


def _is_finite(tree: Tree, head: int) -> bool:
    helping = (child for child in tree.children[head] if tree.relations[child] in _AUXILIARIES)
    return any(tree.feature(word, "VerbForm") == "Fin" for word in (head, *helping))


def _relation(tree: Tree, verb: int, word: int) -> str:
    relation, tag = tree.relations[word], tree.tags[word]
    marker = tree.child(word, ("mark", "case"))
    oblique = relation in ("obl", "obl:arg", "obl:mod")
    if relation == "xcomp" and _is_finite(tree, word):
        return "parataxis" if marker is None else "ccomp"
    if tag == "VERB" and marker is not None and (oblique or relation == "xcomp"):
        marks = {tree.forms[marker].lower(), tree.lemma(marker)}
        return "advcl" if tree.grammar.linker.isdisjoint(marks) else "xcomp"
    # A parser cannot tell obl:arg from obl:mod. A bare or a fronted noun is mostly an adjunct.
    if oblique:
        return "obl:mod" if tag != "PRON" and (marker is None or word < verb) else "obl"
    # "Ne voit que des ombres" has no clause.
    if relation == "ccomp" and tag == "NOUN" and tree.child(word, _AUXILIARIES) is None:
        return "obj"
    if word < verb:
        return relation
    if relation == "nsubj" and word != tree.child(verb, SUBJECTS):
        return "obj"
    return "xcomp" if relation == "obj" and tag == "ADJ" else relation


def _proclitics(tree: Tree, verb: int) -> list[int]:
    """List the weak pronouns that stand just before the verb and its auxiliaries, nearest first."""
    start = min([verb, *(c for c in tree.children[verb] if tree.relations[c] in _AUXILIARIES)])
    finite, found = _is_finite(tree, verb), []
    # An article stands only before a verb that serves as a noun.
    tags = ("PRON", "DET") if finite or tree.relations[verb] in CLAUSES else ("PRON",)
    for word in reversed(range(start)):
        kind = kind_of(tree, word)
        # "Nous" and "vous" are subjects too.
        subject = finite and kind.endswith("Plur") and word == tree.child(verb, SUBJECTS)
        if not kind or subject or tree.tags[word] not in tags or tree.children[word]:
            break
        if kind != "clitic" and word not in tree.roots:
            found.append(word)
    return found


def _clitic_relation(tree: Tree, verb: int, clitic: int) -> str:
    kind, relation, own = kind_of(tree, clitic), tree.relations[clitic], person(tree, verb)
    # "Si vendono case" is a passive, but not "la porta si aprì".
    if relation in ("expl:pass", "expl:impers") and (tree.child(verb, SUBJECTS) or 0) > verb:
        return relation
    if kind in _LABELS:
        return _LABELS[kind]
    if kind == own or (not own and relation.startswith("expl")):
        return "expl:pv"
    return "iobj" if relation == "iobj" or tree.child(verb, ("ccomp",)) is not None else "obj"


def _keep_one_object(tree: Tree, verb: int, clitics: list[int]) -> None:
    """Beside another object, "mi" or "nous" is a dative. Any further object is misattached."""
    for word in tree.dependents(verb, "obj"):
        # "Pardonnez, ma mère" names the hearer.
        between = tree.forms[verb : tree.first_word(word)]
        if between.count(",") == 1 and between[-1] == ",":
            tree.relations[word] = "vocative"
    for word in clitics:
        objects = tree.dependents(verb, "obj")
        if word in objects and len(objects) > 1 and kind_of(tree, word) != "obj":
            tree.relations[word] = "iobj"
    objects = tree.dependents(verb, "obj")
    for word in sorted(objects, key=lambda word: (word not in clitics, word < verb))[1:]:
        tree.relations[word] = "dep"
