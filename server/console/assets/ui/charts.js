import { h } from "./dom.js";
import { number } from "./format.js";
import { note } from "./parts.js";
/** @import { Counts } from "../../api.d.ts" */

/** A labelled bar for each value. @param {{label: string, value: number, href?: string}[]} rows */
export function bars(rows) {
  const max = Math.max(0, ...rows.map(({ value }) => value));
  if (max === 0) return note("Nothing to count yet.");
  return h("ul", { class: "bars" }, rows.map(({ label, value, href }) =>
    h("li", {}, h(href ? "a" : "span", { href, title: label }, label), h("progress", { value, max, "aria-hidden": "true" }), h("b", {}, number(value)))));
}

/** A column for each of the last twelve months, in UTC. @param {Counts} months by keys such as 2026-12 */
export function monthColumns(months) {
  const now = new Date();
  const year = Array.from({ length: 12 }, (_, i) => {
    const start = new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - 11 + i));
    return { label: start.toLocaleDateString("en", { month: "short", timeZone: "UTC" }), value: months[start.toISOString().slice(0, 7)] ?? 0 };
  });
  const max = Math.max(1, ...year.map(({ value }) => value));
  const compact = new Intl.NumberFormat("en", { notation: "compact" });
  return h("ol", { class: "columns" }, year.map(({ label, value }) => {
    const column = h("i");
    column.style.setProperty("--share", String(value / max));
    return h("li", {}, value > 0 && h("b", {}, compact.format(value)), column, label);
  }));
}
