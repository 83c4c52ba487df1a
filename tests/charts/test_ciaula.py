import re

import pytest

import verbclust_lab as vc
from tests.ciaula.plain_tree import as_table, random_instances
from verbclust_lab.charts import ciaula as charts
from verbclust_lab.charts.images import chart_bytes
from verbclust_lab.ciaula.hierarchy import Level

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def tree():
    return vc.Ciaula().fit(as_table(random_instances(0, 200)))


@pytest.mark.parametrize(
    ("draw", "text"),
    [
        (charts.omega_typicality, "instances: 200"),
        (lambda tree: charts.heat_map(tree.root), "role: r2; share"),
        (lambda tree: charts.option_utilities(tree.place("v1/(R0:T0)")), "start a new class"),
        (lambda tree: charts.verb_profiles("v1", {"one": tree, "two": tree}), "domain: two"),
    ],
)
def test_each_chart_draws_its_data(tree, draw, text):
    assert text in chart_bytes(draw(tree), ".svg").decode()


def test_the_icicle_labels_each_class_by_what_it_adds():
    text = "pay/(OBJECT:AMOUNT)\nowe/(OBJECT:AMOUNT)\nsit/(PLACE:LAND)\nlie/(PLACE:LAND)\n" * 3
    svg = chart_bytes(charts.icicle(vc.Ciaula().fit(text)), ".svg").decode()
    labels = {"all uses", "object: amount", "place: land", "pay", "owe", "sit", "lie"}
    assert set(re.findall(r">([^<]+)</text>", svg)) == labels | {"depth", "0", "1", "2"}
    assert svg.count('fill="#93bdee"') == 6


def test_the_heat_map_says_what_it_leaves_out():
    tree = vc.Ciaula().fit("\n".join(f"v/(R:T{n})" for n in range(33)))
    assert "Not shown: 3 rarer types" in chart_bytes(charts.heat_map(tree.root), ".svg").decode()


def test_the_plane_stands_for_every_class(tree):
    points = charts.plane_tables(tree.hierarchy, Level())["points"]
    assert points["classes here"].sum() == len(tree.classes())
    assert points.loc[points["basic"], "classes here"].sum() == len(tree.basic_level())
