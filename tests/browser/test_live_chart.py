from pathlib import Path

import pytest
from playwright.sync_api import TimeoutError, expect

CELL = f"""
import sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r})
from tests.browser.toy import Bars
from verbclust_lab.widgets.base.page import Page
(page := Page({{"bars": (bars := Bars())}}))
"""


def test_a_chart_draws_offline_changes_in_place_and_is_noticed_when_blank(lab):
    page = lab.open(CELL)
    bars = page.locator(".vc-chart .role-mark path")
    expect(bars).to_have_count(1)
    expect(page.locator(".vc-chart")).to_contain_text("<b>x</b>")
    bars.click()
    picture = page.locator(".vc-chart svg").element_handle()

    lab.python("page.request('bars', 'show', [])")
    expect(bars).to_have_count(0)
    with pytest.raises(TimeoutError):
        lab.assert_charts_drawn(timeout=300)

    lab.python("page.request('bars', 'show', ['a', 'b'])")
    expect(bars).to_have_count(2)
    assert picture.evaluate("svg => svg.isConnected")
    assert lab.python("print(bars.clicked)") == "<b>x</b>"
