"""The links set against the evidence: which kinds they favour, and which links are doubtful."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from verbclust_lab.constraints import Constraints, Pair
from verbclust_lab.recipes.neighbours import neighbour_rows
from verbclust_lab.recipes.points import Space, verb_points
from verbclust_lab.verbdata import VerbData

STRANGERS = 300  # random pairs, beside which the must-linked ones are measured
ODDS = 20  # against a kind of evidence, at which it is silenced
MAX_ANSWERS = 2_000  # more are thinned evenly
MOST_TIED, LOOKS = 12, 16  # verbs that speak for one side of a link; weightings that it is seen in
DOUBTFUL = 0.1  # a link with less support is worth asking about again


def silenced(space: Space, links: Constraints) -> list[str]:
    """List the kinds of evidence by which the must-linked verbs are no more alike than strangers.

    Likeness is in standard deviations of that of strangers. The odds are those of a kind's showing
    none, against its showing half as much as the best kind does.
    """
    kinds, place = space.evidence.kinds, space.evidence.places
    alike = [*links.must, *(pair for members in links.locked for pair in pairwise(sorted(members)))]
    row = space.evidence.data.row
    pairs = sorted({(*sorted((place[row(a)], place[row(b)])),) for a, b in alike if a != b})
    pairs = pairs[:: 1 + len(pairs) // MAX_ANSWERS]
    if len(kinds) < 2 or len(pairs) < 2:
        return []
    strangers = np.random.default_rng(0).integers(len(place), size=(STRANGERS, 2))
    rows, ends = np.unique(np.r_[strangers, pairs], return_inverse=True)
    likeness = []
    for kind in kinds:
        points = space.points({*kinds} - {kind}, rows)
        usual, linked = np.split(points[ends.reshape(-1, 2)].prod(axis=1).sum(axis=1), [STRANGERS])
        likeness.append((linked.mean() - usual.mean()) / (usual.std() + 1e-9))
    hoped = max(*likeness, 0) / 2
    against = len(pairs) * hoped * (hoped / 2 - np.array(likeness))
    return [kind for kind, odds in zip(kinds, against, strict=True) if odds > np.log(ODDS)]


def doubted_links(
    data: VerbData, evidence: Sequence[str] | None, links: Constraints
) -> pd.DataFrame:
    """Return the links with the support for each, from 0 to 1, the least first."""
    table = links.to_frame()
    table["support"] = _support(data, verb_points(data, evidence), links) if len(table) else 0.0
    return table.sort_values("support", kind="stable", ignore_index=True)


def doubted_pairs(data: VerbData, points: np.ndarray, links: Constraints) -> list[Pair]:
    """List the links that have little support, the least first."""
    pairs, support = [*links.must, *links.cannot], _support(data, points, links)
    return [pairs[at] for at in np.argsort(support, kind="stable") if support[at] < DOUBTFUL]


def _support(data: VerbData, points: np.ndarray, links: Constraints) -> np.ndarray:
    """Judge each link by the evidence and the other answers.

    Each of its verbs stands for all that other must-links tie to it. The two sides are alike as
    far as they have the same neighbours, over several weightings of the evidence.
    """
    if not (pairs := [*links.must, *links.cannot]):
        return np.empty(0)
    tied = defaultdict(list)
    for a, b in links.must:
        tied[a].append(b)
        tied[b].append(a)

    def side(verb: str, link: Pair) -> list[int]:
        reached = [verb]
        for one in reached:
            new = (v for v in tied[one][:MOST_TIED] if v not in reached and {one, v} != {*link})
            reached.extend(new if len(reached) < MOST_TIED else ())
        return [data.row(one) for one in reached]

    sides = [side(verb, link) for link in pairs for verb in link]
    named, places = np.unique(np.concatenate(sides), return_inverse=True)
    members = sparse.csr_array(
        (np.ones(len(places)), (np.repeat(range(len(sides)), [*map(len, sides)]), places))
    )
    # In the order of names, the random draws do not depend on the order of the table's rows.
    order = sorted(range(len(data)), key=data.verbs.__getitem__)
    rng, own, points = np.random.default_rng(0), np.argsort(order)[named], points[order]
    company = sparse.csr_array((len(named), len(data)))
    for _ in range(LOOKS):
        company += neighbour_rows(points[own], points, rng)
    company = normalize(members @ company)
    alike = (company[::2] * company[1::2]).sum(axis=1).clip(0, 1)
    return np.where(np.arange(len(pairs)) < len(links.must), alike, 1 - alike)
