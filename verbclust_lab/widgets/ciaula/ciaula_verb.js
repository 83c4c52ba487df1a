import { fill, h } from "../base/dom.js";
import { count, percent, plural } from "../base/format.js";
import { figure } from "./ciaula_instances.js";
import { classRow, classTable } from "./ciaula_list.js";
import { refill } from "../base/focus.js";
import { gauge } from "./ciaula_tree.js";

/** A text box with completion, which reports a verb on Enter or on a pick from the list. */
export function verbBox(label, onpick) {
  const list = h("datalist", { id: `vc-verbs-${Math.random().toString(36).slice(2)}` });
  const input = h("input", {
    type: "search", placeholder: label, "aria-label": label, list: list.id, autocomplete: "off", spellcheck: false,
    onenter: () => onpick(input.value),
    oninput(event) {
      offer();
      if (!event.inputType || event.inputType === "insertReplacementText") onpick(input.value);
    },
  });
  const box = { element: h("span.vc-ci-find", input, list), input, verbs: [] };
  function offer() {
    const matches = box.verbs.filter((verb) => verb.toLowerCase().startsWith(input.value.toLowerCase()));
    fill(list, matches.slice(0, 30).map((value) => h("option", { value })));
  }
  return box;
}

const verbChips = (verbs, onpick) => verbs.map((verb) => h("button.vc-chip", { onclick: () => onpick(verb) }, verb));

/** One verb's instances, spread over the classes. */
export function verbPanel(page) {
  const [intro, body] = [h(".vc-ci-intro"), h("tbody")];
  const heading = (text) => h("tr", h("th", text), h("th", "Uses"),
    h("th", { title: "The verb's count over the largest count in the class" }, "Local"),
    h("th", { title: "The share of the verb's instances that are in this class" }, "Global"));
  const table = classTable(page, "vc-ci-uses", heading("All its uses: class, an example, and other verbs"), body);
  const ledBody = h("tbody");
  const led = classTable(page, "vc-ci-uses.vc-ci-led", heading("The best classes that it leads"), ledBody);
  page.lists.verb = () => {
    const uses = page.get("spread");
    return uses.rows && [...uses.led, ...uses.rows].map((row) => row.class);
  };
  page.watch("spread controls", (uses, { upto, total }) => {
    table.element.hidden = !uses.rows;
    led.element.hidden = !uses.led?.length;
    if (uses.first) {
      return refill(intro, h("p", h("b", uses.verb), ` first comes in instance ${count(uses.first)}, and the tree has seen only ${count(upto)}. `,
        h("button", { onclick: () => page.show({ upto: total }) }, "Show the whole tree")));
    }
    if (!uses.verb) {
      return refill(intro, h("p.vc-muted", "Find a verb above, or pick one, to see its uses spread over the classes."),
        h(".vc-wrap", verbChips(uses.offers, (verb) => page.show({ verb }))));
    }
    refill(intro, h("p", h("b", uses.verb), ": ", figure(page, { verb: uses.verb }, uses.total, plural(uses.total, "instance")),
      ` in ${plural(uses.classes, "class")}. `,
      uses.suspects > 0 &&
      h("span.vc-muted", "An unusual use is a rare sense or a parsing error: click its count to read it.")));
    refill(body, uses.rows.map((row) => classRow(row.class,
      [row.label, row.suspect && h("span.vc-badge.vc-warn", "unusual")],
      [h("i", row.example), row.with && ` — with ${row.with}`],
      figure(page, { id: row.class, verb: uses.verb }, row.count), gauge(row.local), gauge(row.global))));
    refill(ledBody, uses.led.map((row) => classRow(row.class, [row.label], row.verbs,
      figure(page, { id: row.class, verb: uses.verb }, row.count), gauge(row.local), gauge(row.global))));
    table.mark();
    led.mark();
  });
  return h(".vc-ci-scroll", intro, led.element, table.element);
}

/** One verb in two domains, pair by pair. */
export function comparePanel(page) {
  const choose = (verb) => page.show({ compared: verb });
  const box = verbBox("Verb to compare", choose);
  const selects = ["First domain", "Second domain"].map((label, side) => h("select", {
    "aria-label": label,
    onchange() {
      const [now, other] = [page.get("comparison").names, 1 - side];
      const domains = selects.map((select) => select.value);
      if (domains[0] === domains[1]) domains[other] = now[side];
      page.show({ domains });
    },
  }));
  const [offers, body] = [h(".vc-wrap.vc-grow.vc-ci-offers"), h(".vc-ci-scroll")];
  const tones = ["", ".vc-ci-amber"];
  let verb;
  page.watch("comparison controls", (view) => {
    if (!view) return;
    if (verb !== (verb = view.verb)) box.input.value = verb;
    box.verbs = view.verbs;
    selects.forEach((select, side) =>
      fill(select, page.get("controls").names.map((name) => h("option", { selected: name === view.names[side] }, name))));
    refill(offers, verbChips(view.offers.slice(0, 10), choose));
    if (view.fault) return fill(body, h("p.vc-ci-empty.vc-muted", view.fault));
    const cell = (row, side) => h("td", row && h(".vc-row",
      gauge(row.share, figure(page, { domain: view.names[side], verb, pair: [row.role, row.type] }, row.count, percent(row.share)), tones[side]), h("i.vc-clip.vc-muted", { title: row.heads }, row.heads)));
    const classes = (side) => h("td", side.classes.map((row) =>
      h(".vc-clip", { title: row.with && `${row.label}, with ${row.with}` }, `${percent(row.global)} ${row.label}`)));
    refill(body, h("table.vc-table.vc-ci-table.vc-ci-compare",
      h("thead", h("tr", h("th", "Role and type"),
        view.sides.map((side, at) => h("th", h("b", view.names[at]), ", ",
          side.total ? figure(page, { domain: view.names[at], verb }, side.total, plural(side.total, "instance")) : "no instances")))),
      h("tbody", h("tr", h("td.vc-muted", "main classes"), view.sides.map(classes)),
        view.pairs.map(([pair, rows]) => h("tr", h("td.vc-clip", { title: pair }, pair), rows.map(cell))))));
  });
  return h(".vc-ci-stack", h(".vc-row.vc-ci-intro", box.element, selects, offers), body);
}
