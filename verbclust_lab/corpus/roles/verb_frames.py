"""The roles that VerbNet's frames give the arguments of an English verb (Kipper et al. 2008).

Each class of the verb offers its best frame, weighed by how common that sense is and by how well
the arguments fit. An argument gets a role only if most of the weight agrees on it.
"""

from __future__ import annotations

import gzip
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any, NamedTuple


@dataclass(frozen=True, eq=False, slots=True)
class Filler:
    """All that an argument's role depends on. Like arguments share one, so it is a quick key."""

    relation: str
    marker: str
    type: str  # empty unless some rule tells it from its concept
    concept: str
    head: str  # empty unless a rule names the noun, so that like clauses are worked out once


@dataclass(frozen=True, eq=False, slots=True)
class _Slot:
    relation: str
    prepositions: frozenset[str]
    role: str
    selects: frozenset[str]


class _Frame(NamedTuple):
    core: dict[str, _Slot]
    obliques: frozenset[_Slot]
    takes_clause: bool
    # For each preposition: its slots in this frame, and then in those with a like subject.
    by_preposition: dict[str, list[_Slot]]


_CORE = ("subj", "iobj", "obj")
_AGREEMENT = 0.6
# What a frame's weight is multiplied by for each thing that speaks for or against it.
_FITS, _MISFITS, _LACKS_PART, _HAS_OBLIQUE = 1.5, 0.3, 0.3, 4.0
# Senses that VerbNet lacks vote for the general rules, but mostly have the same roles.
_UNLISTED = 0.15

_ANIMATE = frozenset({"HUMAN_ENTITY", "ANIMAL"})
_PLACES = frozenset({"PLACE", "REAL_ESTATE"})
_THINGS = frozenset({"GOODS", "MACHINE"})
_CONCRETE = _ANIMATE | _PLACES | _THINGS | {"DOCUMENT"}
_ABSTRACT = frozenset({"ABSTRACT_ENTITY", "ACT", "STATE", "QUALITY", "MANNER"})
_SELECTED = {
    kind: types
    for kinds, types in {
        "animate animal biotic human int_control organization": _ANIMATE,
        "machine vehicle vehicle_part": frozenset({"MACHINE"}),
        "concrete solid": _CONCRETE | {"AMOUNT"},
        "location": _PLACES | _THINGS,
        "body_part": frozenset({"BODY"}),
        "comestible elongated garment nonrigid pointy substance": frozenset({"GOODS"}),
        "currency": frozenset({"AMOUNT"}),
        "communication question sound": frozenset({"ABSTRACT_ENTITY", "DOCUMENT"}),
        "abstract eventive force": _ABSTRACT,
    }.items()
    for kind in kinds.split()
}
_SPATIAL = ("Destination", "Initial_Location", "Location", "Source")
# What a role needs in any class. VerbNet often leaves it unsaid.
_NEEDED = {
    **dict.fromkeys(("Co-Agent", "Experiencer", "Recipient", "Beneficiary"), _ANIMATE),
    **dict.fromkeys(("Destination", "Initial_Location", "Location"), _CONCRETE | {"AMOUNT"}),
    **dict.fromkeys(("Asset", "Extent", "Value"), frozenset({"AMOUNT"})),
    "Duration": frozenset({"TEMPORAL_ENTITY"}),
    "Instrument": _THINGS,
    "Topic": _ABSTRACT | _THINGS | _PLACES | {"DOCUMENT", "AMOUNT", "TEMPORAL_ENTITY"},
    "Material": _THINGS,
    "Trajectory": _PLACES | _THINGS,
}
# The fine types that make a difference here. Any other counts only as its conceptual type.
TELLING_TYPES = frozenset().union(*_SELECTED.values(), *_NEEDED.values())
# One name for a role, whether VerbNet or a general rule gave it. Others are VerbNet's own.
_NAMES = {
    "Affector": "CAUSE",
    "Asset": "THEME",
    "Causer": "CAUSE",
    "Circumstance": "THEME",
    "Co-Agent": "PARTNER",
    "Co-Patient": "COUNTERPART",
    "Co-Theme": "COUNTERPART",
    "Eventuality": "THEME",
    "Extent": "MEASURE",
    "Initial_Location": "SOURCE",
    "Initial_State": "SOURCE",
    "Maleficiary": "OPPONENT",
    "Precondition": "THEME",
    "Product": "RESULT",
    "Subeventuality": "THEME",
    "Trajectory": "PATH",
    "Value": "MEASURE",
}
_OBJECTS = ("THEME", "ATTRIBUTE", "COUNTERPART", "PIVOT", "REFLEXIVE")


