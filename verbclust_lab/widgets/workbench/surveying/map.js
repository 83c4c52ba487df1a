// @ts-check
/** The map of all verbs. It follows the cards, the search box and the inspector. */

/** @import { Page } from "../../base/page.js" */
/** @import { Point } from "./camera.js" */
/** @import { Box, Dot, Region, Scene } from "./scene.js" */
import { fill, h } from "../../base/dom.js";
import { empty, featureLabel, percent, plural } from "../../base/format.js";
import { pick, sought } from "../chips.js";
import { Camera } from "./camera.js";
import { nearest, painter } from "./scene.js";
import { encloses, selection } from "./selection.js";

const UNSURE = 0.5;
const GLIDE_MS = 700;
// In pixels: how far a press travels before it is a drag, and how near a point must be to be meant.
const DRAG_START = 4;
const REACH = 12;
const HINT = "Scroll to zoom, drag to pan, Shift-drag to lasso. Hollow points are unsure.";
const KEYS = "Arrows go from verb to verb, + and − zoom, 0 shows all. Space selects a verb, C its cluster. Enter inspects.";
/** @type {Record<string, Point>} */
const ARROWS = { ArrowLeft: { x: -1, y: 0 }, ArrowRight: { x: 1, y: 0 }, ArrowUp: { x: 0, y: -1 }, ArrowDown: { x: 0, y: 1 } };

class VerbMap {
  camera = new Camera();
  /** @type {Map<string, Dot>} */
  dots = new Map();
  /** The labels last painted. @type {Box[]} */
  written = [];
  /** The verb under the pointer, or where the arrow keys have led. @type {Dot | undefined} */
  cursor;
  /** @type {{dot: Dot, from: Point, to: Point}[]} */
  gliding = [];
  glideBegan = 0;
  frame = 0;
  /** @type {any} */
  shown;

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.canvas = h("canvas", { tabIndex: 0, role: "application", "aria-label": `Map of the verbs. ${KEYS}` });
    this.paint = painter(this.canvas, this.camera);
    this.selection = selection(page, this.canvas, () => this.redraw());
    this.readout = h(".vc-map-readout.vc-clip", { "aria-live": "polite" });
    /** @type {Scene} */
    this.scene = { dots: [], regions: [], colour: "cluster", found: null, selected: this.selection.verbs, ringed: [], lasso: [] };
  }

  /** Take new places. The verbs that were there already glide to theirs. @param {any} now */
  place(now) {
    const [earlier, settled] = [this.dots, this.shown?.finished];
    const verbs = /** @type {string[]} */ (now?.verbs ?? []);
    const most = Math.max(0.01, ...(now?.shares ?? []));
    this.shown = now;
    this.dots = new Map(verbs.map((verb, at) => [verb, { verb, x: now.x[at], y: now.y[at], sure: now.sure[at], unsure: false, share: now.shares?.[at] / most || 0 }]));
    this.scene.dots = [...this.dots.values()].sort((a, b) => b.sure - a.sure);
    this.cursor = this.dots.get(this.cursor?.verb ?? "");
    const same = verbs.length === earlier.size && verbs.every((verb) => earlier.has(verb));
    if (!same || (!this.camera.moved && !(settled && this.scene.dots.every((dot) => this.camera.sees(dot))))) this.showAll();
    const animated = same && !matchMedia("(prefers-reduced-motion)").matches;
    this.gliding = animated ? this.scene.dots.map((dot) => ({ dot, from: earlier.get(dot.verb) ?? dot, to: { ...dot } })).filter(({ from, to }) => from.x !== to.x || from.y !== to.y) : [];
    this.glideBegan = performance.now();
    if (now) this.selection.set([...this.selection.verbs].filter((verb) => this.dots.has(verb)));
    this.group();
  }

  /** Give the verbs the regions that the cards now have. */
  group() {
    const { page, scene } = this;
    if (!this.canvas.checkVisibility()) return;
    for (const dot of scene.dots) Object.assign(dot, { region: undefined, unsure: true, hue: page.tints.get(page.gold.get(dot.verb))?.["--hue"] });
    scene.regions = (page.get("cards")?.cards ?? []).map((/** @type {any} */ card) => {
      /** @type {Region} */
      const region = { number: card.number, label: card.label, named: Boolean(card.name), dots: [] };
      for (const [at, verb] of card.verbs.entries()) {
        const dot = this.dots.get(verb);
        if (dot) region.dots.push(Object.assign(dot, { region, unsure: (card.sure?.[at] ?? dot.sure) < UNSURE }));
      }
      return region;
    }).sort((/** @type {Region} */ a, /** @type {Region} */ b) => +b.named - +a.named || b.dots.length - a.dots.length);
    const finds = sought(page);
    scene.found = finds && new Set(scene.dots.filter(({ verb, region }) => finds(verb, region?.named ? region.label : "", region?.number)).map(({ verb }) => verb));
    this.point(this.cursor);
  }

  showAll() {
    if (this.dots.size && this.camera.width) this.camera.frameAll(this.scene.dots);
    this.redraw();
  }

  /** @param {number} factor @param {Point} [fixed] */
  zoom(factor, fixed = this.cursor && this.camera.toScreen(this.cursor)) {
    this.camera.zoom(factor, fixed);
    this.redraw();
  }

  /** Put the cursor on a verb, or on none, and say what is there. @param {Dot | undefined} dot */
  point(dot) {
    const { page, shown, readout, scene } = this;
    this.cursor = dot;
    const gold = dot && page.gold.get(dot.verb);
    const share = dot && shown.frame && `${featureLabel(shown.frame)} ${percent(shown.shares[shown.verbs.indexOf(dot.verb)])}`;
    const facts = dot && [dot.region ? `#${dot.region.number} ${dot.region.label}` : "not covered", `${percent(dot.sure)} sure`, gold && `class ${gold}`, share];
    if (facts) fill(readout, h("b", dot.verb), ` · ${facts.filter(Boolean).join(" · ")}`);
    else fill(readout, scene.found ? `${plural(scene.found.size, "verb")} found. Enter in the search box selects them.` : this.canvas.matches(":focus-visible") ? KEYS : page.get("cards")?.no_classes ?? HINT);
    this.redraw();
  }

  redraw() {
    this.frame ||= requestAnimationFrame(() => {
      const { page } = this;
      this.frame = 0;
      const along = Math.min((performance.now() - this.glideBegan) / GLIDE_MS, 1);
      const left = 1 - along * along * (3 - 2 * along);
      for (const { dot, from, to } of this.gliding) Object.assign(dot, { x: to.x + (from.x - to.x) * left, y: to.y + (from.y - to.y) * left });
      if (along === 1) this.gliding = [];
      if (this.gliding.length) this.redraw();
      const ringed = [this.cursor?.verb, ...page.picked, page.get("tab") === "inspector" && page.get("inspector")?.verb];
      this.scene.ringed = ringed.map((verb) => this.dots.get(verb)).filter((dot) => dot !== undefined);
      if (this.canvas.checkVisibility()) this.written = this.paint(this.scene);
    });
  }
}

