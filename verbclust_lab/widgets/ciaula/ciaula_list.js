import { fill, h } from "../base/dom.js";
import { fixed } from "../base/format.js";
import { liveChart } from "../base/vega.js";
import { figure } from "./ciaula_instances.js";
import { keepingFocus } from "../base/focus.js";
import { gauge, treeOf } from "./ciaula_tree.js";

const ROWS_AT_ONCE = 40;

/** A table whose rows select a class. */
export function classTable(page, kind, heading, body) {
  const mark = () => {
    const rows = [...body.children];
    for (const row of rows) row.ariaSelected = Number(row.dataset.id) === page.get("detail").id;
    // Tab stops at one row and its figure, and the arrow keys reach the others.
    const stop = rows.find((row) => row.ariaSelected === "true") ?? rows[0];
    for (const row of rows) for (const each of [row, ...row.querySelectorAll("button")]) each.tabIndex = row === stop ? 0 : -1;
  };
  page.watch("detail", mark);
  const choose = (event) => {
    const id = event.target.closest("tr")?.dataset.id;
    if (event.target.closest("button")) return;
    if (id) page.show({ selected: Number(id) });
  };
  body.onclick = choose;
  body.onkeydown = (event) => {
    if (!event.target.matches("tr")) return;
    const next = { ArrowDown: event.target.nextElementSibling, ArrowUp: event.target.previousElementSibling }[event.key];
    if (next !== undefined || event.key === " ") event.preventDefault();
    if (event.key === "Enter" || event.key === " ") choose(event);
    if (!next) return;
    next.focus();
    choose({ target: next });
  };
  return { element: h(`table.vc-table.vc-ci-table.${kind}`, h("thead", heading), body), mark };
}

export function classRow(id, [label, aside], note, ...cells) {
  return h("tr", { "data-id": id, tabIndex: 0 },
    h("td", { title: `Class ${id}: ${label}` }, h(".vc-row", h("span.vc-clip", label), aside), h(".vc-clip.vc-muted", note)),
    cells.map((cell) => h("td", cell)));
}

/** The best or the basic-level classes, sortable by any column. Rows are made as they scroll into view. */
export function listPanel(page, listing) {
  const columns = {
    rank: ["#", "The order in which to read them"],
    label: ["Typical roles, and verbs", "The pairs with a share above alpha"],
    id: ["Class", "The class's number, as in the exports"],
    size: ["Uses", "Instances in the class"],
    verbs: ["Verbs", "Different verbs in the class"],
    omega: ["ω", "Omega: verbs over instances"],
    typicality: ["τ", "Typicality: the mean of the shares above alpha"],
    stability: ["Stability", "Best overlap with a basic-level class when the instances come in another order"],
  };
  let [key, direction, rows] = ["rank", 1, []];
  page.lists[listing] = () => rows.map((row) => row.id);
  const headings = Object.entries(columns).map(([name, [text, title]]) =>
    h("th", { "data-key": name }, h("button", { title, onclick: () => {
      [key, direction] = [name, name === key ? -direction : ["rank", "label", "id", "omega"].includes(name) ? 1 : -1];
      scroller.scrollTop = 0;
      draw();
    } }, text)));
  const body = h("tbody");
  const table = classTable(page, `vc-ci-list.vc-ci-of-${listing}`, h("tr", headings), body);
  const empty = h("p.vc-ci-empty.vc-muted");
  const scroller = h(".vc-ci-scroll", { onscroll: () => {
    if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) extend(ROWS_AT_ONCE);
  } }, table.element, empty);

  function extend(count) {
    const [tree, { alpha }, from] = [treeOf(page.get("shape")), page.get(listing), body.children.length];
    body.append(...rows.slice(from, from + count).map((row) => {
      const element = classRow(row.id, [tree.label(row.id, alpha), h("span.vc-muted.vc-clip.vc-grow", tree.often(row.id, alpha))],
        tree.leadingVerbs(row.id), h("span.vc-muted", row.id),
        figure(page, { id: row.id }, row.size), row.verbs, fixed(row.omega), fixed(row.typicality), gauge(row.stability));
      element.prepend(h("td.vc-muted", row.rank));
      if (!row.basic) Object.assign(element, { className: "vc-ci-outside", title: "Not basic level at these thresholds" });
      return element;
    }));
    table.mark();
  }

  function draw() {
    const [tree, basic] = [treeOf(page.get("shape")), page.get(listing)];
    const level = new Set(page.get("basic").ids);
    rows = basic.ids.map((id, at) => ({
      id, basic: level.has(id), rank: at + 1, size: tree.size[id], verbs: tree.verbCount[id], omega: tree.omega(id),
      label: key === "label" && tree.label(id, basic.alpha),
      typicality: basic.typicality[at], stability: basic.stability?.[at],
    }));
    rows.sort((a, b) => direction * ((a[key] > b[key]) - (a[key] < b[key])) || b.size - a.size);
    for (const heading of headings) {
      heading.ariaSort = heading.dataset.key !== key ? null : direction > 0 ? "ascending" : "descending";
    }
    [empty.hidden, empty.textContent] = [rows.length > 0, basic.advice];
    const count = scroller.scrollTop ? body.children.length : 0;
    keepingFocus(body, () => {
      fill(body);
      extend(Math.max(count, ROWS_AT_ONCE));
    });
  }
  page.watch(`shape ${listing}`, draw);
  return scroller;
}

/** Omega against typicality, with the basic level's corner shaded. */
export function planePanel(page) {
  const element = h(".vc-ci-plane");
  const onclick = (datum) => "class" in datum && page.show({ selected: datum.class });
  const chart = liveChart(element, page.model, { onclick });
  const chosen = ({ omega, typicality }) => ({ chosen: { omega: [omega], typicality: [typicality] } });
  chart.show(page.get("plane"), { ...page.get("basic").plane, ...chosen(page.get("detail")) });
  page.watch("detail", (found) => chart.update(chosen(found)));
  page.watch("basic", (basic) => chart.update(basic.plane));
  page.endings.push(chart.dispose);
  return element;
}
