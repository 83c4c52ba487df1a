import re
from pathlib import Path

from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
TINY = f"""
import sys; sys.path.insert(0, {str(ROOT)!r})
import threading, verbclust_lab as vc
from tests.analysis.tiny import analysis, table
"""


def button(page, name):
    return page.locator(".vc").get_by_role("button", name=name, exact=True)


def chip(page, verb):
    return page.locator(f".vc-cards [data-verb='{verb}']")


def card_with(page, *verbs):
    return page.locator(".vc-card" + "".join(f":has([data-verb='{verb}'])" for verb in verbs))


def link(page, a, b, kind):
    page.get_by_label("first verb").fill(a)
    page.get_by_label("second verb").fill(b)
    button(page, f"{kind} link").click()


def finished(page):
    expect(page.locator(".vc-status")).to_contain_text("Done")


def test_steering_the_clusters_of_levin17(lab):
    page = lab.open(ROOT / "notebooks/workbench.ipynb")
    finished(page)
    lab.assert_charts_drawn()
    expect(page.locator(".vc-trace-titles")).to_contain_text(re.compile(r"R-hat \d"))
    expect(page.locator(".vc-bench")).to_be_in_viewport(ratio=1)
    subjects = page.locator(".vc-features span[title^='type:subj=']")
    expect(subjects.first).to_have_text(re.compile(r"^subject: [a-z ]+ <?\d+%$"))

    # The cards follow the slider before it is let go.
    box = page.get_by_role("slider", name="prob_link").bounding_box()
    page.mouse.move(box["x"] + 0.92 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=8)
    expect(page.locator(".vc-cards")).to_have_attribute("data-prob-link", "0.5")
    page.mouse.up()
    covered = lab.python("print(len(bench.analysis.posterior().consensus(0.5, 0.05)))")
    expect(page.locator(".vc-counts b").first).to_have_text(covered)
    button(page, ".95").click()
    expect(page.locator(".vc-cards")).to_have_attribute("data-prob-link", "0.95")

    a, b = lab.python("print(*(card.verbs[0] for card in bench.analysis.cards()[:2]))").split()
    chip(page, a).click()
    expect(page.get_by_label("verb to inspect")).to_have_value(a)
    chip(page, b).click()
    button(page, "Must link").click()
    expect(card_with(page, a, b)).to_have_count(1)
    expect(page.locator(".vc-change")).to_contain_text(f"added {a} = {b}")
    expect(page.locator(".vc-deltas")).to_contain_text("AMI")

    link(page, b, a, "Cannot")
    expect(page.locator(".vc-messages")).to_contain_text(f"contradicts the must-links {b} = {a}")
    expect(page.locator(".vc-link")).to_have_count(1)
    button(page, "Undo").click()
    expect(page.locator(".vc-change")).to_contain_text(f"removed {a} = {b}")
    expect(page.locator(".vc-link")).to_have_count(0)
    expect(page.locator(".vc-messages")).to_be_empty()

    expect(button(page, "Different")).to_be_enabled()
    pair = page.locator(".vc-suggestion [data-verb]").evaluate_all(
        "all => all.map(e => e.dataset.verb)"
    )
    button(page, "Different").click()
    expect(page.locator(".vc-link")).to_contain_text(" ≠ ".join(pair))
    assert (
        lab.python(f"print(bench.analysis.posterior().neighbours({pair[0]!r})[{pair[1]!r}])")
        == "0.0"
    )

    page.get_by_role("tab", name="Link matrix").click()
    page.locator(".vc-matrix-whole").hover(position={"x": 30, "y": 8})
    one, other, share = re.fullmatch(
        r"(.+) and (.+): link probability (.+)", page.locator(".vc-readout").inner_text()
    ).groups()
    assert (
        lab.python(f"print('%.2f' % bench.analysis.posterior().neighbours({one!r})[{other!r}])")
        == share
    )
    painted = "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data[3]"
    assert page.locator(".vc-matrix canvas").evaluate(painted) == 255


