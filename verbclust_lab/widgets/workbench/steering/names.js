// @ts-check
/** Every class of the user's, with its members. */

/** @import { Page } from "../../base/page.js" */
import { h } from "../../base/dom.js";
import { empty, some } from "../../base/format.js";
import { keepingFocus, roving } from "../../base/focus.js";
import { arrange } from "../reading/cards.js";
import { memberAway } from "./corrections.js";

/** @typedef {{number: number, members: string[], name: string, note: string, locked: boolean}} Named */

/** @param {Page} page @param {Named} named */
function nameRow(page, named) {
  const called = named.name || named.members[0];
  /** @param {"name" | "note"} field */
  const box = (field) => h(field === "name" ? "input" : "textarea", {
    value: named[field], placeholder: `${field}…`, dir: "auto", "aria-label": `${field} for ${called}`, "data-key": `${field} ${named.number}`,
    onchange() {
      page.ask("names", "write", named.number, field, this.value);
    },
  });
  /** @param {string} verb */
  const member = (verb) => (page.gold.has(verb) ? page.chip(verb) : memberAway(verb));
  return h(".vc-name-row", box("name"), box("note"), h("span", `#${named.number}`, named.locked && h("small.vc-locked", " locked")),
    roving(h(".vc-wrap", some(named.members, 10, member))),
    h("button.vc-quiet", { "aria-label": `Remove the name ${called}`, onclick: () => page.ask("names", "remove", named.number) }, "×"));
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
    const wanted = names.length ? [...rows.values()] : [empty("Click a card’s label to name it, and it becomes a class. It then changes only when you change it, and is listed here.")];
    keepingFocus(element, () => arrange(element, wanted));
  }
  element.addEventListener("focusout", () => setTimeout(draw));
  page.watch("vocabulary", () => (rows.clear(), draw()));
  page.watch("names", draw);
  return element;
}
