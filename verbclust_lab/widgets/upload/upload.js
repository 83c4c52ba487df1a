// @ts-check
/** The upload sheet: a row for each kind of file, with what was understood and what is asked. */

/** @import { Page } from "../base/page.js" */
import { fill, h } from "../base/dom.js";
import { filePicker } from "../base/picker.js";
import { columnTable, listingTable, onSettled } from "./columns.js";

/** @param {any} slot @param {(options: any) => any} settle */
function questionView({ key, question }, settle) {
  return h(".vc-notice", { role: "group", "aria-label": "Question" }, h("p", question.text),
    h(".vc-wrap", question.answers.map((/** @type {any} */ { words, sample, options }) =>
      h("button", { "data-answer": key, onclick: () => settle(options) }, sample ? [h("bdi", h("b", sample)), " ", h("span.vc-muted", words)] : words))));
}

/** @param {any} slot @param {(options: any) => any} settle @param {() => any} reset */
function settingsView({ key, settings, changed }, settle, reset) {
  /** @param {{title: string, choices: [string, any][], chosen: string}} setting */
  const menu = ({ title, choices, chosen }) => h("label.vc-row", h("span.vc-muted", title), h("select", {
    "aria-label": title, "data-key": `${key} ${title}`,
    ...onSettled(({ selectedIndex }) => settle(choices[selectedIndex][1])),
  }, choices.map(([words]) => h("option", { selected: words === chosen }, words))));
  return h("details", { "data-open": key }, h("summary.vc-muted", { "data-key": `${key} settings` }, "Read it another way"),
    h(".vc-wrap.vc-upload-settings", settings.map(menu),
      changed && h("button.vc-quiet", { onclick: reset }, "Take back my choices")));
}

/** @param {any} slot @param {(action: string, ...values: any[]) => any} ask @param {(files: Iterable<File>) => Promise<any>} put */
function slotView(slot, ask, put) {
  const { key, file } = slot;
  const settle = (/** @type {any} */ options) => ask("settle", key, options);
  const input = filePicker(`File of ${slot.label}`, put, { multiple: key !== "links" });
  const waiting = file && !(slot.summary || slot.error || slot.question);
  const choose = file ? "Replace" : "Choose";
  const box = h("section.vc-upload-slot", { "data-slot": key, "aria-label": slot.label },
    h(".vc-row", h("b.vc-upload-label", slot.label),
      file ? h("span.vc-clip", { title: file }, file) : h("span.vc-muted.vc-clip", { title: slot.hint }, slot.hint),
      h("span.vc-grow.vc-good.vc-upload-summary", { role: "status" }, slot.summary),
      file && h("button.vc-quiet", { "aria-label": `Remove ${file}`, onclick: () => ask("remove", key) }, "Remove"),
      h("button", { "aria-label": `${choose}: ${slot.label}`, "data-key": key, onclick: () => input.click() }, `${choose}…`), input),
    waiting && h("p.vc-muted", "Waiting for the counts."),
    h(".vc-error", { role: "alert" }, slot.error),
    slot.question && questionView(slot, settle),
    slot.table ? columnTable(slot.table, key, (at, role) => ask("role", key, at, role)) : listingTable(slot.listing),
    slot.notes.length > 0 && h("ul", slot.notes.map((/** @type {string} */ note) => h("li", note))),
    file && !waiting && settingsView(slot, settle, () => ask("reset", key)));
  /** @param {DragEvent} event */
  box.ondragover = box.ondragleave = box.ondrop = (event) => {
    event.preventDefault();
    event.stopPropagation();
    box.classList.toggle("vc-upload-over", event.type === "dragover");
    if (event.type === "drop") put([...(event.dataTransfer?.files ?? [])]);
  };
  return box;
}

/** Draw the slots again, and leave the focus, open settings and scrolled tables as they were. @param {HTMLElement} list @param {HTMLElement[]} drawn */
function redrawSlots(list, drawn) {
  const all = (/** @type {string} */ selector) => /** @type {any[]} */ ([...list.querySelectorAll(selector)]);
  const focused = /** @type {HTMLElement | null} */ (list.contains(document.activeElement) ? document.activeElement : null);
  const slot = /** @type {HTMLElement | null | undefined} */ (focused?.closest("[data-slot]"))?.dataset.slot;
  const open = all("details[open]").map((each) => each.dataset.open);
  const scrolled = new Map(all("[data-scroll]").map((each) => [each.dataset.scroll, each.scrollLeft]));
  fill(list, drawn);
  for (const each of all("details")) each.open = open.includes(each.dataset.open);
  for (const each of all("[data-scroll]")) each.scrollLeft = scrolled.get(each.dataset.scroll) ?? 0;
  const keyed = (/** @type {string | undefined} */ key) => all("[data-key]").find((each) => each.dataset.key === key);
  const same = focused?.matches("select, summary") && keyed(focused.dataset.key);
  if (focused) (same || all("[data-answer]").find((each) => each.dataset.answer === slot) || keyed(slot)).focus();
}

/** @param {Page} page */
function openUpload(page) {
  const list = h(".vc-upload-slots");
  const status = h("span.vc-grow.vc-muted", { role: "status" });
  const confirm = h("button.vc-primary", { onclick: async () => (await ask("confirm")) && close() }, "Use this data");
  /** @param {Promise<any>} request */
  async function reading(request) {
    status.textContent = "Reading…";
    const answer = await request;
    advise(page.get("upload"));
    return answer;
  }
  /** @param {string} action @param {any[]} values */
  const ask = (action, ...values) => reading(page.ask("upload", action, ...values));
  /** @param {any} view */
  function advise({ slots, ready }) {
    const stuck = slots.some((/** @type {any} */ slot) => slot.error || slot.question);
    const next = stuck ? "Settle the point above, or remove that file." : "Choose or drop files.";
    confirm.disabled = !ready;
    status.textContent = `${ready ? "Check the role above each column." : next} Nothing changes until you confirm.`;
  }
  const stop = page.watch("upload", (view) => {
    redrawSlots(list, view.slots.map((/** @type {any} */ slot) => slotView(slot, ask, (files) => reading(page.upload("upload", "put", files, slot.key)))));
    advise(view);
  });
  const close = page.sheet({ title: "Your own data", wide: true, onclose: stop }, list, h(".vc-row.vc-upload-foot", status, confirm));
  list.querySelector("[data-key]").focus({ preventScroll: true });
}

/** @param {Page} page */
export default function drawUpload(page) {
  const opener = h("button", { onclick: () => openUpload(page), title: "Bring in your own tables" }, "Upload…");
  page.watch("upload", (view) => view && (opener.textContent = view.button));
  return opener;
}
