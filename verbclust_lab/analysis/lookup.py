"""Finding the verb or the card that a call means: by a number, a verb or a name."""

from collections.abc import Iterable
from numbers import Real

from verbclust_lab.analysis.edits.classes import VerbClass, by_precedence
from verbclust_lab.analysis.edits.spellings import Spellings
from verbclust_lab.analysis.workspace import Workspace

Cluster = int | str  # a card's number, one of its verbs, or its name


class Lookup:
    """Gives every card as a class. Only a cluster that is no class yet has to wait for draws."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace

    def verb(self, typed: str) -> str:
        """Find a selected verb."""
        return self._workspace.now().verb(typed)

    def member(self, typed: str) -> str:
        """Find a selected verb, or one that a class holds."""
        held = any(typed in each.members for each in self._workspace.edits.classes)
        return typed if held else self.verb(typed)

    def meant(self, cluster: Cluster) -> Cluster:
        """Put a card as its number, or as a verb in the table's spelling. A verb beats a name."""
        if not isinstance(cluster, str):
            return cluster
        try:
            return self.member(cluster)
        except ValueError:
            typed, classes = cluster.strip().casefold(), self._workspace.edits.classes
            if named := [each for each in classes if typed and each.name.casefold() == typed]:
                return max(named, key=lambda each: each.name == cluster).number
            raise

    def card(self, cluster: Cluster, *, covered: bool = True) -> VerbClass:
        """Find a card. Unless it must be ``covered``, a verb that is on none makes one alone."""
        cluster = self.meant(cluster)
        if not isinstance(cluster, str):
            own = (each for each in self._workspace.edits.classes if each.number == cluster)
            return next(own, None) or self._workspace.shown().card(cluster)
        if not (cards := self.cards_of(cluster)) and covered:
            raise ValueError(f"{cluster!r} is in no cluster at these thresholds.")
        return cards[0] if cards else VerbClass((cluster,))

    def listed(self, cluster: Cluster | Iterable[str], check: bool) -> VerbClass:
        """Find a card, or the class of a list of verbs. To ``check``, they must be in the table."""
        if isinstance(cluster, str | Real):
            return self.card(cluster)
        if not isinstance(cluster, Iterable) or not (typed := list(map(str, cluster))):
            raise ValueError(f"There is no cluster {cluster!r}: give a number, a verb or verbs.")
        match = Spellings(self._workspace.source.verbs if check else typed).verb
        verbs = tuple(dict.fromkeys(map(match, typed)))
        return self._workspace.edits.of_exactly(verbs) or VerbClass(verbs)

    def cards_of(self, verb: str, only: Cluster | None = None) -> list[VerbClass]:
        """List a verb's cards: kept classes, then the one being grown, then its cluster."""
        if only is not None:
            if verb not in (card := self.card(only)).members:
                raise ValueError(f"{verb!r} is not in cluster {card.number}.")
            return [card]
        holding = [each for each in self._workspace.edits.classes if verb in each.members]
        kept, drafts = by_precedence(holding), [each for each in holding if not each.kept]
        if kept:
            return kept + drafts
        shown = self._workspace.shown()
        return drafts + [shown.card(number) for number in [shown.numbers().get(verb)] if number]
