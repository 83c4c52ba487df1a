import re
from pathlib import Path

from playwright.sync_api import expect

import verbclust_lab as vc
from tests.browser.lab import button, open_tab, type_in

ROOT = Path(__file__).parents[2]
TINY = f"""
import sys; sys.path.insert(0, {str(ROOT)!r})
import threading, verbclust_lab as vc
from tests.analysis.tiny import analysis, table
"""
LONE_PENCIL = """cards => cards.some(card => {
    const text = card.querySelector('.vc-name').firstChild, range = new Range();
    const [letter, pencil] = [3, 1].map(back => {
        range.setStart(text, text.length - back);
        range.setEnd(text, text.length - back + 1);
        return range.getBoundingClientRect();
    });
    return pencil.top >= letter.bottom - 2;
})"""
SQUEEZED_LABEL = """cards => cards.some(card => {
    const [label, badge] = ['.vc-name', 'header .vc-badge'].map(part => card.querySelector(part));
    const wraps = label.offsetHeight > 2 * parseFloat(getComputedStyle(label).fontSize);
    return wraps && badge?.offsetTop < label.offsetTop + label.offsetHeight;
})"""


def bench(page):
    return page.locator(".vc-bench:visible")


def chip(page, verb):
    return bench(page).locator(f".vc-cards [data-verb='{verb}']")


def card_with(page, *verbs):
    return bench(page).locator(
        ".vc-card" + "".join(f":has([data-verb='{verb}'])" for verb in verbs)
    )


def link(page, a, b, kind):
    type_in(bench(page).get_by_label("first verb"), a)
    type_in(bench(page).get_by_label("second verb"), b)
    button(bench(page), f"{kind} link").click()


def finished(page):
    expect(bench(page).locator(".vc-status")).to_contain_text("Done")


def tab_to(target, key="Tab"):
    """Press Tab until the focus is there."""
    expect(target).to_be_visible()
    for _ in range(120):
        if target.evaluate("element => element === document.activeElement"):
            return
        target.page.keyboard.press(key)
    raise AssertionError(f"{key} does not reach {target}.")


def press(target, key="Tab"):
    tab_to(target, key)
    target.page.keyboard.press("Enter")


def test_steering_the_clusters_of_levin17(lab):
    page = lab.open(ROOT / "notebooks/workbench.ipynb")
    finished(page)
    lab.assert_charts_drawn()
    expect(page.locator(".vc-trace-titles")).to_contain_text(re.compile(r"R-hat \d"))
    for width, height in ((1280, 680), (1366, 768)):
        page.set_viewport_size({"width": width, "height": height})
        for task, name in (("Explore", "Verb"), ("Build", "Names"), ("Check", "Traces")):
            open_tab(bench(page), task, name)
            lab.assert_fits(bench(page))
        for control in ("prob_link", "prob_single", "first verb"):
            expect(bench(page).get_by_label(control, exact=True)).to_be_in_viewport(ratio=1)
        expect(page.locator(".vc-trace-chart")).to_be_in_viewport(ratio=1)
    assert not page.locator(".vc-card").evaluate_all(LONE_PENCIL)
    assert not page.locator(".vc-card").evaluate_all(SQUEEZED_LABEL)
    types = page.locator(".vc-features [title^='type:']")
    expect(types.first).to_have_text(re.compile(r"^[a-z ]+: [a-z ]+ <?\d+%$"))

    feature = page.locator(".vc-card [data-uses]").first
    uses = int(feature.get_attribute("data-uses"))
    feature.click()
    expect(page.locator(".vc-tally")).to_contain_text(f"{uses:,} ")
    page.keyboard.press("Escape")
    expect(feature).to_be_focused()

    # The cards follow the slider before it is let go.
    box = page.get_by_role("slider", name="prob_link").bounding_box()
    page.mouse.move(box["x"] + 0.92 * box["width"], box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=8)
    expect(page.locator(".vc-cards")).to_have_attribute("data-prob-link", "0.5")
    page.mouse.up()
    covered = lab.python("print(len(bench.analysis.posterior().consensus(0.5, 0.05)))")
    expect(page.locator(".vc-counts b").first).to_have_text(covered)
    button(bench(page), ".95").click()
    expect(page.locator(".vc-cards")).to_have_attribute("data-prob-link", "0.95")

    firsts = page.locator(".vc-card [data-verb]:first-child")
    a, b = (firsts.nth(at).get_attribute("data-verb") for at in (0, 1))
    chip(page, a).click()
    expect(page.get_by_label("verb to inspect")).to_have_value(a)
    chip(page, b).click()
    button(bench(page), "Must link").click()
    expect(card_with(page, a, b)).to_have_count(1)
    expect(page.locator(".vc-change")).to_contain_text(f"added {a} = {b}")
    expect(page.locator(".vc-deltas")).to_contain_text("AMI")

    link(page, b, a, "Cannot")
    expect(page.locator(".vc-messages")).to_contain_text(f"contradicts the must-links {b} = {a}")
    expect(page.locator(".vc-link")).to_have_count(1)
    button(bench(page), "Undo").click()
    expect(page.locator(".vc-change")).to_contain_text(f"removed {a} = {b}")
    expect(page.locator(".vc-link")).to_have_count(0)
    expect(page.locator(".vc-messages")).to_be_hidden()

    pair = lab.python("print(*bench.analysis.suggestion())").split()
    expect(page.locator(".vc-suggestion [data-verb]")).to_have_text(
        [re.compile(rf"^{verb}\d") for verb in pair]
    )
    button(bench(page), "Different").click()
    expect(page.locator(".vc-link")).to_contain_text(" ≠ ".join(pair))
    assert (
        lab.python(f"print(bench.analysis.posterior().neighbours({pair[0]!r})[{pair[1]!r}])")
        == "0.0"
    )

    open_tab(page, "Check", "Link matrix")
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
    type_in(page.get_by_label("verb to find"), "Gaze\n")
    expect(page.locator(".vc-readout")).to_have_text(re.compile("^gaze and "))

    button(bench(page), "Recipe: default").click()
    type_in(page.get_by_label("Granularity"), "-2\n")
    expect(page.get_by_role("alert")).to_contain_text("The granularity must be")
    expect(page.get_by_label("Granularity")).not_to_have_value("-2")
    type_in(page.get_by_label("Granularity"), "9\n")
    expect(page.get_by_role("alert")).to_have_count(0)
    page.keyboard.press("Escape")
    button(bench(page), "Evidence").click()
    page.get_by_label("head words").click()
    button(bench(page), "Cluster by these").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settings = "s = bench.analysis.settings; print(s.granularity == 9, 'head' in s.evidence)"
    assert lab.python(settings) == "True False"


