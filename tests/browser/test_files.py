import json
from zipfile import ZipFile

from playwright.sync_api import expect

from tests.browser.lab import button
from tests.browser.test_workbench import TINY, finished


def test_what_goes_into_a_paper_is_downloaded_and_a_decimal_question_shows_its_values(lab):
    page = lab.open(TINY + "(bench := vc.Workbench(analysis()))")
    finished(page)
    lab.python("bench.analysis.annotate('gaze', name='looking')")

    def download(name):
        button(page, "Files…").click()
        with page.expect_download() as arriving:
            button(page.get_by_role("dialog"), name).press("Enter")
        return arriving.value

    assert r"\textbf{1. looking}" in download("classes as LaTeX").path().read_text("utf-8")
    assert "word/document.xml" in ZipFile(download("classes as Word").path()).namelist()
    assert download("map as PDF").path().read_bytes().startswith(b"%PDF")
    assert ZipFile(download("lexicon as VerbNet").path()).namelist() == ["verbnet/looking-1.xml"]
    assert download("dictionary as TEI").suggested_filename == "dictionary.tei.xml"
    assert len(json.loads(download("dictionary as JSON").path().read_bytes())["entries"]) == 13

    page.on("filechooser", lambda chooser: None)
    button(page, "Files…").click()
    button(page, "Upload…").click()
    with page.expect_file_chooser() as chooser:
        button(page, "Choose: Counts").click()
    chooser.value.set_files(
        {"name": "mine.csv", "mimeType": "text/csv", "buffer": b"verb;NP\nput;1.234\ngo;6\n"}
    )
    expect(button(page, "Decimal point: it is 1.234")).to_be_visible()
    button(page, "Decimal comma: it is 1234").click()
    expect(page.locator("[data-slot=counts]")).to_contain_text("adding up to 1,240")
