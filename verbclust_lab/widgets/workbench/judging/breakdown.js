// @ts-check
/** @import { Page } from "../../base/page.js" */
import { fill, h } from "../../base/dom.js";

/** The shares of clusters with one gold class, two, or more: Table 2 of Vlachos et al. (2009). @param {Page} page */
export function goldBreakdown(page) {
  const element = h(".vc-breakdown");
  page.watch("thresholds vocabulary", (now, words) => {
    element.hidden = !words?.gold.some(Boolean);
    /** @type {number[]} */
    const shares = now?.breakdown ?? [0, 0, 0];
    fill(element, h(".vc-muted", "gold classes in a cluster"),
      h(".vc-stack", shares.map((share) => h("i", { style: `flex: ${share}` }))),
      h(".vc-keys", ["1", "2", "3+"].map((name, at) =>
        h("span", h("i"), `${name}: `, h("b", now?.breakdown ? `${Math.round(shares[at])}%` : "–")))));
  });
  return element;
}
