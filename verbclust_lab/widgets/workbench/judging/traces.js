import { fill, h } from "../../base/dom.js";
import { empty, fixed } from "../../base/format.js";
import { liveChart } from "../../base/vega.js";

/** Share the room among the three traces, each with its histogram. */
function fitTraces(spec, width, height) {
  const room = Math.max((width - 122) / 3, 60);
  spec.padding = { top: 4, right: 0, bottom: 0, left: 0 };
  for (const { hconcat: [trace, histogram] } of spec.hconcat) {
    [trace.width, histogram.width] = [0.82 * room, 0.18 * room];
    trace.height = histogram.height = Math.max(height - 28, 30);
    // The row above the chart names each trace, and the line below it names the axis.
    delete trace.title;
    for (const layer of trace.layer) layer.encoding.x.title = null;
  }
}

export default function tracesPanel(page) {
  const canvas = h(".vc-trace-chart");
  const waiting = empty("The traces start with the first sweep.");
  const titles = h(".vc-even.vc-trace-titles");
  const verdict = h("p.vc-verdict");
  const chart = liveChart(canvas, page.model, { fit: fitTraces });
  page.endings.push(() => chart.dispose());
  let shown, later;
  page.watch("trace_layout traces", function draw(layout, tables) {
    clearTimeout(later);
    // A slider that is being dragged has first call on the browser.
    if (performance.now() - page.draggedAt < 500) return (later = setTimeout(draw, 200, layout, tables));
    canvas.hidden = !(waiting.hidden = !!(layout && tables));
    if (canvas.hidden) return;
    if (shown) chart.update(tables);
    else chart.show((shown = layout), tables);
  });
  page.watch("convergence", (now) => {
    fill(titles, ["alpha", "|K|", "log joint"].map((name, at) => {
      const [rHat, ess] = now?.quantities[at] ?? [];
      return h(".vc-clip", h("b", name), now && h("span.vc-muted",
        { title: "R-hat near 1 means that the chains agree. ESS is the effective sample size." },
        ` R-hat ${rHat} · ESS ${fixed(ess, 0)}`));
    }));
    const key = "By sweep, a line for each chain. Grey is burn-in; dashes mark new links.";
    const agreement = now?.agreement === null ? "" : ` Agreement (ARI) ${now?.agreement.toFixed(2)}.`;
    const sound = now?.converged && now.beats_chance && now.firm;
    fill(verdict, now && h(sound ? "span" : "span.vc-warn", now.sentence, agreement, " "),
      (!now || sound) && h("span.vc-muted", key));
  });
  return h(".vc-traces", titles, canvas, waiting, verdict);
}
