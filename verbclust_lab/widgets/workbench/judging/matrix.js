import { fill, h } from "../../base/dom.js";

// Verbs along each side of the magnified part.
const LENS = 13;

export default function matrixPanel(page) {
  const canvas = h("canvas", { role: "img", "aria-label": "Link probabilities, ordered by cluster" });
  const outlines = h(".vc-outlines");
  const frame = h(".vc-lens-frame");
  const whole = h(".vc-matrix-whole", { tabIndex: 0, role: "group", "aria-label": "Link matrix: arrows move, Enter picks", onkeydown: step }, canvas, outlines, frame);
  const lens = h(".vc-lens");
  const readout = h("p.vc-readout");
  const pages = h("select", { "aria-label": "Verbs shown", onchange: () => page.ask("matrix", "page", pages.selectedIndex) });
  const find = page.verbBox("verb to find", {
    async onchange() {
      const found = find.value.trim() && (await page.ask("matrix", "find", find.value));
      if (found) [find.value, sought] = [found.verb, found.verb];
      if (found && now) seek();
    },
  });
  const hint = h("p.vc-muted", "Ordered by cluster; each outline is a card. Point to magnify", page.has("links") && ", and click to pick the pair for a link", ".");
  const element = h(".vc-matrix", whole, lens,
    h(".vc-matrix-key", find, readout, h(".vc-row.vc-muted", "0", h(".vc-ramp.vc-grow"), "1"), hint, pages));
  let now, sought;
  let focus = [0, 0];
  const share = (row, column) => now.percent.getUint8(row * now.verbs.length + column) / 100;

  function read(row, column) {
    fill(readout, h("b", now.verbs[row]), " and ", h("b", now.verbs[column]), `: link probability ${share(row, column).toFixed(2)}`);
  }

  function choose(row, column) {
    if (row === column) return;
    page.picked = [now.verbs[row], now.verbs[column]];
    page.emit("picked");
  }

  /** Magnify the sought verb, once its page has come, against the verb it is most drawn with. */
  function seek() {
    const row = now.verbs.indexOf(sought);
    if (row < 0) return;
    const others = now.verbs.map((_, column) => (column === row ? -1 : share(row, column)));
    sought = undefined;
    magnify(row, others.indexOf(Math.max(...others)));
  }

  function step(event) {
    const [down, right] = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Enter: [0, 0] }[event.key] ?? [];
    if (down === undefined) return;
    event.preventDefault();
    magnify(focus[0] + down, focus[1] + right);
    if (event.key === "Enter") choose(...focus);
  }

  function magnify(...cell) {
    const size = now.verbs.length;
    const side = Math.min(LENS, size);
    focus = cell.map((at) => Math.max(0, Math.min(at, size - 1)));
    const [rows, columns] = focus.map((at) => {
      const first = Math.max(0, Math.min(at - (side >> 1), size - side));
      return Array.from({ length: side }, (_, step) => first + step);
    });
    const name = (at, axis) => h(`span.vc-clip${axis ? ".vc-upright" : ""}${at === focus[axis] ? ".vc-focus" : ""}`, now.verbs[at]);
    lens.style.setProperty("--side", side);
    fill(lens, h("span"), columns.map((column) => name(column, 1)), rows.map((row) => [name(row, 0),
      columns.map((column) => h(row === focus[0] && column === focus[1] ? "i.vc-focus" : "i",
        { "--share": share(row, column), onmouseenter: () => read(row, column), onclick: () => choose(row, column) }))]));
    frame.style.cssText = square(rows[0], columns[0], side);
    read(...focus);
  }

  function square(row, column, side) {
    const [top, left, width] = [row, column, side].map((n) => `${(100 * n) / now.verbs.length}%`);
    return `top: ${top}; left: ${left}; width: ${width}; height: ${width}`;
  }

  whole.onmousemove = ({ clientX, clientY }) => {
    const { top, left, width } = canvas.getBoundingClientRect();
    magnify(...[clientY - top, clientX - left].map((offset) => Math.floor((offset / width) * now.verbs.length)));
  };
  whole.onclick = () => choose(...focus);
  page.watch("matrix", (values) => {
    const earlier = focus.map((at) => now?.verbs[at]);
    element.hidden = !(now = values);
    if (!now) return;
    const size = (canvas.width = canvas.height = now.verbs.length);
    const image = new ImageData(size, size);
    // One blue of varying opacity suits both themes.
    for (let at = 0; at < size * size; at++) image.data.set([52, 130, 224, 2.55 * now.percent.getUint8(at)], 4 * at);
    canvas.getContext("2d").putImageData(image, 0, 0);
    fill(outlines, [...new Set(now.clusters)].filter(Boolean).map((cluster) => {
      const first = now.clusters.indexOf(cluster);
      return h("i", { style: square(first, first, now.clusters.lastIndexOf(cluster) + 1 - first) });
    }));
    fill(pages, now.pages.map((text, at) => h("option", `${at + 1} of ${now.pages.length}: ${text}`))).selectedIndex = now.page;
    pages.hidden = now.pages.length < 2;
    // With no earlier pair to go back to, it shows the first two verbs.
    magnify(...earlier.map((verb, axis) => (now.verbs.includes(verb) ? now.verbs.indexOf(verb) : axis)));
    seek();
  });
  return element;
}
