// @ts-check
/** The choices of what a frame shows, with a preview of what they give. */

/** @import { Page } from "../base/page.js" */
import { fill, h } from "../base/dom.js";
import { count, plural } from "../base/format.js";

/** @typedef {{verbs: number, frames: number, once: number, commonest: [string, number][]}} FrameSummary */

const FRAMING_MENUS = {
  particles: [["lemma", "Part of the verb: give up, aufhören"], ["frame", "Part of the frame: give, PRT(up)"]],
  obliques: [["all", "All"], ["most", "All but plain adjuncts, such as times"], ["arguments", "Arguments only"], ["none", "None"]],
};

/** @param {Page} page */
async function openFraming(page) {
  const now = await page.ask("framing", "current");
  if (!now) return;
  const summary = h(".vc-framing-summary", { role: "status" });
  /** @param {FrameSummary} found */
  const show = (found) => fill(summary,
    h("p", `${plural(found.verbs, "verb")} and ${plural(found.frames, "frame")}, of which ${count(found.once)} seen once. The commonest:`),
    h(".vc-wrap", found.commonest.map(([frame, uses]) => h("span.vc-chip", h("bdi", frame), h("small", count(uses))))));
  let turn = 0;
  const preview = async () => {
    const mine = ++turn;
    const found = await page.ask("framing", "preview", choices());
    if (found && mine === turn) show(found);
  };
  /** @param {"particles" | "obliques"} name */
  const menu = (name) => h("select", { onchange: preview },
    [["", "As suits the language"], ...FRAMING_MENUS[name]].map(([value, text]) =>
      h("option", { value, selected: value === (now.choices[name] ?? "") }, text)));
  const [particles, obliques] = [menu("particles"), menu("obliques")];
  const cased = h("input", { type: "checkbox", checked: now.choices.case, onchange: preview });
  const apply = async () => (await page.ask("framing", "apply", choices())) && close();
  const pool = h("input", { value: now.choices.pool ?? "", placeholder: "As suits the corpus", inputMode: "numeric", oninput: preview, onenter: apply });
  const choices = () => ({ particles: particles.value, obliques: obliques.value, case: cased.checked, pool: pool.value });
  const fields = { particles: ["Particles", particles], obliques: ["Obliques", obliques], case: ["Show case", cased], pool: ["Pool frames rarer than", pool] };
  show(now);
  const close = page.sheet("What a frame shows",
    h(".vc-framing", now.offered.map((/** @type {keyof typeof fields} */ name) => h("label", fields[name]))),
    summary,
    h(".vc-row", h("span.vc-grow.vc-muted", "The corpus is not parsed again."), h("button.vc-primary", { onclick: apply }, "Use these frames")));
}

/** @param {Page} page */
export default function drawFraming(page) {
  const button = h("button", { title: "Choose what a frame shows", onclick: () => openFraming(page) }, "Frames…");
  page.watch("has_lines", (any) => (button.hidden = !any));
  return button;
}
