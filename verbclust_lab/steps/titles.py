"""Names that tell the versions of one corpus or table apart, by the steps that made each."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from verbclust_lab.steps.record import Steps
from verbclust_lab.wording import plural

_FRAMING = {"particles": None, "obliques": None, "case": True, "pool": None}
_READING = {"min_count": "fewest uses"} | {key: key for key in ("language", "model", "format")}
_SELECTED = {"documents": "document"}
# A use has many of these, so a second condition adds to the first. Any other narrows it.
_ADDING = ("feature", "having", "without")


def title(name: str, steps: Steps) -> str:
    """Follow a name with what was done to it, as in "ewt · genre reviews · obliques none"."""
    # Each phrase is under what it speaks of, so that a later step overrules an earlier one.
    words: dict[str, str] = {}
    framing = dict(_FRAMING)
    for call, options, _ in steps:
        if call in ("extract", "reframe"):
            framing |= {choice: options[choice] for choice in framing.keys() & options.keys()}
        if call == "extract":
            words |= {w: f"{w} {options[key]}" for key, w in _READING.items() if key in options}
            words["repeats"] = "no repeats" if options.get("drop_repeats") else ""
        if call == "encode" or options.get("encode"):
            words["encode"] = "encoded"
        if call == "select":
            words |= _conditions(options)
        if call == "subset" and "verbs" in options:
            words["verb"] = plural(len(options["verbs"]), "sense" if "by" in words else "verb")
        if call == "subset" and "family" in options:
            words["family"] = f"{options['family']}s only"
        if call in ("gold", "vectors") and "source" in options:
            words[call] = f"with {PurePath(options['source']).name}"
        if call == "verbs" and "min_count" in options and words.get("verb", "")[:1].isdigit():
            words["verb"] = f"up to {words['verb']}"
        if call == "verbs" and options.get("by") == "sense":
            words["by"] = "by sense"
    choices = [
        f"no {choice}" if value is False else f"{choice} {value}"
        for choice, value in framing.items()
        if value != _FRAMING[choice]
    ]
    return " · ".join([name, *filter(None, dict.fromkeys(words.values())), *choices])


def _conditions(options: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    named = {name: values for name, values in options.items() if name != "metadata"}
    for name, values in (named | options.get("metadata", {})).items():
        listed = values if isinstance(values, list) else [values]
        phrase = f"{name} {'/'.join(map(str, listed))}"
        if len(listed) > 2 or name == "use":
            phrase = plural(len(listed), _SELECTED.get(name, name))
        yield phrase if name in _ADDING else name, phrase


def told_apart(versions: Sequence[Sequence[str]]) -> list[str]:
    """Name each version by its title, and by as many of its further details as tell it apart."""
    names = [version[0] for version in versions]
    for depth in range(1, max(map(len, versions), default=0)):
        details: dict[str, set[str]] = {}
        for name, version in zip(names, versions, strict=True):
            details.setdefault(name, set()).add(version[depth])
        names = [
            f"{name} · {version[depth]}" if len(details[name]) > 1 and version[depth] else name
            for name, version in zip(names, versions, strict=True)
        ]
    seen: Counter[str] = Counter()
    for at, name in enumerate(names):
        seen[name] += 1
        names[at] += f" · version {seen[name]}" * (seen[name] > 1)
    return names
