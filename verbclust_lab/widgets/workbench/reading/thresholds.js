import { fill, h } from "../../base/dom.js";
import { count, plural } from "../../base/format.js";
import { goldBreakdown } from "../judging/breakdown.js";

// Table 2 of Vlachos et al. (2009).
const PRESETS = [[0.99, 0.01], [0.95, 0.05], [0.9, 0.1], [0.85, 0.15]];

export function thresholdsPanel(page, viewSwitch) {
  const slider = (name) => h("input", { type: "range", min: 0, max: 1, step: 0.01, "aria-label": name, oninput: send });
  const sliders = [slider("prob_link"), slider("prob_single")];
  const outputs = [h("output"), h("output")];
  const chosen = () => sliders.map((each) => each.valueAsNumber);
  const short = (value) => value.toFixed(2).slice(1);
  const presets = PRESETS.map((pair) => h("button", {
    title: `prob_link ${pair[0]}, prob_single ${pair[1]}`,
    onclick: () => (sliders.forEach((each, at) => (each.value = pair[at])), send()),
  }, short(pair[0])));
  const curve = h(".vc-curve", { role: "img", title: "Share of the verbs covered at each prob_link" });
  const counts = h(".vc-counts");
  const level = h("input", {
    type: "number", min: 1, step: 1, "aria-label": "number of classes",
    onchange: () => page.ask("thresholds", "classes", level.value ? level.valueAsNumber : null),
  });
  const automatic = h("button", { title: "Let the data decide the number of classes", onclick: () => page.ask("thresholds", "classes", null) }, "auto");

  // One request is in flight at a time, so a fast drag never queues behind itself.
  let flying, moved;
  async function send() {
    label();
    page.draggedAt = performance.now();
    moved = true;
    if (flying) return;
    flying = true;
    while (moved) {
      moved = false;
      await page.ask("thresholds", "set", ...chosen());
    }
    flying = false;
  }

  function label(values = chosen()) {
    values.forEach((value, at) => (outputs[at].value = value.toFixed(2)));
    presets.forEach((button, at) => (button.ariaPressed = `${PRESETS[at]}` === `${values}`));
    curve.style.setProperty("--at", values[0]);
  }

  page.watch("thresholds", (now) => {
    if (!now) return;
    page.root.dataset.view = now.view;
    if (!flying) {
      [sliders[0].value, sliders[1].value] = [now.prob_link, now.prob_single];
      label([now.prob_link, now.prob_single]);
    }
    level.max = now.total ?? "";
    level.value = now.n ?? (now.total ? now.clusters + now.singletons : "");
    automatic.ariaPressed = now.n === null;
    const figure = (n, noun) => h("div", h("b", n === undefined ? "–" : count(n)), " ", h("span.vc-muted", noun));
    fill(counts,
      figure(now.verbs, now.total ? `of ${plural(now.total, page.get("vocabulary")?.noun ?? "verb")}` : "verbs"),
      figure(now.clusters, now.clusters === 1 ? "cluster" : "clusters"),
      figure(now.singletons, now.singletons === 1 ? "singleton" : "singletons"));
  });
  page.watch("coverage", (now) => {
    const points = (now?.shares ?? [0, 0]).map((share, at, all) => `${(100 * at) / (all.length - 1)}% ${100 - 100 * share}%`);
    fill(curve, h("i", { style: `clip-path: polygon(0 100%, ${points}, 100% 100%)` }), h("span", "verbs covered"));
  });
  return h(".vc-thresholds", viewSwitch,
    h("label.vc-link-slider", { title: "Verbs that share a cluster in more than this share of the draws are joined." },
      h(".vc-named", h("span.vc-muted", "prob_link"), outputs[0]), h(".vc-grow", curve, sliders[0])),
    h("label.vc-single-slider", { title: "A verb that shares a cluster with no other more often than this is a singleton." },
      h(".vc-row", h("span.vc-muted.vc-grow", "prob_single"), outputs[1]), sliders[1]),
    h(".vc-presets", h(".vc-muted", "the paper’s presets"), h(".vc-segments", presets)),
    h(".vc-level", h(".vc-muted", "number of classes"), h(".vc-row", level, h(".vc-segments", automatic))), counts,
    !page.has("scores") && goldBreakdown(page));
}
