// @ts-check
/** The workbench by keyboard: few tab stops, and a focus that outlives each redrawing. */

/** @import { Page } from "../base/page.js" */
import { CONTROLS, successorOf } from "../base/sheets.js";

/**
 * Make a group of controls one tab stop, with the arrow keys moving inside it.
 * @param {HTMLElement} group
 */
export function roving(group) {
  group.dataset.roving = "";
  group.querySelectorAll(CONTROLS).forEach((each, at) => each.setAttribute("tabindex", at ? "-1" : "0"));
  return group;
}

/**
 * Redraw, and give the focus back to the successor of the control that had it. Left to fall to
 * the notebook, the next keys would be its shortcuts.
 * @param {HTMLElement} container @param {() => any} draw @param {HTMLElement} [fallback]
 */
export function keepingFocus(container, draw, fallback = container) {
  const active = document.activeElement;
  const held = active && container.contains(active) && active;
  draw();
  if (!held || (document.activeElement === held && held.checkVisibility())) return;
  const successor = successorOf(held, container);
  if (!successor && fallback === container) container.tabIndex = -1;
  (successor ?? fallback).focus({ preventScroll: true });
}

/** @param {Page} page */
export function keyboard(page) {
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
  page.root.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (target.matches("textarea, select, input:not([type=checkbox], [type=range])")) return;
    const group = target.closest("[data-roving]");
    if (group && event.key in steps) {
      const controls = /** @type {HTMLElement[]} */ ([...group.querySelectorAll(CONTROLS)]);
      controls[controls.indexOf(target) + steps[event.key]]?.focus();
    } else if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "z" && !target.closest(".vc-sheet")) {
      page.ask("history", event.shiftKey ? "redo" : "undo");
    } else return;
    event.preventDefault();
  });
  // A disabled button would drop the focus, so the workbench's buttons only say that they are.
  page.root.addEventListener("click", (event) => {
    if (/** @type {Element} */ (event.target).closest("[aria-disabled=true]")) event.stopPropagation();
  }, true);
}
