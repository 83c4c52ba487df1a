const ROWS_AT_ONCE = 40;

/** A table whose rows select a class. */
function classTable(page, kind, heading, body) {
  const mark = () => {
    for (const row of body.children) row.ariaSelected = Number(row.dataset.id) === page.get("detail").id;
  };
  page.watch("detail", mark);
  const choose = (event) => {
    const id = event.target.closest("tr")?.dataset.id;
    if (id) page.show({ selected: Number(id) });
  };
  body.onclick = choose;
  body.onkeydown = (event) => event.key === "Enter" && choose(event);
  return { element: h(`table.vc-table.vc-ci-table.${kind}`, h("thead", heading), body), mark };
}

function classRow(id, [label, aside], note, ...cells) {
  return h("tr", { "data-id": id, tabIndex: 0 },
    h("td", { title: `Class ${id}: ${label}` }, h(".vc-row", h("span.vc-clip", label), aside), h(".vc-clip.vc-muted", note)),
    cells.map((cell) => h("td", cell)));
}

/** The basic-level classes, sortable by any column. Rows are made as they scroll into view. */
function listPanel(page) {
  const columns = {
    label: ["Typical roles, and verbs", "The pairs with a share above alpha"],
    id: ["Class", "The class's number, as in the exports"],
    size: ["Uses", "Instances in the class"],
    verbs: ["Verbs", "Different verbs in the class"],
    omega: ["ω", "Omega: verbs over instances"],
    typicality: ["τ", "Typicality: the mean of the shares above alpha"],
    stability: ["Stability", "Best overlap with a basic-level class when the instances come in another order"],
  };
  let [key, direction, rows] = ["size", -1, []];
  const headings = Object.entries(columns).map(([name, [text, title]]) =>
    h("th", { "data-key": name }, h("button", { title, onclick: () => {
      [key, direction] = [name, name === key ? -direction : ["label", "id", "omega"].includes(name) ? 1 : -1];
      scroller.scrollTop = 0;
      draw();
    } }, text)));
  const body = h("tbody");
  const table = classTable(page, "vc-ci-list", h("tr", headings), body);
  const empty = h("p.vc-ci-empty.vc-muted", "No class is basic level here. Raise gamma, or lower delta.");
  const scroller = h(".vc-ci-scroll", { onscroll: () => {
    if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) extend(ROWS_AT_ONCE);
  } }, table.element, empty);

  function extend(count) {
    const [tree, { alpha }, from] = [treeOf(page.get("shape")), page.get("basic"), body.children.length];
    body.append(...rows.slice(from, from + count).map((row) =>
      classRow(row.id, [tree.label(row.id, alpha), h("span.vc-muted.vc-clip.vc-grow", tree.often(row.id, alpha))],
        tree.leadingVerbs(row.id), h("span.vc-muted", row.id),
        row.size.toLocaleString("en"), row.verbs, fixed(row.omega), fixed(row.typicality), gauge(row.stability))));
    table.mark();
  }

  function draw() {
    const [tree, basic] = [treeOf(page.get("shape")), page.get("basic")];
    rows = basic.ids.map((id, at) => ({
      id, size: tree.size[id], verbs: tree.verbCount[id], omega: tree.omega(id),
      label: key === "label" && tree.label(id, basic.alpha),
      typicality: basic.typicality[at], stability: basic.stability?.[at],
    }));
    rows.sort((a, b) => direction * ((a[key] > b[key]) - (a[key] < b[key])) || b.size - a.size);
    for (const heading of headings) {
      heading.ariaSort = heading.dataset.key !== key ? null : direction > 0 ? "ascending" : "descending";
    }
    empty.hidden = rows.length > 0;
    const count = scroller.scrollTop ? body.children.length : 0;
    fill(body);
    extend(Math.max(count, ROWS_AT_ONCE));
  }
  page.watch("shape basic", draw);
  return scroller;
}

/** Omega against typicality, with the basic level's corner shaded. */
function planePanel(page) {
  const element = h(".vc-ci-plane");
  const onclick = (datum) => "class" in datum && page.show({ selected: datum.class });
  const chart = liveChart(element, page.model, { onclick });
  const chosen = ({ omega, typicality }) => ({ chosen: { omega: [omega], typicality: [typicality] } });
  chart.show(page.get("templates").plane, { ...page.get("basic").plane, ...chosen(page.get("detail")) });
  page.watch("detail", (found) => chart.update(chosen(found)));
  page.watch("basic", (basic) => chart.update(basic.plane));
  page.endings.push(chart.dispose);
  return element;
}
