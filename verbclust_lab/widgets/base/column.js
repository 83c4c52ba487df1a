// @ts-check
/** A page that only shows its parts, one under another. */

/** @import { Page } from "./page.js" */
import { fill, h } from "./dom.js";

/** @param {Page} page */
export default function drawColumn(page) {
  fill(page.root, page.messages(), h(".vc-column", page.get("_setting").parts.map(page.part)));
}
