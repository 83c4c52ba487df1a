import { fill, h } from "../../base/dom.js";
import { bar, count, empty, featureLabel, percent, plural, slotLabel } from "../../base/format.js";
import { chip, figure, fillers } from "../chips.js";
import { keepingFocus, roving } from "../../base/focus.js";
import { moveSheet } from "../steering/corrections.js";

export default function inspectorPanel(page) {
  const box = page.verbBox("verb to inspect", {
    async onchange() {
      const typed = box.value;
      // A refused verb must not stay above another verb's results.
      if (!typed.trim() || !(await page.ask("inspector", "verb", typed))) box.value === typed && (box.value = shown ?? "");
    },
  });
  const summary = h(".vc-muted.vc-clip.vc-grow");
  const move = h("button.vc-quiet", { onclick: () => moveSheet(page, shown), title: "Or drag the verb, or press M on it" }, "Move…");
  const takeOut = h("button.vc-quiet", { onclick: () => page.ask("corrections", "take_out", shown), title: "Or press Delete on the verb" }, "Take out");
  const body = h(".vc-inspection");
  let shown;
  function draw(now) {
    move.hidden = !now || !page.has("cards");
    takeOut.hidden = move.hidden || !now.cluster;
    if (!now) return fill(body, empty("Waiting for draws…")), fill(summary);
    const { verb } = now;
    if (document.activeElement !== box || (verb !== shown && box.value.trim().toLowerCase() === verb.toLowerCase())) box.value = verb;
    shown = verb;
    const gold = page.gold.get(verb);
    const lined = page.get("has_lines");
    fill(summary, now.cluster ? `cluster #${now.cluster}` : "not covered", gold && ` · class ${gold}`,
      now.occurrences > 1.01 && [" · ", figure(page, { verb, uses: now.occurrences, title: verb }, plural(now.occurrences, "occurrence"))]);
    const longest = Math.max(...now.frames.flatMap(([, own, theirs]) => [own, theirs]));
    const column = (title, ...rows) => roving(h("section", h(".vc-heading.vc-clip", title), rows));
    fill(body,
      now.frames.length > 0 && column(["Frames ", h("span.vc-key", verb), now.compared && h("span.vc-key.vc-theirs", `#${now.compared}`)],
        now.frames.slice(0, 6).map(([feature, own, theirs, uses]) => h(".vc-frame-row", { title: feature },
          h(".vc-clip", figure(page, { verb, feature, uses, title: `${verb}: ${featureLabel(feature)}` },
            featureLabel(feature), lined && uses > 0 && h("i.vc-muted", ` ${count(uses)}`))),
          h("div", bar(own / longest), bar(theirs / longest, ".vc-theirs")), h("span", percent(own)),
          h("span.vc-muted", now.compared && percent(theirs))))),
      now.arguments.length > 0 && column("Typical arguments", now.arguments.map(([slot, listed]) =>
        h("p", h("b", slotLabel(slot)), " ", fillers(page, verb, listed)))),
      column("Drawn with", now.wavers.map(([cluster, label, share]) =>
        h(".vc-waver", { title: `Mean link probability with the verbs of #${cluster}: ${label}` },
          h("b", `#${cluster}`), h(".vc-clip", { dir: "auto" }, label), bar(share), h("span", percent(share)))),
        h(".vc-wrap", now.neighbours.slice(0, 4).map(([other, share]) => chip(page, other, percent(share)))),
        !now.neighbours.length && h("p.vc-muted", "No other verb, in any draw.")),
      now.examples.length > 0 && h("section.vc-examples", h(".vc-heading", "Examples"), now.examples.map((text) => h("p", { dir: "auto" }, text))));
  }
  const element = h(".vc-inspector", h(".vc-row", box, summary, move, takeOut, page.part("senses")), body);
  page.watch("inspector vocabulary has_lines", (now) => keepingFocus(element, () => draw(now)));
  return element;
}
