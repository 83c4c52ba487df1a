from pathlib import Path

from playwright.sync_api import expect

from tests.browser.lab import button, type_in

TOY = f"""
import sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r})
from tests.browser.toy import Toy
from verbclust_lab.widgets.base.page import Page
(page := Page({{"toy": (toy := Toy())}}))
"""


def use_everything(lab):
    page = lab.page
    view = page.locator(".vc-page")
    line, kept = view.get_by_label("line"), view.locator("output")
    type_in(line, "bad\n")
    expect(view.get_by_role("alert")).to_contain_text("Not <b>that</b>.")
    type_in(line, "dd aab")
    page.keyboard.press("Backspace")
    lab.paste("ß")
    page.keyboard.press("Enter")
    expect(kept).to_have_text("dd aaß")
    expect(view.get_by_role("alert")).to_have_count(0)

    button(view, "form").click()
    page.keyboard.type("one\ntwo")
    expect(view.get_by_label("text")).to_have_value("one\ntwo")
    page.keyboard.press("Tab")
    expect(button(view, "Close")).to_be_focused()
    page.keyboard.press("Escape")
    expect(button(view, "form")).to_be_focused()

    # In a notebook these keys cut, delete and add cells.
    page.keyboard.type("xddab")
    expect(button(view, "form")).to_be_focused()

    with page.expect_download() as download:
        button(view, "fetch").click()
    assert download.value.path().read_text("utf-8") == "dd aaß"
    button(view, "erase").click()
    page.get_by_text("Erase dd aaß?").wait_for()
    page.keyboard.press("Enter")
    expect(view.get_by_role("dialog")).to_have_count(0)
    expect(kept).to_have_text("dd aaß")
    button(view, "erase").click()
    button(view, "Erase it").click()
    expect(kept).to_have_text("nothing")

    # The first is larger than the 10 MB that one message to the kernel may hold.
    sizes = {"large": 11_000_000, "empty": 0}
    view.get_by_label("files").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": b"x" * n} for name, n in sizes.items()]
    )
    expect(view.get_by_role("status").first).to_contain_text("large:11000000 empty:0")

    button(view, "toil").click()
    expect(view.locator(".vc-work")).to_contain_text("Half way")
    type_in(line, "meanwhile\n")
    expect(kept).to_have_text("meanwhile")
    button(view, "Cancel").click()
    expect(kept).to_have_text("stopped")
    expect(view.locator(".vc-work")).to_have_count(0)


def test_a_part_has_keys_dialogs_files_and_work_in_jupyterlab_until_the_kernel_dies(lab):
    page = lab.open(TOY)
    use_everything(lab)
    expect(page.locator(".vc-page")).to_contain_text("in a notebook")
    expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(1)

    # A button that is due to be redrawn while it is held still does what it showed.
    button(page, "stress").hover()
    page.mouse.down()
    lab.python("toy.kept = 'later'; page.refresh()")
    expect(page.locator(".vc-page output")).to_have_text("later")
    page.mouse.up()
    expect(page.locator(".vc-page output")).to_have_text("stopped!")
    button(page, "stress").click()
    expect(page.locator(".vc-page output")).to_have_text("stopped!!")

    lab.kill_kernel()
    expect(page.locator(".vc-error")).to_contain_text("Run this cell again")


def test_the_same_under_voila(voila):
    lab = voila(TOY)
    use_everything(lab)
    expect(lab.page.locator(".vc-page")).to_contain_text("with no cells")
