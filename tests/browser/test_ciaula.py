import json
from pathlib import Path

from playwright.sync_api import expect

import verbclust_lab as vc

NOTEBOOK = Path(__file__).parents[2] / "notebooks" / "ciaula_browser.ipynb"


def slider(page, name):
    return page.get_by_role("slider", name=name, exact=True)


def expect_listed(page, classes):
    expect(page.locator(".vc-ci-count")).to_have_text(f"{len(classes):,}")


def test_browsing_the_legal_tree(lab):
    tree = vc.Ciaula().fit(vc.load_instances("legal"))
    page = lab.open(NOTEBOOK)
    expect_listed(page, tree.basic_level())
    lab.assert_charts_drawn()
    selected, crumbs = page.locator(".vc-ci-summary"), page.locator(".vc-ci-crumbs button")
    rows = page.locator(".vc-ci-list tbody tr")

    page.locator(".vc-ci-icicle").click(position={"x": 5, "y": 45})
    expect(selected).to_contain_text(f"{tree[2].size:,} instances")
    expect(crumbs).to_have_count(3)
    expect(selected).to_contain_text(tree[2].label)
    crumbs.first.click()
    expect(selected).to_contain_text(f"{len(tree):,} instances")

    handle = slider(page, "gamma").bounding_box()
    page.mouse.move(handle["x"] + 0.6 * handle["width"], handle["y"] + 10)
    page.mouse.down()
    page.mouse.move(handle["x"] + 0.35 * handle["width"], handle["y"] + 10, steps=6)
    gamma = float(slider(page, "gamma").input_value())
    assert gamma < 0.5
    expect_listed(page, tree.basic_level(gamma))
    page.mouse.up()

    page.locator(".vc-ci-list").get_by_role("button", name="ω").click()
    lowest = min(tree.basic_level(gamma), key=lambda found: (found.omega, -found.size))
    expect(rows.first).to_have_attribute("data-id", str(lowest.id))
    expect(rows.first).to_contain_text(lowest.label)
    rows.first.click()
    stability = page.evaluate("score => score.toFixed(2)", tree.stability(gamma=gamma)[lowest.id])
    expect(selected).to_contain_text(f"stability {stability}")
    assert lab.python("print(browser.selected.id)") == str(lowest.id)

    page.get_by_label("Find a verb").fill("make")
    page.keyboard.press("Enter")
    uses = tree.uses_of("make", gamma=gamma)
    expect(page.locator(".vc-ci-uses tbody tr")).to_have_count(len(uses))
    expect(page.get_by_text("likely error")).to_have_count(int(uses["suspect"].sum()))

    page.get_by_role("tab", name="Compare domains").click()
    expect(page.locator(".vc-ci-compare thead")).to_contain_text("commercial")

    slider(page, "nu").fill("0.5")
    expect_listed(page, vc.Ciaula(0.5).fit(tree.instances).basic_level(gamma))
    with page.expect_download() as download:
        page.get_by_role("button", name="Tree JSON").click()
    assert json.loads(download.value.path().read_text("utf-8"))["nu"] == 0.5


def test_teaching_with_uploaded_and_typed_instances(lab):
    page = lab.open("import verbclust_lab as vc; (browser := vc.CiaulaBrowser('rain/()'))")
    summary, error = (
        page.locator(".vc-ci-bars [role=status]"),
        page.locator(".vc-ciaula > .vc-error"),
    )
    lines = b"<b>x</b>/(OBJECT:<i>$y$</i>)\nfile/(OBJECT:DOCUMENT)\nsign/(OBJECT:DOCUMENT)"
    page.get_by_role("button", name="Upload", exact=True).click()
    upload = {"name": "uses.txt", "mimeType": "text/plain", "buffer": lines}
    page.locator("[data-slot=instances] input[type=file]").set_input_files(upload)
    page.get_by_role("button", name="Use this data").click()
    expect(summary).to_contain_text("3 instances")

    page.get_by_role("tab", name="Step by step").click()
    page.get_by_role("button", name="First").click()
    expect(page.locator(".vc-ci-title")).to_have_text("object: <i>$y$</i>")
    expect(page.locator(".vc-ci-verbs tbody button")).to_have_text("<b>x</b>")
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".vc-ci-won").first).to_contain_text("insert into class 2 (file)")

    typed = page.get_by_role("textbox", name="Instance", exact=True)
    typed.fill("go/(GOAL PLACE)")
    page.get_by_role("button", name="Add", exact=True).click()
    expect(error).to_contain_text("line 1")
    expect(summary).to_contain_text("2 instances")
    typed.fill("go/(GOAL:PLACE)")
    typed.press("Enter")
    expect(page.locator(".vc-ci-won").first).to_contain_text("start a new class")
    expect(error).to_be_hidden()
    page.get_by_role("button", name="Add", exact=True).click()
    expect(summary).to_contain_text("3 instances")
    assert lab.python("print(*browser.tree.root.verbs)") == "<b>x</b> file go"


def test_the_browser_runs_under_voila(voila):
    lab = voila(NOTEBOOK)
    slider(lab.page, "gamma").fill("0")
    expect(lab.page.get_by_text("No class is basic level here")).to_be_visible()
