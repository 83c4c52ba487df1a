"""Gold classes that are named once, over or beside their verbs, as in Levin's (1993) index."""

import re

from verbclust_lab.io.classes.gold_lines import Pairs, member_lists
from verbclust_lab.io.tables.headings import VERB, says
from verbclust_lab.io.tables.table import Row, Table, clean, filled_in
from verbclust_lab.wording import some

# A rule across the page, with or without a title in it, and a remark in brackets.
_ASIDE = re.compile(r"^[ \t]*([-=*_]{4,}.*|\([^()]* [^()]*\)[ \t]*)$", re.MULTILINE)
_ITEM = re.compile(r"^(\s*)(\d+|[a-z])[.)] +(?=[^\W\dA-Z])")
# One space before a line is a slip; more, an empty cell or a bullet puts it under another.
_INDENT = re.compile(r"(?:[ \t,;]*[-*•] +|[ \t,;]{2,}|[\t,;])?")
_MARKED = re.compile(r"^(verb )?class: *(?=\S)|^\*\*|^\[(?=.*\]$)", re.IGNORECASE)
_NUMBERED = re.compile(r"#* ?([\w-]*?\d+(?:[.-]\d+)*)[.):]?(?:[\s,;]+(.*)|$)")
_TITLE = re.compile(r'[^:]*(["“]|\b[A-Z]|\b(verbs|alternation|construction)\b)')
_LIST = re.compile(r"[\w ]*\b(members|verbs):", re.IGNORECASE)
_ENTRY = re.compile(r"([^\d,;:\t]+ )?(\d[\d.]*(?:,? +\d[\d.]*)*)")


def outline_pairs(table: Table, lines: list[str], known: set[str]) -> Pairs:
    """Read an outline, or an index by verb. Any other text gives no pairs."""
    whole = "\n".join(line.replace("\n", " ") for line in lines or table.lines())
    prose = [Row(0, [" ".join(a.split())]) for a in _ASIDE.findall(whole) if re.search(r"\w", a)]
    lines = _ASIDE.sub(lambda aside: "\n" * aside[0].count("\n"), whole).split("\n")
    # Numbers that start again count the verbs of a class.
    if sum(item[2] in "1a" for line in lines if (item := _ITEM.match(line))) > 1:
        lines = [_ITEM.sub(r"\1- ", line) for line in lines]
    texts = (clean(_INDENT.sub("", line, count=1)).rstrip(",; \t") for line in lines)
    filled = {at: _MARKED.sub("# ", text) for at, text in enumerate(texts) if text}
    if pairs := _index_pairs(table, [*filled.values()]):
        return pairs
    listed = _lists(table, lines, filled, known, prose)
    if not listed or len(prose) > len(filled) / 2:
        return []
    table.notes = [note for note in table.notes if "of comment" not in note]
    table.notes.insert(0, f"Read {table.name} as an outline, with each class named once.")
    table.leave_out(prose, "of text")
    rows = [re.split(r"\t|[,;](?! )", text.replace('"', "")) for _, text in listed]
    if len(rows) > len(dict(listed)) and _are_glossed(rows, known):
        rest = some(cell for row in rows for cell in row[1:] if cell)
        table.notes.append(f"Took the first cell of each line for its verb, and left out {rest}.")
        rows = [row[:1] for row in rows]
    members = member_lists([[",".join(row)] for row in rows], known, share=0.2)
    return [(verb, name) for (name, _), own in zip(listed, members, strict=True) for verb in own]


def _lists(
    table: Table, lines: list[str], texts: dict[int, str], known: set[str], prose: list[Row]
) -> Pairs:
    """Pair each line of verbs with the class above it. Lines that are neither go to ``prose``.

    A line names a class by a number, a colon or a mark, by standing alone with a capital, or by
    the indent of the next. A class ``is_open`` to further lines unless it has its verbs beside it.
    """
    indents = {at: len(_INDENT.findall(lines[at])[0]) for at in texts}
    rests = [it[2] for it in map(_NUMBERED.fullmatch, texts.values()) if it and it[2]]
    titled = sum(bool(_TITLE.match(rest)) for rest in rests) > len(rests) / 2
    listed: Pairs = []
    # It takes two classes that run on to make an outline, or one that plainly does.
    running, plainly, name, head, is_open = set(), False, "", 0, False
    for (at, text), after in zip(texts.items(), [*texts][1:] + [*texts][-1:], strict=True):
        inner, coded = bool(name) and indents[at] > indents[head], name[-1:].isdigit()
        label, colon, rest = map(clean, text.lstrip("# ").partition(":"))
        first, *others = re.split("[\t,;]", text, maxsplit=1)
        apart = known and at - 1 not in texts and after == at + 1 and " " not in text
        alone = (text[0].isupper() or apart) and not (others or text in known or (inner and coded))
        # Levin divides a class by labels such as "Alternating verbs:".
        dividing = coded and ((colon or _is_title(text)) if inner else _LIST.match(text))
        if numbered := _NUMBERED.fullmatch(text):
            label, rest = numbered[1], numbered[2] or ""
            rest = rest.partition(":")[2] if titled or _TITLE.match(rest) else rest
        elif dividing or (name and colon and says(label, VERB)):
            listed.append((name, rest))
            prose += [] if colon else [Row(at + 1, [text])]
            plainly = plainly or bool(rest)
            continue
        elif not colon and indents[after] > indents[at] and not (others and lines[after][0] == " "):
            label, rest = first, "".join(others)
        elif not (colon or alone or text[0] == "#"):
            classed = re.search(r"\d" if inner else r"\d|[\t,;] ?[A-Z]", text)
            if not name:
                prose.append(Row(at + 1, [text]))
            elif (inner or is_open) and not classed:
                plainly = plainly or (inner and bool(listed[-1][1]))
                running.add(head)
                listed.append((name, text))
            elif plainly:
                fault = f"{some([text])} is neither a class nor a list of verbs. Remove it."
                raise ValueError(f"{table.place(at + 1)}: {fault}")
            else:
                return []
            continue
        name, head = clean(label).strip('"#*] ') or text, at
        is_open = not rest or ":" in text or lines[at].rstrip()[-1] == ","
        listed.append((name, rest))
    return [(name, text) for name, text in listed if text] if plainly or len(running) > 1 else []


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
    entries = [entry for text in texts if (entry := _ENTRY.fullmatch(text))]
    plain = all(entry[1] and "," not in entry[2] for entry in entries)
    if plain or sum(bool(entry[1]) for entry in entries) < 0.7 * len(texts):
        return []
    table.notes.insert(0, f"Read {table.name} as an index of verbs with their classes.")
    table.leave_out([Row(0, [text]) for text in texts if not _ENTRY.fullmatch(text)], "of text")
    verbs = zip(filled_in(clean(entry[1] or "") for entry in entries), entries, strict=True)
    return [(verb, name) for verb, entry in verbs for name in re.split("[, ]+", entry[2]) if verb]
