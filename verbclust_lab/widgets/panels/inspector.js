function inspectorPanel(page) {
  const box = page.verbBox("verb to inspect", { onchange: () => box.value && page.ask("inspector", "verb", box.value) });
  const summary = h(".vc-muted.vc-clip.vc-grow");
  const body = h(".vc-inspection");
  page.watch("inspector vocabulary", (now) => {
    if (!now) return fill(body, empty("Waiting for draws…")), fill(summary);
    if (document.activeElement !== box) box.value = now.verb;
    const gold = page.gold.get(now.verb);
    summary.textContent = [now.cluster ? `cluster #${now.cluster}` : "not covered", gold && `class ${gold}`,
      now.occurrences > 1.01 && plural(now.occurrences, "occurrence")].filter(Boolean).join(" · ");
    const longest = Math.max(...now.frames.flatMap(([, own, theirs]) => [own, theirs]));
    const column = (title, ...rows) => h("section", h(".vc-heading.vc-clip", title), rows);
    fill(body,
      column(["Frames ", h("span.vc-key", now.verb), now.compared && h("span.vc-key.vc-theirs", `#${now.compared}`)],
        now.frames.slice(0, 6).map(([name, own, theirs]) => h(".vc-frame-row", { title: name }, h(".vc-clip", featureLabel(name)),
          h("div", bar(own / longest), bar(theirs / longest, ".vc-theirs")), h("span", percent(own)),
          h("span.vc-muted", now.compared && percent(theirs))))),
      now.arguments.length > 0 && column("Typical arguments", now.arguments.map(([slot, fillers]) =>
        h("p.vc-clip", { title: fillers.join(", ") }, h("b", slotLabel(slot)), " ", fillers.join(", ")))),
      column("Drawn with", now.wavers.map(([cluster, label, share]) =>
        h(".vc-waver", { title: `Mean link probability with the verbs of #${cluster}: ${label}` },
          h("b", `#${cluster}`), h(".vc-clip", label), bar(share), h("span", percent(share)))),
        h(".vc-wrap", now.neighbours.slice(0, 4).map(([verb, share]) => chip(page, verb, percent(share)))),
        !now.neighbours.length && h("p.vc-muted", "No other verb, in any draw.")),
      now.examples.length > 0 && h("section.vc-examples", h(".vc-heading", "Examples"), now.examples.map((text) => h("p", text))));
  });
  return h(".vc-inspector", h(".vc-row", box, summary), body);
}
