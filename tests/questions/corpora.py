"""Small corpora with known answers."""

import numpy as np

import verbclust_lab as vc
from tests.corpus.notation import conllu

TRANSITIVE = "{0}/NN/nsubj/2 {1}/VBD/root/0 the/DT/det/4 {2}/NN/obj/2"
INTRANSITIVE = "the/DT/det/2 {0}/NN/nsubj/3 {1}/VBD/root/0"
# Each verb's chance of having an object.
HABITS = {"break": 0.5, "eat": 0.6, "make": 0.95, "sleep": 0.05, "read": 0.7, "walk": 0.2}


def sentence(rng, verb, transitive):
    thing = rng.choice(["cup", "glass"] if verb == "break" else ["cake", "book"])
    if transitive:
        return TRANSITIVE.format("boy", verb, thing)
    return INTRANSITIVE.format(thing if verb == "break" else "boy", verb)


def text(documents, seed=0, habits=HABITS, genre="news", whim=0.0):
    """With a whim, each document has habits of its own, though the corpus as a whole has none."""
    rng, written = np.random.default_rng(seed), []
    for number in range(documents):
        written.append(f"# newdoc id = {genre}{seed}-{number}\n# meta::genre = {genre}\n")
        for verb, habit in habits.items():
            chance = rng.integers(2) if rng.random() < whim else habit
            written.append(conllu(*(sentence(rng, verb, rng.random() < chance) for _ in range(4))))
    return "".join(written)


def extracted(path, written, **options):
    path.write_text(written, encoding="utf-8")
    return vc.extract(path, jobs=1, progress=False, **options).uses


SWAPPED = HABITS | {"make": HABITS["sleep"], "sleep": HABITS["make"]}
GENRES = text(12) + text(12, 1, SWAPPED, "talk")
