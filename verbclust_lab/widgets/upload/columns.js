// @ts-check
/** A file's first rows, under a menu of roles for each column. */

import { h } from "../base/dom.js";
import { plural } from "../base/format.js";

const ROLE_WORDS = new Map([["value", "rating or vector"], ["link", "must or cannot"], ["head", "head word"]]);

/**
 * Handlers for a menu. Each arrow key changes it, so only the choice that it rests on is sent.
 * @param {(menu: HTMLSelectElement) => any} send
 */
export function onSettled(send) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  /** @param {any} event */
  function flush({ target }) {
    if (timer === undefined) return;
    clearTimeout(timer);
    timer = undefined;
    send(target);
  }
  /** @param {any} event */
  function wait({ target }) {
    clearTimeout(timer);
    timer = setTimeout(() => flush({ target }), 300);
  }
  return { onchange: wait, onblur: flush };
}

/**
 * @typedef {{at: number, name: string, role: string, why: string}} ColumnView
 * @param {{roles: string[], columns: ColumnView[], rows: string[][], more: number[]}} table
 * @param {string} slot
 * @param {(at: number, role: string) => any} assign
 */
export function columnTable({ roles, columns, rows, more: [moreRows, moreColumns] }, slot, assign) {
  /** @param {ColumnView} column */
  const title = ({ name, at }) => name || `column ${at + 1}`;
  /** @param {string} tag @param {ColumnView} column @param {string} hint @param {any} content */
  const cell = (tag, { role }, hint, content = hint) => h(`${tag}.vc-as-${role}`, { title: hint }, content);
  /** @param {ColumnView} column */
  const menu = (column) => h("select", {
    "aria-label": `Role of ${title(column)}`, "data-key": `${slot} column ${column.at}`,
    ...onSettled(({ value }) => assign(column.at, value)),
  }, roles.map((role) => h("option", { value: role, selected: role === column.role }, ROLE_WORDS.get(role) ?? role)));
  const rest = [moreRows && plural(moreRows, "more row"), moreColumns && plural(moreColumns, "more column")].filter(Boolean);
  return [
    h(".vc-upload-preview", { "data-scroll": slot }, h("table.vc-table",
      h("thead",
        h("tr", columns.map((column) => cell("td", column, column.why, menu(column)))),
        h("tr", columns.map((column) => cell("th", column, title(column))))),
      h("tbody", rows.map((row) => h("tr", row.map((text, at) => cell("td", columns[at], text))))))),
    rest.length > 0 && h("p.vc-muted", `and ${rest.join(" and ")}`),
  ];
}

/** What was read from a file that has no columns. @param {string[][]} listing */
export function listingTable([header, ...rows]) {
  /** @param {string} tag @param {string[]} cells */
  const line = (tag, cells) => h("tr", cells.map((text) => h(tag, { title: text }, text)));
  return header && h(".vc-upload-preview", h("table.vc-table", h("thead", line("th", header)), h("tbody", rows.map((row) => line("td", row)))));
}
