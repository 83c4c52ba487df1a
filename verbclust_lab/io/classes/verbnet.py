"""Gold classes from VerbNet's XML (Kipper et al. 2008), versions 2.1 to 3.4."""

import re
from pathlib import PurePosixPath
from xml.etree import ElementTree

from verbclust_lab.io.files.sources import Ambiguous, Source, members
from verbclust_lab.io.tables.table import clean


def read_verbnet(source: Source, *, version: str | None = None) -> dict[str, tuple[str, ...]]:
    """Map each verb to its top-level classes, such as "put-9.1", in the order of their numbers.

    The source is one class's file, or a folder or archive of them. Members of subclasses count
    for the top-level class. ``version`` names the subfolder to read where there are several.
    Members are spelled as VerbNet spells them ("pick_up"), less the "?" of a doubtful member.
    """
    folders: dict[str, dict[str, set[str]]] = {}
    for file in members(source, lambda name: name.endswith(".xml")):
        try:
            root = ElementTree.fromstring(file.content)
        except (ElementTree.ParseError, LookupError) as error:
            raise ValueError(f"{file.name} is not well-formed XML: {error}.") from None
        # A lexicon that we exported has NAME elements, and its classes may be subclasses.
        exported = root.tag == "LEXICON" or root.find(".//NAME") is not None
        for top in root.findall(".//VNSUBCLASS[NAME]") or root.iter("VNCLASS"):
            classes = folders.setdefault(PurePosixPath(file.name).parent.name, {})
            spelled = (clean(m.get("sense") or m.get("name", "")) for m in top.iter("MEMBER"))
            names = {n if exported else n.lstrip("?") for n in spelled} - {""}
            name = top.findtext("NAME") or top.get("ID") or file.name
            classes.setdefault(name, set()).update(names)
    if not folders:
        raise ValueError("Found no VerbNet class: no XML file here has a VNCLASS element.")
    if version not in folders and (version is not None or len(folders) > 1):
        raise Ambiguous(
            f"VerbNet classes lie in the folders {sorted(folders)}, and one must be chosen.",
            "version",
            sorted(folders),
        )
    classes = folders[version] if version is not None else next(iter(folders.values()))
    found: dict[str, tuple[str, ...]] = {}
    for name in sorted(classes, key=lambda name: (list(map(int, re.findall(r"\d+", name))), name)):
        for verb in sorted(classes[name]):
            found[verb] = (*found.get(verb, ()), name)
    return found
