import pandas as pd
import pytest

import verbclust_lab as vc
from tests.analysis.tiny import analysis, verb_data

pytestmark = pytest.mark.slow


def labels(study):
    return study.to_frame().dropna(subset="cluster").set_index("verb")["label"].to_dict()


def test_a_change_keeps_the_last_finished_result_in_both_views_and_through_saving():
    study = analysis()
    study.annotate("gaze", name="looking")
    assert study.previous_result() is None
    consensus, scores = labels(study), study.scores()
    study.configure(alpha=50.0)
    study.configure(alpha=60.0)
    study.wait()
    study.reset()
    for each in (study, vc.Analysis.open(study.to_bytes())):
        previous = each.previous_result()
        assert previous.clusters.to_dict() == consensus and "looking" in consensus.values()
        pd.testing.assert_series_equal(previous.scores.dropna(), scores.dropna(), check_names=False)
        assert previous.about["alpha"] == "0.5"
        each.show("partition")
        assert len(each.previous_result().clusters) == 13


def test_the_panel_says_what_differs_and_when_nothing_can_be_compared(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bench = vc.Workbench(analysis(), panels=["flows"])

    def shown():
        bench.wait()
        return bench._screen.flows

    assert shown()["others"] == ["gold classes"]
    bench.analysis.configure(seed=3)
    assert shown()["differences"] == {"seed": ("0", "3")}
    assert ["AMI", 1, 1] in shown()["scores"]
    bench.analysis.turn_to(verb_data().to_frame().rename(index=str.upper))
    assert shown()["others"] == ["previous result"] and "bands" not in shown()
    assert ["AMI", 1, None] in shown()["scores"]
    bench.close()
