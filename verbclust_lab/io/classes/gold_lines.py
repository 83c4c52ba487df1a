"""Gold classes from lines that form no columns: lists of verbs, and outlines."""

import re
from collections.abc import Collection
from itertools import zip_longest
from operator import contains

from verbclust_lab.io.files.sources import Ambiguous
from verbclust_lab.io.tables.headings import VERB, says
from verbclust_lab.io.tables.table import Bold, Row, Table, clean, filled_in
from verbclust_lab.wording import some

LAYOUTS = ("verb-first", "class-first", "verbs-only", "columns")
Pairs = list[tuple[str, str]]
_NUMBERED = re.compile(r"#* ?([\w-]*?\d+(?:[.-]\d+)*)[.):]?(?:[\s,;]+(.*)|$)")
_TITLE = re.compile(r'[^:]*(["“]|\b[A-Z]|\b(verbs|alternation|construction)\b)')
# A rule across the page, with or without a title in it, and a remark in brackets.
_ASIDE = re.compile(r"^[ \t]*([-=*_]{4,}.*|\([^()]* [^()]*\)[ \t]*)$", re.MULTILINE)
_LIST = re.compile(r"[\w ]*\b(members|verbs):", re.IGNORECASE)
_ENTRY = re.compile(r"([^\d,;:\t]+ )?(\d[\d.]*(?:,? +\d[\d.]*)*)")
# One space before a line is a slip; more, an empty cell or a bullet puts it under another.
_INDENT = re.compile(r"(?:[ \t,;]*[-*•] +|[ \t,;]{2,}|[\t,;])?")
_ITEM = re.compile(r"^(\s*)(\d+|[a-z])[.)] +(?=[^\W\dA-Z])")
_CLASS_LABEL = re.compile(r"^(verb )?class: *(?=\S)|^\*\*|^\[(?=.*\]$)", re.IGNORECASE)
_CELL = re.compile(r"\t|[,;](?! )")
_QUOTED = re.compile(r" +(‘[^’]*’|“[^”]*”|'[^']*'(?!\w))")
_BRACKETED = re.compile(r" +\([^()]*\)")


def outline_pairs(table: Table, lines: list[str], known: set[str]) -> Pairs:
    """Read classes that are named once, over or beside their verbs. Return none if no outline."""
    whole = "\n".join(line.replace("\n", " ") for line in lines or table.lines())
    prose = [Row(0, [" ".join(a.split())]) for a in _ASIDE.findall(whole) if re.search(r"\w", a)]
    lines = _ASIDE.sub(lambda aside: "\n" * aside[0].count("\n"), whole).split("\n")
    # Numbers that start again count the verbs of a class.
    if sum(item[2] in "1a" for line in lines if (item := _ITEM.match(line))) > 1:
        lines = [_ITEM.sub(r"\1- ", line) for line in lines]
    texts = [clean(_INDENT.sub("", line, count=1)).rstrip(",; \t") for line in lines]
    texts = [_CLASS_LABEL.sub("# ", text) for text in texts]
    for line, cells in table.rows:
        if isinstance(cells[0], Bold) and not any(cells[1:]) and cells[0] not in known:
            texts[line - 1] = f"# {cells[0]}"
    filled = [at for at, text in enumerate(texts) if text]
    indents = {at: len(_INDENT.findall(lines[at])[0]) for at in filled}
    if pairs := _index_pairs(table, [texts[at] for at in filled]):
        return pairs
    rests = [found[2] for text in texts if (found := _NUMBERED.fullmatch(text)) and found[2]]
    titled = sum(bool(_TITLE.match(rest)) for rest in rests) > len(rests) / 2
    listed: list[tuple[str, str]] = []
    continued, name, head, welcoming, labelled = set(), "", 0, False, False
    for at, after in zip(filled, [*filled[1:], *filled[-1:]], strict=True):
        text, inner = texts[at], bool(name) and indents[at] > indents[head]
        label, colon, rest = map(clean, text.lstrip("# ").partition(":"))
        cells = re.split("[\t,;]", text, maxsplit=1)
        apart = known and not (at and texts[at - 1]) and after == at + 1 and " " not in text
        alone = len(cells) == 1 and text not in known and (text[0].isupper() or apart)
        alone = alone and not (inner and name[-1].isdigit())
        deeper = indents[after] > indents[at]
        if numbered := _NUMBERED.fullmatch(text):
            label, rest = numbered[1], numbered[2] or ""
            rest = rest.partition(":")[2] if titled or _TITLE.match(rest) else rest
        elif (name and colon and says(label, VERB)) or (
            name[-1:].isdigit() and (_is_title(text) or colon if inner else _LIST.match(text))
        ):
            # Levin's index divides a class by labels such as "Alternating verbs:".
            listed += [(name, rest)]
            prose += [Row(at + 1, [text])] * (not colon)
            continued |= {-1} if rest else set()
            labelled = labelled or (bool(rest) and not inner)
            continue
        elif not colon and deeper and (len(cells) < 2 or lines[after][0] != " "):
            label, rest = [*cells, ""][:2]
        elif not (colon or alone or text[0] == "#"):
            if not name:
                prose.append(Row(at + 1, [text]))
            elif not (inner or welcoming) or re.search(
                r"\d" if inner else r"\d|[\t,;] ?[A-Z]", text
            ):
                if labelled:
                    fault = f"{some([text])} is neither a class nor a list of verbs. Remove it."
                    raise ValueError(f"{table.place(at + 1)}: {fault}")
                return []
            else:
                continued.add(-1 if inner and listed[-1][1] else head)
                listed.append((name, text))
            continue
        name, head = clean(label).strip('"#*] ') or text, at
        welcoming = not rest or ":" in text or lines[at].rstrip()[-1] == ","
        listed.append((name, rest))
    listed = [(name, text.replace('"', "")) for name, text in listed if text]
    if (len(continued) < 2 and -1 not in continued) or len(prose) > len(filled) / 2:
        return []
    table.notes = [note for note in table.notes if "of comment" not in note]
    table.notes.insert(0, f"Read {table.name} as an outline, with each class named once.")
    table.leave_out(prose, "of text")
    rows = [_CELL.split(text) for _, text in listed]
    if len(rows) > len(dict(listed)) and _are_glossed(rows, known):
        rest = some(cell for row in rows for cell in row[1:] if cell)
        table.notes.append(f"Took the first cell of each line for its verb, and left out {rest}.")
        rows = [row[:1] for row in rows]
    members = member_lists([[",".join(row)] for row in rows], known, share=0.2)
    return [(verb, name) for (name, _), own in zip(listed, members, strict=True) for verb in own]


