"""The changes that a user enters. Each is one step of the one undo stack."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral, Real

from verbclust_lab.analysis.edits import corrections, names, senses
from verbclust_lab.analysis.edits.edits import Correction, Edits, Name, as_links
from verbclust_lab.analysis.edits.spellings import Spellings
from verbclust_lab.analysis.results.clustering import Clustering
from verbclust_lab.analysis.sitting import Sitting
from verbclust_lab.constraints import Constraints
from verbclust_lab.io.tables.table import clean
from verbclust_lab.uses.succession import successors
from verbclust_lab.uses.table import Uses
from verbclust_lab.wording import plural

Cluster = int | str  # a cluster's number, or one of its verbs


class Editing(Sitting):
    def must_link(self, a: str, b: str) -> None:
        """Keep two verbs together. A conflict raises a ValueError and changes nothing."""
        self.add_links(Constraints(must=[(self._verb(a), self._verb(b))]))

    def cannot_link(self, a: str, b: str) -> None:
        """Keep two verbs apart. A conflict raises a ValueError and changes nothing."""
        self.add_links(Constraints(cannot=[(self._verb(a), self._verb(b))]))

    def add_links(self, constraints: Constraints) -> None:
        """Add all these links as one change, or none. Those outside the subset wait."""
        with self._editing():
            links = Spellings(self.source.verbs).links(constraints)
            listed = as_links(links)
            what = listed[0] if len(listed) == 1 else plural(len(links), "link")
            self._enter(self._edits.adding(links), f"add {what}")

    def set_links(self, constraints: Constraints) -> None:
        """Replace every link and lock."""
        with self._editing():
            links = Spellings(self.source.verbs).links(constraints)
            self._enter(self._edits.relinked(as_links(links), links.locked), "replace the links")

    def remove_link(self, a: str, b: str) -> None:
        with self._editing():
            links = self._edits.links
            linked = Spellings({*self.source.verbs, *(verb for link in links for verb in link[:2])})
            pair = {linked.verb(a), linked.verb(b)}
            gone = [link for link in links if {link.a, link.b} == pair]
            if not gone:
                raise ValueError(f"There is no link between {a!r} and {b!r}.")
            kept = (link for link in links if link not in gone)
            self._enter(self._edits.relinked(kept), f"remove {gone[0]}")

    def skip(self, a: str, b: str) -> None:
        """Never suggest this pair again."""
        with self._editing():
            first, second = sorted(map(self._verb, (a, b)))
            skipped = tuple(dict.fromkeys([*self._edits.skipped, (first, second)]))
            self._enter(replace(self._edits, skipped=skipped), f"skip {first} and {second}")

    def move(self, verb: str, to: Cluster) -> None:
        """Put a verb in another verb's cluster, or in the one with this number.

        Like ``take_out``, ``merge`` and ``split``, it drops the links that say otherwise.
        """
        verb, to = self._verb(verb), self._verb(to) if isinstance(to, str) else to
        shown = self._shown()
        with self._editing():
            self._correct(*corrections.moved(self._edits, shown, verb, to))

    def take_out(self, verb: str) -> None:
        """Keep a verb apart from all the others of its cluster."""
        verb, shown = self._verb(verb), self._shown()
        with self._editing():
            self._correct(*corrections.taken_out(self._edits, shown, verb))

    def merge(self, one: Cluster, other: Cluster) -> None:
        """Keep all the verbs of two clusters together."""
        shown = self._shown()
        numbers = self._number(shown, one), self._number(shown, other)
        with self._editing():
            self._correct(*corrections.merged(self._edits, shown, *numbers))

    def split(self, cluster: Cluster, verbs: Iterable[str] | None = None) -> None:
        """Make two clusters of one: these verbs and the rest, or as the evidence divides it."""
        shown = self._shown()
        number, chosen = self._number(shown, cluster), None if verbs is None else self._verbs(verbs)
        with self._editing():
            self._correct(*corrections.parted(self._edits, shown, number, chosen))

    def lock(self, cluster: Cluster) -> None:
        """Finish a cluster: no verb leaves it, and none joins it."""
        shown = self._shown()
        number = self._number(shown, cluster)
        with self._editing():
            verbs, edits = shown.members[number], self._edits
            if not any(set(verbs) <= set(members) for members in edits.locked):
                whole = corrections.bound(edits, verbs).difference(self.data.verbs)
                lock = Constraints(locked=[[*verbs, *sorted(whole)]])
                self._enter(edits.adding(lock), f"lock cluster {number}")

    def unlock(self, cluster: Cluster) -> None:
        if isinstance(cluster, str):
            locked = [verb for members in self._edits.locked for verb in members]
            verbs = {Spellings([*self.source.verbs, *locked]).verb(cluster)}
        else:
            shown = self._shown()
            verbs = set(shown.members[shown.number(cluster)])
        with self._editing():
            edits = self._edits
            kept = [members for members in edits.locked if verbs.isdisjoint(members)]
            if len(kept) == len(edits.locked):
                raise ValueError(f"The cluster {cluster!r} is not locked.")
            self._enter(edits.relinked(edits.links, kept), f"unlock the class of {min(verbs)}")

    def annotate(
        self,
        cluster: Cluster | Iterable[str],
        *,
        name: str | None = None,
        note: str | None = None,
        check: bool = True,
    ) -> None:
        """Name the verbs of a cluster, given by its number or one of its verbs, or a list of verbs.

        The name stays with those verbs. With ``check=False`` they need not be in the table.
        """
        if isinstance(cluster, str | Real):
            shown = self._shown()
            number = self._number(shown, cluster)
            verbs, borrowed = shown.members[number], shown.borrowed.get(number, ())
            # On a card with several names, a verb picks out the one that was given to it.
            own = self._verb(cluster) if isinstance(cluster, str) else None
            borrowed = tuple(sorted(borrowed, key=lambda held: own not in held.verbs))
        elif isinstance(cluster, Iterable) and (listed := list(map(str, cluster))):
            match = Spellings(self.source.verbs if check else listed).verb
            verbs, borrowed = tuple(dict.fromkeys(map(match, listed))), ()
        else:
            raise ValueError(f"There is no cluster {cluster!r}: give a number, a verb or verbs.")
        with self._editing():
            self._write(names.to_edit(self._edits, verbs, borrowed, bool(name)), name, note)

    def find_senses(self) -> Uses:
        """Return the table's uses with their senses, as corrected so far."""
        uses = senses.corrected(self.source, self._edits.senses)
        self._notify()
        return uses

    def correct_sense(self, correction: Sequence[str | int]) -> None:
        """Make one of the corrections that ``Uses.senses`` takes, such as ["merge", a, b].

        Links and names on a sense that goes pass to the one that takes most of its uses.
        """
        parts = [int(part) if isinstance(part, Integral) else str(part) for part in correction]
        before = senses.corrected(self.source, self._edits.senses)
        after = before.senses(corrections=[parts])
        with self._editing():
            heirs = successors(before, after)
            # A verb that has just been split is still a verb, and keeps what was entered on it.
            if senses.row_kind(self.source) == "verb":
                heirs = {old: heir for old, heir in heirs.items() if old not in self.source.verbs}
            edits = senses.relabelled(self._edits, heirs)
            edits = replace(edits, senses=(*edits.senses, tuple(parts)))
            senses.remember(self.source, edits.senses, after)
            self._enter(edits, f"{parts[0]} {'a line' if parts[0] == 'move' else parts[1]}")

    def undo(self) -> None:
        """Take back the last change of links, names, locks, senses or skipped pairs."""
        with self._editing():
            self._follow(self._shelf.present.history.moved(-1))

    def redo(self) -> None:
        with self._editing():
            self._follow(self._shelf.present.history.moved(1))

    def _rename(self, id: int, name: str | None = None, note: str | None = None) -> None:
        """Change the text of one name, and not its verbs. With no text left, it goes."""
        with self._editing():
            old = next((held for held in self._edits.names if held.id == id), None)
            if old is None:
                raise ValueError("That name has been removed. Name the card again.")
            self._write(old, name, note)

    def _grow(self, seeds: Iterable[str], rejected: Iterable[str] = ()) -> None:
        """Record the class that is being grown: its verbs so far, and those refused for it."""
        with self._editing():
            old, new = self._edits, replace(self._edits, seeds=(*seeds,), rejected=(*rejected,))
            accepted, refused = {*new.seeds} - {*old.seeds}, {*new.rejected} - {*old.rejected}
            label = "change the seeds"
            if len(accepted) + len(refused) == 1:
                label = f"accept {accepted.pop()}" if accepted else f"reject {refused.pop()}"
            self._enter(new, label)

    def _keep_grown(self, name: str) -> None:
        """Name the present seeds. A class of that name which shares a verb with them has grown."""
        with self._editing():
            edits, seeds = self._edits, self._edits.seeds
            if not (seeds and clean(name)):
                raise ValueError("A class needs some verbs and a name.")
            same = (n for n in edits.names if n.name == clean(name) and {*n.verbs} & {*seeds})
            self._write(next(same, edits.blank_name(seeds))._replace(verbs=seeds), name, None)

    def _bring(self, key: str) -> str:
        """Copy here the work that waits with another table, and say how that went."""
        with self._editing():
            work = self._shelf.find(key)
            edits, left_out = self._edits.joined(work.history.edits)
            self._enter(edits, f"bring the work on {work.table}")
        return f"Brought the work on {work.table}.{left_out_sentence(left_out)}"

    @property
    def _edits(self) -> Edits:
        return self._shelf.present.history.edits

    def _enter(self, edits: Edits, label: str) -> None:
        self._follow(self._shelf.present.history.entering(edits, label))

    def _correct(self, edits: Edits, correction: Correction) -> None:
        self._enter(edits, correction.text)

    def _write(self, old: Name, name: str | None, note: str | None) -> None:
        title = old.name if name is None else clean(name)
        new = old._replace(name=title, note=old.note if note is None else clean(note))
        label = f"name “{title}”" if title else "remove a name"
        self._enter(self._edits.naming(new), "write a note" if name is None else label)

    def _shown(self) -> Clustering:
        """Return the clusters on the page, or with no page the finished ones."""
        now = self._now()
        return now.current if self._listeners and now.current else self._finished().clustering

    def _verb(self, typed: str) -> str:
        return self._now().verb(typed)

    def _verbs(self, typed: Iterable[str]) -> list[str]:
        spellings = Spellings(self.source.verbs, self.data.verbs)
        return list(map(spellings.verb, [typed] if isinstance(typed, str) else typed))

    def _number(self, shown: Clustering, cluster: Cluster) -> int:
        return shown.number(self._verb(cluster) if isinstance(cluster, str) else cluster)


def left_out_sentence(links: Sequence[str]) -> str:
    more = f" and {len(links) - 10:,} more" if len(links) > 10 else ""
    listed = "; ".join(links[:10]) + more
    return f" Left out, for contradicting the links here: {listed}." if links else ""
