"""A dictionary by lemma and then sense, as JSON or TEI Lex-0."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any
from xml.etree import ElementTree

import numpy as np
import pandas as pd

from verbclust_lab.io.files.markup import add, xml_bytes
from verbclust_lab.questions.lexicon import EXAMPLES, LEAST_SHARE, MOST_FRAMES
from verbclust_lab.uses.derived import BEST_LENGTH
from verbclust_lab.uses.lines import Line
from verbclust_lab.uses.succession import verbs_of
from verbclust_lab.verbdata import VerbData, split_feature

MOST_FILLERS = 5
# An example is the one of the most readable length among so many lines, drawn by lot.
CANDIDATES = 8
Record = dict[str, Any]


def dictionary(data: VerbData, rows: Iterable[str], classes: pd.DataFrame) -> Record:
    """Describe the lemmas of these rows, each with all its senses in ``data``, commonest first.

    ``classes`` has name, note and verbs. A class that holds a whole verb goes to its first sense.
    """
    uses = data.uses
    lemmas = verbs_of(uses) if uses is not None and uses.has_senses else {}
    wanted = {lemmas.get(row, row) for row in rows}
    named: dict[str, list[str]] = {}
    for each in classes[classes["name"] != ""].itertuples():
        for verb in each.verbs:
            named.setdefault(verb, []).append(each.name)
    senses: dict[str, list[Record]] = {}
    for row in data.verbs:
        if (lemma := lemmas.get(row, row)) in wanted:
            senses.setdefault(lemma, []).append(_sense(data, row, named))
    for lemma, own in senses.items():
        own.sort(key=lambda sense: -sense["uses"])
        own[0]["classes"] = [*dict.fromkeys(own[0]["classes"] + named.get(lemma, []))]
    _illustrate(data, [sense for own in senses.values() for sense in own])
    languages = [] if uses is None else uses.documents.get("language", pd.Series()).mode().tolist()
    return {
        "source": data.name,
        "language": next(filter(re.compile("[a-z]{2,3}").fullmatch, languages), "und"),
        "examples_are_skeletons": uses is not None and uses.is_sample,
        "classes": {c.name: c.note for c in classes.itertuples() if c.name},
        "entries": [
            {"lemma": lemma, "senses": senses[lemma]}
            for lemma in sorted(senses, key=lambda lemma: (lemma.casefold(), lemma))
        ],
    }


def _sense(data: VerbData, row: str, named: Mapping[str, list[str]]) -> Record:
    counts = data.counts[[data.row(row)]]
    frames: dict[str, float] = {}
    arguments: dict[str, Record] = {}
    for at in np.argsort(-counts.data, kind="stable"):
        family, name = split_feature(data.features[counts.indices[at]])
        slot, _, filler = name.partition("=")
        count = int(n) if (n := float(counts.data[at])).is_integer() else n
        if family == "frame":
            frames[name] = count
        # One use does not make an argument typical, and a conjoined verb is none.
        elif family in ("head", "type") and filler and count > 1 and slot != "conj":
            fillers = arguments.setdefault(slot, {"heads": {}, "types": {}})[f"{family}s"]
            if len(fillers) < MOST_FILLERS:
                fillers[filler] = count
    total = sum(frames.values())
    common = [f for f in frames if frames[f] >= LEAST_SHARE * total and f != "OTHER"][:MOST_FRAMES]
    return {
        "sense": row,
        "uses": total,
        "classes": named.get(row, []),
        "gold": list(data.classes.get(row, ())),
        "frames": [
            {"frame": name, "uses": frames[name], "share": round(frames[name] / total, 3)}
            for name in common
        ],
        "arguments": arguments,
        "examples": [],
    }


def _illustrate(data: VerbData, senses: list[Record]) -> None:
    """Give each sense a line of each of its commonest frames, or else the table's own sentences."""
    if (uses := data.uses) is None:
        for sense in senses:
            texts = data.examples.get(sense["sense"], ())[:EXAMPLES]
            sense["examples"] = [{"text": t, "frame": None, "source": data.name} for t in texts]
        return
    table = pd.DataFrame({name: uses.column(name) for name in ("frame", "labelled", "lot")})
    table["row"] = uses.column(data.by)
    wanted = [(s["sense"], frame["frame"]) for s in senses for frame in s["frames"][:EXAMPLES]]
    table = table[table.set_index(["row", "frame"]).index.isin(wanted) | table["labelled"]]
    drawn = table.sort_values("lot").groupby(["row", "labelled", "frame"], observed=True)
    lines: dict[tuple[str, bool], dict[str, list[Line]]] = {}
    rows = drawn.head(CANDIDATES)
    for use, line in zip(rows.itertuples(), uses.lines(rows.index), strict=True):
        lines.setdefault((use.row, use.labelled), {}).setdefault(line.frame, []).append(line)
    for sense in senses:
        # A guess may be of another sense, so it illustrates only a sense that has no labelled line.
        own = lines.get((sense["sense"], True)) or lines.get((sense["sense"], False), {})
        frames = dict.fromkeys([*(each["frame"] for each in sense["frames"]), *own])
        for frame in [frame for frame in frames if frame in own][:EXAMPLES]:
            line = min(own[frame], key=lambda line: abs(len(line.text.split()) - BEST_LENGTH))
            sense["examples"].append({"text": line.text, "frame": frame, "source": line.source})


