"""The readers' options, questions and notes in a linguist's words."""

import re
from typing import Any

from verbclust_lab.io.files.sources import Ambiguous, File, members

ENCODINGS = {
    "cp1252": "Western European (Windows)",
    "utf-16": "Excel's Unicode text",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "mac_roman": "Western European (old Mac)",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "shift_jis": "Japanese",
    "cp949": "Korean",
}
LAYOUTS = {
    "wide": "A verb a row, a frame a column",
    "long": "A verb and a frame on each row",
    "transposed": "A frame a row, a verb a column",
    "verb-first": "A verb, then its classes",
    "class-first": "A class, then its verbs",
    "verbs-only": "The verbs of one unnamed class",
    "columns": "A class heads each column",
}
SEPARATORS = {",": "Commas", ";": "Semicolons", "\t": "Tabs", " ": "Spaces", "|": "Bars"}
# Each argument's menu: its title, and the words for each value.
MENUS: dict[str, tuple[str, dict[Any, str]]] = {
    "layout": ("Layout", LAYOUTS),
    "encoding": ("Alphabet", ENCODINGS),
    "decimal": ("Numbers have a", {".": "Decimal point", ",": "Decimal comma"}),
    "separator": ("Cells are parted by", SEPARATORS),
    "kind": ("Bare pairs", {kind: f"They {kind} share a cluster" for kind in ("must", "cannot")}),
    "fill_down": ("An empty class or verb means", {True: "The same as above", False: "None"}),
    "drop_empty": ("", {True: "Leave them out"}),
    "header": ("Headings", {False: "There are no headings"}),
    "sheet": ("Sheet", {}),
}
NUMBERS = {
    "Counts": {"signed": None, "relative": False},
    "Relative frequencies": {"signed": None, "relative": True},
    "Ratings or embeddings": {"signed": True, "relative": None},
}


def words(argument: str, value: Any) -> str:
    if argument == "header" and value:
        return f"Line {value} holds the headings"
    if argument == "roles" or argument.endswith("_column"):
        column, role = (
            [*value.items()][-1] if argument == "roles" else (value, argument.split("_")[0])
        )
        named = f"Column {column}" if isinstance(column, int) else f"“{column}”"
        return f"{named} holds the {role}{'es' if role == 'class' else 's'}"
    return MENUS.get(argument, ("", {}))[1].get(value, str(value))


def question(doubt: Ambiguous, file: File) -> dict[str, Any]:
    """Put a doubt as a sentence, and answers that each set some options."""
    if doubt.argument != "encoding":
        answers = [{"words": w or words(a, v), "options": {a: v}} for a, v, w in doubt.answers]
        return {"text": plain(doubt.cause), "answers": answers[:12]}
    first_for: dict[str, str] = {}
    for name, sample in samples(file).items():
        first_for.setdefault(sample, name)
    return {
        "text": f"{file.name} is not plain Unicode. Which of these shows its letters rightly?",
        "answers": [
            {"words": ENCODINGS[name], "sample": sample, "options": {"encoding": name}}
            for sample, name in first_for.items()
        ],
    }


def samples(file: File) -> dict[str, str]:
    """Show some words with letters beyond ASCII, under each encoding that can read the file."""
    texts = (member.content for member in members(file, lambda name: True))
    content = next((text for text in texts if not text.isascii() or b"\0" in text), b"")
    found: dict[str, str] = {}
    for name in ["utf-16"] if b"\0" in content else [n for n in ENCODINGS if n != "utf-16"]:
        try:
            cells = re.split(r'[\s,;"]+', content.decode(name)[:200_000])
        except UnicodeError:
            continue
        telling = [*dict.fromkeys(cell for cell in cells if not cell.isascii())] or cells
        # Each letter is shown once, so that encodings which read differently also look different.
        firsts = {sign: cell for cell in reversed(telling) for sign in cell if not sign.isascii()}
        shown = [cell for cell in telling[:2000] if cell in firsts.values()] or telling
        found[name] = ", ".join(shown[:6])[:70]
    return found


def plain(text: str) -> str:
    """Drop the closing clause that names a Python argument: a page has controls instead."""
    text = text.replace("Count its frames with extract first", "Bring it in as a corpus")
    return re.sub(r"(; |\. To [^.]*, pass )\w+=.*$", ".", text)
