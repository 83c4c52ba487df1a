"""What the links teach about the evidence, so that they also move verbs that no link names."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.constraints import Constraints
from verbclust_lab.dpmm.settings import Settings
from verbclust_lab.recipes.neighbours import Neighbourhoods
from verbclust_lab.recipes.points import Points, joined_parts, verb_points
from verbclust_lab.recipes.views import shared_columns
from verbclust_lab.verbdata import VerbData

MISTAKES = 0.02  # the share of the answers' variance that no evidence is expected to explain
STRANGERS = 300  # random pairs, which offset the must-links as verbs that do not belong together
# A kind's weight is a whole power of STEP, with a standard Laplace prior on the power. So a few
# answers change no weight, and the neighbours need not be found again.
STEP, MOST_STEPS = 2.0, 12
STRIDES = (-1, 1, 4)  # of the search; the long one gives a faint kind of evidence its hearing
# Even faint evidence parts verbs that are otherwise identical. So a kind that falls REJECTED steps
# behind is put SILENT steps behind, where it places only the verbs that have no other.
REJECTED, SILENT = 5, 20
MAX_ANSWERS = 2_000  # more are thinned evenly
SHARING = 0.7  # of being near a verb passes to the verbs that it must be with
USUAL_CLASS = 12  # a verb's neighbour of this rank has an even chance of being in its class


def _answers(verbs: Sequence[str], links: Constraints) -> tuple[np.ndarray, np.ndarray]:
    """Return the pairs that were judged, as places in the order of names, and which are alike."""
    place = {verb: at for at, verb in enumerate(sorted(verbs))}
    alike = [*links.must, *(pair for members in links.locked for pair in pairwise(sorted(members)))]
    judged = {
        (*sorted((place[a], place[b])), same)
        for same, pairs in ((1, alike), (0, links.cannot))
        for a, b in pairs
        if a != b
    }
    table = np.array(sorted(judged), int).reshape(-1, 3)[:: 1 + len(judged) // MAX_ANSWERS]
    return table[:, :2], table[:, 2] == 1


def _misfit(similarity: np.ndarray, same: np.ndarray, worth: np.ndarray) -> float:
    """Minus the log-likelihood ratio of a line from the answers to similarity, against none.

    A line that slopes the wrong way counts against the evidence by as much.
    """
    (spread, shared), (_, told) = np.cov(similarity, same, aweights=worth, ddof=0)
    explained = shared**2 / max(spread * told, 1e-12)
    return np.sign(shared) * worth.sum() / 2 * np.log1p(-explained * (1 - MISTAKES))


def evidence_weights(space: Points, pairs: np.ndarray, same: np.ndarray) -> dict[str, float]:
    """Weigh the kinds of evidence so that they best tell the pairs judged alike from the others."""
    best = dict.fromkeys(space.parts, 0)
    worth = np.r_[np.ones(len(pairs)), np.full(STRANGERS, same.sum() / STRANGERS)]
    strangers = np.random.default_rng(0).integers(len(space.places), size=(STRANGERS, 2))
    rows, ends = np.unique(np.r_[pairs, strangers], return_inverse=True)
    one, other = ends.reshape(-1, 2).T
    parts = {kind: part[rows] for kind, part in space.parts.items()}
    same = np.r_[same, np.zeros(STRANGERS, bool)]

    def cost(steps: dict[str, int]) -> float:
        points = joined_parts(parts, {kind: STEP**step for kind, step in steps.items()})
        misfit = _misfit((points[one] * points[other]).sum(axis=1), same, worth)
        return round(misfit + sum(map(abs, steps.values())), 3)

    least = cost(best)
    for _ in range(MOST_STEPS):
        near = [best | {kind: best[kind] + step} for kind in best for step in STRIDES]
        costs = list(map(cost, near))
        if min(costs) >= least:
            break
        best, least = near[int(np.argmin(costs))], min(costs)
    top = max(best.values())
    best = {kind: step if step > top - REJECTED else top - SILENT for kind, step in best.items()}
    return {kind: STEP**step for kind, step in best.items() if step}


class Pupil:
    """The default recipe's views under any links. The links' history plays no part."""

    def __init__(self, verbs: Sequence[str], untaught: Neighbourhoods) -> None:
        self._verbs, self._untaught = verbs, untaught
        self._taught = untaught
        self.weights: dict[str, float] = {}

    def views(self, links: Constraints) -> list[sparse.csr_array]:
        """Weigh the evidence by the links, and let must-linked verbs share their neighbours."""
        pairs, same = _answers(self._verbs, links)
        weights = evidence_weights(self._untaught.space, pairs, same) if same.any() else {}
        if weights != self.weights:
            self._taught = self._untaught.weighted(weights) if weights else self._untaught
            self.weights = weights
        if not same.any():
            return self._taught.views
        group = links.closure(sorted(self._verbs)).group
        shared = shared_columns(np.unique(group, return_index=True)[1][group])
        mix = SHARING * shared + (1 - SHARING) * sparse.eye_array(len(group), format="csr")
        return [view @ mix for view in self._taught.views]


def doubted_links(data: VerbData, settings: Settings, constraints: Constraints) -> pd.DataFrame:
    """Return the links with the evidence's support for each, from 0 to 1, the least first.

    Support follows the rank that either verb has among the other's neighbours, whichever is nearer.
    """
    table = constraints.to_frame()
    points = verb_points(data, settings.evidence) if len(table) else np.empty((0, 0))
    ranks = []
    for a, b in zip(table["verb1"], table["verb2"], strict=True):
        ends = points[[data.row(a), data.row(b)]]
        ranks.append((ends @ points.T > ends[0] @ ends[1] + 1e-9).sum(axis=1).min())
    alike = 1 / (1 + (np.array(ranks) / min(USUAL_CLASS, len(data) / 3)) ** 2)
    table["support"] = np.where(table["link"] == "must", alike, 1 - alike)
    return table.sort_values("support", kind="stable", ignore_index=True)
