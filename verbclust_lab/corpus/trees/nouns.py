"""The type of a noun: a fine one for clustering verbs, and one of CIAULA's conceptual types."""

import gzip
from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

from verbclust_lab.corpus.trees import english, morphemes
from verbclust_lab.corpus.trees.tree import Tree

# The conceptual types of Basili, Pazienza and Velardi (1993), and the fine types under each.
CONCEPTS = {
    fine: concept
    for concept, listed in {
        "ABSTRACT_ENTITY": "COGNITION COLLECTION COMMUNICATION LIGHT MOTIVE PHENOMENON RELATION "
        "SOUND",
        "ACT": "ACT EVENT PROCESS",
        "AMOUNT": "POSSESSION QUANTITY",
        "DOCUMENT": "DOCUMENT",
        "GOODS": "ANIMAL ARTIFACT BODY CLOTHING CONTAINER FOOD FURNITURE PLANT SUBSTANCE",
        "HUMAN_ENTITY": "NAME ORGANIZATION PERSON PERSONAL_PRONOUN",
        "MACHINE": "DEVICE TOOL VEHICLE",
        "MANNER": "MANNER",
        "PLACE": "LOCATION NATURAL_OBJECT WAY",
        "QUALITY": "ATTRIBUTE SHAPE",
        "REAL_ESTATE": "BUILDING LAND",
        "STATE": "FEELING STATE",
        "TEMPORAL_ENTITY": "TIME",
        # "It" and "they" could stand for anything, so they give CIAULA no pair.
        "": "NOUN PLURAL_PRONOUN PRONOUN REFLEXIVE",
    }.items()
    for fine in listed.split()
}
# The type of a noun that nothing in its own sentence types, until the corpus does.
ENTITY = "ENTITY"
_NOUNS = ("NOUN", "PROPN")
_SHORTEST_PART = 4
_NAME_TYPES = {
    "Geo": "LOCATION",
    "Com": "ORGANIZATION",
    "Giv": "PERSON",
    "Sur": "PERSON",
    "Prs": "PERSON",
}


class Noun(NamedTuple):
    type: str
    concept: str
    head: str  # empty for a name, a pronoun or a number


SPEAKER = Noun("PERSONAL_PRONOUN", "HUMAN_ENTITY", "")
PRONOUN = Noun("PRONOUN", "PRONOUN", "")
UNTYPED = Noun("NOUN", "", "")


@cache
def wordnet_types() -> dict[str, str]:
    """Map nouns to fine types. Names of places and times have a capital; other nouns do not."""
    return _listed_types("noun_types.tsv.gz")


@cache
def _listed_types(name: str) -> dict[str, str]:
    if not (file := files("verbclust_lab.data").joinpath(name)).is_file():
        return {}
    lines = (line.split("\t") for line in gzip.decompress(file.read_bytes()).decode().splitlines())
    return {noun: kind for kind, nouns in lines for noun in nouns.split()}


def describe(tree: Tree, word: int, overrides: Mapping[str, str]) -> Noun:
    """Type the noun phrase that the word heads."""
    if not tree.english:
        lemma = morphemes.noun_and_particles(tree, word)[0]
        if lemma in overrides:
            return _overridden(tree, word, lemma, overrides[lemma])
        return _by_morphology(tree, word, lemma)
    lemma = tree.lemmas[word].lower()
    if tree.children[word] and (tree.tags[word] not in _NOUNS or lemma in english.PARTITIVES):
        lemma = tree.lemma(word := _quantified(tree, word))
    # In '"Owner" means any person' the subject is a word, whatever that word denotes.
    leads = tree.relations[word] == "nsubj" and word < tree.heads[word]
    if leads and tree.forms[word + 1] in ('"', "”"):
        return _noun("COMMUNICATION")
    form = tree.forms[word]
    if lemma in overrides:
        return _overridden(tree, word, lemma, overrides[lemma])
    if plain := _out_of_context(form, lemma, tree.tags[word], word == 0):
        return plain
    types = wordnet_types()
    # A capital marks a name, but also a title or a defined term: "the Secretary", "Products".
    common = _singular(lemma)
    kind = overrides.get(common) or types.get(common, "")
    if kind and _is_title(tree, word):
        return _noun(kind, common)
    if form.title() in types:
        return _noun(types[form.title()])
    return Noun("NAME", _noun(kind or "NAME").concept, "")


