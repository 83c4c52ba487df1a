// @ts-check
/** The browser's half of scripts.py. */

/**
 * Import modules that came as text, and return the default export of the last.
 * @param {(string | number)[][]} modules A number stands for the address of an earlier module.
 */
export async function load(modules) {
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
