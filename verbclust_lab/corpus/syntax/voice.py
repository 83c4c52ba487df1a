"""Whether a clause is passive: by its syntax, with the verb's morphology as a witness."""

from __future__ import annotations

from verbclust_lab.corpus.syntax.clauses import auxiliary_host
from verbclust_lab.corpus.trees import english
from verbclust_lab.corpus.trees.tree import Tree

_PASSIVE = ("aux:pass", "nsubj:pass", "csubj:pass", "expl:pass", "obl:agent")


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
    grammar, voice = tree.grammar, tree.feature(verb, "Voice")
    has_object = tree.child(verb, ("obj",)) is not None
    has_subject = tree.child(verb, ("nsubj",)) is not None
    # A deponent has only passive forms, so its lemma is one: "έρχομαι", "loquor", "hoppas".
    deponent = "Pass" in voice and tree.lemma(verb).endswith(grammar.deponent)
    # The Finnish passive has no subject, and speech uses it with one for "we".
    if (deponent and has_object) or (has_subject and "impersonal-voice" in grammar.traits):
        return False
    # The causee of a causative is an obl:agent too.
    if tree.child(verb, _PASSIVE[:-1] if voice == "Cau" else _PASSIVE) is not None:
        return True
    if any(
        tree.relations[child] == "aux" and tree.lemma(child) in grammar.passive_auxiliary
        for child in tree.children[verb]
    ):
        return True
    if tree.forms[verb] in grammar.passive_form and not tree.lemma(verb).startswith(
        tuple(grammar.passive_form)
    ):
        return not has_object
    if "Pass" in voice:
        active = has_subject and (has_object or "middle-voice" in grammar.traits)
        return not (deponent or active)
    return (
        not (voice or has_object)
        and tree.inflection(verb) == "participle"
        and _passive_participle(tree, verb, "passive-participles" in grammar.traits)
    )


def _passive_participle(tree: Tree, verb: int, bare_is_passive: bool) -> bool:
    host = auxiliary_host(tree, verb)
    if tree.child(host, _PASSIVE) is not None:
        return True
    return (
        bare_is_passive
        and tree.inflection(host) == "participle"
        and tree.relations[host] in ("acl", "advcl", "amod", "xcomp")
        and tree.child(host, ("aux", "nsubj")) is None
    )
