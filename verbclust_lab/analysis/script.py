"""The Python that repeats an analysis, draw for draw."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from verbclust_lab.constraints import Constraints
from verbclust_lab.io.bundled import VERB_SETS, load_verbs
from verbclust_lab.verbdata import VerbData

if TYPE_CHECKING:
    from verbclust_lab.analysis.state import Analysis

WIDTH = 88


def to_python(analysis: Analysis) -> str:
    """Return a script that ends with the same draws, clusters, names and notes."""
    cards, steps = analysis.cards(), analysis._steps
    settings = {key: value for key, value in asdict(analysis.settings).items() if value is not None}
    thresholds = {
        "prob_link": float(analysis.prob_link),
        "prob_single": float(analysis.prob_single),
    }
    lines = ["import verbclust_lab as vc", "", *_reading(analysis.source)]
    if analysis.data is not analysis.source:
        lines.append(_selection(analysis.data))
    start, arguments = steps[0][1], _keywords(settings | thresholds)
    if start:
        lines.append(_links(start))
        arguments.insert(0, "constraints=links")
    lines.append(_call("analysis = vc.Analysis(", ["data", *arguments], ")"))
    chosen = analysis.settings
    if steps[1:] != [("advance", chosen.burn_in + chosen.draws * chosen.lag)]:
        lines += [
            "",
            "# Each change comes at the sweep where it was made, so the draws are the same.",
        ]
        for kind, value in steps[1:]:
            if kind == "advance":
                lines.append(f"analysis.advance({int(value)})")
            elif kind == "links":
                lines += [_links(value), "analysis.set_links(links)"]
            else:
                lines.append("analysis.extend()")
    lines.append("")
    for card in cards:
        if text := {
            key: value for key, value in (("name", card.name), ("note", card.note)) if value
        }:
            lines.append(_call("analysis.annotate(", [repr(card.verbs[0]), *_keywords(text)], ")"))
    return "\n".join([*lines, "clusters = analysis.to_frame()", ""])


def _reading(data: VerbData) -> list[str]:
    if origin := getattr(data, "_origin", None):
        lines, arguments = [], [repr(origin["path"]), *_keywords(origin["options"])]
        if gold := origin.get("gold"):
            options = ["verbs=data.verbs", *_keywords(gold["options"])]
            lines = [_call("gold = vc.read_gold(", [repr(gold["path"]), *options], ")")]
        elif "gold" in origin:
            lines = [_call("gold = {", [f"{v!r}: {c!r}" for v, c in data.classes.items()], "}")]
        regold = ["data = vc.read_verbs(data, gold=gold)"] if lines else []
        return [_call("data = vc.read_verbs(", arguments, ")"), *lines, *regold]
    if data.name in VERB_SETS:
        bundled = load_verbs(data.name)
        loading = f"data = vc.load_verbs({data.name!r})"
        if _same(data, bundled):
            return [loading]
        if set(data.verbs) <= set(bundled.verbs):
            for family in (None, *list(data.families())[:1]):
                if _same(data, bundled.select(data.verbs, family=family)):
                    return [loading, _selection(data, family)]
    return [
        "# This table came from no file: save the analysis as analysis.vclab, which then holds it.",
        "data = vc.Analysis.open('analysis.vclab').source",
    ]


def _same(a: VerbData, b: VerbData) -> bool:
    labelled = (a.verbs, a.features, a.classes) == (b.verbs, b.features, b.classes)
    return labelled and (a.counts != b.counts).nnz == 0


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
