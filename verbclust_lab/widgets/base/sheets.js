// @ts-check
/** What a page lays over itself or says to the user: dialogs, errors, notices and progress. */

import { fill, h } from "./dom.js";
import { successorOf } from "./focus.js";

/**
 * What a sheet needs of its page.
 * @typedef {object} Host
 * @property {HTMLElement} root
 * @property {any} model
 * @property {{notice: string, element: HTMLElement}} [detail] Shown above that notice.
 * @property {(name: string) => any} get
 * @property {(name: string, value: any) => void} set
 * @property {(names: string, draw: (...values: any[]) => any) => () => void} watch
 */

/**
 * Lay a titled form over the page. Sheets stack, and only the top one takes keys.
 * @param {Host} page
 * @param {string | {title: string, wide?: boolean, onclose?: () => void}} heading
 * @param {any[]} body
 * @returns {() => void} Closes it.
 */
export function openSheet(page, heading, ...body) {
  const { title, wide = false, onclose = undefined } = typeof heading === "string" ? { title: heading } : heading;
  const { root } = page;
  const opener = /** @type {HTMLElement} */ (root.contains(document.activeElement) ? document.activeElement : root);
  const around = [...root.querySelectorAll(":focus-within")].reverse();
  // What was said before is not about this sheet.
  for (const name of ["error", "notice"]) if (page.get(name)) page.set(name, "");
  const said = messageLines(page);
  const frame = h(`.vc-sheet.vc-frame${wide ? ".vc-wide" : ""}`, { role: "dialog", "aria-label": title, tabIndex: -1 },
    h(".vc-row", h("b.vc-grow.vc-clip", title), h("button.vc-quiet", { onclick: close }, "Close")), said.element, body);
  const veil = h(".vc-veil", { onmousedown: dismiss, onkeydown: steer }, frame);

  /**
   * A stray click beside the sheet must not throw away what was typed in it, and a double click
   * must not close what it opened.
   * @param {MouseEvent} event
   */
  function dismiss(event) {
    if (event.target !== veil) return;
    event.preventDefault();
    if (!typed && event.detail < 2) close();
  }

  /** @param {KeyboardEvent} event */
  function steer(event) {
    if (event.key === "Escape" && !event.isComposing && !event.defaultPrevented) close();
    if (event.key !== "Tab") return;
    const stops = tabStops(frame);
    const [first, last] = event.shiftKey ? [stops.at(-1), stops[0]] : [stops[0], stops.at(-1)];
    if (event.target !== last && !(event.shiftKey && event.target === frame)) return;
    event.preventDefault();
    first?.focus();
  }

  function close() {
    if (!veil.isConnected) return;
    const held = veil.contains(document.activeElement) || document.activeElement === document.body;
    veil.remove();
    said.end();
    restack(root);
    const back = opener.isConnected ? opener : successorOf(opener, around.find((each) => each.isConnected) ?? root);
    if (held) (back ?? root).focus({ preventScroll: true });
    onclose?.();
  }

  let typed = false;
  veil.addEventListener("input", () => (typed = true));
  root.append(veil);
  restack(root);
  const box = frame.querySelector("[autofocus]") ?? tabStops(frame).find((each) => each.matches("textarea, input"));
  (box ?? frame).focus({ preventScroll: true });
  frame.scrollIntoView({ block: "nearest" });
  return close;
}

/** @param {HTMLElement} element @returns {HTMLElement[]} */
function tabStops(element) {
  const all = /** @type {NodeListOf<HTMLElement>} */ (element.querySelectorAll("a[href], button, input, select, summary, textarea, [tabindex]"));
  return [...all].filter((each) => each.tabIndex >= 0 && !each.matches(":disabled") && each.checkVisibility());
}

/** @param {HTMLElement} root */
function restack(root) {
  const top = [...root.querySelectorAll(":scope > .vc-veil")].at(-1);
  for (const child of root.children) child.toggleAttribute("inert", Boolean(top) && child !== top);
  root.classList.toggle("vc-veiled", Boolean(top));
}

/**
 * @param {Host} page @param {string} question @param {string} yes
 * @returns {Promise<boolean>}
 */
export function confirmation(page, question, yes) {
  return new Promise((resolve) => {
    const close = openSheet(page, { title: "Are you sure?", onclose: () => resolve(false) }, h("p", question),
      h(".vc-row",
        h("button.vc-primary", { onclick: () => (resolve(true), close()) }, yes),
        h("button", { autofocus: true, onclick: () => close() }, "Cancel")));
  });
}

/**
 * The page's error, notice and background work, and word of a lost kernel. They show in the top
 * sheet if there is one, and otherwise where the host puts them.
 * @param {Host} page
 */
export function messageLines(page) {
  const element = h(".vc-messages");
  /** @param {string} kind @param {any} text @param {any[]} controls */
  const line = (kind, text, ...controls) =>
    text && h(`.vc-row.vc-${kind}`, { role: kind === "error" ? "alert" : "status" }, h(".vc-grow", text), controls);
  /** @param {string} name */
  const dismiss = (name) => h("button.vc-quiet", { onclick: () => page.set(name, "") }, "Dismiss");
  /** Progress is redrawn in place, or Cancel would vanish between press and release. @type {Map<number, any>} */
  const bars = new Map();
  const [said, working] = [h("div"), h("div")];
  /** @param {string} lost @param {string} error @param {string} notice */
  const say = (lost, error, notice) => fill(said,
    line("error", lost), line("error", error, dismiss("error")),
    line("notice", notice && [page.detail?.notice === notice && page.detail.element, notice], dismiss("notice")));
  /** @param {{key: number, label: string, share: number | null, cancellable: boolean}[]} works */
  function advance(works) {
    for (const [key, row] of bars) {
      if (!works.some((work) => work.key === key)) (row.remove(), bars.delete(key));
    }
    for (const { key, label, share, cancellable } of works) {
      if (!bars.has(key)) {
        const cancel = h("button.vc-quiet", { onclick: () => page.model.send({ kind: "cancel", key }) }, "Cancel");
        bars.set(key, working.appendChild(line("notice.vc-work", label, h("progress"), cancellable && cancel)));
      }
      const [text, progress] = bars.get(key).children;
      text.textContent = label;
      if (share === null) progress.removeAttribute("value");
      else progress.value = share;
    }
  }
  fill(element, said, working);
  const ends = [page.watch("lost error notice", say), page.watch("working", advance)];
  return { element, end: () => ends.forEach((end) => end()) };
}
