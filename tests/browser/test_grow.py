from playwright.sync_api import expect

import verbclust_lab as vc
from tests.browser.lab import button, type_in

BENCH = """
import verbclust_lab as vc
data = vc.load_verbs().select(classes=["peer-30.3", "run-51.3.2"])
data = vc.read_verbs(data, gold={verb: gold for verb, gold in data.gold.items() if verb != "trot"})
(bench := vc.Workbench(data, burn_in=20, draws=20))
"""


def test_a_class_is_grown_read_named_and_exported(lab):
    page = lab.open(BENCH)
    page.get_by_role("tab", name="Grow a class").click()
    tab = page.locator(".vc-growing")
    rows, answers = tab.locator("[data-candidate]"), tab.locator(".vc-growing-answers button")
    type_in(tab.get_by_label("verbs of the class"), "Stare, gaze\n")
    first = rows.first.get_attribute("data-candidate")
    assert first == lab.python("print(vc.expand(bench.analysis.data, ['stare', 'gaze']).index[0])")

    button(tab, f"Accept {first}").press("Enter")
    expect(rows.first).not_to_have_attribute("data-candidate", first)
    second = rows.first.get_attribute("data-candidate")
    expect(button(tab, f"Accept {second}")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(answers).to_have_count(4)
    expect(tab.locator(f"[data-candidate={second}]")).to_have_count(0)

    third = rows.first.get_attribute("data-candidate")
    rows.first.locator("td .vc-figure").first.click()
    expect(page.get_by_role("dialog")).to_contain_text(f"{third}: ")
    page.keyboard.press("Escape")

    type_in(tab.get_by_label("name of the class"), "look\n")
    expect(page.locator(".vc-page")).to_contain_text("Kept 3 verbs as “look”")
    expect(tab.locator(".vc-badge")).to_have_text(["new"])
    tab.get_by_label("only new").click()
    expect(rows).to_have_count(1)
    expect(rows).to_have_attribute("data-candidate", "trot")
    with page.expect_download() as download:
        button(tab, "Lexicon as XML").click()
    assert vc.read_gold(download.value.path()) == dict.fromkeys(["stare", "gaze", first], ("look",))
