import csv
import json
import shutil
from pathlib import Path

from playwright.sync_api import expect

import verbclust_lab as vc
from tests.browser.lab import button, type_in

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
NOTEBOOK = NOTEBOOKS / "ciaula_browser.ipynb"
OVERFLOWING = """root => [root, root.parentElement, ...root.querySelectorAll(
    ':scope > *, .vc-ci-bars > *, .vc-tabs, .vc-ci-class, .vc-ci-intro')]
    .filter(each => each.scrollWidth > each.clientWidth + 1).map(each => each.className)"""


def slider(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def tab(page, name):
    return page.get_by_role("tab", name=name)


def expect_listed(page, classes):
    expect(page.locator(".vc-ci-count")).to_have_text(f"{len(classes):,}")


def expect_lines(figure, n):
    """Open a figure by keyboard, count its lines, and come back to it."""
    figure.press("Enter")
    expect(figure.page.locator(".vc-tally")).to_have_text(f"{n:,} line{'s' * (n != 1)}")
    figure.page.keyboard.press("Escape")
    expect(figure).to_be_focused()


def test_browsing_the_legal_tree(lab):
    tree = vc.Ciaula().fit(vc.load_instances("legal"))
    best, page = tree.best_classes(30), lab.open(NOTEBOOK)
    selected, crumbs = page.locator(".vc-ci-summary"), page.locator(".vc-ci-crumbs button")
    rows = page.locator(".vc-ci-of-best tbody tr")
    expect(rows).to_have_count(30)
    expect(selected).to_contain_text(best[0].label)
    rows.first.press("ArrowDown")
    expect(selected).to_contain_text(best[1].label)
    expect(selected).not_to_contain_text("stability –")
    expect(rows.nth(1)).to_be_focused()

    expect_lines(rows.nth(1).get_by_role("button"), best[1].size)
    verb, n = next(iter(best[1].verbs.items()))
    expect(page.locator(".vc-ci-verbs tbody button").first).to_have_text(verb)
    expect_lines(page.locator(".vc-ci-verbs .vc-figure").first, n)
    cell = page.locator(".vc-ci-heat .vc-figure").first
    expect_lines(cell, round(max(best[1].shares.values()) * best[1].size))

    crumbs.first.click()
    expect(selected).to_contain_text(f"{len(tree):,} instances")
    page.get_by_role("button", name="rarer").click()
    expect(page.locator(".vc-ci-heat .vc-figure")).to_have_count(len(tree.root.shares))
    page.locator(".vc-ci-icicle").click(position={"x": 5, "y": 45})
    expect(selected).to_contain_text(f"{tree[2].size:,} instances")
    expect(crumbs).to_have_count(3)

    handle = slider(page, "gamma").bounding_box()
    page.mouse.move(handle["x"] + 0.6 * handle["width"], handle["y"] + 10)
    page.mouse.down()
    page.mouse.move(handle["x"] + 0.35 * handle["width"], handle["y"] + 10, steps=6)
    gamma = float(slider(page, "gamma").input_value())
    assert gamma < 0.5
    expect_listed(page, tree.basic_level(gamma))
    page.mouse.up()
    outside = {c.id for c in best} - {c.id for c in tree.basic_level(gamma)}
    expect(page.locator(".vc-ci-of-best .vc-ci-outside:visible")).to_have_count(len(outside))
    page.locator(".vc-ci-of-best").get_by_role("button", name="Class", exact=True).click()
    with page.expect_download() as download:
        button(page, "Classes CSV").press("Enter")
    exported = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert [int(row["class"]) for row in exported] == sorted(c.id for c in best)

    tab(page, "Best classes").press("ArrowRight")
    rows = page.locator(".vc-ci-of-basic tbody tr")
    page.locator(".vc-ci-of-basic").get_by_role("button", name="ω").click()
    lowest = min(tree.basic_level(gamma), key=lambda found: (found.omega, -found.size))
    expect(rows.first).to_have_attribute("data-id", str(lowest.id))
    rows.first.click()
    stability = page.evaluate("score => score.toFixed(2)", tree.stability(gamma=gamma)[lowest.id])
    expect(selected).to_contain_text(f"stability {stability}")
    assert lab.python("print(browser.selected.id)") == str(lowest.id)

    type_in(page.get_by_label("Find a verb"), "Pay\n")
    led, spread = tree.best_classes(verb="pay"), tree.uses_of("pay", gamma=gamma)
    expect(page.locator(".vc-ci-uses tbody tr")).to_have_count(len(led) + len(spread))
    expect(selected).to_contain_text(led[0].label)
    with page.expect_download() as download:
        button(page, "Save the hierarchy as SVG").press("Enter")
    assert download.value.path().read_bytes().startswith(b"<svg")
    tab(page, "Compare domains").click()
    compared = page.get_by_label("Verb to compare")
    expect(compared).to_have_value("pay")
    type_in(compared, "")
    lab.paste("givx")
    page.keyboard.press("Backspace")
    page.keyboard.type("e\n")
    given = tree.root.verbs["give"]
    expect(page.locator(".vc-ci-compare thead")).to_contain_text(f"legal, {given} instances")
    expect_lines(page.locator(".vc-ci-compare thead .vc-figure").first, given)

    slider(page, "nu").press("End")
    page.get_by_label("split verbs").press("Space")
    expect_listed(page, vc.Ciaula(1, split_verbs=True).fit(tree.instances).basic_level(gamma))
    with page.expect_download() as download:
        button(page, "Tree JSON").press("Enter")
    exported = json.loads(download.value.path().read_text("utf-8"))
    assert (exported["nu"], exported["split_verbs"]) == (1, True)

    page.set_viewport_size({"width": 1024, "height": 768})
    for name in ("Best classes", "Compare domains", "Step by step"):
        tab(page, name).click()
        expect(tab(page, name)).to_have_attribute("aria-selected", "true")
        assert page.locator(".vc-ciaula").evaluate(OVERFLOWING) == []


def teach(lab):
    """Upload, step, try and add, with real keys in each box."""
    page = lab.page
    summary, error = page.locator(".vc-ci-bars [role=status]"), page.get_by_role("alert")
    typed = page.get_by_role("textbox", name="Instance", exact=True)
    tab(page, "Step by step").click()
    type_in(typed, "go/(GOAL PLACE)")
    lines = b"<b>x</b>/(OBJECT:<i>$y$</i>)\nfile/(OBJECT:DOCUMENT)\nsign/(OBJECT:DOCUMENT)"
    button(page, "Upload").press("Enter")
    upload = {"name": "uses.txt", "mimeType": "text/plain", "buffer": lines}
    page.locator("[data-slot=instances] input[type=file]").set_input_files(upload)
    button(page, "Use this data").click()
    expect(summary).to_contain_text("3 instances")
    expect(typed).to_have_value("go/(GOAL PLACE)")

    button(page, "First").press("Enter")
    expect(page.locator(".vc-ci-partial")).to_contain_text("only 1 of 3 instances")
    expect(page.locator(".vc-ci-title")).to_have_text("object: <i>$y$</i>")
    expect(page.locator(".vc-ci-verbs tbody button").first).to_have_text("<b>x</b>")
    expect(page.locator(".vc-ci-reason")).to_contain_text("Forced.")
    page.keyboard.press("Enter")
    expect(page.locator(".vc-ci-won").first).to_contain_text("insert into class 2 (file)")

    button(page, "Add").click()
    expect(error).to_contain_text("line 1")
    type_in(typed, "")
    button(page, "Add").click()
    expect(error).to_contain_text("Type an instance first")
    typed.click()
    lab.paste("go/(OBJECT:DOCUMNT")
    page.keyboard.type(")\n")
    expect(page.get_by_text("Did you mean DOCUMENT?")).to_be_visible()
    expect(summary).to_contain_text("2 instances")
    button(page, "Add").dblclick()
    expect(page.get_by_text("It is now in class")).to_be_visible()
    expect(typed).to_have_value("")
    expect(error).to_have_count(0)
    button(page, "Use all instances").press("Enter")
    expect(summary).to_contain_text("4 instances")
    button(page, "Undo").press("Enter")
    expect(summary).to_contain_text("2 instances")
    button(page, "Redo").press("Enter")
    expect(summary).to_contain_text("4 instances")

    type_in(page.get_by_label("Find a verb"), "Go\n")
    page.locator(".vc-ci-uses .vc-figure").press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("go/(OBJECT:DOCUMNT)")
    page.keyboard.press("Escape")


def test_teaching_and_reading_a_corpus(lab):
    shutil.copy(NOTEBOOKS / "samples/village.conllu", lab.server.folder)
    page = lab.open("import verbclust_lab as vc; (browser := vc.CiaulaBrowser('rain/()'))")
    teach(lab)
    assert lab.python("print(*browser.tree.root.verbs)") == "<b>x</b> file go sign"
    lab.kill_kernel()
    lab.run_all()
    button(page, "Restore").press("Enter")
    expect(page.locator(".vc-ci-bars [role=status]")).to_contain_text("4 instances")

    found = vc.extract(NOTEBOOKS / "samples/village.conllu", progress=False)
    n = found.instances["instance"].nunique()
    button(page, "Corpus…").press("Enter")
    type_in(page.get_by_role("dialog").get_by_role("textbox", name="folder"), "village.conllu\n")
    expect(page.locator(".vc-ci-bars [role=status]")).to_contain_text(f"{n} instances")
    page.locator(".vc-ci-crumbs button").first.click()
    expect(page.locator(".vc-ci-summary")).to_contain_text(f"{n} instances")
    expect_lines(page.locator(".vc-ci-summary .vc-figure"), n)
    expect(page.get_by_label("Data").get_by_role("option")).to_have_text(
        ["your tree", "uses.txt", "village", "legal", "commercial", "italian"]
    )


def test_the_browser_under_voila(voila):
    lab = voila(NOTEBOOK)
    page = lab.page
    slider(page, "alpha").press("End")
    expect(page.get_by_role("tabpanel", name="Best classes")).to_contain_text("Lower alpha")
    assert "Run All" not in page.inner_text("body")
    slider(page, "alpha").press("Home")
    page.locator(".vc-ci-crumbs button").first.click()
    expect(page.locator(".vc-ci-title")).to_contain_text("more")
    assert len(page.locator(".vc-ci-title").inner_text()) < 250
    tab(page, "Compare domains").click()
    type_in(page.get_by_label("Verb to compare"), "pay\n")
    paid = vc.load_instances("legal").query("verb == 'pay'")["instance"].nunique()
    expect(page.locator(".vc-ci-compare thead")).to_contain_text(f"legal, {paid} instances")
    teach(lab)
