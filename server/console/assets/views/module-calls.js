// The recorded calls of modules: their verdicts, reasons and logs.
import { h } from "../ui/dom.js";
import { moment } from "../ui/format.js";
import { growing, rows } from "../ui/lists.js";
import { memoryLink } from "../ui/memories.js";
import { badge, empty } from "../ui/parts.js";
import { filtered, noMatch, param } from "./page-parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Filter } from "../ui/fields.js" */
/** @import { ModuleCalls } from "../../api.d.ts" */

const pageSize = 50;

/** @type {Filter[]} */
const filters = [{ name: "verdict", label: "Verdict", options: [["veto", "Vetoes"], ["failed", "Failures"], ["approve", "Approvals"], ["pass", "Passes"]] }];

/** Lists them, the last first. @param {Page} page @param {string} [name] of one module, or else all */
export function moduleCalls(page, name) {
  return filtered(page, filters, (signal) => growing(page, {
    label: "Show earlier calls",
    async load(cursor) {
      const request = { verdict: param(page, "verdict"), limit: pageSize, cursor };
      const { calls, next_cursor } = await (name ? page.call("getModuleLogs", { ...request, name }, signal) : page.call("getAllModuleLogs", request, signal));
      return { items: calls.toReversed(), next: next_cursor };
    },
    draw: (calls) => (calls.length > 0
      ? rows(calls.map((call) => row(page, call, !name)))
      : noMatch(page, filters) || empty("No calls yet", "A gate is called when a memory might replace another, and a project rule when a write names no project.")),
  }));
}

/** @param {Page} page @param {ModuleCalls["calls"][number]} call @param {boolean} named whether to say whose it is */
function row(page, { at, new: id, old, module, verdict, shadow, reason, log, microseconds }, named) {
  return h("div", { class: "step" },
    h("div", { class: "labels" },
      badge(verdict), shadow && badge("shadow"), named && h("a", { class: "place", href: page.href("module", { name: module }) }, module),
      h("span", {}, id > 0 ? memoryLink(page, id) : "A text that was not stored", old ? [" over ", memoryLink(page, old)] : undefined),
      h("time", { datetime: at }, moment(at)), microseconds !== undefined && h("span", {}, `${(microseconds / 1000).toFixed(1)} ms`)),
    reason && h("p", { dir: "auto" }, reason),
    log && h("details", {}, h("summary", {}, "Log"), h("pre", { class: "log", tabindex: 0 }, log)));
}
