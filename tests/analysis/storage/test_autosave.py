import json
import shutil
from pathlib import Path

import pytest

import verbclust_lab as vc
from tests.analysis.sittings import killed_afterwards
from tests.analysis.tiny import GROUPS, analysis, table, verb_data
from verbclust_lab.analysis.storage.autosave import Autosave

HERE = Path(__file__).parent


@pytest.fixture
def bench():
    """Open an analysis as a workbench does, and close whatever is left open."""
    opened = []

    def start(data=None, **options):
        sitting = analysis(data, **options)
        opened.append(Autosave.of(sitting))
        return sitting, opened[-1]

    yield start
    for autosave in opened:
        autosave.close()


def leave(bench, *links, data=None):
    sitting, autosave = bench(data)
    sitting.add_links(vc.Constraints(must=links))
    autosave.close()


def test_one_call_brings_back_the_table_subset_settings_thresholds_and_edits(bench):
    first, autosave = bench()
    first.turn_to(vc.VerbData(table() * 2, name="mine.csv"), vc.Constraints([("gaze", "wander")]))
    first.select(table().index[:8])
    first.annotate(["gaze", "stare"], name="Looking")
    first.configure(seed=9)
    first.set_thresholds(0.5)
    autosave.close()
    second, autosave = bench(table()[:3])
    (offer,) = autosave.earlier()
    assert (offer.table, offer.size, offer.links, offer.names) == ("mine.csv", "13 verbs", 1, 1)
    assert autosave.restore(offer.id) == "Restored 1 link and 1 class on mine.csv."
    assert second.source.to_frame().equals(first.source.to_frame())
    assert (second.settings, second.snapshot().edits) == (first.settings, first.snapshot().edits)
    assert second.to_frame().equals(first.to_frame()) and autosave.earlier() == []
    second.undo()
    assert second.named().empty


def test_work_on_senses_alone_is_offered_as_such(bench):
    data = vc.load_uses("levin17").select("stare").verbs()
    first, autosave = bench(data)
    first.teach_senses({data.uses.ids[0]: "look"})
    first.rows_by("sense")
    autosave.close()
    _, autosave = bench(data)
    (offer,) = autosave.earlier()
    assert (offer.links, offer.senses) == (0, 1) and "sense" in offer.size
    assert "with 1 change to senses" in autosave.restore(offer.id)


def test_every_record_is_listed_and_a_conflict_costs_only_its_own_link(bench):
    leave(bench, ("gaze", "run"), ("say", "walk"))
    leave(bench, ("peer", "run"))
    leave(bench, ("peer", "run"))
    sitting, autosave = bench(constraints=vc.Constraints(cannot=[("gaze", "run")]))
    newer, older = autosave.earlier()
    assert (newer.links, older.links) == (1, 2)
    assert autosave.restore(older.id).endswith("contradicting the work here: gaze = run.")
    assert sitting.constraints == vc.Constraints([("say", "walk")], [("gaze", "run")])
    autosave.discard(newer.id)
    assert autosave.earlier() == [older]


def test_a_live_record_is_its_owners_alone(bench, folder):
    owner, owners = bench()
    owner.must_link("gaze", "run")
    _, other = bench()
    (path,) = folder.glob("*.json")
    assert other.earlier() == []
    for act in (other.restore, other.discard):
        with pytest.raises(ValueError, match="open in another workbench"):
            act(path.stem)
    owners.close()
    assert [offer.id for offer in other.earlier()] == [path.stem]


def test_a_killed_kernel_frees_its_record(bench):
    def work(stall):
        other = analysis()
        other.annotate(["gaze"], name="Looking")
        Autosave.of(other)
        stall()

    sitting, autosave = bench()
    with killed_afterwards(work):
        while_alive = autosave.earlier()
    assert while_alive == []
    autosave.restore(autosave.earlier()[0].id)
    assert sitting.named()["name"].tolist() == ["Looking"]


def test_under_voila_a_visitor_is_offered_only_their_own_work(bench, monkeypatch):
    leave(bench, ("say", "run"))
    monkeypatch.setenv("VOILA_KERNEL_ID", "1")
    sitting, autosave = bench()
    autosave.identify("a" * 16)
    sitting.must_link("gaze", "run")
    autosave.close()
    stranger, returning = bench()[1], bench()[1]
    assert returning.earlier() == []
    stranger.identify("b" * 16)
    returning.identify("a" * 16)
    assert stranger.earlier() == [] and len(returning.earlier()) == 1


def test_format_1_is_restored_but_damaged_and_newer_records_are_left_alone(bench, folder):
    (old,) = shutil.copytree(HERE / "autosave1", folder).iterdir()
    texts = [json.dumps(json.loads(old.read_text()) | {"version": 4}), "{", "[]"]
    paths = [folder / f"other-{n}.json" for n in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_text(text)
    sitting, autosave = bench(table()[:3])
    (offer,) = autosave.earlier()
    assert not offer.ready
    with pytest.raises(ValueError, match="Upload your data first"):
        autosave.restore(offer.id)
    sitting.turn_to(verb_data())
    assert autosave.restore(offer.id) == "Restored 3 links and 2 classes on your data."
    looking = next(card for card in sitting.cards() if card.name == "Looking")
    assert (list(looking.verbs), looking.note) == (GROUPS["look"][0], "at")
    assert [path.read_text() for path in paths] == texts


def test_nothing_entered_writes_nothing_and_what_is_taken_back_is_not_offered(bench, folder):
    sitting, autosave = bench()
    sitting.set_thresholds(0.5)
    assert not folder.exists()
    sitting.must_link("gaze", "run")
    sitting.undo()
    autosave.close()
    assert bench()[1].earlier() == []


def test_a_folder_that_cannot_be_written_is_reported(bench, folder):
    folder.write_text("a file is in the way")
    sitting, autosave = bench()
    sitting.must_link("gaze", "run")
    assert "VERBCLUST_AUTOSAVE" in autosave.error and autosave.earlier() == []


@pytest.mark.parametrize("by_undoing", [False, True])
def test_restore_after_opening_an_older_save_gives_the_last_state(bench, by_undoing):
    first, autosave = bench()
    first.annotate(["gaze", "stare"], name="old")
    first.must_link("say", "run")
    saved = first.to_bytes()
    first.undo() if by_undoing else first.remove_link("say", "run")
    first.annotate("old", name="new")
    autosave.close()
    second = vc.Analysis.open(saved)
    autosave = Autosave.of(second)
    second.cannot_link("walk", "peer")
    autosave.restore(autosave.earlier()[0].id)
    autosave.close()
    assert second.constraints == vc.Constraints(cannot=[("walk", "peer")])
    assert second.classes == first.classes
    second.undo()
    assert second.named()["name"].tolist() == ["old"]