def _is_title(text: str) -> bool:
    """A capital alone makes no title, since "Xerox" and "FedEx" stand among the verbs."""
    words = re.findall(r"[^\W\d][\w-]{3,}", text)
    capitals = sum(word[0].isupper() for word in words) > max(1, len(words) / 2)
    return capitals or bool(_TITLE.match(text.lower()))


def _are_glossed(rows: list[list[str]], known: set[str]) -> bool:
    """Tell a verb a line, with a gloss or a number beside it, from verbs set in columns."""
    beside = [cell for row in rows for cell in row[1:] if cell]
    if first := sum(row[0] in known for row in rows):
        return len(beside) > len(rows) / 2 and sum(map(known.__contains__, beside)) < first / 3
    return len(rows) > 3 and min(map(len, rows)) == max(map(len, rows)) > 1


def _index_pairs(table: Table, texts: list[str]) -> Pairs:
    """Read an index by verb, such as "abate 1.1.2.1, 45.4", whose long entries run on."""
    texts = [text for text in texts if not re.fullmatch("[A-Z]", text)]
    entries = [_ENTRY.fullmatch(text) for text in texts]
    listed = [entry for entry in entries if entry]
    plain = all(entry[1] and "," not in entry[2] for entry in listed)
    if plain or sum(bool(entry[1]) for entry in listed) < 0.7 * len(texts):
        return []
    table.notes.insert(0, f"Read {table.name} as an index of verbs with their classes.")
    table.leave_out([Row(0, [t]) for t, e in zip(texts, entries, strict=True) if not e], "of text")
    verbs = filled_in(clean(entry[1] or "") for entry in listed)
    classes = (re.split("[, ]+", entry[2]) for entry in listed)
    return [(v, name) for v, names in zip(verbs, classes, strict=True) for name in names if v]


def has_labels(table: Table) -> bool:
    heads = [row.filled()[: None if table.separator == " " else 1] for row in table.rows]
    return sum(":" in "".join(head) for head in heads) > len(heads) / 2


def with_labels_parted(table: Table) -> list[Row]:
    """Drop empty cells, and part "put-9.1: put, place" at its colon."""
    rows = [Row(row.line, row.filled()) for row in table.rows if row.filled()]
    if not has_labels(table):
        return rows
    glue = " " if table.separator == " " else ","
    parted = []
    for row in rows:
        label, _, rest = glue.join(row.cells).partition(":")
        parted.append(Row(row.line, [cell for cell in (clean(label), clean(rest)) if cell]))
    return parted


