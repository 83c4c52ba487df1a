// @ts-check
/** The main area, which shows the clusters as cards, as a map or as a tree, under one search box. */

/** @import { Page } from "../base/page.js" */
import { h } from "../base/dom.js";
import { cardsPanel } from "./reading/cards.js";

/** The choice between the consensus and the best partition. @param {Page} page */
export function viewSwitch(page) {
  const buttons = [
    ["consensus", "Consensus", "Only the groups that hold at the two thresholds"],
    ["partition", "Best partition", "Every verb placed, with how sure its place is"],
  ].map(([value, text, title]) => h("button", { value, title, onclick: () => page.ask("cards", "show", value) }, text));
  page.watch("cards", (now) => buttons.forEach((each) => (each.ariaPressed = each.value === (now?.view ?? "consensus"))));
  return h(".vc-segments.vc-view-switch", buttons);
}

/** @param {Page} page */
export function area(page) {
  /** @type {[string, string][]} */
  const titles = Object.entries(page.get("areas"));
  if (!titles.length) return null;
  const element = h(".vc-cards");
  page.search = h("input", {
    type: "search", placeholder: "Find a verb, class or name", "aria-label": "Search",
    oninput: () => page.emit("search"), onenter: () => page.emit("searched"),
  });
  // The map and the tree read the cards' values, so that part is there even when no card is drawn.
  const shows = titles.map(([name, title]) => {
    const { element: body, tools } = name === "cards" ? cardsPanel(page, element) : page.part(name);
    return { name, body, tools: h(".vc-row.vc-grow.vc-area-tools", tools), button: h("button", { onclick: () => (page.set("area", name), page.emit("area", name)) }, title) };
  });
  element.append(
    h(".vc-row.vc-cards-head", shows.length > 1 ? h(".vc-segments", shows.map(({ button }) => button)) : h(".vc-heading", "Clusters"),
      shows.map(({ tools }) => tools), !page.has("thresholds") && viewSwitch(page), page.search),
    ...shows.map(({ body }) => body));
  page.watch("area", (chosen) => {
    for (const { name, body, tools, button } of shows) button.ariaPressed = !(body.hidden = tools.hidden = name !== chosen);
  });
  page.watch("cards", (now) => Object.assign(element.dataset, { probLink: now?.prob_link ?? "", provisional: now?.provisional ?? true }));
  return element;
}
