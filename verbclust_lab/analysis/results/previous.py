"""A result in short, so that it can be set beside the next one."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from typing import NamedTuple

import pandas as pd

from verbclust_lab.analysis.evidence import kinds_read
from verbclust_lab.analysis.results.clustering import VIEWS, Clustering
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.recipes.evidence import WORDS
from verbclust_lab.steps.titles import title


class Result(NamedTuple):
    """What was clustered and how, the label of each covered verb's card, and the cards' scores."""

    about: dict[str, str]
    clusters: pd.Series
    scores: pd.Series

    @classmethod
    def of(cls, clustering: Clustering, settings: Settings) -> Result:
        data, lens = clustering.draws.data, clustering.lens
        about = {
            "table": title(data.name, data.steps),
            "verbs": len(data),
            "features": len(data.features),
            **asdict(settings),
            "evidence": ", ".join(WORDS[kind] for kind in kinds_read(data, settings)),
            "links": len(clustering.draws.posterior.constraints),
        }
        if lens.view == "consensus":
            about |= {"prob_link": lens.prob_link, "prob_single": lens.prob_single}
        return cls(
            {key: "default" if value is None else str(value) for key, value in about.items()},
            clustering.to_series().map(clustering.labels()),
            clustering.scores(),
        )

    def differences(self, other: Result) -> dict[str, tuple[str, str]]:
        """Say in what the two were made differently: this one's value, then the other's."""
        pairs = {key: (own, other.about.get(key, own)) for key, own in self.about.items()}
        return {key: pair for key, pair in pairs.items() if pair[0] != pair[1]}


# Gives the result in each view. It is worked out when it is first asked for.
Previous = Callable[[], dict[str, Result]]


def kept(clustering: Clustering, settings: Settings) -> Previous:
    def read(view: str) -> Result:
        return Result.of(clustering.reread(clustering.lens._replace(view=view)), settings)

    return cache(lambda: {view: read(view) for view in VIEWS})
