// @ts-check
/** Instances that were typed in an earlier browser, offered one data set at a time. */

/** @import { Page } from "../base/page.js" */
import { h } from "../base/dom.js";
import { plural } from "../base/format.js";
import { visitorSecret } from "../base/visitor.js";
import { refill } from "./ciaula_requests.js";

/** @param {Page} page */
export default function drawEarlier(page) {
  const element = h(".vc-row.vc-notice.vc-ci-earlier", { role: "status" });
  page.ask("autosave", "identify", visitorSecret());
  page.watch("autosave", ({ offered: [kept], error }) => {
    /** @param {string} text @param {string} action @param {string[]} id */
    const button = (text, action, ...id) => h("button.vc-quiet", { onclick: () => page.ask("autosave", action, ...id) }, text);
    const time = kept && new Date(1000 * kept.when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
    refill(element, error || (kept && [
      h(".vc-grow", h("b", kept.name), ` was kept, with ${plural(kept.typed, "instance")} that you typed, from ${time}.`),
      button("Restore", "restore", kept.id), button("Discard", "discard", kept.id), button("Not now", "later"),
    ]));
    element.hidden = !error && !kept;
  });
  return element;
}
