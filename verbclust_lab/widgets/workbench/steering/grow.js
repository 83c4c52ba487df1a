// @ts-check
/** A class in the making: its verbs, and the likeliest others to accept or reject. */

/** @import { Page } from "../../base/page.js" */
import { fill, h } from "../../base/dom.js";
import { keepingFocus } from "../../base/focus.js";
import { bar, count, empty, featureLabel, fixed, percent, plural } from "../../base/format.js";

// Milliseconds within which a second click counts as part of the first.
const DOUBLE_CLICK = 500;

/**
 * @typedef {{feature: string, uses: number, share: number, among_seeds: number, elsewhere: number}} Shared
 * @typedef {{verb: string, score: number, nearest: string, classes: string[], uses: number, shared: Shared[]}} Candidate
 */

/** Text that opens its lines, where the table has any. @param {Page} page @param {Record<string, string>} query @param {string} hint @param {any[]} content */
export function linesButton(page, query, hint, ...content) {
  const title = query.feature ? `${query.verb}: ${featureLabel(query.feature)}` : query.verb;
  return page.get("has_lines") ? h("button.vc-figure", { title: hint, onclick: () => page.lines(query, title) }, content) : h("span", { title: hint }, content);
}

/** @param {Page} page @param {Candidate} candidate @param {number} place @param {boolean} gold @param {() => void} hold */
function candidateRow(page, { verb, score, nearest, classes, uses, shared }, place, gold, hold) {
  /** @param {string} words @param {boolean} belongs */
  const answer = (words, belongs) => h("button", {
    // The keyboard stays on the same button of whichever verb comes to stand in this place.
    "aria-label": `${words} ${verb}`, "data-answer": words, "data-key": `${words} ${place}`,
    /** @param {MouseEvent} event */
    onclick(event) {
      if (event.detail) hold();
      this.ariaPressed = "true";
      page.ask("grow", "answer", verb, belongs);
    },
  }, words);
  /** @param {Shared} each @param {number} at */
  const feature = (each, at) => [at > 0 && h("span.vc-muted", " · "), linesButton(page, { verb, feature: each.feature },
    `${percent(each.share)} for ${verb}, ${percent(each.among_seeds)} in the class, ${percent(each.elsewhere)} for all verbs`,
    featureLabel(each.feature), " ", h("span.vc-muted", uses ? count(each.uses) : percent(each.share)))];
  const listed = classes.join(", ");
  return h("tr", { "data-candidate": verb },
    h("td", h(".vc-segments", answer("Accept", true), answer("Reject", false))),
    h("th", { scope: "row" }, linesButton(page, { verb }, uses ? plural(uses, "use") : verb, h("bdi", verb))),
    h("td", { title: `Score ${fixed(score)}, most like ${nearest}` }, bar(Math.max(score, 0))),
    gold && h("td.vc-clip", { title: listed || "The gold classes lack this verb" }, listed || h("span.vc-badge.vc-good", "new")),
    h("td", shared.length ? shared.map(feature) : h("span.vc-muted", "no counted feature stands out")));
}

/** @param {Page} page */
export default function drawGrow(page) {
  /** @param {string} action @param {any[]} values */
  const ask = (action, ...values) => page.ask("grow", action, ...values);
  /** @param {string} action @param {HTMLInputElement} input */
  async function send(action, input) {
    const typed = input.value;
    if ((await ask(action, typed)) && input.value === typed) input.value = "";
  }
  const box = page.verbBox("verbs of the class", { placeholder: "add verbs…", dir: "auto", onenter: () => send("add", box) });
  const name = h("input", { "aria-label": "name of the class", placeholder: "name…", dir: "auto", onenter: () => send("keep", name) });
  const onlyNew = h("input", { type: "checkbox", onchange: () => ask("only_new", onlyNew.checked) });
  const filter = h("label.vc-row", { title: "List only verbs that the gold classes lack" }, onlyNew, "only new");
  const clear = h("button.vc-quiet", { onclick: () => (box.focus(), ask("clear")) }, "Start another");
  const keep = h("button", { "aria-label": "Keep the class", onclick: () => send("keep", name) }, "Keep");
  const [answers, list] = [h(".vc-wrap.vc-growing-answers"), h(".vc-scroll.vc-growing-list")];
  /** @param {string} kind @param {string} words */
  const download = (kind, words) => h("button", { "aria-label": `Lexicon as ${words}`, title: "Every named class, with its frames and example lines", onclick: () => ask("lexicon", kind) }, words);
  /** @param {string} verb @param {string} tone */
  const taken = (verb, tone) => h(`button.vc-chip${tone}`, {
    "aria-label": `Take back ${verb}`, title: `Take back ${verb}`, onclick: () => (box.focus(), ask("answer", verb, null)),
  }, h("bdi", verb), h("small", "×"));

  let held = 0;
  /** The rows stay put after a click, so that a second one finds the same verb and not the next. */
  function hold() {
    clearTimeout(held);
    held = setTimeout(() => ((held = 0), draw()), DOUBLE_CLICK);
  }

  function draw() {
    if (held) return;
    const view = page.get("grow");
    const { seeds = [], rejected = [], rows = [], gold = false, more = false, only_new = false, name: title = "", number = 0 } = view ?? {};
    [filter.hidden, onlyNew.checked, keep.disabled] = [!gold, only_new, !seeds.length];
    fill(answers, number > 0 && h("b", { dir: "auto", title: "Its card, which follows every answer" }, `#${number} ${title}`.trim()),
      seeds.map((/** @type {string} */ verb) => taken(verb, ".vc-growing-yes")), rejected.map((/** @type {string} */ verb) => taken(verb, ".vc-growing-no")),
      seeds.length + rejected.length > 0 && clear);
    const headings = ["", "verb", "fit", ...(gold ? ["gold class"] : []), "shares with the class"];
    keepingFocus(list, () => fill(list, rows.length
      ? [h(`table.vc-table.vc-listing${gold ? ".vc-growing-gold" : ""}`, h("thead", h("tr", headings.map((text) => h("th", text)))),
        h("tbody", rows.map((/** @type {Candidate} */ row, /** @type {number} */ at) => candidateRow(page, row, at, gold, hold)))),
      more && h("button.vc-quiet", { onclick: () => ask("more") }, "More verbs")]
      : empty(seeds.length ? "There is no other verb to offer among those selected." : "Type two or three verbs that belong together. The others are then ranked, and each one that you accept or reject sharpens the ranking.")), box);
  }
  page.watch("grow has_lines", draw);
  return h(".vc-growing.vc-filling",
    h(".vc-wrap.vc-growing-bar", box, h("button", { "aria-label": "Add to the class", onclick: () => send("add", box) }, "Add"), filter, h(".vc-grow"),
      name, keep, h("span.vc-muted.vc-growing-export", "Lexicon"), h(".vc-segments", download("xlsx", "xlsx"), download("xml", "XML"))),
    answers, list);
}
