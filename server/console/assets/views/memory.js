// A memory's page: its text, its lineage, its history, and what can be done to it.
import { actionButton } from "../app/action.js";
import { mayChange } from "../ui/access.js";
import { h } from "../ui/dom.js";
import { moment } from "../ui/format.js";
import { imagesCard } from "../ui/images.js";
import { labels, memoryLink, textOf } from "../ui/memories.js";
import { badge, banner, card, empty, facts, heading, note } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
import { deleteEach, moveDialog, retagDialog } from "./bulk.js";
import { editDialog } from "./editing.js";
import { historyOf } from "./history.js";
import { lineage } from "./lineage.js";
import { besideSuccessor, restore } from "./restoring.js";
/** @import { Page } from "../app/route.js" */
/** @import { LinkedMemory, Memory } from "../../api.d.ts" */

/** @param {Page} page */
export async function memoryView(page) {
  if (!/^[1-9]\d{0,14}$/.test(page.id)) return empty("No such memory", "A memory's address ends with its number.");
  const id = Number(page.id);
  const [memory, history, { links }] = await Promise.all([page.call("getMemory", { id }), page.call("getHistory", { id }), page.call("listLinks", { id })]);
  const beside = links.filter(({ type }) => type !== "supersedes");
  return h("div", { class: "stack" },
    heading(`Memory #${id}`, standing(page, memory), ...(mayChange(page, memory) ? actions(page, memory) : [])),
    conflictNotices(page, memory), besideSuccessor(page, memory, history.versions),
    h("section", { class: "card lead" }, h("p", { class: "text", dir: "auto", tabindex: 0 }, textOf(memory)), labels(memory)),
    imagesCard(page, memory),
    history.versions.length + beside.length > 1 && card("Lineage and links", lineage(page, memory, history.versions, beside)),
    h("div", { class: "split uneven" }, card("History", await historyOf(page, history)), card("Details", details(page, memory))),
  );
}

/** @param {Page} page @param {Memory} memory */
function standing(page, memory) {
  const reason = memory.retirements?.findLast(({ undone_at }) => !undone_at)?.reason;
  return h("span", { class: "standing" },
    badge(memory.state),
    memory.superseded_by !== null && h("span", {}, "Replaced by ", memoryLink(page, memory.superseded_by)),
    memory.state === "deleted" && reason,
    memory.stale_warning,
  );
}

/** @param {Page} page @param {LinkedMemory} memory */
const conflictNotices = (page, { id, conflicts }) => conflicts.map((rival) =>
  banner("warn", ["It seems to contradict ", memoryLink(page, rival.id), "."], h("a", { class: "button", href: page.href("review", { at: `${id}-${rival.id}` }) }, "Review")));

/** Delete and Restore have different ids, so that the focus never passes from one to the other. @param {Page} page @param {Memory} memory */
function actions(page, memory) {
  const restoreButton = actionButton({ id: "restore" }, "Restore", () => restore(page, memory));
  if (memory.state === "purged" || (memory.document && memory.state === "active")) return [];
  if (memory.state !== "active") return [restoreButton];
  page.keys.e = () => editDialog(page, memory);
  return [
    memory.status !== undefined && closeButton(page, memory),
    h("button", { id: "edit", onclick: page.keys.e }, "Edit"),
    h("button", { id: "retag", onclick: () => retagDialog(page, [memory]) }, "Retag"),
    h("button", { id: "move", onclick: () => moveDialog(page, [memory]) }, "Move"),
    actionButton({ id: "delete", class: "danger" }, "Delete", () => deleteEach(page, [memory])),
  ];
}

/** @param {Page} page @param {Memory} memory a todo or an issue */
function closeButton(page, { id, status }) {
  const reopen = status === "closed";
  return actionButton({ id: "close-task" }, reopen ? "Reopen" : "Close", async () => {
    await page.call("closeTask", { id, reopen });
    toast(reopen ? `Reopened #${id}.` : `Closed #${id}.`);
    await page.reload();
  });
}

/** @param {Page} page @param {Memory} memory */
function details(page, memory) {
  const { id, project, author, document, subjects, metadata } = memory;
  const link = (/** @type {string} */ view, /** @type {Record<string, string | number>} */ params, /** @type {string} */ text) =>
    h("a", { href: page.href(view, params), dir: "auto" }, text);
  return [
    facts([
      ["Created", moment(memory.created_at)], ["Project", project && link("search", { project }, project)], ["Source", memory.source],
      ["Author", author && link("search", { author }, author)], ["Owner", memory.owner],
      ["Readers", memory.readers?.join(", ")], ["Writers", memory.writers?.join(", ")],
      ["About", subjects && h("span", { class: "standing" }, subjects.map((name) => link("person", { name }, name)))],
      ["Expires", memory.expires_at && moment(memory.expires_at)],
      ["Document", document && link("document", { key: document, fragment: id }, document)],
      ["Thread", metadata.type === "turn" && typeof metadata.thread === "string" && link("conversation", { turn: id, message: id }, metadata.thread)],
      ["Graph", memory.state === "active" && link("graph", { memory: id }, "Show what is around it")],
    ]),
    document && note("It changes only with its document."),
    Object.keys(metadata).length > 0 && h("pre", {}, JSON.stringify(metadata, null, 2)),
  ];
}
