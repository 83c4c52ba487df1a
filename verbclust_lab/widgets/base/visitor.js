// @ts-check
/** What a browser remembers from one page to the next. */

/** A browser may refuse to read or write its storage. @param {() => any} use */
export function ifStored(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/** Under Voila, this secret tells one visitor's work from another's. @returns {string} */
export function visitorSecret() {
  const fresh = crypto.getRandomValues(new Uint32Array(5)).join("-");
  return ifStored(() => (localStorage["verbclust-lab visitor"] ??= fresh)) ?? fresh;
}
