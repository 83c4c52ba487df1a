"""Order each verb's VerbNet classes by how common their senses are in WordNet (see cntlist(5))."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

from verbclust_lab.io.classes.verbnet import read_verbnet


def tagged_senses(wordnet: Path) -> dict[str, int]:
    """Return how often SemCor tags each sense, by its key as VerbNet writes it."""
    lines = (wordnet / "cntlist.rev").read_text(encoding="utf-8").splitlines()
    return {key.removesuffix("::"): int(count) for key, _, count in map(str.split, lines)}


def sense_keys(verbnet: Path) -> dict[tuple[str, str], set[str]]:
    """Return the WordNet senses in which each verb belongs to each top-level class."""
    keys = defaultdict(set)
    for file in verbnet.glob("*.xml"):
        top = ElementTree.parse(file).getroot()
        for member in top.iter("MEMBER"):
            listed = member.get("wn", "").replace("?", "").split()
            keys[member.attrib["name"].lstrip("?"), top.attrib["ID"]].update(listed)
    return keys


def commonest_first(verbnet: Path, wordnet: Path) -> dict[str, tuple[str, ...]]:
    """Map each verb to its classes, led by the one whose senses SemCor tags most often.

    Where those counts tie, the class with more of the verb's senses leads, then the lower number.
    """
    tagged, keys = tagged_senses(wordnet), sense_keys(verbnet)

    def rank(verb: str, name: str) -> tuple[int, int]:
        senses = keys[verb, name]
        return -sum(tagged.get(sense, 0) for sense in senses), -len(senses)

    return {
        verb: tuple(sorted(classes, key=lambda name: rank(verb, name)))
        for verb, classes in read_verbnet(verbnet).items()
    }
