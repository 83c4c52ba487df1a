// @ts-check
/** Two corpora, or two groups of one corpus's documents, verb by verb. */

/** @import { Page } from "../base/page.js" */
import { fill, h } from "../base/dom.js";
import { count, empty, featureLabel, fixed, percent, plural } from "../base/format.js";
import { filePicker } from "../base/picker.js";
import { freshId } from "../base/page.js";

/** @typedef {[string, number, number]} FeatureCounts A feature, and its counts in A and B. */
/** @typedef {{verb: string, changed: boolean, q: number, uses: number[], more: FeatureCounts[][], gained: string[], lost: string[]}} ComparedVerb */

/** @param {Page} page @param {any} now */
function chooseSides(page, now) {
  const field = h("select", { "aria-label": "Divide the documents by", onchange: () => listValues() },
    Object.keys(now.fields).map((name) => h("option", { value: name }, name)));
  const values = h(".vc-compare-values.vc-scroll");
  /** @type {Map<string, string>} */
  const sides = new Map();
  const on = (/** @type {string} */ side) => [...sides.keys()].filter((value) => sides.get(value) === side);
  function listValues() {
    sides.clear();
    fill(values, (now.fields[field.value] ?? []).map((/** @type {[string, number]} */ [value, documents]) => {
      const buttons = ["A", "B"].map((side) => h("button", {
        "aria-label": `${value} in ${side}`, "aria-pressed": "false",
        onclick() {
          if (sides.get(value) === side) sides.delete(value);
          else sides.set(value, side);
          for (const button of buttons) button.ariaPressed = `${sides.get(value) === button.textContent}`;
        },
      }, side));
      return h(".vc-row", h(".vc-segments", buttons), h("bdi.vc-clip", { title: value }, value), h("span.vc-muted", { title: plural(documents, "document") }, count(documents)));
    }));
  }
  listValues();

  const list = h("datalist", { id: `vc-corpora-${freshId()}` }, now.others.map((/** @type {string} */ value) => h("option", { value })));
  const other = async () => (await page.ask("compare", "corpus", name.value)) && close();
  const name = h("input.vc-grow", { list: list.id, "aria-label": "The other corpus", placeholder: "A folder, or novels, legal or commercial", onenter: other });
  const file = filePicker("Files of the other corpus", async (files) => (await page.upload("compare", "upload", files)) && close(), { multiple: true });
  const close = page.sheet("Compare",
    h(".vc-heading", "Two parts of this corpus"),
    field.options.length ? [
      h("label.vc-row", "Divide the documents by", field), values,
      h(".vc-row", h("span.vc-grow.vc-muted", "With nothing in B, A is compared with all the rest."),
        h("button.vc-primary", { onclick: async () => (await page.ask("compare", "values", field.value, on("A"), on("B"))) && close() }, "Compare A with B")),
    ] : h("p.vc-muted", "The documents have no metadata to divide them by. Add a table of genres or years when you read the corpus."),
    h(".vc-heading", "This corpus and another"),
    h(".vc-row", name, list, file, h("button", { onclick: other }, "Compare with it"), h("button", { onclick: () => file.click() }, "Upload…")));
}

/** @param {Page} page @param {string[]} names @param {ComparedVerb} row */
function comparedRow(page, names, row) {
  /** @param {number} side @param {string | null} feature @param {number} uses @param {string} text */
  const figure = (side, feature, uses, text) => {
    const title = `${row.verb}${feature ? `, ${featureLabel(feature)}` : ""}: ${names[side]}`;
    return uses ? h("button.vc-figure", {
      title: `${title}, ${plural(uses, "use")}`, "data-uses": uses, onclick: () => page.ask("compare", "lines", side, row.verb, feature, title),
    }, text) : text;
  };
  /** @param {FeatureCounts} counts */
  const shift = ([feature, ...uses]) => h("span.vc-compare-shift", h("bdi", featureLabel(feature)), " ",
    h("span", uses.map((n, side) => [side > 0 && " → ", figure(side, feature, n, percent(n / row.uses[side]))])));
  return h(row.changed ? "tr" : "tr.vc-muted",
    h("td", page.gold?.has(row.verb) ? page.chip(row.verb) : h("bdi", row.verb)),
    row.uses.map((uses, side) => h("td", figure(side, null, uses, count(uses)))),
    h("td", row.q < 0.001 ? "<0.001" : fixed(row.q, 3)),
    row.changed ? row.more.map((features) => h("td", features.map(shift))) : h("td", { colSpan: 2 }, "no more than chance"),
    h("td", [row.gained.length && `gains ${row.gained.join(", ")}`, row.lost.length && `loses ${row.lost.join(", ")}`].filter(Boolean).join("; ")));
}

/** @param {Page} page */
export default function drawCompare(page) {
  const choose = h("button", { onclick: () => chooseSides(page, page.get("compare")) }, "Choose what to compare…");
  const summary = h("span.vc-grow");
  const save = h("button.vc-quiet", { onclick: () => page.ask("compare", "export") }, "Save as CSV");
  const controls = h(".vc-row", choose, summary, save);
  const body = h(".vc-scroll");
  page.watch("compare", (now) => {
    const result = now?.result;
    controls.hidden = !now?.fields;
    save.hidden = !result;
    if (!result) {
      fill(summary);
      return fill(body, now && empty(now.missing ? "A comparison needs each use's document, and this table has only counts. Choose Files…, then Corpus…"
        : "See which verbs behave differently in two genres, periods or corpora."));
    }
    const sides = ["A", "B"].map((side, at) => `${side}: ${result.names[at]} (${plural(result.documents[at], "document")})`);
    fill(summary, h("b", `${count(result.changed)} of ${plural(result.tested, "verb")} changed. `),
      h("span.vc-muted", `${sides.join(". ")}.`, result.untested > 0 && ` ${plural(result.untested, "verb")} had too few uses or documents to tell.`));
    body.scrollTop = 0;
    return fill(body, result.cautions.map((/** @type {string} */ text) => h("p.vc-warn", text)), h("table.vc-table",
      h("thead", h("tr", h("th", "Verb"), h("th", "In A"), h("th", "In B"),
        h("th", { title: "The false discovery rate at which this verb would count as changed, from shuffling whole documents" }, "q"),
        h("th", "Commoner in A"), h("th", "Commoner in B"), h("th", { title: "The neighbours that the verb gains and loses from A to B" }, "Neighbours"))),
      h("tbody", result.rows.map((/** @type {ComparedVerb} */ row) => comparedRow(page, result.names, row)))));
  });
  return h(".vc-compare.vc-ranking", controls, body);
}