def test_traces_grow_and_stop_and_a_rerun_leaves_no_thread(lab):
    page = lab.open(TINY, "(bench := vc.Workbench(analysis(alpha=None, burn_in=3_000_000)))")
    band = page.locator(".vc-trace-chart .role-mark path[aria-label*='end: ']").first

    def drawn_to():
        return int(re.search(r"end: (\d+)", band.get_attribute("aria-label"))[1])

    first = drawn_to()
    expect(band).not_to_have_attribute("aria-label", re.compile(rf"end: {first}\b"))
    assert drawn_to() > first
    button(page, "Pause").click()
    expect(page.locator(".vc-status")).to_contain_text("Paused")
    sweep = lab.python("print(bench.analysis.posterior().trace['sweep'].max())")
    expect(band).to_have_attribute("aria-label", re.compile(rf"end: {sweep}\b"))
    button(page, "Reset").click()
    expect(page.locator(".vc-status")).to_have_text("Paused at sweep 0")
    button(page, "Run").click()
    expect(page.locator(".vc-status")).to_contain_text("Sampling")

    lab.python("(old,) = [t for t in threading.enumerate() if t.name == 'verbclust']")
    lab.run_all()
    assert lab.python("old.join(30); print(old.is_alive())") == "False"
    expect(page.locator(".vc-status")).to_contain_text("Sampling")
    button(page, "Pause").click()


def test_text_stays_text_and_entries_outlive_the_kernel(lab):
    page = lab.open(TINY, "(bench := vc.Workbench(analysis(table())))")
    finished(page)
    expect(chip(page, "<b>x</b>")).to_have_text("<b>x</b>")
    expect(chip(page, "$remark$")).to_have_text("$remark$")
    name = card_with(page, "say").get_by_label("name of cluster")
    name.click()
    page.keyboard.type("<i>add</i> $a$\n")
    button(page, "Paste list").click()
    page.get_by_label("Links to add").fill("gaze = stare\n<b>x</b> != say")
    button(page, "Add links").click()
    expect(page.locator(".vc-link")).to_have_count(2)
    page.locator(".vc").get_by_label("Search").fill("<i>add")
    expect(page.locator(".vc-card")).to_have_count(1)

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.run_all()
    expect(page.locator(".vc-messages")).to_contain_text("2 links and 1 named cluster")
    button(page, "Restore").click()
    expect(page.locator(".vc-link")).to_have_count(2)
    expect(name).to_have_text("<i>add</i> $a$")

    button(page, "Files…").click()
    with page.expect_download() as download:
        button(page, "clusters as CSV").click()
    assert "<i>add</i> $a$" in download.value.path().read_text("utf-8-sig")

    button(page, "Files…").click()
    button(page, "Upload…").click()
    counts = b"verb;NP;PP\neat;9;1\ndrink;8;1\ngo;1;9\n"
    file = {"name": "mine.csv", "mimeType": "text/csv", "buffer": counts}
    page.locator("[data-slot=counts] input[type=file]").set_input_files(file)
    button(page, "Use this data").click()
    expect(chip(page, "drink")).to_be_visible()
    expect(page.locator(".vc-counts")).to_contain_text("of 3 verbs")


def test_the_notebook_runs_under_voila(voila):
    page = voila(ROOT / "notebooks/workbench.ipynb").page
    finished(page)
    button(page, ".85").click()
    expect(page.locator(".vc-cards")).to_have_attribute("data-prob-link", "0.85")
    expect(page.locator(".vc-card").first).to_be_visible()


def test_example_sentences_stand_beside_the_frames(lab):
    page = lab.open(TINY + "vc.Workbench(analysis())")
    finished(page)
    chip(page, "gaze").click()
    examples = page.locator(".vc-examples")
    expect(examples).to_contain_text("She <i>gazed</i> at it.")
    frames = page.locator(".vc-inspection section").first
    assert examples.bounding_box()["y"] == frames.bounding_box()["y"]
