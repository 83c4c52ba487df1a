// @ts-check
/**
 * @typedef {[use: number, left: string, verb: string, right: string, rtl: boolean]} SenseLine
 * @typedef {{label: string, uses: number, frames: [string, number][], arguments: [string, [string, number][]][], lines: SenseLine[]}} Sense
 * @typedef {{verb: string, senses: Sense[], encoded: boolean, labelled: number, sample: boolean}} VerbSenses
 */

/** @import { Page } from "../base/page.js" */
import { fill, h } from "../base/dom.js";
import { bar, count, empty, percent, plural, slotLabel } from "../base/format.js";
import { historyButtons } from "../concordance/teaching.js";

/**
 * Draw one sense, with the controls that correct it.
 * @param {Page} page @param {VerbSenses} now @param {Sense} sense
 */
function senseCard(page, now, sense) {
  const { label } = sense;
  const others = now.senses.filter((other) => other !== sense);
  const share = sense.uses / now.senses.reduce((sum, each) => sum + each.uses, 0);
  /** @param {...(string | number)} correction */
  const correct = (...correction) => page.ask("senses", "correct", ...correction);
  /** @param {string} title @param {string} action @param {string | number} what */
  function choose(title, action, what) {
    const close = page.sheet(title, h(".vc-wrap", others.map((other, at) =>
      h("button", { autofocus: !at, onclick: () => (close(), correct(action, what, other.label)) }, other.label))));
  }
  function rename() {
    const save = () => (close(), correct("rename", label, box.value));
    const box = h("input.vc-grow", { "aria-label": "name of the sense", value: label.slice(now.verb.length + 2, -1), maxLength: 60, onenter: save });
    const close = page.sheet(`Rename ${label}`, h(".vc-row", now.verb, box, h("button.vc-primary", { onclick: save }, "Rename")));
    box.select();
  }
  /** @param {string} text @param {string | null} feature @param {number} uses */
  const figure = (text, feature, uses) =>
    h("button.vc-figure", { onclick: () => page.ask("senses", "lines", label, feature) }, text, h("i.vc-muted", ` ${count(uses)}`));
  /** @param {SenseLine} line */
  const lineRow = ([use, left, verb, right, rtl]) => h(".vc-row.vc-sense-line", { title: left + verb + right },
    h(".vc-context.vc-grow", { dir: rtl ? "rtl" : "ltr" }, h(".vc-before", h("span", left)), h(".vc-after", h("b.vc-node", verb), right)),
    others.length > 0 && h("button.vc-quiet", { onclick: () => choose("Move the line to", "move", use) }, "Move…"));

  return h("section.vc-sense", { "aria-label": label },
    h(".vc-sense-about",
      h(".vc-row", h("b.vc-grow.vc-clip", { title: label }, label), percent(share)),
      bar(share),
      h(".vc-sense-figures", h("button.vc-figure", { onclick: () => page.ask("senses", "lines", label) }, plural(sense.uses, "use")),
        sense.frames.map(([frame, uses]) => figure(frame, frame, uses))),
      sense.arguments.map(([slot, fillers]) => h(".vc-sense-figures", h("span.vc-muted", slotLabel(slot)),
        fillers.map(([word, uses]) => figure(word, `head:${slot}=${word}`, uses)))),
      h(".vc-row",
        h("button.vc-quiet", { onclick: rename }, "Rename…"),
        sense.uses > 1 && h("button.vc-quiet", { onclick: () => correct("split", label) }, "Split"),
        others.length > 0 && h("button.vc-quiet", { onclick: () => choose(`Merge ${label} into`, "merge", label) }, "Merge…"))),
    h("div", sense.lines.map(lineRow),
      sense.lines.length < sense.uses && h("button.vc-quiet", { onclick: () => page.ask("senses", "more", label) }, "More lines")));
}

/** @param {Page} page @param {string} verb */
function openSenses(page, verb) {
  const list = h(".vc-senses.vc-scroll", { tabIndex: -1 });
  const basis = h("span.vc-muted.vc-grow");
  const history = historyButtons(page, (way) => (list.focus(), page.ask("history", way)));
  const teach = h("button", { title: "Label some lines, and let the others follow", onclick: () => page.ask("senses", "teach") }, "Teach…");
  /** @param {VerbSenses | null} now */
  function draw(now) {
    if (now?.verb !== verb) return fill(list, empty("Reading the lines…"));
    // The button that was pressed is about to go, and with it the focus that Escape needs.
    if (list.contains(document.activeElement)) list.focus({ preventScroll: true });
    const { scrollTop } = list;
    fill(basis, `${plural(now.senses.length, "sense")}, found from ${now.encoded ? "an encoder’s vectors and particles" : "frames, particles and arguments"}`,
      now.labelled ? `, and from the ${plural(now.labelled, "line")} that you labelled.` : ".",
      now.sample && " These uses are a sample, and each line is a skeleton of head words.");
    fill(list, now.senses.map((sense) => senseCard(page, now, sense)));
    list.scrollTop = scrollTop;
  }
  const stops = [page.watch("senses", draw), history.stop];
  const onclose = () => (stops.forEach((stop) => stop()), page.ask("senses", "close"));
  page.sheet({ title: `Senses of ${verb}`, wide: true, onclose }, h(".vc-row", basis, history.buttons, teach), list);
}

/** @param {Page} page */
export default function drawSenses(page) {
  const open = h("button.vc-quiet", { onclick: () => page.ask("senses", "open"), title: "See and correct this verb’s senses" }, "Senses…");
  page.on("senses", (/** @type {string} */ verb) => page.root.querySelector(".vc-senses") || openSenses(page, verb));
  page.watch("has_lines", (lined) => (open.hidden = !lined));
  return open;
}
