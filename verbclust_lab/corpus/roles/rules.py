"""Thematic roles from selectional rules (Basili, Pazienza and Velardi 1993, section 2)."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from verbclust_lab.corpus.roles.verb_frames import TELLING_TYPES, Filler, verbnet_roles
from verbclust_lab.corpus.syntax.features import UseColumns
from verbclust_lab.uses.numbering import Coded, applied, firsts, flags

# An "intr" is a subject whose verb has no object. Rules for "subj" fit it too.
RELATIONS = ("subj", "obj", "iobj", "obl", "intr")
# As a rule's role: name the role after the argument's preposition or case.
MARKER = "*"
# As a rule's role: take VerbNet's role if it has one, and otherwise go on to the next rule.
VERBNET = "VERBNET"
# As a rule's role: the noun takes no part in the event, as in "of course".
NO_ROLE = "-"
# The verbs and the role of each rule that fits a noun in its place.
_Offers = tuple[tuple[tuple[str, ...], str], ...]


class Rule(NamedTuple):
    """An empty list of prepositions, types, verbs or heads matches any."""

    relation: str
    role: str
    prepositions: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    verbs: tuple[str, ...] = ()
    heads: tuple[str, ...] = ()


# The meanings of prepositions do not carry over to other languages; the relations do.
SYNTACTIC_RULES = tuple(map(Rule, RELATIONS, ("AGENT", "OBJECT", "RECIPIENT", MARKER)))


class Roles:
    """Gives arguments their roles by a table of rules."""

    def __init__(self, rules: tuple[Rule, ...]) -> None:
        self._rules = rules
        self._heads = {head for rule in rules for head in rule.heads}
        self._verbs = frozenset().union(*(rule.verbs for rule in rules))
        self._types = TELLING_TYPES.union(*(rule.types for rule in rules))
        self._of_place = lru_cache(5_000)(self._fitting_place)
        self._of_noun = lru_cache(20_000)(self._fitting_noun)

    def __call__(self, found: UseColumns) -> Coded:
        """Give each argument its role, by the first rule that fits it, or "" if it has none.

        A role goes to the first argument that earns it. One with no type or no rule has none.
        """
        types = found.types.map(lambda kind: kind if kind in self._types else "")
        heads = found.heads.map(lambda head: head if head in self._heads else "")
        verbs = applied(self._named, found.verbs, found.particles).take(found.owners)
        fillers = applied(Filler, found.relations, found.markers, types, found.concepts)
        objects = found.owners[found.relations.map("obj".__eq__).array(bool)]
        rules = applied(self._of_noun, fillers, heads, flags(np.isin(found.owners, objects)))
        rulings = applied(_ruling, rules, verbs)
        roles = rulings.map(lambda ruling: ruling.role)
        if any(ruling.defers for ruling in rulings.values):
            roles = applied(_Ruling.given, rulings, verbnet_roles(found, fillers))
        codes, first = np.zeros_like(roles.codes), firsts(found.owners, roles.codes)
        codes[first] = (roles.codes[first] + 1) * ~found.attributive[found.owners[first]]
        return Coded(["", *roles.values], codes)

    def _named(self, verb: str, particle: str) -> frozenset[str]:
        return self._verbs.intersection((verb, f"{verb}_{particle}"))

    def _fitting_place(self, relation: str, marker: str, transitive: bool) -> list[Rule]:
        relations = (relation, "intr") if relation == "subj" and not transitive else (relation,)
        spellings = {marker.lower(), marker.lower().partition("+")[0]}
        return [
            rule
            for rule in self._rules
            if rule.relation in relations
            and not (rule.prepositions and spellings.isdisjoint(rule.prepositions))
        ]

    def _fitting_noun(self, filler: Filler, head: str, transitive: bool) -> _Offers:
        relation, marker, kind, concept = filler
        special = {MARKER: (marker or relation).upper(), NO_ROLE: ""}
        return tuple(
            (rule.verbs, special.get(rule.role, rule.role))
            for rule in (self._of_place(relation, marker, transitive) if concept else ())
            if (not rule.types or concept in rule.types or kind in rule.types)
            and (not rule.heads or head in rule.heads)
        )


class _Ruling(NamedTuple):
    defers: bool  # to VerbNet, if that has a role
    role: str

    def given(self, from_verbnet: str) -> str:
        return from_verbnet if self.defers and from_verbnet else self.role


def _ruling(offers: _Offers, verb: frozenset[str]) -> _Ruling:
    defers = False
    for verbs, role in offers:
        if not verbs or not verb.isdisjoint(verbs):
            if role != VERBNET:
                return _Ruling(defers, role)
            defers = True
    return _Ruling(defers, "")


@lru_cache(maxsize=4)
def roles_by(rules: tuple[Rule, ...]) -> Roles:
    """Share one memory among the pieces of a corpus."""
    return Roles(rules)
