import { h } from "../base/dom.js";
import { fixed, percent } from "../base/format.js";

/** A number over a bar of its size. */
export const gauge = (share, text = fixed(share), tone = "") =>
  h(`span.vc-ci-gauge${tone}`, { "--share": share ?? 0 }, text);

const LABEL_PAIRS = 6;
const unpacked = new WeakMap();

/** The tree that the kernel sent. Class numbers run depth first: those below id are id + 1 to end[id]. */
export function treeOf(shape) {
  if (unpacked.has(shape)) return unpacked.get(shape);
  const tree = { verbs: shape.verbs };
  for (const [name, view] of Object.entries(shape.arrays)) {
    tree[name] = new Int32Array(view.buffer.slice(view.byteOffset, view.byteOffset + view.byteLength));
  }
  const typical = (id, alpha) => {
    const found = [];
    for (let at = tree.pairStart[id]; at < tree.pairStart[id + 1]; at++) {
      if (tree.pairCount[at] / tree.size[id] > alpha) found.push(shape.pairs[tree.pair[at]]);
    }
    return found;
  };
  tree.omega = (id) => tree.verbCount[id] / tree.size[id];
  tree.label = (id, alpha) => {
    const all = typical(id, alpha).length;
    if (all <= LABEL_PAIRS) return typical(id, alpha).join(" · ") || "no typical role";
    const places = Array.from({ length: tree.pairStart[id + 1] - tree.pairStart[id] }, (_, at) => tree.pairStart[id] + at);
    const commonest = places.sort((a, b) => tree.pairCount[b] - tree.pairCount[a]).slice(0, LABEL_PAIRS)
      .sort((a, b) => a - b).map((at) => shape.pairs[tree.pair[at]]);
    return `${commonest.join(" · ")} · and ${all - LABEL_PAIRS} more`;
  };
  tree.isLeaf = (id) => tree.end[id] === id + 1;
  /** The commonest pair that is not typical, which tells apart classes with one label. */
  tree.often = (id, alpha) => {
    let [best, share] = ["", 0.15];
    for (let at = tree.pairStart[id]; at < tree.pairStart[id + 1]; at++) {
      const own = tree.pairCount[at] / tree.size[id];
      if (own > share && own <= alpha) [best, share] = [shape.pairs[tree.pair[at]], own];
    }
    return best && `${percent(share)} ${best}`;
  };
  tree.leadingVerbs = (id) => {
    const [from, shown] = [id * shape.leadingWidth, Math.min(shape.leadingWidth, tree.verbCount[id])];
    const names = Array.from(tree.leading.subarray(from, from + shown), (code) => shape.verbs[code]);
    return names.join(", ") + (shown < tree.verbCount[id] ? ", …" : "");
  };
  /** What a class adds to its parent: new typical pairs, or failing that its verbs. Short of room, roles go. */
  tree.novelty = (id, alpha, letters = Infinity) => {
    if (id === 0) return "all uses";
    const known = typical(tree.parent[id], alpha);
    const added = typical(id, alpha).filter((pair) => !known.includes(pair));
    if ((tree.verbCount[id] === 1 && tree.verbCount[tree.parent[id]] > 1) || !added.length) return tree.leadingVerbs(id);
    const whole = added.slice(0, LABEL_PAIRS).join(" · ");
    return whole.length <= letters ? whole : added.slice(0, LABEL_PAIRS).map((pair) => pair.split(": ").at(-1)).join(" · ");
  };
  tree.path = (id) => {
    const path = [];
    for (; id >= 0; id = tree.parent[id]) path.push(id);
    return path.reverse();
  };
  tree.children = (id) => {
    const children = [];
    for (let child = id + 1; child < tree.end[id]; child = tree.end[child]) children.push(child);
    return children;
  };
  unpacked.set(shape, tree);
  return tree;
}
