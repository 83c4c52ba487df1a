import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import verbclust_lab as vc
from tests.ciaula.plain_tree import as_table, classes_of, random_instances
from verbclust_lab.analysis.storage.records import Recorder
from verbclust_lab.io.files.sources import File

pytestmark = pytest.mark.slow
VILLAGE = Path(__file__).parents[3] / "notebooks/samples/village.conllu"
INSTANCES = random_instances(0, 120)


@pytest.fixture(autouse=True)
def autosave(tmp_path, monkeypatch):
    monkeypatch.setenv("VERBCLUST_AUTOSAVE", str(tmp_path / "autosave"))
    return tmp_path / "autosave" / "ciaula"


@pytest.fixture
def tree():
    return vc.Ciaula().fit(as_table(INSTANCES))


@pytest.fixture
def browser(tree):
    browser = vc.CiaulaBrowser(tree)
    yield browser
    browser.close()


def ask(browser, action, *values):
    return browser._page.request("controls", action, *values)


def download(browser, kind, *values):
    return getattr(browser._page.parts["controls"], f"on_{kind}")(*values)


def upload(browser, name, content):
    assert browser._page.request("upload", "put", [File(name, content)], "instances")
    assert browser._page.request("upload", "confirm")


def test_it_opens_on_the_best_classes_with_the_basic_level_a_click_away():
    browser = vc.CiaulaBrowser("commercial")
    best = browser.tree.best_classes(30)
    assert browser._page.controls["tab"] == "best" and browser.selected == best[0]
    assert list(browser.classes.index) == browser._page.best["ids"] == [c.id for c in best]
    ask(browser, "show", {"tab": "basic"})
    assert list(browser.classes.index) == [c.id for c in browser.tree.basic_level()]
    assert vc.CiaulaBrowser("rain/()")._page.controls["tab"] == "basic"


def test_the_list_follows_the_thresholds(browser, tree):
    level = {"gamma": 0.4, "delta": 0.8, "alpha": 0.3, "singletons": False}
    browser.show(**level)
    assert list(browser.classes.index) == [found.id for found in tree.basic_level(**level)] != []
    assert list(browser.classes["stability"]) == list(tree.stability(**level).round(4))
    assert ask(browser, "show", {"gamma": 0}) and browser.classes.empty


def test_nu_rebuilds_a_copy_and_the_selection_follows(browser, tree):
    before, selected = tree.to_json(), set(browser.selected.instances)
    browser.show(nu=0.3)
    assert browser.tree.to_json() == vc.Ciaula(0.3).fit(as_table(INSTANCES)).to_json()
    assert tree.to_json() == before

    def overlap(instances):
        return len(selected & set(instances)) / len(selected | set(instances))

    assert overlap(browser.selected.instances) == max(map(overlap, classes_of(browser.tree)))


def test_stepping_explains_the_next_instance(browser):
    browser.show(upto=30, tab="steps")
    earlier = vc.Ciaula().fit(as_table(INSTANCES[:30]))
    assert browser.tree.to_json() == earlier.to_json()
    assert browser.placement.options.equals(earlier.place(as_table(INSTANCES[30:31])).options)
    assert all(step["options"][0]["won"] for step in browser._page.explanation["steps"])


def test_an_added_instance_comes_before_those_still_to_be_seen(browser):
    browser.show(upto=30, instance="fresh/(R0:T0)")
    tried = browser._page.explanation
    ask(browser, "add", "fresh/(R0:T0)")
    added = browser._page.explanation
    assert (added["kind"], added["steps"]) == ("added", tried["steps"])
    assert added["path"][-1] == browser.selected.id
    assert (len(browser.tree), browser.selected.verbs) == (31, {"fresh": 1})
    browser.show(upto=121)
    assert browser.tree.root.instances == [*range(30), 120, *range(30, 120)]


@pytest.mark.parametrize(
    ("action", "value", "message"),
    [
        ("add", "pay(R0:T0)", "line 1"),
        ("show", {"gamma": 0.1, "instance": "pay/(R0)"}, "not ROLE:TYPE"),
        ("show", {"nu": 0.5, "verb": "v11"}, "Nearest spellings: v1"),
        ("add", "  ", "Type an instance first"),
        ("show", {"upto": 0}, "upto must"),
        ("show", {"gama": 0.5}, "no setting 'gama'"),
    ],
)
def test_an_error_shows_on_the_page_and_changes_nothing(browser, action, value, message):
    before = browser._browsing.view
    assert not ask(browser, action, value)
    assert message in browser._page.error and browser._browsing.view is before
    ask(browser, "show", {"gamma": 0.5})
    assert browser._page.error == ""


def test_the_comparison_follows_the_verb_that_was_looked_up_and_takes_whole_trees():
    browser = vc.CiaulaBrowser("legal", verb=" Pay", upto=1, tab="compare")
    assert browser._page.comparison["verb"] == "pay"
    for side, name in zip(browser._page.comparison["sides"], ("legal", "commercial"), strict=True):
        assert side["total"] == vc.load_instances(name).query("verb == 'pay'")["instance"].nunique()


