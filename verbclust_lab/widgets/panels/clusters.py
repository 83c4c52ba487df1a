"""The thresholds, and the cards that they produce."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np

from verbclust_lab.analysis.change import links_beyond
from verbclust_lab.evaluation.measures import breakdown
from verbclust_lab.widgets.panels.panel import Panel, number


class Thresholds(Panel):
    def inputs(self) -> tuple[Any, ...]:
        return self.current, self.analysis.prob_link, self.analysis.prob_single

    def paint(self, *inputs: Any) -> dict[str, Any]:
        clustering, prob_link, prob_single = inputs
        values = {"prob_link": prob_link, "prob_single": prob_single}
        if clustering is None:
            return values
        data = clustering.draws.data
        values |= clustering.counts() | {"total": len(data)}
        if data.gold is not None and values["clusters"]:
            row = breakdown(data.gold, clustering.to_series())
            shares = [number(row[name]) for name in ("one_class", "two_classes", "more_classes")]
            values["breakdown"] = None if None in shares else shares
        return values

    def on_set(self, prob_link: float, prob_single: float) -> None:
        self.analysis._runner.give_way()
        self.analysis.set_thresholds(prob_link, prob_single)


class Coverage(Panel):
    slow = True

    def inputs(self) -> tuple[Any, ...]:
        current = self.current
        return current and current.draws, self.analysis.prob_single

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        draws, prob_single = inputs
        if draws is None:
            return None
        table = draws.posterior.coverage(np.arange(51) / 50, prob_single)
        return {"shares": (table["verbs"] / len(draws.data)).round(3).tolist()}


class Cards(Panel):
    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        (clustering,) = inputs
        if clustering is None:
            return None
        draws, numbers = clustering.draws, clustering.numbers()
        bridged = {
            numbers[a]: f"{a} ≠ {b}"
            for a, b in draws.posterior.constraints.cannot
            if a in numbers and numbers[a] == numbers.get(b)
        }
        cards = [
            {
                "number": card.number,
                "verbs": card.verbs,
                "name": card.name,
                "note": card.note,
                "features": [
                    [f.name, round(f.share, 3), round(f.elsewhere, 3)] for f in card.features
                ],
                "joins": card.joins,
                "splits": list(card.splits.items()),
                "bridged": bridged.get(card.number),
            }
            for card in clustering.cards()
        ]
        before = self.analysis._readings.before or clustering
        changed = links_beyond(clustering, before) + links_beyond(before, clustering)
        return {
            "cards": cards,
            "linked": [verb for link in changed[-3:] for verb in (link.a, link.b)],
            "uncovered": [verb for verb in draws.data.verbs if verb not in numbers],
            "provisional": not draws.finished,
            "prob_link": clustering.prob_link,
        }

    def on_annotate(self, verbs: list[str], field: str, text: str) -> None:
        # The clusters may have changed while the user typed, so the card is found by its verbs.
        numbers = self.current.numbers() if self.current else {}
        homes = Counter(numbers[verb] for verb in verbs if verb in numbers)
        if not homes:
            raise ValueError(f"That cluster is gone, so its {field} {text!r} was not kept.")
        self.analysis.annotate(homes.most_common(1)[0][0], **{field: text})
