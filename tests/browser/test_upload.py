from playwright.sync_api import expect

from tests.analysis.sittings import afternoon


def choose(page, slot, **files):
    payloads = [{"name": f"{n}.csv", "mimeType": "text/csv", "buffer": b} for n, b in files.items()]
    page.locator(f"[data-slot={slot}] input[type=file]").set_input_files(payloads)


def test_an_upload_is_questioned_shown_and_confirmed(lab):
    page = lab.open(
        "from verbclust_lab.widgets.upload import VerbUpload\n"
        "got = []\nVerbUpload(lambda data, links: got.append(data))"
    )
    confirm = page.get_by_role("button", name="Use this data")
    # Larger than the 10 MB that one message to the kernel may hold.
    padding = (b" " * 99_999 + b"\n") * 110
    choose(page, "counts", mine=b"verb;NP\n<b>x</b>;1.234\n" + padding + b"put;2\n")
    expect(page.locator(".vc-upload .vc-notice")).to_contain_text("line 2, column 2")
    expect(confirm).to_be_disabled()
    page.get_by_role("button", name="Decimal comma").click()
    expect(page.locator(".vc-upload td").first).to_have_text("<b>x</b>")
    choose(page, "gold", empty=b"")
    expect(page.locator("[data-slot=gold] .vc-error")).to_have_text("empty.csv is empty.")
    choose(page, "gold", classes=b"put,9.10\n")
    expect(page.locator("[data-slot=gold]")).to_contain_text("1 class over 1 verb")
    assert lab.python("print(got)") == "[]"
    confirm.click()
    expect(page.locator(".vc-upload td")).to_have_count(0)
    assert lab.python("print(got[0].counts.sum(), got[0].classes)") == "1236.0 {'put': ('9.10',)}"


def test_the_report_opens_offline_with_its_charts(browser, tmp_path):
    report = afternoon().report(tmp_path / "report.html")
    with browser.new_context(offline=True) as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(report.as_uri())
        widths = page.evaluate("[...document.images].map(image => image.naturalWidth)")
        assert len(widths) == 3 and min(widths) > 100
        assert "<b>x</b>" in page.locator("body").inner_text()
        assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]
