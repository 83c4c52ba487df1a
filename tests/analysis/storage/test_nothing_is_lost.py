"""Random sittings, beside a plain record of what was entered on each table."""

import os
import tempfile
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import verbclust_lab as vc
from tests.analysis.tiny import analysis, table
from verbclust_lab.analysis.storage.autosave import Autosave

TABLES = {
    "whole": vc.VerbData(table(), name="whole"),
    "part": vc.VerbData(table()[3:10] + 1, name="part"),
}
QUICK = {"chains": 1, "burn_in": 2, "draws": 3, "lag": 1}
picks = st.integers(0, 100)
texts = st.text("ab =\r\"'+é<", min_size=1).map(lambda text: f"n{text}.")


def pick(items, at):
    return items[at % len(items)]


class Sittings(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.home = tempfile.TemporaryDirectory()
        self.environment = patch.dict(os.environ, VERBCLUST_AUTOSAVE=self.home.name)
        self.environment.start()
        # By table: each state of the entries so far, and those that were undone.
        self.done = {name: [frozenset()] for name in TABLES}
        self.undone = {name: [] for name in TABLES}
        self.autosave = None
        self.take(analysis(TABLES["whole"], **QUICK))

    def take(self, sitting):
        if self.autosave:
            self.autosave.close()
        self.sitting, self.autosave = sitting, Autosave.of(sitting)

    def teardown(self):
        self.autosave.close()
        self.environment.stop()
        self.home.cleanup()

    @property
    def here(self):
        return self.sitting.source.name

    @property
    def entries(self):
        return self.done[self.here][-1]

    def enter(self, entry, without=lambda entry: False):
        entries = frozenset({entry, *(old for old in self.entries if not without(old))})
        if entries != self.entries:
            self.done[self.here].append(entries)
            self.undone[self.here] = []

    @rule(a=picks, b=picks, kind=st.sampled_from(["must", "cannot", "skip"]))
    def link(self, a, b, kind):
        pair = pick(self.sitting.data.verbs, a), pick(self.sitting.data.verbs, b)
        # What a must-link does to a class is in test_classes.py.
        if pair[0] != pair[1] and not (kind == "must" and self.sitting.classes):
            try:
                getattr(self.sitting, kind if kind == "skip" else f"{kind}_link")(*pair)
            except ValueError as conflict:
                assert "contradicts" in str(conflict)
            else:
                self.enter((kind, frozenset(pair)))

    @rule(at=picks, name=texts, note=texts)
    def name(self, at, name, note):
        rows = self.sitting.source.verbs
        verbs, name = rows[at % len(rows) :][:3], f"{name}{at % len(rows)}"
        self.sitting.annotate(verbs, name=name, note=note)
        key = "name", frozenset(verbs)
        self.enter((*key, name, note), without=lambda old: old[:2] == key)

    @precondition(lambda self: len(self.done[self.here]) > 1)
    @rule()
    def undo(self):
        self.sitting.undo()
        self.undone[self.here].append(self.done[self.here].pop())

    @precondition(lambda self: self.undone[self.here])
    @rule()
    def redo(self):
        self.sitting.redo()
        self.done[self.here].append(self.undone[self.here].pop())

    @rule(name=st.sampled_from(list(TABLES)), step=st.integers(1, 3))
    def change_data(self, name, step):
        self.sitting.turn_to(TABLES[name])
        self.sitting.select(TABLES[name].verbs[::step])

    @rule(seed=picks, prob_link=st.sampled_from([0, 0.5, 1]))
    def change_settings(self, seed, prob_link):
        self.sitting.configure(seed=seed)
        self.sitting.set_thresholds(prob_link)

    @rule(wait=st.booleans())
    def save_and_reopen(self, wait):
        before = self.sitting.to_frame() if wait else None
        path = self.sitting.save(Path(self.home.name, "study.vclab"), replace=True)
        self.take(vc.Analysis.open(path))
        assert not self.sitting.posterior().provisional
        if wait:
            pd.testing.assert_frame_equal(self.sitting.to_frame(), before)

    @precondition(lambda self: self.entries)
    @rule()
    def crash_and_restore(self):
        old, here = self.sitting, self.here
        self.take(analysis(table()[:2], **QUICK))
        newest = next(offer for offer in self.autosave.earlier() if offer.table == here)
        self.autosave.restore(newest.id)
        for name in ("settings", "prob_link", "constraints"):
            assert getattr(self.sitting, name) == getattr(old, name)
        (other,) = TABLES.keys() - {here}
        self.done[other], self.undone[other] = [frozenset()], []

    @invariant()
    def all_that_was_entered_is_there(self):
        edits = self.sitting.snapshot().edits
        assert self.entries == {
            *((kind, frozenset((a, b))) for a, b, kind in edits.links),
            *(("skip", frozenset(pair)) for pair in edits.skipped),
            *(("name", frozenset(each.members), each.name, each.note) for each in edits.classes),
        }


@pytest.mark.slow
@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_random_sittings_lose_nothing():
    run_state_machine_as_test(Sittings, settings=settings(max_examples=10, stateful_step_count=25))
