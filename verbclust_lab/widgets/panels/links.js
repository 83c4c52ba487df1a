function pasteSheet(page) {
  const text = h("textarea", { rows: 8, "aria-label": "Links to add", placeholder: "gaze, stare, must\ncharge, run, cannot" });
  const kind = h("select", { "aria-label": "Kind of unmarked links" }, h("option", "must"), h("option", "cannot"));
  const add = async () => (await page.ask("links", "paste", text.value, kind.value)) && close();
  const close = sheet(page, "Paste a list of links",
    h("p.vc-muted", "One link a line: two verbs, then must or cannot. Cells from a spreadsheet work too."), text,
    h(".vc-row", h("button.vc-primary", { onclick: add }, "Add links"), h("span.vc-muted", "A line with only two verbs means"), kind));
}

function linkForm(page) {
  const boxes = ["first verb", "second verb"].map((label, at) => page.verbBox(label, {
    oninput: () => ((page.picked = boxes.map((box) => box.value)), page.emit("picked")),
    onkeydown: (event) => event.key === "Enter" && (at ? buttons[0] : boxes[1]).focus(event.preventDefault()),
  }));
  const buttons = [["must", "Must link"], ["cannot", "Cannot link"]].map(([kind, text]) => h(`button.vc-${kind}`, {
    async onclick() {
      const sent = page.picked;
      if (!(await page.ask("links", "add", ...sent, kind)) || page.picked !== sent) return;
      page.picked = ["", ""];
      page.emit("picked");
    },
  }, text));
  page.on("picked", () => {
    boxes.forEach((box, at) => box.value === page.picked[at] || (box.value = page.picked[at]));
    element.classList.toggle("vc-ready", page.picked.every(Boolean));
  });
  const element = h("section.vc-link-form",
    h(".vc-row", h(".vc-heading", "Link"), h(".vc-muted.vc-grow.vc-clip", page.has("cards") && "type or click two verbs"),
      h("button.vc-quiet", { onclick: () => pasteSheet(page) }, "Paste list")),
    h(".vc-even", boxes), h(".vc-even", buttons));
  return element;
}

function linkList(page) {
  const heading = h(".vc-heading.vc-grow");
  const [undo, redo] = ["Undo", "Redo"].map((text) => h("button.vc-quiet", { onclick: () => page.ask("links", text.toLowerCase()) }, text));
  const list = h(".vc-wrap.vc-scroll");
  page.watch("links vocabulary", (now) => {
    const links = now?.links ?? [];
    heading.textContent = links.length ? `Links · ${count(links.length)}` : "No links yet";
    [undo.disabled, redo.disabled, list.hidden] = [!now?.undo, !now?.redo, !links.length];
    fill(list, some(links, 60, ([a, b, kind]) => {
      const idle = !page.gold.has(a) || !page.gold.has(b);
      const text = `${a} ${kind === "must" ? "=" : "≠"} ${b}`;
      return h(`span.vc-link.vc-${kind}${idle ? ".vc-idle" : ""}`,
        { title: idle ? "Not in force: one of its verbs is not selected." : `${kind}-link` }, h("span.vc-clip", text),
        h("button.vc-quiet", { "aria-label": `Remove ${text}`, onclick: () => page.ask("links", "remove", a, b) }, "×"));
    }));
  });
  return h("section.vc-link-list", h(".vc-row", heading, undo, redo), list);
}

function suggestionPanel(page) {
  const doubt = h(".vc-muted.vc-grow.vc-clip");
  const evidence = h(".vc-evidence");
  let pair;
  const answers = ["Same", "Different", "Skip"].map((text) => h("button", {
    async onclick() {
      // A second click must not answer a pair that the user has not seen.
      answers.forEach((button) => (button.disabled = true));
      if (!(await page.ask("suggestion", text.toLowerCase(), ...pair))) draw(page.model.get("suggestion"));
    },
  }, text));
  function draw(now) {
    pair = now?.pair;
    answers.forEach((button) => (button.disabled = !pair));
    doubt.textContent = pair ? `together in ${percent(now.probability)} of draws` : "";
    if (!pair) return fill(evidence, empty(now ? "Every pair is decided or skipped." : "Waiting for draws…"));
    const longest = Math.max(...now.frames.flatMap(([, a, b]) => [a, b]));
    const slots = (each) => each.map(([slot, fillers]) => `${slot}: ${fillers.join(", ")}`);
    const words = (each) => slots(each).slice(0, 2).map((text) => h(".vc-clip", text));
    fill(evidence, h(".vc-even.vc-pair", pair.map((verb) => h("div", chip(page, verb)))),
      now.frames.map(([name, a, b]) => h(".vc-versus", { title: name },
        h("i", percent(a)), bar(a / longest, ".vc-leftward"), h(".vc-clip", featureLabel(name)), bar(b / longest), h("i", percent(b)))),
      h(".vc-even.vc-pair.vc-muted", now.arguments.map((each) => h("div", { title: slots(each).join("\n") }, words(each)))));
  }
  page.watch("suggestion vocabulary", draw);
  return h("section.vc-suggestion", h(".vc-row", h(".vc-heading", "Suggested pair"), doubt), evidence, h(".vc-even", answers));
}

function changePanel(page) {
  const what = h(".vc-muted.vc-grow.vc-clip");
  const body = h(".vc-scroll");
  page.watch("change vocabulary", (now) => {
    what.textContent = what.title = now?.description ?? "";
    if (!now) return fill(body, h("p.vc-muted", "Add a link to see which other verbs it moves."));
    if (now.pending) return fill(body, h("p.vc-muted", "Sampling under the new links…"));
    const place = (cluster) => (cluster === null ? "none" : `#${cluster}`);
    const group = (named, title) => {
      const moved = now.moved.filter((row) => row[3] === named);
      return moved.length > 0 && h(`.vc-wrap.vc-moved${named ? "" : ".vc-unnamed"}`, h("span.vc-muted", title),
        some(moved, 12, ([verb, before, after]) => chip(page, verb, `${place(before)} → ${place(after)}`)));
    };
    fill(body,
      h(".vc-deltas", now.scores.map(([name, before, after]) => {
        const digits = { covered: 0, "|K|": 1 }[name] ?? 3;
        const tone = digits < 3 || Math.abs(after - before) < 0.0005 ? "" : after > before ? ".vc-good" : ".vc-bad";
        return h("span", h("span.vc-muted", name), ` ${fixed(before, digits)} → `, h(`b${tone}`, fixed(after, digits)));
      })),
      group(false, "Moved, though no link named them") || h("p.vc-muted", "No other verb moved."), group(true, "Named"),
      now.slight > 0 && h("p.vc-muted", `${plural(now.slight, "verb")} only crossed a threshold.`));
  });
  return h("section.vc-change", h(".vc-row", h(".vc-heading", "Last change"), what), body);
}
