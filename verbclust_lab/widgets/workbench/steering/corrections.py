"""Correcting a class directly: moving a verb, merging, splitting and locking."""

from __future__ import annotations

from verbclust_lab.widgets.base.part import Part
from verbclust_lab.widgets.workbench.panel import Panel


class Corrections(Panel):
    """Each request names a card by its verbs, since its number may pass to another meanwhile."""

    paint = Part.paint

    def on_move(self, verb: str, to: str | list[str]) -> None:
        self.analysis.move(verb, to=self._cluster(to))

    def on_take_out(self, verb: str) -> None:
        self.analysis.take_out(verb)

    def on_merge(self, card: list[str], other: str) -> None:
        self.analysis.merge(self._cluster(card), self._cluster(other))

    def on_split(self, card: list[str], verbs: list[str]) -> None:
        if len(verbs) == len(card):
            raise ValueError("Tick only the verbs that are to leave.")
        self.analysis.split(self._cluster(card), verbs or None)

    def on_lock(self, card: list[str]) -> None:
        self.analysis.lock(self._cluster(card))

    def on_unlock(self, card: list[str]) -> None:
        self.analysis.unlock(card[0])

    def _cluster(self, given: str | list[str]) -> int | str:
        """Find a card by all its verbs, or by a typed number, name or verb."""
        now = self.now
        if isinstance(given, list):
            members = now.clustering.members.items()
            for number in (number for number, verbs in members if set(verbs) == set(given)):
                return number
            raise ValueError("That card has just changed, so nothing was done. Look at it again.")
        typed = given.strip()
        if not typed:
            raise ValueError("Type the number or name of a card, or one of its verbs.")
        if typed.lstrip("#").isdecimal() and typed not in now.data.verbs:
            return now.clustering.number(int(typed.lstrip("#")))
        named = {n for name, n in now.named() if n and name.name.casefold() == typed.casefold()}
        return named.pop() if len(named) == 1 and typed not in now.data.verbs else now.verb(typed)
