"""Thematic roles from selectional rules (Basili, Pazienza and Velardi 1993, section 2)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from verbclust_lab.corpus.occurrences import Argument, Occurrence

RELATIONS = ("subj", "obj", "iobj", "obl")
# As a rule's role: name the role after the argument's preposition or case.
MARKER = "*"


class Rule(NamedTuple):
    """An empty set of prepositions or types matches any."""

    relation: str
    prepositions: frozenset[str]
    types: frozenset[str]
    role: str

    def matches(self, argument: Argument) -> bool:
        noun, marker = argument.noun, argument.marker.lower()
        spellings = (marker, marker.partition("+")[0])
        return (
            self.relation == argument.relation
            and (not self.prepositions or not self.prepositions.isdisjoint(spellings))
            and (not self.types or noun.concept in self.types or noun.type in self.types)
        )


# The meanings of prepositions do not carry over to other languages; the relations do.
SYNTACTIC_RULES = tuple(
    Rule(relation, frozenset(), frozenset(), role)
    for relation, role in zip(RELATIONS, ("AGENT", "OBJECT", "RECIPIENT", MARKER), strict=True)
)


def argument_roles(use: Occurrence, rules: Sequence[Rule]) -> tuple[str, ...]:
    """Give each argument its role, by the first rule that fits it, or "" if it has none.

    A role goes to the first argument that earns it. One with no type or no rule has none.
    """
    roles: list[str] = []
    for argument in use.arguments:
        role = ""
        if argument.noun.concept:
            role = next((rule.role for rule in rules if rule.matches(argument)), "")
        if role == MARKER:
            role = (argument.marker or argument.relation).upper()
        roles.append("" if role in roles else role)
    return tuple(roles)


def role_pairs(use: Occurrence, rules: Sequence[Rule]) -> list[tuple[str, str, str]]:
    """List (role, conceptual type, head word) for the arguments that have a role."""
    return [
        (role, argument.noun.concept, argument.noun.head)
        for role, argument in zip(argument_roles(use, rules), use.arguments, strict=True)
        if role
    ]
