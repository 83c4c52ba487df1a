import json
import struct
import sys
import threading
import time
from functools import partial
from types import SimpleNamespace

import pandas as pd
import pytest

import verbclust_lab as vc
from tests.analysis.tiny import analysis, table, verb_data
from tests.uses.corpora import write_corpus
from tests.uses.sense_corpus import extracted
from verbclust_lab.widgets.workbench.keeping.earlier import Recording

pytestmark = pytest.mark.slow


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


def ask(workbench, *request, **options):
    done = workbench._screen.request(*request, **options)
    workbench.wait()
    return done and not workbench._screen.error


def listen(workbench, monkeypatch):
    """Collect what the page is sent, each message with its buffers."""
    sent = []
    monkeypatch.setattr(workbench._screen, "send", lambda *message: sent.append(message))
    return sent


def shown(workbench):
    return {v: card["number"] for card in workbench._screen.cards["cards"] for v in card["verbs"]}


# What each panel must say, once gaze and stare are linked and named.
SAYS = {
    "cards": lambda now: [c["name"] for c in now["cards"] if "gaze" in c["verbs"]] == ["look"],
    "map": lambda now: len(now["verbs"]) == len(now["x"]) == len(now["y"]) and now["finished"],
    "tree": lambda now: (
        ["gaze", "stare"] in [[*b["verbs"][:2]] for b in now if b["label"] == "look"]
    ),
    "thresholds": lambda now: now["prob_link"] == 0.8 and 2 <= now["verbs"] <= now["total"],
    "links": lambda now: now["links"] == [["gaze", "stare", "must", None]],
    "suggestion": lambda now: now["pair"] is None or set(now["pair"]) != {"gaze", "stare"},
    "traces": lambda now: now["phases"]["relinked"] == [False, True],
    "matrix": lambda now: (
        now["percent"][now["verbs"].index("gaze") * len(now["verbs"]) + now["verbs"].index("stare")]
        == 100
    ),
    "inspector": lambda now: now["verb"] == "gaze" and ("stare", 1) in now["neighbours"],
    "change": lambda now: now["description"] == "added gaze = stare",
    "toolbar": lambda now: now["recipe"] == "raw" and now["tables"][now["table"]] == "your data",
    "scores": lambda now: "clusters" in [name for name, *_ in now["scores"]],
    "names": lambda now: [name["name"] for name in now["names"]] == ["look"],
}


@pytest.mark.parametrize("data", [verb_data(), table(), table()[:2]], ids=["gold", "plain", "two"])
def test_each_panel_works_alone(bench, data):
    study = analysis(data)
    alone = {panel: bench(study, panels=[panel]) for panel in SAYS}
    study.must_link("gaze", "stare")
    study.wait()
    study.annotate("gaze", name="look")
    for panel, workbench in alone.items():
        workbench.wait()
        values = getattr(workbench._screen, panel)
        assert SAYS[panel](values), panel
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


REFUSED = [
    (("links", "add", "gaze", "gaze", "must"), "two different verbs"),
    (("links", "paste", "gaze = run\nwalk = strol", "must"), "line 2: Unknown verb 'strol'"),
    (("toolbar", "evidence", []), "Tick at least one"),
    (("toolbar", "evidence", ["vector"]), "This table has no vectors. It has frames."),
    (("corrections", "merge", ["gaze", "run"], "say"), "has just changed"),
    (("corrections", "move", "gaze", "#99"), "no cluster 99"),
    (("toolbar", "granularity", -3), "The granularity must be"),
    (("links", "paste", "gaze = Gaze", "must"), "two different verbs"),
    (("toolbar", "subset", "gaze nosuch", []), "Unknown verb 'nosuch'"),
    (("map", "link", ["gaze"]), "two verbs or more"),
    (("files", "open", "absent"), "no file absent.vclab"),
]


