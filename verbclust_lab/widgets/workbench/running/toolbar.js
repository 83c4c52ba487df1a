import { fill, h } from "../../base/dom.js";
import { count, plural } from "../../base/format.js";
import { roving } from "../../base/focus.js";
import { filesButton } from "../keeping/files.js";

function subsetSheet(page) {
  const { classes, total } = page.get("vocabulary");
  const chosen = page.get("toolbar").subset;
  const text = h("textarea", { rows: 4, "aria-label": "Verbs to keep", placeholder: "gaze, stare, run" });
  text.value = chosen.verbs.join(chosen.verbs.some((verb) => /[,;]/.test(verb)) ? "\n" : ", ");
  const boxes = classes.map((name) => h("input", { type: "checkbox", value: name, checked: chosen.classes.includes(name) }));
  const apply = async (...choice) => (await page.ask("toolbar", "subset", ...choice)) && close();
  const close = page.sheet("Cluster some of the verbs",
    h("p.vc-muted", "Keep these verbs", classes.length > 0 && ", and every verb of the ticked classes", "."), text,
    classes.length > 0 && roving(h(".vc-wrap.vc-classes",
      boxes.map((box) => h("label.vc-chip.vc-hued", page.tints.get(box.value), box, box.value)))),
    h(".vc-row",
      h("button.vc-primary", { onclick: () => apply(text.value, boxes.filter((b) => b.checked).map((b) => b.value)) }, "Cluster these"),
      h("button", { onclick: () => apply("", []) }, `All ${plural(total, "verb")}`)));
}

function evidenceSheet(page) {
  const kinds = page.get("toolbar").evidence;
  const boxes = kinds.map(([kind, , checked]) => h("input", { type: "checkbox", value: kind, checked }));
  const apply = async () => (await page.ask("toolbar", "evidence", boxes.filter((b) => b.checked).map((b) => b.value))) && close();
  const close = page.sheet("Evidence",
    h("p.vc-muted", "Cluster the verbs by these. Frames alone show how far syntax predicts meaning.",
      kinds.some(([kind]) => kind === "vector") && " An encoder’s vectors bring knowledge from outside the corpus."),
    kinds.map(([, words], at) => h("label.vc-row", boxes[at], words)),
    h(".vc-row", h("button.vc-primary", { onclick: apply }, "Cluster by these")));
}

function statusText({ state, sweep, draws }) {
  return {
    preparing: "Preparing…",
    sampling: `Sampling, sweep ${count(sweep)}`,
    paused: `Paused at sweep ${count(sweep)}`,
    done: `Done, ${plural(draws, "draw")}`,
    failed: "Stopped",
  }[state];
}

export function toolbarPanel(page) {
  const ask = (action, ...values) => page.ask("toolbar", action, ...values).then(() => draw(page.get("toolbar")));
  const table = h("select", { "aria-label": "Data", onchange: () => ask("table", table.selectedIndex) });
  const rows = h("select", { "aria-label": "Rows", title: "Cluster whole verbs, or each sense by itself", onchange: () => page.ask("toolbar", "rows", rows.value) },
    ["verb", "sense"].map((value) => h("option", { value }, `${value}s`)));
  const subset = h("button", { onclick: () => subsetSheet(page), title: "Choose verbs or classes" });
  const recipe = h("select", { "aria-label": "Recipe", onchange: () => ask("recipe", recipe.value) });
  const granularity = h("input", {
    type: "number", step: "any", "aria-label": "Granularity",
    onchange() {
      if (!granularity.validity.badInput) return ask("granularity", granularity.value === "" ? null : granularity.valueAsNumber);
      page.set("error", "The granularity must be a number.");
      draw(page.get("toolbar"));
    },
  });
  const evidence = h("button", { onclick: () => evidenceSheet(page) });
  const [aboutRecipe, aboutGranularity] = [h("span.vc-muted"), h("span.vc-muted")];
  const method = h("button", {
    title: "Choose the recipe and its granularity",
    onclick: () => page.sheet("How the verbs are clustered", h(".vc-file-rows.vc-method",
      h(".vc-muted", "Recipe"), h(".vc-row", recipe, aboutRecipe), h(".vc-muted", "Granularity"), h(".vc-row", granularity, aboutGranularity))),
  });
  const [run, pause, reset] = ["Run", "Pause", "Reset"].map((name) => h("button", { onclick: () => ask(name.toLowerCase()) }, name));
  reset.title = "Start the chains again. Links and names stay.";
  const status = h("span.vc-status.vc-clip");
  const verdict = h("span.vc-clip");
  const element = h(".vc-toolbar.vc-row",
    table, rows, subset, evidence, method,
    h(".vc-segments", run, pause, reset), h(".vc-row.vc-grow.vc-progress", status, verdict), filesButton(page));

  function draw(values) {
    if (!values) return;
    fill(table, values.tables.map((name) => h("option", name))).selectedIndex = values.table;
    fill(recipe, values.recipes.map(([name, title]) => h("option", { title }, name))).value = values.recipe;
    method.textContent = `Recipe: ${values.recipe}`;
    aboutRecipe.textContent = recipe.selectedOptions[0].title;
    const used = values.read;
    evidence.hidden = values.evidence.length < 2;
    evidence.textContent = used.length === values.evidence.length ? "Evidence" : `Evidence: ${used.length > 1 ? used.length : used}`;
    evidence.title = `Clustered by ${used.join(", ")}`;
    granularity.value = values.granularity ?? "";
    granularity.disabled = !values.range;
    aboutGranularity.textContent = values.range ? `More gives more clusters. Try ${values.range.join(" to ")}.` : "This recipe has no granularity.";
  }
  page.watch("toolbar", draw);
  page.watch("toolbar has_lines working", (values, lined, working) => {
    rows.hidden = !lined && values?.by !== "sense";
    if (!working.length) rows.value = values?.by;
  });
  page.watch("vocabulary", (words) => {
    subset.textContent = words?.verbs.length < words?.total ? `Subset: ${count(words.verbs.length)}` : "Subset";
  });
  page.watch("status convergence", (now, convergence) => {
    if (!now) return;
    const busy = now.state === "sampling" || now.state === "preparing";
    [run.ariaDisabled, pause.ariaDisabled] = [busy, !busy];
    run.title = now.outdated ? "These draws come from an older model, so this starts afresh" : now.state === "done" ? "Take as many draws again" : "Go on sampling";
    status.textContent = statusText(now);
    element.dataset.state = now.state;
    element.style.setProperty("--progress", now.progress);
    verdict.hidden = busy || !convergence;
    verdict.className = `vc-clip ${convergence?.converged && convergence.beats_chance && convergence.firm ? "vc-good" : "vc-warn"}`;
    verdict.textContent = convergence?.beats_chance === false ? "△ no classes" : convergence?.firm === false ? "△ nothing is sure"
      : convergence?.converged ? "✓ chains agree" : "△ not converged";
    verdict.title = convergence?.sentence ?? "";
  });
  return element;
}