/** @param {VerbMap} map @param {() => boolean} lassoing */
function byPointer(map, lassoing) {
  const { canvas, camera, scene } = map;
  /** @param {MouseEvent} event @returns {Point} */
  const at = ({ offsetX, offsetY }) => ({ x: offsetX, y: offsetY });
  /** @param {Point} a @param {Point} b */
  const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
  /** @param {Point} pixel */
  function dotAt(pixel) {
    const spots = scene.dots.map((dot) => ({ ...camera.toScreen(dot), dot }));
    const spot = spots.length ? nearest(spots, pixel) : undefined;
    return spot && apart(spot, pixel) < REACH ? spot.dot : undefined;
  }
  /** @param {Point} pixel */
  const labelAt = ({ x, y }) => map.written.find(({ left, top, width, height }) => x > left && x < left + width && y > top && y < top + height)?.region;
  /** @type {{last: Point, dragged: boolean, lasso: boolean} | undefined} */
  let press;

  canvas.onpointerdown = (/** @type {PointerEvent} */ event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    press = { last: at(event), dragged: false, lasso: event.shiftKey || lassoing() };
  };
  // Shift and a click would otherwise select the notebook's cells.
  canvas.onmousedown = (/** @type {MouseEvent} */ event) => (event.stopPropagation(), event.preventDefault(), canvas.focus({ preventScroll: true }));
  canvas.onpointermove = (/** @type {PointerEvent} */ event) => {
    const here = at(event);
    if (!press) return map.point(labelAt(here) ? undefined : dotAt(here));
    if (!(press.dragged ||= apart(here, press.last) > DRAG_START)) return;
    if (press.lasso) scene.lasso.push(press.last, here);
    else camera.pan(here.x - press.last.x, here.y - press.last.y);
    press.last = here;
    map.redraw();
  };
  canvas.onpointerup = (/** @type {PointerEvent} */ event) => {
    const [region, dot] = [labelAt(at(event)), dotAt(at(event))];
    const kept = [...map.selection.verbs].filter(() => event.ctrlKey || event.metaKey);
    if (scene.lasso.length) map.selection.set([...kept, ...scene.dots.filter((each) => encloses(scene.lasso, camera.toScreen(each))).map(({ verb }) => verb)]);
    else if (!press || press.dragged) map.redraw();
    else if (region) map.selection.toggle(region.dots.map(({ verb }) => verb));
    else if (dot && press.lasso) map.selection.toggle([dot.verb]);
    else if (dot) pick(map.page, dot.verb);
  };
  canvas.onlostpointercapture = () => ((press = undefined), (scene.lasso = []), map.redraw());
  canvas.onpointerleave = () => map.point(undefined);
  canvas.addEventListener("wheel", (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    map.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), at(event));
  }, { passive: false });
}

