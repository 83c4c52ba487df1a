"""Thematic roles from selectional rules (Basili, Pazienza and Velardi 1993, section 2)."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from verbclust_lab.corpus.roles.verb_frames import TELLING_TYPES, Filler, verbnet_roles
from verbclust_lab.corpus.syntax.occurrences import Occurrence

# An "intr" is a subject whose verb has no object. Rules for "subj" fit it too.
RELATIONS = ("subj", "obj", "iobj", "obl", "intr")
# As a rule's role: name the role after the argument's preposition or case.
MARKER = "*"
# As a rule's role: take VerbNet's role if it has one, and otherwise go on to the next rule.
VERBNET = "VERBNET"
# As a rule's role: the noun takes no part in the event, as in "of course".
NO_ROLE = "-"


class Rule(NamedTuple):
    """An empty set of prepositions, types, verbs or heads matches any."""

    relation: str
    prepositions: frozenset[str]
    types: frozenset[str]
    role: str
    verbs: frozenset[str] = frozenset()
    heads: frozenset[str] = frozenset()

    def fits_place(self, relation: str, marker: str, transitive: bool) -> bool:
        spellings = (marker.lower(), marker.lower().partition("+")[0])
        sole = relation == "subj" and not transitive
        return self.relation in (("subj", "intr") if sole else (relation,)) and (
            not self.prepositions or not self.prepositions.isdisjoint(spellings)
        )

    def fits_noun(self, filler: Filler) -> bool:
        typed = not self.types or filler.concept in self.types or filler.type in self.types
        return typed and (not self.heads or filler.head in self.heads)


# The meanings of prepositions do not carry over to other languages; the relations do.
SYNTACTIC_RULES = tuple(
    Rule(relation, frozenset(), frozenset(), role)
    for relation, role in {
        "subj": "AGENT",
        "obj": "OBJECT",
        "iobj": "RECIPIENT",
        "obl": MARKER,
    }.items()
)


class Roles:
    """Gives arguments their roles by a table of rules, and remembers the clauses it has seen."""

    def __init__(self, rules: tuple[Rule, ...]) -> None:
        self._rules = rules
        self._named = {head for rule in rules for head in rule.heads}
        self._types = TELLING_TYPES.union(*(rule.types for rule in rules))
        self._filler = lru_cache(20_000)(Filler)
        self._of_clause = lru_cache(50_000)(self._assign)
        self._of_noun = lru_cache(20_000)(self._fitting_noun)
        self._of_place = lru_cache(5_000)(self._fitting_place)

    def __call__(self, use: Occurrence) -> tuple[str, ...]:
        """Give each argument its role, by the first rule that fits it, or "" if it has none.

        A role goes to the first argument that earns it. One with no type or no rule has none.
        """
        if use.attributive or not use.arguments:
            return ("",) * len(use.arguments)
        fillers = []
        for relation, marker, (kind, concept, head), _, _, _ in use.arguments:
            kind, head = kind if kind in self._types else "", head if head in self._named else ""
            fillers.append(self._filler(relation, marker, kind, concept, head))
        return self._of_clause(use.verb, use.particle, bool(use.complement), *fillers)

    def _fitting_place(self, relation: str, marker: str, transitive: bool) -> list[Rule]:
        return [rule for rule in self._rules if rule.fits_place(relation, marker, transitive)]

    def _fitting_noun(self, filler: Filler, transitive: bool) -> list[Rule]:
        rules = self._of_place(filler.relation, filler.marker, transitive)
        return [rule for rule in rules if rule.fits_noun(filler)]

    def _assign(self, verb: str, particle: str, clause: bool, *fillers: Filler) -> tuple[str, ...]:
        verbs, from_verbnet = (verb, f"{verb}_{particle}"), None
        transitive = "obj" in [filler.relation for filler in fillers]
        roles: list[str] = []
        for at, filler in enumerate(fillers):
            role = ""
            for rule in self._of_noun(filler, transitive) if filler.concept else ():
                if not rule.verbs or not rule.verbs.isdisjoint(verbs):
                    role = rule.role
                    if role == VERBNET:
                        from_verbnet = from_verbnet or verbnet_roles(
                            verb, particle, clause, fillers
                        )
                        role = from_verbnet[at]
                    if role:
                        break
            if role == MARKER:
                role = (filler.marker or filler.relation).upper()
            roles.append("" if role == NO_ROLE or role in roles else role)
        return tuple(roles)


@lru_cache(maxsize=4)
def roles_by(rules: tuple[Rule, ...]) -> Roles:
    """Share one memory among the pieces of a corpus. Hashing the rules for each use is slow."""
    return Roles(rules)