def test_a_partial_tree_says_so_in_the_verb_tab_and_in_downloads(browser):
    later = next(one for one in INSTANCES if one.verb != INSTANCES[0].verb)
    browser.show(upto=1, verb=later.verb)
    assert browser._page.spread["first"] == later.number + 1
    assert download(browser, "classes", [0]).name == "ciaula-classes-first-1-of-120.csv"
    assert json.loads(download(browser, "tree").content)["total"] == 120


def test_downloads_follow_the_lists_filters(browser, tree, tmp_path):
    level = {"gamma": 0.5, "topmost": True, "singletons": False}
    browser.show(**level)
    exported = json.loads(download(browser, "tree").content)
    assert exported.items() >= json.loads(tree.to_json(**level)).items()
    marked = [found["id"] for found in exported["classes"] if found["basic_level"]]
    assert exported["listed"] == marked == list(browser.classes.index)
    saved = tree.to_csv(tmp_path / "classes.csv", **level)
    assert download(browser, "classes", marked).content == saved.read_bytes()


def test_a_slider_leaves_the_best_classes_in_view_and_first_in_the_basic_level():
    browser = vc.CiaulaBrowser("commercial")
    page, best = browser._page, browser.tree.best_classes()
    ask(browser, "show", {"gamma": 0.3})
    assert page.controls["tab"] == "best" and page.best["ids"] == [c.id for c in best]
    basic = {c.id for c in browser.tree.basic_level(0.3)}
    first = [c.id for c in best if c.id in basic]
    assert set(page.basic["ids"]) == basic and page.basic["ids"][: len(first)] == first != []


def test_looking_up_a_verb_selects_the_best_class_that_it_leads():
    browser = vc.CiaulaBrowser("legal", verb="pay")
    led = browser.tree.best_classes(verb="pay")
    assert [row["class"] for row in browser._page.spread["led"]] == [c.id for c in led]
    assert browser.selected == led[0] and "pay" in list(led[0].verbs)[:4]


def test_the_figure_is_the_part_of_the_hierarchy_in_view():
    browser = vc.CiaulaBrowser("pay/(OBJECT:SUM)\nowe/(OBJECT:SUM)\nsit/(PLACE:SEAT)\n" * 2)
    whole, part = (download(browser, "figure", top, ".svg").content for top in (0, 1))
    assert b">sit<" in whole and b">sit<" not in part and b">owe<" in part


def test_no_upload_or_addition_replaces_another(browser):
    upload(browser, "uses.txt", b"rain/()")
    upload(browser, "uses.txt", b"snow/()")
    ask(browser, "open", "commercial")
    bundled = len(browser.tree)
    ask(browser, "add", "hail/()")
    sizes = {}
    for name in browser._page.controls["names"]:
        ask(browser, "open", name)
        sizes[name] = len(browser.tree)
    del sizes["legal"]
    assert sizes == {
        "your tree": 120,
        "uses.txt": 1,
        "uses.txt (2)": 1,
        "commercial with additions": bundled + 1,
        "commercial": bundled,
        "italian": 4000,
    }


def test_additions_and_uploads_are_undone_and_redone_under_the_present_settings(browser):
    ask(browser, "add", "fresh/(R0:T0)")
    upload(browser, "uses.txt", b"rain/()")
    browser.show(nu=0.5, split_verbs=True)
    for action, size in [("undo", 121), ("undo", 120), ("redo", 121), ("redo", 1), ("undo", 121)]:
        assert ask(browser, action)
        assert (len(browser.tree), browser.tree.nu, browser.tree.split_verbs) == (size, 0.5, True)
    assert browser._page.notice == "Undid loading uses.txt."
    again = vc.read_instances(download(browser, "instances").content)
    assert vc.Ciaula(0.5, split_verbs=True).fit(again).to_json() == browser.tree.to_json()


def offered(browser):
    return browser._page.autosave["earlier"]


@pytest.mark.parametrize("start", ["rain/()", as_table(INSTANCES)], ids=["no roles", "roles"])
def test_typed_instances_are_offered_to_the_next_browser_until_restored(start, autosave):
    first = vc.CiaulaBrowser(start, nu=0.7, upto=1)
    for text in "snow/()", "hail/()\nsleet/()", "thaw/()":
        ask(first, "add", text)
    ask(first, "undo")
    (autosave / "damaged.json").write_text('{"name": ')
    second = vc.CiaulaBrowser("go/()")
    (kept,) = offered(second)
    assert kept["typed"] == 3 and second._page.request("autosave", "restore", kept["id"])
    first.show(upto=first._page.controls["total"])
    assert second.tree.to_json() == first.tree.to_json() and offered(second) == []
    assert [kept["typed"] for kept in offered(vc.CiaulaBrowser("go/()"))] == [3]


