"""Put what format 2 stored, in a saved analysis or an autosave, into the present form."""

from collections.abc import Iterator
from itertools import count
from typing import Any

from verbclust_lab.analysis.edits.classes import VerbClass
from verbclust_lab.analysis.edits.edits import Edits, Link
from verbclust_lab.analysis.storage.checks import checked, texts, verb_set, whole
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.recipes.chance import beats_chance
from verbclust_lab.recipes.evidence import Evidence
from verbclust_lab.recipes.table import RECIPES
from verbclust_lab.verbdata import VerbData

_NOW_CLASSES = ("names", "locked", "seeds", "rejected")


def analysis(state: dict[str, Any]) -> dict[str, Any]:
    """Convert the choices, the history, and any run and work on other tables."""
    numbering = state.get("numbering") or {"anchors": [], "shown": []}
    shown, anchors = dict(numbering["shown"]), dict(numbering["anchors"])
    if state.get("sampler") and state["settings"]["recipe"] == "default":
        state["sampler"].pop("basis", None)  # That recipe has been replaced.
    return state | {
        "history": history(state["history"], shown, set(anchors)),
        "numbering": numbering["anchors"],
        "shown": numbering["shown"],
        "shelved": [
            [key, name, history(steps, {}, set()), []]
            for name, keys, steps in state.get("shelved", ())
            for key in texts(keys)
        ],
    }


def verdict(data: VerbData, settings: Settings) -> dict[str, Any]:
    """Say what a sampler's state did not: its table had never been set against chance."""
    evidence = Evidence(data, settings.evidence)
    kinds = RECIPES[settings.recipe].reads(evidence.kinds)
    return {"beats_chance": beats_chance(evidence, kinds), "pooled": 0}


def history(stored: dict[str, Any], shown: dict[int, list[str]], taken: set[int]) -> dict[str, Any]:
    """Make classes of each step's names, locks and seeds.

    A class takes the number of the card that is mostly its verbs, or else one that is not taken.
    """
    states = list(_classes_by_step(stored["steps"]))
    numbers: dict[object, int] = {}
    for classes in (states[whole(stored["at"], 0, len(states) - 1)], *states):
        for key, each in classes.items():
            if key not in numbers:
                own, given = set(each.members if each.kept else ()), set(numbers.values())
                cards = (n for n in shown if 2 * len(own.intersection(shown[n])) > len(shown[n]))
                free = (n for n in count(1) if n not in taken and n not in shown)
                numbers[key] = next(n for ns in (cards, free) for n in ns if n not in given)
    steps, size = [], 0
    for (label, changes), classes in zip(stored["steps"], states, strict=True):
        entries = [_plain(each._replace(number=numbers[key])) for key, each in classes.items()]
        others = {field: splice for field, splice in changes.items() if field not in _NOW_CLASSES}
        steps.append([label, others | {"classes": [0, size, entries]}])
        size = len(entries)
    return {"steps": steps, "at": stored["at"]}


def _plain(each: VerbClass) -> list[Any]:
    return [list(value) if isinstance(value, tuple) else value for value in each]


def _classes_by_step(steps: list[Any]) -> Iterator[dict[object, VerbClass]]:
    """A name was a frozen list, though its card followed corrections. Here it follows too."""
    lists: dict[str, list[Any]] = {field: [] for field in (*_NOW_CLASSES, "links")}
    followed: dict[Any, VerbClass] = {}
    for label, changes in steps:
        for field in lists.keys() & changes.keys():
            start, stop, entries = changes[field]
            lists[field][whole(start, 0, stop) : whole(stop, 0, len(lists[field]))] = entries
        given = [((whole(id), verb_set(verbs)), *text) for id, verbs, *text in lists["names"]]
        followed = {key: followed.get(key, VerbClass(key[1])) for key, *_ in given}
        if (made := changes.get("corrections", [[]])[-1]) and made[-1][0] == label:
            correction = label, made[-1][2], lists["links"]
            followed = {key: _corrected(each, *correction) for key, each in followed.items()}
        names = {
            key[0]: followed[key]._replace(name=checked(name, str), note=checked(note, str))
            for key, name, note in given
        }
        yield _classes(names, lists)


def _corrected(named: VerbClass, text: str, added: list[Any], links: list[Any]) -> VerbClass:
    if text.startswith(("move ", "take out ")):
        verb, kinds = added[0][0], {kind for _, other, kind in added if other in named.members}
        return named.adding([verb]) if "must" in kinds else named.dropping([verb] if kinds else [])
    # The last link of a merge lies within its one card, and that of a split between its two.
    tied, own = Edits(tuple(Link(*link) for link in links)).tied, set(named.members)
    cards = [tied([verb]) for verb in added[-1][:2]]
    both, home = cards[0] | cards[1], max(cards, key=lambda card: len(card & own))
    borrowed = len(own & both) >= len(own - both)
    return named.dropping(both - home).adding(sorted(home)) if borrowed else named


def _classes(names: dict[int, VerbClass], lists: dict[str, list[Any]]) -> dict[object, VerbClass]:
    classes: dict[object, VerbClass] = {}

    def holding(verbs: tuple[str, ...], otherwise: object) -> object:
        return next((k for k, c in classes.items() if {*c.members} == {*verbs}), otherwise)

    for id, each in names.items():
        # The lexicon already made one class of two lists with one name, and a merge one card.
        key = next((k for k, c in classes.items() if c.name and c.name == each.name), id)
        key = holding(each.members, key)
        classes[key] = classes[key].absorbing(each) if key in classes else each

    def mark(verbs: tuple[str, ...], otherwise: object, **marks: Any) -> None:
        key = holding(verbs, otherwise)
        classes[key] = classes.get(key, VerbClass(verbs))._replace(**marks)

    for verbs in map(verb_set, lists["locked"]):
        mark(verbs, frozenset(verbs), locked=True)
    if lists["seeds"] or lists["rejected"]:
        mark(texts(lists["seeds"]), "seeds", rejected=texts(lists["rejected"]), growing=True)
    return classes
