from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from tests.browser.lab import button, open_tab, type_in

BENCH = f"""
import sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r})
import pathlib, tempfile, verbclust_lab as vc
from tests.uses.sense_corpus import extracted
bench = vc.Workbench(extracted(pathlib.Path(tempfile.mkdtemp())).verbs())
bench
"""
FIRM, RACE, OUT = "run (agency/company)", "run (contest/marathon)", "run (out)"


def test_a_verbs_senses_are_read_corrected_and_clustered(lab):
    page = lab.open(BENCH)
    view = page.locator(".vc-page")
    open_tab(view, "Explore", "Verb inspector")
    type_in(view.get_by_label("verb to inspect"), "run\n")
    expect(view.locator(".vc-inspection")).to_contain_text("PRT(out)")
    button(view, "Senses…").click()
    sheet = view.get_by_role("dialog", name="Senses of run")
    senses = sheet.locator(".vc-sense")
    expect(senses).to_have_count(3)

    def sense(label):
        return sheet.get_by_role("region", name=label)

    def choose(label):
        button(view.get_by_role("dialog").last, label).click()

    expect(sense(FIRM)).to_contain_text("45%")
    button(sense(FIRM), "firm 8").click()
    expect(view.locator(".vc-line")).to_have_count(8)
    page.keyboard.press("Escape")
    button(sense(FIRM), "More lines").click()
    expect(sense(FIRM).locator(".vc-sense-line")).to_have_count(24)

    button(sense(FIRM), "Rename…").click()
    page.keyboard.type("out\n")
    expect(sheet.get_by_role("alert")).to_contain_text("already")
    button(sense(FIRM), "Rename…").click()
    page.keyboard.type("<b>manage\n")
    expect(sense("run (<b>manage)")).to_contain_text("24 uses")

    moved = sense(OUT).locator(".vc-context").first.inner_text()
    button(sense(OUT), "Move…").first.click()
    choose(RACE)
    expect(sense(RACE)).to_contain_text("25 uses")
    assert sense(RACE).locator(".vc-context").first.inner_text() == moved

    button(sense(OUT), "Merge…").click()
    choose(RACE)
    expect(senses).to_have_count(2)
    button(sense(RACE), "Split").click()
    expect(senses).to_have_count(3)
    button(sheet, "Undo").click()
    expect(sense(RACE)).to_contain_text("29 uses")
    page.keyboard.press("Escape")
    expect(view.get_by_role("dialog")).to_have_count(0)

    view.get_by_label("Rows", exact=True).select_option("sense")
    expect(view.locator(".vc-chip", has_text="run (<b>manage)").first).to_be_visible()
    type_in(view.get_by_label("verb to inspect"), f"{RACE}\n")
    button(view, "Senses…").click()
    button(sense(RACE), "Merge…").click()
    choose("run (<b>manage)")
    expect(sense("run (<b>manage)")).to_contain_text("53 uses")
    expect(view.locator(".vc-work")).to_have_count(0)
    rows = lab.python("bench.wait(); print(*bench.analysis.data.verbs, sep='|')")
    assert rows == "break|eat|run (<b>manage)|sleep"


def test_senses_are_taught_by_keyboard_and_from_a_file(lab, tmp_path):
    page = lab.open(BENCH)
    view, keys = page.locator(".vc-page"), page.keyboard
    open_tab(view, "Explore", "Verb inspector")
    type_in(view.get_by_label("verb to inspect"), "run\n")
    expect(view.locator(".vc-inspection")).to_contain_text("PRT(out)")
    button(view, "Senses…").click()
    button(view, "Teach…").click()
    sheet = view.get_by_role("dialog", name="Teach the senses of run")
    guesses, labelled = sheet.locator(".vc-guess"), sheet.locator(".vc-labelled")
    expect(guesses).to_have_count(50)
    expect(sheet.locator(".vc-line").first).to_be_focused()
    type_in(sheet.get_by_label("filter lines"), "firm\n")
    expect(guesses).to_have_count(8)
    sheet.get_by_label("lines", exact=True).focus()
    for key in ("ArrowDown", "Shift+ArrowDown", "Shift+ArrowDown", "n"):
        keys.press(key)
    keys.type("<i>manage\n")
    expect(labelled).to_have_text(["<i>manage"] * 3)
    keys.type("44")
    expect(labelled).to_have_count(5)
    keys.press("Control+z")
    expect(labelled).to_have_count(4)

    type_in(sheet.get_by_label("filter lines"), "race\n")
    expect(labelled).to_have_count(0)
    sheet.get_by_label("select the line").nth(1).click()
    sheet.get_by_label("select the line").nth(2).click(modifiers=["Shift"])
    keys.type("ncompete\n")
    expect(guesses).to_have_text(["compete?"] * 6)
    with page.expect_download() as download:
        button(sheet, "Lines as CSV").click()
    table = pd.read_csv(download.value.path())
    assert table["guess"].isna().tolist() == [False, True, True, *[False] * 5]
    table.loc[0, "sense"] = "flee"
    table.to_csv(tmp_path / "mine.csv")
    sheet.get_by_label("Table of labels").set_input_files(tmp_path / "mine.csv")
    expect(labelled).to_have_text(["flee", "compete", "compete"])
    expect(sheet.get_by_label("Table of labels")).to_have_value("")
    sheet.get_by_label("Table of labels").set_input_files(tmp_path / "mine.csv")
    expect(sheet).to_contain_text("already have the labels in mine.csv")
    button(sheet, "Next lines to label").click()
    expect(sheet.locator(".vc-line").first.locator(".vc-guess")).to_be_visible()
    keys.press("Escape")
    expect(view.get_by_role("dialog")).to_contain_text("the 7 lines that you labelled")
