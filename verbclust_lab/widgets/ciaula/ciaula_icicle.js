import { fill, h } from "../base/dom.js";
import { plural } from "../base/format.js";
import { refill } from "../base/focus.js";
import { treeOf } from "./ciaula_tree.js";

const LABELLED_ROW = 19;
const RUG = 7;

/** Where each level starts: as many as fit are tall enough for a label, and the rest share what is left. */
function levelTops(levels, height) {
  if (levels * LABELLED_ROW <= height) {
    return Array.from({ length: levels + 1 }, (_, at) => at * Math.min(30, Math.floor(height / levels)));
  }
  const tall = Math.max(3, Math.floor((height - 4 * levels) / (LABELLED_ROW - 4)));
  const thin = (height - tall * LABELLED_ROW) / (levels - tall);
  return Array.from({ length: levels + 1 }, (_, at) =>
    Math.min(at, tall) * LABELLED_ROW + Math.max(0, at - tall) * thin);
}

/** The overview. Boxes of one colour are one path and share pixels, so thousands of classes cost little. */
export function iciclePanel(page) {
  const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const picture = svg("svg");
  const paths = {};
  for (const name of ["plain", "lone", "basic", "marked", "way", "hover", "selected"]) {
    paths[name] = picture.appendChild(svg("path"));
    paths[name].classList.add(`vc-ci-${name}`);
  }
  const labels = h(".vc-ci-labels");
  const tip = h(".vc-ci-tip.vc-frame", { hidden: true });
  const area = h(".vc-ci-icicle",
    { tabIndex: 0, role: "group", "aria-label": "The tree. Arrow keys move between classes." }, picture, labels, tip);
  const crumbs = h("nav.vc-row.vc-grow.vc-ci-crumbs", { "aria-label": "Breadcrumb" });
  const amber = h("span.vc-ci-key.vc-muted");
  const key = (kind, text) => h("span.vc-ci-key.vc-muted", h(`i.vc-ci-${kind}`), text);
  const keys = h("span.vc-row.vc-ci-key");
  let tree, tops, scale;
  let focus = 0;
  let selected = 0;

  const alpha = () => page.get("basic").alpha;
  const inView = (id) => id >= focus && id < tree.end[focus];
  const box = (id) => {
    const level = tree.depth[id] - tree.depth[focus];
    return [(tree.start[id] - tree.start[focus]) * scale, tops[level], tree.size[id] * scale, tops[level + 1] - tops[level]];
  };
  const outline = ([x, y, width, height]) => {
    const wide = width > 2.5 ? width - 1 : Math.max(width, 1);
    return `M${x.toFixed(1)} ${y.toFixed(1)}h${wide.toFixed(1)}v${(height > 2.5 ? height - 1 : height).toFixed(1)}h${-wide.toFixed(1)}z`;
  };
  const trace = (name, boxes) => paths[name].setAttribute("d", boxes.map(outline).join(""));

  function draw() {
    if (!area.clientWidth) return;
    let deepest = 0;
    for (let id = focus; id < tree.end[focus]; id++) deepest = Math.max(deepest, tree.depth[id]);
    const { tab, listing } = page.get("controls");
    const leaves = (tab === "verb" && page.get("spread").leaves) || [];
    tops = levelTops(deepest - tree.depth[focus] + 1, area.clientHeight - RUG);
    scale = area.clientWidth / tree.size[focus];
    const basic = new Set(page.get(listing).ids);
    fill(keys, listing === "best" ? key("basic", "best classes") : [key("basic", "basic level"), key("lone", "basic-level singleton")]);
    const boxes = { plain: [], lone: [], basic: [] };
    const taken = new Set();
    const texts = [];
    for (let id = focus; id < tree.end[focus]; id++) {
      const kind = !basic.has(id) ? "plain" : tree.verbCount[id] > 1 ? "basic" : "lone";
      const [x, y, width, height] = box(id);
      if (width < 1 && taken.size === taken.add(`${kind} ${x | 0} ${y | 0}`).size) continue;
      boxes[kind].push([x, y, width, height]);
      if (width > (tree.verbCount[id] > 1 ? 32 : 20) && height >= LABELLED_ROW) {
        const style = `left:${x}px;top:${y}px;width:${width - 1}px;line-height:${height - 1}px`;
        const text = id === focus && id ? tree.label(id, alpha()) : tree.novelty(id, alpha(), width / 5);
        texts.push(h("span", { style }, text));
      }
    }
    for (const kind in boxes) trace(kind, boxes[kind]);
    trace("marked", leaves.filter(inView).map(box).flatMap(([x, y, width, height]) =>
      [[x, y, Math.max(width, 2), height], [x, area.clientHeight - RUG + 1, Math.max(width, 2), RUG]]));
    const way = (tab === "steps" && page.get("explanation")?.path) || [];
    trace("way", way.filter(inView).map(box));
    fill(amber, leaves.length > 0 && [h("i.vc-ci-marked"), "the verb"], way.length > 0 && [h("i.vc-ci-way"), "its way down"]);
    trace("selected", [selected].filter(inView).map(box));
    trace("hover", []);
    fill(labels, texts);
    const above = tree.path(focus);
    refill(crumbs, above.map((id, at) => {
      if (at > 0 && at < above.length - 4) return at === 1 && h("span.vc-muted", "› …");
      const name = tree.novelty(id, alpha());
      const properties = { title: `Class ${id}: ${name}`, "aria-current": id === focus, onclick: () => descend(id) };
      return [at > 0 && h("span.vc-muted", "›"), h("button.vc-quiet.vc-clip", properties, name)];
    }), !focus && h("span.vc-muted.vc-clip", "Click a class to descend"));
  }

  function descend(id) {
    focus = !tree.isLeaf(id) ? id : Math.max(0, tree.parent[id]);
    selected = id;
    tip.hidden = true;
    draw();
    page.show({ selected: id });
  }

  function under(event) {
    const frame = area.getBoundingClientRect();
    const [x, y] = [event.clientX - frame.left, event.clientY - frame.top];
    const instance = tree.start[focus] + x / scale;
    let id = y < tops.at(-1) ? focus : undefined;
    for (let level = 1; id !== undefined && tops[level] <= y; level++) {
      id = tree.children(id).find((child) => instance < tree.start[child] + tree.size[child]);
    }
    return { id, x, y };
  }

  area.onclick = (event) => {
    const { id } = under(event);
    if (id !== undefined) descend(id === focus && id === selected ? Math.max(0, tree.parent[id]) : id);
  };
  area.onmouseleave = () => {
    tip.hidden = true;
    trace("hover", []);
  };
  area.onmousemove = (event) => {
    const { id, x, y } = under(event);
    area.style.cursor = id === undefined ? "" : "pointer";
    if (id === undefined) return area.onmouseleave();
    trace("hover", [box(id)]);
    fill(tip, h("b", tree.label(id, alpha())), h("div", tree.leadingVerbs(id)),
      h(".vc-muted", `class ${id} · ${plural(tree.size[id], "instance")} · ${plural(tree.verbCount[id], "verb")}`));
    tip.hidden = false;
    tip.style.left = `${Math.max(0, Math.min(x + 12, area.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${y + 16}px`;
  };
  area.onkeydown = (event) => {
    const siblings = selected ? tree.children(tree.parent[selected]) : [0];
    const at = siblings.indexOf(selected);
    const next = {
      ArrowUp: tree.parent[selected], ArrowDown: tree.children(selected)[0],
      ArrowLeft: siblings[at - 1], ArrowRight: siblings[at + 1],
    }[event.key];
    if (event.key.startsWith("Arrow")) event.preventDefault();
    if (next >= 0) descend(next);
  };

  page.watch("shape basic best detail spread explanation controls", (shape, _basic, _best, detail) => {
    const rebuilt = tree !== treeOf(shape);
    tree = treeOf(shape);
    if (rebuilt) [focus, selected] = [0, detail.id];
    // A class chosen elsewhere is brought into view, unless it shows well enough already.
    else if (detail.id !== selected && !page.waiting("selected", detail.id)) {
      selected = detail.id;
      const shows = (id) => tree.size[selected] / tree.size[id] > 0.03;
      if (!inView(selected) || !shows(focus)) focus = tree.path(selected).find(shows);
      if (tree.isLeaf(focus)) focus = Math.max(0, tree.parent[focus]);
    }
    draw();
  });
  const observer = new ResizeObserver(draw);
  observer.observe(area);
  page.endings.push(() => observer.disconnect());
  const save = h("span.vc-ci-key.vc-muted", "Save as", ["PDF", "SVG", "PNG"].map((kind) => h("button.vc-quiet",
    { "aria-label": `Save the hierarchy as ${kind}`, onclick: () => page.ask("controls", "figure", focus, `.${kind.toLowerCase()}`) }, kind)));
  return h(".vc-ci-overview",
    h(".vc-row", crumbs, keys, amber, save), area);
}
