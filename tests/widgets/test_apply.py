import pytest

import verbclust_lab as vc
from tests.questions.test_classify import counts, named
from verbclust_lab.widgets.base.page import Page
from verbclust_lab.widgets.workbench.steering.apply import Apply


class Tab(Page):
    state = property(lambda self: self.analysis.snapshot())

    def __init__(self, analysis):
        self.analysis = analysis
        super().__init__({"apply": Apply()})

    def after(self, action, *values):
        assert self.request("apply", action, *values), self.error
        self.wait()
        return sorted(row["verb"] for row in self.apply["rows"])


def test_answered_proposals_leave_the_list_on_this_table_and_on_another():
    tab = Tab(named(counts(range(5))))
    assert tab.after("only", "") == ["go3", "go4", "say3", "say4"]
    assert tab.after("answer", [["go3", "GO"], ["say3", "SAY"]], True) == ["go4", "say4"]
    tab.analysis.turn_to(vc.VerbData(counts(range(7, 11), seed=1), name="other"))
    assert tab.after("only", "GO") == ["go10", "go7", "go8", "go9"]
    assert tab.after("answer", [["go7", "GO"]], False) == ["go10", "go8", "go9"]
    assert [(each.name, each.rejected) for each in tab.analysis.classes] == [("GO", ("go7",))]


@pytest.mark.slow
def test_long_shots_are_listed_on_request_and_the_page_says_how_many_to_expect_right():
    analysis = vc.Analysis(vc.load_verbs("levin17"))
    analysis.annotate(["stroll", "walk", "trot"], name="walking")
    chances = analysis.classify()["probability"].drop(["stroll", "walk", "trot"])
    tab, listed = Tab(analysis), []
    for unlikely, least in ((False, 0.2), (True, 0.05)):
        listed.append(tab.after("unlikely", unlikely))
        assert listed[-1] == sorted(chances.index[chances >= least])
        assert tab.apply["right"] == round(chances[listed[-1]].sum())
    assert 0 < len(listed[0]) < len(listed[1])
