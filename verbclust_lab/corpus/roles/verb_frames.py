"""The roles that VerbNet's frames give the arguments of an English verb (Kipper et al. 2008).

Each class of the verb offers its best frame, weighed by how common that sense is and by how well
the arguments fit. An argument gets a role only if most of the weight agrees on it.
The uses of a piece are weighed together, by column. tests/corpus/roles has the same for one clause.
"""

from __future__ import annotations

import gzip
import json
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain, zip_longest
from typing import NamedTuple

import numpy as np

from verbclust_lab.corpus.syntax.features import UseColumns, columns
from verbclust_lab.uses.numbering import Coded, Numbering, applied, coded, flags, members, owners


class Filler(NamedTuple):
    """All that VerbNet's role for an argument depends on."""

    relation: str
    marker: str
    type: str  # empty unless some rule tells it from its concept
    concept: str


@dataclass(frozen=True, eq=False, slots=True)
class _Slot:
    relation: str
    prepositions: frozenset[str]
    role: str
    selects: frozenset[str]


_RELATIONS = ("subj", "iobj", "obj", "obl", "clause")
_SUBJ, _IOBJ, _OBJ, _OBL, _CLAUSE = range(5)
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


class _VerbNet:
    """A row for each frame, in the order of their classes. The slot 0 stands for none."""

    def __init__(self) -> None:
        packed = files("verbclust_lab.data").joinpath("verb_roles.json.gz").read_bytes()
        table = json.loads(gzip.decompress(packed))
        self._verbs, self._numbers = table["verbs"], Numbering()
        sizes = [len(frames) for frames in table["frames"].values()]
        self.classes = self._numbers.numbers(table["frames"]).repeat(sizes)
        known = Numbering(("subj", "", "", ""))
        frames = [
            [known[tuple(slot)] for slot in frame]
            for frame in chain.from_iterable(table["frames"].values())
        ]
        self.slots = slots = [_slot(*slot) for slot in known]
        self.roles = coded(slot.role for slot in slots)
        rows, listed = owners([len(frame) for frame in frames]), list(chain.from_iterable(frames))
        relations = np.array([_RELATIONS.index(slot.relation) for slot in slots])
        self.by_relation = np.zeros((len(frames), len(_RELATIONS)), int)
        self.by_relation[rows, relations[listed]] = listed
        own = [list(dict.fromkeys(s for s in f if slots[s].relation == "obl")) for f in frames]
        self.own_obliques = np.array([len(obliques) for obliques in own])
        # After its own, a frame offers the obliques of its sisters, whose subject has its role.
        families = list(zip(self.classes.tolist(), (slots[f[0]].role for f in frames), strict=True))
        shared: dict[tuple[int, str], list[int]] = {}
        for family, obliques in zip(families, own, strict=True):
            shared.setdefault(family, []).extend(obliques)
        offered = (dict.fromkeys(o + shared[f]) for o, f in zip(own, families, strict=True))
        self.obliques = np.array(list(zip_longest(*offered, fillvalue=0))).T

    def entry(self, verb: str, particle: str) -> str:
        return next((name for name in (f"{verb}_{particle}", verb) if name in self._verbs), "")

    def senses(self, entries: Coded) -> tuple[np.ndarray, ...]:
        """Give each sense's use, class and commonness, and weigh each use's unlisted senses."""
        counts = [self._verbs.get(entry, {}) for entry in entries.values]
        listed = [
            (entry, self._numbers[name], count + 1)
            for entry, senses in enumerate(counts)
            for name, count in senses.items()
            if name
        ]
        entry, classes, commonness = np.array(columns(listed, 3), int)
        uses, rows = members(entry, entries.codes)
        unlisted = _UNLISTED * np.array([senses.get("", 0) for senses in counts])
        return uses, classes[rows], commonness[rows], unlisted[entries.codes]


_verbnet = cache(_VerbNet)


def _slot(relation: str, prepositions: str, role: str, kinds: str) -> _Slot:
    selects = frozenset().union(*(_SELECTED.get(kind, ()) for kind in kinds.split()))
    return _Slot(relation, frozenset(prepositions.split()), role, selects)


def _fit(slot: _Slot, filler: Filler) -> float:
    """Weigh a noun in a slot. 0 rules it out, and a noun of no known type says nothing."""
    if filler.relation == "obl" and filler.marker not in slot.prepositions:
        return 0.0
    return _fit_of_noun(slot, filler)


@lru_cache(maxsize=20_000)
def _fit_of_noun(slot: _Slot, filler: Filler) -> float:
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


@lru_cache(maxsize=20_000)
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


