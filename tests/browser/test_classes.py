import re

from playwright.sync_api import expect

import verbclust_lab as vc
from tests.browser.lab import button, open_tab, type_in
from tests.browser.test_workbench import TINY, bench, card_with, chip, finished, link, save_as

BENCH = """
import verbclust_lab as vc
data = vc.load_verbs().select(classes=["peer-30.3", "run-51.3.2"])
data = vc.read_verbs(data, gold={verb: gold for verb, gold in data.gold.items() if verb != "trot"})
(bench := vc.Workbench(data, burn_in=20, draws=20))
"""


def test_a_class_is_grown_read_named_and_exported(lab):
    page = lab.open(BENCH)
    open_tab(page, "Build", "Grow a class")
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

    # The class has a card of its own, which takes what is dragged to it and is what gets locked.
    finished(page)
    card = bench(page).locator(".vc-card", has_text="look").first
    expect(card.locator("[data-verb]")).to_have_count(3)
    chip(page, second).drag_to(card)
    expect(card.locator("[data-verb]")).to_have_count(4)
    card.locator("[data-verb=gaze]").press("Delete")
    expect(card.locator("[data-verb]")).to_have_count(3)
    card.get_by_label("actions for cluster").click()
    button(bench(page).get_by_role("dialog"), "Lock").click()
    expect(card).to_contain_text("locked")
    finished(page)
    with page.expect_download() as download:
        button(tab, "Lexicon as XML").click()
    exported = vc.read_gold(download.value.path())
    assert exported == dict.fromkeys(["stare", first, second], ("look",))

    # Two quick clicks take one verb, and a name that is in use is asked about.
    button(tab, "Start another").click()
    tab.get_by_label("only new").click()
    type_in(tab.get_by_label("verbs of the class"), "walk\n")
    expect(answers).to_have_count(2)
    rows.first.locator("[data-answer=Accept]").hover()
    for _ in range(2):
        page.mouse.down()
        page.mouse.up()
        page.wait_for_timeout(120)
    expect(answers).to_have_count(3)
    type_in(tab.get_by_label("name of the class"), "look\n")
    expect(bench(page).get_by_role("dialog")).to_contain_text("“look” is already a class")
    assert lab.python("print([len(each.members) for each in bench.analysis.classes])") == "[3, 2]"


def test_a_name_that_is_being_typed_outlives_the_kernel(lab):
    page = lab.open(TINY, "(bench := vc.Workbench(analysis()))")
    finished(page)
    card_with(page, "say").get_by_label("name of cluster").click()
    page.keyboard.type("speech")
    lab.kill_kernel()
    box = card_with(page, "say").locator("input:visible")
    expect(box).to_have_value("speech")
    lab.run_all()
    finished(page)
    expect(box).to_have_value("speech")
    box.press("Enter")
    expect(card_with(page, "say").get_by_role("button", name="name of")).to_have_text("speech")
    assert lab.python("print(bench.analysis.classes[0].name)") == "speech"


STUDENTS = """
data = vc.load_verbs().select(classes=["peer-30.3", "run-51.3.2"])
def work(**classes):
    made = vc.Analysis(data, chains=2, burn_in=5, draws=5)
    for name, verbs in classes.items():
        made.annotate(verbs.split(), name=name)
    return made
import os; os.makedirs("class", exist_ok=True)
work(look="stare gaze peer", go="walk stroll march").save("class/ann.vclab")
bob = work(see="stare gaze peer", go="walk stroll", **{"<b>fast</b>": "march dart"})
bob.save("class/bob.vclab")
open("class/cy.vclab", "w").write("not an analysis")
(bench := vc.Workbench(work(look="stare gaze peer", go="walk stroll march")))
"""


def test_a_folder_is_marked_and_one_analysis_is_merged(lab):
    page = lab.open(TINY, STUDENTS)
    open_tab(page, "Build", "Agreement")
    tab = page.locator(".vc-team")
    rows = tab.locator("tbody tr")
    type_in(tab.get_by_label("Analysis or folder"), "class\n")
    expect(rows).to_have_text([re.compile(text) for text in ("ann.*1.00", "bob.*0.", "damaged")])

    with page.expect_file_chooser() as chooser:
        button(tab, "Choose analyses…").click()
    chooser.value.set_files(lab.server.folder / "class/bob.vclab")
    expect(rows).to_have_text(["marchgo<b>fast</b>"])
    button(tab, "march").click()
    expect(bench(page).get_by_role("dialog")).to_contain_text("march")
    page.keyboard.press("Escape")

    button(tab, "Merge into mine").click()
    expect(rows).to_have_count(2)
    button(tab, "Take theirs: march").click()
    expect(card_with(page, "march", "dart")).to_contain_text("<b>fast</b>")
    button(bench(page), "Undo").click()
    expect(rows).to_have_count(2)
    button(tab, "Keep all mine").click()
    expect(tab).to_contain_text("No conflict is left")
    assert lab.python("print(*bench.analysis.named()['name'])") == "look go <b>fast</b>"


def test_restore_after_opening_an_older_save_gives_the_last_state(lab):
    page = lab.open(TINY, "(bench := vc.Workbench(analysis()))")
    view = bench(page)

    def name(text):
        finished(page)
        shown = card_with(page, "say").get_by_role("button", name="name of cluster")
        shown.click()
        type_in(card_with(page, "say").locator("input"), f"{text}\n")
        expect(shown).to_have_text(text)

    link(page, "gaze", "wander", "Must")
    expect(card_with(page, "gaze", "wander")).to_have_count(1)
    name("old")
    save_as(page, "study")
    expect(view).to_contain_text("Saved ")
    button(view, "Remove gaze = wander").click()
    expect(card_with(page, "gaze", "wander")).to_have_count(0)
    name("new")

    lab.kill_kernel()
    lab.run_all()
    button(view, "Files…").click()
    type_in(view.get_by_label("File name"), "study")
    button(view, "Open").click()
    expect(view.locator(".vc-link")).to_have_count(1)
    button(view, "Restore").click()
    expect(view.locator(".vc-link")).to_have_count(0)
    expect(card_with(page, "say").get_by_label("name of cluster")).to_have_text("new")
