// A memory's page: its text, its lineage, and how each version came to replace another.
import { wordDiff } from "./diff.js";
import { h } from "./dom.js";
import { ago, count, moment } from "./format.js";
import { graph, supersessions } from "./graph.js";
import { imagesCard } from "./images.js";
import { badge, card, facts, heading, labels, note, oneAtATime, textOf, toast } from "./parts.js";
import { href, memoryHref } from "./route.js";
/** @import { Page } from "./route.js" */
/** @import { Decision, Gate, History, Link, Memory } from "../api.d.ts" */

/** @param {Page} page */
export async function memoryView(page) {
  const path = `memories/${encodeURIComponent(page.id)}`;
  /** @type {[Memory, History, {links: Link[]}]} */
  const [memory, history, { links }] = await Promise.all([
    page.store.read(path), page.store.read(`${path}/history`), page.store.read(`${path}/links`),
  ]);
  const beside = links.filter(({ type }) => type !== "supersedes");
  const known = [...history.versions, ...links.map(({ other }) => other)];
  return h("div", { class: "stack" },
    heading(`Memory #${memory.id}`, standing(page, memory), ...(page.role === "read" ? [] : [closeButton(page, memory), retireButton(page, memory)])),
    h("section", { class: "card lead" }, h("p", { class: "text", dir: "auto" }, textOf(memory)), labels(memory)),
    imagesCard(page, memory),
    card("Lineage and links", history.versions.length + beside.length > 1
      ? graph(page, memory, history.versions, beside)
      : note("It has no other version, and no links.")),
    h("div", { class: "split uneven" }, card("Changes and decisions", changes(page, history, known)), card("Details", details(memory))),
  );
}

/** @param {Page} page @param {number} id */
const link = (page, id) => h("a", { href: memoryHref(page, id) }, `#${id}`);

/** @param {Page} page @param {Memory} memory */
function standing(page, memory) {
  const reason = memory.retirements?.findLast(({ undone_at }) => !undone_at)?.reason;
  return h("span", { class: "standing" },
    badge(memory.state),
    memory.superseded_by !== null && h("span", {}, "Replaced by ", link(page, memory.superseded_by)),
    memory.state === "deleted" && reason,
    Boolean(memory.conflicts?.length) && h("a", { href: href(page.store.name, "review") }, "A conflict awaits review"),
    memory.stale_warning,
  );
}

/** Only a live todo or issue has one. @param {Page} page @param {Memory} memory */
function closeButton(page, { id, state, status }) {
  const reopen = status === "closed", attempt = oneAtATime();
  async function toggle() {
    await page.store.write("POST", `memories/${id}/close`, { reopen });
    toast(reopen ? `Reopened #${id}.` : `Closed #${id}.`);
    await page.reload();
    document.getElementById("close-task")?.focus();
  }
  return state === "active" && status !== undefined && h("button", { id: "close-task", onclick: () => attempt(toggle) }, reopen ? "Reopen" : "Close");
}

/** @param {Page} page @param {Memory} memory */
function retireButton(page, { id, state }) {
  const active = state === "active", attempt = oneAtATime();
  async function toggle() {
    await (active ? page.store.write("DELETE", `memories/${id}`) : page.store.write("POST", `memories/${id}/restore`));
    toast(active ? `Deleted #${id}. Restore brings it back.` : `Restored #${id}.`);
    await page.reload();
    document.getElementById("retire")?.focus();
  }
  return state !== "purged" && h("button", { id: "retire", class: active && "danger", onclick: () => attempt(toggle) }, active ? "Delete" : "Restore");
}

/** @param {Memory} memory */
function details(memory) {
  const metadata = Object.keys(memory.metadata).length > 0 && h("pre", {}, JSON.stringify(memory.metadata, null, 2));
  return [
    facts([
      ["Created", moment(memory.created_at)], ["Project", memory.project], ["Source", memory.source], ["Author", memory.author],
      ["Owner", memory.owner], ["Readers", memory.readers?.join(", ")], ["About", memory.subjects?.join(", ")],
      ["Expires", memory.expires_at && moment(memory.expires_at)],
    ]),
    metadata,
  ];
}

/** The decisions, newest first, then the supersessions that came without one. @param {Page} page @param {History} history @param {Memory[]} known */
function changes(page, { versions, decisions }, known) {
  const newestFirst = decisions.toReversed().toSorted((a, b) => Date.parse(b.at) - Date.parse(a.at));
  const imported = supersessions(versions)
    .filter(({ old, next }) => !decisions.some((decision) => decision.old === old.id && decision.new === next.id))
    .map(({ old, next }) => ({
      old: old.id, new: next.id, at: next.created_at, cosine: null, gates: [], outcome: "superseded", reason: "No decision was recorded.",
    }));
  const all = [...newestFirst, ...imported.toReversed()];
  if (all.length === 0) return note("It has not been weighed against another memory.");
  const kept = all.filter(({ outcome }) => outcome === "kept"), acted = all.filter(({ outcome }) => outcome !== "kept");
  return [
    ...acted.map((decision, i) => change(page, decision, known, i === 0)),
    kept.length > 0 && h("details", { class: "kept", open: acted.length === 0 },
      h("summary", {}, `${count(kept.length, "pair")} weighed, with both kept`),
      kept.map((decision) => change(page, decision, known, false))),
  ];
}

/** @param {Page} page @param {Decision} decision @param {Memory[]} known @param {boolean} open */
function change(page, decision, known, open) {
  const [old, next] = [decision.old, decision.new].map((id) => known.find((memory) => memory.id === id));
  const diff = old && next && decision.outcome !== "kept" && wordDiff(textOf(old), textOf(next));
  return h("article", { class: "change" },
    h("div", { class: "labels" },
      badge(decision.outcome), decision.forced && badge("forced"),
      h("span", {}, link(page, decision.old), " → ", link(page, decision.new)),
      decision.cosine !== null && h("span", {}, `similarity ${decision.cosine.toFixed(2)}`), ago(decision.at)),
    diff && h("div", { class: "diff" }, diff.before, diff.after),
    decision.gates.length === 0
      ? note(decision.reason)
      : h("details", { open }, h("summary", {}, decision.reason), h("ul", { class: "gates" }, decision.gates.map(gate))),
  );
}

/** @param {Gate} result */
function gate(result) {
  return h("li", {},
    h("b", {}, result.module ?? result.gate),
    h("span", {}, badge(result.verdict), result.shadow && badge("shadow")),
    h("span", { class: "reason" }, result.reason));
}
