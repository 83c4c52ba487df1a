// @ts-check
/** The verbs that are selected on the map, and what can be done with them. */

/** @import { Page } from "../../base/page.js" */
/** @import { Point } from "./camera.js" */
import { h } from "../../base/dom.js";
import { plural } from "../../base/format.js";

/** Whether a ray from the point crosses the outline an odd number of times. @param {Point[]} outline @param {Point} point */
export const encloses = (outline, { x, y }) => outline.reduce((inside, a, at) => {
  const b = outline[(at + 1) % outline.length];
  return inside !== (a.y > y !== b.y > y && x < a.x + ((b.x - a.x) * (y - a.y)) / (b.y - a.y));
}, false);

/** @param {Page} page @param {HTMLElement} home Takes the focus when the bar goes. @param {() => void} changed */
export function selection(page, home, changed) {
  /** @type {Set<string>} */
  const verbs = new Set();
  const text = h("span.vc-clip.vc-grow", { role: "status" });
  /** @param {string} action */
  const act = async (action) => (await page.ask("map", action, [...verbs])) && set([]);
  const bar = h(".vc-row.vc-selection.vc-frame", { role: "group", "aria-label": "Selected verbs", hidden: true }, text,
    h("button", { onclick: name, title: "Make a class of these verbs" }, "Name…"),
    h("button", { onclick: () => act("link"), title: "Must-link them all" }, "Link them"),
    h("button", { onclick: () => act("subset"), title: "Cluster these verbs by themselves" }, "Only these"),
    h("button.vc-quiet", { onclick: () => set([]) }, "Clear"));

  function name() {
    const chosen = [...verbs];
    async function keep() {
      if (!box.value.trim()) return page.set("error", "Type a name for the class.");
      if (await page.ask("cards", "annotate", chosen, "name", box.value)) (close(), set([]));
    }
    const box = h("input.vc-grow", { "aria-label": "name of the selected verbs", dir: "auto", onenter: keep });
    const close = page.sheet(`Name ${plural(chosen.length, "verb")}`,
      h(".vc-row", box, h("button.vc-primary", { onclick: keep }, "Keep")), h("p.vc-muted.vc-classes", chosen.join(", ")));
  }

  /** @param {Iterable<string>} chosen */
  function set(chosen) {
    const listed = [...new Set(chosen)];
    verbs.clear();
    for (const verb of listed) verbs.add(verb);
    if (!verbs.size && bar.contains(document.activeElement)) home.focus();
    bar.hidden = !verbs.size;
    text.textContent = text.title = `${plural(verbs.size, "verb")}: ${listed.slice(0, 60).join(", ")}`;
    changed();
  }

  /** Add these, or take them out if all are in already. @param {string[]} some */
  const toggle = (some) => set(some.every((verb) => verbs.has(verb)) ? [...verbs].filter((verb) => !some.includes(verb)) : [...verbs, ...some]);
  return { verbs, bar, set, toggle };
}
