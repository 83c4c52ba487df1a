"""Balanced sets of gold classes, chosen by a rule that never sees a score."""

from __future__ import annotations

import re
from collections.abc import Iterable

from verbclust_lab.steps.record import Step
from verbclust_lab.verbdata import VerbData

# The classes of Sun, Korhonen and Krymolowski (2008), which Vlachos et al. (2009) clustered.
LEVIN17 = (
    *("9.1", "10.1", "11.1", "13.5.1", "18.1", "22.2", "29.2", "30.3", "31.1"),
    *("36.1", "37.3", "37.7", "40.2", "43.1", "45.4", "47.3", "51.3.2"),
)


def class_set(data: VerbData, classes: Iterable[str], size: int, *, name: str = "") -> VerbData:
    """Pick ``size`` verbs for each class, and make that class their only gold class.

    The classes are taken in order, by name ("put-9.1") or by number ("9.1"). Each gets those of
    its members not yet taken that belong to the fewest classes, the more frequent first. A verb's
    frequency is the sum of its frames. A class with too few members left is an error.
    """
    frames = data.counts[:, data.families()["frame"]].sum(axis=1)
    frequency = dict(zip(data.verbs, frames, strict=True))
    ranked = sorted(data.classes, key=lambda v: (len(data.classes[v]), -frequency[v], v))
    gold: dict[str, str] = {}
    for wanted in classes:
        named = re.compile(f"([a-z_]+-)?{re.escape(wanted)}")
        members = [
            (verb, found)
            for verb in ranked
            if verb not in gold and (found := next(filter(named.fullmatch, data.classes[verb]), ""))
        ]
        if len(members) < size:
            raise ValueError(f"The class {wanted!r} has {len(members)} verbs left, not {size}.")
        gold.update(members[:size])
    return data.select(gold).replace(Step("gold"), gold=gold, name=name or data.name)
