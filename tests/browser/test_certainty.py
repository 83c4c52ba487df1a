"""The number of classes, scores of what is shown, a second look, and a no."""

from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lab import button, open_tab, type_in

BENCH = f"""
import sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r})
import numpy as np, verbclust_lab as vc
from tests.dpmm.tables import planted
data = planted(4, 8)
one, other = (list(data.gold.index[data.gold == name]) for name in "01")
links = vc.Constraints([one[:2], (one[2], other[0]), other[1:3]])
analysis = vc.Analysis(data, constraints=links, burn_in=10)
vc.Workbench(analysis)
"""


def test_the_page_says_how_sure_it_is(lab):
    page = lab.open(BENCH)
    bench = page.locator(".vc-bench:visible")
    expect(bench.locator(".vc-status")).to_contain_text("Done")
    suggestion = bench.locator(".vc-suggestion")
    expect(suggestion).to_contain_text("you said “same”")
    expect(bench.locator(".vc-doubted")).to_have_count(1)
    button(suggestion, "Different").click()
    expect(suggestion).to_contain_text("Suggested pair")
    expect(bench.locator(".vc-doubted")).to_have_count(0)
    expect(bench.locator(".vc-card")).to_have_count(4)

    button(bench, "Best partition").click()
    level = bench.get_by_label("number of classes")
    expect(level).to_have_value("4")
    type_in(level, "2")
    page.keyboard.press("Enter")
    expect(bench.locator(".vc-card")).to_have_count(2)
    open_tab(bench, "Check", "Scores")
    expect(bench.locator(".vc-scores")).to_contain_text("partition as shown, over 32 of the 32")
    lab.python("assert vc.Analysis.open(analysis.to_bytes()).scores()['clusters'] == 2")
    button(bench, "auto").click()
    expect(level).to_have_value("4")

    lab.python("analysis.turn_to(np.random.default_rng(0).multinomial(99, [0.1] * 10, 40))")
    expect(bench).to_contain_text("△ no classes")
    expect(bench.locator(".vc-cards")).to_contain_text("Try more text")
    expect(bench).not_to_contain_text("✓ chains agree")
