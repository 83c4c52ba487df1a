"""VerbNet's roles by column are those that a plain loop gives one clause at a time."""

import gzip
import json
import random
from collections import Counter
from functools import cache
from importlib.resources import files

from verbclust_lab.corpus.roles import verb_frames
from verbclust_lab.corpus.roles.verb_frames import Filler, _fit, _name
from verbclust_lab.corpus.syntax.features import UseColumns
from verbclust_lab.corpus.syntax.occurrences import Argument, Occurrence
from verbclust_lab.corpus.trees.nouns import CONCEPTS, Noun
from verbclust_lab.uses.numbering import coded

_slot = cache(verb_frames._slot)
CORE = ("subj", "iobj", "obj")


def reading(frame, frames, clause, fillers):
    core = {slot.relation: slot for slot in frame if slot.relation in CORE}
    present = {filler.relation for filler in fillers} - {"obl"}
    if not present <= core.keys():
        return 0, []
    weight = 0.3 ** (2 * len(core.keys() - present - {"subj"}))
    weight *= 0.3 if clause != any(slot.relation == "clause" for slot in frame) else 1
    sisters = [slot for other in frames if other[0].role == frame[0].role for slot in other]
    taken = [slot.role for slot in core.values() if slot.relation in {"subj", *present}]
    unfilled, roles = {slot for slot in frame if slot.relation == "obl"}, []
    for filler in fillers:
        if slot := core.get(filler.relation):
            weight *= _fit(slot, filler)
        else:
            free = (slot for slot in frame + sisters if slot.role not in taken + roles)
            if slot := next((slot for slot in free if _fit(slot, filler)), None):
                weight *= 4 * _fit(slot, filler)
                unfilled.discard(slot)
        roles.append(slot.role if slot else "")
    return weight * 0.3 ** len(unfilled), roles


def plain_roles(senses, classes, clause, fillers):
    transitive = clause or any(filler.relation == "obj" for filler in fillers)
    total, votes = 0.15 * senses.get("", 0), [Counter() for _ in fillers]
    for name in filter(None, senses):
        readings = (reading(frame, classes[name], clause, fillers) for frame in classes[name])
        weight, roles = max(readings, key=lambda found: found[0])
        total += (weight := weight * (senses[name] + 1))
        for role, filler, own in zip(roles, fillers, votes, strict=False):
            own[role and _name(role, filler, transitive)] += weight
    return [next((role for role in own if own[role] > 0.6 * total), "") for own in votes]


def test_many_clauses_at_once_get_the_roles_of_each_alone():
    packed = files("verbclust_lab.data").joinpath("verb_roles.json.gz").read_bytes()
    table, draw = json.loads(gzip.decompress(packed)), random.Random(0)
    classes = {
        name: [[_slot(*slot) for slot in frame] for frame in frames]
        for name, frames in table["frames"].items()
    }
    markers, kinds = ["to", "from", "with", "on", "in", "for", "despite"], sorted(CONCEPTS)
    uses, fillers, expected = [], [], []
    for verb in [*draw.sample(sorted(table["verbs"]), 1_000), "blick"]:
        places = [(name, "") for name in CORE if draw.random() < (0.15 if name == "iobj" else 0.7)]
        places += [("obl", marker) for marker in draw.choices(markers, k=draw.randrange(4))]
        own = [Filler(*place, (kind := draw.choice(kinds)), CONCEPTS[kind]) for place in places]
        arguments = [Argument(*filler[:2], Noun(*filler[2:], "")) for filler in own]
        complement = draw.choice(["", "", "S"])
        uses.append(Occurrence(verb, arguments=arguments, complement=complement))
        fillers += own
        expected += plain_roles(table["verbs"].get(verb, {}), classes, bool(complement), own)
    found = verb_frames.verbnet_roles(UseColumns(uses), coded(fillers))
    assert found.array(object).tolist() == expected
    assert len(set(expected)) > 20
