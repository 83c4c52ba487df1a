"""The map, the tree of classes and the flows."""

import re
from itertools import combinations
from math import dist
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lab import button, open_tab, type_in

BENCH = f"""
import sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r})
import verbclust_lab as vc
from tests.analysis.tiny import analysis
(bench := vc.Workbench(analysis()))
"""
PAINTED = """async ({ map }) => {
    await new Promise(requestAnimationFrame);
    const at = (dot) => Object.values(map.camera.toScreen(dot));
    return {
        at: Object.fromEntries(map.scene.dots.map((dot) => [dot.verb, at(dot)])),
        labels: map.written.map(({ region, ...box }) => box),
        hollow: map.scene.dots.filter((dot) => dot.unsure).map((dot) => dot.verb),
        ringed: map.scene.ringed.map((dot) => dot.verb),
    };
}"""
SAY = ["say", "state", "claim", "$remark$"]


def settle(lab):
    expect(lab.page.locator(".vc-bench")).to_have_attribute("aria-busy", "false")
    lab.python("bench.wait()")
    return lab.page.locator(".vc-map canvas").evaluate(PAINTED)


def overlap(one, other):
    return all(
        one[start] < other[start] + other[size] and other[start] < one[start] + one[size]
        for start, size in (("left", "width"), ("top", "height"))
    )


def lasso(canvas, points):
    """Shift-drag round these points."""
    box, mouse = canvas.bounding_box(), canvas.page.mouse
    xs, ys = ([box[axis] + point[at] for point in points] for at, axis in enumerate("xy"))
    left, right, top, bottom = min(xs) - 6, max(xs) + 6, min(ys) - 6, max(ys) + 6
    mouse.move(left, top)
    canvas.page.keyboard.down("Shift")
    mouse.down()
    for corner in ((right, top), (right, bottom), (left, bottom)):
        mouse.move(*corner)
    mouse.up()
    canvas.page.keyboard.up("Shift")


def test_the_map_follows_the_page_and_acts_on_its_verbs(lab):
    page = lab.open(BENCH)
    view, keys = page.locator(".vc-bench"), page.keyboard
    canvas, chosen = view.locator(".vc-map canvas"), view.locator(".vc-selection")
    readout = view.locator(".vc-map-readout")
    expect(view.locator(".vc-status")).to_contain_text("Done")
    open_tab(view, "Check", "Link matrix")
    button(view.locator(".vc-cards-head"), "Map").click()
    assert canvas.bounding_box()["height"] > 1.4 * view.locator(".vc-dock").bounding_box()["height"]
    first = settle(lab)
    x, y = first["at"]["<b>x</b>"]
    canvas.hover(position={"x": x, "y": y})
    expect(readout).to_contain_text("<b>x</b> · #")
    page.mouse.wheel(0, -900)
    readout.hover()
    close = settle(lab)
    assert dist(close["at"]["<b>x</b>"], (x, y)) < 6
    height = canvas.bounding_box()["height"]
    in_view = {v for v in ("<b>x</b>", "run", "walk", "stroll") if 0 < close["at"][v][1] < height}
    assert len(in_view) > 1 and in_view <= {label["text"] for label in close["labels"]}
    for labels in (first["labels"], close["labels"]):
        assert not any(overlap(*pair) for pair in combinations(labels, 2))
    button(view.locator(".vc-map"), "Show all verbs").click()
    assert first["hollow"] == ["wander"]
    view.get_by_role("slider", name="prob_link").press("End")
    covered = lab.python("bench.wait(); print(*bench.analysis.clusters().index)").split()
    assert {*settle(lab)["hollow"]} == {"wander"} | first["at"].keys() - {*covered}
    button(view, ".85").click()

    x, y = first["at"]["say"]
    canvas.click(position={"x": x, "y": y})
    expect(view.get_by_label("verb to inspect")).to_have_value("say")
    type_in(view.get_by_label("verb to inspect"), "run\n")
    assert "run" in settle(lab)["ringed"]
    pictures = {canvas.evaluate("canvas => canvas.toDataURL()")}
    for colour in ("by gold class", "PP-at"):
        view.get_by_label("Colour by").select_option(label=colour)
        settle(lab)
        pictures.add(canvas.evaluate("canvas => canvas.toDataURL()"))
    assert len(pictures) == 3
    expect(view.locator(".vc-map-key")).to_have_text("091%")

    lasso(canvas, [first["at"][verb] for verb in SAY])
    expect(chosen).to_contain_text("4 verbs")
    button(chosen, "Name…").click()
    keys.type("<i>saying\n")
    expect(chosen).to_be_hidden()
    assert lab.python("print(*sorted(bench.analysis.named()['verbs'][0]))").split() == sorted(SAY)
    assert "<i>saying" in [label["text"] for label in settle(lab)["labels"]]

    # The search box and the keys select as a lasso does.
    for verb in ("stroll", "glance"):
        type_in(view.get_by_label("Search"), f"{verb}\n")
        expect(readout).to_contain_text("1 verb found")
    expect(chosen).to_contain_text("2 verbs: stroll, glance")
    type_in(view.get_by_label("Search"), "")
    button(chosen, "Link them").press("Enter")
    expect(view.locator(".vc-link")).to_have_text(re.compile("glance = stroll|stroll = glance"))
    expect(canvas).to_be_focused()
    linked = settle(lab)["at"]
    assert dist(linked["stroll"], linked["glance"]) < dist(
        *map(first["at"].get, ("stroll", "glance"))
    )

    type_in(view.get_by_label("Search"), "claim")
    canvas.press("ArrowRight")
    expect(readout).to_contain_text("claim · #")
    before = settle(lab)["at"]
    keys.type("+c")
    after = settle(lab)["at"]
    assert dist(after["claim"], after["say"]) > 1.4 * dist(before["claim"], before["say"])
    expect(chosen).to_contain_text("4 verbs")
    keys.press("Space")
    button(chosen, "Only these").press("Enter")
    expect(button(view, "Subset: 3")).to_be_visible()
    assert settle(lab)["at"].keys() == {*SAY} - {"claim"}


