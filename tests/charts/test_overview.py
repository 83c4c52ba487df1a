import re
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import verbclust_lab as vc
from tests.dpmm.tables import posterior_of
from verbclust_lab.charts.images import chart_bytes

pytestmark = pytest.mark.slow
DRAWS = [[0, 0, 0, 1, 1, 1, 2, 2, last] for last in (0, 1, 2, 2, 3)] + [[0] * 6 + [1, 1, 2]]


def drawn(chart):
    """Return the picture's width, its texts and its source."""
    svg = chart_bytes(chart, ".svg").decode()
    root = ElementTree.fromstring(svg)
    return float(root.get("width")), [each.text for each in root.findall(".//{*}text")], svg


def test_the_map_has_a_point_for_each_verb_and_shows_doubt_without_colour():
    labels = {1: "<b>$x$</b>"}
    width, texts, svg = drawn(vc.charts.verb_map(posterior_of(DRAWS), labels=labels))
    assert width <= 340 and {"<b>$x$</b>", "6, 7, 8"} <= set(texts)
    hollow = dict(re.findall(r'aria-label="[^"]*verb: (\d)"[^>]* fill="([^"]+)"', svg))
    assert len(hollow) == 9 and [verb for verb in hollow if hollow[verb] == "white"] == ["8"]


def test_more_verbs_than_altair_takes_are_mapped_and_no_labels_overlap():
    chart = vc.charts.verb_map(posterior_of([np.arange(5_100) // 30]))
    assert len(chart.layer[1].to_dict()["datasets"].popitem()[1]) == 5_100
    labels = chart.layer[-1].to_dict()["datasets"].popitem()[1]
    assert len(labels) > 20
    for at, one in enumerate(labels):
        for other in labels[:at]:
            apart = abs(one["x"] - other["x"]) > 2.8 * (len(one["text"]) + len(other["text"]))
            assert apart or abs(one["y"] - other["y"]) > 10


def test_the_tree_has_a_row_for_each_cluster_with_the_likeliest_side_by_side():
    posterior = posterior_of(DRAWS)
    width, texts, _ = drawn(vc.charts.class_tree(posterior, labels={1: "first " * 20}))
    rows = [text for text in texts if text and text.endswith("(3)")]
    assert width <= 345 and rows[0].endswith("… (3)") and rows[1:] == ["3, 4, 5 (3)", "6, 7, 8 (3)"]


def test_flows_name_both_sides_and_count_the_verbs_that_one_lacks():
    before = pd.Series({"a": 1, "b": 1, "c": 2, "d": None}, name="cluster")
    chart = vc.charts.flows(before, {"a": "<go>", "b": "say", "c": "say", "d": ("say", "go")})
    width, texts, _ = drawn(chart)
    assert width <= 340
    assert {"cluster", "1 (2)", "2 (1)", "(none) (1)", "<go> (1)", "say (3)"} <= set(texts)
