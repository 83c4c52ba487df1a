import json
import threading
import time

import pytest

import verbclust_lab as vc
from tests.analysis.tiny import analysis, table, verb_data
from verbclust_lab.widgets.screen import PANELS, TABS


@pytest.fixture
def bench(tmp_path, monkeypatch):
    """Make workbenches in an empty folder, wait for each, and close them afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("VERBCLUST_AUTOSAVE", raising=False)
    made = []

    def make(sitting=None, **options):
        made.append(vc.Workbench(sitting or analysis(), **options))
        made[-1].wait()
        return made[-1]

    yield make
    for each in made:
        each.close()


def ask(workbench, *request):
    done = workbench._screen.request(*request)
    for thread in threading.enumerate():
        if thread.name == "verbclust-file":
            thread.join()
    workbench.wait()
    return done and not workbench._screen.error


def shown(workbench):
    return {v: card["number"] for card in workbench._screen.cards["cards"] for v in card["verbs"]}


@pytest.mark.parametrize("panel", PANELS)
@pytest.mark.parametrize("data", [verb_data(), table(), table()[:2]], ids=["gold", "plain", "two"])
def test_each_panel_works_alone(bench, panel, data):
    workbench = bench(analysis(data), panels=[panel])
    workbench.analysis.must_link("gaze", "stare")
    workbench.wait()
    values = getattr(workbench._screen, panel)
    assert values
    json.dumps(values, allow_nan=False, default=bytes.hex)


def test_the_page_and_python_agree_on_numbers_and_follow_each_other(bench):
    workbench = bench()
    cards = bench(workbench.analysis, panels=["cards"])
    assert ask(workbench, "links", "add", " Gaze", "run", "must")
    assert ask(workbench, "thresholds", "set", 0.9, 0.1)
    assert shown(workbench) == shown(cards) == workbench.analysis.clusters().to_dict()
    assert shown(cards)["gaze"] == shown(cards)["run"]
    assert repr(workbench) == "Workbench('your data', 13 verbs)"


def test_two_workbenches_do_not_interfere(bench):
    one, other = bench(), bench()
    before = other._screen.cards
    ask(one, "links", "paste", "gaze = run\nsay, state", "cannot")
    assert one.analysis.constraints == vc.Constraints([("gaze", "run")], [("say", "state")])
    assert other._screen.cards is before
    assert other._screen.links["links"] == []


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (("links", "add", "gaze", "gaze", "must"), "two different verbs"),
        (("links", "paste", "gaze = run\nwalk = strol", "must"), "line 2"),
        (("toolbar", "granularity", -3), "granularity must be"),
        (("toolbar", "subset", "gaze nosuch", []), "Unknown verb 'nosuch'"),
        (("files", "open", "absent"), "no file absent.vclab"),
    ],
)
def test_errors_reach_the_page_and_change_nothing(bench, request_, message):
    workbench = bench()
    before = workbench._screen.cards
    assert not ask(workbench, *request_)
    assert message in workbench._screen.error
    assert workbench._screen.cards is before


def test_a_panel_that_fails_says_so_on_the_page_and_in_wait(bench, monkeypatch):
    workbench = bench()
    monkeypatch.setattr(workbench._screen.parts["cards"], "paint", lambda *_: 1 / 0)
    workbench.analysis.set_thresholds(0.5)
    assert "ZeroDivisionError" in workbench._screen.error
    with pytest.raises(ZeroDivisionError):
        workbench.wait()


def test_data_subset_and_recipe_change_on_the_page(bench):
    workbench = bench()
    assert ask(workbench, "toolbar", "subset", "say state,\n<b>x</b>", ["look"])
    assert ask(workbench, "toolbar", "recipe", "paper")
    assert ask(workbench, "toolbar", "granularity", 20)
    assert workbench._screen.toolbar["granularity"] == 20
    assert len(workbench.analysis.posterior().verbs) == 7
    assert ask(workbench, "toolbar", "recipe", "raw")
    assert workbench.analysis.settings.granularity is None
    assert ask(workbench, "toolbar", "recipe", "paper")
    assert ask(workbench, "toolbar", "table", 0)
    for tab in TABS:
        workbench._screen.tab = tab
        workbench.wait()
    assert len(workbench._screen.matrix["percent"]) == 204**2


def test_closing_ends_the_threads_and_leaves_the_analysis_usable(bench):
    earlier = set(threading.enumerate())
    workbench = vc.Workbench(analysis(burn_in=1_000_000))
    assert set(threading.enumerate()) - earlier
    workbench.close()
    deadline = time.monotonic() + 60
    while set(threading.enumerate()) - earlier:
        assert time.monotonic() < deadline
        time.sleep(0.01)
    workbench.analysis.configure(burn_in=5)
    assert not workbench.analysis.posterior().provisional


def test_links_and_notes_are_offered_back_once(bench):
    first = bench()
    ask(first, "links", "add", "gaze", "peer", "cannot")
    ask(first, "cards", "annotate", ["say", "state"], "note", "report verbs")
    first.close()
    second = bench(analysis(seed=4))
    assert len(second.analysis.constraints) == 0
    assert ask(second, "autosave", "restore")
    assert second._screen.autosave is None
    assert second.analysis.constraints == first.analysis.constraints
    assert second.analysis.to_frame().set_index("verb").loc["claim", "note"] == "report verbs"
    assert ask(bench(), "autosave", "discard")
    assert bench()._screen.autosave is None


def test_saving_asks_before_replacing_and_opening_restores_the_page(bench):
    first, second = bench(), bench(analysis(table()[:4]))
    ask(first, "links", "add", "gaze", "run", "must")
    assert ask(first, "files", "save", "mine", False)
    assert ask(first, "files", "save", "mine.vclab", False)
    assert not ask(second, "files", "save", "mine", False)
    assert ask(second, "files", "open", "mine")
    assert shown(second) == shown(first)
    assert ask(second, "links", "undo")
    assert len(second.analysis.constraints) == 0


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("clusters.csv", b"<b>x</b>"),
        ("links.xlsx", b"PK"),
        ("matrix.svg", b"&lt;b&gt;x"),
        ("traces.png", b"PNG"),
        ("report.html", b"&lt;b&gt;x"),
        ("python.py", b"vc.Analysis("),
    ],
)
def test_downloads_are_sent_to_the_page(bench, monkeypatch, name, expected):
    workbench, sent = bench(), []
    monkeypatch.setattr(workbench._screen, "send", lambda _, buffers: sent.extend(buffers))
    assert ask(workbench, "files", "download", name, "ticket")
    assert expected in sent[0]


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="Unknown panel 'card'.*cards"):
        vc.Workbench(table(), panels=["card"])
    with pytest.raises(ValueError, match="Set seed on the Analysis"):
        vc.Workbench(analysis(), seed=1)
