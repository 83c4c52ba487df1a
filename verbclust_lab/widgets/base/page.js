// @ts-check
/** The script's half of page.py: one view's line to the kernel, shared by all its parts. */

import { h, themed } from "./dom.js";
import { confirmation, messageLines, openSheet } from "./sheets.js";

// Jupyter's server closes the connection on a message of more than 10 MB.
const UPLOAD_PIECE = 4_000_000;

/** @typedef {(page: Page) => any} Drawer */

export const freshId = () => Math.random().toString(36).slice(2);

/**
 * A host may hang more on the page for its own parts.
 * @typedef {PageBase & Record<string, any>} Page
 */
class PageBase {
  #view = freshId();
  #events = new EventTarget();
  /** @type {Map<string, (reply: any) => void>} */
  #waiting = new Map();
  /** @type {Map<string, any>} */
  #drawn = new Map();
  /** @type {Set<() => void>} */
  #due = new Set();
  #lost = "";
  #drawers;

  /** @param {any} model @param {HTMLElement} root @param {Record<string, Drawer>} drawers */
  constructor(model, root, drawers) {
    this.#drawers = drawers;
    this.model = model;
    this.root = root;
    /** What to undo when the view goes. @type {(() => void)[]} */
    this.endings = [];
    /** False under Voila, which has no cells and no menus. @type {boolean} */
    this.notebook = model.get("_setting").notebook;
    this.listen("msg:custom", (message, buffers) => this.#receive(message, buffers));
    this.#watchKernel();
  }

  /** @param {string} name */
  get = (name) => (name === "lost" ? this.#lost : this.model.get(name));

  /** @param {string} name @param {any} value */
  set = (name, value) => {
    // Synced state would hold back the kernel's other threads while it is applied, and lose updates.
    this.model.set(name, value);
    this.#drawDue();
    if (!this.#lost) this.model.send({ kind: "set", name, value });
  };

  /** @param {string} event @param {(...values: any[]) => void} callback */
  listen = (event, callback) => {
    const end = () => this.model.off(event, callback);
    this.model.on(event, callback);
    this.endings.push(end);
    return end;
  };

  /**
   * Draw now, and once after each update that changes any of these traits.
   * @param {string} names @param {(...values: any[]) => any} draw
   * @returns {() => void} Stops watching.
   */
  watch = (names, draw) => {
    const redraw = () => draw(...names.split(" ").map(this.get));
    const changed = () => (this.#due.add(redraw), queueMicrotask(this.#drawWhenFree));
    const ends = names.split(" ").map((name) => (name === "lost" ? this.on(name, changed) : this.listen(`change:${name}`, changed)));
    redraw();
    return () => (this.#due.delete(redraw), ends.forEach((end) => end()));
  };

  #drawDue = () => this.#due.forEach((redraw) => this.#due.delete(redraw) && redraw());

  /** A button that was replaced between press and release would lose its click. */
  #drawWhenFree = () => {
    if (this.root.querySelector("button:active")) requestAnimationFrame(this.#drawWhenFree);
    else this.#drawDue();
  };

  /** @param {string} event @param {(value: any) => any} callback @returns {() => void} Stops listening. */
  on = (event, callback) => {
    const listener = (/** @type {any} */ { detail }) => callback(detail);
    this.#events.addEventListener(event, listener);
    return () => this.#events.removeEventListener(event, listener);
  };

  /** @param {string} event @param {any} [detail] */
  emit = (event, detail) => this.#events.dispatchEvent(new CustomEvent(event, { detail }));

  /**
   * Call a part's `on_action` in the kernel.
   * @param {string} part @param {string} action @param {any[]} values
   * @returns {Promise<any>} False if it failed or was declined; or else its answer, or true.
   */
  ask = (part, action, ...values) => this.#request({ part, action, values });

  /**
   * As `ask`, with the files as the first value.
   * @param {string} part @param {string} action @param {Iterable<File>} chosen @param {any[]} values
   */
  upload = async (part, action, chosen, ...values) => {
    const [files, upload, { limit }] = [[...chosen], freshId(), this.get("_setting")];
    if (!files.length || this.#lost) return false;
    try {
      if (files.reduce((size, file) => size + file.size, 0) > limit) throw Error(`the limit is ${limit / 1e6} MB`);
      for (const file of files) {
        for (let at = 0; at === 0 || at < file.size; at += UPLOAD_PIECE) {
          const piece = await file.slice(at, at + UPLOAD_PIECE).arrayBuffer();
          this.model.send({ kind: "piece", upload, name: file.name, first: at === 0 }, undefined, piece.byteLength ? [piece] : []);
        }
      }
      return await this.#request({ part, action, values, upload });
    } catch (/** @type {any} */ failure) {
      const cause = failure instanceof DOMException ? "it cannot be read. Choose files, not a folder" : failure.message;
      this.set("error", `Cannot upload ${files[0].name}: ${cause}.`);
      return false;
    } finally {
      if (!this.#lost) this.model.send({ kind: "drop", upload });
    }
  };

  /** Whether no request is waiting for its answer. */
  idle = () => !this.#waiting.size;

  /** @param {Parameters<typeof openSheet>[1]} heading @param {any[]} body */
  sheet = (heading, ...body) => openSheet(this, heading, ...body);

  /** @param {string} question */
  confirm = (question, yes = "Yes") => confirmation(this, question, yes);

  /** @returns {HTMLElement} */
  messages = () => messageLines(this).element;

  /** Open the concordance. @param {Record<string, any>} query Keywords of `Uses.select`. @param {string} title */
  lines = (query, title) => this.ask("concordance", "open", query, title);

  /** Draw a part, once, and return what its script returns. @param {string} name */
  part = (name) => {
    if (!this.#drawn.has(name)) this.#drawn.set(name, this.#drawers[name]?.(this));
    return this.#drawn.get(name);
  };

  /** @param {Record<string, any>} request @returns {Promise<any>} */
  async #request(request) {
    if (this.#lost) return false;
    const id = freshId();
    const answered = new Promise((resolve) => this.#waiting.set(id, resolve));
    this.model.send({ ...request, kind: "request", view: this.#view, id });
    this.root.ariaBusy = "true";
    const reply = await answered;
    this.#waiting.delete(id);
    this.root.ariaBusy = `${!this.idle()}`;
    return reply.question ? this.#confirmed(reply, request) : reply.value;
  }

  /** @param {{question: string, yes: string}} asked @param {Record<string, any>} request @returns {Promise<any>} */
  async #confirmed({ question, yes }, request) {
    return (await this.confirm(question, yes)) && this.#request({ ...request, confirmed: true });
  }

  /** @param {any} message @param {DataView<ArrayBuffer>[]} buffers */
  #receive(message, buffers) {
    if (message.view && message.view !== this.#view) return;
    if (message.kind === "reply") this.#waiting.get(message.id)?.(message);
    if (message.kind === "ask" && message.again) this.#confirmed(message, message.again);
    if (message.kind === "event") this.emit(message.event, message.value);
    if (message.kind === "file") {
      const href = URL.createObjectURL(new Blob(buffers));
      h("a", { href, download: message.name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    }
  }

  /** A page outlives its kernel, and must then not pass off its last figures as live. */
  #watchKernel() {
    const kernel = this.model.widget_manager?.kernel;
    if (!kernel) return;
    const again = this.notebook ? "Run this cell again" : "Reload this page";
    let ended = false;
    const check = () => {
      ended ||= kernel.isDisposed || ["restarting", "autorestarting", "terminating", "dead"].includes(kernel.status);
      const lost = ended ? `Python has stopped, so this page no longer responds and its figures may be out of date. ${again} to go on.`
        : kernel.connectionStatus === "connected" ? "" : "The connection to Python is lost. Trying to reach it again…";
      if (lost === this.#lost) return;
      this.#lost = lost;
      this.root.classList.toggle("vc-lost", Boolean(lost));
      for (const resolve of this.#waiting.values()) resolve({ value: false });
      this.emit("lost");
    };
    for (const signal of [kernel.statusChanged, kernel.connectionStatusChanged, kernel.disposed]) {
      signal.connect(check);
      this.endings.push(() => signal.disconnect(check));
    }
  }
}

/**
 * The second click of a double click must not press whatever the first has brought under the
 * pointer, nor open a figure's lines twice.
 * @param {HTMLElement} root
 */
function guardDoubleClicks(root) {
  /** @type {Element | null} */
  let first = null;
  root.addEventListener("click", (event) => {
    const pressed = /** @type {Element} */ (event.target).closest("button");
    if (event.detail === 1) first = pressed;
    else if (event.detail > 1 && pressed && (pressed !== first || pressed.matches(".vc-figure"))) event.stopPropagation();
  }, true);
}

/**
 * Make what anywidget renders.
 * @param {Drawer} drawHost Fills `page.root`. @param {Record<string, Drawer>} drawers By the parts' names.
 */
export function widget(drawHost, drawers) {
  /** @param {{model: any, el: HTMLElement}} view */
  function render({ model, el }) {
    const root = themed(h(".vc-page.vc-frame", { tabIndex: -1, "aria-busy": "false" }));
    guardDoubleClicks(root);
    const page = new PageBase(model, root, drawers);
    drawHost(page);
    // A part that the host did not place may still be listening for an event.
    for (const name in drawers) page.part(name);
    el.style.width = "100%";
    el.append(root);
    return () => page.endings.forEach((end) => end());
  }
  return { render };
}