def test_errors_reach_the_page_and_change_nothing(bench):
    workbench = bench()
    before = workbench._screen.cards
    for request, message in REFUSED:
        assert not ask(workbench, *request)
        assert message in workbench._screen.error
        assert workbench._screen.cards is before


def test_a_link_that_the_data_speaks_against_is_marked(bench):
    workbench = bench(panels=["links"])
    assert ask(workbench, "links", "paste", "gaze = stare\nSay = state\npeer != glance", "must")
    assert workbench._screen.doubts == [["peer", "glance", "cannot"]]
    assert ask(workbench, "links", "remove", "peer", "glance")
    assert workbench._screen.doubts == []


def test_a_panel_that_fails_says_so_on_the_page_and_in_wait(bench, monkeypatch):
    workbench = bench()
    monkeypatch.setattr(workbench._screen.parts["cards"], "paint", lambda *_: 1 / 0)
    workbench.analysis.set_thresholds(0.5)
    assert "ZeroDivisionError" in workbench._screen.error
    with pytest.raises(ZeroDivisionError):
        workbench.wait()


def test_data_subset_and_recipe_change_on_the_page(bench):
    workbench = bench()
    assert ask(workbench, "toolbar", "subset", "Say state,\n<b>x</b>", ["look"])
    assert workbench._screen.toolbar["subset"] == {
        "classes": ["look"],
        "verbs": ["say", "state", "<b>x</b>"],
    }
    assert ask(workbench, "toolbar", "recipe", "paper")
    assert ask(workbench, "toolbar", "granularity", 20)
    assert workbench._screen.toolbar["granularity"] == 20
    assert len(workbench.analysis.posterior().verbs) == 7
    assert ask(workbench, "toolbar", "recipe", "raw")
    assert workbench.analysis.settings.granularity is None
    assert ask(workbench, "toolbar", "recipe", "paper")
    assert ask(workbench, "toolbar", "table", 0)
    for tab in workbench._screen.tabs:
        workbench._screen.tab = tab
        workbench.wait()
    assert len(workbench._screen.matrix["percent"]) == 204**2


def test_a_new_table_keeps_only_the_evidence_and_recipe_that_it_can_serve(bench):
    both = vc.VerbData(table(), vectors=table() - 5.0)
    workbench = bench(analysis(both, recipe="default", evidence=["vector"]), panels=["toolbar"])
    screen = workbench._screen
    assert not ask(workbench, "toolbar", "recipe", "paper")
    assert "needs counts, and the evidence is vectors alone" in screen.error
    with pytest.raises(ValueError, match="has no vectors"):
        workbench.analysis.load(table())
    assert workbench.analysis.source is both

    screen.take_table(verb_data())
    assert ask(workbench, "toolbar", "recipe", "paper")
    screen.take_table(both)
    assert (screen.toolbar["recipe"], screen.toolbar["read"]) == ("paper", ["frames"])
    screen.take_table(vc.VerbData(vectors=table() - 5.0))
    workbench.wait()
    assert (screen.toolbar["recipe"], screen.toolbar["read"]) == ("default", ["vectors"])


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


def test_a_painting_that_is_under_way_does_not_revive_a_closed_workbench(bench, monkeypatch):
    workbench, begun = bench(), threading.Event()
    workbench.wait()
    screen, inputs = workbench._screen, Recording.inputs

    def slowly(part):
        begun.set()
        time.sleep(0.2)
        return inputs(part)

    monkeypatch.setattr(Recording, "inputs", slowly)
    painting = threading.Thread(target=screen.refresh)
    painting.start()
    begun.wait()
    workbench.close()
    painting.join()
    assert not workbench.analysis._workspace.live


def test_a_dead_painter_hangs_no_wait(bench, monkeypatch):
    workbench = bench()
    monkeypatch.setattr(threading, "excepthook", lambda _: None)
    with monkeypatch.context() as patch:
        patch.setattr(workbench._screen.parts["coverage"], "paint", lambda *_: sys.exit())
        workbench.analysis.set_thresholds(prob_single=0.2)
        workbench.wait()
    assert ask(workbench, "links", "add", "gaze", "run", "must")
    assert workbench._screen.change["description"] == "added gaze = run"