def test_traces_grow_and_stop_and_a_rerun_leaves_no_thread(lab):
    page = lab.open(TINY, "(bench := vc.Workbench(analysis(alpha=None, burn_in=3_000_000)))")
    band = page.locator(".vc-trace-chart .role-mark path[aria-label*='end: ']").first

    def drawn_to():
        return int(re.search(r"end: (\d+)", band.get_attribute("aria-label"))[1])

    first = drawn_to()
    expect(band).not_to_have_attribute("aria-label", re.compile(rf"end: {first}\b"))
    assert drawn_to() > first
    button(bench(page), "Pause").click()
    expect(page.locator(".vc-status")).to_contain_text("Paused")
    sweep = lab.python("print(bench.analysis.posterior().trace['sweep'].max())")
    expect(band).to_have_attribute("aria-label", re.compile(rf"end: {sweep}\b"))
    button(bench(page), "Reset").click()
    expect(page.locator(".vc-status")).to_have_text("Paused at sweep 0")
    button(bench(page), "Run").click()
    expect(page.locator(".vc-status")).to_contain_text("Sampling")

    lab.python("(old,) = [t for t in threading.enumerate() if t.name == 'verbclust']")
    lab.run_all()
    assert lab.python("old.join(30); print(old.is_alive())") == "False"
    expect(page.locator(".vc-status")).to_contain_text("Sampling")
    button(bench(page), "Pause").click()