def verbnet_roles(found: UseColumns, fillers: Coded) -> Coded:
    """Give each argument its role, or "" where VerbNet lacks the verb or leaves it in doubt."""
    net = _verbnet()
    relations = found.relations.map(_RELATIONS.index).array(int)
    present = np.zeros((len(found.uses), len(_RELATIONS)), bool)
    present[found.owners, relations] = True
    present[:, _CLAUSE] = list(map(bool, found.of("complement")))
    uses, classes, commonness, totals = net.senses(applied(net.entry, found.verbs, found.particles))

    # A reading is a frame of one of a use's senses, with a slot for each of its core arguments.
    senses, frames = members(net.classes, classes)
    wanted, has = present[uses[senses]], net.by_relation[frames] > 0
    possible = ~(wanted & ~has)[:, :_OBL].any(axis=1)
    senses, frames, wanted, has = (column[possible] for column in (senses, frames, wanted, has))
    weights = _lacking(2 * (has & ~wanted)[:, _IOBJ:_OBL].sum(axis=1))
    weights *= _lacking(has[:, _CLAUSE] != wanted[:, _CLAUSE])
    readings, arguments = members(found.owners, uses[senses])
    slots, fits, unfilled = _filled(frames, readings, relations[arguments], fillers.take(arguments))
    np.multiply.at(weights, readings, fits)
    weights *= _lacking(unfilled)

    # Each sense votes by the first of its best readings.
    ranked = np.lexsort((-weights, senses))
    best = ranked[np.diff(senses[ranked], prepend=-1) > 0]
    say = np.zeros(len(frames))
    say[best] = weights[best] * commonness[senses[best]]
    np.add.at(totals, uses[senses], say)
    voting = np.flatnonzero((slots > 0) & (say[readings] > 0))
    readings, arguments = readings[voting], arguments[voting]
    transitive = flags((wanted[:, _OBJ] | wanted[:, _CLAUSE])[readings])
    names = applied(_name, net.roles.take(slots[voting]), fillers.take(arguments), transitive)
    votes = np.zeros((len(relations), len(names.values) + 1))
    np.add.at(votes, (arguments, names.codes + 1), say[readings])
    agreed = votes > _AGREEMENT * totals[found.owners, None]
    return Coded(["", *names.values], agreed.argmax(axis=1))


def _lacking(parts: np.ndarray) -> np.ndarray:
    # NumPy's power rounds differently on some processors, which would break ties between frames.
    return np.array([_LACKS_PART**n for n in range(parts.max(initial=0) + 1)])[parts.astype(int)]


def _filled(
    frames: np.ndarray, readings: np.ndarray, relations: np.ndarray, fillers: Coded
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Give each argument of each reading a slot and a weight, and count the obliques left empty.

    The obliques choose in turn. Each takes the first slot that it fits whose role is still free.
    """
    net = _verbnet()

    def fitting(slots: np.ndarray, rows: np.ndarray) -> np.ndarray:
        fits, real = np.zeros(slots.shape), np.nonzero(slots)
        pairs = Coded(net.slots, slots[real]), fillers.take(rows[real[0]])
        fits[real] = applied(_fit, *pairs).array(float)
        return fits

    core, waiting = np.flatnonzero(relations != _OBL), np.flatnonzero(relations == _OBL)
    slots, weights = np.zeros(len(readings), int), np.ones(len(readings))
    slots[core] = net.by_relation[frames[readings[core]], relations[core]]
    weights[core] = fitting(slots[core], core)
    taken = np.zeros((len(frames), len(net.roles.values)), bool)
    taken[readings, net.roles.codes[slots]] = True
    taken[np.arange(len(frames)), net.roles.codes[net.by_relation[frames, _SUBJ]]] = True
    unfilled = net.own_obliques[frames]
    offered = net.obliques[frames[readings[waiting]]]
    fits = fitting(offered, waiting)
    while (hopeful := fits.any(axis=1)).any():
        waiting, offered, fits = waiting[hopeful], offered[hopeful], fits[hopeful]
        turn = np.flatnonzero(np.diff(readings[waiting], prepend=-1))
        free = fits[turn] * ~taken[readings[waiting[turn], None], net.roles.codes[offered[turn]]]
        fits[turn] = 0
        served, choice = np.flatnonzero(free.any(axis=1)), (free > 0).argmax(axis=1)
        rows, choice = waiting[turn[served]], choice[served]
        slots[rows] = offered[turn[served], choice]
        weights[rows] = _HAS_OBLIQUE * free[served, choice]
        taken[readings[rows], net.roles.codes[slots[rows]]] = True
        unfilled[readings[rows]] -= choice < net.own_obliques[frames[readings[rows]]]
    return slots, weights, unfilled