def member_lists(
    lines: list[list[str]], known: Collection[str], share: float = 0.5
) -> list[list[str]]:
    """Split cells into verbs: at commas, or at spaces where this share of lines lists them so."""
    # Brackets that differ from verb to verb hold glosses; "(sich)" or "(up)" is part of a verb.
    notes = {note for cells in lines for cell in cells for note in _BRACKETED.findall(cell)}
    size = sum(_BRACKETED.sub("", cell).count(",") + 1 for cells in lines for cell in cells)
    if len(notes) > max(2, size / 2) and not any(map(_BRACKETED.search, known)):
        lines = [[_BRACKETED.sub("", cell) for cell in cells] for cells in lines]
    listed = [[verb for cell in cells for verb in _verbs_in(cell, known)] for cells in lines]
    spaced = sum(len(verbs) == 1 and " " in verbs[0] and verbs[0] not in known for verbs in listed)
    # "pocket bag" is two verbs even among lines with commas, if the counts have each of them.
    listed = [_parted(verbs, known) for verbs in listed]
    if spaced > share * len(listed):
        return [[w for v in verbs for w in ([v] if v in known else v.split())] for verbs in listed]
    return listed


def _verbs_in(cell: str, known: Collection[str]) -> list[str]:
    """Leave out glosses, a title such as "Give verbs", and Levin's "?" before a doubtful member."""
    parts = re.split("[,;，、]| [/|] ", _QUOTED.sub("", cell))
    parts[-1] = (
        parts[-1].rstrip(".…。") if parts[1:] and clean(parts[-1]) not in known else parts[-1]
    )
    verbs = [clean(part).lstrip("?{[").rstrip("]}") for part in parts]
    verbs = [verb for verb in verbs if not re.fullmatch(r"\W*|etc\.?|[A-Z].* [Vv]erbs", verb)]
    return [cell] if cell in known else verbs


def _parted(verbs: list[str], known: Collection[str]) -> list[str]:
    words = verbs[0].split() if len(verbs) == 1 and verbs[0] not in known else []
    return words if words and all(word in known for word in words) else verbs


def line_layout(table: Table, rows: list[Row], known: set[str]) -> str:
    """Tell what a line holds by which of its cells are verbs."""
    head, *body = member_lists([row.cells for row in rows], known)
    width = max(map(len, body), default=0)
    across = 1 < len(head) <= width and table.separator != " "
    capitals = [[bool(re.search(r"[\dA-Z]", cell)) for cell in line] for line in (head, *body)]
    verbal = all(known & {*column} for column in zip_longest(*body)) if known else len(head) > 2
    if (
        across
        and (verbal or len(head) < width)
        and all(capitals[0])
        and not any(map(any, capitals[1:]))
    ):
        raise Ambiguous(
            f"{table.place(rows[0].line)} ({some(head)}) holds none of the verbs, so the "
            "classes may run down the columns.",
            "layout",
            ["columns", "verbs-only", "verb-first"],
        )
    rows = [row for row in rows if len(row.cells) > 1]
    if not rows:
        raise ValueError(f"{table.name} has one column. List pairs of verb and class.")
    firsts = [row.cells[0] for row in rows]
    lists = member_lists([row.cells[1:] for row in rows], known)
    others = [cell for cells in lists for cell in cells]
    if not known & {*firsts, *others}:
        known = {cell for cell in (*firsts, *others) if not re.search(r"[\dA-Z]", cell)}
    first = sum(cell in known for cell in firsts) / len(firsts)
    other = sum(cell in known for cell in others) / max(len(others), 1)
    if first and not other:
        return "verb-first"
    if other and not first:
        return "class-first"
    glossed = table.separator != " " and all(len(row.cells) == 2 for row in rows)
    # Classes are often named after a verb, so both ends of a line may hold one.
    if len(others) < 1.5 * len(rows):
        left, right = len(set(firsts)), len(set(others))
        if left > right and first >= other / 2:
            return "verb-first"
        if left < min(right, len(rows)) and other >= first / 2:
            return "class-first"
    elif has_labels(table) or sum(map(contains, lists, firsts)) > len(rows) / 2:
        return "class-first"
    elif first and first >= 0.75 * other and not glossed:
        return "verbs-only"
    cause = f"{some(firsts[:1])} could be a verb or the name of a class."
    raise Ambiguous(f"{table.place(rows[0].line)}: {cause}", "layout", LAYOUTS)
