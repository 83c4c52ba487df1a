"""Correcting a class directly: moving a verb, merging, splitting and locking."""

from verbclust_lab.widgets.workbench.screen import Panel

# A class is given by its number. Any other card is given by its verbs, since its number may pass
# to another meanwhile. Text is what the user typed: a number, a name or a verb.
Given = int | list[str] | str


class Corrections(Panel):
    def on_move(self, verb: str, to: Given, of: Given | None = None) -> None:
        self.analysis.move(verb, to=self._cluster(to), of=self._cluster(of) if of else None)

    def on_take_out(self, verb: str, of: Given | None = None) -> None:
        self.analysis.take_out(verb, of=self._cluster(of) if of else None)

    def on_merge(self, card: Given, other: str) -> None:
        self.analysis.merge(self._cluster(card), self._cluster(other))

    def on_split(self, card: Given, verbs: list[str]) -> None:
        self.analysis.split(self._cluster(card), verbs or None)

    def on_lock(self, card: Given) -> None:
        self.analysis.lock(self._cluster(card))

    def on_unlock(self, card: Given) -> None:
        self.analysis.unlock(self._cluster(card))

    def on_grow(self, card: Given) -> None:
        self.analysis.start_growing(self._cluster(card))

    def _cluster(self, given: Given) -> int | str:
        now = self.now
        if isinstance(given, int):
            return now.edits.numbered(given).number
        if isinstance(given, list):
            members = now.clustering.members.items()
            for number in (number for number, verbs in members if set(verbs) == set(given)):
                return number
            raise ValueError("That card has just changed, so nothing was done. Look at it again.")
        if not (typed := given.strip()):
            raise ValueError("Type the number or name of a card, or one of its verbs.")
        numeric = typed.lstrip("#").isdecimal() and typed not in now.data.verbs
        return int(typed.lstrip("#")) if numeric and not now.edits.named(typed) else typed
