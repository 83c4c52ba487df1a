// @ts-check
/** A page that only shows its parts, one under another. */
definePage((page) => fill(page.root, page.messages(), h(".vc-column", page.get("_setting").parts.map(page.part))));