def use_every_box(lab):
    page, view = lab.page, bench(lab.page)
    finished(page)
    expect(chip(page, "<b>x</b>")).to_have_text(re.compile("^<b>x</b>"))
    expect(chip(page, "$remark$")).to_have_text(re.compile(r"^\$remark\$"))

    type_in(view.get_by_label("first verb"), "Gazex")
    page.keyboard.press("Backspace")
    page.keyboard.press("Tab")
    lab.paste("wander")
    page.keyboard.type("\n\n")
    expect(view.locator(".vc-link")).to_have_text(["gaze = wander×"])
    expect(view.get_by_label("first verb")).to_be_focused()

    button(view, "Paste list").click()
    page.keyboard.type("Peer = stare\n")
    lab.paste("<b>x</b>\tsay")
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("ArrowDown")
    press(button(view, "Add links"), "Shift+Tab")
    expect(view.locator(".vc-link.vc-cannot")).to_have_text("<b>x</b> ≠ say×")
    expect(view.locator(".vc-link")).to_have_count(3)

    link(page, "run", "stroll", "Cannot")
    expect(view.locator(".vc-doubted", has_text="run")).to_have_text("△ run ≠ stroll×")
    button(view, "Remove run ≠ stroll").click()
    expect(view.locator(".vc-link")).to_have_count(3)

    finished(page)
    name = card_with(page, "say").get_by_role("button", name="name of cluster")
    name.click()
    page.keyboard.type("<i>add</i> $a$\n")
    expect(name).to_have_text("<i>add</i> $a$")
    expect(name).to_be_focused()
    type_in(view.get_by_label("Search"), "<i>add")
    expect(view.locator(".vc-card")).to_have_count(1)
    type_in(view.get_by_label("Search"), "")
    open_tab(view, "Build", "Names · 1")
    type_in(view.get_by_label("note for <i>add"), "two\nlines")
    page.keyboard.press("Tab")
    expect(card_with(page, "say").get_by_label("note of cluster")).to_have_text("two\nlines")

    open_tab(view, "Explore", "Verb inspector")
    inspected = view.get_by_label("verb to inspect")
    type_in(inspected, "Run\n")
    expect(view.locator(".vc-inspector")).to_contain_text("class move")
    type_in(inspected, "nosuch\n")
    expect(view.get_by_role("alert")).to_contain_text("nosuch")
    expect(inspected).to_have_value("run")
    chip(page, "gaze").click()
    expect(view.locator(".vc-examples")).to_contain_text("She <i>gazed</i> at it.")

    button(view, "Subset").click()
    page.keyboard.type("Run\nwalk")
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    press(button(view, "Cluster these"))
    button(view, "Subset: 6").click()
    expect(view.get_by_role("checkbox", name="look")).to_be_checked()
    expect(view.get_by_label("Verbs to keep")).to_have_value("run, walk")
    page.keyboard.press("Escape")
    open_tab(view, "Build", "Names · 1")
    expect(view.locator(".vc-card", has_text="<i>add</i>").locator(".vc-chip")).to_have_count(4)

    button(view, "Files…").click()
    with page.expect_download() as download:
        button(view, "names as CSV").click()
    assert "<i>add</i> $a$" in download.value.path().read_text("utf-8-sig")


def save_as(page, name):
    button(bench(page), "Files…").click()
    type_in(bench(page).get_by_label("File name"), f"{name}\n")


def test_every_box_takes_keys_and_two_notebooks_keep_their_own_work(lab):
    cells = TINY, "(bench := vc.Workbench(analysis()))"
    page = lab.open(*cells)
    use_every_box(lab)
    save_as(page, "both")
    expect(bench(page)).to_contain_text("Saved ")
    first = page.evaluate("jupyterapp.shell.currentWidget.context.path")

    lab.open(*cells)
    finished(page)
    assert lab.python("print(bench._screen.autosave['earlier'])") == "[]"
    button(bench(page), "Files…").click()
    type_in(bench(page).get_by_label("File name"), "both")
    button(bench(page), "Open").click()
    expect(bench(page).locator(".vc-link")).to_have_count(3)
    link(page, "run", "walk", "Must")
    save_as(page, "both")
    expect(bench(page)).to_contain_text("Saved ")

    lab.command("docmanager:open", path=first)
    save_as(page, "both")
    expect(bench(page).get_by_role("dialog")).to_contain_text("has been changed elsewhere")
    links_saved = "print(len(vc.Analysis.open('both.vclab').snapshot().edits.links))"
    assert lab.python(links_saved) == "4"
    button(bench(page), "Replace").click()
    expect(bench(page)).to_contain_text("Saved ")
    assert lab.python(links_saved) == "3"


def test_two_visitors_under_voila_never_see_each_others_work(voila):
    cells = TINY, "vc.Workbench(analysis())"
    one = voila(*cells)
    use_every_box(one)
    other = voila(ROOT / "notebooks/workbench.ipynb").page
    finished(other)
    button(bench(other), ".85").click()
    expect(other.locator(".vc-cards")).to_have_attribute("data-prob-link", "0.85")
    assert not re.search("Run All|cell", other.locator("body").inner_text())

    one.page.reload()
    expect(one.page.locator(".vc-earlier")).to_contain_text("3 links and 1 class")
    button(bench(other), "Files…").click()
    expect(other.get_by_label("File name")).to_have_count(0)
    button(bench(other), "Earlier work…").click()
    expect(bench(other)).to_have_attribute("aria-busy", "false")
    expect(other.get_by_role("dialog")).to_contain_text("There is none.")
    button(bench(one.page), "Restore").click()
    expect(one.page.locator(".vc-link")).to_have_count(3)


