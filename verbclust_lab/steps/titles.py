"""Names that tell the versions of one corpus or table apart, by the steps that made each."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

from verbclust_lab.steps.record import Steps
from verbclust_lab.wording import plural

_FRAMING = {"particles": None, "obliques": None, "case": True, "pool": None}
_READING = {"min_count": "fewest uses"} | {key: key for key in ("language", "model", "format")}
_SELECTED = {"documents": "document"}


def title(name: str, steps: Steps) -> str:
    """Follow a name with what was done to it, as in "ewt · genre reviews · obliques none"."""
    words: list[str] = []
    framing = dict(_FRAMING)
    for call, options, _ in steps:
        if call in ("extract", "reframe"):
            framing |= {choice: options[choice] for choice in framing.keys() & options.keys()}
        if call == "extract":
            words += [f"{word} {options[key]}" for key, word in _READING.items() if key in options]
            words += ["no repeats"] if options.get("drop_repeats") else []
        if call == "encode" or options.get("encode"):
            words.append("encoded")
        if call == "select":
            words += _conditions(options)
        if call == "subset":
            words += [plural(len(options["verbs"]), "verb")] if "verbs" in options else []
            words += [f"{options['family']}s only"] if "family" in options else []
        if call in ("gold", "vectors") and "source" in options:
            words.append(f"with {PurePath(options['source']).name}")
        if call == "verbs" and options.get("by") == "sense":
            words.append("by sense")
    words += [
        f"no {choice}" if value is False else f"{choice} {value}"
        for choice, value in framing.items()
        if value != _FRAMING[choice]
    ]
    return " · ".join([name, *dict.fromkeys(words)])


def _conditions(options: Mapping[str, Any]) -> list[str]:
    named = {name: values for name, values in options.items() if name != "metadata"}
    words = []
    for name, values in (named | options.get("metadata", {})).items():
        listed = values if isinstance(values, list) else [values]
        if len(listed) <= 2 and name != "use":
            words.append(f"{name} {'/'.join(map(str, listed))}")
        else:
            words.append(plural(len(listed), _SELECTED.get(name, name)))
    return words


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
