// A store at a glance. Each part loads by itself, so a store that is down still shows why.
import { bars, monthColumns } from "./charts.js";
import { h } from "./dom.js";
import { ago, count, messageOf, number } from "./format.js";
import { badge, card, facts, failure, heading, note } from "./parts.js";
import { href } from "./route.js";
/** @import { Page } from "./route.js" */
/** @import { Counts, Health, Module, Stats } from "../api.d.ts" */

const ages = { day: "Under a day", week: "1 to 7 days", month: "7 to 30 days", year: "1 to 12 months", older: "Over a year" };
const maxBars = 5;

/** @param {Page} page */
export async function overviewView(page) {
  const { store } = page;
  /** @type {[Health, Stats | Error, Node]} */
  const [health, stats, modules] = await Promise.all([
    store.read("health"),
    store.read("stats").catch((error) => error),
    page.role === "admin" ? store.read("modules").then(moduleList, (error) => note(messageOf(error))) : adminOnly("modules"),
  ]);
  const title = heading("Overview", `What this token can see of the store “${store.name}”`);
  if (stats instanceof Error) return h("div", { class: "stack" }, title, healthCard(health), failure(stats, page.reload));
  return h("div", { class: "stack" },
    title,
    tiles(page, stats),
    h("div", { class: "split" }, card("Growth: active memories by month added", monthColumns(stats.months)), healthCard(health, stats)),
    h("div", { class: "thirds" },
      card("Age", bars(Object.entries(ages).map(([age, label]) => ({ label, value: stats.ages[age] ?? 0 })))),
      card("Projects", largest(page, "project", stats.projects)),
      card("Tags", largest(page, "tag", stats.tags))),
    h("div", { class: "halves" }, card("Imports", page.role === "admin" ? importList(stats) : adminOnly("imports")), card("Modules", modules)),
  );
}

/** @param {string} what */
const adminOnly = (what) => note(`An admin's token shows ${what}. Make one with `, h("code", {}, "memweir token create --role admin"), ".");

/** @param {Page} page @param {Stats} stats */
function tiles({ store }, stats) {
  /** @param {string} label @param {number} value @param {string} target @param {boolean} [urgent] */
  const tile = (label, value, target, urgent) => h("a", { class: urgent ? "card tile urgent" : "card tile", href: target }, label, h("b", {}, number(value)));
  const retired = href(store.name, "search", { all: "on" });
  return h("div", { class: "tiles" },
    tile("Active", stats.active, href(store.name, "search")),
    tile("Open conflicts", stats.conflicts, href(store.name, "review"), stats.conflicts > 0),
    tile("Superseded", stats.superseded, retired),
    tile("Deleted", stats.deleted, retired));
}

/** @param {Health} health @param {Stats} [stats] */
function healthCard(health, stats) {
  return card("Health", facts([
    ["Status", badge(health.status)], ["Reason", health.reason], ["Detail", health.detail],
    ["Writes", health.read_only ? "Read-only" : "Allowed"], ["Model", stats?.embedding_model],
    ["No vector", stats && number(stats.unscored)], ["Stale", stats && number(stats.stale)], ["Version", health.version],
  ]));
}

/** @param {Page} page @param {string} filter @param {Counts} counts */
function largest({ store }, filter, counts) {
  const rows = Object.entries(counts).toSorted(([, a], [, b]) => b - a).map(([name, value]) => (
    { label: name || "None", value, href: name ? href(store.name, "search", { [filter]: name }) : undefined }));
  return [bars(rows.slice(0, maxBars)), rows.length > maxBars && note(`and ${count(rows.length - maxBars, "other")}`)];
}

/** @param {Stats} stats */
function importList({ imports = [] }) {
  if (imports.length === 0) return note("Nothing has been imported. ", h("code", {}, "memweir import FILE"), " moves memories in.");
  return h("ul", { class: "entries" }, imports.map(({ strategy, state, started_at }) =>
    h("li", { class: "labels" }, h("b", {}, strategy), badge(state), ago(started_at))));
}

/** @param {{modules: Module[]}} answer */
function moduleList({ modules }) {
  if (modules.length === 0) return note("No module is deployed. ", h("code", {}, "memweir module init"), " starts one.");
  return h("ul", { class: "entries" }, modules.map(({ name, removed, versions }) => {
    const present = versions.at(-1);
    return h("li", { class: "labels" },
      h("b", {}, name), badge(removed ? "removed" : present?.shadow ? "shadow" : "active"),
      present && [...present.hooks.map((hook) => h("span", { class: "tag" }, hook)), h("code", {}, present.sha256.slice(0, 8)), ago(present.deployed_at)]);
  }));
}
