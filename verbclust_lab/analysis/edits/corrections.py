"""Moving a verb, merging, splitting and locking.

Each acts on cards, given as classes: a cluster that is no class yet comes as one with no name. It
changes the members of any class, and adds links that the sampler keeps exactly.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy import linalg

from verbclust_lab.analysis.edits.classes import VerbClass, without
from verbclust_lab.analysis.edits.edits import Correction, Edits, Link, Step
from verbclust_lab.analysis.results.draws import Draws

# A verb linked to one other may carry it off, so a moved verb is linked to a few.
ANCHORS = 3


def moved(
    edits: Edits, draws: Draws, verb: str, left: Sequence[VerbClass], card: VerbClass, to: object
) -> Step:
    """Join a verb to a card's surest verbs, and part it from the surest of those that it leaves."""
    if to == verb or card.members == (verb,):
        raise ValueError(f"{verb!r} cannot be moved to itself.")
    for each in (card, *left):
        each.refuse_if_locked()
    unmovable = [verb, *(member for members in edits.locked for member in members)]
    ranked = sorted(_surest(draws, card.members), key=lambda host: host != to)
    hosts = without(ranked, unmovable)[:ANCHORS]
    links = [Link(verb, host, "must") for host in hosts]
    if verb not in card.members:
        edits = released(edits, verb)
        mates = _surest(draws, left[0].members) if left else []
        strangers = without(mates, [verb, *card.members, *edits.tied(hosts)])
        links += [Link(verb, mate, "cannot") for mate in strangers[:1]]
        for each in left:
            edits = edits.replacing(each, each.dropping([verb]))
        edits = edits.replacing(card, card.adding([verb]))
    edits = reconciled(edits, [verb, *hosts], card.members)
    text = f"move {verb} to {card.title if card.name else (*hosts, *card.members)[0]}"
    return _corrected(edits, text, f"move({verb!r}, to={to!r})", links)


def taken_out(edits: Edits, verb: str, cards: Sequence[VerbClass]) -> Step:
    """Part a verb from every other on these cards, and leave the model to place it."""
    if not any(len(card.members) > 1 for card in cards):
        raise ValueError(f"{verb!r} is already on its own.")
    for card in cards:
        card.refuse_if_locked()
        edits = edits.replacing(card, card.rejecting([verb]))
    staying = [
        m for each in edits.classes if each.kept and verb in each.members for m in each.members
    ]
    mates = without((mate for card in cards for mate in card.members), [verb, *staying])
    links = [Link(verb, mate, "cannot") for mate in mates]
    return _corrected(released(edits, verb), f"take out {verb}", f"take_out({verb!r})", links)


def merged(edits: Edits, one: VerbClass, other: VerbClass) -> Step:
    """Join every verb of two cards. Two classes become one, with both names."""
    if one == other:
        raise ValueError("Choose two different clusters to merge.")
    text = f"merge clusters {one.number} and {other.number}"
    call = f"merge({one.number}, {other.number})"
    one, other = sorted((one, other), key=lambda card: card not in edits.classes)
    one.refuse_if_locked()
    other.refuse_if_locked()
    both = one.absorbing(other)
    edits = reconciled(edits.replacing(other, None).replacing(one, both), both.members)
    return _corrected(edits, text, call, _chained(both.members))


def parted(edits: Edits, draws: Draws, card: VerbClass, chosen: Sequence[str] | None) -> Step:
    """Make two cards of one. The chosen verbs leave, or those that the evidence sets apart."""
    verbs, number = draws.among(card.members), card.number
    if len(verbs) < 2:
        raise ValueError(f"Cluster {number} has one verb, so it cannot be split.")
    card.refuse_if_locked()
    side = set(_weaker_side(edits, draws, verbs) if chosen is None else chosen)
    if not side or not side < set(verbs):
        raise ValueError(f"Name some of the verbs of cluster {number}, and not all of them.")
    one, other = without(verbs, side), [verb for verb in verbs if verb in side]
    staying = edits.tied(verbs) - side
    edits = edits.replacing(card, card.dropping(side)).revised(
        link
        for link in edits.links
        if link.kind == "cannot" or not ({*link[:2]} & side and {*link[:2]} & staying)
    )
    links = [*_chained(one), *_chained(other), Link(one[0], other[0], "cannot")]
    call = f"split({number})" if chosen is None else f"split({number}, {other!r})"
    edits = reconciled(reconciled(edits, one), other)
    return _corrected(edits, f"split cluster {number}", call, links)


def locked(edits: Edits, card: VerbClass, selected: Collection[str]) -> Step:
    """Make a card exactly one cluster. Links that corrections made give way, and typed ones raise.

    A cluster takes along the verbs outside the subset that must-links tie to it.
    """
    label = f"lock cluster {card.number}"
    whole = card
    if card not in edits.classes:
        whole = card.adding(sorted(edits.tied(card.members).difference(selected)))
    inside = set(whole.members)
    contrary = {
        link.key
        for correction in edits.corrections
        for link in correction.links
        if len(inside.intersection(link[:2])) == (1 if link.kind == "must" else 2)
    }
    edits = edits.revised(link for link in edits.links if link.key not in contrary)
    return edits.replacing(card, whole._replace(locked=True)), label


def unlocked(edits: Edits, card: VerbClass) -> Step:
    return edits.replacing(card, card._replace(locked=False)), f"unlock {card.title}"


def released(edits: Edits, verb: str) -> Edits:
    """Drop a verb's must-links. The verbs that they joined stay joined to each other."""
    own = [link for link in edits.links if link.kind == "must" and verb in link[:2]]
    partners = [link.b if link.a == verb else link.a for link in own]
    return edits.revised([*(link for link in edits.links if link not in own), *_chained(partners)])


def reconciled(edits: Edits, verbs: Collection[str], company: Collection[str] = ()) -> Edits:
    """Drop the cannot-links among these verbs, and to their new company: the later word stands."""
    tied, near = edits.tied(verbs), set(company)

    def contrary(a: str, b: str) -> bool:
        return a in tied and (b in tied or (b in near and a not in near))

    return edits.revised(
        link
        for link in edits.links
        if link.kind == "must" or not (contrary(link.a, link.b) or contrary(link.b, link.a))
    )


def _corrected(edits: Edits, text: str, call: str, links: list[Link]) -> Step:
    known = {link.key for link in edits.links}
    correction = Correction(text, call, tuple(link for link in links if link.key not in known))
    edits = edits.revised([*edits.links, *correction.links])
    if correction.links:
        edits = replace(edits, corrections=(*edits.corrections, correction))
    return edits, text


def _chained(verbs: Sequence[str]) -> list[Link]:
    return [Link(a, b, "must") for a, b in pairwise(verbs)]


def _surest(draws: Draws, verbs: Sequence[str]) -> list[str]:
    return draws.most_typical(draws.among(verbs))


def _weaker_side(edits: Edits, draws: Draws, verbs: Sequence[str]) -> list[str]:
    """Cut the verbs along their first principal axis, where the two sides differ most.

    Verbs that must-links join stay on one side, unless the links join them all.
    """
    likeness = draws.posterior.link_probabilities(verbs).to_numpy() + draws.profiles.likeness(verbs)
    by_verb = edits.groups(verbs)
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
