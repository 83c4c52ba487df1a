"""The links set against the evidence: which kinds they favour, and which links are doubtful."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from verbclust_lab.constraints import Constraints, Pair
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
USUAL_CLASS = 12  # a verb's neighbour of this rank has an even chance of being in its class
DOUBTFUL = 0.1  # a link with less support is worth asking about again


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

    Each of its verbs stands for all that other must-links tie to it. Support follows the rank that
    either side has among the other's neighbours, whichever is nearer.
    """
    tied = defaultdict(list)
    for a, b in links.must:
        tied[a].append(b)
        tied[b].append(a)

    def side(verb: str, link: Pair) -> list[int]:
        reached = [verb]
        for one in reached:
            new = (v for v in tied[one][:USUAL_CLASS] if v not in reached and {one, v} != {*link})
            reached.extend(new if len(reached) < USUAL_CLASS else ())
        return [data.row(one) for one in reached]

    ranks = []
    for link in (*links.must, *links.cannot):
        sides = [side(verb, link) for verb in link]
        centres = np.array([points[rows].mean(axis=0) for rows in sides])
        nearer = centres @ points.T > centres[0] @ centres[1] + 1e-9
        nearer[:, [*sides[0], *sides[1]]] = False
        ranks.append(1 + nearer.sum(axis=1).min())
    alike = 1 / (1 + (np.array(ranks) / min(USUAL_CLASS, len(data) / 3)) ** 2)
    return np.where(np.arange(len(ranks)) < len(links.must), alike, 1 - alike)
