"""Are the verbs that are marked as alternating ones that VerbNet gives the alternation?

    python -m benchmarks.alternations VERBNET_FOLDER [--half tuning]

The marks are those of the bundled sample of the novels. A hash parts the verbs into the half that
the rules were tuned on and the half that is held out. A verb has an alternation if one of its
classes, in any version of VerbNet in the folder, has the frames of both variants. VerbNet lacks
many verbs (?) and senses (*), so it cannot rule a verb out: such marks are model-labelled. Cards
name an alternation only if it has ten held-out marks or more, of which 80% are right.
"""

from __future__ import annotations

import argparse
import hashlib
from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from pathlib import Path
from xml.etree import ElementTree

import verbclust_lab as vc
from verbclust_lab.uses.constructions.variants import definitions

# The tests name these verbs, so they cannot be held out.
SEEN = {"break", "eat", "follow", "hate", "love", "moor", "open"}
# Model-labelled: the held-out marks that VerbNet does not confirm and that are right all the same,
# as "she clenched her fist" and "her fist clenched" are. The others were labelled wrong.
ALSO_RIGHT = {
    "causative": {"clench", "extend", "flush", "relax", "twitch"},
    "dative": {"pay"},
    "unspecified object": {"conquer", "dust", "fight", "score"},
}
# The roles of the subject and the objects, and each preposition after a plus, as "Agent +at Theme".
Frame = tuple[str, ...]


def half(verb: str) -> str:
    return (
        "held-out"
        if hashlib.sha256(verb.encode()).digest()[0] % 2 and verb not in SEEN
        else "tuning"
    )


def frame_of(syntax: ElementTree.Element) -> Frame:
    parts = []
    for part in syntax:
        value = part.get("value", "").strip("?")
        marks = [mark.get("type") for mark in part.iter("SYNRESTR") if mark.get("Value") == "+"]
        if part.tag == "NP" and marks in ([], ["plural"]):
            parts.append(value + "*" * len(marks))
        elif part.tag != "VERB":
            parts.append(f"+{value}" if part.tag in ("PREP", "LEX") else "+other")
    return tuple(parts)


def classes(element: ElementTree.Element, above: set[Frame]) -> Iterator[tuple[str, set[Frame]]]:
    """Give each member of a class its frames, with those that it inherits."""
    frames = above | {frame_of(syntax) for syntax in element.findall("FRAMES/FRAME/SYNTAX")}
    for member in element.findall("MEMBERS/MEMBER"):
        yield member.get("name", "").strip("?"), frames
    for subclass in element.findall("SUBCLASSES/VNSUBCLASS"):
        yield from classes(subclass, frames)


def alternation_of(first: Frame, second: Frame) -> str | None:
    """Name the alternation that two frames of one class make."""
    words = [set(part[1:].split()) for part in second if part.startswith("+")]
    roles = tuple(part for part in second if not part.startswith("+"))
    if len(second) == 1 and second[0].endswith("*"):
        return "reciprocal" if len(first) > 1 and first[-1].startswith(("Co-", "Actor2")) else None
    if len(first) == 2 and not first[1].startswith("+"):
        if second == first[1:]:
            return "causative"
        if second == first[:1]:
            return "unspecified object"
        if roles == first and len(words) == 1 and "at" in words[0]:
            return "conative"
    plain = tuple(part for part in first if not part.startswith("+"))
    if len(plain) == 3 and len(words) == 1 and roles == (plain[0], plain[2], plain[1]):
        if plain != first:
            placed = plain[2] in ("Destination", "Location")
            return "locative" if placed and "with" in words[0] else None
        return "dative" if "to" in words[0] else "benefactive" if "for" in words[0] else None
    return None


def read_gold(folder: Path) -> dict[str, set[str | None]]:
    gold: dict[str, set[str | None]] = defaultdict(set)
    for file in sorted(folder.rglob("*.xml")):
        for verb, frames in classes(ElementTree.parse(file).getroot(), set()):
            gold[verb] |= {alternation_of(*pair) for pair in permutations(frames, 2)}
    return dict(gold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("verbnet", type=Path)
    parser.add_argument("--half", choices=("tuning", "held-out"), default="held-out")
    options = parser.parse_args()
    gold, uses = read_gold(options.verbnet), vc.load_uses("novels")
    verbs = [verb for verb in uses.column("verb").unique() if half(verb) == options.half]
    for name in definitions():
        ranked = uses.alternation(name)
        marked = ranked.index[ranked["alternates"] & ranked.index.isin(verbs)]
        having = {verb for verb in verbs if name in gold.get(verb, ())}
        right = sum(verb in having for verb in marked)
        labelled = sum(verb in ALSO_RIGHT.get(name, ()) for verb in marked)
        print(
            f"{name}: {len(marked)} marks, {right} confirmed by VerbNet and {labelled} more "
            f"model-labelled right; VerbNet gives it to {len(having)} of {len(verbs)} verbs"
        )
        signs = {verb: "" if verb in having else "*" if verb in gold else "?" for verb in marked}
        print("  " + " ".join(sign + verb for verb, sign in signs.items()))


if __name__ == "__main__":
    main()
