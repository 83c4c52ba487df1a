// @ts-check
/** Work that was kept: offered when a page opens, and listed in full on request. */

/** @import { Page } from "./page.js" */
import { h } from "./dom.js";
import { refill } from "./focus.js";
import { empty, plural } from "./format.js";
import { ifStored, visitorSecret } from "./visitor.js";

const OFFERED = 3;

/** @typedef {Record<string, any>} Work A record of the autosave, or the work on another table. */

/** @param {Work} work */
const sizeOf = ({ links, names, senses, typed }) =>
  new Intl.ListFormat("en-GB").format([links && plural(links, "link"), names && plural(names, "class"), senses && `${plural(senses, "change")} to senses`,
    typed && plural(typed, "typed instance")].filter(Boolean)) || "your answers";

/** The recordings whose pages this browser has closed, the latest first. @returns {string[]} */
const closedPages = () => ifStored(() => localStorage["verbclust-lab closed"])?.split(" ") ?? [];

/** @param {Page} page */
const identify = (page) => page.ask("autosave", "identify", visitorSecret(), closedPages());

/** @param {string} text @param {string} key @param {() => any} onclick */
const button = (text, key, onclick) => h("button.vc-quiet", { "data-key": `${text} ${key}`, onclick }, text);

/** @param {Page} page @param {Work} work @param {() => void} [restored] */
function earlierRow(page, work, restored) {
  const time = new Date(1000 * work.when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return h(".vc-row",
    h(".vc-grow", h("b", work.table), work.size && ` (${work.size})`, `: ${sizeOf(work)}, from ${time}.`,
      work.ready === false && " Upload that table again first."),
    button("Restore", work.id, async () => (await page.ask("autosave", "restore", work.id)) && restored?.()),
    button("Discard", work.id, () => page.ask("autosave", "discard", work.id)));
}

/** @param {Page} page */
export default function drawOffer(page) {
  const element = h(".vc-earlier");
  if (!page.notebook) {
    identify(page);
    // Voila's kernel can outlive its page, and would keep its work from the page that follows.
    addEventListener("pagehide", () => ifStored(() => (localStorage["verbclust-lab closed"] = [page.get("autosave")?.id, ...closedPages()].slice(0, 50).join(" "))));
  }
  page.watch("autosave", (now) => refill(element,
    now?.error && h(".vc-row.vc-error", { role: "alert" }, now.error),
    now?.offered && now.earlier.length > 0 && h(".vc-notice", { role: "status" },
      h(".vc-row", h(".vc-grow", "Your earlier work was kept."),
        now.earlier.length > OFFERED && button(`All ${now.earlier.length}…`, "", () => earlierSheet(page)),
        button("Not now", "", () => page.ask("autosave", "later"))),
      now.earlier.slice(0, OFFERED).map((/** @type {Work} */ work) => earlierRow(page, work)))));
  return element;
}

/** @param {Page} page */
export function earlierSheet(page) {
  const body = h(".vc-earlier");
  /** @param {string} text @param {string} action @param {string} key */
  const turn = (text, action, key) => button(text, key, async () => (await page.ask("elsewhere", action, key)) && close());
  /** @param {Work} work */
  const waiting = (work) => h(".vc-row", h(".vc-grow", h("b", work.table), `: ${sizeOf(work)}.`),
    work.loadable && turn("Go back to it", "return", work.key), turn("Copy it here", "bring", work.key));
  const stop = page.watch("autosave elsewhere", ({ earlier }, elsewhere = []) => refill(body,
    elsewhere.length > 0 && [h(".vc-heading", "On other tables in this analysis"), elsewhere.map(waiting)],
    earlier.length > 0 && [h(".vc-heading", "From earlier sittings"), earlier.map((/** @type {Work} */ work) => earlierRow(page, work, () => close()))],
    !earlier.length && !elsewhere.length && empty("There is none. Your work is kept as you enter it, and is listed here if its page closes.")));
  const close = page.sheet({ title: "Earlier work", onclose: stop }, body);
  identify(page);
}
