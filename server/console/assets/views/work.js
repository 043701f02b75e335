// Todos and issues.
import { actionButton } from "../app/action.js";
import { refocus } from "../app/route.js";
import { mayChange } from "../ui/access.js";
import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { paged, rows } from "../ui/lists.js";
import { labels, memoryHref } from "../ui/memories.js";
import { badge, empty, heading, note } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
import { addDialog } from "./editing.js";
import { filtered, noMatch, param, storeProjectFilter, summary, tabs } from "./page-parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Filter } from "../ui/fields.js" */
/** @import { AnyMemory, Request } from "../../api.d.ts" */

const pageSize = 50;
const urgencyTones = new Map([["high", "warn"], ["major", "warn"], ["critical", "bad"]]);

/** @param {Page} page */
export async function workView(page) {
  /** @type {Filter[]} */
  const filters = [
    { name: "q", label: "Text" },
    { name: "kind", label: "Kind", options: [["todo", "Todos"], ["issue", "Issues"]] },
    { name: "priority", label: "A todo's priority", options: ["high", "medium", "low"] },
    { name: "severity", label: "An issue's severity", options: ["critical", "major", "minor"] },
    await storeProjectFilter(page),
  ];
  /** @param {string} type @param {string} title */
  const add = (type, title) => page.writable
    && h("button", { id: `add-${type}`, onclick: () => addDialog(page, { title, metadata: { type }, project: param(page, "project") }) }, title);
  const closed = param(page, "tab") === "closed", status = closed ? "closed" : "open";
  return h("div", { class: "stack" },
    heading("Todos and issues", "Work that was noted for later", add("todo", "Add a todo"), add("issue", "Add an issue")),
    tabs(page, [["open", "Open"], ["closed", "Closed"]]),
    await filtered(page, filters, async (signal) => {
      const { memories, total, pager } = await paged(page, pageSize, (range) => page.call("listMemories", { ...range, ...wanted(page, closed) }, signal));
      if (total === 0) return noMatch(page, filters) || empty(`Nothing is ${status}`, `No todo or issue that this token may read is ${status}.`);
      return [summary(count(total, status, status)), rows(memories.map((task, i) => row(page, task, i))), pager];
    }));
}

/** Any status but "closed" counts as open. @param {Page} page @param {boolean} closed @returns {Request<"listMemories">} */
function wanted(page, closed) {
  const kind = param(page, "kind");
  return {
    task: kind === "todo" || kind === "issue" ? kind : "any", contains: param(page, "q"), project: param(page, "project"),
    metadata: { status: closed ? "closed" : { ne: "closed" }, priority: param(page, "priority"), severity: param(page, "severity") },
  };
}

/** @param {Page} page @param {AnyMemory} task @param {number} position */
function row(page, task, position) {
  const { type, priority, severity, closed_reason } = task.metadata, closed = task.status === "closed", verb = closed ? "Reopen" : "Close";
  const details = labels({ ...task, status: undefined });
  details.firstChild?.after(...[type, priority, severity].flatMap((word) => (typeof word === "string" ? badge(word, urgencyTones.get(word) ?? "plain") : [])));
  async function change() {
    await setClosed(page, task.id, !closed);
    refocus(`#task-${position}`); // the next one's link, so that a second Enter decides nothing
  }
  return h("div", { class: "task" },
    h("a", { id: `task-${position}`, href: memoryHref(page, task.id) },
      h("p", { class: "text clamp", dir: "auto" }, task.content), details,
      closed && typeof closed_reason === "string" && note("Closed: ", h("bdi", {}, closed_reason))),
    mayChange(page, task) && actionButton({ id: `close-${task.id}`, "aria-label": `${verb} #${task.id}` }, verb, change));
}

/** @param {Page} page @param {number} id @param {boolean} closed */
async function setClosed(page, id, closed) {
  try {
    const { changed } = await page.call("closeTask", { id, reopen: !closed });
    if (!changed) toast(`#${id} was already ${closed ? "closed" : "open"}.`);
    else if (!closed) toast(`Reopened #${id}.`);
    else toast(`Closed #${id}.`, { action: actionButton({ id: "undo" }, "Undo", () => setClosed(page, id, false)) });
  } finally {
    await page.reload();
  }
}
