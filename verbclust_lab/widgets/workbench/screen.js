import { fill, h } from "../base/dom.js";
import { area, viewSwitch } from "./area.js";
import { vocabulary } from "./chips.js";
import { dock } from "./dock.js";
import { keyboard } from "./keyboard.js";
import { thresholdsPanel } from "./reading/thresholds.js";
import { toolbarPanel } from "./running/toolbar.js";
import { changePanel, linkForm, linkList, suggestionPanel } from "./steering/links.js";

function messages(page) {
  const standing = h("div");
  let drawn;
  page.watch("status", (status) => {
    const errors = [status?.failure].filter(Boolean);
    if (drawn !== (drawn = `${errors}`)) fill(standing, errors.map((text) => h(".vc-row.vc-error", { role: "alert" }, text)));
  });
  const element = page.messages();
  element.append(standing, page.part("autosave") ?? "");
  return element;
}

export default function drawScreen(page) {
  const { root } = page;
  root.classList.add("vc-bench");
  page.picked = ["", ""];
  page.has = (panel) => page.get("panels").includes(panel);
  const panel = (name, draw) => page.has(name) && draw(page);
  const verbs = vocabulary(page);
  const clusters = area(page);
  const main = [clusters, dock(page)].filter(Boolean);
  const rail = [
    panel("links", linkForm), panel("suggestion", suggestionPanel),
    panel("links", linkList), panel("change", changePanel),
  ].filter(Boolean);
  root.classList.toggle("vc-whole", main.length > 1 && rail.length > 0);
  fill(root, verbs, panel("toolbar", toolbarPanel), page.has("thresholds") && thresholdsPanel(page, clusters && viewSwitch(page)),
    !main.length && messages(page),
    h(".vc-body", main.length > 0 && h(".vc-main", messages(page), main), rail.length > 0 && h(".vc-rail", rail)));
  keyboard(page);
}