@cache
def _table() -> dict[str, Any]:
    packed = files("verbclust_lab.data").joinpath("verb_roles.json.gz").read_bytes()
    return json.loads(gzip.decompress(packed))


@cache
def _frames(name: str) -> list[_Frame]:
    listed = [[_slot(*slot) for slot in slots] for slots in _table()["frames"][name]]
    frames = []
    for slots in listed:
        sisters = (slot for other in listed if other[0].role == slots[0].role for slot in other)
        by_preposition = defaultdict(list)
        for slot in dict.fromkeys([*slots, *sisters]):
            for preposition in slot.prepositions:
                by_preposition[preposition].append(slot)
        core = {slot.relation: slot for slot in slots if slot.relation in _CORE}
        obliques = frozenset(slot for slot in slots if slot.relation == "obl")
        takes_clause = any(slot.relation == "clause" for slot in slots)
        frames.append(_Frame(core, obliques, takes_clause, by_preposition))
    return frames


@cache
def _possible(name: str, present: frozenset[str], clause: bool) -> list[tuple[_Frame, float]]:
    """List a class's frames that have these core relations, weighed by what else they ask for."""
    return [
        (
            frame,
            _LACKS_PART ** (2 * len(frame.core.keys() - present - {"subj"}))
            * (_LACKS_PART if clause != frame.takes_clause else 1),
        )
        for frame in _frames(name)
        if present <= frame.core.keys()
    ]


@cache
def _slot(relation: str, prepositions: str, role: str, kinds: str) -> _Slot:
    selects = frozenset().union(*(_SELECTED.get(kind, ()) for kind in kinds.split()))
    return _Slot(relation, frozenset(prepositions.split()), role, selects)


@lru_cache(maxsize=100_000)
def _fit(slot: _Slot, filler: Filler) -> float:
    """Weigh a noun in a slot. 0 rules it out, and a noun of no known type says nothing."""
    if not filler.concept:
        return 1.0
    types = {filler.type, filler.concept}
    if slot.role == "Agent" and types.isdisjoint(_ANIMATE):
        return _MISFITS**2 if slot.selects else _MISFITS
    if types.isdisjoint(_NEEDED.get(slot.role, types)):
        return 0.0
    # "Write on the table" names a place, where "write on the war" names a topic.
    spatial = filler.marker in ("in", "on") and filler.concept in _PLACES | _THINGS
    if spatial and slot.role in ("Attribute", "Stimulus", "Topic"):
        return 0.0
    if slot.role in _SPATIAL:
        # A bare place is one that can be entered or left, and a person "with" one is no place.
        if slot.relation == "obj" and filler.concept == "GOODS" and slot.role != "Destination":
            return 0.0
        if filler.concept == "HUMAN_ENTITY" and filler.marker == "with":
            return 0.0
    if not slot.selects:
        return 1.0
    return _MISFITS if types.isdisjoint(slot.selects) else _FITS


