"""Finished classes as a lexicon: members, frames and example lines, as xlsx, XML or VerbNet."""

from __future__ import annotations

import re
import unicodedata
from io import BytesIO
from typing import NamedTuple
from xml.etree import ElementTree
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from verbclust_lab.io.classes.exported import verbs_cell
from verbclust_lab.io.files.markup import add, xml_bytes
from verbclust_lab.io.files.spreadsheet import xlsx_bytes
from verbclust_lab.uses.lines import SKELETON
from verbclust_lab.verbdata import VerbData

MOST_FRAMES, LEAST_SHARE, EXAMPLES = 8, 0.03, 3
# NLTK takes a class's id from its file's name, and refuses any name but one like "put-9.1.xml".
VERBNET_FILE = re.compile(r"[A-Za-z_]+-\d[\d.-]*\.xml")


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
    """Write the classes, a table of name, note and verbs, as one of the ``WRITERS``.

    ``kind`` may also be the whole name of a ``VERBNET_FILE``.
    """
    entries = [_entry(data, c.name, c.note, c.verbs) for c in classes.itertuples() if c.name]
    if not entries:
        raise ValueError("A lexicon holds the classes that have a name. Name one first.")
    return WRITERS[kind](data, entries) if kind in WRITERS else _one_class(data, entries, kind)


def _entry(data: VerbData, name: str, note: str, verbs: list[str]) -> Entry:
    members, known = dict.fromkeys(verbs, 0.0), set(data.verbs)
    counted = [verb for verb in members if verb in known]
    columns = data.families().get("frame", np.empty(0, int))
    counts = data.counts[[*map(data.row, counted)]][:, columns].toarray()
    members.update(zip(counted, counts.sum(axis=1).tolist(), strict=True))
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
    return [(line.text, line.source + SKELETON * data.uses.is_sample) for line in lines]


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
    frames = [(name, f.name, f.share, f.uses, verbs_cell(f.verbs)) for name, f in framed]
    examples = [(name, f.name, *example) for name, f in framed for example in f.examples]
    examples += [(e.name, "", text, "") for e in entries for text in _unframed(data, e)]
    sheets = {
        "classes": pd.DataFrame(members, columns=["class", "verb", "uses", "listed in", "note"]),
        "frames": pd.DataFrame(frames, columns=["class", "frame", "share", "uses", "verbs"]),
        "examples": pd.DataFrame(examples, columns=["class", "frame", "line", "source"]),
    }
    return xlsx_bytes(sheets)


def _xml(data: VerbData, entries: list[Entry]) -> bytes:
    root = ElementTree.Element("LEXICON")
    for entry in entries:
        _describe(add(root, "VNCLASS", ID=entry.name, note=entry.note or None), data, entry)
    return xml_bytes(root)


def _class_files(data: VerbData, entries: list[Entry]) -> bytes:
    """Zip a VerbNet file for each class."""
    content = BytesIO()
    with ZipFile(content, "w") as archive:
        for number, entry in enumerate(entries, 1):
            root = ElementTree.Element("VNCLASS")
            _for_verbnet(root, data, entry, str(number))
            file = ZipInfo(f"verbnet/{root.get('ID')}.xml")
            file.external_attr = 0o644 << 16
            archive.writestr(file, xml_bytes(root), ZIP_DEFLATED)
    return content.getvalue()


def _one_class(data: VerbData, entries: list[Entry], file: str) -> bytes:
    """A VerbNet file holds one class, so the lexicon's classes are its subclasses."""
    root = ElementTree.Element("VNCLASS", ID=file.removesuffix(".xml"))
    *_, subclasses = (add(root, tag) for tag in ("MEMBERS", "THEMROLES", "FRAMES", "SUBCLASSES"))
    for number, entry in enumerate(entries, 1):
        own = f"{root.attrib['ID'].partition('-')[2]}-{number}"
        _for_verbnet(add(subclasses, "VNSUBCLASS"), data, entry, own)
    return xml_bytes(root)


def _for_verbnet(top: ElementTree.Element, data: VerbData, entry: Entry, number: str) -> None:
    letters = unicodedata.normalize("NFKD", entry.name).encode("ascii", "ignore").decode()
    _describe(top, data, entry)
    # NLTK finds a subclass only if the id is its one attribute.
    top.set("ID", f"{'_'.join(re.findall('[A-Za-z]+', letters))[:60] or 'class'}-{number}")
    add(top, "NAME", entry.name, note=entry.note or None)
    for member in top.iter("MEMBER"):
        # A sense is looked up by its verb.
        if sense := re.fullmatch(r"(.+?) \(.+\)", member.attrib["name"]):
            member.attrib |= {"name": sense[1], "sense": sense[0]}
    for examples in top.iterfind("FRAMES/FRAME/EXAMPLES"):
        if not len(examples):  # NLTK cannot print a frame that has none.
            add(examples, "EXAMPLE", "(no example)")


def _describe(top: ElementTree.Element, data: VerbData, entry: Entry) -> None:
    members = add(top, "MEMBERS")
    for verb, uses in entry.members.items():
        listed = " ".join(data.classes.get(verb, ())) or None
        # NLTK finds a member only by name and wn, in this order.
        add(members, "MEMBER", name=verb, wn="", uses=f"{uses:.12g}", listed_in=listed)
    add(top, "THEMROLES")
    frames = add(top, "FRAMES")
    for frame in entry.frames:
        element, count = add(frames, "FRAME"), f"{frame.uses:.12g}"
        add(element, "DESCRIPTION", primary=frame.name, share=frame.share, uses=count)
        examples = add(element, "EXAMPLES")
        for text, source in frame.examples:
            add(examples, "EXAMPLE", text, source=source)
        add(element, "SYNTAX")
        add(element, "SEMANTICS")
    if sentences := _unframed(data, entry):
        examples = add(top, "EXAMPLES")
        for text in sentences:
            add(examples, "EXAMPLE", text)
    add(top, "SUBCLASSES")


WRITERS = {"xlsx": _workbook, "xml": _xml, "zip": _class_files}
