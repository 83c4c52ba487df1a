import copy
import re

import altair as alt
import numpy as np
import pandas as pd
import pytest
import vl_convert

import verbclust_lab as vc
from tests.analysis.tiny import analysis, verb_data
from verbclust_lab.charts import live, mixture

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def posterior():
    sitting = analysis(alpha=None)
    sitting.wait()
    sitting.must_link("gaze", "stare")
    return sitting.posterior()


def marks(chart, kind):
    svg = vl_convert.vegalite_to_svg(chart.to_dict())
    assert "<b>" not in svg
    return re.findall(rf'aria-label="([^"]*)"[^>]*aria-roledescription="{kind}', svg)


def test_traces_draw_each_chain_and_mark_the_change_of_links(posterior):
    chart = mixture.traces(posterior)
    assert len(marks(chart, 'line mark"')) == 3 * 3
    assert marks(chart, 'rule mark"') == ["sweep: 60"] * 3


def test_histograms_count_the_sweeps_after_the_last_burn_in(posterior):
    tables = live.trace_tables(posterior.trace, posterior.phases)
    assert [tables[name]["sweeps"].sum() for name in live.QUANTITIES] == [3 * 40] * 3
    assert tables["phases"].to_numpy().tolist() == [[0, 20, False], [60, 80, True]]


def test_a_trace_that_varies_by_rounding_alone_has_a_histogram():
    nearly = [-203.7709254, np.nextafter(-203.7709254, 0)] * 10
    trace = pd.DataFrame(
        {"chain": 0, "sweep": range(1, 21), "alpha": 1.0, "n_clusters": 3, "log_joint": nearly}
    )
    tables = live.trace_tables(trace, [(0, 10)])
    assert [tables[name]["sweeps"].sum() for name in live.QUANTITIES] == [10] * 3


def test_a_long_trace_is_thinned_but_keeps_its_last_sweep():
    chain, sweep = np.indices((20, 5000)).reshape(2, -1)
    trace = pd.DataFrame({"chain": chain, "sweep": sweep + 1, **dict.fromkeys(live.QUANTITIES, 1)})
    lines = live.trace_tables(trace, [(0, 100)])["lines"]
    assert len(lines) <= live.MAX_POINTS
    assert lines["sweep"].max() == 5000


def test_the_matrix_has_a_cell_for_each_linked_pair_in_cluster_order(posterior):
    clusters = posterior.consensus(0.8, 0.1)
    order = live.matrix_order(posterior, clusters)
    assert sorted(order) == sorted(posterior.verbs)
    assert clusters.reindex(order).dropna().is_monotonic_increasing
    cells = marks(mixture.link_matrix(posterior, clusters), 'rect mark"')
    assert len(cells) == (posterior.link_probabilities() > 0).sum().sum()


def test_coverage_and_profile_draw_their_figures(posterior):
    assert marks(mixture.coverage(posterior, 0.8), 'rule mark"') == ["prob_link: 0.8"]
    bars = marks(mixture.verb_profile(verb_data(), "<b>x</b>", ["gaze"]), "bar")
    assert len(bars) == 8
    assert any("PP-to" in bar and "91%" in bar for bar in bars)


def test_a_large_matrix_can_name_every_verb():
    counts = pd.DataFrame(np.eye(45) + 1, index=[f"verb{n}" for n in range(45)]).add_prefix("f")
    many = analysis(counts).posterior()
    for labels, expected in ((False, 0), (True, 2)):
        svg = vl_convert.vegalite_to_svg(mixture.link_matrix(many, labels=labels).to_dict())
        assert {svg.count(f">{verb}</text>") for verb in many.verbs} == {expected}


def test_our_charts_show_as_pictures_and_other_charts_are_left_alone(posterior):
    theirs = alt.Chart(pd.DataFrame({"n": [1]})).mark_bar()
    ours = vc.charts.coverage(posterior)
    for chart in (ours, ours.properties(title="Mine"), ours | theirs, copy.deepcopy(ours)):
        shown, _ = chart._repr_mimebundle_()
        assert list(shown) == ["image/png"] and shown["image/png"].startswith(b"\x89PNG")
    assert "text/html" in theirs._repr_mimebundle_()
    assert type(alt.Chart.from_dict(ours.to_dict())) is alt.LayerChart
    with alt.renderers.enable("svg"):
        assert "image/svg+xml" in ours._repr_mimebundle_()
