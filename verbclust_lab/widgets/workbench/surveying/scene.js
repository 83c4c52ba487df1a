// @ts-check
/** Paints the map: regions, then points, then as many labels as fit without touching. */

/** @import { Camera, Point } from "./camera.js" */
import { extent } from "./camera.js";

/**
 * @typedef {{number: number, label: string, named: boolean, dots: Dot[]}} Region
 * @typedef {Point & {verb: string, sure: number, unsure: boolean, share?: number, hue?: number, region?: Region}} Dot
 * @typedef {{left: number, top: number, width: number, height: number, text?: string, region?: Region}} Box
 * @typedef {object} Scene
 * @property {Dot[]} dots The surest first.
 * @property {Region[]} regions The first have first call on room for a label.
 * @property {"cluster" | "gold" | "share"} colour
 * @property {Set<string> | null} found The verbs that the search finds, if there is one.
 * @property {Set<string>} selected
 * @property {Dot[]} ringed
 * @property {Point[]} lasso In pixels.
 */

// The scale from which there is room to name single verbs.
const VERBS_FROM = 19;
// The scale from which a cluster's label fits beside it, and need not cover it.
const BESIDE_FROM = 8;
const LINE = 13;
const TURN = 2 * Math.PI;

/** The colours of the present theme. @param {HTMLElement} element */
function palette(element) {
  const { color, backgroundColor, fontFamily } = getComputedStyle(element);
  const dark = document.body.dataset.jpThemeLight === "false";
  /** A colour so many hundredths of the way from the paper to the ink. @param {number} depth @param {number} chroma */
  const tone = (depth, chroma, hue = 255) => `oklch(${dark ? 0.25 + 0.0078 * depth : 1 - 0.0085 * depth} ${chroma} ${hue})`;
  return { ink: color, paper: backgroundColor, font: fontFamily, accent: tone(58, 0.18), tone };
}

/** @param {Region} region */
const hueOf = (region) => (250 + region.number * 137.508) % 360;

/** The boxes that are taken, filed by the lines that they cross. */
class Room {
  /** @type {Box[][]} */
  #lines = [];

  /** @param {Box} box @param {boolean} [overPoints] Whether only a text is in the way. */
  free = (box, overPoints) => this.#crossed(box).every((line) => line.every((other) => (overPoints && !other.text)
    || other.left >= box.left + box.width || box.left >= other.left + other.width || other.top >= box.top + box.height || box.top >= other.top + other.height));

  /** @param {Box} box */
  take = (box) => this.#crossed(box).forEach((line) => line.push(box));

  /** @param {Box} box */
  #crossed({ top, height }) {
    const first = Math.max(Math.floor(top / LINE), 0);
    return Array.from({ length: Math.floor((top + height) / LINE) - first + 1 }, (_, at) => (this.#lines[first + at] ??= []));
  }
}

/** "stare, gaze: PP(at)", then "stare, gaze", then "stare". A name is never cut. @param {Region} region */
function shortenings({ label, named }) {
  const cuts = named ? [] : [...label.replace(/: .*/s, ":").matchAll(/, |:$/g)].map(({ index }) => label.slice(0, index));
  return [label, ...cuts.reverse()];
}

