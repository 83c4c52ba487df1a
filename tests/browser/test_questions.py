from playwright.sync_api import expect

from tests.browser.lab import button, open_tab, type_in
from tests.questions.corpora import GENRES, SWAPPED, text

BENCH = """
import verbclust_lab as vc
bench = vc.Workbench(vc.extract("genres.conllu", jobs=1).verbs)
bench
"""
OWN = b"name,variant,frames,badge\n<b>mine</b>,with,NP,yes\n<b>mine</b>,without,INTRANS\n"


def upload(box, name, content):
    box.set_input_files({"name": name, "mimeType": "text/plain", "buffer": content})


def read_lines(view, figure, count):
    figure.click()
    expect(view.get_by_role("dialog")).to_contain_text(f"{count} lines")
    view.page.keyboard.press("Escape")
    expect(view.get_by_role("dialog")).to_have_count(0)


def test_alternations_comparisons_and_frames_lead_to_their_lines(lab, jupyterlab):
    (jupyterlab.folder / "genres.conllu").write_text(GENRES, encoding="utf-8")
    view = lab.open(BENCH).locator(".vc-page")
    expect(view.locator(".vc-status")).to_contain_text("Done")

    for side in view.locator(".vc-suggestion .vc-pair").first.locator("[data-uses]").all():
        read_lines(view, side, side.get_attribute("data-uses"))
    open_tab(view, "Explore", "Verb inspector")
    type_in(view.get_by_label("verb to inspect"), "break\n")
    figure = view.locator(".vc-inspection [data-key^='break: object “cup”']")
    read_lines(view, figure, figure.get_attribute("data-uses"))

    open_tab(view, "Explore", "Alternations")
    tab = view.locator(".vc-alternations")
    expect(tab.locator("tbody tr")).to_have_count(1, timeout=60_000)
    figure = tab.get_by_role("button", name="break, intransitive")
    read_lines(view, figure, figure.locator("b").inner_text())
    tab.get_by_label("Alternation", exact=True).select_option("unspecified object")
    type_in(tab.get_by_placeholder("Find a verb"), "ea")
    expect(tab.locator("tbody tr")).to_have_count(2)
    upload(tab.get_by_label("Table of alternations"), "own.csv", OWN)
    expect(tab.get_by_label("Alternation", exact=True)).to_have_value("<b>mine</b>")
    lab.python("bench.analysis.must_link('eat', 'read'); bench.wait()")
    card = view.locator(".vc-card:has([data-verb=eat])")
    badge = button(card, "⇄ <b>mine</b>")
    having = badge.get_attribute("title").split(": ")[1].split(", ")
    frames = f"bench.analysis.data.to_frame().loc[{having}, ['NP', 'INTRANS']].sum()"
    frame, rarer = lab.python(f"print({frames}.idxmin(), int({frames}.min()))").split()
    badge.dblclick()
    title = "<b>mine</b>, " + {"NP": "with", "INTRANS": "without"}[frame]
    expect(view.get_by_role("dialog").get_by_text(title, exact=True)).to_be_visible()
    expect(view.locator(".vc-tally")).to_have_text(f"{rarer} lines")
    view.page.keyboard.press("Escape")
    expect(view.get_by_role("dialog")).to_have_count(0)
    tab.locator("[data-verb=eat]").press("Enter")
    expect(view.get_by_role("tab", name="Verb inspector")).to_be_focused()

    open_tab(view, "Explore", "Compare")
    tab = view.locator(".vc-compare")
    button(tab, "Choose what to compare…").click()
    button(view, "Compare A with B").click()
    expect(view.get_by_role("alert")).to_contain_text("Choose at least one value of genre")
    button(view, "news in A").click()
    button(view, "Compare A with B").click()
    expect(tab).to_contain_text("2 of 6 verbs changed", timeout=60_000)
    figure = tab.locator(".vc-compare-shift .vc-figure").first
    read_lines(view, figure, figure.get_attribute("data-uses"))
    button(tab, "Choose what to compare…").click()
    upload(view.get_by_label("Files of the other corpus"), "one.conllu", text(1).encode())
    expect(view.get_by_role("alert")).to_contain_text("too few documents", timeout=60_000)
    expect(tab).to_contain_text("2 of 6 verbs changed")
    (jupyterlab.folder / "later.conllu").write_text(text(12, 2, SWAPPED), encoding="utf-8")
    button(tab, "Choose what to compare…").click()
    type_in(view.get_by_label("The other corpus", exact=True), "later.conllu\n")
    expect(tab).to_contain_text("B: later (12 documents)")
    figure = tab.locator("tbody tr").first.locator("td > .vc-figure").last
    read_lines(view, figure, 48)

    button(view, "Files…").click()
    button(view, "Frames…").click()
    sheet = view.get_by_role("dialog").last
    expect(sheet).to_contain_text("6 verbs and 2 frames")
    type_in(sheet.get_by_label("Pool frames rarer than"), "1000")
    expect(sheet).to_contain_text("6 verbs and 1 frame")
    view.page.keyboard.press("Enter")
    expect(view).to_contain_text("The corpus now has 1 frame.")
    expect(tab).not_to_contain_text("verbs changed")
