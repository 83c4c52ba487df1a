// @ts-check
/** Correcting a class directly, by pointer or by keyboard. */

/** @import { Page } from "../../base/page.js" */
import { h } from "../../base/dom.js";
import { roving } from "../../base/focus.js";

// Pixels that the pointer travels before a press becomes a drag, and the band that scrolls.
const DRAG_START = 6;
const SCROLL_BAND = 24;

/** @typedef {{number: number, name: string, verbs: string[], locked: boolean, is_class: boolean}} Card */

/** How a request names a card. Only a class is sure to keep its number. @param {Card} card */
export const cardKey = (card) => (card.is_class ? card.number : card.verbs);

/** The key of the card that a chip lies on, if any. @param {Element | null} chip */
const keyAround = (chip) => /** @type {any} */ (chip?.closest(".vc-card"))?.key ?? null;

/** A member of a class that is not a row at present. @param {string} verb */
export const memberAway = (verb) => h("span.vc-chip.vc-muted", { title: "In the class, but not among the present rows" }, verb);

/** @param {Page} page @param {string} verb @param {any} [from] */
export function moveSheet(page, verb, from = null) {
  const move = async () => (await page.ask("corrections", "move", verb, box.value, from)) && close();
  const box = page.verbBox("card to move it to", { className: "vc-grow", placeholder: "a card’s number or name, or one of its verbs", onenter: move });
  const close = page.sheet(`Move ${verb}`, h(".vc-row", "To", box, h("button.vc-primary", { onclick: move }, "Move")));
}

/** @param {Page} page @param {Card} card */
export function cardSheet(page, card) {
  const key = cardKey(card);
  /** @param {string} action @param {any[]} values */
  const ask = async (action, ...values) => (await page.ask("corrections", action, ...values)) && close();
  /** @param {string} label @param {any[]} controls */
  const row = (label, ...controls) => [h(".vc-muted", label), h(".vc-row", controls)];
  /** @param {string} label @param {string} placeholder @param {string} text @param {(typed: string) => any} act */
  function field(label, placeholder, text, act) {
    const box = page.verbBox(label, { className: "vc-grow", placeholder, onenter: () => act(box.value) });
    return [box, h("button", { onclick: () => act(box.value) }, text)];
  }
  const ticks = card.verbs.map((value) => h("input", { type: "checkbox", value }));
  const split = () => ask("split", key, ticks.filter((tick) => tick.checked).map((tick) => tick.value));
  async function grow() {
    if (!(await page.ask("corrections", "grow", key))) return;
    close();
    if (page.get("tab")) page.set("tab", "grow");
  }
  const close = page.sheet(`Cluster #${card.number} ${card.name}`.trim(), h(".vc-file-rows",
    card.locked ? row("Locked", h("button", { onclick: () => ask("unlock", key) }, "Unlock"), h("span.vc-muted", "No verb joins or leaves it.")) : [
      row("Add", field("verb to add", "a verb", "Add", (verb) => ask("move", verb, key))),
      row("Merge with", field("card to merge with", "a card’s number or name, or one of its verbs", "Merge", (other) => ask("merge", key, other))),
      card.verbs.length > 1 && [
        row("Split", roving(h(".vc-wrap.vc-classes.vc-card-verbs", ticks.map((tick) => h("label.vc-chip", tick, tick.value))))),
        row("", h("button", { onclick: split }, "Split"), h("span.vc-muted", "The ticked verbs leave. With none ticked, the evidence decides.")),
      ],
      page.has("grow") && row("Grow", h("button", { onclick: grow }, "Find more verbs"), h("span.vc-muted", "Ranks the other verbs for this card.")),
      row("Finished?", h("button", { onclick: () => ask("lock", key) }, "Lock"), h("span.vc-muted", "Then no verb joins or leaves it.")),
    ]));
}

/**
 * Let the verbs in the cards panel be dragged. M moves the one in focus, and Delete takes it out.
 * @param {Page} page @param {HTMLElement} panel @param {HTMLElement} scroller
 */
export function correctable(page, panel, scroller) {
  /** @param {Event} event @returns {HTMLElement | null} */
  const chipAt = (event) => /** @type {Element} */ (event.target).closest("[data-verb]");
  panel.addEventListener("keydown", (event) => {
    const verb = chipAt(event)?.dataset.verb;
    if (!verb || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.toLowerCase() === "m") moveSheet(page, verb, keyAround(chipAt(event)));
    else if (event.key === "Delete" || event.key === "Backspace") page.ask("corrections", "take_out", verb, keyAround(chipAt(event)));
    else return;
    event.preventDefault();
  });
  panel.addEventListener("pointerdown", (event) => {
    const held = chipAt(event);
    if (held && event.button === 0 && event.pointerType !== "touch") drag(page, panel, scroller, held, event);
  });
}

/** @param {Page} page @param {HTMLElement} panel @param {HTMLElement} scroller @param {HTMLElement} held @param {PointerEvent} start */
function drag(page, panel, scroller, held, start) {
  const [{ verb }, from] = [held.dataset, keyAround(held)];
  const ghost = h(".vc-chip.vc-ghost", verb);
  const out = h(".vc-take-out", { hidden: !held.closest(".vc-card") }, `Drop here to take ${verb} out`);
  const listening = new AbortController();
  /** @type {any} */
  let target;

  /** @param {PointerEvent} event */
  function follow({ clientX, clientY }) {
    if (!ghost.isConnected && Math.hypot(clientX - start.clientX, clientY - start.clientY) < DRAG_START) return;
    if (!ghost.isConnected) (panel.append(out), page.root.append(ghost), page.root.classList.add("vc-dragging"));
    const [frame, window] = [page.root.getBoundingClientRect(), scroller.getBoundingClientRect()];
    ghost.style.cssText = `left: ${clientX - frame.left + 8}px; top: ${clientY - frame.top + 8}px`;
    if (clientY > window.bottom - SCROLL_BAND) scroller.scrollTop += 12;
    if (clientY > window.top && clientY < window.top + SCROLL_BAND) scroller.scrollTop -= 12;
    target?.classList.remove("vc-target");
    target = document.elementFromPoint(clientX, clientY)?.closest(".vc-card, .vc-take-out, .vc-rest [data-verb]");
    if (!panel.contains(target) || target.verbs?.includes(verb) || target.dataset.verb === verb) target = undefined;
    target?.classList.add("vc-target");
  }

  function end() {
    listening.abort();
    ghost.remove();
    out.remove();
    target?.classList.remove("vc-target");
    page.root.classList.remove("vc-dragging");
  }

  function drop() {
    if (target === out) page.ask("corrections", "take_out", verb, from);
    else if (target) page.ask("corrections", "move", verb, target.key ?? target.dataset.verb, from);
    end();
  }

  const { signal } = listening;
  document.addEventListener("pointermove", follow, { signal });
  document.addEventListener("pointerup", drop, { signal });
  document.addEventListener("pointercancel", end, { signal });
  document.addEventListener("keydown", (event) => event.key === "Escape" && end(), { signal });
}
