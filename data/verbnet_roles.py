"""Reduce VerbNet 3.4 to the table that corpus/verb_frames.py reads: frames, roles and senses."""

from __future__ import annotations

import gzip
import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from verbclust_lab.io.files.writer import write_atomically

_PLACE = "above across against along around at behind below beneath beside between by in inside "
_PLACE += "near on outside over throughout under within"
_SOURCE, _GOAL = "from off out_of", "into onto to toward"
# VerbNet names some prepositions only by their kind.
_PREPOSITIONS = {
    "at": "at",
    "dest": _GOAL,
    "dest_conf": "into onto",
    "dest_dir": "to toward into",
    "dir": _GOAL,
    "gol": _GOAL,
    "loc": _PLACE,
    "path": "across along around down over past through up",
    "spatial": _PLACE,
    "src": _SOURCE,
    "src_conf": _SOURCE,
}
# Any other syntactic restriction on a noun phrase makes it a clause.
_NOMINAL = {"adv_loc", "definite", "genitive", "plural", "refl"}

# A slot is its relation (subj, iobj, obj, clause or obl), its prepositions, its role, and the
# kinds of noun that the role selects.
Slot = tuple[str, str, str, str]


def _positive(element: Element, tag: str) -> list[str]:
    return [found.attrib["type"] for found in element.iter(tag) if found.get("Value") == "+"]


def _prepositions(element: Element) -> str:
    listed = element.get("value", "").replace("|", " ").replace("?", "").split()
    listed += [
        word for kind in _positive(element, "SELRESTR") for word in _PREPOSITIONS[kind].split()
    ]
    return " ".join(sorted(set(listed)))


def _slots(frame: Element, selects: dict[str, list[str]]) -> list[Slot]:
    """Read a frame that has the shape subject, verb, complements. Any other gives no slots."""
    parts = frame.findall("SYNTAX/*")
    described = "".join(frame.findall("DESCRIPTION")[0].attrib.values()).lower()
    if [part.tag for part in parts[:2]] != ["NP", "VERB"] or "middle" in described:
        return []
    slots: list[Slot] = []
    preposition = None
    for part in parts:
        role = part.get("value", "").lstrip("?")
        if part.tag == "PREP":
            preposition = _prepositions(part)
        elif part.tag == "LEX":
            if role != "as":
                return []
            preposition = role
        elif part.tag == "NP":
            restrictions = set(_positive(part, "SYNRESTR"))
            if role not in selects or restrictions & {"adv_loc", "genitive", "refl"}:
                return []
            relation = "obl" if preposition is not None else "obj" if slots else "subj"
            if slots and restrictions - _NOMINAL:
                relation, preposition = "clause", None
            elif relation == "obj" and slots[-1][0] == "obj":
                if role in ("Attribute", "Result"):
                    relation = "clause"
                else:
                    slots[-1] = ("iobj", *slots[-1][1:])
            slots.append((relation, preposition or "", role, " ".join(sorted(selects[role]))))
            preposition = None
    return slots


def _classes(
    element: Element, selects: dict[str, list[str]], above: list[Element]
) -> Iterator[tuple[Element, list[list[Slot]]]]:
    """Yield a class and its subclasses with their frames. A subclass inherits frames and roles."""
    own = element.findall("THEMROLES/THEMROLE")
    selects = selects | {role.attrib["type"]: _positive(role, "SELRESTR") for role in own}
    frames = above + element.findall("FRAMES/FRAME")
    distinct = dict.fromkeys(tuple(_slots(frame, selects)) for frame in frames)
    yield element, [list(slots) for slots in distinct if slots]
    for subclass in element.findall("SUBCLASSES/VNSUBCLASS"):
        yield from _classes(subclass, selects, frames)


def _sense_counts(wordnet: Path) -> dict[str, Counter[str]]:
    """Map each verb to how often SemCor has each of its senses."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for line in (wordnet / "cntlist.rev").read_text(encoding="utf-8").splitlines():
        key, _, count = line.split()
        if "%2:" in key:
            counts[key.partition("%")[0]][key.rstrip(":")] = int(count)
    return counts


def table(verbnet: Path, wordnet: Path) -> dict[str, object]:
    """Give each class its frames, and each verb the tagged uses in each class, and in none ("")."""
    frames: dict[str, list[list[Slot]]] = {}
    senses: dict[str, dict[str, set[str]]] = defaultdict(dict)
    for file in sorted(verbnet.glob("*.xml")):
        for element, own in _classes(ElementTree.parse(file).getroot(), {}, []):
            for member in element.findall("MEMBERS/MEMBER") if own else ():
                frames[element.attrib["ID"]] = own
                keys = set(member.get("wn", "").replace("?", "").split())
                senses[member.attrib["name"].lstrip("?")][element.attrib["ID"]] = keys
    counts, verbs = _sense_counts(wordnet), {}
    for verb, classes in sorted(senses.items()):
        tagged = counts[verb]
        sharing = Counter(key for keys in classes.values() for key in keys)
        unlisted = sum(count for key, count in tagged.items() if key not in sharing)
        # A member with no link to WordNet may have any of the senses that no other claims.
        share = unlisted / (1 + sum(not keys for keys in classes.values()))
        verbs[verb] = {
            name: round(sum(tagged[key] / sharing[key] for key in keys) if keys else share)
            for name, keys in classes.items()
        } | {"": round(share)}
    return {"frames": frames, "verbs": verbs}


def write(verbnet: Path, wordnet: Path, folder: Path) -> None:
    """Write verb_roles.json.gz, from VerbNet 3.4's XML files and WordNet 3.0's dict folder."""
    text = json.dumps(table(verbnet, wordnet), separators=(",", ":"))
    write_atomically(folder / "verb_roles.json.gz", gzip.compress(text.encode(), mtime=0))
