"""A verb's arguments as they would be in the active voice: a passive's subject is its object."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from verbclust_lab.corpus.syntax import clauses, prepositions
from verbclust_lab.corpus.trees.nouns import Noun, describe
from verbclust_lab.corpus.trees.tree import Tree
from verbclust_lab.uses.frames.codings import ADJUNCT, Part

UNSPOKEN = -1
_OBJECTS = [Part("iobj"), Part("obj")]
_GAP = Part("gap")


class Argument(NamedTuple):
    relation: str  # subj, obj, iobj or obl
    marker: str  # the adposition and case of an obl
    noun: Noun
    adjunct: bool = False
    word: int = UNSPOKEN
    case: str = ""


def is_agent(tree: Tree, marker: str, noun: Noun) -> bool:
    """Tell whether a passive's plain oblique is its agent."""
    if marker in tree.grammar.agent:
        return noun.concept not in ("TEMPORAL_ENTITY", "AMOUNT")
    return marker in tree.grammar.animate_agent and noun.concept in ("HUMAN_ENTITY", "PRONOUN")


def english_clause(
    tree: Tree,
    verb: int,
    below: clauses.Dependents,
    obliques: list[tuple[str, int]],
    passive: bool,
    complement: str,
    overrides: Mapping[str, str],
) -> tuple[list[Argument], list[Part], str]:
    """Give an English clause's arguments, their parts of a frame, and its complement.

    Each oblique comes after the prefix of its preposition.
    """

    def argument(relation: str, word: int, marker: str = "", adjunct: bool = False) -> Argument:
        noun = describe(tree, word, overrides)
        return Argument(relation, marker, noun, adjunct, UNSPOKEN if word == verb else word)

    if "subject" in below:
        subject: int | None = clauses.referent(tree, verb, below["subject"][0])
    else:
        subject = clauses.surface_subject(tree, verb)
    objects = below.get("iobj", []) + below.get("obj", [])
    gap = clauses.relative_gap(tree, verb)
    if passive:
        # With no subject in sight, the verb itself stands for an object of unknown type.
        gap = verb if subject is None else subject
        subject = tree.child(verb, ("obl:agent",))
    marked = []
    for prefix, oblique in obliques:
        if prepositions.is_stranded(tree, oblique):
            noun = gap if gap is not None else clauses.antecedent(tree, verb)
            if gap is None and objects and objects[-1] < verb:
                noun = clauses.referent(tree, verb, objects.pop())
            marker, gap = prepositions.spelled(tree, [oblique]), None
            marked.append(argument("obl", oblique if noun is None else noun, marker))
            continue
        marker, noun = prepositions.marked_noun(tree, oblique)
        if marker:
            marker = prefix + marker
            adjunct = prepositions.is_adjunct(tree, verb, noun, marker)
            phrase = argument("obl", clauses.referent(tree, verb, noun), marker, adjunct)
            if passive and subject is None and is_agent(tree, marker, phrase.noun):
                subject = phrase.word
            else:
                marked.append(phrase)
    if passive and gap is not None:
        # In "it is said that she left" the subject only holds the clause's place.
        if complement != "S" or (gap != verb and tree.lemma(gap) != "it"):
            objects.insert(0, gap)
    elif not objects and not complement:
        missing = gap if gap is not None else clauses.shared_object(tree, verb)
        objects = [] if missing is None else [missing]
    if objects and not complement and clauses.is_free_relative(tree, objects[-1]):
        complement = "WH"
        objects.pop()
    found = [] if subject is None else [argument("subj", subject)]
    # A lone object is direct, whatever its label.
    parts = _OBJECTS[-len(objects) :] if objects else []
    if len(objects) > 1:
        found.append(argument("iobj", clauses.referent(tree, verb, objects[-2])))
    if objects:
        found.append(argument("obj", clauses.referent(tree, verb, objects[-1])))
    if complement in ("S", "WH") and objects and not _is_hearer(found[-1].noun):
        complement = ""
    if not objects and not complement and clauses.may_have_gap(tree, verb):
        parts.append(_GAP)
    for phrase in marked:
        adjunct = phrase.adjunct or phrase.noun.concept == "TEMPORAL_ENTITY"
        parts.append(Part("obl", phrase.marker, "", ADJUNCT if adjunct else ""))
    return found + marked, parts, complement


def _is_hearer(noun: Noun) -> bool:
    """Only a hearer can stand between a verb and a finite clause."""
    return noun.concept in ("HUMAN_ENTITY", "") and noun.type != "PRONOUN"
