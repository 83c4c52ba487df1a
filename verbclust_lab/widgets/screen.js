const TABS = { traces: "Traces", matrix: "Link matrix", inspector: "Verb inspector", scores: "Scores" };

/** What the panels of one view share: the kernel, the vocabulary, and the verbs picked. */
function connect(model, root) {
  const waiting = new Map();
  const events = new EventTarget();
  const endings = [];
  const listen = (event, callback) => {
    model.on(event, callback);
    endings.push(() => model.off(event, callback));
  };
  listen("msg:custom", (message) => {
    waiting.get(message.id)?.(message.done);
    waiting.delete(message.id);
  });
  const page = {
    model, root, listen, endings,
    picked: ["", ""],
    has: (panel) => model.get("panels").includes(panel),
    /** Resolves to whether the kernel did it. */
    ask: (part, action, ...values) => new Promise((resolve) => {
      const id = Math.random().toString(36);
      waiting.set(id, resolve);
      model.send({ kind: "request", id, part, action, values });
    }),
    /** Draw now, and whenever one of these traits changes. */
    watch(names, draw) {
      const redraw = () => draw(...names.split(" ").map((name) => model.get(name)));
      for (const name of names.split(" ")) listen(`change:${name}`, redraw);
      redraw();
    },
    set(name, value) {
      // Synced state would hold back the kernel's other threads while it is applied, and lose updates.
      model.set(name, value);
      model.send({ kind: "set", name, value });
    },
    on: (event, callback) => events.addEventListener(event, ({ detail }) => callback(detail)),
    emit: (event, detail) => events.dispatchEvent(new CustomEvent(event, { detail })),
  };
  return page;
}

/** Lay a titled form over the page until it is closed. */
function sheet(page, title, ...body) {
  page.root.querySelector(".vc-veil")?.remove();
  const close = () => (veil.remove(), page.root.classList.toggle("vc-veiled", !!page.root.querySelector(".vc-veil")));
  const error = h(".vc-error", { role: "alert" });
  const veil = h(".vc-veil",
    { onmousedown: (e) => e.target === veil && close(), onkeydown: (e) => e.key === "Escape" && close() },
    h(".vc-sheet.vc-frame", { role: "dialog", "aria-label": title, tabIndex: -1 },
      h(".vc-row", h("b.vc-grow", title), h("button.vc-quiet", { onclick: close }, "Close")), body, error));
  page.root.append(veil);
  page.root.classList.add("vc-veiled");
  (veil.querySelector("textarea, input") ?? veil.firstChild).focus({ preventScroll: true });
  return close;
}

function messages(page) {
  const element = h(".vc-messages");
  const line = (kind, text, ...buttons) =>
    text && h(`.vc-row.vc-${kind}`, { role: kind === "error" ? "alert" : "status" }, h(".vc-grow", text), buttons);
  const button = (text, onclick) => h("button.vc-quiet", { onclick }, text);
  page.watch("error", (error) => {
    const inSheet = page.root.querySelector(".vc-sheet > .vc-error");
    if (inSheet) inSheet.textContent = error;
  });
  let drawn;
  page.watch("error notice status autosave uploading", (error, notice, status, offer, uploading) => {
    const texts = [status?.failure, error, notice, offer, uploading];
    if (drawn === (drawn = JSON.stringify(texts))) return;
    fill(element,
      line("error", status?.failure),
      line("error", error, button("Dismiss", () => page.set("error", ""))),
      line("notice", notice, button("Dismiss", () => page.set("notice", ""))),
      line("notice", uploading && "Choose your files above.", button("Cancel", () => page.set("uploading", false))),
      line("notice", offer && offerText(offer),
        button("Restore", () => page.ask("autosave", "restore")),
        button("Discard", () => page.ask("autosave", "discard"))));
  });
  return element;
}

function dock(page) {
  const drawers = { traces: tracesPanel, matrix: matrixPanel, inspector: inspectorPanel, scores: scoresPanel };
  const names = Object.keys(TABS).filter(page.has);
  if (!names.length) return null;
  const bodies = names.map((name) => h(".vc-tab", { role: "tabpanel" }, drawers[name](page)));
  const tabs = names.map((name) => h("button", { role: "tab", onclick: () => page.set("tab", name) }, TABS[name]));
  const enlarge = h("button.vc-quiet", {
    onclick: () => (enlarge.textContent = element.classList.toggle("vc-large") ? "Smaller" : "Larger"),
  }, "Larger");
  const hide = h("button.vc-quiet", { onclick: () => page.set("tab", page.model.get("tab") ? "" : names[0]) });
  const element = h(".vc-dock",
    h(".vc-tabs", { role: "tablist" }, tabs, h(".vc-grow"), page.has("cards") && [enlarge, hide]), bodies);
  page.watch("tab", (tab) => {
    element.dataset.tab = tab;
    hide.textContent = tab ? "Hide" : "Show";
    enlarge.hidden = !tab;
    names.forEach((name, at) => {
      tabs[at].ariaSelected = name === tab;
      bodies[at].hidden = name !== tab;
    });
  });
  return element;
}

export default {
  render({ model, el }) {
    const root = themed(h(".vc-bench.vc-frame"));
    const page = connect(model, root);
    const panel = (name, draw) => page.has(name) && draw(page);
    const verbs = vocabulary(page);
    const main = [panel("cards", cardsPanel), dock(page)].filter(Boolean);
    const rail = [
      panel("links", linkForm), panel("suggestion", suggestionPanel),
      panel("links", linkList), panel("change", changePanel),
    ].filter(Boolean);
    root.classList.toggle("vc-whole", page.has("cards") && main.length > 1 && rail.length > 0);
    fill(root, verbs, panel("toolbar", toolbarPanel), panel("thresholds", thresholdsPanel),
      !main.length && messages(page),
      h(".vc-body", main.length > 0 && h(".vc-main", messages(page), main), rail.length > 0 && h(".vc-rail", rail)));
    el.style.width = "100%";
    el.append(root);
    return () => page.endings.forEach((end) => end());
  },
};