def json_bytes(record: Record) -> bytes:
    return json.dumps(record, ensure_ascii=False, indent=1).encode(errors="replace") + b"\n"


def tei_bytes(record: Record) -> bytes:
    """Write the dictionary by the rules of TEI Lex-0, which wants an id on each entry and sense."""
    root = ElementTree.Element("TEI", xmlns="http://www.tei-c.org/ns/1.0", type="lex-0")
    _header(add(root, "teiHeader"), record)
    body = add(add(root, "text"), "body")
    for number, each in enumerate(record["entries"], 1):
        entry = add(
            body, "entry", xml_id=f"v{number}", xml_lang=record["language"], type="mainEntry"
        )
        add(add(entry, "form", type="lemma"), "orth", each["lemma"])
        add(add(entry, "gramGrp"), "gram", "verb", type="pos", norm="VERB")
        for n, sense in enumerate(each["senses"], 1):
            _tei_sense(add(entry, "sense", xml_id=f"v{number}.{n}", n=n), sense, record)
    return xml_bytes(root)


def _header(header: ElementTree.Element, record: Record) -> None:
    described = add(header, "fileDesc")
    add(add(described, "titleStmt"), "title", f"Verbs of {record['source']}", type="full")
    published = add(described, "publicationStmt")
    add(published, "publisher", "Unpublished; made with verbclust-lab")
    terms = "No licence is stated. The examples are under the terms of their corpus."
    add(add(published, "availability", status="unknown"), "licence", terms)
    languages = add(add(header, "profileDesc"), "langUsage")
    add(languages, "language", ident=record["language"], role="objectLanguage")
    add(languages, "language", ident="en", role="workingLanguage")


def _tei_sense(element: ElementTree.Element, sense: Record, record: Record) -> None:
    add(element, "lbl", sense["sense"])
    add(element, "usg", f"{sense['uses']:.12g}", type="frequency")
    for name in sense["classes"]:
        add(element, "usg", name, type="hint", subtype="class")
        if note := record["classes"][name]:
            add(element, "note", note, type="class")
    for name in sense["gold"]:
        add(element, "usg", name, type="hint", subtype="gold")
    for frame in sense["frames"]:
        group = add(element, "gramGrp")
        add(group, "gram", frame["frame"], type="valency")
        add(group, "usg", f"{frame['uses']:.12g}", type="frequency")
    for slot, fillers in sense["arguments"].items():
        for kind, counts in fillers.items():
            if listed := ", ".join(f"{filler} ({count:.12g})" for filler, count in counts.items()):
                add(element, "note", listed, type=kind, n=slot)
    for example in sense["examples"]:
        cited = add(element, "cit", type="example")
        add(cited, "quote", example["text"])
        add(cited, "bibl", example["source"])
        if example["frame"]:
            add(add(cited, "gramGrp"), "gram", example["frame"], type="valency")
        if record["examples_are_skeletons"]:
            add(cited, "note", "The skeleton of a sentence")
