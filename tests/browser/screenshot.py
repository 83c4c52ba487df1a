"""Retake the picture in the manual: python -m tests.browser.screenshot"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lab import Lab, chromium, serve

ROOT = Path(__file__).parents[2]


def main():
    with tempfile.TemporaryDirectory() as home, serve(Path(home)) as server, chromium() as browser:
        lab = Lab(browser, server)
        page = lab.open(ROOT / "notebooks/workbench.ipynb")
        lab.command("application:toggle-left-area")
        lab.python("bench.analysis.must_link(*bench.analysis.suggestion()); bench.wait()")
        expect(page.locator(".vc-deltas")).to_be_visible()
        lab.assert_charts_drawn()
        page.wait_for_timeout(3000)
        page.screenshot(path=ROOT / "docs/images/workbench.png")
        lab.close()


if __name__ == "__main__":
    main()
