// @ts-check
/** What the browser's panels share: how they ask for a setting, and how they redraw. */

/** @import { Page } from "../base/page.js" */

/**
 * Give the page `draw`, `show` and `waiting`. Settings go to the kernel one request at a time, and
 * only the latest.
 * @param {Page} page
 */
export function connectBrowser(page) {
  /** @type {Set<() => void>} */
  const due = new Set();
  /** @type {Record<string, any>} */
  let queued = {};
  /** @type {Record<string, any> | null} */
  let sent = null;

  /**
   * As `watch`, but once for all the traits of one update, which arrive one by one.
   * @param {string} traits @param {(...values: any[]) => any} draw
   */
  page.draw = (traits, draw) => {
    const names = traits.split(" ");
    const redraw = () => draw(...names.map(page.get));
    const flush = () => due.forEach((each) => due.delete(each) && each());
    for (const name of names) page.listen(`change:${name}`, () => due.add(redraw) && queueMicrotask(flush));
    redraw();
  };

  const send = async () => {
    while (Object.keys(queued).length) {
      [sent, queued] = [queued, {}];
      await page.ask("controls", "show", sent);
      sent = null;
    }
  };
  let sending = send();

  /** Resolves once every setting so far is in force. @param {Record<string, any>} [settings] */
  page.show = (settings) => {
    Object.assign(queued, settings);
    return sent ? sending : (sending = send());
  };

  /**
   * Whether the user has asked for a value of this setting, other than `shown`, that is still to come.
   * @param {string} name @param {any} [shown]
   */
  page.waiting = (name, shown) => ![undefined, shown].includes({ ...sent, ...queued }[name]);
}
