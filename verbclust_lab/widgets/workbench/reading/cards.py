"""The clusters as cards."""

from typing import Any

from verbclust_lab.analysis.results.change import links_beyond
from verbclust_lab.analysis.results.clustering import Card, Clustering
from verbclust_lab.dpmm.summaries.diagnostics import NO_CLASSES
from verbclust_lab.widgets.base.part import number
from verbclust_lab.widgets.workbench.screen import Panel
from verbclust_lab.widgets.workbench.steering.names import write_on


class Cards(Panel):
    def paint(
        self, current: Clustering | None, before: Clustering | None, has_uses: bool
    ) -> dict[str, Any] | None:
        if current is None:
            return None
        draws, numbers, cards = current.draws, current.numbers(), current.cards()
        asked = [(card.verbs, [f.name for f in card.features if has_uses]) for card in cards]
        changed = links_beyond(current, before) + links_beyond(before, current) if before else []
        return {
            "cards": list(map(_card, cards, draws.profiles.totals(asked))),
            "linked": [verb for link in changed[-3:] for verb in (link.a, link.b)],
            "uncovered": [verb for verb in draws.data.verbs if verb not in numbers],
            "provisional": not draws.finished,
            "prob_link": current.lens.prob_link,
            "view": current.lens.view,
            "no_classes": None if draws.posterior.beats_chance else NO_CLASSES,
        }

    def on_show(self, view: str) -> None:
        self.analysis.show(view, self.now.lens.n)

    def on_annotate(
        self, card: int | list[str], field: str, text: str, confirmed: bool = False
    ) -> None:
        write_on(self.analysis, card, field, text, confirmed)


def _card(card: Card, uses: dict[str, float]) -> dict[str, Any]:
    return {name: value for name, value in vars(card).items() if name[0] != "_"} | {
        "is_class": bool(card.name or card.note or card.locked or card.growing),
        "features": [
            [f.name, round(f.share, 3), round(f.elsewhere, 3), uses.get(f.name)]
            for f in card.features
        ],
        "levels": [[name, *map(number, levels)] for name, *levels in card.levels],
        "splits": list(card.splits.items()),
        "bridges": [f"{a} ≠ {b}" for a, b in card.bridges],
        "sure": [round(card.sure[verb], 2) for verb in card.verbs] if card.sure else None,
    }
