// @ts-check
/** Proposals of a named class for the table's other rows, to accept or reject in bulk. */

/** @import { Page } from "../../base/page.js" */
import { fill, h } from "../../base/dom.js";
import { count, empty, featureLabel, percent, plural } from "../../base/format.js";
import { refill } from "../../base/focus.js";
import { linesButton } from "./grow.js";

/** @typedef {{verb: string, name: string, probability: number, nearest: string, shared: string[]}} Proposal */

const LEVELS = [0.9, 0.7, 0.5];

/** @param {Page} page @param {Proposal} row @param {HTMLElement} tick */
function proposalRow(page, { verb, name, probability, nearest, shared }, tick) {
  const hint = `The lines of ${verb}`;
  return h("tr", { "data-proposal": verb },
    h("td", tick),
    h("th", { scope: "row" }, linesButton(page, { verb }, hint, h("bdi", verb))),
    h("td", h("bdi", name)), h("td", percent(Math.min(probability, 0.99))), h("td", h("bdi", nearest)),
    h("td", shared.map((feature, at) => [at > 0 && h("span.vc-muted", " · "), linesButton(page, { verb, feature }, hint, featureLabel(feature))])));
}

/** @param {Page} page */
export default function drawApply(page) {
  /** @type {Proposal[]} */
  let rows = [];
  /** Ticks do not outlast their table, though the next has the same verbs. */
  let source = "";
  /** The class that each ticked row had when it was ticked. @type {Map<string, string>} */
  const ticked = new Map();
  const chosen = () => rows.filter((row) => ticked.get(row.verb) === row.name);
  /** @param {number} least */
  function tickFrom(least) {
    ticked.clear();
    for (const row of rows) if (row.probability >= least) ticked.set(row.verb, row.name);
    showTicks();
  }
  /** @param {boolean} belongs */
  function answer(belongs) {
    const pairs = chosen().map((row) => [row.verb, row.name]);
    tickFrom(Infinity);
    all.focus({ preventScroll: true });
    page.ask("apply", "answer", pairs, belongs);
  }
  const table = h("select", { "aria-label": "Apply the classes of", onchange: () => page.ask("apply", "table", table.value) });
  const only = h("select", { "aria-label": "Show the proposals for", onchange: () => page.ask("apply", "only", only.value) });
  const all = h("input", { type: "checkbox", "aria-label": "Tick all proposals", onchange: () => tickFrom(all.checked ? 0 : Infinity) });
  const unlikely = h("input", { type: "checkbox", onchange: () => page.ask("apply", "unlikely", unlikely.checked) });
  const wider = h("label.vc-row", unlikely, "Long shots");
  const levels = h(".vc-segments", LEVELS.map((level) => h("button", {
    "aria-label": `Tick from ${percent(level)}`, title: "Tick the proposals that are at least this likely", onclick: () => tickFrom(level),
  }, `≥${percent(level)}`)));
  const accept = h("button.vc-primary", { onclick: () => answer(true) });
  const reject = h("button", { onclick: () => answer(false) });
  const [summary, body] = [h("span.vc-grow.vc-muted"), h("tbody")];
  const answers = h(".vc-row", summary, levels, accept, reject);
  const grid = h("table.vc-table.vc-listing", h("thead", h("tr", h("th", all), ["verb", "class", "likely", "most like", "shares with the class"].map((text) => h("th", text)))), body);
  const [after, tables] = [h("div"), h("label.vc-row", "Classes of", table)];

  function showTicks() {
    const size = chosen().length;
    for (const [at, box] of body.querySelectorAll("input").entries()) box.checked = ticked.get(rows[at].verb) === rows[at].name;
    [all.checked, all.indeterminate] = [size > 0 && size === rows.length, size > 0 && size < rows.length];
    fill(accept, "Accept", size > 0 && ` ${count(size)}`).disabled = !size;
    fill(reject, "Reject", size > 0 && ` ${count(size)}`).disabled = !size;
  }
  /** @param {Proposal} row */
  const tick = (row) => h("input", {
    type: "checkbox", "aria-label": `${row.verb} as ${row.name}`, "data-key": row.verb,
    onchange() {
      if (this.checked) ticked.set(row.verb, row.name);
      else ticked.delete(row.verb);
      showTicks();
    },
  });
  page.watch("apply has_lines", () => {
    const view = page.get("apply") ?? { tables: [], classes: [], rows: [], hint: "Comparing the verbs with the classes…" };
    rows = view.rows;
    if (view.source && source !== (source = `${view.source} ${view.noun}`)) ticked.clear();
    LEVELS.forEach((level, at) => (levels.children[at].disabled = !rows.some((row) => row.probability >= level)));
    fill(table, view.tables.map((/** @type {string[]} */ [value, title]) => h("option", { value }, title))).value = view.table;
    fill(only, h("option", { value: "" }, "all classes"), view.classes.map((/** @type {string} */ value) => h("option", { value }, value))).value = view.only ?? "";
    [tables.hidden, only.hidden, answers.hidden, grid.hidden] = [!view.tables.length, !view.classes.length, !rows.length, !rows.length];
    fill(summary, rows.length > 0 && `${plural(view.proposed, "proposal")}: expect ${view.overstated ? "at most" : "about"} ${count(view.right)} to be right. ${plural(view.none, view.noun)} fit no class.`);
    [wider.hidden, wider.title, unlikely.checked] = [only.hidden, view.long_shots, view.unlikely];
    refill(body, rows.map((row) => proposalRow(page, row, tick(row))));
    fill(after, rows.length ? view.proposed > rows.length && h("button.vc-quiet", { onclick: () => page.ask("apply", "more") }, "More proposals") : empty(view.hint));
    showTicks();
  });
  return h(".vc-applying.vc-filling", h(".vc-row", tables, only, wider), answers, h(".vc-scroll", grid, after));
}
