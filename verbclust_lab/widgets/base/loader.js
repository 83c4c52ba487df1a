// @ts-check
/** The browser's half of scripts.py. */

/**
 * Import modules that came as text, and return the default export of the last.
 * @param {(string | number)[][]} modules A number stands for the address of an earlier module.
 */
async function load(modules) {
  /** @type {string[]} */
  const addresses = [];
  for (const pieces of modules) {
    const text = pieces.map((piece) => (typeof piece === "number" ? `"${addresses[piece]}"` : piece));
    addresses.push(URL.createObjectURL(new Blob(text, { type: "text/javascript" })));
  }
  try {
    return (await import(addresses[addresses.length - 1])).default;
  } finally {
    addresses.forEach(URL.revokeObjectURL);
  }
}

/**
 * Make a widget that loads its modules when it is first drawn. anywidget gives a widget's own
 * module two seconds, and on a busy machine would otherwise leave the cell blank.
 * @param {(string | number)[][]} modules
 */
export function widgetOf(modules) {
  /** @type {Promise<any> | undefined} */
  let loaded;
  return { render: async (/** @type {any} */ view) => (await (loaded ??= load(modules))).render(view) };
}
