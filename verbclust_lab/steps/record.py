"""A step is one public call, in values that JSON can hold and that are safe to pass on."""

import os
import re
from collections.abc import Iterable, Mapping
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from verbclust_lab.steps.places import portable, remember

ON_USES = ("load_uses", "extract", "select", "reframe", "encode", "senses")
# "subset" is VerbData.select, and "made" is any change that no call can repeat.
ON_TABLES = ("load_verbs", "read_verbs", "verbs", "subset", "gold", "vectors", "made")
_PATHS = ("paths", "out", "source", "model", "roles", "noun_types", "metadata", "encode")
_FOLDERS_IN_QUOTES = re.compile(r"""(?<=['"“])(?:[A-Za-z]:)?[/\\][^'"”\n]*[/\\]""")


class Step(NamedTuple):
    """A call and its options. ``found`` is what it found, where that helps to repeat it."""

    call: str
    options: Mapping[str, Any] = {}
    found: Mapping[str, Any] = {}

    def __repr__(self) -> str:
        return f"Step({self.call!r}, {self.options!r:.200})"


Steps = tuple[Step, ...]


def recorded(call: str, options: Mapping[str, Any], **found: Any) -> Step:
    """Write down a call, with no absolute path and with no table of facts about documents."""
    kept = {name: plain(value) for name, value in options.items() if value is not None}
    if isinstance(kept.get("metadata"), dict) and call == "extract":
        del kept["metadata"]
        found["metadata"] = "withheld"
    for name in kept.keys() & _PATHS:
        value = kept[name]
        if isinstance(value, str | list):
            kept[name] = portable(value) if isinstance(value, str) else [*map(portable, value)]
    return Step(call, kept, found)


def reading(source: Mapping[str, Any], name: str, fingerprint: str) -> Step:
    """Make the first step of some uses from the ``source`` that their store has."""
    if "bundled" in source:
        return Step("load_uses", {"name": source["bundled"]}, {"fingerprint": fingerprint})
    found: dict[str, Any] = {"name": name, "fingerprint": fingerprint}
    if "folder" in source:
        found |= {"folder": portable(source["folder"]), "place": remember(source["folder"])}
        found |= {"format": source["format"]} if "format" in source else {}
    return recorded("extract", {"paths": source.get("paths")} | source.get("options", {}), **found)


def plain(value: Any) -> Any:
    """Turn an option into values that JSON can hold."""
    if isinstance(value, pd.DataFrame):
        table = value if value.index.dtype.kind in "iu" else value.reset_index()
        cells = table.astype(object).map(str, na_action="ignore").fillna("")
        return {"table": {str(name): column.tolist() for name, column in cells.items()}}
    if isinstance(value, Mapping):
        if all(isinstance(key, str) for key in value):
            return {key: plain(cell) for key, cell in value.items()}
        return {"pairs": plain(list(value.items()))}
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return str(getattr(value, "name", value))


def on_uses(steps: Steps) -> Steps:
    """Keep the steps that lead to a table's uses. There are none if it has no corpus."""
    if steps[0].call == "load_verbs":
        steps = (Step("load_uses", steps[0].options), *steps[1:])
    return tuple(takewhile(lambda step: step.call in ON_USES, steps))


def from_json(stored: Any) -> Steps:
    """Read stored steps. Their names go into a script, so each is checked."""
    steps = tuple(Step(*step) for step in stored)
    for call, options, found in steps:
        if call not in (*ON_USES, *ON_TABLES):
            raise ValueError(f"it was made by an unknown step, {call!r:.40}")
        if not (isinstance(options, dict) and isinstance(found, dict)):
            raise ValueError(f"its step {call!r} is malformed")
    if not steps:
        raise ValueError("it does not say how it was made")
    return steps


def shareable(notes: Iterable[str]) -> list[str]:
    """Take out of a reader's notes the folders of any path, and what they quote of the metadata."""
    return [
        note.partition(":")[0] + "."
        if note.startswith("The metadata ")
        else _FOLDERS_IN_QUOTES.sub("", note)
        for note in notes
    ]
