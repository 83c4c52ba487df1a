"""Time the workbench inside Chromium and real JupyterLab: python -m benchmarks.workbench_latency"""

import json
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, expect

from tests.browser.lab import Lab, chromium, serve

# Down and up again, over the range in which the clusters change most.
THRESHOLDS = [value / 100 for value in [*range(98, 40, -3), *range(42, 100, 3)]]
APART = """
import json
cards = [card for card in bench.analysis.cards() if len(card.verbs) > 1]
print(json.dumps([card.verbs[0] for card in cards[:2]]))
"""


def report(what: str, times: list[float], target: int | None) -> None:
    line = f"{what:<46}median {median(times):5.0f} ms  worst {max(times):5.0f}  n={len(times)}"
    if target is not None:
        line += f"  target {target}: {'met' if median(times) <= target else 'MISSED'}"
    print(line, flush=True)


def drag(page: Page, *, sampling: bool) -> list[float]:
    times = []
    for value in THRESHOLDS:
        elapsed, was_sampling = page.evaluate("value => latency.slider(value)", value)
        assert was_sampling == sampling
        times.append(elapsed)
        page.wait_for_timeout(30)
    return times


def at_rest(lab: Lab) -> None:
    expect(lab.page.locator(".vc-status")).to_contain_text("Done", timeout=900_000)
    lab.python("bench.wait()")
    lab.assert_charts_drawn()


def measure(lab: Lab, name: str, target: int, links: int) -> None:
    page = lab.open(f"import verbclust_lab as vc\n(bench := vc.Workbench(vc.load_verbs({name!r})))")
    at_rest(lab)
    page.evaluate(f"() => {{ {Path(__file__).with_suffix('.js').read_text()} }}")
    print(lab.python("print(bench.analysis.data)"))
    report("  slider to cards, at rest", drag(page, sampling=False), target)
    page.get_by_role("button", name=".95").click()
    times = []
    for _ in range(links):
        at_rest(lab)
        times.append(page.evaluate("pair => latency.link(pair)", json.loads(lab.python(APART))))
        at_rest(lab)
        lab.python("bench.analysis.undo(); bench.wait()")
    if times:
        report("  new link to updated cards", [joined for joined, _ in times], 1000)
        report("  new link to cards from a full set of draws", [done for _, done in times], None)
    lab.python("for _ in range(100): bench.analysis.extend()")
    expect(page.locator(".vc-status")).to_contain_text("Sampling")
    report("  slider to cards, while sampling", drag(page, sampling=True), target)
    lab.python("bench.close()")


def main() -> None:
    with tempfile.TemporaryDirectory() as home, serve(Path(home)) as server, chromium() as browser:
        for name, target, links in (("levin17", 100, 7), ("novels", 300, 0)):
            lab = Lab(browser, server)
            measure(lab, name, target, links)
            lab.close()


if __name__ == "__main__":
    main()
