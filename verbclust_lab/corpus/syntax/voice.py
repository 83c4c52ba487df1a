"""Whether a clause is passive: by its syntax, with the verb's morphology as a witness."""

from verbclust_lab.corpus.syntax.clauses import auxiliary_host
from verbclust_lab.corpus.trees import english
from verbclust_lab.corpus.trees.pronouns import has_reflexive, kind_of, person
from verbclust_lab.corpus.trees.tree import ROOT, Tree

_PASSIVE = ("aux:pass", "nsubj:pass", "csubj:pass", "expl:pass", "obl:agent")
_OBJECTS = ("obj", "iobj", "expl:pv")
_COMPLEMENTS = ("expl:pv", "expl", "ccomp", "xcomp")


def is_passive(tree: Tree, verb: int) -> bool:
    return _in_english(tree, verb) if tree.english else _elsewhere(tree, verb)


def _in_english(tree: Tree, verb: int) -> bool:
    if tree.feature(verb, "Voice") == "Pass":
        return True
    shape = tree.inflection(verb)
    if shape not in ("participle", "past", "") or tree.lemma(verb) in english.BE_PERFECTS:
        return False
    has_object = tree.child(verb, ("obj",)) is not None
    marker = tree.child(verb, _PASSIVE)
    if marker is not None:
        # "He's taken it": with an object, the clitic is "has".
        return not (has_object and any(f in ("'s", "’s") for f in tree.forms[marker:verb]))
    return shape == "participle" and not has_object and _passive_participle(tree, verb, True)


def _elsewhere(tree: Tree, verb: int) -> bool:
    grammar, voice, lemma = tree.grammar, tree.feature(verb, "Voice"), tree.lemma(verb)
    below = {tree.relations[child] for child in tree.children[verb]}
    has_object, has_subject = "obj" in below, "nsubj" in below
    # A deponent has only passive forms, so its lemma is one: "έρχομαι", "loquor", "hoppas".
    deponent = "Pass" in voice and lemma.endswith(grammar.deponent)
    # The Finnish passive has no subject, and speech uses it with one for "we".
    if (deponent and has_object) or (has_subject and "impersonal-voice" in grammar.traits):
        return False
    # "Elle s'est soumise" and "elle est partie" have the auxiliary of a passive.
    if lemma in grammar.intransitive or (grammar.pronoun and _has_weak_object(tree, verb)):
        return False
    # The causee of a causative is an obl:agent too.
    if not below.isdisjoint(_PASSIVE[:-1] if voice == "Cau" else _PASSIVE):
        return True
    helping = list(map(tree.lemma, tree.dependents(verb, "aux"))) if "aux" in below else []
    if not grammar.passive_auxiliary.isdisjoint(helping):
        return True
    if tree.forms[verb] in grammar.passive_form and not lemma.startswith((*grammar.passive_form,)):
        return not has_object
    if "Pass" in voice:
        active = has_subject and (has_object or "middle-voice" in grammar.traits)
        return not (deponent or active)
    if voice or has_object:
        return False
    if tree.feature(verb, "VerbForm") == "Inf":
        return below.isdisjoint(_COMPLEMENTS) and _is_gerundive(tree, verb, helping)
    bare = "passive-participles" in grammar.traits
    return tree.inflection(verb) == "participle" and _passive_participle(tree, verb, bare)


def _has_weak_object(tree: Tree, verb: int) -> bool:
    kinds = {kind_of(tree, c) for c in tree.children[verb] if tree.relations[c] in _OBJECTS} - {""}
    return bool(kinds and kinds & {"obj", "refl", person(tree, verb)})


def _is_gerundive(tree: Tree, verb: int, helping: list[str]) -> bool:
    """Tell whether an infinitive says what is to be done: "niente da fare", "lässt sich tun"."""
    head = tree.heads[verb]
    governors = helping if head == ROOT else [*helping, tree.lemma(head), tree.tags[head]]
    marks = [tree.penn[verb], *map(tree.lemma, tree.dependents(verb, "mark"))]
    if tree.relations[verb] == "xcomp" and len(marks) == 1 and has_reflexive(tree, head):
        marks.append("REFL")
    return any(f"{a}_{b}" in tree.grammar.gerundive for a in governors for b in marks)


def _passive_participle(tree: Tree, verb: int, bare_is_passive: bool) -> bool:
    host = auxiliary_host(tree, verb)
    stative = bare_is_passive and not tree.english
    if tree.child(host, (*_PASSIVE, "cop") if stative else _PASSIVE) is not None:
        return True
    return (
        bare_is_passive
        and tree.inflection(host) == "participle"
        and tree.relations[host] in ("acl", "advcl", "amod", "xcomp")
        and tree.child(host, ("aux", "nsubj")) is None
    )
