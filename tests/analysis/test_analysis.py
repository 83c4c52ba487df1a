import threading

import numpy as np
import pandas as pd
import pytest

import verbclust_lab as vc
from tests.analysis.tiny import GROUPS, analysis, table, verb_data
from verbclust_lab.analysis import runner


def together(posterior, a, b):
    return posterior.link_probabilities().loc[a, b]


def test_it_gives_the_draws_and_first_numbers_of_cluster():
    sitting = vc.Analysis(verb_data(), recipe="raw", seed=3, burn_in=10)
    posterior = vc.cluster(verb_data(), recipe="raw", seed=3, burn_in=10)
    np.testing.assert_array_equal(sitting.posterior().labels, posterior.labels)
    pd.testing.assert_series_equal(sitting.clusters(), posterior.consensus())
    pd.testing.assert_series_equal(sitting.mean_scores(), vc.score(verb_data().classes, posterior))


@pytest.mark.slow
def test_results_do_not_depend_on_the_speed_of_the_machine(monkeypatch):
    def sitting():
        each = analysis()
        each.wait()
        each.cannot_link("gaze", "stare")
        return each.to_frame(), each.posterior().labels.tolist()

    quick = sitting()
    monkeypatch.setattr(runner, "STEP", 0)
    monkeypatch.setattr(runner, "GLIMPSE", 0)
    monkeypatch.setattr(runner, "GLIMPSE_COST", 0)
    slow = sitting()
    pd.testing.assert_frame_equal(quick[0], slow[0])
    assert quick[1] == slow[1]


def test_a_link_continues_the_chains_and_drops_the_older_draws():
    sitting = analysis()
    before = sitting.posterior()
    sitting.must_link("gaze", "run")
    after = sitting.posterior()
    assert (together(before, "gaze", "run"), together(after, "gaze", "run")) == (0, 1)
    assert after.labels.shape == before.labels.shape
    assert after.phases == [(0, 20), (60, 80)]


def test_a_conflict_or_an_unknown_verb_changes_nothing():
    sitting = analysis(constraints=vc.Constraints(must=[("gaze", "stare"), ("stare", "peer")]))
    posterior = sitting.posterior()
    with pytest.raises(ValueError, match="gaze = stare = peer"):
        sitting.add_links(vc.Constraints(must=[("run", "walk")], cannot=[("gaze", "peer")]))
    with pytest.raises(ValueError, match="Nearest spellings: stroll"):
        sitting.must_link("strol", "run")
    with pytest.raises(ValueError, match="no change of links to undo"):
        sitting.undo()
    assert len(sitting.constraints) == 2
    assert sitting.posterior() is posterior


def test_links_are_removed_undone_and_redone():
    sitting = analysis()
    sitting.must_link("gaze", "run")
    sitting.cannot_link("say", "state")
    sitting.must_link("run", "gaze")
    sitting.remove_link("run", "gaze")
    assert sitting.constraints == vc.Constraints(cannot=[("say", "state")])
    sitting.undo()
    sitting.undo()
    assert sitting.constraints == vc.Constraints(must=[("gaze", "run")])
    sitting.redo()
    assert together(sitting.posterior(), "say", "state") == 0
    sitting.must_link("walk", "run")
    with pytest.raises(ValueError, match="redo"):
        sitting.redo()


def test_numbers_and_names_survive_sliders_links_and_resets():
    sitting = analysis()
    first = sitting.clusters()
    sitting.annotate("say", name="Speech", note="report verbs")
    for prob_link in (0.3, 0, 0.3, 1, 0.8):
        sitting.set_thresholds(prob_link)
    pd.testing.assert_series_equal(sitting.clusters(), first)
    sitting.must_link("gaze", "run")
    sitting.wait()
    sitting.undo()
    sitting.wait()
    sitting.configure(seed=5)
    heads = ["stare", "walk", "say"]
    assert sitting.clusters()[heads].tolist() == first[heads].tolist()
    row = sitting.to_frame().set_index("verb").loc["claim"]
    assert row[["cluster", "name", "note"]].tolist() == [first["say"], "Speech", "report verbs"]


def test_the_last_change_tells_named_verbs_from_those_that_followed():
    chain = [("gaze", "stare"), ("stare", "peer"), ("peer", "glance")]
    sitting = analysis(
        constraints=vc.Constraints(must=[*chain, ("say", "state"), ("say", "claim")])
    )
    assert sitting.last_change() is None
    before, ami = sitting.clusters(), sitting.scores()["ami"]
    sitting.must_link("gaze", "say")
    change = sitting.last_change()
    assert change.description == "added gaze = say"
    assert change.moved.loc[["say", "state"], "named"].tolist() == [True, False]
    assert change.moved.loc["state", ["before", "after"]].tolist() == [
        before["say"],
        before["gaze"],
    ]
    assert change.moved.loc["state", "shift"] > 0.4
    assert "walk" not in change.moved.index
    assert change.scores.loc["ami"].tolist() == [ami, sitting.scores()["ami"]]


def test_suggestions_begin_with_a_pair_in_doubt_and_skip_what_is_settled():
    sitting = analysis(table().iloc[[0, 1, 4, 12]])
    one, other = sitting.suggestion()
    assert [(one, other)] == sitting.posterior().suggest(1)
    assert 0 < sitting.posterior().neighbours(one)[other] < 1
    sitting.must_link("gaze", "stare")
    sitting.cannot_link("stare", "run")
    offered = set()
    while pair := sitting.suggestion():
        offered.add(pair)
        sitting.skip(*reversed(pair))
    assert offered == {("gaze", "wander"), ("stare", "wander"), ("run", "wander")}


