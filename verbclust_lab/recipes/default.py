"""The default recipe: each verb is described by its neighbours, in many resamples of the corpus.

One graph of neighbours would make the mixture far too sure, because it hides how easily they could
have been others. Pooling the posteriors of resampled data is BayesBag (Huggins and Miller 2023).
"""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor
from functools import partial

import joblib
import numpy as np
import pandas as pd
from scipy import sparse

from verbclust_lab.constraints import Constraints, Pair
from verbclust_lab.recipes.answers import doubted_pairs, silenced
from verbclust_lab.recipes.evidence import Evidence
from verbclust_lab.recipes.halves import Halves
from verbclust_lab.recipes.neighbours import neighbour_rows, unit
from verbclust_lab.recipes.points import Space, remember, sharpening
from verbclust_lab.recipes.profiles import dimensions
from verbclust_lab.recipes.recipe import Recipe
from verbclust_lab.recipes.threads import one_thread

# Each half of the corpus gives two resamples, so five chains of twenty draws draw equally from all.
# Every resample slows a link, so tables of more than so many verbs get fewer halves.
HALVES = {0: 50, 250: 25, 1_250: 10}


class Neighbourhoods(Recipe):
    description = "Each verb's nearest neighbours, pooled over resamples of the corpus"
    method = (
        "The corpus was halved at random many times, by document where documents were known and "
        "by count otherwise. In each half, verbs were compared on a random weighting of the "
        "evidence's main dimensions, and each verb was described by its nearest neighbours. The "
        "draws were pooled over the halves."
    )
    prior = 0.03
    granularity, granularity_range = 12.0, (6.0, 60.0)

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence
        self._number = min(n for verbs, n in HALVES.items() if len(evidence.data) > verbs)
        with ThreadPoolExecutor(1) as pool:
            # Finding the documents may mean reading the uses, which need not hold up the rest.
            halves = pool.submit(Halves, evidence, self._number) if evidence.columns else None
            self._space = Space(evidence)
            plain = self._space.points()
            self._sharpening = sharpening(plain)
            self._halves = None if halves is None else halves.result()
        self._sorted = unit(plain @ self._sharpening)
        self._points = remember(evidence, self._sorted)
        self.rows = neighbour_rows(self._points, self._sorted)
        self._latest: tuple[list[str] | None, list[sparse.csr_array]] = None, []

    @classmethod
    def reads(cls, kinds: list[str]) -> list[str]:
        return kinds

    def transform(
        self, counts: sparse.csr_array, vectors: pd.DataFrame | None = None
    ) -> sparse.csr_array:
        points = unit(self._space.place_others(counts, vectors) @ self._sharpening)
        return neighbour_rows(points, self._sorted)

    def resamples(self, links: Constraints) -> list[sparse.csr_array]:
        """Each has a generator of its own, so they are the same for any seed and on any cores."""
        with one_thread():
            if (silent := silenced(self._space, links)) != self._latest[0]:
                turn = sharpening(self._space.points(silent)) if silent else self._sharpening
                resample = partial(self._resample, silent, turn, self.beats_chance)
                with ThreadPoolExecutor(joblib.cpu_count()) as pool:
                    pairs = list(pool.map(resample, range(self._number)))
                self._latest = silent, [pair[at] for at in (0, 1) for pair in pairs]
            return self._latest[1]

    def _resample(
        self, silent: list[str], turn: np.ndarray, beats_chance: bool, number: int
    ) -> list[sparse.csr_array]:
        rng, space = np.random.default_rng([1, number]), self._space
        if self._halves is None:
            points = unit(space.points(silent) @ turn)
        else:
            half = self._halves.draw(number, rng)
            points = unit(space.place(half, space.vectors, silent, rng) @ turn)
            # A verb that this half lacks is placed by nothing, not even by its vector.
            points[self._halves.lost(half)] = 0
        pair = []
        for _ in range(2):
            if not beats_chance:
                # Such a table's neighbours are an accident, which no other corpus would repeat.
                groups = np.eye(dimensions(len(points)))
                points = rng.choice(groups, len(points))
            pair.append(neighbour_rows(points, points, rng)[self.evidence.places])
        return pair

    def doubted(self, links: Constraints) -> list[Pair]:
        return doubted_pairs(self.evidence.data, self._points, links)
