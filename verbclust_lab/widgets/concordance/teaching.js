// @ts-check
/** Labelling the concordance's lines with senses: the selection, the keys and the bar of senses. */

/** @import { Page } from "../base/page.js" */
import { fill, h } from "../base/dom.js";
import { count } from "../base/format.js";
import { filePicker } from "../base/picker.js";

/**
 * @typedef {{verb: string, gloss: string, labelled: boolean}} Sensed
 * @typedef {{key: number, lines: Record<number, Sensed>, glosses: Record<string, string[]>, labelled: number}} Taught
 */

const KEYS = "Space or Shift+↑↓ selects lines. 1 to 9 gives a sense, and N a new one.";

/** Undo and Redo, and a function that stops them following the history. @param {Page} page @param {(way: string) => void} travel */
export function historyButtons(page, travel) {
  const buttons = ["Undo", "Redo"].map((name) => h("button", { onclick: () => travel(name.toLowerCase()) }, name));
  const stop = page.watch("history", (history) => [history?.undo, history?.redo].forEach((step, at) => Object.assign(buttons[at], { disabled: !step, title: step ?? "" })));
  return { buttons, stop };
}

/**
 * @param {Page} page @param {number} key
 * @param {HTMLElement} list Its rows have the ids of their uses as `data-use`.
 * @param {() => void} offerNext
 */
