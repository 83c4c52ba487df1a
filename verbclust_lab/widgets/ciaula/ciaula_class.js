import { h } from "../base/dom.js";
import { fixed, plural } from "../base/format.js";
import { heatMap } from "./ciaula_heat.js";
import { figure } from "./ciaula_instances.js";
import { refill } from "../base/focus.js";
import { gauge, treeOf } from "./ciaula_tree.js";

/** The selected class: its label and measures, its heat map, its verbs and its head words. */
export function classPanel(page) {
  const [top, below, heat] = [h(".vc-ci-summary"), h(".vc-ci-members"), heatMap(page)];
  const element = h("section.vc-ci-class.vc-ci-scroll", { "aria-label": "Selected class" }, top, heat.element, heat.more, below);
  const measure = (name, value, title) => h("span", { title }, h("span.vc-muted", `${name} `), h("b", value));
  let members;

  page.watch("detail shape basic", (found, shape, { alpha }) => {
    refill(top,
      h(".vc-row", h("span.vc-heading", `Class ${found.id}`),
        found.basic && h("span.vc-badge.vc-ci-accent", "basic level"),
        found.verbCount === 1 && h("span.vc-badge.vc-muted", "singleton"),
        h(".vc-grow"), h("span.vc-muted", figure(page, { id: found.id }, found.size, plural(found.size, "instance")), `, ${plural(found.verbCount, "verb")}`)),
      h(".vc-ci-title", treeOf(shape).label(found.id, alpha)),
      h(".vc-row.vc-ci-measures",
        measure("omega", fixed(found.omega), "Verbs over instances"),
        measure("typicality", fixed(found.typicality), "The mean of the shares above alpha"),
        measure("stability", fixed(found.stability), "Best overlap with a class when the instances come in another order")));
    if (members === (members = JSON.stringify([found.id, found.verbs, found.heads]))) return;
    const heading = h("tr", h("th", "Verb"), h("th", "Uses"),
      h("th", { title: "Local membership: the verb's count over the largest count in the class" }, "Local"),
      h("th", { title: "Global membership: the share of the verb's instances that are in this class" }, "Global"));
    const rows = found.verbs.map((row) => h("tr",
      h("td", h("button.vc-quiet.vc-clip", { title: row.verb, onclick: () => page.show({ verb: row.verb }) }, row.verb)),
      h("td", figure(page, { id: found.id, verb: row.verb }, row.count)), h("td", gauge(row.local)), h("td", gauge(row.global))));
    const unlisted = found.verbCount - rows.length;
    refill(below,
      h(".vc-ci-scroll", h("table.vc-table.vc-ci-table.vc-ci-verbs", h("thead", heading), h("tbody", rows)),
        unlisted > 0 && h("p.vc-muted", `and ${plural(unlisted, "rarer verb")}`)),
      h(".vc-ci-scroll.vc-ci-heads", found.heads.length
        ? found.heads.map(([pair, words]) => h("p", h(".vc-muted.vc-clip", { title: pair }, pair), h("i", words.join(", "))))
        : h("p.vc-muted", "These instances have no head words.")));
  });
  return element;
}