def _overridden(tree: Tree, word: int, lemma: str, kind: str) -> Noun:
    return _noun(kind, lemma if tree.tags[word] == "NOUN" or _is_title(tree, word) else "")


@lru_cache(maxsize=20_000)
def _out_of_context(form: str, lemma: str, tag: str, opens_sentence: bool) -> Noun | None:
    """Type an English word by itself. A noun with a capital needs its phrase, and gives None."""
    if tag in ("PRON", "DET") or form.lower() in english.PRONOUN_TYPES:
        return _noun(english.PRONOUN_TYPES.get(form.lower(), "PRONOUN"))
    if tag in ("NUM", "SYM"):
        return _noun("TIME" if _is_year(form) else "QUANTITY")
    if tag not in ("NOUN", "PROPN"):
        return _noun("NOUN")
    if tag == "NOUN" and (opens_sentence or not form[:1].isupper()):
        kind = wordnet_types().get(lemma) or wordnet_types().get(_singular(lemma), "NOUN")
        return _noun(kind, lemma if lemma.isalpha() else "")
    return None


def _by_morphology(tree: Tree, word: int, lemma: str) -> Noun:
    """Type a noun of any language by its animacy, its person, or the kind of name that it is."""
    tag = tree.tags[word]
    # Korean treebanks tag a noun with an adverbial particle as an adverb.
    head = lemma if tag == "NOUN" or (tag == "ADV" and lemma != tree.lemma(word)) else ""
    if tree.feature(word, "Reflex"):
        return _noun("REFLEXIVE")
    if tree.relations[word] == "obl:tmod" or _names_a_time(tree, word, lemma):
        return _noun("TIME", head)
    for mark, kind in tree.grammar.typed_tag.items():
        if mark in tree.penn[word]:
            return _noun(kind, head)
    if tag in ("PRON", "DET") and tree.feature(word, "Person") in ("1", "2"):
        return SPEAKER
    if tag == "PROPN" and (named := _NAME_TYPES.get(tree.feature(word, "NameType")[:3])):
        return _noun(named)
    animacy = tree.feature(word, "Animacy")
    if animacy in ("Hum", "Anim"):
        return _noun("PERSON", head)
    if tag in ("PRON", "DET"):
        return PRONOUN
    if tag == "PROPN":
        return Noun("NAME", "NAME", "")
    if tag in ("NUM", "SYM"):
        return _noun("QUANTITY")
    kind = "ANIMAL" if animacy == "Nhum" else _translated_type(tree, head)
    return _noun(kind, head) if kind else Noun("NOUN", ENTITY, head)


def _translated_type(tree: Tree, noun: str) -> str:
    """Look a noun up in its language's table, which data/foreign_nouns.py makes."""
    types = _listed_types(f"noun_types_{tree.language}.tsv.gz")
    if noun in types or "head-last-compounds" not in tree.grammar.traits:
        return types.get(noun, "")
    # A "Fährmann" is a "Mann".
    endings = (noun[start:] for start in range(_SHORTEST_PART, len(noun) - _SHORTEST_PART + 1))
    return next((types[ending] for ending in endings if ending in types), "")


def _names_a_time(tree: Tree, word: int, lemma: str) -> bool:
    return lemma in tree.grammar.time or (tree.tags[word] == "NUM" and _is_year(tree.forms[word]))


def _is_year(form: str) -> bool:
    return len(form) == 4 and form.startswith(("17", "18", "19", "20"))


@lru_cache(maxsize=20_000)
def _noun(kind: str, head: str = "") -> Noun:
    return Noun(kind, CONCEPTS.get(kind, kind), head)


def _is_title(tree: Tree, word: int) -> bool:
    return tree.child(word, ("det", "nmod:poss")) is not None or tree.forms[word].islower()


@lru_cache(maxsize=20_000)
def _singular(lemma: str) -> str:
    """Undo the plural, which a tagger leaves on what it takes for a name."""
    types = wordnet_types()
    for ending, singular in (("ies", "y"), ("s", ""), ("es", "")):
        stem = lemma.removesuffix(ending) + singular
        if lemma.endswith(ending) and not lemma.endswith("ss") and stem in types:
            return stem
    return lemma


def _quantified(tree: Tree, word: int) -> int:
    whole = tree.child(word, ("nmod",))
    case = None if whole is None else tree.child(whole, ("case",))
    return whole if whole is not None and case is not None and tree.lemma(case) == "of" else word