def _reading(
    frame: _Frame, weight: float, fillers: Sequence[Filler], present: frozenset[str]
) -> tuple[float, list[str]]:
    """Weigh a frame, and give its role to each filler. Obliques may come from sister frames."""
    core, unfilled, roles = frame.core, frame.obliques, []
    for filler in fillers:
        if slot := core.get(filler.relation):
            weight *= _fit(slot, filler)
            roles.append(slot.role)
            continue
        role = ""
        for slot in frame.by_preposition.get(filler.marker, ()):
            taken = [own.role for r, own in core.items() if r in present or r == "subj"]
            if slot.role not in taken and slot.role not in roles and (fit := _fit(slot, filler)):
                weight *= _HAS_OBLIQUE * fit
                role, unfilled = slot.role, unfilled - {slot}
                break
        roles.append(role)
    return weight * _LACKS_PART ** len(unfilled), roles


@lru_cache(maxsize=50_000)
def _name(role: str, filler: Filler, transitive: bool) -> str:
    name = _NAMES.get(role, role.upper())
    if filler.relation == "subj" and role in ("Agent", "Causer"):
        if not _ANIMATE.isdisjoint((filler.type, filler.concept)):
            return "AGENT"
        if not transitive:
            return "THEME"
        return "INSTRUMENT" if filler.concept == "MACHINE" else "CAUSE"
    if name == "LOCATION" and filler.concept == "HUMAN_ENTITY" and filler.relation == "obj":
        return "OBJECT"
    if name == "GOAL" and filler.concept in _PLACES:
        return "DESTINATION"
    if role == "Attribute" and filler.marker == "as":
        return "FUNCTION"
    if name in ("DESTINATION", "GOAL") and filler.concept == "HUMAN_ENTITY":
        return "RECIPIENT" if filler.marker in ("to", "") else ""
    if role == "Asset" and filler.marker in ("for", "at"):
        return "PRICE"
    # The paper's name, which the objects of verbs that VerbNet lacks have too.
    return "OBJECT" if name in _OBJECTS and filler.relation == "obj" else name


@lru_cache(maxsize=40_000)
def _best_reading(name: str, clause: bool, *fillers: Filler) -> tuple[float, list[tuple[int, str]]]:
    """Weigh a class by its best frame, and give that frame's roles by their fillers' places."""
    present = frozenset(_CORE).intersection([filler.relation for filler in fillers])
    weight, roles = 0.0, list[str]()
    for frame, prior in _possible(name, present, clause):
        if (reading := _reading(frame, prior, fillers, present))[0] > weight:
            weight, roles = reading
    transitive = clause or "obj" in present
    return weight, [(at, _name(r, fillers[at], transitive)) for at, r in enumerate(roles) if r]


@lru_cache(maxsize=10_000)
def _senses(verb: str, particle: str) -> tuple[list[tuple[str, int, frozenset[str]]], float]:
    """List a verb's classes with their weights and prepositions, and weigh its other senses."""
    verbs = _table()["verbs"]
    senses = verbs.get(f"{verb}_{particle}") or verbs.get(verb, {})
    classes = [(name, count + 1, _prepositions(name)) for name, count in senses.items() if name]
    return classes, _UNLISTED * senses.get("", 0)


@cache
def _prepositions(name: str) -> frozenset[str]:
    return frozenset().union(*(frame.by_preposition for frame in _frames(name)))


def verbnet_roles(verb: str, particle: str, clause: bool, fillers: Sequence[Filler]) -> list[str]:
    """Give each filler its role, or "" where VerbNet lacks the verb or leaves the role in doubt."""
    classes, total = _senses(verb, particle)
    votes: dict[tuple[int, str], float] = {}
    for name, commonness, prepositions in classes:
        # An oblique that the class knows nothing of has no bearing on the other roles.
        places, known = [], []
        for at, filler in enumerate(fillers):
            if filler.relation != "obl" or filler.marker in prepositions:
                places.append(at)
                known.append(filler)
        weight, roles = _best_reading(name, clause, *known)
        total += (weight := weight * commonness)
        for at, role in roles:
            placed = (places[at], role)
            votes[placed] = votes.get(placed, 0) + weight
    agreed = [""] * len(fillers)
    for (at, role), weight in votes.items():
        if weight > _AGREEMENT * total:
            agreed[at] = role
    return agreed
