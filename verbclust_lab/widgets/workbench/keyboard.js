// @ts-check
/** The keys that work everywhere on the workbench. */

/** @import { Page } from "../base/page.js" */
import { controlsIn } from "../base/focus.js";

/** @param {Page} page */
export function keyboard(page) {
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };
  page.root.addEventListener("keydown", (event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (target.matches("textarea, select, input:not([type=checkbox], [type=range])")) return;
    const group = target.closest("[data-roving]");
    if (group && event.key in steps) {
      const controls = controlsIn(group);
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