def test_links_wait_for_verbs_that_are_not_selected():
    sitting = analysis(constraints=vc.Constraints(must=[("gaze", "run")]))
    sitting.select(["say"], classes=["look"])
    assert set(sitting.to_frame()["verb"]) == {"say", *GROUPS["look"][0]}
    assert len(sitting.constraints) == 0
    sitting.select()
    assert together(sitting.posterior(), "gaze", "run") == 1


def test_it_pauses_resumes_extends_and_resets():
    whole, sitting = analysis().posterior(), analysis()
    sitting.advance(7)
    assert sitting.posterior().provisional
    assert sitting.posterior().trace["sweep"].max() == 7
    sitting.start()
    np.testing.assert_array_equal(sitting.posterior().labels, whole.labels)
    sitting.extend()
    assert sitting.posterior().labels.shape == (3, 40, 13)
    sitting.reset()
    np.testing.assert_array_equal(sitting.posterior().labels, whole.labels)


def test_a_snapshot_taken_while_sampling_goes_on_to_the_same_draws():
    sitting = analysis(burn_in=500, split_merge=False)
    sitting.start()
    twin = vc.Analysis.open(sitting.to_bytes())
    np.testing.assert_array_equal(twin.posterior().labels, sitting.posterior().labels)


def test_changes_from_several_threads_end_in_draws_that_keep_every_link():
    sitting = analysis()
    sitting.start()
    pairs = [("gaze", "run"), ("stare", "say"), ("walk", "claim"), ("peer", "wander")]
    threads = [threading.Thread(target=sitting.must_link, args=pair) for pair in pairs]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert [together(sitting.posterior(), *pair) for pair in pairs] == [1] * 4


def test_a_failure_in_the_background_is_raised_and_can_be_mended():
    sitting = analysis(chains=10, draws=900_000, lag=1)
    with pytest.raises(ValueError, match="the limit is"):
        sitting.clusters()
    sitting.configure(draws=5)
    assert sitting.posterior().labels.shape == (10, 5, 13)


def test_it_works_without_gold_classes_and_with_one_verb():
    sitting = analysis(table())
    assert list(sitting.scores().index) == ["clusters", "verbs"]
    assert "gold" not in sitting.to_frame()
    lone = analysis(table().iloc[:1])
    assert lone.to_frame()["status"].tolist() == ["singleton"]
    assert lone.suggestion() is None
    assert lone.inspect("gaze").compared is None


def test_the_inspector_shows_the_clusters_that_a_verb_wavers_between():
    sitting = analysis()
    found, clusters = sitting.inspect("wander"), sitting.clusters()
    shares = sitting.posterior().link_probabilities()["wander"]
    assert found.cluster is None
    assert set(found.wavers.index[:2]) == {clusters["gaze"], clusters["run"]}
    assert found.wavers[clusters["gaze"]] == pytest.approx(shares[GROUPS["look"][0]].mean())
    assert found.frames.loc["PP-at", "verb"] == 0.5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda a: a.set_thresholds(1.5), "prob_link must be"),
        (lambda a: a.set_thresholds(prob_single=float("nan")), "prob_single must be"),
        (lambda a: a.configure(sead=1), "Unknown setting 'sead'.*seed"),
        (lambda a: a.configure(granularity=-1), "granularity must be"),
        (lambda a: a.select(["gaez"]), "Unknown verb 'gaez'"),
        (lambda a: a.annotate(99, name="x"), "no cluster 99"),
        (lambda a: a.annotate("wander", name="x"), "'wander' is in no cluster"),
        (lambda a: a.remove_link("gaze", "run"), "no link between"),
        (lambda a: a.add_links([("gaze", "run")]), "must be Constraints"),
        (lambda a: a.advance(-1), "sweeps must be"),
    ],
)
def test_bad_input_is_named_and_loses_nothing(call, message):
    sitting = analysis()
    posterior = sitting.posterior()
    with pytest.raises(ValueError, match=message):
        call(sitting)
    assert sitting.posterior() is posterior


def test_a_request_past_the_limit_is_refused_at_once_and_changes_nothing(monkeypatch):
    monkeypatch.setattr("verbclust_lab.dpmm.schedule.MAX_LABELS", 2 * 3 * 20 * 13)
    sitting = analysis()
    sitting.extend()
    posterior, settings = sitting.posterior(), sitting.settings
    for call in (sitting.extend, lambda: sitting.configure(draws=41)):
        with pytest.raises(ValueError, match="the limit is"):
            call()
    assert sitting.posterior() is posterior and sitting.settings == settings


def test_work_can_be_saved_though_the_sampler_has_failed():
    sitting = analysis(chains=10, draws=900_000, lag=1)
    sitting.must_link("gaze", "run")
    assert vc.Analysis.open(sitting.to_bytes()).constraints == sitting.constraints


@pytest.mark.filterwarnings("ignore::pytest.PytestUnhandledThreadExceptionWarning")
def test_a_dead_thread_hangs_no_wait():
    def listener():
        if threading.current_thread() is not threading.main_thread():
            raise SystemExit

    sitting = analysis()
    sitting.watch(listener)
    sitting.reset()
    with pytest.raises(RuntimeError, match="thread has died"):
        sitting.wait()
    sitting.unwatch(listener)
    sitting.start()
    assert sitting.posterior().labels.shape == (3, 20, 13)
