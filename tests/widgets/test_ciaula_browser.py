import json

import pytest

import verbclust_lab as vc
from tests.ciaula.plain_tree import as_table, classes_of, random_instances
from verbclust_lab.io.sources import File

INSTANCES = random_instances(0, 120)


@pytest.fixture
def tree():
    return vc.Ciaula().fit(as_table(INSTANCES))


@pytest.fixture
def browser(tree):
    browser = vc.CiaulaBrowser(tree)
    yield browser
    browser.close()


def ask(browser, action, *values):
    """Send what a control on the page sends, and return the reply and its buffers."""
    replies = []
    browser._page.send = lambda *reply: replies.append(reply)
    request = {"kind": "request", "id": "1", "action": action, "values": values}
    browser._page._receive(None, request, [])
    return replies[0]


def test_the_list_follows_the_thresholds(browser, tree):
    level = {"gamma": 0.4, "delta": 0.8, "alpha": 0.3, "singletons": False}
    ask(browser, "show", level)
    assert list(browser.classes.index) == [found.id for found in tree.basic_level(**level)] != []
    assert list(browser.classes["stability"]) == list(tree.stability(**level).round(4))
    assert ask(browser, "show", {"gamma": 0})[0]["done"] and browser.classes.empty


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
    browser.show(upto=30)
    ask(browser, "add", "fresh/(R0:T0)")
    assert (len(browser.tree), browser.selected.verbs) == (31, {"fresh": 1})
    browser.show(upto=121)
    assert browser.tree.root.instances == [*range(30), 120, *range(30, 120)]


@pytest.mark.parametrize(
    ("action", "value", "message"),
    [
        ("add", "pay(R0:T0)", "line 1"),
        ("show", {"gamma": 0.1, "instance": "pay/(R0)"}, "not ROLE:TYPE"),
        ("show", {"nu": 0.5, "verb": "v11"}, "Nearest spellings: v1"),
        ("show", {"upto": 0}, "upto must"),
        ("show", {"gama": 0.5}, "no setting 'gama'"),
    ],
)
def test_an_error_shows_on_the_page_and_changes_nothing(browser, action, value, message):
    before = browser._state
    assert not ask(browser, action, value)[0]["done"]
    assert message in browser._page.error and browser._state is before
    ask(browser, "show", {"gamma": 0.5})
    assert browser._page.error == ""


def test_the_comparison_has_both_bundled_domains(browser):
    browser.show(tab="compare")
    ask(browser, "arrange", {"compared": "pay"})
    for side, name in zip(browser._page.comparison["sides"], ("legal", "commercial"), strict=True):
        assert side["total"] == vc.load_instances(name).query("verb == 'pay'")["instance"].nunique()


def test_downloads_equal_the_python_exports(browser, tree, tmp_path):
    browser.show(gamma=0.5)
    assert json.loads(ask(browser, "export", "json")[1][0]) == json.loads(tree.to_json(gamma=0.5))
    saved = tree.to_csv(tmp_path / "classes.csv", gamma=0.5)
    assert ask(browser, "export", "csv")[1] == [saved.read_bytes()]


def test_an_upload_survives_a_look_at_a_bundled_set(browser):
    ask(browser, "arrange", {"uploading": True})
    browser._upload.put("instances", File("uses.txt", b"rain/()"))
    browser._upload.confirm()
    ask(browser, "open", "legal")
    assert len(browser.tree) >= 3325
    ask(browser, "open", "your tree")
    assert browser.tree.root.verbs == {"rain": 1}
