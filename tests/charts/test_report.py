from html.parser import HTMLParser
from xml.etree import ElementTree

import pandas as pd
import pytest
from pypdf import PdfReader

import verbclust_lab as vc
from tests.analysis.sittings import QUICK, VERBS, afternoon, counts
from verbclust_lab.charts import mixture
from verbclust_lab.charts.images import _for_print, _svg

pytestmark = pytest.mark.slow


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_the_report_holds_everything_as_text_and_fetches_nothing(tmp_path):
    analysis = afternoon()
    # Whatever the draws, these two then have a card, which names the frame that they share.
    analysis.must_link("run", "null")
    analysis.annotate(["gone"], name="Has no card", check=False)
    page = Page(analysis.report(tmp_path / "report.html"))
    for text in (
        *VERBS,
        "@look <script>",
        "<i>None</i>",
        "run ≠ <b>x</b>",
        "AMI",
        "sell",
        "A note.",
        "@inproceedings{vlachos2009",
        "Has no card",
        "The best single partition",
    ):
        assert text in page.text
    assert not page.tags & {"script", "i"}
    assert sum(address.startswith("data:image/") for address in page.addresses) == 4
    assert all(address.startswith("data:") for address in page.addresses)


def test_one_verb_with_no_gold_class_and_no_draw_yet_makes_a_report(tmp_path):
    analysis = vc.Analysis(counts()[:1], **QUICK)
    analysis.advance(0)
    text = Page(analysis.report(tmp_path / "report.html")).text
    assert "provisional" in text and "AMI" not in text
    assert "1verb\n" in text and "0links" in text


def test_charts_are_saved_as_svg_and_png(tmp_path):
    chart = mixture.link_matrix(afternoon().posterior())
    assert (
        "<b>x</b>"
        in ElementTree.parse(vc.save_chart(chart, tmp_path / "c.svg")).getroot().itertext()
    )
    assert vc.save_chart(chart, tmp_path / "c.PNG").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ValueError, match="'.gif'"):
        vc.save_chart(chart, tmp_path / "c.gif")


@pytest.mark.slow
def test_a_pdf_fits_a_column_with_text_of_seven_points_and_dashes_its_lines(tmp_path):
    path = vc.save_chart(mixture.traces(afternoon().posterior()), tmp_path / "traces.pdf")
    (page,) = PdfReader(path).pages
    assert "log joint" in page.extract_text() and 10 * 240 / page.mediabox.width >= 7
    table = pd.DataFrame({"link_probability": [0, 1], "same_class": [0, 1], "pairs": 5})
    chart = vc.charts.calibration(one=table, other=table / 2)
    dashes = [
        _svg(spec).count('dasharray="4,2"')
        for spec in (chart.to_dict(), _for_print(chart.to_dict()))
    ]
    assert dashes[0] == 0 < dashes[1]
