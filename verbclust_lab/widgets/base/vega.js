import { fill, h } from "./dom.js";

/** Fetch Vega from the kernel, once for the whole page. */
async function loadVega(model) {
  const shared = (globalThis.verbclustVega ??= { asked: -Infinity });
  shared.loaded ??= new Promise((resolve, reject) => Object.assign(shared, { resolve, reject }));
  if (shared.module) return shared.module;
  const receive = async (message, buffers) => {
    if (message.kind !== "vega") return;
    if (message.error) return shared.reject(Error(message.error));
    const url = URL.createObjectURL(new Blob(buffers, { type: "text/javascript" }));
    shared.resolve((shared.module ??= await import(url)));
    URL.revokeObjectURL(url);
  };
  // The view that asked first may be closed before its answer comes, so the others ask later.
  const ask = () => {
    if (performance.now() - shared.asked < 8000) return;
    shared.asked = performance.now();
    model.send({ kind: "vega" });
  };
  model.on("msg:custom", receive);
  const timer = setInterval(ask, 1000);
  ask();
  return shared.loaded.finally(() => {
    clearInterval(timer);
    model.off("msg:custom", receive);
  });
}

/** Give a spec whose width or height is "container" the size of its element. */
function fitContainer(spec, width, height) {
  if (spec.width !== "container" && spec.height !== "container") return;
  const both = spec.width === spec.height;
  const type = both ? "fit" : spec.width === "container" ? "fit-x" : "fit-y";
  spec.autosize = { type, contains: "padding" };
  if (spec.width === "container") spec.width = width;
  if (spec.height === "container") spec.height = height;
}

/**
 * Keep a Vega-Lite chart in `element`. show(spec) replaces it, and update({name: {column: values}})
 * replaces named data in place. Work is skipped while it is hidden, and only the latest is drawn.
 */
export function liveChart(element, model, { fit = fitContainer, onclick } = {}) {
  element.classList.add("vc-chart");
  fill(element, h("p.vc-muted", "Loading the chart…"));
  const tables = {};
  const changed = new Set();
  let spec, embedded, stale, busy, disposed;
  let size = [0, 0];
  const rows = (name) => {
    const columns = Object.entries(tables[name]);
    return (columns[0]?.[1] ?? []).map((_, at) =>
      Object.fromEntries(columns.map(([key, values]) => [key, values[at]])));
  };

  async function embed() {
    const { vegaEmbed } = await loadVega(model);
    const sized = structuredClone(spec);
    stale = false;
    changed.clear();
    size = [element.clientWidth, element.clientHeight];
    fit(sized, ...size);
    // Axes are measured when the chart is made, so it starts with its data.
    for (const name in tables) (sized.datasets ??= {})[name] = rows(name);
    sized.background = "transparent";
    const config = { font: getComputedStyle(element).fontFamily, view: { stroke: null } };
    const options = { actions: false, renderer: "svg", tooltip: { theme: "vc" }, config };
    const holder = h("div", { style: "display: block" });
    const next = await vegaEmbed(holder, sized, options);
    embedded?.finalize();
    embedded = next;
    fill(element, holder);
    if (onclick) next.view.addEventListener("click", (_, item) => item?.datum && onclick(item.datum));
  }

  async function draw() {
    if (busy) return;
    busy = true;
    try {
      while (spec && !disposed && element.clientWidth && (stale || changed.size)) {
        if (stale) await embed();
        else {
          const start = performance.now();
          for (const name of changed) embedded.view.data(name, rows(name));
          changed.clear();
          await embedded.view.resize().runAsync();
          // Resting in proportion keeps the page responsive on a slow machine, however fast data comes.
          await new Promise(requestAnimationFrame);
          await new Promise((resolve) => setTimeout(resolve, Math.min(3 * (performance.now() - start), 2000)));
        }
      }
    } catch (error) {
      stale = true;
      fill(element, h(".vc-error", `The chart could not be drawn: ${error.message}`));
    }
    busy = false;
  }

  const observer = new ResizeObserver(() => {
    if (!element.clientWidth) return;
    const tall = fit !== fitContainer || spec?.height === "container";
    stale ||= element.clientWidth !== size[0] || (tall && element.clientHeight !== size[1]);
    draw();
  });
  observer.observe(element);
  return {
    show(next, data = {}) {
      [spec, stale] = [next, true];
      for (const name in tables) delete tables[name];
      this.update(data);
    },
    update(data) {
      Object.assign(tables, data);
      for (const name in data) changed.add(name);
      draw();
    },
    dispose() {
      disposed = true;
      observer.disconnect();
      embedded?.finalize();
    },
  };
}
