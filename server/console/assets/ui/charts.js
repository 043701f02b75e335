import { h } from "./dom.js";
import { number } from "./format.js";
import { note } from "./parts.js";
/** @import { Counts } from "../../api.d.ts" */

/** A labelled bar for each value, which is a link unless it is zero. @param {{label: string, value: number, href?: string}[]} rows */
export function bars(rows, max = Math.max(0, ...rows.map(({ value }) => value))) {
  if (max === 0) return note("Nothing to count yet.");
  return h("ul", { class: "bars" }, rows.map(({ label, value, href }) => h("li", {},
    h("a", { href: value > 0 && href, title: label }, h("span", { dir: "auto" }, label), h("progress", { value, max, "aria-hidden": "true" }), h("b", {}, number(value))))));
}

/** A column for each of the last twelve months, in UTC. @param {Counts} months by keys such as 2026-12 @param {(month: string) => string} hrefOf */
export function monthColumns(months, hrefOf) {
  const now = new Date();
  const year = Array.from({ length: 12 }, (_, i) => {
    const start = new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - 11 + i)), month = start.toISOString().slice(0, 7);
    return { month, label: start.toLocaleDateString("en", { month: "short", timeZone: "UTC" }), value: months[month] ?? 0 };
  });
  const max = Math.max(1, ...year.map(({ value }) => value));
  const compact = new Intl.NumberFormat("en", { notation: "compact" });
  return h("ol", { class: "columns" }, year.map(({ month, label, value }) => {
    const column = h("i");
    column.style.setProperty("--share", String(value / max));
    return h("li", {}, h("a", { href: value > 0 && hrefOf(month), title: `${month}: ${number(value)}` }, value > 0 && h("b", {}, compact.format(value)), column, label));
  }));
}
