// The people whom memories are about, and all about one of them.
import { actionButton } from "../app/action.js";
import { h } from "../ui/dom.js";
import { ago, count, number } from "../ui/format.js";
import { growing, paged, rows } from "../ui/lists.js";
import { memoryRow } from "../ui/memories.js";
import { empty, heading } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
import { eraseButton } from "./erase.js";
import { code, download, filtered, noMatch, param, summary } from "./page-parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Reply } from "../../api.d.ts" */
/** @typedef {Reply<"listSubjects">["subjects"][number]} Person */

const peopleOnPage = 100, memoriesOnPage = 50;

/** @param {Page} page */
export async function peopleView(page) {
  const filters = [{ name: "q", label: "Name" }];
  return h("div", { class: "stack" }, heading("People", "Whom the memories are about"), await filtered(page, filters, (signal) => growing(page, {
    async load(cursor) {
      const { subjects, totals, next_cursor } = await page.call("listSubjects", { kind: "subject", query: param(page, "q"), limit: peopleOnPage, cursor }, signal);
      return { items: subjects, next: next_cursor, total: totals.subjects };
    },
    draw: (people, total = 0) => (people.length > 0
      ? h("div", { class: "results" }, summary(count(total, "person", "people")), rows(people.map((person) => row(page, person))))
      : noMatch(page, filters) || empty("No people", ["No memory that this token may read has a subject. ", code("memweir absorb --subject NAME"), " gives it one."])),
  })));
}

/** @param {Page} page @param {Person} person */
function row(page, { name, count: active, retired, last_seen_at }) {
  return h("a", { href: page.href("person", { name }) }, h("div", {},
    h("p", { class: "text clamp", dir: "auto" }, name),
    h("div", { class: "labels" }, `${count(active, "active memory", "active memories")}${retired > 0 ? `, ${number(retired)} superseded or deleted` : ""}`, ago(last_seen_at))));
}

/** @param {Page} page */
export async function personView(page) {
  const name = param(page, "name") ?? "";
  if (!name) return empty("Nobody is named", "Choose a person from the list.", h("a", { class: "button", href: page.href("people") }, "People"));
  const { memories, total, pager } = await paged(page, memoriesOnPage, (range) =>
    page.call("listMemories", { ...range, subject: name, subject_only: true, all_states: true }));
  const mayExport = !page.grant.subject || page.grant.subject === name;
  return h("div", { class: "stack" },
    heading(name, "All that this token may read about this person",
      total > 0 && h("a", { class: "button", href: page.href("conversations", { subject: name }) }, "Conversations"),
      mayExport && actionButton({ id: "export" }, "Export", () => exportPerson(page, name)),
      page.admin && page.writable && eraseButton(page, name)),
    total > 0
      ? h("div", { class: "results" }, summary(`${count(total, "memory", "memories")}, in any state`), rows(memories.map((memory) => memoryRow(page, memory))), pager)
      : empty("No memories", "None that this token may read is about this exact name. Coding sessions are not listed here, though an export and an erasure cover them."));
}

/** @param {Page} page @param {string} name */
async function exportPerson(page, name) {
  download(await page.call("exportSubject", { name }), `${name}.jsonl`);
  toast("Exported. The file may hold memories that are also about other people: look through it before you hand it over.", { tone: "warn" });
}
