function pythonSheet(page, code) {
  const text = h("textarea.vc-code", { value: code, readOnly: true, rows: 18, "aria-label": "Python" });
  const copy = () => (text.select(), navigator.clipboard?.writeText(code));
  sheet(page, "Python that repeats this analysis", text, h(".vc-row", h("button.vc-primary", { onclick: copy }, "Copy")));
}

function filesButton(page) {
  // Several views can show one workbench. The ticket makes sure that only this one gets the file.
  const ticket = Math.random().toString(36);
  page.listen("msg:custom", (message, buffers) => {
    if (message.ticket !== ticket) return;
    if (message.name === "python.py") return pythonSheet(page, new TextDecoder().decode(buffers[0]));
    const href = URL.createObjectURL(new Blob(buffers));
    h("a", { href, download: message.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });

  function open() {
    const button = (text, action, values = () => []) =>
      h("button", { onclick: async () => (await page.ask("files", action, ...values())) && close() }, text);
    const download = (text, name) => button(text, "download", () => [name, ticket]);
    const formats = (what, ...kinds) => kinds.map((kind) => {
      const each = download(kind, `${what}.${kind.toLowerCase()}`);
      each.ariaLabel = `${what} as ${kind}`;
      return each;
    });
    const name = h("input.vc-grow", { value: page.model.get("files").path, "aria-label": "File name" });
    const replace = h("input", { type: "checkbox" });
    const row = (label, ...controls) => [h(".vc-muted", label), h(".vc-row", controls)];
    const close = sheet(page, "Files", h(".vc-file-rows",
      row("Your own data", button("Upload…", "upload"), h("span.vc-muted", "counts, gold classes, links, or a saved analysis")),
      row("Analysis", name, button("Save", "save", () => [name.value, replace.checked]),
        h("label.vc-row", replace, "Replace"), button("Open", "open", () => [name.value])),
      row("Clusters", formats("clusters", "CSV", "xlsx")),
      row("Links", formats("links", "CSV", "xlsx")),
      row("Traces", formats("traces", "SVG", "PNG")),
      row("Coverage", formats("coverage", "SVG", "PNG")),
      row("Link matrix", formats("matrix", "SVG", "PNG")),
      row("Everything", download("HTML report", "report.html"), download("Download the analysis", "analysis.vclab"), download("Show the Python", "python.py"))));
  }
  return h("button", { onclick: open, title: "Upload, save, open and export" }, "Files…");
}

function offerText({ links, annotations, when }) {
  const kept = [links && plural(links, "link"), annotations && plural(annotations, "named cluster")];
  const time = new Date(1000 * when).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return `Your earlier work on these verbs was kept: ${kept.filter(Boolean).join(" and ")}, from ${time}.`;
}
