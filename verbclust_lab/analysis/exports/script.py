"""The Python that repeats an analysis, draw for draw."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from typing import Any

from verbclust_lab.analysis.edits import senses
from verbclust_lab.analysis.edits.edits import Correction, as_links, demands
from verbclust_lab.analysis.results.draws import grouped
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.constraints import Constraints
from verbclust_lab.steps.migrations import is_old_senses
from verbclust_lab.steps.record import Step, plain
from verbclust_lab.verbdata import VerbData

WIDTH = 88
_CALLS = {
    "load_uses": "uses = vc.load_uses()",
    "extract": "uses = vc.extract().uses",
    "read_uses": "uses = vc.read_uses()",
    "verbs": "data = uses.verbs()",
    "load_verbs": "data = vc.load_verbs()",
    "read_verbs": "data = vc.read_verbs()",
    "subset": "data = data.select()",
    "gold": "gold = vc.read_gold()",
    "vectors": "vectors = vc.read_verbs()",
}
_JOINING = {call: f"data = vc.read_verbs(data, {call}={call})" for call in ("gold", "vectors")}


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
    thresholds = {"prob_link": now.lens.prob_link, "prob_single": now.lens.prob_single}
    lines, arguments = [], _keywords(settings | thresholds)
    if now.outdated:
        lines.append("# An earlier release made the saved draws, so this one's may differ.")
    said = senses.as_said(now.source, now.edits.senses)
    rows = [_call("analysis.correct_sense([", map(repr, plain(made)), "])") for made in said]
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
    level = "" if now.lens.n is None else f", n={now.lens.n}"
    lens = now.lens
    lines = [f"analysis.show({lens.view!r}{level})"] if level or lens.view != "consensus" else []
    by_size = grouped(clustering.draws.posterior.consensus(lens.prob_link, lens.prob_single))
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


def _reading(data: VerbData) -> list[str]:
    """Write the steps that made a table, after comments on the files that they read."""
    if any(step.call == "made" or is_old_senses(step) for step in data.steps):
        return [
            "# No call makes this table again. Save the analysis as analysis.vclab to hold it.",
            "data = vc.Analysis.open('analysis.vclab').source",
        ]
    first, *later = data.steps
    if first.found.keys() >= {"format", "folder"}:  # Today's extract would find other uses.
        first = Step("read_uses", {"source": first.found["folder"]})
    lines = [line for step in (first, *later) for line in _step(step, data)]
    named = (step.options.get(name) for step in (first, *later) for name in ("source", "paths"))
    places = [
        _comment(f"{path} must lie in the folder where this script runs, or be given its path.")
        for paths in filter(None, named)
        for path in (paths if isinstance(paths, list) else [paths])
    ]
    return ["import pandas as pd"] * ("pd.DataFrame(" in "".join(lines)) + places + lines


def _step(step: Step, data: VerbData) -> list[str]:
    call, options, found = step.call, dict(step.options), step.found
    first = [repr(options.pop(name)) for name in ("name", "source", "paths") if name in options]
    if found.get("metadata"):
        # Without its metadata, the reading must not take the place of the one in that folder.
        options.pop("out", None)
    if "documents" in found:
        del options["metadata"]
        options.pop("documents", None)
        first = [f"documents=uses.whole().documents.index[{found['documents']!r}]"]
    if call == "subset" and "verbs" in options:
        verbs = map(repr, options.pop("verbs"))
        return [_call("data = data.select([", verbs, ", ".join(["]", *_keywords(options)]) + ")")]
    if call == "gold" and not first:
        classes = [f"{verb!r}: {names!r}" for verb, names in data.classes.items()]
        return [_call("gold = {", classes, "}"), _JOINING[call]] if classes else []
    opening, closing = _CALLS.get(call, f"uses = uses.{call}()").split("()")
    arguments = [*first, *["verbs=data.verbs"] * (call == "gold"), *_keywords(options)]
    lines = [_call(f"{opening}(", arguments, f"){closing}")]
    if found.get("metadata"):
        lines.insert(0, "# The table that was given as metadata= is left out: it may name people.")
    if "folder" in found:
        lines.append(_comment(f"Or, with no new reading: uses = vc.read_uses({found['folder']!r})"))
    return lines + ([_JOINING[call]] if call in _JOINING else [])


def _links(constraints: Constraints) -> str:
    kinds = {kind: pairs for kind, pairs in asdict(constraints).items() if pairs}
    short = f"links = vc.Constraints({', '.join(f'{k}={list(v)}' for k, v in kinds.items())})"
    if len(short) <= WIDTH:
        return short
    lists = [_call(f"    {kind}=[", map(repr, pairs), "],", 4) for kind, pairs in kinds.items()]
    return "\n".join(["links = vc.Constraints(", *lists, ")"])


def _keywords(values: Mapping[str, Any]) -> list[str]:
    # Names may come from a saved file, and must never be able to add code to the script.
    given = {key: value for key, value in values.items() if key.isidentifier()}
    return [f"{key}={_literal(value)}" for key, value in given.items()]


def _literal(value: Any) -> str:
    """Write an option as it was given, from the plain form that a step holds."""
    match value:
        case {"table": dict(columns)}:
            return f"pd.DataFrame({columns!r})"
        case {"pairs": list(pairs)} | {"mapping": dict(pairs)}:
            return repr(dict(pairs))
    return repr(value)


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
