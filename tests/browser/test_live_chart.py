import pytest
from playwright.sync_api import TimeoutError, expect

CELL = """
import altair as alt, pandas as pd
from verbclust_lab.widgets.live_chart import LiveChart
bars = alt.Chart(alt.NamedData("rows"), width="container").mark_bar().encode(x="n:Q", y="verb:N")
chart = LiveChart(bars, rows=pd.DataFrame({"verb": ["<b>x</b>"], "n": [1]}))
clicked = []
chart.on_click(clicked.append)
chart
"""


def test_a_chart_draws_offline_changes_in_place_and_is_noticed_when_blank(lab):
    page = lab.open(CELL)
    bars = page.locator(".vc-chart .role-mark path")
    expect(bars).to_have_count(1)
    expect(page.locator(".vc-chart")).to_contain_text("<b>x</b>")
    bars.click()
    picture = page.locator(".vc-chart svg").element_handle()

    lab.python("chart.update(rows=pd.DataFrame({'verb': [], 'n': []}))")
    expect(bars).to_have_count(0)
    with pytest.raises(TimeoutError):
        lab.assert_charts_drawn(timeout=300)

    lab.python("chart.update(rows=pd.DataFrame({'verb': ['a', 'b'], 'n': [1, 2]}))")
    expect(bars).to_have_count(2)
    assert picture.evaluate("svg => svg.isConnected")
    assert lab.python("print(clicked[0]['verb'])") == "<b>x</b>"
