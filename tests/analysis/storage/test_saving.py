import json
import os
import zipfile
from functools import reduce
from io import BytesIO
from operator import getitem
from pathlib import Path

import numpy as np
import pytest

from tests.analysis import tiny
from tests.analysis.sittings import QUICK, USES, afternoon, counts, killed_afterwards
from verbclust_lab import Analysis, VerbData
from verbclust_lab.analysis.storage import archive
from verbclust_lab.recipes.raw import RawCounts

FIXTURE = Path(__file__).with_name("format1.vclab")


@pytest.fixture(scope="module")
def saved():
    return afternoon().to_bytes()


def edited(content, name, change):
    out = BytesIO()
    with zipfile.ZipFile(BytesIO(content)) as old, zipfile.ZipFile(out, "w") as new:
        for part in old.namelist():
            new.writestr(part, change(old.read(part)) if part == name else old.read(part))
    return out.getvalue()


def with_manifest(content, **changes):
    return edited(content, "manifest.json", lambda text: json.dumps(json.loads(text) | changes))


def with_array(content, name, change):
    def rewrite(npy):
        out = BytesIO()
        np.save(out, change(np.load(BytesIO(npy))))
        return out.getvalue()

    return edited(content, f"{name}.npy", rewrite)


def classes(tree):
    return [(c.instances, dict(c.verbs)) for c in tree.basic_level(gamma=1, delta=0)]


def test_reopening_restores_everything_and_sampling_goes_on_unchanged(tmp_path):
    first = afternoon()
    second = Analysis.open(first.save(tmp_path / "a.vclab"))
    assert second.to_frame().equals(first.to_frame())
    assert second.source.to_frame().equals(first.source.to_frame())
    for name in ("classes", "examples", "notes", "name"):
        assert getattr(second.source, name) == getattr(first.source, name)
    assert (second.settings, second.constraints) == (first.settings, first.constraints)
    for analysis in (first, second):
        analysis.extend()
        analysis.tree.partial_fit(USES.assign(instance=USES["instance"] + 100))
    assert second.posterior().labels.shape[1] == 2 * QUICK["draws"]
    assert np.array_equal(second.posterior().labels, first.posterior().labels)
    assert classes(second.tree) == classes(first.tree) != []
    second.undo()
    assert second.named().empty
    second.undo()
    assert second.constraints.cannot == ()


def test_a_subset_paused_in_burn_in_continues_where_it_stopped():
    first = Analysis(counts(), **QUICK)
    first.select(["gaze", "put", "place"])
    first.advance(2)
    second = Analysis.open(first.to_bytes())
    assert second.posterior().provisional and len(second.source) == 10
    for analysis in (first, second):
        analysis.advance(100)
    assert second.posterior().trace.equals(first.posterior().trace)


def test_a_file_of_format_1_opens():
    assert archive.read_archive(FIXTURE)[0]["version"] == 1
    analysis = Analysis.open(FIXTURE)
    named = next(card for card in analysis.cards() if card.name)
    assert (named.name, named.note) == ("@look <script>", 'Says "look",\nthen -ish')
    assert analysis.clusters().to_dict() == {
        "gaze": 1,
        "peer": 1,
        "=1+1": 1,
        "put": 2,
        "place": 3,
        "créer": 2,
        "<b>x</b>": 3,
    }
    assert analysis.constraints.must == (("=1+1", "gaze"),)
    assert analysis.source.classes["gaze"] == ("9.1", "30.3")
    assert {"buy": 3, "sell": 3} in [verbs for _, verbs in classes(analysis.tree)]
    analysis.extend()
    assert analysis.posterior().labels.shape == (2, 10, 10)