def test_an_autosave_of_version_3_is_restored(autosave):
    autosave.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("autosave3.json"), autosave)
    browser = vc.CiaulaBrowser("go/()")
    (kept,) = offered(browser)
    assert browser._page.request("autosave", "restore", kept["id"])
    assert (kept["typed"], browser.tree.nu) == (1, 0.8)
    assert browser.tree.root.verbs == {"pay": 1, "owe": 1}


def test_the_autosave_is_read_once_on_opening(monkeypatch):
    reads = []
    monkeypatch.setattr(Recorder, "abandoned", lambda *_: reads.append(1) or [])
    ask(vc.CiaulaBrowser("go/()"), "add", "snow/()")
    assert reads == [1]


def test_an_addition_that_was_undone_is_not_offered(browser):
    ask(browser, "add", "snow/()")
    ask(browser, "undo")
    assert offered(vc.CiaulaBrowser("go/()")) == []


def test_a_visitor_is_offered_only_their_own_instances(monkeypatch):
    monkeypatch.setenv("VOILA_KERNEL_ID", "one")

    def visit(secret):
        browser = vc.CiaulaBrowser("go/()")
        browser._page.request("autosave", "identify", secret * 16)
        return browser

    ask(visit("a"), "add", "snow/()")
    assert (len(offered(visit("a"))), len(offered(visit("b")))) == (1, 0)


def test_a_misspelt_type_is_noted():
    browser = vc.CiaulaBrowser("pay/(AGENT:HUMAN_ENTITY)", instance="pay/(AGENT:HUMAN_ENTTY)")
    note = ["No other instance has the type HUMAN_ENTTY. Did you mean HUMAN_ENTITY?"]
    assert browser._page.explanation["notes"] == note
    ask(browser, "add", "pay/(AGENT:HUMAN_ENTTY)")
    assert browser._page.explanation["notes"] == note
    browser.show(instance="Pay/(agent: human entity)")
    assert browser._page.explanation["notes"] == []


@pytest.mark.parametrize(
    ("level", "advice", "remedy"),
    [
        ({"alpha": 1}, "Lower alpha", {"alpha": 0.5}),
        ({"gamma": 0}, "Raise gamma.", {"gamma": 1}),
        ({"delta": 1}, "Lower delta.", {"delta": 0}),
    ],
)
def test_the_advice_on_an_empty_list_helps(browser, level, advice, remedy):
    browser.show(**level)
    assert advice in browser._page.basic["advice"]
    browser.show(**remedy)
    assert browser._page.basic["ids"]


def test_a_label_stays_short_at_alpha_0():
    tree = vc.Ciaula().fit("\n".join(f"v/(AGENT:HUMAN, R{n}:T)" for n in range(200)))
    label = tree.classes(alpha=0)[0].label
    assert label.startswith("agent: human · r0: t") and label.endswith(" · and 195 more")


def figures(detail):
    """List each figure of the selected class that can be clicked, with the count it shows."""
    number = {"id": detail["id"]}
    return [
        (number, detail["size"]),
        *((number | {"pair": pair}, n) for *pair, n in detail["cells"]),
        *((number | {"verb": row["verb"]}, row["count"]) for row in detail["verbs"]),
    ]


def test_with_no_corpus_a_figure_lists_its_instances(browser):
    for figure, n in figures(browser._page.detail):
        listed = browser._page.request("behind", "open", figure)
        assert listed["total"] == len(listed["rows"]) == n


def test_every_figure_opens_as_many_lines_as_it_counts(monkeypatch, tmp_path):
    found, opened = vc.extract(VILLAGE, tmp_path, progress=False), []
    half = found.instances["instance"] < found.instances["instance"].median()
    tree = vc.Ciaula().fit(found.instances[half]).partial_fit(found.instances[~half])
    meta, arrays = tree.stored()
    browser = vc.CiaulaBrowser(vc.Ciaula.reopened(json.loads(json.dumps(meta)), arrays))
    page = browser._page
    monkeypatch.setattr(page.parts["behind"], "lines", lambda *shown: opened.append(shown))
    for number in range(4):
        browser.show(selected=number)
        for figure, n in figures(page.detail):
            assert page.request("behind", "open", figure), page.error
            lines = opened[-1][0].to_frame()
            assert len(lines) == n and set(lines["use"]) <= set(browser.selected.instances)
            assert figure.get("verb") in (None, *lines["verb"])
    browser.show(upto=5)
    ask(browser, "add", "fresh/()")
    page.request("behind", "open", {"id": 0})
    assert (len(opened[-1][0]), opened[-1][1]) == (5, "Class 0 (and 1 added instance with no line)")


def test_renumbered_instances_lead_to_no_wrong_lines():
    instances = vc.extract(VILLAGE, progress=False).instances
    instances["instance"] = pd.factorize(instances["instance"][::-1])[0][::-1] + 1
    assert "rows" in vc.CiaulaBrowser(instances)._page.request("behind", "open", {"id": 0})
