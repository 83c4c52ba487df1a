// @ts-check
/** Verbs ranked by how a construction attracts them, or frames by how a group of verbs does. */

/** @import { Page } from "../base/page.js" */
import { fill, h } from "../base/dom.js";
import { count, empty, fixed, percent, plural } from "../base/format.js";
import { buildConstruction, chooseGroups, conditionLabel } from "./builder.js";

/** @typedef {{name: string, uses: number[], expected: number, strength: number, odds: number[], side: number, documents: number[], top: number[]}} RankedRow */

const HEADINGS = [
  ["In A", "Its uses in A"], ["In B", "Its uses in B"], ["Expected", "Its uses in A, if it had no preference"],
  ["G²", "The log-likelihood ratio: how strong the evidence is. Above 10.8, p is under .001 if the uses are independent and more than a few"],
  ["Log odds", "The log odds ratio: how strong the preference is"], ["Documents", "The documents that its uses on the preferred side come from"],
];

/** @param {Page} page @param {boolean} ofVerbs @param {RankedRow} row */
function rankedRow(page, ofVerbs, row) {
  /** @param {number | null} side Null is both. @param {string} text */
  const figure = (side, text, hint = "") => {
    const uses = side === null ? row.uses[0] + row.uses[1] : row.uses[side];
    return h("td", uses ? h("button.vc-figure", {
      title: `${hint}${plural(uses, "use")}. Click for the lines.`, "data-uses": uses, onclick: () => page.ask("constructions", "lines", row.name, side),
    }, text) : text);
  };
  const [low, odds, high] = row.odds;
  return h(low > 0 || high < 0 ? "tr" : "tr.vc-muted",
    h("td.vc-clip", { title: row.name }, ofVerbs && page.gold?.has(row.name) ? page.chip(row.name) : h("bdi", row.name)),
    row.uses.map((uses, side) => figure(side, count(uses))), figure(null, fixed(row.expected, 1)), figure(null, fixed(row.strength, 1)),
    figure(null, fixed(odds), `95% interval: ${low === null ? "−∞" : fixed(low)} to ${high === null ? "∞" : fixed(high)}\n`),
    figure(row.side, count(row.documents[row.side]), `One document has ${percent(row.top[row.side])} of its `));
}

/** @param {any} side @param {string} name The kernel's words for it. */
function sideLabel({ having = [], without = [] }, name) {
  return [...having.map(conditionLabel), ...without.map((/** @type {string} */ feature) => `not ${conditionLabel(feature)}`)].join(", ") || name;
}

/** @param {Page} page */
export default function drawConstructions(page) {
  /** @param {boolean} ofGroups */
  const earlier = (ofGroups) => [page.get("constructions")?.question].find((question) => question?.of_groups === ofGroups);
  const show = (side = page.get("constructions").side) => page.ask("constructions", "show", side, find.value);
  const find = h("input", { placeholder: "Find", "aria-label": "Find among the ranked", oninput: () => show() });
  const sides = ["A", "B"].map((name, at) => h("button", { "aria-label": `Those that prefer ${name}`, onclick: () => ((find.value = ""), show(at)) }, `Prefer ${name}`));
  const tools = [h(".vc-segments", sides), find, h("button.vc-quiet", { onclick: () => page.ask("constructions", "export") }, "Save as CSV")];
  const controls = h(".vc-row",
    h("button", { onclick: () => buildConstruction(page, earlier(false)) }, "Construction…"),
    h("button", { onclick: () => chooseGroups(page, earlier(true)) }, "Two groups…"), h("span.vc-grow"), tools);
  const [summary, body] = [h(".vc-clip.vc-muted"), h(".vc-scroll")];

  page.watch("constructions", (now) => {
    controls.hidden = !now || now.missing;
    for (const tool of [...tools, summary]) tool.hidden = !now?.rows;
    if (!now?.rows) {
      return fill(body, now && empty(now.fault ?? (now.missing ? "Constructions are found in single uses, and this table has only counts. Choose Files…, then Corpus…"
        : "See which verbs a construction attracts, or which frames tell two groups of verbs apart.")));
    }
    const { question } = now;
    if (document.activeElement !== find) find.value = now.typed;
    sides.forEach((button, at) => (button.ariaPressed = `${at === now.side && !now.typed}`));
    const about = [question.first, question.second].map((side, at) => `${"AB"[at]}: ${sideLabel(side, now.names[at])} (${count(now.sizes[at])})`);
    summary.title = summary.textContent = `${now.sample ? "In a sample. " : ""}${about.join(". ")}.`;
    body.scrollTop = 0;
    return fill(body, now.rows.length ? h("table.vc-table",
      h("thead", h("tr", h("th", question.of_groups ? "Frame" : "Verb"), HEADINGS.map(([text, title]) => h("th", { title }, text)))),
      h("tbody", now.rows.map((/** @type {RankedRow} */ row) => rankedRow(page, !question.of_groups, row)))) : empty("There is none."),
    now.more > 0 && empty(`${count(now.more)} more are in the CSV.`));
  });
  return h(".vc-constructions.vc-ranking", controls, summary, body);
}
