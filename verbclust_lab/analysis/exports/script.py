"""The Python that repeats an analysis, draw for draw."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

from verbclust_lab.analysis.edits.edits import Correction, as_links, demands
from verbclust_lab.analysis.results.draws import grouped
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.analysis.storage.provenance import way_to_uses
from verbclust_lab.analysis.storage.tables import table_key
from verbclust_lab.bundled.tables import VERB_SETS, load_verbs
from verbclust_lab.constraints import Constraints
from verbclust_lab.uses.origin import python_for
from verbclust_lab.verbdata import VerbData

WIDTH = 88


def to_python(now: Snapshot) -> str:
    """Return a script that ends with the same draws, clusters, numbers and classes."""
    parts = [
        ["import verbclust_lab as vc"],
        _reading(now.base),
        _sampling(now),
        _waiting(now),
        [*_classes(now), *_numbering(now), "clusters = analysis.to_frame()"],
    ]
    return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


def _sampling(now: Snapshot) -> list[str]:
    (_, start), *steps = now.clustering.draws.steps
    untold = list(now.edits.corrections)
    settings = {key: value for key, value in asdict(now.settings).items() if value is not None}
    thresholds = {"prob_link": now.prob_link, "prob_single": now.prob_single}
    lines, arguments = [], _keywords(settings | thresholds)
    if now.outdated:
        lines.append("# An earlier release made the saved draws, so this one's may differ.")
    rows = [f"analysis.correct_sense({list(made)!r})" for made in now.edits.senses]
    rows += [] if now.base is now.source else [f"analysis.rows_by({now.by!r})"]
    first = [*_corrections(untold, start), _links(start)] if start else []
    if first and not rows:
        lines += first
        arguments.insert(0, "constraints=links")
    lines.append(_call("analysis = vc.Analysis(", ["data", *arguments], ")"))
    lines += [*rows, *first, "analysis.set_links(links)"] if rows and first else rows
    if now.data is not now.source:
        lines.append(_call("analysis.select([", map(repr, now.data.verbs), "])"))
    chosen = now.settings
    if steps == [("advance", chosen.burn_in + chosen.draws * chosen.lag)]:
        return lines
    lines += ["", "# Each change comes at the sweep where it was made, so the draws are the same."]
    held = start
    for kind, value in steps:
        if kind == "advance":
            lines.append(f"analysis.advance({int(value)})")
        elif kind == "links":
            if demands(value) == demands(held):
                other = Constraints() if value else Constraints([now.data.verbs[:2]])
                lines.append("# A change that was taken back at once still began a new burn-in.")
                lines += [_links(other), "analysis.set_links(links)"]
            lines += [*_corrections(untold, value), _links(value), "analysis.set_links(links)"]
            held = value
        else:
            lines.append("analysis.extend()")
    return lines


def _corrections(untold: list[Correction], links: Constraints) -> list[str]:
    """Name the corrections that these links are the first to hold, and strike them off."""
    held = {link.key for link in as_links(links)}
    told = [made for made in untold if any(link.key in held for link in made.links)]
    untold[:] = [made for made in untold if made not in told]
    return [_comment(f"These links hold analysis.{made.call}") for made in told]


def _waiting(now: Snapshot) -> list[str]:
    """Enter the links that have no effect on the draws, since their verbs are not selected."""
    lines, in_table = [], now.edits.constraints(now.source.verbs)
    if demands(in_table) != demands(now.constraints):
        lines = ["# With the links that wait for verbs outside the subset.", _links(in_table)]
        lines.append("analysis.set_links(links)")
    known = set(now.source.verbs)
    absent = [link for link in now.edits.links if not known.issuperset(link[:2])]
    return lines + [_comment(f"Waits for a verb that this table lacks: {link}") for link in absent]


def _numbering(now: Snapshot) -> list[str]:
    clustering = now.clustering
    lines = [] if now.view == "consensus" else [f"analysis.show({now.view!r})"]
    by_size = grouped(clustering.draws.posterior.consensus(now.prob_link, now.prob_single))
    usual = clustering.consensus == dict(enumerate(map(tuple, by_size), 1))
    if not usual or len(clustering.draws.steps) > 2:
        numbers = [f"{verbs[0]!r}: {n}" for n, verbs in sorted(clustering.consensus.items())]
        lines.append(_call("analysis.set_numbers({", numbers, "})"))
    return lines


def _classes(now: Snapshot) -> list[str]:
    lines = []
    for each in now.edits.classes:
        given = {key: value for key, value in each._asdict().items() if value and key != "members"}
        closing = f"], {', '.join(_keywords(given))}),"
        lines.append(_call("    vc.VerbClass([", map(repr, each.members), closing, 4))
    return ["analysis.set_classes([", *lines, "])"] if lines else []


def _comment(text: str) -> str:
    # The text may come from a saved file, and must never be able to end the comment.
    return "# " + "".join(letter if letter.isprintable() else " " for letter in text)


def _whereabouts(paths: Iterable[str]) -> list[str]:
    return [
        _comment(f"{path} must lie in the folder where this script runs. Copy it there if need be.")
        for path in paths
        if not PurePath(path).is_absolute() and not path.startswith("~")
    ]


def _reading(data: VerbData) -> list[str]:
    if origin := getattr(data, "_origin", None):
        lines, arguments = [], [repr(origin["path"]), *_keywords(origin["options"])]
        if gold := origin.get("gold"):
            options = ["verbs=data.verbs", *_keywords(gold["options"])]
            lines = [_call("gold = vc.read_gold(", [repr(gold["path"]), *options], ")")]
        elif "gold" in origin:
            lines = [_call("gold = {", [f"{v!r}: {c!r}" for v, c in data.classes.items()], "}")]
        regold = ["data = vc.read_verbs(data, gold=gold)"] if lines else []
        if vectors := origin.get("vectors"):
            options = [repr(vectors["path"]), *_keywords(vectors["options"])]
            regold.append(_call("vectors = vc.read_verbs(", options, ")"))
            regold.append("data = vc.read_verbs(data, vectors=vectors)")
        places = _whereabouts(call["path"] for call in (origin, gold, vectors) if call)
        return [*places, _call("data = vc.read_verbs(", arguments, ")"), *lines, *regold]
    if data.name in VERB_SETS:
        bundled = load_verbs(data.name)
        loading = f"data = vc.load_verbs({data.name!r})"
        if _same(data, bundled):
            return [loading]
        if set(data.verbs) <= set(bundled.verbs):
            for family in (None, *[*data.families(), "vector"][:1]):
                if _same(data, bundled.select(data.verbs, family=family)):
                    return [loading, _selection(data, family)]
    if (way := way_to_uses(data)) and "verbs" in way and not _outcounts_sample(data, way):
        classes = [f"{verb!r}: {names!r}" for verb, names in data.classes.items()]
        regold = [_call("gold = {", classes, "}"), "data = vc.read_verbs(data, gold=gold)"]
        paths = way.get("paths", [])
        places = _whereabouts(map(str, paths if isinstance(paths, list) else [paths]))
        return [*places, *python_for(way), *(regold if classes else [])]
    return [
        "# This table came from no file: save the analysis as analysis.vclab, which then holds it.",
        "data = vc.Analysis.open('analysis.vclab').source",
    ]


def _outcounts_sample(data: VerbData, way: Mapping[str, Any]) -> bool:
    """A bundled table leads to a sample of its uses, from which it cannot be counted again."""
    if "bundled" not in way or data.uses is None:
        return "bundled" in way
    recounted = data.uses.verbs(**way["verbs"])
    if not set(recounted.verbs).issuperset(data.verbs):
        return True
    return table_key(recounted.select(data.verbs, family=way.get("family"))) != table_key(
        data.select(data.verbs)
    )


def _same(a: VerbData, b: VerbData) -> bool:
    return a.classes == b.classes and table_key(a) == table_key(b)


def _selection(data: VerbData, family: str | None = None) -> str:
    closing = "])" if family is None else f"], family={family!r})"
    return _call("data = data.select([", map(repr, data.verbs), closing)


def _links(constraints: Constraints) -> str:
    kinds = {kind: pairs for kind, pairs in asdict(constraints).items() if pairs}
    short = f"links = vc.Constraints({', '.join(f'{k}={list(v)}' for k, v in kinds.items())})"
    if len(short) <= WIDTH:
        return short
    lists = [_call(f"    {kind}=[", map(repr, pairs), "],", 4) for kind, pairs in kinds.items()]
    return "\n".join(["links = vc.Constraints(", *lists, ")"])


def _keywords(values: Mapping[str, Any]) -> list[str]:
    # Names may come from a saved file, and must never be able to add code to the script.
    return [f"{key}={value!r}" for key, value in values.items() if key.isidentifier()]


def _call(opening: str, items: Iterable[str], closing: str, indent: int = 0) -> str:
    """Put items between two brackets, on one line if they fit."""
    listed = list(items)
    short = f"{opening}{', '.join(listed)}{closing}"
    if len(short) <= WIDTH:
        return short
    lines = [""]
    for item in listed:
        if lines[-1] and indent + len(lines[-1]) + len(item) + 5 > WIDTH:
            lines.append("")
        lines[-1] += f" {item},"
    margin = " " * indent
    return "\n".join([opening, *(f"{margin}   {line}" for line in lines), margin + closing])
