"""Finished classes as a lexicon: members, frames and example lines, as xlsx or VerbNet's XML."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from verbclust_lab.io.files.spreadsheet import xlsx_bytes
from verbclust_lab.verbdata import VerbData

MOST_FRAMES, LEAST_SHARE, EXAMPLES = 8, 0.03, 3
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Frame(NamedTuple):
    name: str
    share: float  # the mean over the members, so that a common verb does not outweigh the others
    uses: float
    verbs: list[str]
    examples: list[tuple[str, str]]  # text and source


class Entry(NamedTuple):
    name: str
    note: str
    members: dict[str, float]  # verb to its uses
    frames: list[Frame]


def lexicon_bytes(data: VerbData, classes: pd.DataFrame, kind: str) -> bytes:
    """Write the classes, a table of name, note and verbs, as "xlsx" or "xml"."""
    if kind not in ("xlsx", "xml"):
        raise ValueError("A lexicon is written as .xlsx or .xml: end the name in one of them.")
    named = classes[classes["name"].fillna("") != ""].fillna({"note": ""})
    if named.empty:
        raise ValueError("A lexicon holds the classes that have a name. Name one first.")
    # Two groups of verbs under one name are one class to anyone who reads the lexicon.
    entries = [
        _entry(
            data, str(name), " ".join(filter(None, own["note"])), own["verbs"].explode().unique()
        )
        for name, own in named.groupby("name", sort=False)
    ]
    return _workbook(data, entries) if kind == "xlsx" else _xml(data, entries)


def _entry(data: VerbData, name: str, note: str, verbs: Sequence[str]) -> Entry:
    known = set(data.verbs)
    counted = [verb for verb in verbs if verb in known]
    columns = data.families().get("frame", np.empty(0, int))
    counts = data.counts[[*map(data.row, counted)]][:, columns].toarray()
    members = dict.fromkeys(verbs, 0.0) | dict(
        zip(counted, counts.sum(axis=1).tolist(), strict=True)
    )
    shares = normalize(counts, norm="l1").mean(axis=0) if counts.size else np.zeros(0)
    frames = []
    for at in np.argsort(-shares, kind="stable")[:MOST_FRAMES]:
        if shares[at] >= LEAST_SHARE and (frame := data.features[columns[at]]) != "OTHER":
            users = [verb for verb, count in zip(counted, counts[:, at], strict=True) if count]
            figures = round(float(shares[at]), 3), float(counts[:, at].sum())
            frames.append(Frame(frame, *figures, users, _lines(data, users, frame)))
    return Entry(name, note, members, frames)


def _lines(data: VerbData, verbs: list[str], frame: str) -> list[tuple[str, str]]:
    if data.uses is None:
        return []
    lines = data.uses.select(frame=frame).typical_lines(verbs, [frame], EXAMPLES)
    sample = " (the skeleton of a sentence)" * data.uses.is_sample
    return [((line.left + line.verb + line.right).strip(), line.source + sample) for line in lines]


def _unframed(data: VerbData, entry: Entry) -> list[str]:
    """Return sentences that came with a table alone, which do not say what frame they show."""
    firsts = (text for verb in entry.members for text in data.examples.get(verb, ())[:1])
    return list(firsts) if data.uses is None else []


def _workbook(data: VerbData, entries: list[Entry]) -> bytes:
    members = [
        (entry.name, verb, uses, "; ".join(data.classes.get(verb, ())), entry.note)
        for entry in entries
        for verb, uses in entry.members.items()
    ]
    framed = [(entry.name, frame) for entry in entries for frame in entry.frames]
    frames = [(name, f.name, f.share, f.uses, ", ".join(f.verbs)) for name, f in framed]
    examples = [(name, f.name, *example) for name, f in framed for example in f.examples]
    examples += [(e.name, "", text, "") for e in entries for text in _unframed(data, e)]
    return xlsx_bytes(
        {
            "classes": pd.DataFrame(
                members, columns=["class", "verb", "uses", "listed in", "note"]
            ),
            "frames": pd.DataFrame(frames, columns=["class", "frame", "share", "uses", "verbs"]),
            "examples": pd.DataFrame(examples, columns=["class", "frame", "line", "source"]),
        }
    )


def _add(
    parent: ElementTree.Element, tag: str, text: str = "", **marks: object
) -> ElementTree.Element:
    written = {name: _NOT_XML.sub("\ufffd", str(value)) for name, value in marks.items() if value}
    child = ElementTree.SubElement(parent, tag, written)
    child.text = _NOT_XML.sub("\ufffd", text) or None
    return child


def _xml(data: VerbData, entries: list[Entry]) -> bytes:
    root = ElementTree.Element("LEXICON")
    for entry in entries:
        top = _add(root, "VNCLASS", ID=entry.name, note=entry.note)
        members = _add(top, "MEMBERS")
        for verb, uses in entry.members.items():
            listed = " ".join(data.classes.get(verb, ()))
            _add(members, "MEMBER", name=verb, uses=f"{uses:.12g}", listed_in=listed)
        _add(top, "THEMROLES")
        frames = _add(top, "FRAMES")
        for frame in entry.frames:
            element = _add(frames, "FRAME")
            _add(
                element,
                "DESCRIPTION",
                primary=frame.name,
                share=frame.share,
                uses=f"{frame.uses:.12g}",
            )
            examples = _add(element, "EXAMPLES")
            for text, source in frame.examples:
                _add(examples, "EXAMPLE", text, source=source)
        if sentences := _unframed(data, entry):
            examples = _add(top, "EXAMPLES")
            for text in sentences:
                _add(examples, "EXAMPLE", text)
        _add(top, "SUBCLASSES")
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="UTF-8", xml_declaration=True)) + b"\n"
