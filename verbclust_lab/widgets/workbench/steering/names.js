// @ts-check
/** Every name with the verbs that it was given to, whether or not a card shows it. */

/** @import { Page } from "../../base/page.js" */
import { h } from "../../base/dom.js";
import { empty, some } from "../../base/format.js";
import { keepingFocus, roving } from "../focus.js";
import { arrange } from "../reading/cards.js";

/** @typedef {{id: number, verbs: string[], name: string, note: string, cluster: number | null}} Named */

/** @param {Page} page @param {Named} named */
function nameRow(page, named) {
  const called = named.name || named.verbs[0];
  /** @param {"name" | "note"} field */
  const box = (field) => h(field === "name" ? "input" : "textarea", {
    value: named[field], placeholder: `${field}…`, dir: "auto", "aria-label": `${field} for ${called}`, "data-key": `${field} ${named.id}`,
    onchange() {
      page.ask("names", "write", named.id, field, this.value);
    },
  });
  /** @param {string} verb */
  const member = (verb) => (page.gold.has(verb) ? page.chip(verb) : h("span.vc-chip.vc-muted", { title: "Not among the selected verbs" }, verb));
  return h(".vc-name-row", box("name"), box("note"),
    named.cluster === null ? h("span.vc-muted", { title: "At present no card is made of these verbs." }, "no card") : h("span", `#${named.cluster}`),
    roving(h(".vc-wrap", some(named.verbs, 10, member))),
    h("button.vc-quiet", { "aria-label": `Remove the name ${called}`, onclick: () => page.ask("names", "remove", named.id) }, "×"));
}

/** @param {Page} page */
export default function namesPanel(page) {
  const element = h(".vc-names");
  /** @type {Map<string, HTMLElement>} */
  let rows = new Map();
  function draw() {
    // A box that is being typed in stays until the typing ends.
    if (element.querySelector(":is(input, textarea):focus")) return;
    /** @type {Named[]} */
    const names = page.get("names")?.names ?? [];
    const earlier = rows;
    rows = new Map(names.map((named) => {
      const key = JSON.stringify(named);
      return [key, earlier.get(key) ?? nameRow(page, named)];
    }));
    const wanted = names.length ? [...rows.values()] : [empty("Click name… on a card. The name stays with the verbs that the card then holds, and is listed here.")];
    keepingFocus(element, () => arrange(element, wanted));
  }
  element.addEventListener("focusout", () => setTimeout(draw));
  page.watch("vocabulary", () => (rows.clear(), draw()));
  page.watch("names", draw);
  return element;
}
