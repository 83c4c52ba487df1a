import { h } from "../base/dom.js";
import { featureLabel, plural } from "../base/format.js";

/** Keep each verb's gold class at hand, and return the list that completes a typed verb. */
export function vocabulary(page) {
  const list = h("datalist", { id: `vc-verbs-${Math.random().toString(36).slice(2)}` });
  page.verbBox = (label, properties) => h("input", {
    list: list.id, placeholder: label, "aria-label": label, autocomplete: "off", spellcheck: false, ...properties,
  });
  page.chip = (verb, suffix) => chip(page, verb, suffix);
  page.watch("vocabulary", (words) => {
    const { verbs = [], gold = [], classes = [] } = words ?? {};
    const earlier = page.gold;
    page.gold = new Map(verbs.map((verb, at) => [verb, gold[at]]));
    // A picked verb goes when its row does. What is only half typed stays.
    page.picked = page.picked.map((verb) => (earlier?.has(verb) && !page.gold.has(verb) ? "" : verb));
    page.emit("picked");
    // The golden angle keeps neighbouring classes far apart in hue, however many there are.
    // Those that still come close, 5, 8 or 13 apart, differ in depth.
    page.tints = new Map(classes.map((name, at) => [name, { "--hue": (250 + at * 137.508) % 360, "--depth": `${[23, 14, 33][at % 3]}%` }]));
    // VerbNet's "put-9.1" is known by its number, unless that makes two classes look alike.
    const numbers = classes.map((name) => name.replace(/^\D*-(?=\d)/, ""));
    const distinct = new Set(numbers).size === classes.length;
    page.tags = new Map(classes.map((name, at) => [name, distinct ? numbers[at] : name]));
    list.replaceChildren();
    for (const verb of verbs.toSorted()) list.append(h("option", { value: verb }));
  });
  page.on("picked", () => {
    for (const each of page.root.querySelectorAll("[data-verb]")) {
      each.classList.toggle("vc-picked", page.picked.includes(each.dataset.verb));
    }
  });
  return list;
}

/** A click makes a verb one end of the next link, and shows it in the inspector. */
export function pick(page, verb) {
  const [a, b] = page.picked;
  const dropped = a === verb || b === verb;
  page.picked = dropped ? [a === verb ? b : a, ""] : a && !b ? [a, verb] : [verb, ""];
  page.emit("picked");
  if (dropped || !page.has("inspector")) return;
  page.ask("inspector", "verb", verb);
  if (page.model.get("tab")) page.set("tab", "inspector");
}

/** What the search box finds, as a test of a verb with its card's label and number; or null if it is empty. */
export function sought(page) {
  const query = page.search.value.trim().toLowerCase();
  const exact = page.gold.has(query);
  return query ? (verb, label = "", number = NaN) => (exact ? verb === query : verb.toLowerCase().includes(query) || label.toLowerCase().includes(query))
    || label.toLowerCase() === query || page.gold.get(verb)?.toLowerCase() === query || +query.replace("#", "") === number : null;
}

export function chip(page, verb, suffix) {
  const gold = page.gold.get(verb);
  const tag = suffix ?? page.tags.get(gold);
  return h(`button.vc-chip${gold ? ".vc-hued" : ""}${page.picked.includes(verb) ? ".vc-picked" : ""}`,
    { ...page.tints.get(gold), "data-verb": verb, title: gold ? `${verb}: class ${gold}` : verb, onclick: () => pick(page, verb) },
    verb, tag && h("small", tag));
}

/** A figure that opens the lines behind it, where there are any. `uses` is how many it counts. */
export function figure(page, { verb, feature, uses, title, hint }, ...content) {
  if (!page.get("has_lines") || !uses) return h("span", { title: hint }, content);
  return h("button.vc-figure", {
    title: `${hint ? `${hint}\n` : ""}${plural(uses, "use")}. Click for the lines.`, "data-uses": uses, "data-key": title,
    onclick: () => page.lines(feature ? { verb, feature } : { verb }, title),
  }, content);
}

/** A slot's typical fillers, each a figure. */
export function fillers(page, verb, each) {
  return each.map(([filler, feature, uses], at) =>
    [at > 0 && ", ", figure(page, { verb, feature, uses, title: `${verb}: ${featureLabel(feature)}` }, filler)]);
}
