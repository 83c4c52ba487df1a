"""The paper's notation for an instance: ``produce/(AGENT:HUMAN_ENTITY, OBJECT:GOODS)``."""

import re
from collections.abc import Iterable

EXAMPLE = "produce/(AGENT:HUMAN_ENTITY, OBJECT:GOODS)"
OPENING = re.compile(r"/\s*\(")


def write_instance(verb: str, pairs: Iterable[tuple[str, str]]) -> str:
    """Write one instance in the paper's notation."""
    return f"{verb}/({', '.join(f'{role}:{kind}' for role, kind in pairs)})"


def parse_instance(line: str) -> tuple[str, list[tuple[str, str]]]:
    """Read a verb and its (role, type) pairs, or raise an error that says what is wrong."""
    # A spreadsheet quotes the line and pads it with separators; a list ends it with punctuation.
    line = line.strip().rstrip(",;. \t")
    if len(line) > 1 and line[0] == line[-1] == '"':
        line = line[1:-1].strip()
    parts = OPENING.split(line)
    if len(parts) == 1:
        raise ValueError("there is no '/(' after the verb")
    if len(parts) > 2:
        raise ValueError("there is more than one instance, and each needs its own line")
    verb, rest = " ".join(parts[0].split()), parts[1]
    if not verb:
        raise ValueError("the verb is missing")
    if re.search(r"[,;\t]|^(\d+[.)]|[-*•])\s", parts[0].strip()):
        raise ValueError(f"{verb!r} is more than a verb")
    if not rest.endswith(")"):
        raise ValueError("it does not end with ')'")
    pairs = []
    for pair in filter(None, map(str.strip, re.split(r"[,;\t]", rest[:-1]))):
        names = [" ".join(name.split()) for name in pair.split(":")]
        if len(names) > 2:
            raise ValueError(f"{pair!r} has more than one colon, so a comma may be missing")
        if len(names) < 2 or not all(names) or re.search(r"[()]", pair):
            raise ValueError(f"{pair!r} is not ROLE:TYPE")
        pairs.append((names[0], names[1]))
    return verb, pairs


def parse_lines(lines: Iterable[str]) -> list[tuple[int, str, str, str]]:
    """Read one instance a line as rows of (number, verb, role, type), numbered from 1.

    Blank lines and ``#`` comments are skipped. An instance with no roles is one row of blanks.
    """
    rows, faults, instance = [], [], 0
    for number, line in enumerate(lines, 1):
        line = re.sub(r"(^|(?<=\))\s*)#.*|^```.*", "", line)
        if not line.strip().strip(",;\t "):
            continue
        try:
            verb, pairs = parse_instance(line)
        except ValueError as fault:
            faults.append((number, f"{line.strip()[:80]!r}: {fault}"))
            continue
        instance += 1
        rows += [(instance, verb, role, kind) for role, kind in pairs or [("", "")]]
    if faults:
        others = ", ".join(str(number) for number, _ in faults[1:6]) + ", ..." * (len(faults) > 6)
        raise ValueError(
            f"Cannot read line {faults[0][0]}, {faults[0][1]}. Write an instance as {EXAMPLE}."
            + (f" Other bad lines: {others}." if others else "")
        )
    if not rows:
        raise ValueError(f"There are no instances. Write one a line, as {EXAMPLE}.")
    return rows