@pytest.mark.parametrize(("metadata", "left_open"), [({"cellId": "a"}, False), ({}, True)])
def test_only_a_cell_id_closes_an_earlier_workbench(bench, monkeypatch, metadata, left_open):
    def run(number):
        request = {"metadata": metadata, "header": {"msg_id": number}, "content": {"code": "same"}}
        shell = SimpleNamespace(get_parent=lambda: request)
        monkeypatch.setitem(vc.Workbench.__init__.__globals__, "get_ipython", lambda: shell)
        return bench(panels=["cards"])

    first, _ = run(1), run(2)
    assert (first.comm is not None) == left_open


def test_work_is_offered_back_once_its_workbench_has_gone(bench):
    bench = partial(bench, panels=["toolbar", "links", "cards"])
    first = bench()
    ask(first, "links", "add", "gaze", "peer", "cannot")
    ask(first, "cards", "annotate", ["say", "state"], "note", "report verbs")
    assert bench()._screen.autosave["earlier"] == []
    first.close()
    second = bench(analysis(seed=4))
    (work,) = second._screen.autosave["earlier"]
    assert (work["links"], work["names"], len(second.analysis.constraints)) == (1, 1, 0)
    assert ask(second, "autosave", "restore", work["id"])
    assert second._screen.autosave["earlier"] == []
    assert second.analysis.constraints == first.analysis.constraints
    assert second.analysis.named()["note"].tolist() == ["report verbs"]
    second.close()
    third = bench()
    assert ask(third, "autosave", "discard", third._screen.autosave["earlier"][0]["id"])
    assert bench()._screen.autosave["earlier"] == []


def test_saving_asks_before_replacing_and_opening_restores_the_page(bench, monkeypatch):
    first, second = bench(), bench(analysis(table()[:4]))
    ask(first, "links", "add", "gaze", "run", "must")
    assert ask(first, "files", "save", "mine")
    assert ask(first, "files", "save", "mine.vclab")
    sent = listen(second, monkeypatch)
    ask(second, "files", "save", "mine")
    assert "holds an analysis of other data" in sent[0][0]["question"]
    assert ask(second, "files", "open", "mine")
    assert shown(second) == shown(first)
    assert ask(second, "history", "undo")
    assert len(second.analysis.constraints) == 0
    first._screen.take_table(vc.VerbData(table()[:4], name="other"))
    assert first._screen.files["path"] == "analysis.vclab"
    assert ask(first, "files", "save", "mine", confirmed=True)
    assert vc.Analysis.open("mine.vclab").data.name == "other"


def test_a_visitor_can_neither_list_nor_open_the_servers_files(bench, monkeypatch):
    analysis().save("theirs.vclab")
    monkeypatch.setenv("SERVER_SOFTWARE", "voila/0.5")
    visitor = bench(panels=["toolbar"])
    for request in (("open", "theirs"), ("open", "absent"), ("save", "theirs")):
        assert not ask(visitor, "files", *request)
        assert "shared" in visitor._screen.error and "theirs" not in visitor._screen.error


LINKED = vc.Constraints([("gaze", "<b>x</b>")], [("run", "say")])


def png_width(file):
    signature, width = struct.unpack_from(">8s8xI", file.read_bytes())
    assert signature == b"\x89PNG\r\n\x1a\n"
    return width


