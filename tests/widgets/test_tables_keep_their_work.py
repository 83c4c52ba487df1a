import pytest

import verbclust_lab as vc


@pytest.mark.slow
def test_work_stays_with_its_bundled_table_until_it_is_copied(tmp_path, monkeypatch):
    monkeypatch.setenv("VERBCLUST_AUTOSAVE", str(tmp_path))
    analysis = vc.Analysis(vc.load_verbs("levin17"), recipe="raw", chains=1, burn_in=1, draws=1)
    analysis.pause()
    analysis.must_link("gaze", "stare")
    bench = vc.Workbench(analysis, panels=["toolbar"])
    screen = bench._screen
    assert screen.request("toolbar", "table", 1) and analysis.source.name == "novels"
    assert len(analysis.constraints) == 0
    (waiting,) = screen.elsewhere
    assert screen.request("elsewhere", "bring", waiting["key"])
    analysis.remove_link("gaze", "stare")
    assert screen.request("elsewhere", "return", waiting["key"])
    bench.close()
    assert (analysis.source.name, analysis.constraints.must) == ("levin17", (("gaze", "stare"),))