def test_uploaded_verbs_are_corrected_by_keyboard_alone_and_outlive_the_kernel(lab, tmp_path):
    verbs = ["walk", "stroll", "march", "dash", "gaze", "stare", "peer", "shout", "mumble", "bawl"]
    counts = vc.load_verbs("levin17").select(verbs).select(family="frame").to_frame()
    counts.rename_axis("verb").to_csv(tmp_path / "mine.csv")
    page = lab.open(TINY, "(bench := vc.Workbench(analysis()))")
    view, keys = bench(page), page.keyboard
    view.get_by_label("Data", exact=True).focus()
    press(button(view, "Files…"))
    press(button(view, "Upload…"), "Shift+Tab")
    with page.expect_file_chooser() as chooser:
        press(view.locator("[data-slot=counts]").get_by_role("button").first)
    chooser.value.set_files(tmp_path / "mine.csv")
    expect(button(view, "Use this data")).to_be_enabled()
    press(button(view, "Use this data"))
    expect(view.locator(".vc-counts")).to_contain_text("of 10 verbs")
    finished(page)

    press(button(view, "Best partition"))
    expect(chip(page, "walk")).to_have_text(re.compile(r"^walk\d+%$"))
    tab_to(view.get_by_label("first verb"))
    keys.type("dash\nshout\n\n")
    expect(card_with(page, "dash", "shout")).to_have_count(1)
    finished(page)
    tab_to(card_with(page, "dash").locator("[data-verb]").first, "Shift+Tab")
    tab_to(chip(page, "dash"), "ArrowRight")
    keys.type("mWalk\n")
    expect(card_with(page, "dash", "walk")).to_have_count(1)
    expect(chip(page, "dash")).to_be_focused()
    finished(page)
    press(card_with(page, "dash").get_by_label("name of cluster"), "Shift+Tab")
    keys.type("motion\n")
    expect(card_with(page, "dash")).to_contain_text("motion")
    press(card_with(page, "dash").get_by_label("actions for cluster"))
    press(button(view, "Lock"))
    expect(card_with(page, "dash")).to_contain_text("locked")
    work = "a = bench.analysis; print(a.data.name, a.constraints.to_frame(), a.named().iloc[:, :3])"
    before = lab.python(work)

    lab.kill_kernel()
    expect(view.get_by_role("alert")).to_contain_text("Python has stopped")
    lab.run_all()
    expect(view.locator(".vc-earlier")).to_contain_text(re.compile(r"mine.*\(10 verbs\)"))
    view.get_by_label("Data", exact=True).focus()
    press(button(view, "Restore"))
    expect(card_with(page, "dash", "walk")).to_contain_text(re.compile("motion.*locked"))
    assert lab.python(work) == before


def second_click(mouse):
    mouse.down(click_count=2)
    mouse.up(click_count=2)


def test_cards_are_corrected_by_pointer(lab):
    page = lab.open(TINY, "(bench := vc.Workbench(analysis()))")
    view = bench(page)
    finished(page)
    chip(page, "glance").drag_to(card_with(page, "say"))
    expect(card_with(page, "glance", "say")).to_have_count(1)
    expect(view.locator(".vc-picked")).to_have_count(0)
    expect(view.locator(".vc-correction")).to_contain_text("move glance to")
    finished(page)
    chip(page, "walk").hover()
    page.mouse.down()
    view.locator(".vc-cards-head").hover(force=True)
    expect(view.locator(".vc-take-out.vc-target")).to_be_visible()
    page.mouse.up()
    expect(card_with(page, "walk", "run")).to_have_count(0)
    finished(page)

    card_with(page, "gaze").get_by_label("actions for cluster").click()
    type_in(view.get_by_label("card to merge with"), "run\n")
    expect(card_with(page, "gaze", "run")).to_have_count(1)
    finished(page)
    card_with(page, "gaze").get_by_label("actions for cluster").click()
    view.get_by_role("checkbox", name="peer").click()
    button(view, "Split").click()
    expect(card_with(page, "gaze", "peer")).to_have_count(0)
    expect(view.locator(".vc-correction")).to_have_count(4)
    expect(view.get_by_role("dialog")).to_have_count(0)
    for left in (3, 2, 1, 0):
        page.keyboard.press("ControlOrMeta+z")
        expect(view.locator(".vc-correction")).to_have_count(left)
    expect(card_with(page, "gaze", "glance")).to_have_count(1)

    # A double click neither closes what it opened, nor presses what has moved up in a list.
    lab.python("bench.analysis.must_link('run', 'say'); bench.analysis.must_link('run', 'peer')")
    expect(view.locator(".vc-link")).to_have_count(2)
    view.locator(".vc-link button").first.click()
    expect(view.locator(".vc-link")).to_have_count(1)
    view.locator(".vc-link button").hover()
    second_click(page.mouse)
    button(view, "Paste list").click()
    second_click(page.mouse)
    expect(view).to_have_attribute("aria-busy", "false")
    assert lab.python("print(len(bench.analysis.constraints))") == "1"
    expect(view.get_by_role("dialog")).to_have_count(1)
