// The audit trail.
import { h } from "../ui/dom.js";
import { moment } from "../ui/format.js";
import { growing } from "../ui/lists.js";
import { badge, empty, heading, note, table } from "../ui/parts.js";
import { filtered, noMatch, tag } from "./page-parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Reply } from "../../api.d.ts" */
/** @typedef {Reply<"getAudit">["events"][number]} AuditEvent */

const pageSize = 50;
const tones = new Map([["purge", "warn"], ["erase", "warn"], ["code_reused", "bad"], ["refresh_token_reused", "bad"]]);

/** @param {Page} page */
export async function auditView(page) {
  const filters = [{ name: "store", label: "Store", options: page.grant.stores }];
  const title = heading("Audit trail", "Tokens, sign-ins, imports, modules, purges and erasures, the last first");
  return h("div", { class: "stack" }, title, await filtered(page, filters, (signal) => growing(page, {
    label: "Show earlier events",
    load: (cursor) => eventsAfter(page, cursor, signal),
    draw: (events) => (events.length > 0
      ? table(["When", "Event", "By", "Stores", "Detail"], events.map(cells))
      : noMatch(page, filters) || empty("No events", "Nothing of these kinds has been done to this token's stores in the last 400 days.")),
  })));
}

/** Passes over empty pages, which need not be the last. @param {Page} page @param {string | undefined} cursor @param {AbortSignal} signal @returns {Promise<{items: AuditEvent[], next: string | null}>} */
async function eventsAfter(page, cursor, signal) {
  const { events, next_cursor } = await page.call("getAudit", { stores: page.params.getAll("store"), limit: pageSize, cursor }, signal);
  return events.length === 0 && next_cursor ? eventsAfter(page, next_cursor, signal) : { items: events, next: next_cursor };
}

/** @param {AuditEvent} event */
function cells({ at, action, by, stores, detail }) {
  return [
    h("time", { datetime: at }, moment(at)), badge(action.replaceAll("_", " "), tones.get(action)), by ? h("bdi", { class: "word" }, by) : note("Unnamed"),
    h("div", { class: "labels word" }, stores.map(tag)), detail,
  ];
}
