// @ts-check
/** Verbs ranked by the evidence for an alternation, with a line for each variant. */

/** @import { Page } from "../base/page.js" */
import { fill, h } from "../base/dom.js";
import { count, empty, fixed, plural } from "../base/format.js";
import { filePicker } from "../base/picker.js";

/** @typedef {{verb: string, interval: number[], alternates: boolean, uses: number[], lines: string[], nouns: string[]}} AlternationRow */

/** @param {Page} page @param {any} now @param {AlternationRow} row */
function alternationRow(page, now, row) {
  const [low, score, high] = row.interval;
  const most = now.highest;
  const known = page.gold?.has(row.verb);
  return h(row.alternates ? "tr" : "tr.vc-muted",
    h("td.vc-clip", known ? page.chip(row.verb) : h("bdi", row.verb)),
    h("td", { title: `90% interval: ${fixed(low, 3)} to ${fixed(high, 3)}` }, h(".vc-row", fixed(score, 3),
      h("span.vc-interval.vc-grow", { "--low": low / most, "--score": score / most, "--high": high / most }))),
    row.uses.map((uses, side) => h("td", h("button.vc-figure.vc-row", {
      "aria-label": `${row.verb}, ${now.variants[side][0]}: ${plural(uses, "use")}`, title: row.lines[side],
      onclick: () => page.ask("alternations", "lines", now.name, row.verb, side),
    }, h("b", count(uses)), h("span.vc-alternation-line", { dir: "auto" }, row.lines[side])))),
    h("td.vc-clip", { title: row.nouns.join(", ") }, row.nouns.join(", ")));
}

/** @param {Page} page */
export default function drawAlternations(page) {
  const menu = h("select", { "aria-label": "Alternation", onchange: () => page.ask("alternations", "choose", menu.value) });
  const find = h("input", { placeholder: "Find a verb", "aria-label": "Find a verb among the alternating", oninput: () => page.ask("alternations", "find", find.value) });
  const file = filePicker("Table of alternations", (files) => page.upload("alternations", "define", files));
  const about = h("span.vc-grow.vc-clip.vc-muted");
  const controls = h(".vc-row", menu, find, about, file,
    h("button.vc-quiet", { title: "A table with the columns name, variant and frames, and two rows for each alternation", onclick: () => file.click() }, "Add your own…"),
    h("button.vc-quiet", { onclick: () => page.ask("alternations", "export") }, "Save as CSV"));
  const body = h(".vc-scroll");

  function draw() {
    const now = page.get("alternations");
    controls.hidden = !now?.rows;
    if (!now?.rows) return fill(body, empty(now ? "Alternations are found in single uses, and this table has only counts. Choose Files…, then Corpus…" : "Looking for both variants…"));
    about.title = about.textContent = `${plural(now.total, "verb")} with both variants${now.sample ? ", in a sample of the uses" : ""}. ${now.checked ? "Grey ones are doubtful." : "All are only candidates: read their lines."}`;
    if (!now.rows.length) return fill(body, empty(now.total ? "No such verb shows both variants." : "No verb shows both variants. The built-in ones are English: add your own for another language."));
    return fill(body, h("table.vc-table",
      h("thead", h("tr", h("th", "Verb"), h("th", "Evidence"),
        now.variants.map((/** @type {string[]} */ [label, example]) => h("th.vc-clip", { title: example }, label, example && `: “${example}”`)), h("th.vc-clip", "Nouns in both"))),
      h("tbody", now.rows.map((/** @type {AlternationRow} */ row) => alternationRow(page, now, row)))));
  }

  page.watch("alternations", (now) => {
    fill(menu, (now?.names ?? []).map((/** @type {string} */ name) => h("option", { value: name, selected: name === now.name }, name)));
    draw();
    body.scrollTop = 0;
  });
  return h(".vc-alternations.vc-ranking", controls, body);
}
