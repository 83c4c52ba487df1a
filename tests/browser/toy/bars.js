// @ts-check
/** @import { Page } from "../../../verbclust_lab/widgets/base/page.js" */
import { h } from "../../../verbclust_lab/widgets/base/dom.js";
import { liveChart } from "../../../verbclust_lab/widgets/base/vega.js";

const SPEC = {
  data: { name: "rows" }, width: "container", mark: "bar",
  encoding: { x: { field: "n", type: "quantitative" }, y: { field: "verb", type: "nominal" } },
};

/** @param {Page} page */
export default function drawBars(page) {
  const element = h("div");
  /** @type {object} */
  const handlers = { onclick: (/** @type {{verb: string}} */ { verb }) => page.ask("bars", "click", verb) };
  const chart = liveChart(element, page.model, handlers);
  chart.show(SPEC);
  page.watch("bars", (rows) => chart.update({ rows }));
  return element;
}
