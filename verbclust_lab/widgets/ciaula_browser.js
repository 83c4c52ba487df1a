// Measuring stability refits the tree five times, so on a larger tree it waits to be asked for.
const MEASURE_UNASKED = 20000;

/** What the panels share. Settings go to the kernel one request at a time, and only the latest. */
function connectBrowser(model, root) {
  const [replies, watchers, changed, endings] = [new Map(), [], new Set(), []];
  let [queued, sent] = [{}, null];
  const listen = (event, callback) => {
    model.on(event, callback);
    endings.push(() => model.off(event, callback));
  };
  listen("msg:custom", (message, buffers) => replies.get(message.id)?.({ ...message, buffers }));
  // The traits of one update arrive one by one, and each panel draws once for all of them.
  for (const name of ["controls", "shape", "basic", "detail", "uses", "comparison", "explanation", "error"]) {
    listen(`change:${name}`, () => {
      if (!changed.size) {
        queueMicrotask(() => {
          const due = watchers.filter(({ names }) => names.some((each) => changed.has(each)));
          changed.clear();
          for (const { redraw } of due) redraw();
        });
      }
      changed.add(name);
    });
  }
  const page = {
    model, endings,
    get: (name) => model.get(name),
    watch(traits, draw) {
      const names = traits.split(" ");
      watchers.push({ names, redraw: () => draw(...names.map(page.get)) });
      watchers.at(-1).redraw();
    },
    async ask(action, ...values) {
      const id = Math.random().toString(36);
      const reply = new Promise((resolve) => replies.set(id, resolve));
      root.ariaBusy = true;
      model.send({ kind: "request", id, action, values });
      await reply;
      replies.delete(id);
      root.ariaBusy = replies.size > 0;
      return reply;
    },
    async show(settings) {
      Object.assign(queued, settings);
      while (!sent && Object.keys(queued).length) {
        [sent, queued] = [queued, {}];
        await page.ask("show", sent);
        sent = null;
      }
    },
    /** Whether the user has asked for a value of this setting, other than `shown`, that is still to come. */
    waiting: (name, shown) => ![undefined, shown].includes({ ...sent, ...queued }[name]),
    idle: () => !replies.size,
  };
  return page;
}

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

function choice(page, name, text, title) {
  const input = h("input", { type: "checkbox", onchange: () => page.show({ [name]: input.checked }) });
  page.watch("controls", (controls) => page.waiting(name, controls[name]) || (input.checked = controls[name]));
  return h("label.vc-row.vc-ci-choice", { title }, input, text);
}

function browserToolbar(page) {
  const data = h("select", { "aria-label": "Data", onchange: () => page.ask("open", data.value) });
  const summary = h("span.vc-grow.vc-clip.vc-muted", { role: "status" });
  const find = verbBox("Find a verb", (verb) => page.show({ verb }));
  const upload = h("button", { onclick: () => page.ask("arrange", { uploading: !page.get("controls").uploading }) }, "Upload");
  const save = async (kind) => {
    const { file, buffers } = await page.ask("export", kind);
    if (!file) return;
    const link = h("a", { download: file, href: URL.createObjectURL(new Blob(buffers)) });
    link.click();
    page.endings.push(() => URL.revokeObjectURL(link.href));
  };
  page.watch("controls", ({ name, names, uploading }) => {
    fill(data, names.map((each) => h("option", { selected: each === name }, each)));
    upload.ariaPressed = uploading;
  });
  page.watch("shape", (shape) => ([summary.textContent, find.verbs] = [shape.summary, shape.verbs]));
  let verb;
  page.watch("uses", (uses) => verb === (verb = uses.verb) || (find.input.value = verb));
  return h(".vc-ci-bars",
    h(".vc-row", data,
      setting(page, "nu", "", "The weight of category utility against mnemonic inertia. Moving it rebuilds the tree."),
      summary, find.element, upload,
      h("button", { title: "Download every class", onclick: () => save("json") }, "Tree JSON"),
      h("button", { title: "Download the listed classes", onclick: () => save("csv") }, "Classes CSV")),
    h(".vc-row",
      setting(page, "gamma", "omega <", "A basic-level class has fewer verbs per instance than this"),
      setting(page, "delta", "typicality >", "A basic-level class has a typicality above this"),
      setting(page, "alpha", "typical share >", "A role and type is typical when more than this share of the instances have it"),
      choice(page, "topmost", "topmost only", "Leave out classes that lie inside another basic-level class"),
      choice(page, "singletons", "singletons", "List classes of one verb too")));
}

function browserTabs(page) {
  const panels = {
    basic: ["Basic level", listPanel], verb: ["Verb", verbPanel],
    compare: ["Compare domains", comparePanel], steps: ["Step by step", stepsPanel],
  };
  const parts = Object.entries(panels).map(([name, [text, draw]]) => ({
    name, body: h(".vc-ci-stack", { role: "tabpanel" }, draw(page)),
    tab: h("button", { role: "tab", onclick: () => page.show({ tab: name }) }, text),
  }));
  const count = parts[0].tab.appendChild(h("span.vc-ci-count"));
  const measure = h("button.vc-quiet", { onclick: () => page.ask("measure") }, "Measure stability");
  let timer;
  const measureSoon = () => (timer = setTimeout(() => (page.idle() ? page.ask("measure") : measureSoon()), 350));
  page.endings.push(() => clearTimeout(timer));
  page.watch("controls basic", ({ tab, upto }, basic) => {
    for (const part of parts) [part.tab.ariaSelected, part.body.hidden] = [part.name === tab, part.name !== tab];
    count.textContent = basic.ids.length.toLocaleString("en");
    measure.hidden = Boolean(basic.stability) || upto <= MEASURE_UNASKED;
    clearTimeout(timer);
    if (!basic.stability && measure.hidden) measureSoon();
  });
  return h(".vc-ci-stack",
    h(".vc-tabs", { role: "tablist" }, parts.map((part) => part.tab), h(".vc-grow"), measure),
    parts.map((part) => part.body));
}

export default {
  render({ model, el }) {
    const root = themed(h(".vc-ciaula.vc-frame"));
    const page = connectBrowser(model, root);
    const error = h(".vc-error", { role: "alert" });
    page.watch("error", (text) => (error.textContent = text));
    fill(root, browserToolbar(page), error,
      h(".vc-ci-upper", iciclePanel(page), planePanel(page)),
      h(".vc-ci-lower", browserTabs(page), classPanel(page)));
    el.style.width = "100%";
    el.append(root);
    return () => page.endings.forEach((end) => end());
  },
};
