import { fill, h } from "../../base/dom.js";
import { bar, count, empty, featureLabel, fixed, percent, plural, some } from "../../base/format.js";
import { chip, figure, fillers } from "../chips.js";
import { keepingFocus, roving } from "../../base/focus.js";

function pasteSheet(page) {
  const text = h("textarea", { rows: 8, "aria-label": "Links to add", placeholder: "gaze, stare, must\ncharge, run, cannot" });
  const kind = h("select", { "aria-label": "Kind of unmarked links" }, h("option", "must"), h("option", "cannot"));
  const add = async () => (await page.ask("links", "paste", text.value, kind.value)) && close();
  const close = page.sheet("Paste a list of links",
    h("p.vc-muted", "One link a line: two verbs, then must or cannot. Cells from a spreadsheet work too."), text,
    h(".vc-row", h("button.vc-primary", { onclick: add }, "Add links"), h("span.vc-muted", "A line with only two verbs means"), kind));
}

export function linkForm(page) {
  const boxes = ["first verb", "second verb"].map((label, at) => page.verbBox(label, {
    oninput: () => ((page.picked = boxes.map((box) => box.value)), page.emit("picked")),
    onenter: () => (at ? buttons[0] : boxes[1]).focus(),
  }));
  const buttons = [["must", "Must link"], ["cannot", "Cannot link"]].map(([kind, text]) => h(`button.vc-${kind}`, {
    async onclick({ detail: clicks }) {
      const sent = page.picked;
      if (!(await page.ask("links", "add", ...sent, kind)) || page.picked !== sent) return;
      page.picked = ["", ""];
      page.emit("picked");
      // Whoever came by keyboard is ready to type the next link.
      if (!clicks && document.activeElement === this) boxes[0].focus();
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

export function linkList(page) {
  const heading = h(".vc-heading.vc-grow");
  const [undo, redo] = ["Undo", "Redo"].map((text) => h("button.vc-quiet", { onclick: () => page.ask("history", text.toLowerCase()) }, text));
  const list = h(".vc-wrap.vc-scroll");
  const warning = h("p.vc-warn");
  const opened = new Set();
  const entry = (kind, text, title, label, ...request) => h(`span.vc-link.vc-${kind}`, { title }, h("span.vc-clip", text),
    h("button.vc-quiet", { "aria-label": label, onclick: () => page.ask("links", ...request) }, "×"));
  const pairKey = ([a, b, kind]) => JSON.stringify([kind, ...[a, b].sort()]);
  let doubts;
  const doubted = (row) => doubts.has(pairKey(row));
  function link([a, b, kind]) {
    const idle = !page.gold.has(a) || !page.gold.has(b);
    const text = `${a} ${kind === "must" ? "=" : "≠"} ${b}`;
    const remove = [`Remove ${text}`, "remove", a, b];
    if (idle) return entry(`${kind}.vc-idle`, text, "Not in force: one of its verbs is not selected.", ...remove);
    if (doubted([a, b, kind])) return entry(`${kind}.vc-doubted`, `△ ${text}`, "The evidence and your other links speak against this one. It is kept all the same.", ...remove);
    return entry(kind, text, `${kind}-link`, ...remove);
  }
  function draw() {
    const { links = [], corrections = [], locked = [] } = page.get("links") ?? {};
    doubts = new Set(page.get("doubts")?.map(pairKey));
    const against = links.filter(doubted).length;
    warning.textContent = against ? `△ marks ${plural(against, "link")} that the evidence and the other links speak against.` : "";
    warning.hidden = !against;
    list.hidden = !links.length && !locked.length;
    heading.textContent = list.hidden ? "No links yet" : `Links · ${count(links.length + locked.length)}`;
    // A move, merge or split stands for its links until it is opened.
    const groups = Map.groupBy(links.toSorted((a, b) => doubted(b) - doubted(a)), (row) => (row[3] === null || opened.has(corrections[row[3]]) ? row : corrections[row[3]]));
    keepingFocus(list, () => roving(fill(list,
      locked.map(([verb, size]) => entry("lock", `locked: ${verb}${size > 1 ? ` +${size - 1}` : ""}`, "No verb joins or leaves this class.",
        `Unlock the class of ${verb}`, "unlock", verb)),
      some([...groups], 60, ([key, rows]) => (key === rows[0] ? link(key)
        : h("button.vc-link.vc-correction", { title: `Show its ${plural(rows.length, "link")}`, onclick: () => (opened.add(key), draw()) },
          rows.some(doubted) && "△ ", key))))), undo);
  }
  page.watch("links doubts vocabulary", draw);
  page.watch("history", (now) => {
    [undo.ariaDisabled, redo.ariaDisabled] = [!now?.undo, !now?.redo];
    [undo.title, redo.title] = [now?.undo ? `Undo: ${now.undo}` : "", now?.redo ? `Redo: ${now.redo}` : ""];
  });
  return h("section.vc-link-list", h(".vc-row", heading, undo, redo), list, warning);
}

export function suggestionPanel(page) {
  const doubt = h(".vc-muted.vc-grow.vc-clip");
  const heading = h(".vc-heading");
  const evidence = h(".vc-evidence");
  let pair;
  const answers = ["Same", "Different", "Skip"].map((text) => h("button", {
    async onclick() {
      // A second click must not answer a pair that the user has not seen.
      answers.forEach((button) => (button.ariaDisabled = true));
      if (!(await page.ask("suggestion", text.toLowerCase(), ...pair))) draw(page.model.get("suggestion"));
    },
  }, text));
  function draw(now) {
    pair = now?.pair;
    answers.forEach((button) => (button.ariaDisabled = !pair));
    heading.textContent = now?.earlier ? "Second look" : "Suggested pair";
    doubt.classList.toggle("vc-warn", !!now?.earlier);
    doubt.textContent = !pair ? "" : now.earlier ? `△ you said “${now.earlier}”` : `together in ${percent(now.probability)} of draws`;
    doubt.title = now?.earlier ? "The evidence and your other answers speak against that. Answer again, or skip to keep it." : "";
    if (!pair) return fill(evidence, empty(now ? "Every pair is decided or skipped." : "Waiting for draws…"));
    const longest = Math.max(...now.frames.flatMap(([, a, b]) => [a, b]));
    const share = (side, feature, value, uses) =>
      h("i", figure(page, { verb: pair[side], feature, uses, title: `${pair[side]}: ${featureLabel(feature)}` }, percent(value)));
    const slots = (each) => each.map(([slot, listed]) => `${slot}: ${listed.map(([filler]) => filler).join(", ")}`);
    const words = (each, side) => each.slice(0, 2).map(([slot, listed]) => h(".vc-clip", `${slot}: `, fillers(page, pair[side], listed.slice(0, 3))));
    const all = (verb, side) => page.get("has_lines") &&
      h("span.vc-muted", figure(page, { verb, uses: now.occurrences[side], title: verb }, `${count(now.occurrences[side])}×`));
    keepingFocus(evidence, () => roving(fill(evidence,
      h(".vc-even.vc-pair", pair.map((verb, side) => h(".vc-row", chip(page, verb), all(verb, side)))),
      now.frames.map(([name, a, b, ofA, ofB]) => h(".vc-versus", { title: name },
        share(0, name, a, ofA), bar(a / longest, ".vc-leftward"), h(".vc-clip", featureLabel(name)), bar(b / longest), share(1, name, b, ofB))),
      h(".vc-even.vc-pair.vc-muted", now.arguments.map((each, side) => h("div", { title: slots(each).join("\n") }, words(each, side)))))));
  }
  page.watch("suggestion vocabulary has_lines", draw);
  return h("section.vc-suggestion", h(".vc-row", heading, doubt), evidence, h(".vc-even", answers));
}

export function changePanel(page) {
  const what = h(".vc-muted.vc-grow.vc-clip");
  const body = h(".vc-scroll");
  page.watch("change vocabulary", (now) => {
    what.textContent = what.title = now?.description ?? "";
    if (!now) return fill(body, h("p.vc-muted", "Add a link to see which other verbs it moves."));
    if (now.waiting) return fill(body, h("p.vc-muted", now.waiting));
    const place = (cluster) => (cluster === null ? "none" : `#${cluster}`);
    fill(body,
      h(".vc-deltas", now.scores.map(([name, before, after]) => {
        const digits = { covered: 0, "|K|": 0 }[name] ?? 3;
        const tone = digits < 3 || fixed(after, digits) === fixed(before, digits) ? "" : after > before ? ".vc-good" : ".vc-bad";
        return h("span", h("span.vc-muted", name), ` ${fixed(before, digits)} → `, h(`b${tone}`, fixed(after, digits)));
      })),
      now.sentences.map((text) => h("p", text)),
      now.moved.length > 0 && h("details", h("summary.vc-muted", "From where to where"),
        roving(h(".vc-wrap.vc-moved", some(now.moved, 60, ([verb, before, after]) => chip(page, verb, `${place(before)} → ${place(after)}`))))));
  });
  return h("section.vc-change", h(".vc-row", h(".vc-heading", "Last change"), what), body);
}