/** @param {VerbMap} map */
function byKeyboard(map) {
  const { canvas, camera, scene } = map;
  /** Go to the nearest verb within half a right angle of this direction. @param {Point} way */
  function step(way) {
    const from = map.cursor ?? scene.dots.find(({ verb }) => scene.found?.has(verb)) ?? camera;
    const ahead = scene.dots.filter(({ x, y }) => !map.cursor || (x - from.x) * way.x + (y - from.y) * way.y > Math.abs((x - from.x) * way.y - (y - from.y) * way.x));
    if (!ahead.length) return;
    const dot = nearest(ahead, from);
    camera.reveal(dot);
    map.point(dot);
  }
  /** @type {Record<string, (dot?: Dot) => any>} */
  const actions = {
    "+": () => map.zoom(1.5), "=": () => map.zoom(1.5), "-": () => map.zoom(1 / 1.5), 0: () => map.showAll(),
    " ": (dot) => dot && map.selection.toggle([dot.verb]),
    c: (dot) => dot && map.selection.toggle((dot.region?.dots ?? [dot]).map(({ verb }) => verb)),
    enter: (dot) => dot && pick(map.page, dot.verb),
    escape: () => ((scene.lasso = []), map.selection.set([])),
  };
  canvas.onkeydown = (/** @type {KeyboardEvent} */ event) => {
    const action = event.key in ARROWS ? () => step(ARROWS[event.key]) : actions[event.key.toLowerCase()];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action(map.cursor);
  };
  canvas.onfocus = canvas.onblur = () => map.point(map.cursor);
}

/** The menu of what colours the points, and the key to a frame's shares. @param {VerbMap} map */
function colouring(map) {
  const { page } = map;
  const menu = h("select", { "aria-label": "Colour by", onchange: () => (page.ask("map", "shade", menu.selectedIndex > 1 ? menu.value : ""), apply()) });
  const key = h(".vc-row.vc-map-key.vc-muted");
  let listed = "";
  function apply() {
    const now = page.get("map");
    map.scene.colour = menu.selectedIndex === 1 ? "gold" : menu.selectedIndex > 1 && now?.shares ? "share" : "cluster";
    fill(key, map.scene.colour === "share" && ["0", h(".vc-map-ramp"), percent(Math.max(...now.shares))]);
    map.redraw();
  }
  page.watch("map vocabulary", (now, words) => {
    const gold = Boolean(words?.gold.some(Boolean));
    if (now && listed !== (listed = JSON.stringify([gold, now.frames]))) {
      const byGold = gold && menu.selectedIndex === 1;
      fill(menu, h("option", "by cluster"), h("option", { hidden: !gold, disabled: !gold }, "by gold class"),
        h("optgroup", { label: "by a frame’s share" }, now.frames.map((/** @type {string} */ value) => h("option", { value }, featureLabel(value)))));
      menu.selectedIndex = byGold ? 1 : now.frame ? 2 + now.frames.indexOf(now.frame) : 0;
    }
    apply();
  });
  return [key, menu];
}

/** @param {Page} page */
export default function drawMap(page) {
  const map = new VerbMap(page);
  const { canvas, camera, scene } = map;
  const lasso = h("button", { "aria-pressed": "false", title: "Draw round verbs. Ctrl adds to the selection.", onclick: () => (lasso.ariaPressed = lasso.ariaPressed !== "true") }, "Lasso");
  /** @param {string} text @param {string} label @param {() => void} onclick */
  const control = (text, label, onclick) => h("button", { "aria-label": label, title: label, onclick }, text);
  const waiting = empty("The map appears with the first clusters.");
  const element = h(".vc-map", canvas, waiting, map.selection.bar,
    h(".vc-row.vc-map-foot", map.readout, lasso,
      h(".vc-segments", control("+", "Zoom in", () => map.zoom(1.6)), control("−", "Zoom out", () => map.zoom(1 / 1.6)), control("All", "Show all verbs", () => map.showAll()))));
  // Tests and benchmarks read what was painted from here.
  canvas.map = map;
  byPointer(map, () => lasso.ariaPressed === "true");
  byKeyboard(map);

  page.watch("map", (now) => ((waiting.hidden = Boolean(now)), map.place(now)));
  page.watch("cards vocabulary", () => map.group());
  page.watch("inspector tab", (now, tab) => {
    const dot = tab === "inspector" && map.dots.get(now?.verb);
    if (dot && camera.width && camera.moved) camera.reveal(dot);
    map.redraw();
  });
  page.on("picked", () => map.redraw());
  function seek() {
    map.cursor = undefined;
    map.group();
    const found = scene.dots.filter(({ verb }) => scene.found?.has(verb));
    if (found.length && camera.width) camera.frame(found);
    else map.showAll();
  }
  page.on("search", seek);
  page.on("searched", () => canvas.checkVisibility() && scene.found && map.selection.set([...map.selection.verbs, ...scene.found]));

  const resized = new ResizeObserver(() => {
    const wasHidden = !camera.width;
    [camera.width, camera.height] = [canvas.clientWidth, canvas.clientHeight];
    if (!camera.moved) map.showAll();
    if (wasHidden && sought(page)) seek();
    else map.group();
  });
  const rethemed = new MutationObserver(() => map.redraw());
  resized.observe(canvas);
  rethemed.observe(document.body, { attributeFilter: ["data-jp-theme-name"] });
  page.endings.push(() => (resized.disconnect(), rethemed.disconnect()));
  return { element, tools: colouring(map) };
}
