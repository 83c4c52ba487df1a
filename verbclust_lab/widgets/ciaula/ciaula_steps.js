import { fill, h } from "../base/dom.js";
import { fixed, plural } from "../base/format.js";
import { gauge } from "./ciaula_tree.js";

/** For teaching: the options that the next instance, or a typed one, meets on its way down. */
export function stepsPanel(page) {
  let wanted;
  const go = (upto) => page.show({ upto: (wanted = Math.max(1, Math.min(upto, page.get("controls").total))) });
  const by = (count) => go((page.waiting("upto") ? wanted : page.get("controls").upto) + count);
  const button = (text, onclick, kind = "") => h(`button${kind}`, { onclick }, text);
  const earlier = [button("First", () => go(1)), button("Back", () => by(-1))];
  const later = [button("Next", () => by(1), ".vc-primary"), button("All", () => go(Infinity))];
  const slider = h("input.vc-grow", { type: "range", min: 1, "aria-label": "Instances seen", oninput: () => go(slider.valueAsNumber) });
  const seen = h("output.vc-muted.vc-ci-seen");
  const attempt = () => page.show({ instance: input.value.trim() || (input.value = page.get("controls").example) });
  const input = h("input.vc-grow.vc-ci-code", {
    "aria-label": "Instance", spellcheck: false, onenter: attempt,
  });
  let adding = false;
  async function add(event) {
    if (adding || event.detail > 1) return;
    const text = input.value;
    adding = true;
    if ((await page.ask("controls", "add", text)) && input.value === text) input.value = "";
    adding = false;
  }
  const body = h(".vc-ci-scroll");

  page.watch("controls", ({ upto, total, example }) => {
    slider.max = total;
    if (!page.waiting("upto", upto)) slider.value = upto;
    seen.value = `${upto.toLocaleString("en")} of ${total.toLocaleString("en")} seen`;
    input.placeholder = `Such as ${example}`;
    const focused = document.activeElement;
    for (const control of earlier) control.disabled = upto === 1;
    for (const control of later) control.disabled = upto === total;
    if (focused?.disabled) (upto === 1 ? later[0] : earlier[1]).focus();
  });
  page.watch("explanation", (view) => {
    if (!view) {
      return fill(body, h("p.vc-ci-empty.vc-muted",
        "Press First and then Next to watch the tree grow, or type an instance and Try it. " +
        "Each step shows the utility of every option, and which operator won."));
    }
    const steps = view.steps.map(({ options, hidden, reason }, step) => {
      const top = Math.max(...options.map((option) => option.utility)) || 1;
      const digits = top < 0.1 ? 4 : top < 100 ? 3 : 1;
      const rows = options.map((option, at) => h(option.won ? "tr.vc-ci-won" : "tr",
        h("td.vc-muted", { title: `Weighed at ${option.at}` }, at === 0 && step + 1),
        h("td.vc-clip", { title: `At ${option.at}: ${option.action}`, colSpan: option.utility === null ? 4 : 1 },
          h("span.vc-badge", option.operator), " ", option.action.replace(/^(merge|split|go) /, "")),
        option.utility !== null && [h("td", fixed(option.category_utility, digits)), h("td", fixed(option.inertia)),
          h("td", gauge(option.utility / top, fixed(option.utility, digits), option.won ? "" : ".vc-ci-grey"))]));
      return h("tbody", rows[0], reason && h("tr.vc-ci-reason", h("td"), h("td", { colSpan: 4 }, reason)), rows.slice(1),
        hidden > 0 && h("tr", h("td"), h("td.vc-muted", { colSpan: 4 }, `and ${plural(hidden, "worse insertion")}`)));
    });
    fill(body,
      h("p.vc-ci-intro", h("span.vc-muted", { tried: "Trying ", next: "Next is ", added: "Added " }[view.kind]), h("span.vc-ci-code", view.instance),
        view.kind === "added" && h("span.vc-muted", `. It is now in class ${view.path.at(-1)}. The steps use the class numbers from before.`)),
      view.notes.map((note) => h("p.vc-ci-intro.vc-warn", { role: "status" }, note)),
      h("table.vc-table.vc-ci-table.vc-ci-options", h("thead", h("tr", h("th", "Step"), h("th", "Option, the winner first"),
        h("th", { title: `Category utility, on the ${page.get("controls").utility} reading` }, "CU"),
        h("th", { title: "Mnemonic inertia: the share of the class that is already this verb" }, "Inertia"),
        h("th", { title: "nu × category utility + (1 − nu) × inertia" }, "Utility"))), steps));
  });
  return h(".vc-ci-stack",
    h(".vc-row.vc-ci-intro", earlier, later, slider, seen),
    h(".vc-row.vc-ci-intro", input, button("Try", attempt), button("Add", add),
      h("button", { title: "Download the instances, with those you added", onclick: () => page.ask("controls", "instances") }, "Instances CSV")), body);
}
