"""Moving a verb, merging and splitting, each put as links that the sampler keeps exactly."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy import linalg

from verbclust_lab.analysis.edits.edits import Correction, Edits, Link, Verbs
from verbclust_lab.analysis.results.clustering import Clustering
from verbclust_lab.analysis.results.draws import Draws

# A verb linked to one other may carry it off, so a moved verb is linked to a few.
ANCHORS = 3


def moved(edits: Edits, shown: Clustering, verb: str, to: int | str) -> tuple[Edits, Correction]:
    """Join a verb to a card's surest verbs, and part it from the surest of the card it leaves."""
    numbers = shown.numbers()
    number = numbers.get(to) if isinstance(to, str) else shown.number(to)
    card = () if number is None else shown.members[number]
    ranked = ([to] if isinstance(to, str) else []) + _surest(shown.draws, card)
    hosts = [host for host in dict.fromkeys(ranked) if host != verb][:ANCHORS]
    if to == verb or not hosts:
        raise ValueError(f"{verb!r} cannot be moved to itself.")
    _refuse_locked(edits, [verb, *hosts])
    left: list[str] = []
    if verb not in card:
        edits = _released(edits, verb)
        mates = shown.members[numbers[verb]] if verb in numbers else ()
        tied = bound(edits, hosts)
        left = [mate for mate in _surest(shown.draws, mates) if mate != verb and mate not in tied]
    links = [Link(verb, host, "must") for host in hosts] + [
        Link(verb, mate, "cannot") for mate in left[:1]
    ]
    edits = _reconciled(edits, [verb, *hosts])
    return _corrected(edits, f"move {verb} to {hosts[0]}", f"move({verb!r}, to={to!r})", links)


def taken_out(edits: Edits, shown: Clustering, verb: str) -> tuple[Edits, Correction]:
    """Part a verb from every other on its card, and leave the model to place it."""
    mates = [mate for mate in shown.members[shown.number(verb)] if mate != verb]
    if not mates:
        raise ValueError(f"{verb!r} is already on its own.")
    _refuse_locked(edits, [verb])
    links = [Link(verb, mate, "cannot") for mate in mates]
    return _corrected(_released(edits, verb), f"take out {verb}", f"take_out({verb!r})", links)


def merged(edits: Edits, shown: Clustering, one: int, other: int) -> tuple[Edits, Correction]:
    """Join every verb of two cards."""
    if one == other:
        raise ValueError("Choose two different clusters to merge.")
    verbs = shown.members[one] + shown.members[other]
    _refuse_locked(edits, verbs)
    text, call = f"merge clusters {one} and {other}", f"merge({one}, {other})"
    return _corrected(_reconciled(edits, verbs), text, call, _chained(verbs))


def parted(
    edits: Edits, shown: Clustering, number: int, chosen: Sequence[str] | None
) -> tuple[Edits, Correction]:
    """Make two clusters of a card: the chosen verbs and the rest, or as the evidence divides it."""
    verbs = shown.members[number]
    if len(verbs) < 2:
        raise ValueError(f"Cluster {number} has one verb, so it cannot be split.")
    _refuse_locked(edits, verbs)
    side = set(_weaker_side(edits, shown.draws, verbs) if chosen is None else chosen)
    if not side or not side < set(verbs):
        raise ValueError(f"Name some of the verbs of cluster {number}, and not all of them.")
    one, other = [v for v in verbs if v not in side], [v for v in verbs if v in side]
    staying = bound(edits, verbs) - side
    kept = [
        link
        for link in edits.links
        if link.kind == "cannot" or not ({*link[:2]} & side and {*link[:2]} & staying)
    ]
    edits = _reconciled(_reconciled(edits.relinked(kept), one), other)
    links = [*_chained(one), *_chained(other), Link(one[0], other[0], "cannot")]
    call = f"split({number})" if chosen is None else f"split({number}, {other!r})"
    return _corrected(edits, f"split cluster {number}", call, links)


def _corrected(edits: Edits, text: str, call: str, links: list[Link]) -> tuple[Edits, Correction]:
    known = {link.key for link in edits.links}
    correction = Correction(text, call, tuple(link for link in links if link.key not in known))
    edits = edits.relinked([*edits.links, *correction.links])
    if correction.links:
        edits = replace(edits, corrections=(*edits.corrections, correction))
    return edits, correction


def _chained(verbs: Sequence[str]) -> list[Link]:
    return [Link(a, b, "must") for a, b in pairwise(verbs)]


def _surest(draws: Draws, verbs: Verbs) -> list[str]:
    """Order a card's verbs by how surely they belong, and equally sure ones by frequency."""
    if not verbs:
        return []
    sure = draws.posterior.link_probabilities(verbs).mean().round(2).to_dict()
    return sorted(verbs, key=lambda verb: (-sure[verb], -draws.profiles.occurrences(verb), verb))


def _refuse_locked(edits: Edits, verbs: Collection[str]) -> None:
    for members in edits.locked:
        for verb in (verb for verb in members if verb in verbs):
            raise ValueError(f"The class of {verb!r} is locked. Unlock it first.")


def _groups(edits: Edits, verbs: Collection[str]) -> dict[str, int]:
    """Number these verbs and every linked one, alike where must-links join them."""
    known = list(dict.fromkeys([*verbs, *(verb for link in edits.links for verb in link[:2])]))
    group = replace(edits, locked=()).constraints().closure(known).group
    return dict(zip(known, group.tolist(), strict=True))


def bound(edits: Edits, verbs: Collection[str]) -> set[str]:
    """Return these verbs and all that must-links tie to them."""
    groups = _groups(edits, verbs)
    own = {groups[verb] for verb in verbs}
    return {verb for verb, group in groups.items() if group in own}


def _released(edits: Edits, verb: str) -> Edits:
    """Drop a verb's must-links. The verbs that they joined stay joined to each other."""
    own = [link for link in edits.links if link.kind == "must" and verb in link[:2]]
    partners = [link.b if link.a == verb else link.a for link in own]
    return edits.relinked([*(link for link in edits.links if link not in own), *_chained(partners)])


def _reconciled(edits: Edits, verbs: Collection[str]) -> Edits:
    """Drop the cannot-links that would keep these verbs apart: the later word stands."""
    tied = bound(edits, verbs)
    return edits.relinked(
        link for link in edits.links if link.kind == "must" or not {link.a, link.b} <= tied
    )


def _weaker_side(edits: Edits, draws: Draws, verbs: Verbs) -> list[str]:
    """Cut the verbs along their first principal axis, where the two sides differ most.

    Verbs that must-links join stay on one side, unless the links join them all.
    """
    likeness = draws.posterior.link_probabilities(verbs).to_numpy() + draws.profiles.likeness(verbs)
    by_verb = _groups(edits, verbs)
    group = np.unique([by_verb[verb] for verb in verbs], return_inverse=True)[1]
    if not group.any():
        group = np.arange(len(verbs))
    centred = likeness - likeness.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    axis = linalg.eigh(centred, subset_by_index=[len(verbs) - 1] * 2)[1][:, 0]
    sizes, sums = np.bincount(group), np.bincount(group, axis * np.copysign(1, axis[0]))
    order = np.argsort(sums / sizes, kind="stable")
    below, mass = np.cumsum(sizes[order])[:-1], np.cumsum(sums[order])[:-1]
    cut = int(np.argmax(mass**2 / (below * (len(verbs) - below))))
    side = np.isin(group, order[: cut + 1])
    smaller = side if 2 * side.sum() <= len(verbs) else ~side
    return [verb for verb, chosen in zip(verbs, smaller, strict=True) if chosen]
