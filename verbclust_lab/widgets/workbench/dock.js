// @ts-check
/** The tabs under the cards. They are grouped by task, and only one task's tabs show at a time. */

/** @import { Page } from "../base/page.js" */
import { h } from "../base/dom.js";
import { count } from "../base/format.js";

/** @type {Record<string, string>} */
const TASKS = {
  Check: "How far the clusters can be trusted",
  Explore: "What the corpus shows of a verb or a construction",
  Build: "Your own classes",
};

/** @param {Page} page */
export function dock(page) {
  /** @type {Record<string, {title: string, task: string, tall: boolean}>} */
  const listed = page.get("tabs");
  const tabs = Object.entries(listed).map(([name, { title, task }]) => ({
    name, task,
    button: h("button", { role: "tab", onclick: () => open(name) }, title),
    body: h(".vc-tab", { role: "tabpanel" }, page.part(name)),
  }));
  if (!tabs.length) return null;
  /** Of a tall tab and the map, the one that was asked for last has the room. @param {string} tab */
  const open = (tab) => ((mapped = false), page.set("tab", tab), draw(tab));
  let mapped = false;
  /** The tab that each task showed last. */
  const last = new Map(tabs.toReversed().map(({ name, task }) => [task, name]));
  const tasks = Object.keys(TASKS).filter((task) => last.has(task)).map((task) =>
    h("button", { value: task, title: TASKS[task], onclick: () => open(last.get(task) ?? "") }, task));
  let shown = tabs[0];
  const enlarge = h("button.vc-quiet", { onclick: () => (element.classList.toggle("vc-large"), draw(shown.name)) });
  const hide = h("button.vc-quiet", { onclick: () => page.set("tab", page.get("tab") ? "" : shown.name) });
  const element = h(".vc-dock",
    h(".vc-tabs", tasks.length > 1 && h(".vc-segments", tasks), h(".vc-row", { role: "tablist" }, tabs.map(({ button }) => button)),
      h(".vc-grow"), h(".vc-dock-size", enlarge, hide)),
    tabs.map(({ body }) => body));

  /** @param {string} tab */
  function draw(tab) {
    const focused = tabs.find(({ body, button }) => body.contains(document.activeElement) || button === document.activeElement);
    shown = tabs.find(({ name }) => name === tab) ?? shown;
    last.set(shown.task, shown.name);
    element.dataset.tab = tab;
    element.classList.toggle("vc-tall", Boolean(listed[tab]?.tall) && !mapped);
    enlarge.textContent = element.matches(".vc-large") ? "Smaller" : "Larger";
    enlarge.hidden = !tab;
    hide.textContent = tab ? "Hide" : "Show";
    for (const button of tasks) button.ariaPressed = button.value === shown.task;
    for (const { name, task, button, body } of tabs) {
      button.hidden = task !== shown.task;
      button.ariaSelected = name === tab;
      body.hidden = name !== tab;
    }
    // A verb that was pressed in one tab opens in another, and the keyboard follows it there.
    if (focused && focused.name !== tab) (tab ? shown.button : hide).focus();
  }

  page.watch("tab", draw);
  page.on("area", (name) => {
    if ((mapped = name === "map")) element.classList.remove("vc-large");
    draw(page.get("tab"));
  });
  page.watch("history", (now) => {
    const names = tabs.find(({ name }) => name === "names");
    if (names) names.button.textContent = listed.names.title + (now?.names ? ` · ${count(now.names)}` : "");
  });
  return element;
}