@pytest.mark.parametrize(
    ("name", "holds"),
    [
        ("clusters.csv", lambda file: "<b>x</b>" in pd.read_csv(file)["verb"].tolist()),
        ("links.xlsx", lambda file: vc.read_links(file) == LINKED),
        ("matrix.svg", lambda file: ">&lt;b&gt;x&lt;/b&gt;<" in file.read_text("utf-8")),
        ("traces.png", lambda file: png_width(file) > 1000),
        ("report.html", lambda file: "&lt;b&gt;x" in file.read_text("utf-8")),
        ("analysis.vclab", lambda file: vc.Analysis.open(file).constraints == LINKED),
    ],
)
def test_downloads_are_sent_to_the_page(bench, monkeypatch, tmp_path, name, holds):
    workbench = bench(analysis(constraints=LINKED), panels=["toolbar"])
    sent = listen(workbench, monkeypatch)
    assert ask(workbench, "files", "download", name)
    [(message, [content])] = sent
    (tmp_path / message["name"]).write_bytes(content)
    assert holds(tmp_path / name)


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="Unknown panel 'card'.*cards"):
        vc.Workbench(table(), panels=["card"])
    with pytest.raises(ValueError, match="Set seed on the Analysis"):
        vc.Workbench(analysis(), seed=1)


def test_every_panel_works_on_a_table_with_no_counts(bench):
    ratings = vc.VerbData(vectors=table() - 5.0)
    workbench = bench(vc.Analysis(ratings, chains=2, burn_in=10, draws=10, lag=1))
    for tab in workbench._screen.tabs:
        workbench._screen.tab = tab
        workbench.wait()
    assert workbench._screen.inspector["frames"] == []
    assert any(card["levels"] for card in workbench._screen.cards["cards"])


def test_every_figure_opens_as_many_lines_as_it_counts(bench, monkeypatch, tmp_path):
    workbench = bench()
    screen = workbench._screen
    assert not screen.has_lines
    write_corpus(tmp_path / "corpus")
    screen.take_table(vc.extract(tmp_path / "corpus").uses.verbs())
    screen.tab = "inspector"
    assert ask(workbench, "cards", "show", "partition")
    assert ask(workbench, "inspector", "verb", "break")
    cards, seen = screen.cards["cards"], screen.inspector
    figures = [(card["verbs"], name, n) for card in cards for name, _, _, n in card["features"]]
    figures += [("break", name, n) for name, _, _, n in seen["frames"] if n]
    figures += [("break", name, n) for _, slot in seen["arguments"] for _, name, n in slot]
    assert ("break", "head:obj=cup", 3) in figures
    sent = listen(workbench, monkeypatch)
    for verb, feature, count in figures:
        assert screen.request("concordance", "open", {"verb": verb, "feature": feature}, "")
        assert sent.pop()[0]["value"]["total"] == count


def test_other_frames_keep_the_gold_classes_and_another_corpus_does_not(bench, tmp_path):
    verbs = extracted(tmp_path).verbs()
    workbench = bench(analysis(vc.read_verbs(verbs, gold={"run": "go", "eat": "dine"})))
    choices = {"particles": "", "obliques": "none", "case": False, "pool": "1000"}
    assert ask(workbench, "framing", "apply", choices)
    # Pooling keeps the particle, so one frame stays beside the pooled ones.
    assert len(workbench.analysis.data.families()["frame"]) == 2
    assert workbench.analysis.data.classes == {"run": ("go",), "eat": ("dine",)}
    write_corpus(tmp_path / "another")
    workbench._screen.take_uses(vc.extract(tmp_path / "another").uses)
    assert not workbench.analysis.data.classes


def test_rows_switch_between_verbs_and_senses(bench, tmp_path):
    workbench = bench(analysis(extracted(tmp_path).verbs()))
    tables = workbench._screen.toolbar["tables"]
    assert ask(workbench, "toolbar", "rows", "sense")
    assert sum(row.startswith("run (") for row in workbench._screen.vocabulary["verbs"]) > 1
    assert workbench._screen.toolbar["tables"] == tables
    assert ask(workbench, "inspector", "verb", "Run")
    assert workbench._screen.parts["inspector"].verb.startswith("run (")
    assert ask(workbench, "toolbar", "rows", "verb")
    assert "run" in workbench._screen.vocabulary["verbs"]