def test_the_tree_folds_and_follows_the_level_and_two_results_stand_side_by_side(lab):
    page = lab.open(BENCH)
    view = page.locator(".vc-bench")
    tree, rows = view.locator(".vc-tree"), view.locator(".vc-tree-row")
    expect(view.locator(".vc-status")).to_contain_text("Done")
    button(view.locator(".vc-cards-head"), "Tree").click()
    expect(rows).to_have_count(int(lab.python("print(bench.analysis.clusters().nunique())")))
    root = tree.get_by_role("button", name="clusters with").first
    root.press("Enter")
    expect(rows).to_have_count(1)
    expect(root).to_be_focused()
    type_in(view.get_by_label("Search"), "<b>x")
    expect(tree.locator("[data-verb][aria-current]")).to_contain_text("<b>x</b>")
    type_in(view.get_by_label("Search"), "")
    view.get_by_role("slider", name="prob_link").press("Home")
    expect(view.locator(".vc-cards")).to_have_attribute("data-prob-link", "0")
    expect(rows).to_have_count(int(lab.python("print(bench.analysis.clusters().nunique())")))
    rows.first.get_by_role("button", name="verbs of").click()
    tree.locator("[data-verb=gaze]").click()
    expect(view.get_by_label("first verb")).to_have_value("gaze")

    button(view, ".85").click()
    open_tab(view, "Check", "Flows")
    flows = view.locator(".vc-flows")
    expect(flows.locator(".vc-flow-side").first).to_have_text("lookmovesay")
    lab.python("bench.analysis.select(classes=['look', 'move'])")
    expect(flows.get_by_label("Set beside")).to_have_value("previous result")
    expect(flows.locator(".vc-flow-setting", has_text="verbs138")).to_have_count(1)
    flows.locator(".vc-band-none").first.click()
    expect(flows.locator(".vc-flow-moves")).to_contain_text("→ (none)saystateclaim$remark$")
    flows.scroll_into_view_if_needed()
    lab.assert_fits(flows)
    with page.expect_download() as download:
        button(flows, "flows as SVG").click()
    assert "previous result" in download.value.path().read_text("utf-8")
