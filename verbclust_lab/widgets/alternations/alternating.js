// @ts-check
/** The part's script returns a function that draws the badges of a card with these verbs. */

/** @import { Page } from "../base/page.js" */
import { fill, h } from "../base/dom.js";
import { plural } from "../base/format.js";

/** @param {Page} page */
export default function drawAlternating(page) {
  /** @type {WeakMap<Element, string[]>} */
  const verbsOf = new WeakMap();
  /** @type {[string, Set<string>][]} */
  let alternating = [];

  /** The rule is that of shared_alternations in Python. @param {HTMLElement} badges */
  const draw = (badges) => {
    const verbs = verbsOf.get(badges) ?? [];
    const shared = alternating
      .map(([name, members]) => ({ name, having: verbs.filter((verb) => members.has(verb)) }))
      .filter(({ having }) => having.length >= Math.max(verbs.length / 2, 2))
      .sort((a, b) => b.having.length - a.having.length);
    badges.hidden = !shared.length;
    return fill(badges, shared.map(({ name, having }) => h("button.vc-figure.vc-alternation", {
      title: `${having.length} of ${plural(verbs.length, "verb")} have the ${name} alternation: ${having.join(", ")}`,
      onclick: () => page.ask("alternating", "lines", name, having),
    }, `⇄ ${name}`)));
  };

  page.watch("alternating", (now) => {
    alternating = Object.entries(now ?? {}).map(([name, verbs]) => [name, new Set(verbs)]);
    for (const badges of page.root.querySelectorAll(".vc-alternations-shared")) draw(/** @type {HTMLElement} */ (badges));
  });
  return (/** @type {string[]} */ verbs) => {
    const badges = h(".vc-wrap.vc-alternations-shared");
    verbsOf.set(badges, verbs);
    return draw(badges);
  };
}
