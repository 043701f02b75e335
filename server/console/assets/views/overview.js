// A store at a glance. Each count opens exactly what it counts. A store that is down still shows why.
import { bars, monthColumns } from "../ui/charts.js";
import { h } from "../ui/dom.js";
import { ago, count, messageOf, number } from "../ui/format.js";
import { badge, card, facts, failure, heading, note } from "../ui/parts.js";
import { ages } from "./search-filters.js";
/** @import { Page } from "../app/route.js" */
/** @import { Counts, Health, Module, Stats } from "../../api.d.ts" */

const maxBars = 5;

/** @param {Page} page @param {string} counted */
const countHref = (page, counted) => page.href("search", { counted });

/** @param {Page} page */
export async function overviewView(page) {
  const [health, stats, modules] = await Promise.all([
    page.call("getHealth", {}),
    page.call("getStats", {}).catch((/** @type {Error} */ error) => error),
    page.admin && page.call("listModules", {}).then((reply) => moduleList(page, reply.modules), (error) => note(messageOf(error))),
  ]);
  const title = heading("Overview", `What this token can see of the store “${page.store}”`);
  if (stats instanceof Error) return h("div", { class: "stack" }, title, healthCard(page, health), failure(stats, page.reload));
  return h("div", { class: "stack" },
    title,
    tiles(page, stats),
    h("div", { class: "split" },
      card("Growth: active memories by month added", monthColumns(stats.months, (month) => countHref(page, `months:${month}`))), healthCard(page, health, stats)),
    h("div", { class: "thirds" },
      card("Age", bars(Object.entries(ages).map(([age, label]) => ({ label, value: stats.ages[age] ?? 0, href: countHref(page, `ages:${age}`) })))),
      card("Projects", largest(page, "projects", stats.projects)),
      card("Tags", largest(page, "tags", stats.tags))),
    page.admin && h("div", { class: "halves" }, card("Imports", importList(stats)), card("Modules", modules)),
  );
}

/** @param {Page} page @param {Stats} stats */
function tiles(page, stats) {
  /** @param {string} label @param {number} value @param {string} target @param {boolean} [urgent] */
  const tile = (label, value, target, urgent) => h("a", { class: urgent ? "card tile urgent" : "card tile", href: target }, label, h("b", {}, number(value)));
  return h("div", { class: "tiles" },
    tile("Active", stats.active, page.href("search")),
    tile("Open conflicts", stats.conflicts, page.href("review"), stats.conflicts > 0),
    tile("Superseded", stats.superseded, page.href("search", { state: "superseded" })),
    tile("Deleted", stats.deleted, page.href("search", { state: "deleted" })));
}

/** @param {Page} page @param {Health} health @param {Stats} [stats] */
function healthCard(page, health, stats) {
  const counted = (/** @type {"unscored" | "stale"} */ name) => stats && h("a", { href: stats[name] > 0 && countHref(page, name), class: "count" }, number(stats[name]));
  const writes = health.read_only ? "None: the store is read-only" : page.writable ? "Allowed" : "None: this token may only read";
  return card("Health", facts([
    ["Status", badge(health.status)], ["Reason", health.reason], ["Detail", health.detail], ["Writes", writes], ["Model", stats?.embedding_model],
    ["No vector", counted("unscored")], ["Stale", counted("stale")], ["Version", health.version],
  ]));
}

/** @param {Page} page @param {string} group @param {Counts} counts */
function largest(page, group, counts) {
  const rows = Object.entries(counts).toSorted(([, a], [, b]) => b - a).map(([name, value]) => ({ label: name || "None", value, href: countHref(page, `${group}:${name}`) }));
  const others = h("details", {}, h("summary", {}, count(rows.length - maxBars, "other")));
  others.addEventListener("toggle", () => others.append(bars(rows.slice(maxBars), rows[0].value)), { once: true });
  return [bars(rows.slice(0, maxBars)), rows.length > maxBars && others];
}

/** @param {Stats} stats */
function importList({ imports = [] }) {
  if (imports.length === 0) return note("Nothing has been imported. ", h("code", {}, "memweir import FILE"), " moves memories in.");
  return h("ul", { class: "entries" }, imports.map(({ strategy, state, started_at }) =>
    h("li", { class: "labels" }, h("b", {}, strategy), badge(state), ago(started_at))));
}

/** @param {Page} page @param {Module[]} modules */
function moduleList(page, modules) {
  if (modules.length === 0) return note("No module is deployed. ", h("code", {}, "memweir module init"), " starts one.");
  return h("ul", { class: "entries" }, modules.map(({ name, removed, versions }) => {
    const present = versions.at(-1);
    return h("li", { class: "labels" },
      h("a", { href: page.href("module", { name }) }, h("b", {}, name)), badge(removed ? "removed" : present?.shadow ? "shadow" : "active"),
      present && ago(present.deployed_at));
  }));
}
