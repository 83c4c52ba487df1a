// @ts-check
/** The form that brings in a corpus. It closes while the corpus is read, and keeps what was typed. */

/** @import { Page } from "../base/page.js" */
import { fill, h } from "../base/dom.js";
import { freshId } from "../base/page.js";

const SOME_TREEBANKS = [
  "Ancient_Greek-PROIEL", "Arabic-PADT", "Chinese-GSD", "Czech-PUD", "Dutch-Alpino", "English-EWT", "English-GUM", "Finnish-TDT",
  "French-GSD", "German-GSD", "Greek-GDT", "Hebrew-HTB", "Hindi-HDTB", "Italian-ISDT", "Japanese-GSD", "Korean-GSD", "Latin-PROIEL",
  "Persian-Seraji", "Polish-PDB", "Portuguese-Bosque", "Russian-GSD", "Spanish-AnCora", "Swedish-Talbanken", "Turkish-BOUN",
];

/** @param {Page} page */
function corpusForm(page) {
  const { model, release } = page.get("corpus");
  let close = () => {};
  /** @param {string} label @param {string} placeholder */
  const box = (label, placeholder, more = {}) => h("input", { "aria-label": label, placeholder, spellcheck: false, ...more });
  const fields = {
    least: box("fewest uses of a verb", "to suit its size", { inputMode: "numeric" }),
    language: box("language", "found by itself"),
    encoding: box("encoding", "UTF-8"),
    model: box("spaCy model", model),
  };
  const encode = h("input", { type: "checkbox" });
  const form = () => ({ ...Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, field.value])), encode: encode.checked });
  /** @param {Promise<any>} asked */
  const begin = async (asked) => (await asked) && close();

  const files = h("input", {
    type: "file", multiple: true, hidden: true, "aria-label": "corpus files",
    async onchange() {
      await begin(page.upload("corpus", "upload", files.files, form()));
      files.value = "";
    },
  });
  const drop = h(".vc-corpus-drop", {
    ondragover: (/** @type {DragEvent} */ event) => (event.preventDefault(), event.stopPropagation()),
    ondrop(/** @type {DragEvent} */ event) {
      event.preventDefault();
      event.stopPropagation();
      begin(page.upload("corpus", "upload", event.dataTransfer?.files ?? [], form()));
    },
  }, h("button.vc-primary", { autofocus: true, onclick: () => files.click() }, "Choose files…"), files,
  h("span.vc-muted", "or drop them here: text, CoNLL-U, or a zip or tar archive. Add a table to give each document a genre or a year."));

  const readFolder = () => begin(page.ask("corpus", "folder", folder.value, form()));
  const folder = box("corpus folder", page.notebook ? "a folder or file, from this notebook’s folder" : "a folder beside this page", { onenter: readFolder });
  const fetchTreebank = () => begin(page.ask("corpus", "treebank", treebank.value, form()));
  const names = h("datalist", { id: `vc-${freshId()}` }, SOME_TREEBANKS.map((value) => h("option", { value })));
  const treebank = box("treebank", "such as German-GSD", { list: names.id, onenter: fetchTreebank });
  const earlier = h(".vc-wrap");
  /** @param {string} label @param {HTMLElement} field */
  const labelled = (label, field) => h("label", h("span.vc-muted", label), field);

  const body = [
    drop,
    h(".vc-corpus-ways",
      h("b", "Folder"), folder, h("button", { onclick: readFolder }, "Read"),
      h("b", "Treebank"), treebank, h("button", { onclick: fetchTreebank }, "Download"), names),
    h("p.vc-muted", `Treebanks come from Universal Dependencies ${release}, on GitHub, each with its own licence.`),
    earlier,
    h(".vc-corpus-options",
      labelled("Fewest uses of a verb", fields.least), labelled("Language code", fields.language),
      labelled("Encoding", fields.encoding), labelled("spaCy model, for text", fields.model)),
    h("label.vc-row", encode, h("span", "Add an encoder’s vectors ", h("span.vc-muted", "(better classes and senses, but slower; it downloads a model)"))),
  ];

  return async () => {
    close();
    close = page.sheet("Read a corpus", body);
    /** @type {[string, string][]} */
    const found = (await page.ask("corpus", "earlier")) || [];
    earlier.hidden = !found.length;
    fill(earlier, h("span.vc-muted", "Read before:"), found.map(([path, name]) =>
      h("button.vc-quiet", { title: path, onclick: () => begin(page.ask("corpus", "folder", path, {})) }, name)));
  };
}

/** @param {Page} page */
export default function drawCorpus(page) {
  const open = corpusForm(page);
  page.on("corpus", open);
  return h("button", { onclick: open, title: "Read your own text or a treebank" }, "Corpus…");
}
