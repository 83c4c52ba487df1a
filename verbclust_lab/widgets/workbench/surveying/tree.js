// @ts-check
/** The tree of classes: a row for each cluster or folded branch, and the joins drawn at their left. */

/** @import { Page } from "../../base/page.js" */
import { fill, h, svg } from "../../base/dom.js";
import { count, empty, percent, plural, some } from "../../base/format.js";
import { chip, sought } from "../chips.js";
import { keepingFocus, roving } from "../../base/focus.js";

/**
 * @typedef {{children: number[], probability: number, size: number, cluster: number, label: string, verbs: string[]}} Listed
 * @typedef {Listed & {below: Branch[], largest: Listed[], leaves: number, key: string, found: boolean}} Branch
 */

// A large tree opens with about so many rows.
const FIRST_ROWS = 24;
const TRUNK = 170;
const KNOB = 8;

/** Join up the branches, which come children first. @param {Listed[]} listed @param {ReturnType<typeof sought>} finds */
function grown(listed, finds) {
  /** @type {Branch[]} */
  const all = [];
  for (const branch of listed) {
    const below = branch.children.map((child) => all[child]);
    const largest = below.length ? below.flatMap((each) => each.largest).sort((a, b) => b.size - a.size).slice(0, 6) : [branch];
    all.push({
      ...branch, below, largest, leaves: below.reduce((sum, each) => sum + each.leaves, 0) || 1,
      // A fold outlasts a slider as long as its join does.
      key: below.length ? `${branch.probability} ${largest[0].cluster}` : `#${branch.cluster}`,
      found: below.length ? below.some((each) => each.found) : branch.verbs.some((verb) => finds?.(verb, branch.label, branch.cluster)),
    });
  }
  return all;
}

/** The joins that are open unless the user says otherwise: the largest, while there are few rows. @param {Branch} root */
function openAtFirst(root) {
  const [open, rows] = [new Set(), [root]];
  while (rows.length < FIRST_ROWS) {
    const next = rows.sort((a, b) => a.leaves - b.leaves).pop();
    if (!next?.below.length) break;
    open.add(next);
    rows.push(...next.below);
  }
  return open;
}

/** Joins between classes are mostly improbable, and a fourth root spreads them out. @param {Branch} branch */
const across = ({ probability }) => KNOB + (TRUNK - 3 * KNOB) * probability ** 0.25;

/** @param {Page} page */
export default function drawTree(page) {
  const lines = svg("path");
  const body = h(".vc-tree-rows", { "--trunk": `${TRUNK}px` });
  const element = h(".vc-tree.vc-scroll", body);
  const summary = h("span.vc-muted.vc-clip");
  /** What the user has opened or folded. @type {Map<string, boolean>} */
  const chosen = new Map();
  /** @type {boolean | undefined} */
  let allOpen;
  /** What is in view, parents first. @type {Map<Branch, {knob: HTMLElement, row?: HTMLElement}>} */
  let shown = new Map();

  /** @param {Branch} branch @param {boolean} open */
  function knob(branch, open) {
    const name = branch.below.length ? `${plural(branch.leaves, "cluster")} with ${branch.largest[0].label}` : `verbs of ${branch.label}`;
    return h("button.vc-knob", {
      "aria-label": name, "aria-expanded": `${open}`, "data-key": branch.key, onclick: () => (chosen.set(branch.key, !open), draw()),
      title: !branch.below.length ? null : branch.probability ? `Mean link probability ${percent(branch.probability)}` : "No draw joins these",
    }, open ? "−" : "+");
  }

  /** @param {Branch} branch @param {boolean} open @param {HTMLElement} knob */
  function row(branch, open, knob) {
    const finds = sought(page);
    /** @param {string} verb */
    const member = (verb) => Object.assign(chip(page, verb), finds?.(verb) && { ariaCurrent: "true" });
    const text = branch.below.length
      ? [h("b", plural(branch.leaves, "cluster")), h("span.vc-clip.vc-muted", branch.largest.map(({ label }) => label.split(/, |: /)[0]).join(" · "))]
      : [h("b", `#${branch.cluster}`), h("span.vc-clip", { dir: "auto" }, branch.label)];
    return h(`.vc-tree-row${branch.below.length ? ".vc-folded" : ""}${branch.found ? ".vc-found" : ""}`, { "data-cluster": branch.cluster },
      h(".vc-row", knob, text, h("span.vc-muted", `(${count(branch.size)})`)), open && h(".vc-wrap", some(branch.verbs, 60, member)));
  }

  function draw() {
    const all = grown(page.get("tree") ?? [], sought(page));
    const root = all.at(-1);
    summary.textContent = root ? `cut into ${plural(root.leaves, "cluster")}` : "";
    shown = new Map();
    const usual = root && openAtFirst(root);
    for (const waiting = root ? [root] : []; waiting.length;) {
      const branch = /** @type {Branch} */ (waiting.pop());
      const open = chosen.get(branch.key) ?? (branch.found || (branch.below.length > 0 && (branch === root || (allOpen ?? Boolean(usual?.has(branch))))));
      const button = knob(branch, open);
      shown.set(branch, { knob: button, row: open && branch.below.length ? undefined : row(branch, open, button) });
      if (open) waiting.push(...branch.below.toReversed());
    }
    keepingFocus(element, () => roving(fill(body, root ? svg("svg", { "aria-hidden": "true" }, lines) : empty(page.get("tree") ? "No verb is covered at these thresholds." : "Waiting for draws…"),
      [...shown.values()].map(({ knob, row }) => row ?? knob))));
    join();
  }

  /** Draw the lines to where the rows have come to lie, and put each open join's knob on them. */
  function join() {
    /** @type {Map<Branch, {x: number, y: number}>} */
    const at = new Map();
    let path = "";
    for (const [branch, { row }] of [...shown].reverse()) {
      const ends = row ? [] : branch.below.map((child) => /** @type {{x: number, y: number}} */ (at.get(child)));
      const [x, top, bottom] = [across(branch), ends[0]?.y, ends.at(-1)?.y ?? 0];
      at.set(branch, row ? { x: TRUNK, y: row.offsetTop + 10.5 } : { x, y: (top + bottom) / 2 });
      if (!row) path += `M${x} ${top}V${bottom}${ends.map((end) => `M${x} ${end.y}H${end.x}`).join("")}`;
    }
    lines.setAttribute("d", path);
    for (const [branch, { knob, row }] of shown) if (!row) knob.style.translate = `${at.get(branch)?.x}px ${at.get(branch)?.y}px`;
  }

  /** @param {string} text @param {boolean} open */
  const all = (text, open) => h("button.vc-quiet", { onclick: () => (chosen.clear(), (allOpen = open), draw()) }, text);
  const resized = new ResizeObserver(join);
  resized.observe(body);
  page.endings.push(() => resized.disconnect());
  page.watch("tree vocabulary", draw);
  page.on("search", () => {
    if (sought(page)) chosen.clear();
    draw();
    const first = body.querySelector(".vc-found");
    if (first) element.scrollTop = first.offsetTop - 30;
  });
  return { element, tools: [summary, all("Unfold all", true), all("Fold all", false)] };
}
