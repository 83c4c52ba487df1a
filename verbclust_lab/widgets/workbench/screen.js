import { fill, h } from "../base/dom.js";
import { count } from "../base/format.js";
import { vocabulary } from "./chips.js";
import { keyboard } from "./focus.js";
import { earlierOffer } from "./keeping/earlier.js";
import { cardsPanel } from "./reading/cards.js";
import { thresholdsPanel } from "./reading/thresholds.js";
import { toolbarPanel } from "./running/toolbar.js";
import { changePanel, linkForm, linkList, suggestionPanel } from "./steering/links.js";

function messages(page) {
  const standing = h("div");
  let drawn;
  page.watch("status autosave", (status, autosave) => {
    const errors = [status?.failure, autosave?.error].filter(Boolean);
    if (drawn !== (drawn = `${errors}`)) fill(standing, errors.map((text) => h(".vc-row.vc-error", { role: "alert" }, text)));
  });
  const element = page.messages();
  element.append(standing, page.has("toolbar") ? earlierOffer(page) : "");
  return element;
}

function dock(page) {
  const titles = page.get("tabs");
  const names = Object.keys(titles);
  if (!names.length) return null;
  const bodies = names.map((name) => h(".vc-tab", { role: "tabpanel" }, page.part(name)));
  const tabs = names.map((name) => h("button", { role: "tab", onclick: () => page.set("tab", name) }, titles[name]));
  const enlarge = h("button.vc-quiet", {
    onclick: () => (enlarge.textContent = element.classList.toggle("vc-large") ? "Smaller" : "Larger"),
  }, "Larger");
  const hide = h("button.vc-quiet", { onclick: () => page.set("tab", page.model.get("tab") ? "" : names[0]) });
  const element = h(".vc-dock",
    h(".vc-tabs", { role: "tablist" }, tabs, h(".vc-grow"), page.has("cards") && [enlarge, hide]), bodies);
  page.watch("history", (now) => {
    if (page.has("names")) tabs[names.indexOf("names")].textContent = now?.names ? `Names · ${count(now.names)}` : "Names";
  });
  page.watch("tab", (tab) => {
    element.dataset.tab = tab;
    hide.textContent = tab ? "Hide" : "Show";
    enlarge.hidden = !tab;
    // A verb that was pressed in one tab opens in another, and the keyboard follows it there.
    if (bodies.some((body, at) => names[at] !== tab && body.contains(document.activeElement))) (tabs[names.indexOf(tab)] ?? hide).focus();
    names.forEach((name, at) => {
      tabs[at].ariaSelected = name === tab;
      bodies[at].hidden = name !== tab;
    });
  });
  return element;
}

export default function drawScreen(page) {
  const { root } = page;
  root.classList.add("vc-bench");
  page.picked = ["", ""];
  page.has = (panel) => page.get("panels").includes(panel);
  const panel = (name, draw) => page.has(name) && draw(page);
  const verbs = vocabulary(page);
  const main = [panel("cards", cardsPanel), dock(page)].filter(Boolean);
  const rail = [
    panel("links", linkForm), panel("suggestion", suggestionPanel),
    panel("links", linkList), panel("change", changePanel),
  ].filter(Boolean);
  root.classList.toggle("vc-whole", page.has("cards") && main.length > 1 && rail.length > 0);
  fill(root, verbs, panel("toolbar", toolbarPanel), panel("thresholds", thresholdsPanel),
    !main.length && messages(page),
    h(".vc-body", main.length > 0 && h(".vc-main", messages(page), main), rail.length > 0 && h(".vc-rail", rail)));
  keyboard(page);
}
