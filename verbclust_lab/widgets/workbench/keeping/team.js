// @ts-check
/** Other people's analyses: agreement with each, and the conflicts of a merge. */

/** @import { Page } from "../../base/page.js" */
import { h } from "../../base/dom.js";
import { count, empty, fixed, plural } from "../../base/format.js";
import { filePicker } from "../../base/picker.js";
import { refill } from "../../base/focus.js";

/**
 * @typedef {{file: string, kappa: number?, ami: number?, verbs: number?, sense_kappa: number?, lines: number?, disagreements: number?, remark: string}} Mark
 * @typedef {{kind: string, verb: string, one: string, other: string, use: number?, line: string}} Disagreement
 * @typedef {{kind: string, subject: string, mine: string, theirs: string, use: number?, line: string}} Conflict
 */

/** @param {string[]} headings @param {any[][]} rows */
function table(headings, rows) {
  return h("table.vc-table.vc-listing", h("thead", h("tr", headings.map((text) => h("th", text)))),
    h("tbody", rows.map((cells) => h("tr", cells.map((cell) => h("td", { dir: "auto" }, cell))))));
}

/** Text that opens a verb's lines, or one of them. @param {Page} page @param {string} text @param {string} verb @param {number?} use */
function toLines(page, text, verb, use) {
  if (!page.get("has_lines")) return text;
  return h("button.vc-figure", { title: "Click for the lines", onclick: () => page.ask("team", "lines", verb, use) }, text);
}

/** @param {Page} page @param {Mark[]} marks */
function markTable(page, marks) {
  const senses = marks.some((mark) => mark.lines);
  /** @param {number?} n */
  const size = (n) => (n === null ? "–" : count(n));
  return table(["analysis", "kappa", "AMI", "verbs", ...(senses ? ["kappa of senses", "lines"] : []), "disagreements", ""], marks.map((mark) => [
    h("button.vc-quiet", { onclick: () => page.ask("team", "choose", mark.file) }, mark.file), fixed(mark.kappa), fixed(mark.ami), size(mark.verbs),
    ...(senses ? [fixed(mark.sense_kappa), size(mark.lines)] : []), size(mark.disagreements), h("span.vc-muted", mark.remark)]));
}

/** @param {Page} page @param {Disagreement[]} rows @param {string} key */
function disagreementTable(page, rows, key) {
  /** @param {string} name */
  const placed = (name) => name || h("span.vc-muted", "no class");
  return table(["verb", key, "theirs", ""], rows.map(({ verb, one, other, use, line }) =>
    [toLines(page, verb, verb, use), placed(one), placed(other), line]));
}

/** @param {Page} page @param {Conflict[]} rows */
function conflictTable(page, rows) {
  return table(["", "over", "mine", "theirs"], rows.map(({ kind, subject, mine, theirs, use, line }) => {
    /** @param {string} words @param {boolean} take */
    const decide = (words, take) => h("button", {
      "aria-label": `${words}: ${subject}`, "data-key": words, onclick: () => page.ask("team", "decide", [[kind, subject, theirs]], take),
    }, words);
    const about = kind === "verb" || use ? toLines(page, subject, subject, use) : subject;
    return [h(".vc-segments", decide("Keep mine", false), decide("Take theirs", true)), [h("span.vc-muted", `${kind} `), about, line && h("div", line)], mine, theirs];
  }));
}

/** @param {Page} page @param {Record<string, any>} view */
function findings(page, view) {
  /** @param {string} text @param {string} action @param {any[]} values */
  const button = (text, action, ...values) => h("button", { onclick: () => page.ask("team", action, ...values) }, text);
  const key = view.gold && !view.conflicts && h("select", { "aria-label": "Key", onchange: () => page.ask("team", "key", !view.by_gold) },
    h("option", "against my classes"), h("option", { selected: view.by_gold }, "against the gold classes"));
  if (view.marks) return [h(".vc-row", h("b.vc-grow", `${count(view.files)} analyses`), key, button("Download", "download")), markTable(page, view.marks)];
  const title = [view.files > 1 && button("All analyses", "choose", ""), h("b.vc-grow.vc-clip", view.chosen)];
  const rows = view.conflicts ?? view.disagreements;
  const cut = view.total > rows.length && h("p.vc-muted", `The first ${count(rows.length)} of ${count(view.total)}.`);
  if (view.conflicts) {
    return [h(".vc-row", title, rows.length > 0 && [plural(view.total, "conflict"), button("Keep all mine", "decide", null, false), button("Take all theirs", "decide", null, true)]),
      rows.length ? conflictTable(page, rows) : empty("No conflict is left."), cut];
  }
  return [h(".vc-row", title, key, rows.length > 0 && button("Download", "download"), button("Merge into mine", "merge")),
    h("p.vc-team-summary", { title: "1 is full agreement, and 0 is what chance gives." }, view.summary),
    rows.length > 0 && disagreementTable(page, rows, view.by_gold ? "gold" : "mine"), cut];
}

/** @param {Page} page */
export default function drawTeam(page) {
  const files = filePicker("Others’ analyses", (chosen) => page.upload("team", "upload", chosen), { multiple: true, accept: ".vclab" });
  const open = () => page.ask("team", "open", name.value);
  const name = h("input.vc-grow", { "aria-label": "Analysis or folder", placeholder: "or type a saved analysis, or a folder of them", onenter: open });
  const typed = h(".vc-row.vc-grow", name, h("button", { "aria-label": "Compare the analyses", onclick: open }, "Compare"));
  const body = h(".vc-team-findings");
  page.watch("team has_lines", (view) => {
    typed.hidden = !view?.on_disk;
    refill(body, view?.files ? findings(page, view)
      : empty("Choose a colleague’s analysis to see where you disagree, and to merge it into yours. Choose several to see how far each agrees with yours."));
  });
  return h(".vc-team", h(".vc-row", h("button", { onclick: () => files.click() }, "Choose analyses…"), files, typed), body);
}
