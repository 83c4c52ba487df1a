"""The clusters as cards."""

from __future__ import annotations

from typing import Any

from verbclust_lab.analysis.results.change import links_beyond
from verbclust_lab.analysis.results.clustering import Card, Clustering
from verbclust_lab.dpmm.summaries.diagnostics import NO_CLASSES
from verbclust_lab.widgets.base.part import number
from verbclust_lab.widgets.workbench.panel import Panel
from verbclust_lab.widgets.workbench.steering.names import write_on
from verbclust_lab.widgets.workbench.totals import totals


class Cards(Panel):
    def inputs(self) -> tuple[Any, ...]:
        now = self.now
        return now.current, now.before, self.page.has_lines

    def paint(self, *inputs: Any) -> dict[str, Any] | None:
        clustering, before, has_lines = inputs
        if clustering is None:
            return None
        draws, numbers, cards = clustering.draws, clustering.numbers(), clustering.cards()
        asked = [(card.verbs, [f.name for f in card.features if has_lines]) for card in cards]
        return {
            "cards": list(map(_card, cards, totals(draws.data, asked))),
            "linked": _just_linked(clustering, before or clustering),
            "uncovered": [verb for verb in draws.data.verbs if verb not in numbers],
            "provisional": not draws.finished,
            "prob_link": clustering.prob_link,
            "view": clustering.lens.view,
            "no_classes": None if draws.posterior.beats_chance else NO_CLASSES,
        }

    def on_show(self, view: str) -> None:
        self.analysis.show(view, self.now.lens.n)

    def on_annotate(
        self, card: int | list[str], field: str, text: str, confirmed: bool = False
    ) -> None:
        write_on(self.analysis, card, field, text, confirmed)


def _card(card: Card, uses: dict[str, float]) -> dict[str, Any]:
    return {
        "number": card.number,
        "verbs": card.verbs,
        "name": card.name,
        "note": card.note,
        "label": card.label,
        "waiting": card.waiting,
        "growing": card.growing,
        "is_class": bool(card.name or card.note or card.locked or card.growing),
        "features": [
            [f.name, round(f.share, 3), round(f.elsewhere, 3), uses.get(f.name)]
            for f in card.features
        ],
        "levels": [[name, *map(number, levels)] for name, *levels in card.levels],
        "joins": card.joins,
        "splits": list(card.splits.items()),
        "bridges": [f"{a} ≠ {b}" for a, b in card.bridges],
        "locked": card.locked,
        "vectors_only": card.vectors_only,
        "sure": [round(card.sure[verb], 2) for verb in card.verbs] if card.sure else None,
    }


def _just_linked(clustering: Clustering, before: Clustering) -> list[str]:
    changed = links_beyond(clustering, before) + links_beyond(before, clustering)
    return [verb for link in changed[-3:] for verb in (link.a, link.b)]
