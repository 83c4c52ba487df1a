// @ts-check
/** A page by keyboard: few tab stops, and a focus that outlives each redrawing. */

import { fill } from "./dom.js";

/** @param {Element} container */
export const controlsIn = (container) => /** @type {HTMLElement[]} */ ([...container.querySelectorAll("button, input, textarea, tr[tabindex]")]);

/** @param {Element} control */
const identity = (control) => ["data-verb", "data-key", "data-id", "aria-label"].map((name) => control.getAttribute(name)).find(Boolean) ?? control.textContent;

/**
 * Find the control that a redrawing has put in another's place: its namesake, at its old position if there are several.
 * @param {Element} control @param {Element} container
 */
export function successorOf(control, container, position = 0) {
  const controls = controlsIn(container);
  return [controls[position], ...controls].find((each) => each && identity(control) && identity(each) === identity(control) && each.checkVisibility());
}

/**
 * Redraw, and give the focus back to the successor of the control that had it. Left to fall to
 * the notebook, the next keys would be its shortcuts.
 * @param {HTMLElement} container @param {() => any} draw @param {HTMLElement} [fallback]
 * @returns {void}
 */
export function keepingFocus(container, draw, fallback = container) {
  const held = /** @type {HTMLElement} */ (document.activeElement);
  if (!container.contains(held)) return void draw();
  const position = controlsIn(container).indexOf(held);
  draw();
  if (document.activeElement === held && held.checkVisibility()) return;
  const successor = successorOf(held, container, position);
  if (!successor && fallback === container) container.tabIndex = -1;
  (successor ?? (fallback.offsetHeight ? fallback : container.closest(".vc-page")))?.focus({ preventScroll: true });
}

/** As `fill`, keeping the focus. @param {HTMLElement} element @param {any[]} children */
export const refill = (element, ...children) => keepingFocus(element, () => fill(element, children));

/** Make a group of controls one tab stop. The workbench's arrow keys move inside it. @param {HTMLElement} group */
export function roving(group) {
  group.dataset.roving = "";
  controlsIn(group).forEach((each, at) => (each.tabIndex = at ? -1 : 0));
  return group;
}
