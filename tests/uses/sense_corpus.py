"""A small treebank in which run has three senses, and eat and break have one each."""

from itertools import cycle, islice, product

import verbclust_lab as vc
from tests.corpus.notation import conllu

SMALL_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
PEOPLE = ["woman", "man", "girl", "boy", "teacher", "farmer", "doctor", "widow"]
RACES, FIRMS = ["race", "contest", "marathon"], ["company", "firm", "agency"]
STUFF = ["milk", "tea", "oil", "coal", "ink"]


def clause(subject, form, lemma, noun="", particle=""):
    words = f"The/DT/det/2 {subject}/NN/nsubj/3 {form}={lemma}/VBD/root/0"
    words += f" the/DT/det/5 {noun}/NN/obj/3" if noun else ""
    words += f" {particle}/RP/compound:prt/3" if particle else ""
    return f"{words} ./P/punct/3"


def sentences():
    things = ["cup", "glass", "vase", "window", "plate"]
    return [
        *(clause(who, "ran", "run", what) for who, what in product(PEOPLE, RACES + FIRMS)),
        *(
            clause(what, "ran", "run", particle="out")
            for what in ["milk", "tea", "oil", "coal", "ink"]
        ),
        *(clause(who, "ate", "eat", what) for who, what in product(PEOPLE, ["bread", "cake", ""])),
        *(clause(who, "broke", "break", what) for who, what in product(PEOPLE[:3], things)),
        *(clause(what, "broke", "break") for what in islice(cycle(things), 10)),
        *(clause(who, "slept", "sleep") for who in PEOPLE[:3]),
    ]


def extracted(folder, lines=None, **options):
    path = folder / "corpus.conllu"
    path.write_text(conllu(*(lines or sentences())), "utf-8")
    return vc.extract(path, **{"language": "en", "progress": False, "jobs": 1} | options).uses


def sense_of(uses, word):
    """Name the sense of the first line that has this word."""
    table = uses.to_frame()
    return table["sense"][table["text"].str.contains(word)].iloc[0]
