import { h } from "../../base/dom.js";
import { earlierSheet } from "../../base/earlier.js";

const ENDINGS = { LaTeX: "tex", Word: "docx", VerbNet: "zip", TEI: "tei.xml" };

function pythonSheet(page, code) {
  const text = h("textarea.vc-code", { value: code, readOnly: true, rows: 18, "aria-label": "Python" });
  const copy = () => (text.select(), navigator.clipboard?.writeText(code));
  page.sheet("Python that repeats this analysis", text, h(".vc-row", h("button.vc-primary", { onclick: copy }, "Copy")));
}

export function filesButton(page) {
  page.on("python", (code) => pythonSheet(page, code));

  function open() {
    const button = (text, action, values = () => []) =>
      h("button", { onclick: async () => (await page.ask("files", action, ...values())) && close() }, text);
    const download = (text, name) => button(text, "download", () => [name]);
    const formats = (what, ...kinds) => kinds.map((kind) => {
      const each = download(kind, `${what}.${ENDINGS[kind] ?? kind.toLowerCase()}`);
      each.ariaLabel = `${what} as ${kind}`;
      return each;
    });
    const { path, on_disk } = page.get("files");
    const save = button("Save", "save", () => [name.value]);
    const name = h("input.vc-grow", { value: path, "aria-label": "File name", onenter: () => save.click() });
    const row = (label, ...controls) => [h(".vc-muted", label), h(".vc-row", controls)];
    const heading = (text) => h("b.vc-file-heading", { role: "heading", "aria-level": 3 }, text);
    // These open sheets of their own, in place of this one.
    const onward = (...controls) => {
      const group = h(".vc-row", controls);
      group.addEventListener("click", ({ target }) => target.closest("button") && close(), true);
      return group;
    };
    const close = page.sheet("Files", h(".vc-file-rows",
      row("Your own data", onward(page.part("upload"), page.part("corpus"), page.part("framing")), h("span.vc-muted", "tables, a saved analysis, or texts")),
      on_disk && row("Analysis", name, save, button("Open", "open", () => [name.value])),
      row("Kept for you", onward(h("button", { onclick: () => earlierSheet(page) }, "Earlier work…"))),
      heading("For a paper"),
      row("Table of classes", formats("classes", "LaTeX", "Word", "xlsx")),
      ...[["Map", "map"], ["Tree", "tree"], ["Link matrix", "matrix"], ["Traces", "traces"], ["Coverage", "coverage"]].map(
        ([label, what]) => row(label, formats(what, "PDF", "SVG", "PNG"))),
      row("Everything", download("HTML report", "report.html"), download("Download the analysis", "analysis.vclab"), button("Show the Python", "python")),
      heading("For other programs"),
      row("Clusters", formats("clusters", "CSV", "xlsx")),
      row("Links", formats("links", "CSV", "xlsx")),
      row("Names", formats("names", "CSV", "xlsx")),
      row("Lexicon", formats("lexicon", "xlsx", "XML", "VerbNet"), h("span.vc-muted", "the named classes, with their frames and lines")),
      row("Dictionary", formats("dictionary", "TEI", "JSON"), h("span.vc-muted", "every verb, by lemma and then sense"))));
  }
  return h("button", { onclick: open, title: "Upload, save, open and export" }, "Files…");
}
