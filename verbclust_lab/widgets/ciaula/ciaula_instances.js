// @ts-check
/** Figures that open what they count: lines of the corpus, or else the instances themselves. */

/** @import { Page } from "../base/page.js" */
import { h } from "../base/dom.js";
import { count, plural } from "../base/format.js";

/**
 * @param {Page} page
 * @param {{id?: number, verb?: string, pair?: string[], domain?: string}} counted
 * @param {number} n
 */
export function figure(page, counted, n, text = count(n)) {
  /** @param {MouseEvent} event */
  async function onclick(event) {
    const listed = event.detail < 2 && (await page.ask("behind", "open", counted));
    if (!listed?.rows) return;
    const some = listed.rows.length < listed.total ? `The first ${count(listed.rows.length)} of ` : "";
    page.sheet({ title: listed.title, wide: true },
      h("p", h("b", some + plural(listed.total, "instance")), h("span.vc-muted", `. ${listed.why}`)),
      h("table.vc-table.vc-ci-instances",
        h("thead", h("tr", ["Instance", "Roles and types", "Head words"].map((name) => h("th", name)))),
        h("tbody", listed.rows.map((/** @type {string[]} */ row) => h("tr", row.map((cell) => h("td", { dir: "auto" }, cell)))))));
  }
  return h("button.vc-figure", { title: `Show ${plural(n, "line")}`, onclick }, text);
}
