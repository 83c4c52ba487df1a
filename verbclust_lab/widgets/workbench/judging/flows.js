// @ts-check
/** Two results side by side: what differs in their making, their scores, and which verbs went where. */

/** @import { Page } from "../../base/page.js" */
import { fill, h, svg } from "../../base/dom.js";
import { count, empty, fixed, plural, some } from "../../base/format.js";
import { chip } from "../chips.js";
import { refill, roving } from "../../base/focus.js";

/**
 * @typedef {{left: string, right: string, verbs: string[], kind: string, ends: [number, number]}} Band
 * @typedef {[name: string, size: number, top: number]} Class
 */

const MOVES_LISTED = 12;

/** @param {{bands: Band[], nodes: Class[][], unit: number}} now @param {(band: Band) => void} choose */
function diagram({ bands, nodes, unit }, choose) {
  const height = Math.max(...nodes.flat().map(([, size, top]) => top + unit * size)) + 6;
  const paths = ["none", "main", "stray"].flatMap((kind) => bands.filter((band) => band.kind === kind)).map((band) => {
    const [[from, to], thick] = [band.ends, Math.max(unit * band.verbs.length, 1)];
    const d = `M0 ${from}C50 ${from} 50 ${to} 100 ${to}v${thick}C50 ${to + thick} 50 ${from + thick} 0 ${from + thick}Z`;
    const title = svg("title", {}, `${band.left} → ${band.right}: ${plural(band.verbs.length, "verb")}`);
    return Object.assign(svg("path", { d, class: `vc-band-${band.kind}` }, title), { onclick: () => choose(band) });
  });
  const [left, right] = nodes.map((side) => h(".vc-flow-side", side.map(([name, size, top]) =>
    h("div", { "--top": `${top}px`, "--height": `${Math.max(unit * size, 1)}px`, title: `${name}: ${plural(size, "verb")}` }, h("span.vc-clip", { dir: "auto" }, name)))));
  return h(".vc-flow-diagram", left, svg("svg", { viewBox: `0 0 100 ${height}`, height, preserveAspectRatio: "none", role: "img", "aria-label": "Which verbs went where" }, paths), right);
}

/** @param {{chosen: string, differences: Record<string, string[]>, scores: [string, ...(number | null)[]][]}} now */
function figures({ chosen, differences, scores }) {
  /** @param {number | null} value @param {string} name */
  const figure = (value, name) => (value !== null && /^(verbs|classes)/.test(name) ? count(value) : fixed(value, 3));
  return h("table.vc-table", h("thead", h("tr", h("th"), h("th", chosen.split(" ")[0]), h("th", "now"))), h("tbody",
    Object.entries(differences).map(([name, pair]) => h("tr.vc-flow-setting", h("td", name), pair.map((text) => h("td", text)))),
    scores.map(([name, ...pair]) => h("tr", h("td", name), pair.map((value) => h("td", figure(value, name)))))));
}

/** @param {Page} page */
export default function drawFlows(page) {
  const menu = h("select", { "aria-label": "Set beside", onchange: () => page.ask("flows", "choose", menu.value) });
  const downloads = ["PDF", "SVG", "PNG"].map((kind) =>
    h("button.vc-quiet", { "aria-label": `flows as ${kind}`, onclick: () => page.ask("flows", "download", `.${kind.toLowerCase()}`) }, kind));
  const head = h(".vc-row", menu, h("span.vc-grow", "→ now"), downloads);
  const [picture, table, moves] = [h(".vc-scroll"), h("div"), h(".vc-flow-moves")];
  const aside = h(".vc-scroll.vc-flow-aside", table, moves);
  const element = h(".vc-flows", h(".vc-flow-main", head, picture), aside);

  /** @param {Band} band */
  const move = ({ left, right, verbs }) => h("div", h("p.vc-muted", `${left} → ${right}`),
    roving(h(".vc-wrap", some(verbs, 12, (verb) => (page.gold.has(verb) ? chip(page, verb, "") : h("span.vc-chip.vc-muted", verb))))));

  /** @param {Band} [chosen] */
  function list(chosen) {
    /** @type {Band[] | undefined} */
    const strays = page.get("flows")?.bands?.filter((/** @type {Band} */ band) => band.kind === "stray");
    const moved = strays?.reduce((sum, { verbs }) => sum + verbs.length, 0);
    refill(moves, chosen && [h(".vc-heading", "The band you chose"), move(chosen)],
      strays && [h(".vc-heading", `Off the main streams · ${plural(moved ?? 0, "verb")}`), some(strays, MOVES_LISTED, move)]);
    if (chosen) aside.scrollTop = table.offsetHeight;
  }

  page.watch("flows vocabulary", (now) => {
    head.hidden = aside.hidden = !now?.chosen;
    for (const each of downloads) each.hidden = !now?.bands;
    fill(menu, now?.others.map((/** @type {string} */ name) => h("option", name))).value = now?.chosen;
    fill(table, now?.chosen && figures(now));
    fill(picture, now?.bands ? diagram(now, list) : empty(!now ? "The flows follow when the draws are complete, or on Pause."
      : now.chosen ? "The two have no verb in common." : "Change the evidence, recipe, frames or corpus, and the result from before is set beside the new one."));
    list();
  });
  return element;
}
