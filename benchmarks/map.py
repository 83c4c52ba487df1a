"""The map's faithfulness and speed: python -m benchmarks.map [python] [browser]"""

import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import expect
from scipy.spatial import KDTree

import verbclust_lab as vc
from tests.browser.lab import Lab, button, chromium, serve

LINKS = 2
# Three thousand verbs in a hundred classes, with so few uses each that many are unsure.
LARGE = """
import numpy as np, verbclust_lab as vc
rng = np.random.default_rng(0)
counts = rng.multinomial(25, rng.dirichlet(np.full(40, 0.2), 100)[rng.integers(100, size=3000)])
data = vc.VerbData(counts, verbs=[f"verb{n}" for n in range(3000)])
(bench := vc.Workbench(data, recipe="raw", chains=2, burn_in=20, lag=1, prob_link=0.7))
"""
OPEN = """async bench => {
    const began = performance.now();
    [...bench.querySelectorAll('button')].find(each => each.textContent === 'Map').click();
    while (!bench.querySelector('.vc-map canvas').map.written.length)
        await new Promise(requestAnimationFrame);
    return performance.now() - began;
}"""
MOVE = """async ({ map }) => {
    const times = [];
    for (let frame = 0; frame < 120; frame++) {
        const began = await new Promise(requestAnimationFrame);
        times.push(began);
        map.camera.pan(frame < 60 ? 2 : -2, 0);
        map.zoom(frame < 60 ? 1.04 : 1 / 1.04);
    }
    return times;
}"""


def among_own(places: pd.DataFrame, clusters: pd.Series) -> float:
    """The share of each covered verb's three nearest points that are in its cluster."""
    own = clusters.reindex(places.index).to_numpy(dtype=float)
    nearest = KDTree(places).query(places, 4)[1][:, 1:]
    return (own[nearest] == own[:, None])[~np.isnan(own)].mean()


def in_python(name: str) -> None:
    analysis = vc.Analysis(vc.load_verbs(name))
    posterior, began = analysis.posterior(), time.process_time()
    places = posterior.map()
    print(f"{name}: tree and first map in {time.process_time() - began:.2f} CPU s")
    rng = np.random.default_rng(0)
    for links in range(LINKS + 1):
        if links:
            analysis.must_link(*rng.choice(posterior.verbs, 2, replace=False))
            posterior, earlier = analysis.posterior(), places
            places = posterior.map()
            stayed = np.mean(np.linalg.norm(places - earlier, axis=1) < 1)
            print(f"  link {links}: {stayed:.0%} of the verbs moved less than one spacing")
        views = {"partition": posterior.partition(), "consensus": analysis.clusters()}
        print(
            "  nearest three:", {view: f"{among_own(places, c):.0%}" for view, c in views.items()}
        )


def cpu_seconds() -> float:
    """The time that the server, the kernel and the browser have used."""
    return sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children(recursive=True))


def in_the_browser() -> None:
    with tempfile.TemporaryDirectory() as home, serve(Path(home)) as server, chromium() as browser:
        lab = Lab(browser, server)
        bench = lab.open(LARGE).locator(".vc-bench")
        expect(bench.locator(".vc-status")).to_contain_text("Done", timeout=600_000)
        lab.python("bench.wait()")
        began = cpu_seconds()
        waited = bench.evaluate(OPEN) / 1000
        print(f"3,000 verbs: click to map in {waited:.1f} s, {cpu_seconds() - began:.1f} CPU s")
        button(bench, "Hide").click()
        began = cpu_seconds()
        frames = np.diff(bench.locator(".vc-map canvas").evaluate(MOVE))
        spent = 1000 * (cpu_seconds() - began) / len(frames)
        print(f"  a frame of panning and zooming: {np.median(frames):.0f} ms, {spent:.0f} CPU ms")
        lab.close()


if __name__ == "__main__":
    parts = sys.argv[1:] or ["python", "browser"]
    for table in ("levin17", "novels") if "python" in parts else ():
        in_python(table)
    if "browser" in parts:
        in_the_browser()
