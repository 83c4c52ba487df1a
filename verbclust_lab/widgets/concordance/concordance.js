// @ts-check
/** The lines behind a figure: aligned on the verb, with the arguments marked. */

/** @import { Page } from "../base/page.js" */
/** @import { Taught } from "./teaching.js" */
import { fill, h } from "../base/dom.js";
import { count, empty, plural, slotLabel } from "../base/format.js";
import { teaching } from "./teaching.js";

/**
 * @typedef {{use: number, before: [string, string][], verb: string, after: [string, string][], frame: string, source: string, rtl: boolean}} Line
 * @typedef {{sort: string, contains: string, sample: number | null, seed: number}} Options
 * @typedef {{key: number, options: Options, matching: number, shown: number, number: number, pages: number, lines: Line[], senses: Taught | null, turn?: number}} LinesPage
 * @typedef {LinesPage & {title: string, total: number, whole: number | null, skeleton: boolean, teachable: boolean}} Opened
 */

const ORDERS = [
  ["corpus", "corpus order"], ["left", "left context"], ["right", "right context"],
  ["verb", "verb"], ["frame", "frame"], ["typical", "most typical"], ["instructive", "best to label next"],
];
const SAMPLES = [10, 25, 50, 100, 250, 500, 1000];
const TYPING_PAUSE = 300;

/** @param {[string, string][]} spans */
function marked(spans) {
  return spans.map(([text, slot]) => {
    const kind = ["subj", "obj", "iobj", "particle", "reflexive"].includes(slot) ? slot : "obl";
    return slot ? h(`mark.vc-${kind}`, { title: slotLabel(slot) }, text) : text;
  });
}

/** A click or Enter opens the line out into its whole sentence. @param {Line} line */
function lineRow(line) {
  const toggle = () => (row.ariaExpanded = `${row.ariaExpanded !== "true"}`);
  const row = h(".vc-line", { role: "row", "data-use": line.use, tabIndex: -1, "aria-expanded": "false", onenter: toggle, onclick: () => getSelection()?.isCollapsed && toggle() },
    h(".vc-context", { role: "cell", dir: line.rtl ? "rtl" : "ltr" },
      h("span.vc-before", h("span", marked(line.before))),
      h("span.vc-after", h("b.vc-node", line.verb), marked(line.after))),
    h(".vc-clip.vc-muted", { role: "cell", title: line.frame }, line.frame),
    h(".vc-clip.vc-muted.vc-source", { role: "cell", title: `${line.source} (use ${line.use})` }, h("bdi", line.source)));
  return row;
}

/** @param {Opened} opened @param {LinesPage} now */
function tally({ total, whole }, { matching, shown }) {
  const all = plural(total, "line") + (whole !== null && whole > total ? `, a sample of the ${count(whole)} uses` : "");
  const found = matching < total ? `${count(matching)} of ${all}` : all;
  return shown < matching ? `${count(shown)} drawn from ${found}` : found;
}

