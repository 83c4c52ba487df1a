import io
import zipfile
from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from tests.browser.lab import button, type_in
from tests.corpus.formats.reading import CASES
from tests.corpus.notation import conllu
from tests.corpus.treebank_server import serving

VILLAGE = (Path(__file__).parents[2] / "notebooks/samples/village.conllu").read_text("utf-8")
ODD = conllu(
    "הילד/NOUN/nsubj/3 הקטן/ADJ/amod/1 קרא/VERB/root/0 ספר~/NOUN/obj/3 ./P/punct/3",
    "他~/PRON/nsubj/2 看~/VERB/root/0 书~/NOUN/obj/2 。/P/punct/2",
    "<img>/X/dep/3 $x$/NOUN/nsubj/3 fell=fall/VERB/root/0",
)
START = """
import os, threading
import verbclust_lab as vc
from verbclust_lab.corpus.parser import parsing
os.environ |= {{"VERBCLUST_TREEBANKS": {url!r}, "no_proxy": "127.0.0.1"}}
os.environ["XDG_CACHE_HOME"] = os.path.abspath(".cache")
released = threading.Event()
parsing._sentences = lambda *_: (released.wait(120), [])[1]
bench = vc.Workbench(vc.load_verbs().select(classes=vc.load_verbs().gold.unique()[:2]))
bench
"""


def upload(view, name, content):
    view.get_by_label("corpus files").set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    )


def zipped(name, text):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(name, text)
    return stream.getvalue()


def open_form(view):
    button(view, "Files…").click()
    button(view, "Corpus…").click()


def edges(cells):
    return cells.evaluate_all("all => all.map(e => Math.round(e.getBoundingClientRect().left))")


def test_from_a_corpus_to_its_lines_in_the_workbench(lab):
    with serving() as server:
        page = lab.open(START.format(url=server.url))
        view = page.locator(".vc-page").first
        lines, tally = view.locator(".vc-line"), view.locator(".vc-tally")

        view.locator(".vc-features [data-uses]").first.click()
        expect(tally).to_contain_text("a sample of the")
        expect(view.get_by_role("dialog")).to_contain_text("skeleton")
        page.keyboard.press("Escape")

        open_form(view)
        upload(view, "slow.txt", b"She ran.")
        expect(view.get_by_role("dialog")).to_have_count(0)
        view.locator(".vc-chip[data-verb]").first.click()
        expect(view.locator(".vc-picked").first).to_be_visible()
        button(view, "Cancel").click()
        expect(view.locator(".vc-work")).to_have_count(0)
        lab.python("released.set()")

        open_form(view)
        type_in(view.get_by_label("treebank"), "English-Tyo\n")
        expect(view.get_by_role("alert")).to_contain_text("no treebank 'English-Tyo'")
        open_form(view)
        type_in(view.get_by_label("treebank"), "English-Toy\n")
        expect(view).to_contain_text("Licence: CC BY-SA 4.0")
        expect(view.get_by_label("first verb")).to_have_value("")

        open_form(view)
        upload(view, "film.srt", b"1\n00:00:01,000 --> 00:00:02,000\nShe ran.\n")
        expect(view.get_by_role("alert")).to_contain_text("film.srt looks like subtitles")
        open_form(view)
        view.get_by_label("corpus format").select_option("udpipe")
        view.get_by_label("Leave out sentences that repeat").check()
        upload(view, "tokens.csv", (CASES / "udpipe_table.csv").read_bytes())
        glimpse = view.get_by_label("what was read")
        expect(glimpse).to_contain_text("Commonest verbs: mend 1")
        expect(glimpse.locator("u")).to_have_text(["ferryman", "rope"])
        open_form(view)
        view.get_by_label("corpus format").select_option("")
        view.get_by_label("Leave out sentences that repeat").uncheck()

    upload(view, "village.zip", zipped("village.conllu", "\n".join([VILLAGE] * 8) + "\n" + ODD))
    expect(view.locator('.vc-chip[data-verb="lend"]').first).to_be_visible()
    expect(view.locator(".vc-cards")).to_have_attribute("data-provisional", "false")
    expect(glimpse.locator(".vc-glimpse-line")).to_have_count(3)
    button(view, "Best partition").click()
    figure = view.locator(".vc-card:has([data-verb=put]) [data-uses]").first
    count = int(figure.get_attribute("data-uses"))
    figure.click()
    expect(tally).to_have_text(f"{count} lines")
    assert len(set(edges(view.locator(".vc-node")))) == 1
    page.keyboard.press("Escape")

    lab.python("bench._screen.parts['concordance'].open(bench._screen.uses, 'Everything')")
    expect(lines).to_have_count(50)
    button(view, "Next").click()
    expect(view.get_by_label("page of lines")).to_have_value("2")
    type_in(view.get_by_label("page of lines"), "99\n")
    expect(lines.last).to_contain_text("<img> $x$ fell")
    expect(lines.nth(-2).locator(".vc-context")).to_have_text("他看书。")
    subject, verb, thing = edges(lines.nth(-3).locator("mark, .vc-node"))
    assert subject > verb > thing
    lines.last.click()
    expect(lines.last).to_have_attribute("aria-expanded", "true")

    type_in(view.get_by_label("filter lines"), "COOK")
    expect(tally).to_contain_text(" of ")
    view.get_by_label("sort lines").select_option("verb")
    view.get_by_label("sample of lines").select_option("10")
    expect(lines).to_have_count(10)
    with page.expect_download() as download:
        button(view, "Lines as CSV").click()
    saved = pd.read_csv(download.value.path())
    assert saved["node"].tolist() == view.locator(".vc-node").all_inner_texts()
    assert saved["verb"].is_monotonic_increasing
    assert (saved["left"].fillna("") + saved["right"]).str.contains("cook").all()


def test_from_a_folder_to_a_tree_and_its_lines(lab):
    (lab.server.folder / "texts").mkdir()
    (lab.server.folder / "texts" / "village.conllu").write_text(VILLAGE, "utf-8")
    page = lab.open("import verbclust_lab as vc\nvc.CiaulaBrowser(vc.load_instances().head(60))")
    view = page.locator(".vc-page")
    button(view, "Corpus…").click()
    type_in(view.get_by_label("corpus folder"), "nowhere\n")
    expect(view.get_by_role("alert")).to_contain_text("no folder or file nowhere")
    type_in(view.get_by_label("corpus folder"), "texts\n")
    expect(view).to_contain_text("The uses are kept in corpora")
    button(view, "Corpus…").click()
    button(view, "texts").click()
    expect(view).to_contain_text("The uses are kept in corpora")

    figure = view.locator(".vc-figure:visible").first
    promised = figure.get_attribute("title").removeprefix("Show ")
    figure.click()
    expect(view.locator(".vc-tally")).to_have_text(promised)
    expect(view.locator(".vc-line").first).to_contain_text("village.conllu")
