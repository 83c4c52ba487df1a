"""``Analysis``: all that a script or a widget can do with a table of verbs."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from dataclasses import replace as replaced
from numbers import Integral
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from verbclust_lab.analysis import tables
from verbclust_lab.analysis.edits import conflicts, corrections, linking, merging, naming, senses
from verbclust_lab.analysis.edits.classes import VerbClass
from verbclust_lab.analysis.edits.edits import Edits, Link
from verbclust_lab.analysis.edits.spellings import Spellings
from verbclust_lab.analysis.evidence import suited
from verbclust_lab.analysis.exports import lexicon, script, spreadsheets
from verbclust_lab.analysis.lookup import Cluster, Lookup
from verbclust_lab.analysis.results.change import Change
from verbclust_lab.analysis.results.clustering import Card, Lens
from verbclust_lab.analysis.results.inspection import Inspection
from verbclust_lab.analysis.results.previous import Result
from verbclust_lab.analysis.results.proposals import named_classes, proposed
from verbclust_lab.analysis.results.snapshot import Snapshot
from verbclust_lab.analysis.storage import archive, saving
from verbclust_lab.analysis.storage.stored_work import Choices
from verbclust_lab.analysis.workspace import Workspace
from verbclust_lab.clustering.run import refuse_oversize
from verbclust_lab.clustering.settings import Settings
from verbclust_lab.constraints import Constraints, Pair
from verbclust_lab.dpmm.summaries.posterior import PROB_LINK, PROB_SINGLE, Posterior
from verbclust_lab.io.files.sources import File
from verbclust_lab.io.files.writer import write_output
from verbclust_lab.questions.classify import THRESHOLD
from verbclust_lab.recipes.answers import doubted_links
from verbclust_lab.uses.table import Uses
from verbclust_lab.verbdata import VerbData, as_verb_data, unknown
from verbclust_lab.wording import plural

Proposals: TypeAlias = pd.DataFrame | pd.Series | Mapping[str, str]  # each verb's class


class Analysis:
    """Verbs, settings, links and classes, and the clusters that follow from them.

    Sampling happens when a result is asked for, so a script is repeatable for a seed. After
    ``start``, or in a workbench, it happens in the background as soon as anything changes. Either
    way a result waits for the draws to be complete, unless the analysis is paused.

    Parameters
    ----------
    data
        A VerbData, or a DataFrame of verbs by features.
    constraints
        The links to begin with.
    tree
        A CIAULA tree to save with the analysis.
    prob_link, prob_single
        The thresholds of the consensus.
    **settings
        ``recipe``, ``granularity``, ``seed`` and the other settings of ``cluster``.

    Examples
    --------
    The example of each method begins from this ``analysis``.

    >>> verbs = ["stare", "gaze", "glance", "walk", "stroll", "run"]
    >>> counts = [[30, 1]] * 3 + [[1, 30]] * 3
    >>> data = vc.VerbData(counts, verbs=verbs, features=["PP(at)", "PP(to)"])
    >>> analysis = vc.Analysis(data, recipe="raw", alpha=0.1, chains=2, burn_in=10, lag=1)
    >>> analysis
    Analysis of your data: 6 verbs, recipe 'raw', 0 links
    """

    def __init__(
        self,
        data: VerbData | pd.DataFrame,
        *,
        constraints: Constraints | None = None,
        tree: Any = None,
        prob_link: float = PROB_LINK,
        prob_single: float = PROB_SINGLE,
        **settings: Any,
    ) -> None:
        source, edits = as_verb_data(data), Edits()
        if constraints is not None:
            edits = edits.adding(Spellings(source.verbs).links(constraints))
        lens = Lens.checked(prob_link, prob_single)
        self._workspace = Workspace(source, _revised(Settings(), settings), lens, edits)
        self._find = Lookup(self._workspace)
        self._asked_again: set[str] = set()
        self.tree = tree

    @property
    def source(self) -> VerbData:
        """The whole table."""
        return self._workspace.source

    @property
    def data(self) -> VerbData:
        """The selected verbs, which are the ones clustered."""
        return self._workspace.runner.job.data

    @property
    def settings(self) -> Settings:
        return self._workspace.runner.job.settings

    @property
    def constraints(self) -> Constraints:
        """The links in force: those whose verbs are both selected."""
        return self._workspace.runner.job.constraints

    @property
    def classes(self) -> tuple[VerbClass, ...]:
        """The user's classes, in the order made."""
        return self._workspace.edits.classes

    @property
    def prob_link(self) -> float:
        return self._workspace.readings.lens.prob_link

    @property
    def prob_single(self) -> float:
        return self._workspace.readings.lens.prob_single

    @property
    def tree(self) -> Any:
        """A CIAULA tree to save with the analysis, or None."""
        return self._workspace.tree

    @tree.setter
    def tree(self, tree: Any) -> None:
        self._workspace.tree = tree

    # The table and the settings

    def load(
        self, data: VerbData | pd.DataFrame, *, constraints: Constraints | None = None
    ) -> None:
        """Change to another table, which gets a copy of the work unless it has been here before.

        ``constraints`` replace its links.

        >>> analysis.must_link("stare", "gaze")
        >>> analysis.load(analysis.data.to_frame() * 2)
        >>> analysis.constraints.must
        (('stare', 'gaze'),)
        """
        source = as_verb_data(data)
        with self._workspace.changing() as here:
            there = self._workspace.tables.choices_on(source, here, carry=None)
            if constraints is not None:
                edits = there.history.edits.setting(Spellings(source.verbs).links(constraints))
                there = tables.amended(there, edits, "replace the links")
            self._workspace.turn(there)

    def turn_to(
        self,
        data: VerbData | pd.DataFrame,
        links: Constraints | None = None,
        *,
        carry: bool = False,
    ) -> None:
        """Change to a table and its own work, as the page does, and add any ``links`` to that.

        With ``carry``, a copy of the present work takes the place of its own. Settings that would
        leave the table no evidence go back to their defaults.

        >>> analysis.must_link("stare", "gaze")
        >>> analysis.turn_to(analysis.data.to_frame() * 2)
        >>> analysis.constraints.must
        ()
        """
        source = as_verb_data(data)
        with self._workspace.changing() as here:
            there = self._workspace.tables.choices_on(source, here, carry=bool(carry))
            if links is not None:
                edits = there.history.edits.adding(Spellings(source.verbs).links(links))
                there = tables.amended(there, edits, "add the uploaded links")
            self._workspace.turn(there._replace(settings=suited(source, here.settings)))

    def select(
        self, verbs: Iterable[str] | None = None, *, classes: Iterable[str] | None = None
    ) -> None:
        """Cluster only these verbs and gold classes of ``source``. With neither, cluster all.

        >>> analysis.select(["stare", "walk"])
        >>> analysis.data.verbs
        ['stare', 'walk']
        """
        with self._workspace.changing() as here:
            data = here.source
            if verbs is not None or classes is not None:
                rows = None if verbs is None else Spellings(data.verbs).rows(_listed(verbs))
                data = data.select(rows, classes=classes)
            self._workspace.turn(here._replace(data=data))

    def rows_by(self, by: str) -> None:
        """Cluster a row for each "sense" of the verbs, or for each "verb". It needs their uses.

        Links on a verb with several senses wait until the rows are verbs again.

        >>> analysis.rows_by("verb")
        """
        if by != (now := self.snapshot()).by:
            rows = tables.with_rows(by, Choices.of(now), now.history)
            with self._workspace.changing() as here:
                self._workspace.turn(here._replace(source=rows.source, data=rows.data))

    def configure(self, **settings: Any) -> None:
        """Change settings and sample afresh. A new recipe brings its own granularity.

        Give any of ``recipe``, ``chains``, ``burn_in``, ``draws``, ``lag``, ``seed``, ``alpha``,
        ``granularity``, ``alpha_prior``, ``split_merge`` and ``evidence``. The others stay.

        >>> analysis.configure(seed=2)
        """
        with self._workspace.changing() as here:
            if settings.get("recipe", here.settings.recipe) != here.settings.recipe:
                settings.setdefault("granularity", None)
            self._workspace.turn(here._replace(settings=_revised(here.settings, settings)))

    def set_thresholds(
        self, prob_link: float | None = None, prob_single: float | None = None
    ) -> None:
        """Read the same draws at other thresholds.

        >>> analysis.set_thresholds(0.8, 0.1)
        """
        given = {"prob_link": prob_link, "prob_single": prob_single}
        self._workspace.look(**{name: value for name, value in given.items() if value is not None})

    def show(self, view: str, n: int | None = None) -> None:
        """Make the clusters the "consensus" at the thresholds, or the "partition" of all verbs.

        The partition has ``n`` clusters, or as near as the links allow. With None the data decides.

        >>> analysis.show("partition", n=1)
        >>> analysis.clusters().nunique()
        1
        """
        self._workspace.look(view=view, n=n)

    # The sampler

    def start(self) -> None:
        """Sample in the background, now and after every change.

        >>> analysis.start()
        >>> analysis.wait()
        """
        with self._workspace.changing():
            self._workspace.live = True
            self._workspace.runner.resume()

    def pause(self) -> None:
        """Stop sampling until ``start``. Results then come from the draws so far.

        >>> analysis.pause()
        """
        with self._workspace.changing():
            self._workspace.runner.paused = True

    def reset(self) -> None:
        """Start the chains again from the seed. Links and classes stay.

        >>> analysis.reset()
        """
        self.configure()

    def extend(self) -> None:
        """Ask for as many draws again. Past the limit on draws, this changes nothing and raises.

        >>> analysis.extend()
        >>> analysis.posterior().labels.shape
        (2, 40, 6)
        """
        runner = self._workspace.runner
        with self._workspace.changing():
            job = replaced(runner.job, rounds=runner.job.rounds + 1)
            refuse_oversize(job.data, job.settings.chains * job.settings.draws * job.rounds)
            runner.submit(job)

    def advance(self, sweeps: int) -> None:
        """Run this many sweeps, and pause there if the draws are not yet complete.

        >>> analysis.advance(3)
        >>> analysis.posterior().provisional
        True
        """
        if not isinstance(sweeps, Integral) or sweeps < 0:
            raise ValueError(f"sweeps must be a whole number of at least 0; got {sweeps!r}.")
        self._workspace.runner.run_for(sweeps)
        self._workspace.notify()

    def wait(self) -> None:
        """Return when the draws are complete, or a pause has taken hold.

        >>> analysis.wait()
        """
        self._workspace.runner.wait()

    # Links

    def must_link(self, a: str, b: str) -> None:
        """Keep two verbs together. If only one has a class, the other joins it.

        >>> analysis.must_link("stare", "walk")
        """
        self._link(a, b, "must")

    def cannot_link(self, a: str, b: str) -> None:
        """Keep two verbs apart. A conflict raises a ValueError and changes nothing.

        >>> analysis.cannot_link("stare", "gaze")
        """
        self._link(a, b, "cannot")

    def answer(self, a: str, b: str, same: bool) -> None:
        """Link two verbs. An earlier answer on them is replaced or confirmed, and not asked again.

        >>> analysis.must_link("stare", "walk")
        >>> analysis.answer("stare", "walk", same=False)
        >>> analysis.constraints.cannot
        (('stare', 'walk'),)
        """
        link = Link(self._find.verb(a), self._find.verb(b), "must" if same else "cannot")
        self._workspace.enter(linking.answered, link)

    def add_links(self, constraints: Constraints) -> None:
        """Add all these links as one change, or none. Those outside the subset wait.

        >>> analysis.add_links(vc.Constraints(must=[("stare", "gaze")], cannot=[("gaze", "run")]))
        """
        self._workspace.enter(linking.added, Spellings(self.source.verbs).links(constraints))

    def set_links(self, constraints: Constraints) -> None:
        """Replace every link and lock.

        >>> analysis.set_links(vc.Constraints())
        """
        links = Spellings(self.source.verbs).links(constraints)
        self._workspace.enter(lambda edits: (edits.setting(links), "replace the links"))

    def remove_link(self, a: str, b: str) -> None:
        """Remove the link between two verbs.

        >>> analysis.must_link("stare", "walk")
        >>> analysis.remove_link("walk", "stare")
        """
        self._workspace.enter(linking.removed, a, b, self.source.verbs)

    def skip(self, a: str, b: str) -> None:
        """Never suggest this pair again.

        >>> analysis.skip(*analysis.suggestion())
        """
        self._workspace.enter(linking.skipped, self._find.verb(a), self._find.verb(b))

    # Classes

    def annotate(
        self,
        cluster: Cluster | Iterable[str],
        *,
        name: str | None = None,
        note: str | None = None,
        check: bool = True,
    ) -> None:
        """Make a class of a card or of a list of verbs, or change the name or note of one.

        Under another class's name, the verbs join that class. With ``check=False`` listed verbs
        need not be in the table.

        >>> analysis.annotate(["stare", "gaze"], name="looking")
        >>> analysis.annotate("looking", note="Takes at.")
        """
        self._workspace.enter(naming.annotated, self._find.listed(cluster, check), name, note)

    def grow(self, verbs: Iterable[str], belongs: bool | None = True) -> None:
        """Accept verbs for the class that is being grown, reject them, or with None take them back.

        ``vc.expand`` ranks the candidates, and ``annotate`` keeps the class.

        >>> analysis.grow(["stare", "gaze"])
        >>> analysis.grow("run", belongs=False)
        >>> analysis.classes[0].members, analysis.classes[0].rejected
        (('stare', 'gaze'), ('run',))
        """
        old = self._workspace.edits.growing or VerbClass(())
        rows = Spellings([*self.source.verbs, *old.members, *old.rejected]).rows(_listed(verbs))
        self._workspace.enter(naming.grown, rows, belongs)

    def start_growing(self, cluster: Cluster | None = None) -> None:
        """Let ``grow`` add to this card, or with none to a new class.

        >>> analysis.start_growing("stare")
        """
        card = None if cluster is None else self._find.card(cluster)
        self._workspace.enter(naming.growing_from, card)

    def classify(
        self,
        data: VerbData | pd.DataFrame | None = None,
        *,
        threshold: float = THRESHOLD,
        classes_of: VerbData | str | None = None,
    ) -> pd.DataFrame:
        """Give each row of ``data``, or of this table, one of the named classes or none.

        ``probability`` is that of the ``likeliest`` class. ``class`` is NA unless it reaches the
        ``threshold``. ``nearest`` is the most similar member, and ``shared`` lists features of
        both. With ``classes_of``, the classes are those of an earlier table of this analysis.

        >>> analysis.annotate(["stare", "gaze"], name="looking")
        >>> counts = [[25, 2], [2, 40]]
        >>> other = vc.VerbData(counts, verbs=["peer", "jog"], features=["PP(at)", "PP(to)"])
        >>> analysis.classify(other)["class"].fillna("none").tolist()
        ['looking', 'none']
        """
        now = self.snapshot()
        table = now.source if data is None else as_verb_data(data)
        return proposed(now, table, classes_of, threshold)

    def accept(self, proposals: Proposals, *, classes_of: VerbData | str | None = None) -> None:
        """Add verbs to their proposed classes, as one change. Give rows of ``classify``'s table.

        A class of the table ``classes_of`` is first copied to this one, with its members.

        >>> analysis.annotate(["stare", "gaze"], name="looking")
        >>> analysis.accept(analysis.classify())
        >>> analysis.classes[0].members
        ('stare', 'gaze', 'glance')
        """
        classes = named_classes(self.snapshot(), classes_of)
        self._workspace.enter(naming.decided, proposals, True, classes)

    def reject(self, proposals: Proposals, *, classes_of: VerbData | str | None = None) -> None:
        """Never propose these classes for these verbs again. It takes what ``accept`` takes.

        >>> analysis.annotate(["stare", "gaze"], name="looking")
        >>> analysis.reject({"glance": "looking"})
        >>> float(analysis.classify().loc["glance", "probability"])
        0.0
        """
        classes = named_classes(self.snapshot(), classes_of)
        self._workspace.enter(naming.decided, proposals, False, classes)

    def set_classes(self, classes: Iterable[VerbClass]) -> None:
        """Replace every class, as ``to_python`` does. Their verbs need not be in the table.

        >>> analysis.set_classes([vc.VerbClass(["stare", "gaze"], "looking", locked=True)])
        """
        self._workspace.enter(naming.replaced, classes)

    def move(self, verb: str, to: Cluster, *, of: Cluster | None = None) -> None:
        """Put a verb on another card. It leaves the card ``of``, or else every card that it is on.

        Like ``take_out``, ``merge`` and ``split``, it drops the links that say otherwise.

        >>> analysis.annotate(["stare", "gaze"], name="looking")
        >>> analysis.move("glance", to="looking")
        >>> analysis.classes[0].members
        ('stare', 'gaze', 'glance')
        """
        verb, draws = self._find.verb(verb), self._workspace.shown().draws
        to, card = self._find.meant(to), self._find.card(to, covered=False)
        left = [each for each in self._find.cards_of(verb, of) if each != card]
        self._workspace.enter(corrections.moved, draws, verb, left, card, to)

    def take_out(self, verb: str, *, of: Cluster | None = None) -> None:
        """Part a verb from the others on the card ``of``, or else on every card that it is on.

        >>> analysis.take_out("glance")
        """
        verb = self._find.member(verb)
        cards = self._find.cards_of(verb, of) or [self._find.card(verb)]
        self._workspace.enter(corrections.taken_out, verb, cards)

    def merge(self, one: Cluster, other: Cluster) -> None:
        """Keep all the verbs of two cards together. Two classes become one, with both names.

        >>> analysis.merge("stare", "walk")
        """
        self._workspace.enter(corrections.merged, self._find.card(one), self._find.card(other))

    def split(self, cluster: Cluster, verbs: Iterable[str] | None = None) -> None:
        """Make two cards of one. These verbs leave it, or those that the evidence sets apart.

        >>> analysis.split("stare", ["glance"])
        """
        card, draws = self._find.card(cluster), self._workspace.shown().draws
        chosen = None if verbs is None else list(map(self._find.verb, _listed(verbs)))
        self._workspace.enter(corrections.parted, draws, card, chosen)

    def lock(self, cluster: Cluster) -> None:
        """Finish a card: no verb leaves it, and none joins it.

        >>> analysis.lock("stare")
        >>> analysis.constraints.locked
        (('stare', 'gaze', 'glance'),)
        """
        self._workspace.enter(corrections.locked, self._find.card(cluster), self.data.verbs)

    def unlock(self, cluster: Cluster) -> None:
        """Let a locked class change again.

        >>> analysis.lock("stare")
        >>> analysis.unlock("stare")
        """
        if not (card := self._find.card(cluster)).locked:
            raise ValueError(f"The cluster {cluster!r} is not locked.")
        self._workspace.enter(corrections.unlocked, card)

    def set_numbers(self, numbers: Mapping[str, int]) -> None:
        """Give the card of each of these verbs this number, as ``to_python`` does.

        >>> analysis.set_numbers({"stare": 7})
        """
        self._workspace.renumber({self._find.verb(verb): n for verb, n in numbers.items()})

    # Senses

    def find_senses(self) -> Uses:
        """Return the table's uses with their senses, as corrected so far.

        >>> uses = vc.load_uses("levin17").select(verb=["run", "walk"])
        >>> "sense" in vc.Analysis(uses.verbs()).find_senses().to_frame()
        True
        """
        uses = senses.corrected(self.source, self._workspace.edits.senses)
        self._workspace.notify()
        return uses

    def correct_sense(self, correction: Sequence[Any]) -> None:
        """Make one of the corrections that ``Uses.senses`` takes, such as ["merge", a, b].

        Links and classes on a sense that goes pass to the one that takes most of its uses.

        >>> analysis = vc.Analysis(vc.load_uses("levin17").select(verb=["run", "walk"]).verbs())
        >>> sense = analysis.find_senses().to_frame()["sense"].iloc[0]
        >>> analysis.correct_sense(["rename", sense, "on foot"])
        """
        made = self._workspace.edits.senses
        self._workspace.enter(senses.correcting(self.source, made, correction))

    def teach_senses(self, labels: Any) -> None:
        """Label lines from a table or file with the columns use and sense, as one change.

        The other lines of their verbs follow as guesses.

        >>> analysis = vc.Analysis(vc.load_uses("levin17").select("stare").verbs())
        >>> analysis.teach_senses({analysis.source.uses.ids[0]: "look"})
        """
        self.correct_sense(self.find_senses().senses(labels=labels).corrections[-1])

    # Undoing, and other work

    def undo(self) -> None:
        """Take back the last change of links, classes, senses or skipped pairs.

        >>> analysis.lock("stare")
        >>> analysis.undo()
        """
        with self._workspace.changing() as here:
            self._workspace.follow(here.history.moved(-1))

    def redo(self) -> None:
        """Make again the change that was last taken back.

        >>> analysis.lock("stare")
        >>> analysis.undo()
        >>> analysis.redo()
        """
        with self._workspace.changing() as here:
            self._workspace.follow(here.history.moved(1))

    def copy_work(self, table: VerbData | str) -> str:
        """Add the work on another table of this analysis, given as itself or by name, and say so.

        >>> analysis.must_link("stare", "gaze")
        >>> analysis.turn_to(vc.VerbData(analysis.data.to_frame() * 2, name="doubled"))
        >>> analysis.copy_work("your data")
        'Copied the work on your data.'
        """
        work = self.snapshot().work_on(table)
        with self._workspace.changing():
            edits, left = merging.merged(self._workspace.edits, work.history.edits)
            self._workspace.step(edits, f"copy the work on {work.table}")
        return f"Copied the work on {work.table}.{merging.left_out_sentence(left)}"

    def merge_from(
        self, other: Analysis | archive.Saved, *, take: pd.DataFrame | None = None
    ) -> pd.DataFrame:
        """Add all of another analysis's links, classes and senses that fit, as one step.

        It returns a row for each conflict, in which this analysis has had its way. Pass some of
        those rows as ``take`` to decide them the other way.

        >>> other = vc.Analysis(analysis.data)
        >>> other.add_links(vc.Constraints(must=[("walk", "run")], cannot=[("stare", "gaze")]))
        >>> analysis.must_link("stare", "gaze")
        >>> conflicts = analysis.merge_from(other)
        >>> conflicts["theirs"].tolist()
        ['stare ≠ gaze']
        >>> analysis.merge_from(other, take=conflicts).empty
        True
        """
        theirs, label = _work_of(other), "merge other work" if take is None else "take theirs"
        with self._workspace.changing():
            edits, left = conflicts.joined(*_work_of(self), *theirs, take)
            self._workspace.step(edits, label)
        return left

    def conflicts_with(self, other: Analysis | archive.Saved) -> pd.DataFrame:
        """Return what ``merge_from`` would leave, and change nothing.

        >>> analysis.conflicts_with(analysis.to_bytes()).empty
        True
        """
        return conflicts.joined(*_work_of(self), *_work_of(other), None)[1]

    # Results

    def snapshot(self, *, wait: bool = False) -> Snapshot:
        """Return the whole state, at once or when the draws are complete. Panels read this.

        >>> analysis.snapshot(wait=True).status["state"]
        'done'
        """
        return self._workspace.finished() if wait else self._workspace.now()

    def watch(self, listener: Callable[[], None], *, first: bool = False) -> None:
        """Call back after every change, on any thread, and sample as soon as anything changes.

        >>> analysis.watch(listener := lambda: None)
        >>> analysis.unwatch(listener)
        """
        self._workspace.watch(listener, first=first)

    def unwatch(self, listener: Callable[[], None]) -> None:
        """Stop calling back. With no listener left, sampling waits until a result is asked for."""
        self._workspace.unwatch(listener)

    def give_way(self) -> None:
        """Let the sampler leave a core to the browser for the next moment."""
        self._workspace.runner.give_way()

    def posterior(self) -> Posterior:
        """Return the draws under the present links. Its own methods number clusters by size.

        >>> analysis.posterior().labels.shape
        (2, 20, 6)
        """
        return self.snapshot(wait=True).clustering.draws.posterior

    def clusters(self) -> pd.Series:
        """Return the card of each covered verb, numbered as on the page and in exports.

        >>> analysis.clusters().tolist()
        [1, 1, 1, 2, 2, 2]
        """
        return self.snapshot(wait=True).clustering.to_series()

    def cards(self) -> list[Card]:
        """Return each class and cluster, with its verbs, name and distinctive features.

        >>> analysis.cards()[0].features[0].name
        'PP(at)'
        """
        return self.snapshot(wait=True).clustering.cards()

    def named(self) -> pd.DataFrame:
        """Return every class that has a name or a note: its verbs, card and lock.

        >>> analysis.annotate("stare", name="looking")
        >>> analysis.named()
              name note                  verbs  cluster  locked
        0  looking       [stare, gaze, glance]        1   False
        """
        return self.snapshot().names_frame()

    def to_frame(self) -> pd.DataFrame:
        """Return a row for every verb: its cluster, status, name, note, label and gold class.

        ``partition`` is its cluster in the best single partition, and ``sure`` its mean link
        probability with the other verbs there. ``bridges`` appears when a cluster breaks
        cannot-links, and ``provisional`` when sampling is paused in burn-in.

        >>> analysis.to_frame().loc[0, ["verb", "status"]].tolist()
        ['stare', 'cluster']
        """
        return self.snapshot(wait=True).to_frame()

    def class_table(self) -> pd.DataFrame:
        """Return a row for each card, for a table in a paper.

        ``label`` is its name, or else its typical verbs and what sets it apart. ``verbs`` has the
        most typical first, and ``sureness`` their mean link probabilities with the rest.
        ``frames`` are the telling ones with their shares, and ``gold`` the nearest gold class.

        >>> analysis.class_table().loc[0, "frames"]
        [('PP(at)', 0.968)]
        """
        return self.snapshot(wait=True).class_table()

    def scores(self) -> pd.Series:
        """Score what ``clusters`` returns. ``verbs`` says how many of those have a gold class.

        The consensus covers only the surest verbs, so it scores higher than the partition.

        >>> analysis.load(vc.read_verbs(analysis.data, gold={"gaze": "look", "run": "move"}))
        >>> analysis.scores()[["ami", "verbs"]].tolist()
        [1.0, 2.0]
        """
        return self.snapshot(wait=True).clustering.scores()

    def mean_scores(self) -> pd.Series:
        """Return the paper's figures: each measure's mean over the draws, for all the verbs.

        >>> round(analysis.mean_scores()["clusters"])
        2
        """
        return self.snapshot(wait=True).clustering.draws.mean_scores()

    def inspect(self, verb: str) -> Inspection:
        """Return the evidence on one verb. Where rows are senses, a verb means its commonest.

        >>> analysis.inspect("gaze").cluster
        1
        """
        return Inspection.of(self.snapshot().row(verb), self.snapshot(wait=True).clustering)

    def suggestion(self) -> Pair | None:
        """Return the pair most worth asking about that has not been skipped, if any.

        Now and then it is a doubtful link. Linking that pair then replaces the earlier answer.

        >>> analysis.must_link(*analysis.suggestion())
        """
        now = self.snapshot(wait=True)
        if link := now.second_look():
            self._asked_again = {link.a, link.b}
            return link.a, link.b
        return now.clustering.draws.suggestion(now.edits.skipped)

    def last_change(self) -> Change | None:
        """Return what the last change of links moved, or None if no clusters had settled before.

        >>> analysis.take_out("glance")
        >>> analysis.last_change().moved.index.tolist()
        ['glance']
        """
        now = self.snapshot(wait=True)
        return Change.between(now.before, now.clustering) if now.before else None

    def previous_result(self) -> Result | None:
        """Return the last finished result before the settings or the data changed, if any.

        It has ``clusters`` (verb to label) and ``scores`` in the present view, and ``about``.

        >>> analysis.wait()
        >>> analysis.select(["stare", "walk"])
        >>> len(analysis.previous_result().clusters)
        6
        """
        now = self.snapshot()
        return now.previous()[now.lens.view] if now.previous else None

    def doubtful_links(self) -> pd.DataFrame:
        """Return the links in force, those that the evidence supports least first.

        ``support`` runs from 0 to 1. A link under 0.1 deserves a second look.

        >>> analysis.add_links(vc.Constraints(must=[("stare", "gaze"), ("glance", "walk")]))
        >>> analysis.doubtful_links()["verb1"].tolist()
        ['glance', 'stare']
        """
        now = self.snapshot()
        return doubted_links(now.data, now.settings.evidence, now.constraints)

    # Files

    def save(self, path: str | Path, *, replace: bool | None = None) -> Path:
        """Write the data, settings, edits, draws and tree to one file, atomically.

        A file that this analysis opened or saved is not replaced if it has changed since, or if
        the analysis has gone on to other data. Any other analysis is first copied, unless this
        one holds all its work, as when a script is run again. ``replace=True`` replaces any
        analysis, and ``replace=False`` only this one's own file.

        >>> analysis.save("study.vclab").name
        'study.vclab'
        """
        target = self._workspace.files.save(path, self.to_bytes(), self.source, replace)
        self._workspace.notify()
        return target

    def to_bytes(self) -> bytes:
        """Return what ``save`` would write. A run that is under way is stored as under way.

        >>> len(vc.Analysis.open(analysis.to_bytes()).data)
        6
        """
        if not self._workspace.live:
            # What was entered can be saved even if the sampler has failed.
            with suppress(Exception):
                self.wait()
        return self._workspace.to_bytes()

    @staticmethod
    def open(path: archive.Saved, *, quiet: bool = False) -> Analysis:
        """Read what ``save`` wrote. It has the same clusters, and can go on sampling.

        It warns if the uses of its corpus are not found, unless it is ``quiet``.

        >>> vc.Analysis.open(analysis.save("study.vclab")).clusters().tolist()
        [1, 1, 1, 2, 2, 2]
        """
        file = archive.read_file(path)
        saved = saving.from_file(file)
        place = Path(path).expanduser() if isinstance(path, str | os.PathLike) else None
        saved = saved._replace(choices=saved.choices.rejoined(place and place.parent))
        analysis = Analysis(saved.choices.source, tree=saved.tree)
        analysis._workspace.resume(saved)
        if place is not None:
            analysis._workspace.files.note(place, file.content, analysis.source)
        if not quiet and (lost := analysis.snapshot().lost_uses):
            warnings.warn(lost, stacklevel=2)
        return analysis

    def export(
        self, path: str | Path, *, what: str = "clusters", replace: bool | None = None
    ) -> Path:
        """Write the "clusters", "links", "names" or "classes" as .csv, or all as .xlsx.

        "classes" is ``class_table()``, which a name that ends in .tex or .docx also gives.

        >>> analysis.export("clusters.csv").name
        'clusters.csv'
        """
        typed_only = what in ("links", "names") and Path(path).suffix.lower() == ".csv"
        now = self.snapshot(wait=not typed_only)
        content = spreadsheets.export_bytes(now, Path(path).suffix, what=what)
        return write_output(path, content, "an export of an analysis", replace=replace)

    def export_lexicon(self, path: str | Path, *, replace: bool | None = None) -> Path:
        """Write the named classes with their frames and lines, or a dictionary of every verb.

        The classes go to .xlsx or .xml, or as VerbNet to .zip or to a name such as "mine-1.xml".
        The dictionary, by lemma and then sense, goes to .json or as TEI Lex-0 to .tei.xml.

        >>> analysis.annotate(["stare", "gaze"], name="looking")
        >>> vc.read_gold(analysis.export_lexicon("lexicon.xml"))["gaze"]
        ('looking',)
        """
        content = lexicon.export_bytes(self.snapshot(), lexicon.kind_of(path))
        return write_output(path, content, "a lexicon", replace=replace)

    def report(self, path: str | Path, *, lines: int = 3, replace: bool | None = None) -> Path:
        """Write one HTML page that opens offline, with so many typical lines of each cluster.

        >>> analysis.report("study.html").name
        'study.html'
        """
        # The package's one upward import. The report is made of charts, which read a snapshot;
        # importing it here keeps Altair unloaded until a report is asked for.
        from verbclust_lab.charts.report import report_html

        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise ValueError(f"Cannot write a report to {path}: end its name in .html.")
        content = report_html(self.snapshot(wait=True), lines)
        return write_output(path, content, "a report", replace=replace)

    def to_python(self) -> str:
        """Return code that repeats this analysis.

        >>> analysis.to_python().splitlines()[0]
        'import verbclust_lab as vc'
        """
        return script.to_python(self.snapshot(wait=True))

    def __repr__(self) -> str:
        unsettled = (draws := self.snapshot().draws) and draws.posterior.provisional
        return (
            f"Analysis of {self.data.name}: {len(self.data):,} verbs, "
            f"recipe {self.settings.recipe!r}, {plural(len(self.constraints), 'link')}"
            f"{', provisional: still in burn-in' if unsettled else ''}"
        )

    def _link(self, a: str, b: str, kind: str) -> None:
        pair = self._find.verb(a), self._find.verb(b)
        if {*pair} == self._asked_again:
            self._asked_again = set()
            return self.answer(*pair, same=kind == "must")
        self.add_links(Constraints(**{kind: [pair]}))


def _work_of(other: Analysis | archive.Saved) -> tuple[VerbData, Edits]:
    if isinstance(other, str | os.PathLike | bytes | File):
        other = Analysis.open(other, quiet=True)
    if not isinstance(other, Analysis):
        raise ValueError(f"Give an Analysis, or the file that it was saved in; got {other!r:.60}.")
    now = other.snapshot()
    return now.source, now.edits


def _listed(verbs: Iterable[str]) -> Iterable[str]:
    return [verbs] if isinstance(verbs, str) else verbs


def _revised(settings: Settings, changes: dict[str, Any]) -> Settings:
    known = [field.name for field in fields(Settings)]
    for name in changes.keys() - known:
        raise unknown("setting", name, known)
    return replaced(settings, **changes)
