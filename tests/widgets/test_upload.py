import pytest

from tests.analysis.sittings import USES, afternoon
from verbclust_lab.analysis.saving import saved_bytes
from verbclust_lab.io.sources import File
from verbclust_lab.widgets.upload import InstanceUpload, VerbUpload

COUNTS = File("counts.csv", "verb;NP\ncréer;1.234\nput;2\nput;3\n".encode("cp1252"))


def slot(panel, key):
    return next(view for view in panel.view["slots"] if view["key"] == key)


def test_each_question_is_settled_before_anything_is_handed_on():
    got = []
    panel = VerbUpload(lambda *result: got.append(result))
    panel.put("links", File("links.txt", "créer put".encode()))
    panel.put("gold", File("gold.csv", b"put,9.10\n"))
    panel.put("counts", COUNTS)
    for key, argument, value in (
        ("counts", "encoding", "cp1252"),
        ("counts", "decimal", ","),
        ("links", "kind", "cannot"),
    ):
        question = slot(panel, key)["question"]
        assert question["argument"] == argument and value in question["choices"]
        with pytest.raises(ValueError, match="settle"):
            panel.confirm()
        panel.settle(key, argument, value)
    assert slot(panel, "counts")["preview"] == [["verb", "NP"], ["créer", "1234"], ["put", "5"]]
    assert "Added up the repeated rows of 'put'." in slot(panel, "counts")["notes"] and not got
    panel.confirm()
    [(data, links)] = got
    assert data.classes == {"put": ("9.10",)} and links.cannot == (("créer", "put"),)
    assert not panel.view["ready"]


def test_a_failure_in_the_callback_shows_and_keeps_the_files():
    panel = VerbUpload(lambda data, links: 1 / 0)
    panel.put("counts", File("counts.csv", b"verb,NP\nput,1\n"))
    panel._receive(panel, {"kind": "confirm"}, [])
    assert "ZeroDivisionError" in panel.view["error"] and panel.view["ready"]


def test_a_saved_analysis_goes_to_on_open():
    opened = []
    panel = VerbUpload(None, on_open=opened.append)
    panel.put("counts", File("work.vclab", b"not one"))
    assert "work.vclab is damaged" in slot(panel, "counts")["error"]
    panel.put("counts", File("work.vclab", saved_bytes(afternoon())))
    panel.confirm()
    assert len(opened[0].constraints) == 2


def test_instances():
    got = []
    panel = InstanceUpload(got.append)
    panel.put("instances", File("uses.csv", USES.to_csv(index=False).encode()))
    assert "9 instances, 3 verbs" in slot(panel, "instances")["summary"]
    panel.confirm()
    assert got[0]["verb"].tolist() == USES["verb"].tolist()
