// @ts-check
/** How numbers, features and long lists read on every page. */

import { h } from "./dom.js";

/** @param {number} n */
export const count = (n) => n.toLocaleString("en", { maximumFractionDigits: 1 });
/** @param {number} n @param {string} noun */
export const plural = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
/** @param {number} share */
export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
/** @param {number | null | undefined} value */
export const fixed = (value, digits = 2) => (value === null || value === undefined ? "–" : value.toFixed(digits));
/** @param {string} text */
export const empty = (text) => h("p.vc-empty.vc-muted", text);
/** @param {number} share */
export const bar = (share, tone = "") => h(`span.vc-bar${tone}`, { "--share": Math.min(share, 1) });

const SLOT_NAMES = new Map([["subj", "subject"], ["obj", "object"], ["iobj", "indirect object"], ["conj", "conjoined with"]]);
/** @param {string} slot */
export const slotLabel = (slot) => SLOT_NAMES.get(slot) ?? slot;

/**
 * "type:obj=GOODS" reads as "object: goods", and "head:obj=door" as "object “door”".
 * @param {string} name
 */
export function featureLabel(name) {
  const [, family, slot, filler] = name.match(/^(type|head):(.*)=([^=]*)$/s) ?? [];
  if (!family) return name;
  return slotLabel(slot) + (family === "head" ? ` “${filler}”` : `: ${filler.toLowerCase().replaceAll("_", " ")}`);
}

/**
 * Show the first `limit` items, and a button for more.
 * @template T
 * @param {T[]} items @param {number} limit @param {(item: T) => HTMLElement} draw
 * @returns {HTMLElement[]}
 */
export function some(items, limit, draw) {
  if (items.length <= limit + 2) return items.map((item) => draw(item));
  const more = h("button.vc-quiet", {
    onclick() {
      const rest = some(items.slice(limit), 500, draw);
      more.replaceWith(...rest);
      rest[0].focus({ preventScroll: true });
    },
  }, `${count(items.length - limit)} more`);
  return [...items.slice(0, limit).map((item) => draw(item)), more];
}