/** @param {HTMLCanvasElement} canvas @param {Camera} camera */
export function painter(canvas, camera) {
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @type {Map<string, number>} */
  const widths = new Map();
  /** @type {ReturnType<typeof palette>} */
  let look;

  /** @param {string} text */
  function widthOf(text) {
    const key = `${pen.font} ${text}`;
    return widths.get(key) ?? /** @type {number} */ (widths.set(key, pen.measureText(text).width).get(key));
  }

  /** Each circle is drawn alone, which without a GPU is far quicker than one path of many. @param {Point} place @param {number} radius */
  function circle(place, radius) {
    const { x, y } = camera.toScreen(place);
    pen.beginPath();
    pen.arc(x, y, radius, 0, TURN);
  }

  /** @param {Scene} scene @param {Set<Dot>} seen */
  function regions({ regions, colour }, seen) {
    for (const region of regions) {
      pen.fillStyle = colour === "cluster" ? look.tone(11, 0.045, hueOf(region)) : look.tone(7, 0);
      for (const dot of region.dots) if (seen.has(dot)) (circle(dot, Math.min(0.8 * camera.scale + 1, 0.45 * camera.scale + 9)), pen.fill());
    }
  }

  /** @param {Scene} scene @param {Set<Dot>} seen @param {number} radius */
  function points({ colour, found, selected }, seen, radius) {
    /** @param {Dot} dot */
    function tint({ region, hue, share = 0 }) {
      if (colour === "share") return look.tone(Math.round(16 + 62 * share), +(0.01 + 0.17 * Math.sqrt(share)).toFixed(2), 30);
      const own = colour === "gold" ? hue : region && hueOf(region);
      return own === undefined ? look.tone(colour === "gold" ? 25 : 45, 0) : look.tone(colour === "gold" ? 45 : 52, colour === "gold" ? 0.19 : 0.12, own);
    }
    pen.lineWidth = Math.max(radius / 3, 0.6);
    for (const [shade, dots] of Map.groupBy(seen, (dot) => (selected.has(dot.verb) ? look.ink : tint(dot)))) {
      pen.fillStyle = pen.strokeStyle = shade;
      for (const dot of dots) {
        pen.globalAlpha = !found || found.has(dot.verb) ? 1 : 0.25;
        circle(dot, (dot.unsure ? 0.85 : 0.7 + 0.3 * dot.sure) * radius * (selected.has(dot.verb) ? 1.25 : 1));
        if (dot.unsure) pen.stroke();
        else pen.fill();
      }
    }
    pen.globalAlpha = 1;
  }

  /** @param {Scene} scene @param {Set<Dot>} seen @param {number} radius */
  function labels({ regions, found, ringed }, seen, radius) {
    const [room, close] = [new Room(), camera.scale >= VERBS_FROM];
    /** @type {Box[]} */
    const written = [];
    /** @param {string} text @param {Point[]} middles Tried in turn. @param {{over?: boolean, region?: Region}} options `over` lets it cover points. */
    function write(text, middles, { over, region }) {
      const width = widthOf(text) + 4;
      const box = middles.map(({ x, y }) => ({ left: x - width / 2, top: y - LINE / 2, width, height: LINE, text, region }))
        .find((box) => box.left >= 0 && box.top >= 0 && box.left + width <= camera.width && box.top + LINE <= camera.height && room.free(box, over));
      if (!box) return false;
      room.take(box);
      written.push(box);
      if (over) pen.strokeText(text, box.left + width / 2, box.top + LINE / 2);
      pen.fillText(text, box.left + width / 2, box.top + LINE / 2);
      return true;
    }
    /** @param {Dot} dot @param {boolean} over */
    function name(dot, over) {
      const [{ x, y }, gap] = [camera.toScreen(dot), radius + (over ? 4 : 0.5)];
      const [across, down] = [widthOf(dot.verb) / 2 + 2 + gap, LINE / 2 + gap];
      write(dot.verb, [{ x: x + across, y }, { x: x - across, y }, { x, y: y + down }, { x, y: y - down }], { over });
    }
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineJoin: "round", lineWidth: 3, strokeStyle: look.paper, fillStyle: look.ink, font: `600 11px ${look.font}` });
    const marked = new Set([...ringed, ...[...seen].filter(({ verb }) => found?.has(verb)).slice(0, 60)]);
    for (const dot of camera.scale >= BESIDE_FROM ? seen : []) {
      const { x, y } = camera.toScreen(dot);
      room.take({ left: x - radius, top: y - radius, width: 2 * radius, height: 2 * radius });
    }
    for (const dot of marked) name(dot, true);
    for (const region of regions) {
      const own = region.dots.filter((dot) => seen.has(dot)).map(camera.toScreen);
      if (!own.length || (region.dots.length < 2 && !region.named) || (found && !region.dots.some(({ verb }) => found.has(verb)))) continue;
      // A cluster may lie in several discs, with nothing at its mean.
      const [across, down] = [extent(own.map(({ x }) => x)), extent(own.map(({ y }) => y))];
      const middle = nearest(own, { x: across.middle, y: down.middle });
      const piece = own.filter(({ x, y }) => Math.hypot(x - middle.x, y - middle.y) < camera.scale * Math.sqrt(region.dots.length));
      const [wide, high] = [extent(piece.map(({ x }) => x)), extent(piece.map(({ y }) => y))];
      Object.assign(pen, { font: `${region.named ? 700 : close ? 600 : 500} 11px ${look.font}`, fillStyle: look.tone(85, 0.07, hueOf(region)) });
      const texts = shortenings(region).filter((text, at, all) => at === all.length - 1 || widthOf(text) < wide.span + 5 * camera.scale);
      /** @param {string} text */
      const beside = (text) => write(text, [
        ...[-1, 1].map((side) => ({ x: wide.middle, y: high.middle + side * (high.span / 2 + radius + 8) })),
        ...[1, -1].map((side) => ({ x: wide.middle + side * ((wide.span + widthOf(text)) / 2 + radius + 4), y: high.middle })),
      ], { region });
      if (camera.scale < BESIDE_FROM || !texts.some(beside)) texts.some((text) => write(text, [middle], { over: true, region }));
    }
    Object.assign(pen, { font: `11px ${look.font}`, fillStyle: look.tone(found ? 45 : 80, 0) });
    for (const dot of close ? seen : []) if (!marked.has(dot)) name(dot, false);
    return written;
  }

  /** Returns the labels that it wrote. @param {Scene} scene */
  return function paint(scene) {
    const [width, height] = [camera.width, camera.height].map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    look = palette(canvas);
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.clearRect(0, 0, camera.width, camera.height);
    const seen = new Set(scene.dots.filter((dot) => camera.sees(dot, -camera.scale)));
    const radius = Math.min(Math.max(0.27 * camera.scale, 1.1), 4.5);
    regions(scene, seen);
    points(scene, seen, radius);
    Object.assign(pen, { strokeStyle: look.accent, lineWidth: 1.5 });
    for (const dot of scene.ringed) (circle(dot, radius + 3), pen.stroke());
    pen.beginPath();
    for (const { x, y } of scene.lasso) pen.lineTo(x, y);
    pen.closePath();
    pen.stroke();
    return labels(scene, seen, radius);
  };
}

/** @template {Point} T @param {T[]} points @param {Point} to */
export function nearest(points, to) {
  /** @param {Point} point */
  const distance = ({ x, y }) => (x - to.x) ** 2 + (y - to.y) ** 2;
  return points.reduce((best, point) => (distance(point) < distance(best) ? point : best));
}
