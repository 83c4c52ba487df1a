"""Retake the picture in the manual: python -m tests.browser.screenshot"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lab import Lab, chromium, serve

ROOT = Path(__file__).parents[2]
# The first suggested pair that a linguist would call the same.
LINK = """
gold = bench.analysis.data.gold
pairs = bench.analysis.posterior().suggest(50)
bench.analysis.must_link(*next((a, b) for a, b in pairs if gold[a] == gold[b]))
bench.wait()
"""


def main():
    with tempfile.TemporaryDirectory() as home, serve(Path(home)) as server, chromium() as browser:
        lab = Lab(browser, server)
        page = lab.open(ROOT / "notebooks/workbench.ipynb")
        lab.command("application:toggle-left-area")
        lab.python(LINK)
        expect(page.locator(".vc-deltas")).to_be_visible()
        lab.assert_charts_drawn()
        page.wait_for_timeout(3000)
        page.screenshot(path=ROOT / "docs/images/workbench.png")
        lab.close()


if __name__ == "__main__":
    main()
