// @ts-check
/** What the browser's panels share: how they ask for a setting. */

/** @import { Page } from "../base/page.js" */

/**
 * Give the page `show` and `waiting`. Settings go to the kernel one request at a time, and
 * only the latest.
 * @param {Page} page
 */
export function connectBrowser(page) {
  /** @type {Record<string, any>} */
  let queued = {};
  /** @type {Record<string, any> | null} */
  let sent = null;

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
