"""Retake the pictures in the manual: python -m tests.browser.screenshot"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lab import Lab, button, chromium, serve

ROOT = Path(__file__).parents[2]
# The first suggested pair that a linguist would call the same.
LINK = """
gold = bench.analysis.data.gold
pairs = bench.analysis.posterior().suggest(50)
bench.analysis.must_link(*next((a, b) for a, b in pairs if gold[a] == gold[b]))
"""


def main():
    with tempfile.TemporaryDirectory() as home, serve(Path(home)) as server, chromium() as browser:
        lab = Lab(browser, server)
        page = lab.open(ROOT / "notebooks/workbench.ipynb")
        bench = page.locator(".vc-bench")

        def take(name, scope):
            expect(bench).to_have_attribute("aria-busy", "false")
            lab.python("bench.wait()")
            lab.assert_charts_drawn()
            page.mouse.move(0, 0)
            page.wait_for_timeout(3000)
            scope.screenshot(path=ROOT / f"docs/images/{name}.png")

        lab.command("application:toggle-left-area")
        lab.python(LINK)
        take("workbench", page)
        bench.get_by_label("Data", exact=True).select_option("novels")
        for name in ("Map", "Hide", "Best partition"):
            button(bench, name).click()
        take("map", bench.locator(".vc-cards"))
        lab.close()


if __name__ == "__main__":
    main()
