// @ts-check
/** Choosing files to upload. */
import { h } from "./dom.js";

/**
 * A hidden input, which a button opens with `click()`. It is emptied, so that the same file can be chosen again.
 * @param {string} label @param {(files: FileList) => Promise<any>} take @param {{multiple?: boolean, accept?: string}} [limits]
 */
export function filePicker(label, take, limits) {
  const input = h("input", { type: "file", hidden: true, "aria-label": label, ...limits, onchange: () => take(input.files).then(() => (input.value = "")) });
  return input;
}
