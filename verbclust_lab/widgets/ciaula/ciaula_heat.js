// @ts-check
/** The selected class's roles by types. Each cell opens its lines. */

/** @import { Page } from "../base/page.js" */
import { h } from "../base/dom.js";
import { percent, plural } from "../base/format.js";
import { figure } from "./ciaula_instances.js";
import { refill } from "../base/focus.js";

const FEW_ROLES = 4;
const FEW_TYPES = 6;
const MOST_NAMES = 100;

/** @param {Page} page */
export function heatMap(page) {
  const element = h(".vc-ci-heat");
  const more = h("button.vc-quiet.vc-ci-more", { onclick: () => ((whole = !whole), draw()) });
  const words = (/** @type {string} */ name) => name.replaceAll("_", " ").toLowerCase();
  let whole = false;

  function draw() {
    /** Cells are role, type and count, the commonest first. @type {{id: number, size: number, cells: [string, string, number][]}} */
    const { id, size, cells } = page.get("detail");
    const [allRoles, allTypes] = [0, 1].map((side) => [...new Set(cells.map((cell) => `${cell[side]}`))]);
    const roles = allRoles.slice(0, whole ? MOST_NAMES : FEW_ROLES);
    const types = allTypes.filter((type) => cells.some((cell) => cell[1] === type && roles.includes(cell[0])))
      .slice(0, whole ? MOST_NAMES : FEW_TYPES);
    const counts = new Map(cells.map(([role, type, n]) => [`${role}\n${type}`, n]));
    const [moreRoles, moreTypes] = [allRoles.length - roles.length, allTypes.length - types.length];
    const hidden = [moreRoles && plural(moreRoles, "rarer role"), moreTypes && plural(moreTypes, "rarer type")].filter(Boolean).join(" and ");
    more.hidden = !whole && !hidden;
    more.textContent = whole ? "Show only the commonest" : `Show ${hidden}`;

    /** @param {string} role @param {string} type */
    function cell(role, type) {
      const n = counts.get(`${role}\n${type}`);
      if (!n) return h("td");
      const button = figure(page, { id, pair: [role, type] }, n, percent(n / size));
      button.ariaLabel = `${words(role)}: ${words(type)}, ${percent(n / size)}, ${plural(n, "line")}`;
      return h(n / size > 0.5 ? "td.vc-ci-strong" : "td", { "--depth": (n / size) ** 0.6 }, button);
    }
    refill(element, cells.length > 0 && h("table", { "aria-label": "Roles by types" },
      h("thead", h("tr", h("th"), types.map((type) => h("th", { scope: "col" }, words(type))))),
      h("tbody", roles.map((role) => h("tr", h("th", { scope: "row" }, words(role)), types.map((type) => cell(role, type)))))),
    whole && hidden && h("p.vc-muted", `Not shown: ${hidden}.`));
  }
  page.watch("detail", draw);
  return { element, more };
}
