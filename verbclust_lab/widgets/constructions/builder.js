// @ts-check
/** The two forms that put a question: by a construction's features, and by two groups of verbs. */

/** @import { Page } from "../base/page.js" */
import { fill, h } from "../base/dom.js";
import { count, empty, featureLabel, plural } from "../base/format.js";

/** @typedef {{having: string[], without: string[]}} Side */

const SIDES = ["A", "B"];

/** @param {string} name */
export const conditionLabel = (name) =>
  (name.startsWith("part:") ? `${name.slice(5)} in the frame` : name.startsWith("form:") ? name.slice(5) : name.includes("=") ? featureLabel(name) : `frame ${name}`);

/** @param {Page} page @param {any} earlier The last question about constructions, if any. */
export function buildConstruction(page, earlier) {
  /** @type {Side[]} */
  const sides = [earlier?.first, earlier?.second].map((side) => ({ having: [...side?.having ?? []], without: [...side?.without ?? []] }));
  let [edited, searches, countings] = [0, 0, 0];
  const chosen = SIDES.map(() => h(".vc-wrap.vc-grow"));
  const sizes = SIDES.map(() => h("span.vc-muted", { role: "status" }));
  const pickers = SIDES.map((name, at) => h("button", {
    "aria-label": `Add features to ${name}`, onclick: () => ((edited = at), draw(), search.focus()),
  }, name));
  const offered = h(".vc-construction-features.vc-scroll");
  const search = h("input", {
    autofocus: true, type: "search", "aria-label": "Find a feature", placeholder: "Find a feature, such as passive, NP-NP, into or object door",
    oninput: find,
    async onenter() {
      const [first] = await find();
      if (first) put(first[0], "having");
    },
  });

  /** @returns {Promise<[string, number][]>} */
  async function find() {
    const mine = ++searches;
    /** @type {[string, number][]} */
    const found = (await page.ask("constructions", "features", search.value)) || [];
    if (mine !== searches) return [];
    fill(offered, found.length ? found.map(([name, uses]) => h(".vc-row",
      h("bdi.vc-grow.vc-clip", { title: name }, conditionLabel(name)), h("span.vc-muted", count(uses)),
      h("button.vc-quiet", { "aria-label": `Require ${name}`, onclick: () => put(name, "having") }, "Require"),
      h("button.vc-quiet", { "aria-label": `Exclude ${name}`, onclick: () => put(name, "without") }, "Exclude"),
    )) : empty("No use has such a feature."));
    return found;
  }

  /** @param {string} name @param {keyof Side | null} kind Null only takes the feature out. */
  function put(name, kind, side = sides[edited]) {
    side.having = side.having.filter((other) => other !== name);
    side.without = side.without.filter((other) => other !== name);
    if (kind) side[kind].push(name);
    search.focus();
    search.select();
    draw();
  }

  async function draw() {
    const used = sides.map((side) => side.having.length + side.without.length > 0);
    sides.forEach((side, at) => {
      /** @param {string} prefix */
      const chip = (prefix) => (/** @type {string} */ name) => h("button.vc-chip", {
        "aria-label": `Remove ${name} from ${SIDES[at]}`, onclick: () => put(name, null, side),
      }, `${prefix}${conditionLabel(name)} ×`);
      pickers[at].ariaPressed = `${at === edited}`;
      fill(chosen[at], side.having.map(chip("")), side.without.map(chip("not ")),
        !used[at] && h("span.vc-muted", at ? "All other uses. Or press B, and build a second construction." : "Choose features below."));
    });
    const mine = ++countings;
    const counted = await page.ask("constructions", "count", sides);
    if (mine === countings) sizes.forEach((size, at) => fill(size, counted && used[at] && plural(counted[at], "use")));
  }

  const close = page.sheet("Build a construction",
    SIDES.map((_, at) => h(".vc-row", pickers[at], chosen[at], sizes[at])), search, offered,
    h(".vc-row", h("span.vc-grow.vc-muted", "A use must have every required feature, and no excluded one."),
      h("button.vc-primary", { onclick: async () => (await page.ask("constructions", "construction", ...sides)) && close() }, "Rank the verbs")));
  draw();
  find();
}

/** @param {Page} page @param {any} earlier The last question about groups, if any. */
export function chooseGroups(page, earlier) {
  /** @type {{number: number, name: string, verbs: string[]}[]} */
  const cards = page.get("cards")?.cards ?? [];
  const ask = async () => (await page.ask("constructions", "groups", ...boxes.map((box) => box.value))) && close();
  const boxes = [earlier?.first, earlier?.second].map((side, at) => h("input.vc-grow", {
    autofocus: !at, "aria-label": `Verbs of ${SIDES[at]}`, spellcheck: false, value: side?.verb?.join(", ") ?? "", onenter: ask,
    placeholder: at ? "All other verbs, or type some" : "Verbs, with commas between them",
  }));
  const close = page.sheet("Compare two groups of verbs",
    boxes.map((box, at) => {
      const menu = h("select.vc-construction-cards", {
        "aria-label": `Card for ${SIDES[at]}`, hidden: !cards.length,
        onchange: () => (box.value = cards[menu.selectedIndex - 1]?.verbs.join(", ") ?? ""),
      }, h("option", "From a card…"), cards.map((card) => h("option", `#${card.number} ${card.name || card.verbs.slice(0, 3).join(", ")}`)));
      return h(".vc-row", h("b", SIDES[at]), box, menu);
    }),
    h(".vc-row", h("span.vc-grow"), h("button.vc-primary", { onclick: ask }, "Rank the frames")));
}
