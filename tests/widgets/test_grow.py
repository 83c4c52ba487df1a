import pytest

import verbclust_lab as vc
from tests.questions.test_expand import planted
from verbclust_lab.widgets.base.page import Page
from verbclust_lab.widgets.base.work import Confirm
from verbclust_lab.widgets.workbench.steering.grow import Grow


class Tab(Page):
    state = property(lambda self: self.analysis.snapshot())

    def __init__(self, analysis):
        self.analysis = analysis
        super().__init__({"grow": Grow()})

    def after(self, action, *values):
        assert self.request("grow", action, *values), self.error
        self.wait()
        return [row["verb"] for row in self.grow["rows"]]


def test_the_ranking_follows_the_answers_which_are_undone_and_saved(tmp_path):
    data = planted()
    tab = Tab(vc.Analysis(data, burn_in=5, draws=5))
    assert tab.after("add", "Go0, say0") == list(vc.expand(data, ["go0", "say0"]).index)
    tab.after("answer", "go1", True)
    listed = tab.after("answer", "say0", False)
    assert listed == list(vc.expand(data, ["go0", "go1"], ["say0"]).index)
    assert tab.after("only_new", True) == ["go5"]
    assert tab.after("clear") == []
    tab.analysis.undo()
    reopened = Tab(vc.Analysis.open(tab.analysis.save(tmp_path / "study.vclab")))
    assert reopened.after("only_new", False) == listed


def test_a_class_is_kept_under_its_name():
    tab = Tab(vc.Analysis(planted(), burn_in=5, draws=5))
    assert not tab.request("grow", "keep", "motion") and "some verbs" in tab.error
    tab.after("add", "go0 go1")
    tab.after("keep", "motion")
    tab.after("answer", "go2", True)
    tab.after("keep", "motion")
    assert tab.analysis.named()[["name", "verbs"]].to_numpy().tolist() == [
        ["motion", ["go0", "go1", "go2"]]
    ]
    tab.after("clear")
    tab.after("add", "go2 go3")
    with pytest.raises(Confirm, match="“motion” is already a class, of 3 verbs"):
        tab.request("grow", "keep", "motion")
    assert tab.request("grow", "keep", "motion", confirmed=True)
    assert [each.members for each in tab.analysis.classes] == [("go0", "go1", "go2", "go3")]
