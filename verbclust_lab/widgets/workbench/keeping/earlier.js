// @ts-check
/** Work that was kept: offered when the workbench opens, and listed in full on request. */

/** @import { Page } from "../../base/page.js" */
import { fill, h } from "../../base/dom.js";
import { empty, plural } from "../../base/format.js";
import { ifStored, visitorSecret } from "../../base/visitor.js";
import { keepingFocus } from "../focus.js";

const OFFERED = 3;

/** @typedef {{id: string, table: string, verbs: number | null, when: number, links: number, names: number, ready: boolean}} Earlier */

/** @param {{links: number, names: number}} work */
function sizeOfWork({ links, names }) {
  return [links && plural(links, "link"), names && plural(names, "named cluster")].filter(Boolean).join(" and ") || "your answers";
}

/** @param {Page} page @param {Earlier} work @param {() => void} [restored] */
function earlierRow(page, work, restored) {
  const time = new Date(1000 * work.when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const restore = async () => (await page.ask("autosave", "restore", work.id)) && restored?.();
  return h(".vc-row",
    h(".vc-grow", h("b", work.table), work.verbs !== null && ` (${plural(work.verbs, "verb")})`, `: ${sizeOfWork(work)}, from ${time}.`,
      !work.ready && " Upload that table again first."),
    h("button.vc-quiet", { onclick: restore }, "Restore"),
    h("button.vc-quiet", { onclick: () => page.ask("autosave", "discard", work.id) }, "Discard"));
}

/** The recordings whose pages this browser has closed, the latest first. @returns {string[]} */
const closedPages = () => ifStored(() => localStorage["verbclust-lab closed"])?.split(" ") ?? [];

/** @param {Page} page */
const identify = (page) => page.ask("autosave", "identify", visitorSecret(), closedPages());

/** @param {Page} page */
export function earlierOffer(page) {
  const element = h(".vc-earlier.vc-notice", { role: "status" });
  identify(page);
  // Voila's kernel can outlive its page, and would keep its work from the page that follows.
  const leave = () => ifStored(() => (localStorage["verbclust-lab closed"] = [page.get("autosave")?.id, ...closedPages()].slice(0, 50).join(" ")));
  if (!page.notebook) addEventListener("pagehide", leave);
  page.watch("autosave", (now) => {
    /** @type {Earlier[]} */
    const earlier = now?.offered ? now.earlier : [];
    keepingFocus(element, () => fill(element, earlier.length > 0 && [
      h(".vc-row", h(".vc-grow", "Your earlier work was kept."),
        earlier.length > OFFERED && h("button.vc-quiet", { onclick: () => earlierSheet(page) }, `All ${earlier.length}…`),
        h("button.vc-quiet", { onclick: () => page.ask("autosave", "later"), title: "It stays under Files…" }, "Not now")),
      earlier.slice(0, OFFERED).map((work) => earlierRow(page, work)),
    ]), page.root);
  });
  return element;
}

/** @param {Page} page */
export function earlierSheet(page) {
  const body = h(".vc-earlier");
  /** @param {string} text @param {string} action @param {string} key */
  const button = (text, action, key) => h("button.vc-quiet", { onclick: async () => (await page.ask("autosave", action, key)) && close() }, text);
  /** @param {{key: string, table: string, links: number, names: number, loadable: boolean}} work */
  const waiting = (work) => h(".vc-row", h(".vc-grow", h("b", work.table), `: ${sizeOfWork(work)}.`),
    work.loadable && button("Go back to it", "return", work.key), button("Copy it here", "bring", work.key));
  const stop = page.watch("autosave", ({ earlier, elsewhere }) => keepingFocus(body, () => fill(body,
    elsewhere.length > 0 && [h(".vc-heading", "On other tables in this analysis"), elsewhere.map(waiting)],
    earlier.length > 0 && [h(".vc-heading", "From earlier sittings"), earlier.map((/** @type {Earlier} */ work) => earlierRow(page, work, () => close()))],
    !earlier.length && !elsewhere.length && empty("There is none. Links and classes are kept as you enter them, and are listed here if the workbench closes."))));
  const close = page.sheet({ title: "Earlier work", onclose: stop }, body);
  identify(page);
}
