/** Make an element: h("button.vc-quiet", {onclick}, "Undo"). Strings become text, never markup. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(properties)) {
    if (value === undefined || value === null) continue;
    if (key.startsWith("--")) element.style.setProperty(key, value);
    else if (key.includes("-") || key === "list") element.setAttribute(key, value);
    else if (key === "onenter") onEnter(element, value);
    // A handler that returns false would cancel its key or click, so its result is dropped.
    else if (key.startsWith("on")) element[key] = (event) => void value.call(element, event);
    else element[key] = value;
  }
  return fill(element, children);
}

/** Call back when Enter is pressed, unless it only ends an input method's composition. */
function onEnter(element, callback) {
  element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    callback(event);
  });
}

/** Replace an element's children. Lists are flattened; false, null and undefined are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** Give an element the shared look, and keep MathJax and notebook shortcuts out of it. */
export function themed(element) {
  element.classList.add("vc", "tex2jax_ignore", "mathjax_ignore");
  // A notebook's shortcuts match whatever has the focus, so the mark must be on that very element.
  element.addEventListener("focusin", ({ target }) => (target.dataset.lmSuppressShortcuts = "true"));
  // The browser's own menu has Copy and Paste for text; JupyterLab's has them for cells.
  element.dataset.jpSuppressContextMenu = "true";
  // JupyterLab cancels Enter's beforeinput on any box inside a cell, so it must not get that far.
  element.addEventListener("beforeinput", (event) => event.inputType === "insertLineBreak" && event.stopPropagation(), true);
  return element;
}

/** Make an SVG element: svg("path", {d}). */
export function svg(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  return fill(element, children);
}
