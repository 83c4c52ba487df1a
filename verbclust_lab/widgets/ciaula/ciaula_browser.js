import { fill, h } from "../base/dom.js";
import { count, fixed } from "../base/format.js";
import { classPanel } from "./ciaula_class.js";
import { iciclePanel } from "./ciaula_icicle.js";
import { listPanel, planePanel } from "./ciaula_list.js";
import { connectBrowser } from "./ciaula_requests.js";
import { stepsPanel } from "./ciaula_steps.js";
import { comparePanel, verbBox, verbPanel } from "./ciaula_verb.js";

// Measuring stability refits the tree five times, so on a larger tree it waits to be asked for.
const MEASURE_UNASKED = 20000;

function setting(page, name, meaning, title) {
  const value = h("output");
  const input = h("input", {
    type: "range", min: 0, max: 1, step: 0.01, "aria-label": name,
    oninput() {
      value.value = fixed(input.valueAsNumber);
      page.show({ [name]: input.valueAsNumber });
    },
  });
  page.watch("controls", (controls) => {
    if (!page.waiting(name, controls[name])) [input.value, value.value] = [controls[name], fixed(controls[name])];
  });
  return h("label.vc-row.vc-ci-setting", { title }, meaning && h("span.vc-muted", meaning), h("b", name), input, value);
}

function choice(page, name, text, title, also) {
  const input = h("input", { type: "checkbox", onchange: () => page.show({ [name]: input.checked, ...also }) });
  page.watch("controls", (controls) => page.waiting(name, controls[name]) || (input.checked = controls[name]));
  return h("label.vc-row.vc-ci-choice", { title }, input, text);
}

function browserToolbar(page) {
  const data = h("select", { "aria-label": "Data", onchange: () => page.ask("controls", "open", data.value) });
  const summary = h("span.vc-grow.vc-clip.vc-muted", { role: "status" });
  const find = verbBox("Find a verb", (verb) => page.show({ verb }));
  const [undo, redo] = ["Undo", "Redo"].map((text) => h("button", { onclick: () => page.ask("controls", text.toLowerCase()) }, text));
  const frames = h("span.vc-row", page.part("framing"));
  const listed = () => {
    const { tab, listing } = page.get("controls");
    return page.lists[tab]?.() ?? page.lists[listing]();
  };
  page.watch("controls", (controls) => {
    fill(data, controls.names.map((each) => h("option", { value: each, selected: each === controls.name }, each)));
    find.verbs = controls.verbs;
    frames.hidden = !controls.ownCorpus;
    const focused = document.activeElement;
    [undo.disabled, undo.title] = [!controls.undo, controls.undo && `Undo ${controls.undo}`];
    [redo.disabled, redo.title] = [!controls.redo, controls.redo && `Redo ${controls.redo}`];
    redo.hidden = undo.hidden = undo.disabled && redo.disabled;
    if (focused?.disabled && [undo, redo].includes(focused)) (focused === undo ? redo : undo).focus();
  });
  page.watch("shape", (shape) => (summary.title = summary.textContent = shape.summary));
  let verb;
  page.watch("spread", (uses) => verb === (verb = uses.verb) || (find.input.value = verb));
  return h(".vc-ci-bars",
    h(".vc-row", data, summary, find.element, undo, redo, page.part("upload"), page.part("corpus"), frames,
      h("button", { title: "Download every class, with the listed ones marked", onclick: () => page.show().then(() => page.ask("controls", "tree")) }, "Tree JSON"),
      h("button", { title: "Download the listed classes", onclick: () => page.show().then(() => page.ask("controls", "classes", listed())) }, "Classes CSV")),
    h(".vc-row",
      setting(page, "nu", "", "The weight of category utility against mnemonic inertia. Moving it rebuilds the tree."),
      choice(page, "split_verbs", "split verbs", "Let one verb's unlike uses part into classes of their own. This rebuilds the tree."),
      setting(page, "gamma", "omega <", "A basic-level class has fewer verbs per instance than this"),
      setting(page, "delta", "typicality >", "A basic-level class has a typicality above this"),
      setting(page, "alpha", "share >", "A role and type is typical when more than this share of the instances have it"),
      choice(page, "topmost", "topmost only", "Leave out classes that lie inside another basic-level class", { listing: "basic" }),
      choice(page, "singletons", "singletons", "List classes of one verb too", { listing: "basic" })));
}

function partialNotice(page) {
  const text = h(".vc-grow");
  const whole = h("button.vc-quiet", { onclick: () => page.show({ upto: page.get("controls").total }) }, "Use all instances");
  const element = h(".vc-row.vc-notice.vc-ci-partial", text, whole);
  page.watch("controls", ({ upto, total }) => {
    if (upto === total && element.contains(document.activeElement)) page.root.focus();
    element.hidden = upto === total;
    text.textContent = `The tree has seen only ${count(upto)} of ${count(total)} instances. Its classes, verbs and downloads leave out the rest.`;
  });
  return element;
}

function browserTabs(page) {
  const panels = {
    best: ["Best classes", listPanel], basic: ["Basic level", listPanel], verb: ["Verb", verbPanel],
    compare: ["Compare domains", comparePanel], steps: ["Step by step", stepsPanel],
  };
  const parts = Object.entries(panels).map(([name, [text, draw]]) => ({
    name, body: h(".vc-ci-stack", { role: "tabpanel", "aria-label": text }, draw(page, name)),
    tab: h("button", { role: "tab", onclick: () => page.show({ tab: name }) }, text),
  }));
  const listed = parts[1].tab.appendChild(h("span.vc-ci-count"));
  const measure = h("button.vc-quiet", { onclick: () => page.ask("controls", "measure") }, "Measure stability");
  let timer;
  const measureSoon = () => (timer = setTimeout(() => (page.idle() ? page.ask("controls", "measure") : measureSoon()), 350));
  page.endings.push(() => clearTimeout(timer));
  page.watch("controls basic", ({ tab, upto }, basic) => {
    for (const part of parts) [part.tab.ariaSelected, part.body.hidden] = [part.name === tab, part.name !== tab];
    listed.textContent = count(basic.ids.length);
    measure.hidden = Boolean(basic.stability) || upto <= MEASURE_UNASKED;
    clearTimeout(timer);
    if (!basic.stability && measure.hidden) measureSoon();
  });
  const onkeydown = (event) => {
    const at = parts.findIndex((part) => part.tab === event.target);
    const next = at >= 0 && parts[at + { ArrowLeft: -1, ArrowRight: 1 }[event.key]];
    if (!next) return;
    next.tab.focus();
    next.tab.click();
  };
  return h(".vc-ci-stack",
    h(".vc-tabs", { role: "tablist", onkeydown }, parts.map((part) => part.tab), h(".vc-grow"), measure),
    parts.map((part) => part.body));
}

export default function drawBrowser(page) {
  connectBrowser(page);
  page.lists = {};
  page.root.classList.add("vc-ciaula");
  fill(page.root, browserToolbar(page), page.messages(), page.part("autosave"),
    h(".vc-ci-upper", iciclePanel(page), planePanel(page)),
    h(".vc-ci-lower", browserTabs(page), classPanel(page)), partialNotice(page));
}
