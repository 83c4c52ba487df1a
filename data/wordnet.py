"""Derive the table of noun types from the database files of WordNet 3.0 (see wndb(5))."""

from __future__ import annotations

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

# The lexicographer files of nouns, which lexnames(5) numbers from 3.
_FILES = (
    "TOP ACT ANIMAL ARTIFACT ATTRIBUTE BODY COGNITION COMMUNICATION EVENT FEELING FOOD COLLECTION "
    "LOCATION MOTIVE NATURAL_OBJECT PERSON PHENOMENON PLANT POSSESSION PROCESS QUANTITY RELATION "
    "SHAPE STATE SUBSTANCE TIME"
)
# A sense below one of these (lemma.sense number) takes that type instead of its file's.
_BRANCHES = {
    "BUILDING": "building.1 housing.1 room.1 facility.1 establishment.4 building_complex.1",
    "CLOTHING": "clothing.1 footwear.2",
    "CONTAINER": "container.1",
    "DEVICE": "device.1 equipment.1 system.1",
    "DOCUMENT": "writing.2 document.1 publication.1 book.2 text.1 record.1 record.7 "
    "commercial_document.1 legal_document.1",
    "FURNITURE": "furniture.1",
    "LAND": "real_property.1",
    "LIGHT": "light.1",
    "MANNER": "manner.1 method.1",
    "ORGANIZATION": "social_group.1 people.1",
    "SOUND": "sound.1 sound.4 utterance.1",
    "TOOL": "implement.1 weapon.1",
    "VEHICLE": "vehicle.1 public_transport.1",
    "WAY": "way.6",
}
# The senses at the top of the hierarchy have no file of their own.
_TOPS = {
    "ACT": "act",
    "ANIMAL": "animal organism living_thing",
    "ARTIFACT": "artifact article object whole thing",
    "ATTRIBUTE": "attribute",
    "COLLECTION": "group",
    "COMMUNICATION": "communication",
    "EVENT": "event",
    "FEELING": "feeling",
    "FOOD": "food",
    "LOCATION": "location space",
    "MOTIVE": "motivation",
    "PERSON": "person causal_agent",
    "PHENOMENON": "phenomenon",
    "PLANT": "plant",
    "POSSESSION": "possession",
    "PROCESS": "process",
    "QUANTITY": "measure",
    "RELATION": "relation",
    "SHAPE": "shape",
    "STATE": "state",
    "SUBSTANCE": "substance matter",
    "TIME": "time",
}
# Frequent nouns whose commonest sense in SemCor (a table of figures) is not their everyday one.
_CORRECTED = {
    "fire": "PHENOMENON",
    "glass": "CONTAINER",
    "heart": "BODY",
    "people": "PERSON",
    "table": "FURNITURE",
    "thing": "ARTIFACT",
    "world": "LOCATION",
}


class _Synset(NamedTuple):
    file: str
    words: list[str]
    hypernyms: list[str]


def _records(path: Path) -> list[list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [line.partition(" | ")[0].split() for line in lines if not line.startswith(" ")]


def _synsets(folder: Path) -> dict[str, _Synset]:
    names = _FILES.split()
    synsets = {}
    for offset, file, _, size, *rest in _records(folder / "data.noun"):
        words = rest[: 2 * int(size, 16) : 2]
        above = [rest[at + 1] for at, pointer in enumerate(rest) if pointer in ("@", "@i")]
        synsets[offset] = _Synset(names[int(file) - 3], words, above)
    return synsets


def verb_lemmas(folder: Path) -> set[str]:
    return {record[0] for record in _records(folder / "index.verb")}


def noun_types(folder: Path) -> dict[str, str]:
    """Give each single-word noun the type whose senses are tagged most often in SemCor.

    The earlier sense wins a tie. A capitalised noun is kept only as the name of a time, or of a
    place or organization that SemCor attests: any other name is more likely a person's.
    """
    synsets = _synsets(folder)
    senses = {r[0]: r[-int(r[2]) :] for r in _records(folder / "index.noun")}
    tagged = {
        (key.partition("%")[0], int(sense)): int(count)
        for key, sense, count in _records(folder / "cntlist.rev")
        if "%1:" in key
    }
    branches = {
        senses[lemma][int(number) - 1]: kind
        for kind, listed in _BRANCHES.items()
        for lemma, number in (sense.split(".") for sense in listed.split())
    }
    tops = {word: kind for kind, listed in _TOPS.items() for word in listed.split()}

    def type_of(offset: str) -> str:
        level = [offset]
        while level:
            for above in level:
                if above in branches:
                    return branches[above]
            level = [above for below in level for above in synsets[below].hypernyms]
        synset = synsets[offset]
        return tops.get(synset.words[0], "COGNITION") if synset.file == "TOP" else synset.file

    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for lemma, offsets in senses.items():
        if lemma.isalpha() and len(lemma) > 2:
            for number, offset in enumerate(offsets, 1):
                for spelling in {lemma, lemma.title()}.intersection(synsets[offset].words):
                    votes[spelling][type_of(offset)] += tagged.get((lemma, number), 0)
    best = {noun: counted.most_common(1)[0][0] for noun, counted in votes.items()}
    return {
        noun: kind
        for noun, kind in best.items()
        if noun.islower()
        or kind == "TIME"
        or (kind in ("LOCATION", "ORGANIZATION") and votes[noun][kind] > 1)
    } | _CORRECTED
