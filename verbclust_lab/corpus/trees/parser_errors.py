"""Mend what spaCy's parsers of Romance languages often get wrong, where word order settles it."""

from verbclust_lab.corpus.trees.pronouns import is_dative, kind_of, person
from verbclust_lab.corpus.trees.tree import AUXILIARIES, CLAUSES, SUBJECTS, Tree

_OBLIQUES = ("obl", "obl:arg", "obl:mod")


def mend(tree: Tree) -> None:
    relations, features, lemmas = tree.relations, tree.morphology, tree.lemmas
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
        if any(relations[clitic] == "expl:pv" for clitic in clitics):
            lemmas[verb] = tree.grammar.pronominal.get(lemmas[verb], lemmas[verb])


def _relation(tree: Tree, verb: int, word: int) -> str:
    relation, tag, grammar = tree.relations[word], tree.tags[word], tree.grammar
    marker = tree.child(word, ("mark", "case"))
    if relation == "xcomp" and tree.is_finite(word):
        return "parataxis" if marker is None else "ccomp"
    if tag == "VERB" and marker is not None and relation in (*_OBLIQUES, "xcomp"):
        marks = {tree.forms[marker].lower(), tree.lemma(marker)}
        return "advcl" if grammar.linker.isdisjoint(marks) else "xcomp"
    # A parser cannot tell obl:arg from obl:mod.
    if relation in _OBLIQUES:
        return "obl"
    if relation in ("iobj", "nsubj") and tree.lemma(word) in grammar.question:
        return "advmod"
    # "Ne voit que des ombres" has no clause.
    phrase = tree.child(word, AUXILIARIES + SUBJECTS) is None
    if relation == "ccomp" and tag == "NOUN" and phrase:
        return "obj"
    second = relation == "nsubj" and word > verb and word != tree.child(verb, SUBJECTS)
    if second or relation == "obj" or (relation == "xcomp" and tree.inflection(word) != "base"):
        return _by_valency(tree, verb, word) if phrase and marker is None else relation
    return relation


def _by_valency(tree: Tree, verb: int, word: int) -> str:
    """Tell an object from a predicate or a late subject, by what the verb can take."""
    lemma, tag, grammar = tree.lemma(verb), tree.tags[word], tree.grammar
    copular = word > verb and (lemma in grammar.copular or not grammar.copular)
    if tag in ("ADJ", "VERB") and word > verb and tree.child(word, ("det",)) is None:
        return "xcomp" if copular else "advcl"
    if copular and tree.relations[word] == "xcomp":
        return "xcomp"
    if lemma not in grammar.intransitive:
        return "obj"
    if tree.child(verb, SUBJECTS) is None and not (copular and not tree.is_finite(verb)):
        return "nsubj"
    return "xcomp" if copular and tag != "PRON" else "dep"


def _proclitics(tree: Tree, verb: int) -> list[int]:
    """List the weak pronouns that stand just before the verb and its auxiliaries, nearest first."""
    start = min([verb, *(c for c in tree.children[verb] if tree.relations[c] in AUXILIARIES)])
    finite, found = tree.is_finite(verb), []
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
    if kind in ("refl", own) or (kind[0].isdigit() and not own and relation.startswith("expl")):
        return "expl:pv"
    has_theme = tree.child(verb, ("ccomp", "aux:pass", "nsubj:pass")) is not None
    believed = relation == "iobj" and not tree.grammar.addressing
    return "iobj" if is_dative(tree, verb, kind, has_theme or believed) else "obj"


def _keep_one_object(tree: Tree, verb: int, clitics: list[int]) -> None:
    """Beside another object, "mi" or "nous" is a dative. Any further object is misattached."""
    for word in tree.dependents(verb, "obj"):
        # "Pardonnez, ma mère" names the hearer.
        if tree.is_set_off(verb, word):
            tree.relations[word] = "vocative"
    for word in reversed(clitics):
        objects = tree.dependents(verb, "obj")
        if word in objects and len(objects) > 1 and kind_of(tree, word) != "obj":
            tree.relations[word] = "iobj"
    objects = tree.dependents(verb, "obj")
    for word in sorted(objects, key=lambda word: (word not in clitics, word < verb))[1:]:
        tree.relations[word] = "dep"
