// @ts-check
/** The form that brings in a corpus. It closes while the corpus is read, and keeps what was typed. */

/** @import { Page } from "../base/page.js" */
import { fill, h } from "../base/dom.js";
import { count, slotLabel } from "../base/format.js";
import { filePicker } from "../base/picker.js";
import { freshId } from "../base/page.js";

const SOME_TREEBANKS = [
  "Ancient_Greek-PROIEL", "Arabic-PADT", "Chinese-GSD", "Czech-PUD", "Dutch-Alpino", "English-EWT", "English-GUM", "Finnish-TDT",
  "French-GSD", "German-GSD", "Greek-GDT", "Hebrew-HTB", "Hindi-HDTB", "Italian-ISDT", "Japanese-GSD", "Korean-GSD", "Latin-PROIEL",
  "Persian-Seraji", "Polish-PDB", "Portuguese-Bosque", "Russian-GSD", "Spanish-AnCora", "Swedish-Talbanken", "Turkish-BOUN",
];

/**
 * The commonest verbs and a few parsed lines, which go above the notice of what was read.
 * @typedef {[string, string][]} Spans
 * @param {{verbs: [string, number][], lines: {before: Spans, verb: string, after: Spans, frame: string, rtl: boolean}[]}} read
 */
function glimpse({ verbs, lines }) {
  /** @param {Spans} spans */
  const marked = (spans) => h("span", spans.map(([text, slot]) => (slot ? h("u", { title: slotLabel(slot) }, text) : text)));
  return h(".vc-glimpse", { role: "group", "aria-label": "what was read" },
    h(".vc-clip", h("span.vc-muted", "Commonest verbs: "), verbs.map(([verb, uses]) => [h("bdi", verb), h("span.vc-muted", ` ${count(uses)}  `)])),
    lines.map((line) => h(".vc-glimpse-line", { dir: line.rtl ? "rtl" : "ltr" },
      h(".vc-glimpse-before", marked(line.before)), h(".vc-clip", h("b", line.verb), marked(line.after)), h(".vc-clip.vc-muted", line.frame))));
}

/** @param {Page} page */
function corpusForm(page) {
  const { model, release, formats } = page.get("corpus");
  let close = () => {};
  /** @param {string} label @param {string} placeholder */
  const box = (label, placeholder, more = {}) => h("input", { "aria-label": label, placeholder, spellcheck: false, ...more });
  const fields = {
    least: box("fewest uses of a verb", "to suit its size", { inputMode: "numeric" }),
    language: box("language", "found by itself"),
    encoding: box("encoding", "UTF-8"),
    model: box("spaCy model", model),
    format: h("select", { "aria-label": "corpus format" }, h("option", { value: "" }, "by its ending"),
      formats.map((/** @type {string} */ value) => h("option", { value }, value))),
    release: box("UD release", release, { size: 4, title: "The release of Universal Dependencies", onenter: () => fetchTreebank() }),
  };
  const encode = h("input", { type: "checkbox" });
  const repeats = h("input", { type: "checkbox" });
  const form = () => ({ ...Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, field.value])), encode: encode.checked, drop_repeats: repeats.checked });
  /** @param {Promise<any>} asked */
  const begin = async (asked) => (await asked) && close();

  const files = filePicker("corpus files", (chosen) => begin(page.upload("corpus", "upload", chosen, form())), { multiple: true });
  const drop = h(".vc-corpus-drop", {
    ondragover: (/** @type {DragEvent} */ event) => (event.preventDefault(), event.stopPropagation()),
    ondrop(/** @type {DragEvent} */ event) {
      event.preventDefault();
      event.stopPropagation();
      begin(page.upload("corpus", "upload", event.dataTransfer?.files ?? [], form()));
    },
  }, h("button.vc-primary", { autofocus: true, onclick: () => files.click() }, "Choose files…"), files,
  h("span.vc-muted", "or drop them here: text, CoNLL-U, TEI, Word, PDF, HTML, vertical files, CHAT, ELAN, or an archive of them. Add a table to give each document a genre or a year."));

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
      h("b", "Treebank"), h(".vc-corpus-treebank", treebank, fields.release), h("button", { onclick: fetchTreebank }, "Download"), names),
    h("p.vc-muted", "Treebanks come from that release of Universal Dependencies, on GitHub, each with its own licence."),
    earlier,
    h(".vc-corpus-options",
      labelled("Fewest uses of a verb", fields.least), labelled("Language code", fields.language),
      labelled("Format", fields.format), labelled("Encoding", fields.encoding), labelled("spaCy model, for text", fields.model)),
    h("label.vc-row", repeats, "Leave out sentences that repeat an earlier one"),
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
  page.on("read", (read) => (page.detail = { notice: read.notice, element: glimpse(read) }));
  return h("button", { onclick: corpusForm(page), title: "Read your own text or a treebank" }, "Corpus…");
}
