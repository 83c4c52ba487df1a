from playwright.sync_api import expect

from tests.browser.lab import button, open_tab, type_in
from tests.browser.test_questions import BENCH, read_lines
from tests.corpus.notation import conllu
from tests.questions.corpora import GENRES

PHRASAL = "boy/NN/nsubj/2 eat/VBD/root/0 up/RP/compound:prt/2 the/DT/det/5 cake/NN/obj/2"


def test_a_construction_is_built_and_its_figures_open_their_lines(lab, jupyterlab):
    (jupyterlab.folder / "genres.conllu").write_text(GENRES + conllu(*[PHRASAL] * 3), "utf-8")
    view = lab.open(BENCH).locator(".vc-page")
    open_tab(view, "Explore", "Constructions")
    tab, sheet = view.locator(".vc-constructions"), view.get_by_role("dialog")
    button(tab, "Construction…").click()
    button(sheet, "Rank the verbs").click()
    expect(view.get_by_role("alert")).to_contain_text("at least one feature")
    type_in(sheet.get_by_label("Find a feature"), "object cake\n")
    expect(button(sheet, "Remove head:obj=cake from A")).to_be_visible()
    lab.page.keyboard.type("np")
    button(sheet, "Exclude NP").click()
    expect(sheet.get_by_role("status").first).to_have_text("3 uses")
    button(sheet, "Rank the verbs").click()
    expect(tab).to_contain_text("A: object “cake”, not frame NP (3)")
    tab.locator("tbody .vc-figure").first.click()
    expect(sheet.locator(".vc-line mark.vc-particle")).to_have_text(["up"] * 3)
    lab.page.keyboard.press("Escape")

    button(tab, "Construction…").click()
    button(sheet, "Add features to B").click()
    lab.page.keyboard.type("intrans\n")
    expect(button(sheet, "Remove INTRANS from B")).to_be_visible()
    button(sheet, "Rank the verbs").click()
    expect(tab).to_contain_text("B: frame INTRANS")
    button(tab, "Those that prefer B").click()
    expect(tab.locator("tbody tr")).to_have_count(5)
    tab.scroll_into_view_if_needed()
    lab.assert_fits(tab)

    button(tab, "Two groups…").click()
    type_in(sheet.get_by_label("Verbs of A"), "eat, read")
    type_in(sheet.get_by_label("Verbs of B"), "walk\n")
    expect(tab.locator("tbody tr").first).to_contain_text("NP")
    figure = tab.locator("tbody .vc-figure").first
    read_lines(view, figure, figure.inner_text())
