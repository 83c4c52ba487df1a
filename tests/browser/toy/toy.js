// @ts-check
/** @import { Page } from "../../../verbclust_lab/widgets/base/page.js" */
import { fill, h } from "../../../verbclust_lab/widgets/base/dom.js";

/** @param {Page} page */
export default function drawToy(page) {
  const line = h("input", { "aria-label": "line", onkeydown: () => false, onchange: () => page.ask("toy", "keep", line.value) });
  const text = h("textarea", { "aria-label": "text" });
  const file = h("input", { type: "file", multiple: true, "aria-label": "files", onchange: () => page.upload("toy", "read", file.files) });
  const kept = h("output");
  const redrawn = h("span");
  const show = () => (kept.value = page.get("toy"));
  show();
  page.listen("change:toy", show);
  page.watch("toy", (now) => fill(redrawn, h("button", { onclick: () => page.ask("toy", "keep", `${now}!`) }, "stress")));
  return h(".vc-row", line, kept, redrawn, file, h("span", page.notebook ? "in a notebook" : "with no cells"),
    h("button", { onclick: () => page.sheet("Form", text) }, "form"),
    ["erase", "fetch", "toil"].map((action) => h("button", { onclick: () => page.ask("toy", action) }, action)));
}
