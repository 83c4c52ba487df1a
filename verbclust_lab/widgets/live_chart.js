import { h, themed } from "./base/dom.js";
import { liveChart } from "./base/vega.js";

export default {
  render({ model, el }) {
    const chart = liveChart(themed(el).appendChild(h("div")), model);
    const show = () => chart.show(model.get("spec"));
    el.style.width = "100%";
    model.on("change:spec", show);
    show();
    return () => chart.dispose();
  },
};
