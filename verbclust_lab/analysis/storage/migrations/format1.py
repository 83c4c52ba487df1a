"""Put what format 1 stored, in a saved analysis or an autosave, into the form of format 2."""

import hashlib
import json
from collections.abc import Iterable
from itertools import pairwise
from typing import Any


def analysis(state: dict[str, Any], arrays: dict[str, Any]) -> dict[str, Any]:
    """Format 1 could undo only links, so its names and skipped pairs are in every step."""
    anchors, annotations = dict(state["numbering"]["anchors"]), state["numbering"]["annotations"]
    names = [[number, anchors[number], name, note] for number, name, note in annotations]
    states: list[list[Any]] = [[], *state["history"]["states"]]
    steps: list[list[Any]] = [
        ["change the links", {"links": [0, len(before), links]}]
        for before, links in pairwise(states)
    ]
    steps[0][1] |= {"names": [0, 0, names], "skipped": [0, 0, state["skipped"]]}
    return state | {
        "history": {"steps": steps, "at": state["history"]["at"]},
        "view": "consensus",
        "shelved": [],
        # It did not record a pause. Chains that have no draws yet hold no result to pause on.
        "paused": arrays["sampler/draws"].shape[1] > 0,
    }


def history(entries: dict[str, Any]) -> dict[str, Any]:
    """Read an autosave's links and names as an undo stack of one step."""
    names = [[e["number"], e["verbs"], e["name"], e["note"]] for e in entries["annotations"]]
    return {"steps": [["", {"links": [0, 0, entries["links"]], "names": [0, 0, names]}]], "at": 0}


def verbs_key(verbs: Iterable[str]) -> str:
    """Return how an autosave's file name begins, which is all that it tells of its table."""
    return hashlib.sha256(json.dumps(sorted(verbs)).encode()).hexdigest()[:16]
