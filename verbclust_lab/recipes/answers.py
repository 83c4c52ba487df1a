"""The links set against the evidence: which kinds they favour, and which links are doubtful."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from verbclust_lab.constraints import Constraints, Pair
from verbclust_lab.recipes.neighbours import draw_prominence, neighbour_rows, reweighted
from verbclust_lab.recipes.points import SAY, VECTOR_SHARE, Space, Weights, verb_points
from verbclust_lab.verbdata import VerbData

MISTAKES = 0.02  # the share of the answers' variance that no evidence is expected to explain
STRANGERS = 300  # random pairs, which offset the must-links as verbs that do not belong together
# A kind's weight is a whole power of 2, with a standard Laplace prior on the power. So a few
# answers change no weight, and the neighbours need not be found again.
MOST_STEPS = 12
STRIDES = (-1, 1, 4)  # of the search; the long one gives a faint kind of evidence its hearing
# Even faint evidence parts verbs that are otherwise identical. So a kind that falls REJECTED steps
# behind is put SILENT steps behind, where it places only the verbs that have no other.
REJECTED, SILENT = 5, 20
MAX_ANSWERS = 2_000  # more are thinned evenly
MOST_TIED, LOOKS = 12, 16  # verbs that speak for one side of a link; weightings that it is seen in
DOUBTFUL = 0.25  # a link with less support is worth asking about again


class Teacher:
    """Weighs the kinds of evidence so that they best tell the pairs judged alike from others."""

    def __init__(self, space: Space) -> None:
        self._space, self._kinds = space, space.evidence.kinds
        self._place = {verb: at for at, verb in enumerate(sorted(space.evidence.data.verbs))}
        counted = sum(SAY.get(kind, 0) for kind in self._kinds) or 1
        self._say = np.array(
            [
                SAY[k] / counted * (1 - VECTOR_SHARE) if k in SAY else VECTOR_SHARE
                for k in self._kinds
            ]
        )

    def _answers(self, links: Constraints) -> np.ndarray:
        """Return rows of two verbs' places and whether they are alike, in no order of entry."""
        locked = (pair for members in links.locked for pair in pairwise(sorted(members)))
        judged = {
            (*sorted((self._place[a], self._place[b])), same)
            for same, pairs in ((1, [*links.must, *locked]), (0, links.cannot))
            for a, b in pairs
            if a != b
        }
        return np.array(sorted(judged), int).reshape(-1, 3)[:: 1 + len(judged) // MAX_ANSWERS]

    def _similarities(self, pairs: np.ndarray) -> np.ndarray:
        """Return how similar each pair is by each kind alone."""
        rows, ends = np.unique(pairs, return_inverse=True)
        one, other = ends.reshape(-1, 2).T
        return np.column_stack(
            [np.sum(part[one] * part[other], axis=1) for part in self._space.parts(rows)]
        )

    @cached_property
    def _of_strangers(self) -> np.ndarray:
        pairs = np.random.default_rng(0).integers(len(self._place), size=(STRANGERS, 2))
        return self._similarities(pairs)

    def weights(self, links: Constraints) -> Weights:
        """Return the weights that differ from 1."""
        answers = self._answers(links)
        if len(self._kinds) < 2 or not answers[:, 2].any():
            return {}
        by_kind = np.vstack([self._similarities(answers[:, :2]), self._of_strangers]) * self._say
        same = np.r_[answers[:, 2], np.zeros(STRANGERS)]
        worth = np.r_[np.ones(len(answers)), np.full(STRANGERS, same.sum() / STRANGERS)]

        def cost(steps: np.ndarray) -> float:
            return round(_misfit(by_kind @ 2.0**steps, same, worth) + np.abs(steps).sum(), 3)

        best = np.zeros(len(self._kinds))
        for _ in range(MOST_STEPS):
            near = [best + stride * step for step in np.eye(len(best)) for stride in STRIDES]
            best = min([best, *near], key=cost)
        best[best <= best.max() - REJECTED] = best.max() - SILENT
        return {kind: 2.0**step for kind, step in zip(self._kinds, best, strict=True) if step}


def _misfit(similarity: np.ndarray, same: np.ndarray, worth: np.ndarray) -> float:
    """Minus the log-likelihood ratio of a line from the answers to similarity, against none.

    A line that slopes the wrong way counts against the evidence by as much.
    """
    (spread, shared), (_, told) = np.cov(similarity, same, aweights=worth, ddof=0)
    explained = shared**2 / max(spread * told, 1e-12)
    return np.sign(shared) * worth.sum() / 2 * np.log1p(-explained * (1 - MISTAKES))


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
    rng, own = np.random.default_rng(0), np.argsort(order)[named]
    company = sparse.csr_array((len(named), len(data)))
    for _ in range(LOOKS):
        seen = reweighted(points[order], rng)
        company += neighbour_rows(seen[own], seen, draw_prominence(rng, len(seen)))
    company = normalize(members @ company)
    alike = (company[::2] * company[1::2]).sum(axis=1).clip(0, 1)
    return np.where(np.arange(len(pairs)) < len(links.must), alike, 1 - alike)
