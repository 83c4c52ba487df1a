// Jupyter's server closes the connection on a message of more than 10 MB.
const PIECE = 4_000_000;
const SUGGESTIONS = {
  layout: { counts: ["wide", "long", "transposed"], gold: ["verb-first", "class-first", "verbs-only"] },
  header: ["1", "none"],
  decimal: [".", ","],
  separator: [",", ";", "tab", "space"],
  encoding: ["cp1252", "utf-16", "mac_roman"],
  kind: ["must", "cannot"],
};
const WORDS = new Map([["tab", "\t"], ["space", " "], ["none", false], ["yes", true]]);
const CHOICES = { "drop_empty true": "Leave them out", "header false": "No header", "decimal .": "Decimal point", "decimal ,": "Decimal comma" };

const spoken = (value) => [...WORDS].find(([, meant]) => meant === value)?.[0] ?? String(value);

function typed(argument, text) {
  if (argument === "header" && /^\d+$/.test(text)) return Number(text);
  return ["header", "separator"].includes(argument) ? (WORDS.get(text) ?? text) : text;
}

function choiceLabel(argument, value) {
  const plain = argument === "header" ? `Line ${value} is the header` : spoken(value);
  return CHOICES[`${argument} ${value}`] ?? plain;
}

function previewTable([header, ...rows]) {
  const line = (tag, cells) => h("tr", cells.map((cell) => h(tag, { title: cell }, cell)));
  return header && h(".vc-upload-preview", h("table.vc-table", line("th", header), rows.map((row) => line("td", row))));
}

function optionForm(slot, settle) {
  const list = h("datalist", { id: `vc-upload-${Math.random().toString(36).slice(2)}` });
  const value = h("input", { list: list.id, size: 9, "aria-label": "Value" });
  const suggest = () => {
    const known = SUGGESTIONS[argument.value] ?? [];
    fill(list, (known[slot.key] ?? known).map((text) => h("option", text)));
  };
  const options = slot.arguments.map((name) => h("option", name));
  const argument = h("select", { onchange: suggest, "aria-label": "Option" }, options);
  const onsubmit = (event) => {
    event.preventDefault();
    if (value.value) settle(argument.value, typed(argument.value, value.value));
  };
  suggest();
  return h("details", h("summary.vc-muted", "Read it another way"),
    h("form.vc-row", { onsubmit }, argument, value, list, h("button", "Set")));
}

function slotView(slot, send, upload) {
  const settle = (argument, value) => send({ kind: "settle", slot: slot.key, argument, value });
  const input = h("input", {
    type: "file", multiple: slot.key !== "links", hidden: true, "aria-label": slot.label,
    onchange: () => upload(slot.key, [...input.files]),
  });
  const { question } = slot;
  const waiting = slot.file && !(slot.summary || slot.error || question);
  const box = h(".vc-upload-slot", { "data-slot": slot.key },
    h(".vc-row",
      h("span.vc-heading.vc-grow", slot.label),
      h("button", { onclick: () => input.click() }, slot.file ? "Replace…" : "Choose…"), input),
    slot.file
      ? h(".vc-row", h("span.vc-clip", { title: slot.file }, slot.file),
        h("button.vc-quiet", { onclick: () => send({ kind: "clear", slot: slot.key }) }, "Remove"))
      : h("p.vc-muted", slot.hint),
    waiting && h("p.vc-muted", "Waiting for the counts."),
    h(".vc-error", { role: "alert" }, slot.error),
    question && h(".vc-notice", h("p", question.cause), h(".vc-wrap", question.choices.map((value) =>
      h("button", { onclick: () => settle(question.argument, value) }, choiceLabel(question.argument, value))))),
    slot.summary && h("p.vc-good.vc-upload-summary", slot.summary),
    previewTable(slot.preview),
    slot.notes.length > 0 && h("ul", slot.notes.map((note) => h("li", note))),
    Object.keys(slot.options).length > 0 && h(".vc-wrap", Object.entries(slot.options).map(([argument, value]) =>
      h("button.vc-chip", { title: "Remove this option", onclick: () => settle(argument, null) }, `${argument}: ${spoken(value)} ×`))),
    slot.file && !waiting && optionForm(slot, settle));
  box.ondragover = (event) => { event.preventDefault(); event.stopPropagation(); box.classList.add("vc-upload-over"); };
  box.ondragleave = () => box.classList.remove("vc-upload-over");
  box.ondrop = (event) => {
    event.preventDefault();
    event.stopPropagation();
    box.classList.remove("vc-upload-over");
    upload(slot.key, [...event.dataTransfer.files]);
  };
  return box;
}

function render({ model, el }) {
  const slots = h(".vc-upload-slots");
  const error = h(".vc-error", { role: "alert" });
  const status = h("span.vc-grow.vc-muted", { role: "status" });
  const confirm = h("button.vc-primary", { onclick: () => send({ kind: "confirm" }) }, "Use this data");
  themed(el).append(h(".vc-frame.vc-upload", slots, error, h(".vc-row.vc-upload-foot", status, confirm)));

  function send(message, buffers) {
    confirm.disabled = true;
    status.textContent = "Reading…";
    model.send(message, undefined, buffers);
  }

  async function upload(slot, files) {
    if (!files.length) return;
    const { limit } = model.get("view");
    try {
      if (files.reduce((size, file) => size + file.size, 0) > limit) {
        throw Error(`the limit is ${limit / 1e6} MB`);
      }
      send({ kind: "begin", slot });
      for (const file of files) {
        for (let at = 0; at === 0 || at < file.size; at += PIECE) {
          const piece = await file.slice(at, at + PIECE).arrayBuffer();
          send({ kind: "piece", slot, name: file.name }, piece.byteLength ? [piece] : []);
        }
      }
      send({ kind: "end", slot });
    } catch (failure) {
      draw();
      error.textContent = `Cannot upload ${files[0].name}: ${failure.message.replace(/\.$/, "")}. Choose files, not a folder, or read it in Python.`;
    }
  }

  function draw() {
    const view = model.get("view");
    fill(slots, view.slots.map((slot) => slotView(slot, send, upload)));
    error.textContent = view.error;
    confirm.disabled = !view.ready;
    const stuck = view.slots.some((slot) => slot.error || slot.question);
    const next = stuck ? "Settle the point above, or remove that file." : "Choose or drop files.";
    status.textContent = `${view.ready ? "Check what was understood." : next} Nothing runs until you confirm.`;
  }

  model.on("change:view", draw);
  draw();
  return () => model.off("change:view", draw);
}

export default { render };