export function teaching(page, key, list, offerNext) {
  /** @type {Taught | null} */
  let now = null;
  /** A sense keeps its number while the sheet is open, even once no line has it. @type {Map<string, string[]>} */
  const numbered = new Map();
  const given = new Set();
  /** The line that was last in focus, and the one that a range starts from. @type {HTMLElement | undefined} */
  let current, /** @type {HTMLElement | undefined} */ anchor;
  const rows = () => /** @type {HTMLElement[]} */ ([...list.querySelectorAll("[data-use]")]);
  const selected = () => rows().filter((row) => row.ariaSelected === "true");
  const targets = () => (selected().length ? selected() : current?.isConnected ? [current] : []);
  /** @param {HTMLElement | undefined} row */
  const sensed = (row) => now?.lines[Number(row?.dataset.use)];
  const glosses = () => numbered.get(sensed(targets()[0] ?? rows()[0])?.verb ?? "") ?? [];

  const senses = h(".vc-wrap.vc-grow", { role: "group", "aria-label": "senses" });
  const fresh = h("input", { "aria-label": "new sense", placeholder: "New sense…", maxLength: 60, dir: "auto", onenter: () => give(fresh.value), onkeydown: leave });
  const history = historyButtons(page, travel);
  const said = h("span.vc-muted.vc-grow", { "aria-live": "polite" });
  const file = filePicker("Table of labels", (files) => page.upload("concordance", "read_labels", files, key));
  const element = h(".vc-teaching", { hidden: true },
    h(".vc-row", senses, fresh),
    h(".vc-row", said, history.buttons, file,
      h("button", { title: "A table with the columns use and sense, such as these lines as CSV", onclick: () => file.click() }, "Labels from a file…"),
      h("button.vc-primary", { title: "The lines whose labels would now teach most", onclick: offerNext }, "Next lines to label")));

  /** @param {HTMLElement} row @param {boolean} on */
  function select(row, on) {
    row.ariaSelected = `${on}`;
    /** @type {HTMLInputElement} */ (row.querySelector("input")).checked = on;
  }

  /** @param {HTMLElement} to */
  function extend(to) {
    const all = rows();
    const [first, last] = [all.indexOf(anchor?.isConnected ? anchor : (anchor = to)), all.indexOf(to)].sort((a, b) => a - b);
    all.forEach((row, at) => select(row, first <= at && at <= last));
  }

  /** The focus moves on at once, so that the next key need not wait for the kernel. @param {string} gloss */
  async function give(gloss) {
    const chosen = targets();
    if (!chosen.length) return page.set("error", "Select some lines first.");
    if (!gloss.trim()) return page.set("error", "Type a name for the sense.");
    chosen.forEach((row) => select(row, false));
    // The kernel drops commas and semicolons, and the sense must not get a key for each spelling.
    for (const row of chosen) number(sensed(row)?.verb ?? "", gloss.replace(/[,;\s]+/g, " ").trim());
    anchor = undefined;
    fresh.value = "";
    const last = chosen[chosen.length - 1];
    /** @type {HTMLElement} */ (last.nextElementSibling ?? last).focus();
    await page.ask("concordance", "label", key, chosen.map((row) => Number(row.dataset.use)), gloss);
  }

  /** List a sense, and return its place. @param {string} verb @param {string} gloss */
  function note(verb, gloss) {
    const known = numbered.get(verb) ?? [];
    numbered.set(verb, known);
    const at = known.findIndex((each) => each.toLowerCase() === gloss.toLowerCase());
    return at < 0 ? known.push(gloss) - 1 : at;
  }

  /** A sense that is given takes the key of one that has not been. @param {string} verb @param {string} gloss */
  function number(verb, gloss) {
    const [at, known] = [note(verb, gloss), numbered.get(verb) ?? []];
    given.add(known[at]);
    const free = known.slice(0, 9).map((each) => given.has(each)).lastIndexOf(false);
    if (at >= 9 && free >= 0) [known[at], known[free]] = [known[free], known[at]];
  }

  /** @param {string} way */
  async function travel(way) {
    (current?.isConnected ? current : list).focus();
    if (await page.ask("history", way)) page.ask("concordance", "senses", key);
  }

  /** Escape leaves the box, and not the sheet. @param {KeyboardEvent} event */
  function leave(event) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    (current?.isConnected ? current : list).focus();
  }

  /** Called once the arrows have moved the focus. @param {KeyboardEvent} event */
  function press(event) {
    if (!now) return;
    const [from, command, letter] = [/** @type {HTMLElement} */ (event.target), event.ctrlKey || event.metaKey, event.key.toLowerCase()];
    const digit = /^[1-9]$/.exec(event.key) ?? /(?<=^Digit)[1-9]$/.exec(event.code);
    if (event.key.startsWith("Arrow")) {
      anchor = event.shiftKey ? (anchor ?? (from === list ? current : from)) : undefined;
      if (event.shiftKey && current) extend(current);
    } else if (event.key === " " && current) select(current, current.ariaSelected !== "true");
    else if (command && letter === "a") rows().forEach((row) => select(row, true));
    else if (command && letter === "z") travel(event.shiftKey ? "redo" : "undo");
    else if (event.key === "Escape" && selected().length) rows().forEach((row) => select(row, false));
    else if (command || event.altKey) return;
    else if (letter === "n") fresh.focus();
    else if (digit && glosses()[Number(digit[0]) - 1]) give(glosses()[Number(digit[0]) - 1]);
    else return;
    event.preventDefault();
    drawBar();
  }

  /** @param {HTMLElement} row @param {MouseEvent} event */
  function tick(row, event) {
    event.stopPropagation();
    if (event.shiftKey) extend(row);
    else select((anchor = row), row.ariaSelected !== "true");
    row.focus();
    drawBar();
  }

  function drawBar() {
    fill(senses, glosses().map((gloss, at) => h("button", { onclick: () => give(gloss) }, at < 9 && h("kbd", at + 1), h("bdi", gloss))));
    const chosen = selected().length;
    fill(said, `${count(now?.labelled ?? 0)} labelled. `, chosen ? `${count(chosen)} selected.` : KEYS);
  }

  /** @param {Taught} taught */
  function draw(taught) {
    now = taught;
    element.hidden = false;
    list.classList.add("vc-sensed");
    list.ariaMultiSelectable = "true";
    for (const [verb, known] of Object.entries(now.glosses)) known.forEach((gloss) => note(verb, gloss));
    for (const row of rows()) {
      const own = sensed(row);
      if (!own) continue;
      if (!row.querySelector("input")) {
        const box = h("input", { type: "checkbox", tabIndex: -1, "aria-label": "select the line", onclick: (/** @type {MouseEvent} */ event) => tick(row, event) });
        row.prepend(h(".vc-row", { role: "cell" }, box, h("span")));
      }
      const title = own.labelled ? `You labelled this “${own.gloss}”` : `A guess: “${own.gloss}”`;
      const name = h(`span.vc-clip.${own.labelled ? "vc-labelled" : "vc-guess"}`, { title }, h("bdi", own.gloss), !own.labelled && "?");
      row.querySelector("input + span")?.replaceWith(name);
    }
    // A key labels the line in focus, so there must be one from the start.
    if (document.activeElement === list) rows()[0]?.focus();
    drawBar();
  }

  list.addEventListener("keydown", press);
  list.addEventListener("focusin", ({ target }) => {
    current = /** @type {HTMLElement} */ (target).closest("[data-use]") ?? current;
    if (now) drawBar();
  });
  const stop = page.on("concordance-senses", (/** @type {Taught} */ taught) => taught.key === key && draw(taught));
  return { element, draw, end: () => (stop(), history.stop()) };
}
