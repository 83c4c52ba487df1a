// @ts-check
/** Which part of the map is in view. */

/** @typedef {{x: number, y: number}} Point */

// Pixels to a unit of the map, in which neighbouring verbs are about 1 apart.
const CLOSEST = 130;
const CLOSEST_FIT = 46;
const MARGIN = 14;

export class Camera {
  x = 0;
  y = 0;
  scale = 1;
  width = 0;
  height = 0;
  /** The scale at which everything is in view. */
  whole = 1;
  /** Whether the user has left the whole view. */
  moved = false;

  /** @param {Point} place @returns {Point} */
  toScreen = ({ x, y }) => ({ x: (x - this.x) * this.scale + this.width / 2, y: (y - this.y) * this.scale + this.height / 2 });

  /** @param {Point} place */
  sees(place, margin = 0) {
    const { x, y } = this.toScreen(place);
    return x >= margin && y >= margin && x <= this.width - margin && y <= this.height - margin;
  }

  /** Show these places as large as they fit. @param {Point[]} places */
  frame(places) {
    const [across, down] = [extent(places.map(({ x }) => x)), extent(places.map(({ y }) => y))];
    [this.x, this.y] = [across.middle, down.middle];
    this.scale = Math.max(Math.min((this.width - 2 * MARGIN) / (across.span + 3), (this.height - 2 * MARGIN) / (down.span + 2), CLOSEST_FIT), 0.1);
    this.moved = true;
  }

  /** @param {Point[]} all */
  frameAll(all) {
    this.frame(all);
    [this.whole, this.moved] = [this.scale, false];
  }

  /** @param {number} right @param {number} down In pixels. */
  pan(right, down) {
    [this.x, this.y, this.moved] = [this.x - right / this.scale, this.y - down / this.scale, true];
  }

  /** @param {number} factor @param {Point} fixed The pixel that stays where it is. */
  zoom(factor, fixed = { x: this.width / 2, y: this.height / 2 }) {
    const [right, down] = [fixed.x - this.width / 2, fixed.y - this.height / 2];
    this.pan(-right, -down);
    this.scale = Math.max(Math.min(this.scale * factor, CLOSEST), Math.min(this.whole / 2, this.scale));
    this.pan(right, down);
  }

  /** Bring a place into view, if it is not. @param {Point} place */
  reveal(place) {
    if (!this.sees(place, MARGIN)) [this.x, this.y, this.moved] = [place.x, place.y, true];
  }
}

/** @param {number[]} values */
export function extent(values) {
  const [low, high] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  return { middle: (low + high) / 2, span: high - low };
}
