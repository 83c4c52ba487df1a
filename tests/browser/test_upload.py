from pathlib import Path

from playwright.sync_api import expect

from tests.analysis.sittings import afternoon
from tests.browser.lab import button

SHEET = f"""
import sys; sys.path.insert(0, {str(Path(__file__).parents[2])!r})
from tests.widgets.hosts import UploadHost
from verbclust_lab.widgets.upload.kinds import VerbUpload
(host := UploadHost(VerbUpload()))
"""


def choose(page, content):
    """Press Enter on the focused button, and pick a file."""
    with page.expect_file_chooser() as chooser:
        page.keyboard.press("Enter")
    chooser.value.set_files({"name": "mine.csv", "mimeType": "text/csv", "buffer": content})


def tab_to(control):
    for _ in range(30):
        if control.evaluate("control => control === document.activeElement"):
            return
        control.page.keyboard.press("Tab")
    raise AssertionError("Tab never reaches the control.")


def test_a_wrong_role_is_corrected_by_keyboard_and_the_total_follows(lab):
    page = lab.open(SHEET)
    # Playwright catches the file dialog only some time after it first gets a listener.
    page.on("filechooser", lambda chooser: None)
    button(page, "Upload…").press("Enter")
    expect(button(page, "Choose: Counts")).to_be_focused()
    counts, confirm = page.locator("[data-slot=counts]"), button(page, "Use this data")
    # Nothing shows that the last column is a length and no count.
    choose(page, "verb;frame;pituus\n<b>créer</b>;NP;30\nput;NP;5\nput;PP;7\n".encode("cp1252"))
    expect(counts.get_by_role("button", name="Western European (Windows)")).to_be_focused()
    expect(counts.get_by_role("button", name="Cyrillic")).to_contain_text("crйer")
    expect(confirm).to_be_disabled()
    page.keyboard.press("Enter")
    expect(counts).to_contain_text("adding up to 42")
    expect(counts.locator("tbody td").first).to_have_text("<b>créer</b>")

    role = counts.get_by_label("Role of pituus")
    expect(role).to_have_value("count")
    tab_to(role)
    page.keyboard.press("i")
    expect(counts).to_contain_text("adding up to 3")
    expect(role).to_be_focused()
    tab_to(counts.get_by_text("Read it another way"))
    page.keyboard.press("Enter")

    tab_to(button(page, "Choose: Gold classes"))
    choose(page, b"")
    expect(page.locator("[data-slot=gold] .vc-error")).to_have_text("mine.csv is empty.")
    choose(page, "verb,gloss,class\nput,mettre à,9.10\n".encode("cp1252"))
    expect(page.locator("[data-slot=gold]")).to_contain_text("1 class over 1 verb")
    expect(counts.get_by_label("The numbers are")).to_be_visible()
    assert lab.python("print(host.got)") == "[]"
    tab_to(confirm)
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    lab.python("data, _ = host.got[0]")
    assert lab.python("print(data.counts.sum(), data.classes)") == "3.0 {'put': ('9.10',)}"


def test_a_file_that_is_chosen_again_is_read_again(lab, tmp_path):
    page, file = lab.open(SHEET), tmp_path / "mine.csv"
    button(page, "Upload…").click()
    counts = page.locator("[data-slot=counts]")
    for count in (5, 5, 7):
        file.write_text(f"verb,NP,PP\nput,{count},1\n")
        with page.expect_file_chooser() as chooser:
            counts.locator("[data-key=counts]").click()
        chooser.value.set_files(file)
        expect(counts.locator("input[type=file]")).to_have_value("")
        expect(counts).to_contain_text(f"adding up to {count + 1}")


def test_the_report_opens_offline_with_its_charts(browser, tmp_path):
    report = afternoon().report(tmp_path / "report.html")
    with browser.new_context(offline=True) as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) == 4 and min(widths) > 100
        assert "<b>x</b>" in page.locator("body").inner_text()
        assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