/** @param {Page} page @param {Opened} opened */
function openLines(page, opened) {
  const { key } = opened;
  const options = { ...opened.options };
  let [turn, number, pause] = [0, 1, 0];
  /** @param {Partial<Options>} changes */
  function view(changes, to = 1) {
    clearTimeout(pause);
    page.ask("concordance", "view", key, Object.assign(options, { contains: filter.value }, changes), to, ++turn);
  }
  const filter = h("input.vc-grow", {
    type: "search", dir: "auto", placeholder: "Only lines that contain…", "aria-label": "filter lines", onenter: () => view({}),
    oninput: () => (clearTimeout(pause), (pause = setTimeout(() => view({}), TYPING_PAUSE))),
  });
  const order = h("select", { "aria-label": "sort lines", onchange: () => view({ sort: order.value }) },
    ORDERS.filter(([value]) => opened.teachable || value !== "instructive").map(([value, label]) => h("option", { value, selected: value === options.sort }, label)));
  const sample = h("select", { "aria-label": "sample of lines", onchange: () => view({ sample: Number(sample.value) || null }) },
    h("option", { value: "" }, "all lines"),
    SAMPLES.filter((size) => size < opened.total).map((size) => h("option", { value: size }, `${count(size)} at random`)));
  const again = h("button", { onclick: () => view({ seed: options.seed + 1 }) }, "Draw again");
  const previous = h("button", { onclick: () => view({}, number - 1) }, "Previous");
  const next = h("button", { onclick: () => view({}, number + 1) }, "Next");
  const place = h("input.vc-place", { inputMode: "numeric", "aria-label": "page of lines", onenter: () => view({}, parseInt(place.value) || number) });
  const [said, last] = [h("b.vc-tally", { "aria-live": "polite" }), h("span.vc-muted")];
  const paging = h(".vc-row", previous, place, last, next);
  const list = h(".vc-lines.vc-scroll", { role: "treegrid", "aria-label": "lines", tabIndex: 0, autofocus: Boolean(opened.senses), onkeydown: walk });
  const teacher = teaching(page, key, list, () => {
    order.value = "instructive";
    list.focus();
    view({ sort: order.value, seed: options.seed + 1 });
  });
  const teach = h("button", { hidden: !opened.teachable, title: "Give lines a sense. The verb’s other lines follow.", onclick: () => ((teach.hidden = true), list.focus(), page.ask("concordance", "senses", key)) }, "Label senses");
  /** @param {string} suffix @param {string} label */
  const download = (suffix, label) => h("button", { onclick: () => page.ask("concordance", "export", key, options, suffix) }, label);

  /** @param {KeyboardEvent} event */
  function walk(event) {
    const from = /** @type {HTMLElement} */ (event.target);
    const to = event.key === "ArrowDown" ? (from === list ? list.firstElementChild : from.nextElementSibling)
      : event.key === "ArrowUp" && from !== list ? from.previousElementSibling : null;
    if (!to) return;
    event.preventDefault();
    to.focus();
  }

  /** @param {LinesPage} now */
  function draw(now) {
    const paged = paging.contains(document.activeElement) || list.contains(document.activeElement);
    number = now.number;
    fill(said, tally(opened, now));
    fill(last, `of ${count(now.pages)}`);
    place.value = number;
    [previous.disabled, next.disabled] = [number === 1, number === now.pages];
    [paging.hidden, again.hidden] = [now.pages === 1, now.shown === now.matching];
    const none = opened.total ? "No line contains that." : opened.skeleton ? "The sample has no such use." : "There is no such use.";
    fill(list, now.lines.length ? now.lines.map(lineRow) : empty(none));
    list.scrollTop = 0;
    // A button that has just been disabled would drop the focus, and with it Escape.
    if (paged && document.activeElement?.matches(":disabled, body")) list.focus();
    if (now.senses) (teacher.draw(now.senses), (teach.hidden = true));
  }

  const stop = page.on("concordance-page", (/** @type {LinesPage} */ now) => now.key === key && now.turn === turn && draw(now));
  const onclose = () => (clearTimeout(pause), stop(), teacher.end(), page.ask("concordance", "close", key));
  page.sheet({ title: opened.title, wide: true, onclose },
    h(".vc-row.vc-line-tools", said, filter, h("label.vc-row", h("span.vc-muted", "Sort by"), order), sample, again, teach),
    opened.skeleton && h("p.vc-muted", "This is a sample, and its sentences are not shipped. Each line is a skeleton: the head words of the active clause, with ‹types› for names and pronouns."),
    list, teacher.element,
    h(".vc-row.vc-line-tools",
      h(".vc-row.vc-grow", [["subj", "subject"], ["obj", "object"], ["iobj", "indirect object"], ["obl", "oblique"], ["particle", "particle"], ["reflexive", "reflexive"]].map(([kind, name]) => h(`mark.vc-${kind}`, name))),
      paging, download(".csv", "Lines as CSV"), download(".xlsx", "Lines as xlsx")));
  draw(opened);
}

/** @param {Page} page */
export default function drawConcordance(page) {
  page.on("concordance", (opened) => openLines(page, opened));
}