DAMAGE = {
    "cut short": lambda content: content[: len(content) // 2],
    "another kind of file": lambda content: b"verb,NP\ngaze,1\n",
    "another format": lambda content: with_manifest(content, format="other"),
    "a newer format": lambda content: with_manifest(content, version=4),
    "a pickle": lambda content: with_array(content, "data/counts", lambda a: a.astype(object)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_bad_file_is_refused_and_left_untouched(damage, saved, tmp_path):
    path, content = tmp_path / "bad.vclab", DAMAGE[damage](saved)
    path.write_bytes(content)
    message = "bad.vclab was saved by a newer" if "newer" in damage else "bad.vclab is damaged"
    for act in (Analysis.open, Analysis.open(saved).save):
        with pytest.raises(ValueError, match=message):
            act(path)
    assert path.read_bytes() == content and list(tmp_path.iterdir()) == [path]


def test_parts_that_do_not_fit_together_are_refused(saved):
    for content in (
        with_manifest(saved, analysis={}),
        with_manifest(saved, tree={}),
        with_array(saved, "data/columns", lambda columns: columns + 1000),
        with_array(saved, "sampler/labels", lambda labels: labels + 1000),
        with_array(saved, "sampler/draws", lambda draws: draws[..., :-1]),
    ):
        with pytest.raises(ValueError, match="damaged"):
            Analysis.open(content)


@pytest.mark.slow
def test_no_changed_byte_goes_unnoticed(saved):
    manifest, arrays = archive.read_archive(saved)
    refused = 0
    for at in range(0, len(saved), 7):
        try:
            read = archive.read_archive(saved[:at] + bytes([saved[at] ^ 0x55]) + saved[at + 1 :])
        except archive.Refused:
            refused += 1
        else:
            np.testing.assert_equal(read, (manifest, arrays))
    assert refused > len(saved) / 14


def test_the_size_limit_holds_for_reading_and_writing(saved, monkeypatch):
    analysis = Analysis.open(saved)
    monkeypatch.setattr(archive, "MAX_BYTES", 1000)
    for act in (lambda: Analysis.open(saved), analysis.to_bytes):
        with pytest.raises(ValueError, match="more than the limit"):
            act()


def test_killing_a_save_leaves_the_earlier_file_whole(saved, tmp_path):
    path = tmp_path / "work.vclab"
    path.write_bytes(saved)
    analysis = Analysis.open(path)
    analysis.annotate(["put"], name="later")

    def save(stall):
        os.fsync = stall
        analysis.save(path)

    with killed_afterwards(save):
        assert len(list(tmp_path.iterdir())) == 2
    assert path.read_bytes() == saved
    Analysis.open(path).save(path)


def test_a_save_straight_after_a_link_reopens_to_the_finished_draws():
    first = tiny.analysis(burn_in=500, split_merge=False)
    first.start()
    first.wait()
    first.must_link("gaze", "run")
    second = Analysis.open(first.to_bytes())
    assert second.posterior().labels.shape == (3, 20, 13)
    assert second.to_frame().equals(first.to_frame())


def test_a_pause_in_burn_in_is_marked_after_reopening():
    first = tiny.analysis()
    first.advance(2)
    second = Analysis.open(first.to_bytes())
    assert second.to_frame()["provisional"].all() and "provisional" in repr(second)


def test_format_1_keeps_its_names_subset_skips_and_undo_history():
    analysis = Analysis.open(FIXTURE.with_name("format1-default.vclab"))
    assert analysis.clusters()[["gaze", "say", "run"]].tolist() == [1, 2, 3]
    assert analysis.named()[["name", "note", "cluster"]].to_numpy().tolist() == [
        ["Looking", "at", 1],
        ["Speech", "", 2],
    ]
    assert (len(analysis.source), len(analysis.data), analysis.prob_link) == (13, 12, 0.6)
    assert analysis.snapshot().edits.skipped == (("run", "walk"),) and analysis.snapshot().outdated
    analysis.redo()
    assert len(analysis.constraints) == 4
    for _ in range(4):
        analysis.undo()
    assert len(analysis.constraints) == 0 and len(analysis.named()) == 2
    assert not Analysis.open(FIXTURE.with_name("format1-burn-in.vclab")).posterior().provisional


def test_draws_from_a_changed_recipe_are_shown_but_never_added_to(monkeypatch):
    first = tiny.analysis()
    first.wait()
    first.must_link("gaze", "wander")
    content = first.to_bytes()
    monkeypatch.setattr(RawCounts, "prior", 5.0)
    second = Analysis.open(Analysis.open(content).to_bytes())
    assert np.array_equal(second.posterior().labels, first.posterior().labels)
    fresh = tiny.analysis(constraints=first.constraints)
    for analysis in (second, fresh):
        analysis.extend()
    assert np.array_equal(second.posterior().labels, fresh.posterior().labels)


def leaves(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 4)):
            yield from leaves(value[key], (*path, key))


@pytest.mark.slow
def test_an_edited_manifest_is_refused_on_opening_or_else_works(saved):
    manifest, arrays = archive.read_archive(saved)
    manifest["tree"], refused = None, 0
    paths = [path for path in leaves(manifest) if path[:1] in (("analysis",), ("data",))]
    for at, path in enumerate(paths):
        changed = json.loads(json.dumps(manifest))
        reduce(getitem, path[:-1], changed)[path[-1]] = ["x", None, -1, [[]], 1.5][at % 5]
        try:
            analysis = Analysis.open(archive.packed(changed, arrays))
        except archive.Refused:
            refused += 1
            continue
        analysis.cards(), analysis.named(), analysis.to_python(), analysis.to_bytes()
        analysis.undo()
        analysis.wait()
    assert refused > 0.7 * len(paths)


def test_vectors_and_the_choice_of_evidence_are_saved():
    ratings = counts() - 3
    for data in (VerbData(vectors=ratings), VerbData(counts(), vectors=ratings, encoder="tiny")):
        first = Analysis(data, evidence=["vector"], chains=1, burn_in=5, draws=3, prob_link=0.5)
        second = Analysis.open(first.to_bytes())
        assert second.source.vectors.equals(data.vectors) and second.source.encoder == data.encoder
        assert second.settings == first.settings and second.to_frame().equals(first.to_frame())
        assert all(bool(card.levels) == (data.encoder is None) for card in second.cards())
        assert second.inspect("gaze").frames.empty == (not data.features)
        second.split(max(second.cards(), key=lambda card: len(card.verbs)).number)


@pytest.mark.parametrize("sweeps", [1, 4, 12])
def test_a_save_while_a_link_is_answered_reopens_with_the_same_numbers(sweeps):
    counts = np.random.default_rng(1).poisson(1.5, (40, 5)) + 0.5
    first = Analysis(counts, recipe="raw", chains=1, burn_in=8, draws=3, lag=2, alpha=8)
    first.set_thresholds(0.6, 0.5)
    first.wait()
    first.must_link("0", "1")
    first.advance(sweeps)
    second = Analysis.open(first.to_bytes())
    assert second.to_frame().equals(first.to_frame())
    for analysis in (first, second):
        analysis.advance(100)
    assert second.to_frame().equals(first.to_frame())
