"""Retake the picture in the manual: python -m tests.browser.ciaula_screenshot"""

import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lab import Lab, chromium, serve

ROOT = Path(__file__).parents[2]


def main():
    with tempfile.TemporaryDirectory() as home, serve(Path(home)) as server, chromium() as browser:
        lab = Lab(browser, server)
        page = lab.open(ROOT / "notebooks/ciaula_browser.ipynb")
        lab.command("application:toggle-left-area")
        page.locator(".vc-ci-of-best tbody tr", has_text="recipient").first.click()
        expect(page.locator(".vc-ci-summary")).to_contain_text("recipient")
        expect(page.locator(".vc-ci-summary")).not_to_contain_text("stability –")
        lab.assert_charts_drawn()
        page.wait_for_timeout(2000)
        page.screenshot(path=ROOT / "docs/images/ciaula-browser.png")
        lab.close()


if __name__ == "__main__":
    main()
