"""Adding and removing links, and answering or skipping a suggested pair."""

from collections.abc import Collection
from dataclasses import replace

from verbclust_lab.analysis.edits.edits import Edits, Link, Step, as_constraints, as_links
from verbclust_lab.analysis.edits.spellings import Spellings
from verbclust_lab.constraints import Constraints
from verbclust_lab.wording import plural


def added(edits: Edits, links: Constraints) -> Step:
    listed = as_links(links)
    what = listed[0] if len(listed) == 1 else plural(len(links), "link")
    return edits.adding(links), f"add {what}"


def answered(edits: Edits, link: Link) -> Step:
    """Add a link. An earlier one on its pair is replaced or confirmed, and not asked again."""
    if not (earlier := _between(edits, link.a, link.b)):
        return added(edits, as_constraints([link]))
    if earlier.key != link.key:
        edits = _without(edits, earlier).adding(as_constraints([link]))
    return skipped(edits, link.a, link.b)[0], f"answer {link}"


def removed(edits: Edits, a: str, b: str, verbs: Collection[str]) -> Step:
    """Remove a link, whose verbs need no longer be among the table's ``verbs``."""
    linked = Spellings({*verbs, *edits.groups()})
    if not (link := _between(edits, linked.verb(a), linked.verb(b))):
        raise ValueError(f"There is no link between {a!r} and {b!r}.")
    return _without(edits, link), f"remove {link}"


def skipped(edits: Edits, a: str, b: str) -> Step:
    a, b = sorted((a, b))
    pairs = tuple(dict.fromkeys([*edits.skipped, (a, b)]))
    return replace(edits, skipped=pairs), f"skip {a} and {b}"


def _between(edits: Edits, a: str, b: str) -> Link | None:
    return next((link for link in edits.links if {link.a, link.b} == {a, b}), None)


def _without(edits: Edits, gone: Link) -> Edits:
    return edits.revised(link for link in edits.links if link != gone)
