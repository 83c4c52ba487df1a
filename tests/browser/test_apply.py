from playwright.sync_api import expect

from tests.browser.lab import button, open_tab

BENCH = """
import verbclust_lab as vc
gold = vc.load_verbs().select(classes=["peer-30.3", "run-51.3.2", "say-37.7"])
uses = vc.load_uses("levin17").select(gold.verbs)
(bench := vc.Workbench(uses.verbs(), burn_in=10, draws=10))
"""
NAME = """
bench.analysis.annotate(["stare", "gaze", "glance"], name="<b>look")
bench.analysis.annotate(["stroll", "walk", "trot"], name="walk")
"""
SIZES = "print([(len(c.members), len(c.rejected)) for c in bench.analysis.classes])"


def test_proposals_are_answered_in_bulk_and_undone_for_verbs_and_senses(lab):
    page = lab.open(BENCH)
    open_tab(page, "Build", "Apply")
    tab = page.locator(".vc-applying")
    expect(tab).to_contain_text("Name a class or two")
    lab.python(NAME)
    rows = tab.locator("[data-proposal]")
    expect(rows.first).to_be_visible()
    expect(button(tab, "Accept")).to_be_disabled()
    rows.first.locator(".vc-figure").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("lines")
    page.keyboard.press("Escape")

    tab.get_by_label("Show the proposals for").select_option("<b>look")
    expect(rows.filter(has_text="walk")).to_have_count(0)
    first = rows.first.get_attribute("data-proposal")
    rows.first.get_by_role("checkbox").press("Space")
    button(tab, "Reject 1").press("Enter")
    expect(rows.first).not_to_have_attribute("data-proposal", first)
    expect(tab.get_by_label("Tick all proposals")).to_be_focused()
    page.keyboard.press("Space")
    size = rows.count()
    button(tab, f"Accept {size}").dblclick()
    expect(page.locator(".vc-page")).to_contain_text(f"Accepted {size} proposals")
    assert lab.python(SIZES) == f"[({3 + size}, 1), (3, 0)]"
    button(page.locator(".vc-page"), "Undo").click()
    expect(rows).to_have_count(size)

    tab.get_by_label("Long shots").check()
    expect(rows).not_to_have_count(size)
    tab.get_by_label("Tick all proposals").check()
    lab.python("bench.analysis.rows_by('sense')")
    expect(tab).to_contain_text("senses fit no class")
    expect(button(tab, "Accept")).to_be_disabled()
    tab.get_by_label("Show the proposals for").select_option("walk")
    expect(rows.filter(has_text="<b>look")).to_have_count(0)
    sense = rows.filter(has_text=" (").first
    sense.locator(".vc-figure").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("lines")
    page.keyboard.press("Escape")

    lab.python("bench.analysis.turn_to(vc.load_uses('legal').verbs(20))")
    expect(tab.get_by_label("Apply the classes of")).to_have_text("novels")
