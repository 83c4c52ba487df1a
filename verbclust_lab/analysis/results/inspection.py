"""Why one verb landed where it did."""

from __future__ import annotations

from dataclasses import dataclass

import pandas as pd

from verbclust_lab.analysis.results.clustering import Clustering
from verbclust_lab.analysis.results.features import filler_of


@dataclass(frozen=True, eq=False)
class Inspection:
    """The evidence on one verb.

    Attributes
    ----------
    cluster : int or None
        Its cluster, or None where it is not covered.
    compared : int or None
        The cluster that ``frames`` sets beside it: its own, or else the nearest.
    frames : DataFrame
        The share of each frame for the ``verb``, and the mean among its ``companions`` there.
    arguments : dict
        Slot to its commonest head words and types.
    wavers : Series
        Cluster to the verb's mean link probability with the other verbs in it, highest first.
    neighbours : Series
        The verbs that it most often shares a cluster with.
    """

    verb: str
    cluster: int | None
    compared: int | None
    occurrences: float
    frames: pd.DataFrame
    arguments: dict[str, list[str]]
    wavers: pd.Series
    neighbours: pd.Series
    examples: list[str]

    @classmethod
    def of(cls, verb: str, clustering: Clustering) -> Inspection:
        draws, numbers = clustering.draws, clustering.numbers()
        draws.data.row(verb)
        links = draws.posterior.neighbours(verb).drop(verb, errors="ignore")
        wavers = links.groupby(clustering.to_series()).mean().rename(index=int)
        wavers = wavers[wavers > 0].sort_values(ascending=False, kind="stable")
        own = numbers.get(verb)
        compared = own if own in wavers.index else next(iter(wavers.index.tolist()), None)
        company = [] if compared is None else clustering.members[compared]
        arguments = draws.profiles.arguments(verb)
        return cls(
            verb,
            own,
            compared,
            draws.profiles.occurrences(verb),
            draws.profiles.frames(verb, [other for other in company if other != verb]),
            {slot: list(map(filler_of, names)) for slot, names in arguments.items()},
            wavers.rename("probability").rename_axis("cluster"),
            links[links > 0].nlargest(8),
            draws.data.examples.get(verb, []),
        )

    def __repr__(self) -> str:
        place = "not covered" if self.cluster is None else f"cluster {self.cluster}"
        notable = self.wavers[self.wavers >= 0.01].head(4)
        wavers = ", ".join(f"{n} ({share:.0%})" for n, share in notable.items())
        return f"{self.verb}: {place}; drawn with clusters {wavers or 'of its own'}"
