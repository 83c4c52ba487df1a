import { h, themed } from "./base/dom.js";
import { liveChart } from "./base/vega.js";

export default {
  render({ model, el }) {
    const onclick = (datum) => model.send({ kind: "click", datum });
    const chart = liveChart(themed(el).appendChild(h("div")), model, { onclick });
    const show = () => chart.show(model.get("_spec"), model.get("_tables"));
    el.style.width = "100%";
    model.on("change:_spec", show);
    model.on("change:_tables", () => chart.update(model.get("_tables")));
    show();
    return () => chart.dispose();
  },
};
