// The list of conversations, and one of them.
import { h } from "../ui/dom.js";
import { ago, count, moment, number } from "../ui/format.js";
import { growing, paged, rows } from "../ui/lists.js";
import { memoryLink } from "../ui/memories.js";
import { empty, heading } from "../ui/parts.js";
import { aboutLabel, afterDrawing, code, filtered, noMatch, numberParam, param, projectLabel, storeProjectFilter, summary } from "./page-parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { AnyMemory, Reply } from "../../api.d.ts" */
/** @typedef {Reply<"getConversation">["messages"][number]} Message */

const threadsOnPage = 50, messagesOnPage = 200;

/** @param {Page} page */
export async function conversationsView(page) {
  const filters = [{ name: "q", label: "Thread or text" }, { name: "subject", label: "About (exact name)" }, await storeProjectFilter(page)];
  return h("div", { class: "stack" }, heading("Conversations", "Each thread, with its last message"), await filtered(page, filters, async (signal) => {
    const subject = param(page, "subject");
    const { memories, total, pager } = await paged(page, threadsOnPage, (range) => page.call("listMemories",
      { ...range, type: "turn", per_thread: true, contains: param(page, "q"), project: param(page, "project"), subject, subject_only: Boolean(subject) }, signal));
    if (total > 0) return [summary(count(total, "conversation")), rows(memories.map((turn) => row(page, turn))), pager];
    return noMatch(page, filters) || empty("No conversations",
      ["There is none that this token may read. An application sends them to ", code("POST /conversations"), ", and ", code("memweir import"), " brings in past ones."]);
  }));
}

/** @param {string} [owner] */
const ownerLabel = (owner) => owner && h("span", {}, "kept by ", h("bdi", {}, owner));

/** @param {Page} page @param {AnyMemory} turn */
function row(page, { id, metadata, heading: speaker, content, project, subjects, owner, created_at }) {
  const at = typeof metadata.occurred_at === "string" && Date.parse(metadata.occurred_at) ? metadata.occurred_at : created_at;
  return h("a", { href: page.href("conversation", { turn: id }) }, h("div", {},
    h("p", { class: "text clamp", dir: "auto" }, String(metadata.thread)),
    h("p", { class: "note clamp excerpt", dir: "auto" }, speaker && `${speaker}: `, content),
    h("div", { class: "labels" }, projectLabel(project), aboutLabel(subjects), ownerLabel(owner), ago(at))));
}

/** @param {Page} page */
export async function conversationView(page) {
  const id = numberParam(page, "turn");
  if (!id) return empty("No conversation", "The address names none. Choose one from the list.");
  const turn = await page.call("getMemory", { id });
  const thread = String(turn.metadata.thread ?? "");
  if (!thread) return empty("No conversation", `Memory #${turn.id} is in no thread.`);
  const read = (/** @type {string} */ cursor) => page.call("getConversation", { thread, turn_id: turn.id, limit: messagesOnPage, cursor });
  const first = await read("");
  if (first.total === 0) return empty("No messages", "They have been deleted, or this token may not read them.");
  const sought = (/** @type {Message} */ { turn_id }) => turn_id === numberParam(page, "message");
  const messages = await growing(page, {
    label: "Show later messages",
    reach: page.params.has("message") && turn.state === "active" ? sought : undefined,
    async load(cursor) {
      const reply = cursor ? await read(cursor) : first;
      return { items: reply.messages, next: reply.next_cursor, total: reply.total };
    },
    draw: (items, total = 0) => [
      h("ol", { class: "messages" }, items.map((one) => message(page, one, sought(one)))),
      items.length < total && summary(`The first ${number(items.length)} of ${number(total)}`),
    ],
  });
  if (!history.state) afterDrawing(() => messages.querySelector("[aria-current]")); // Back has a place of its own.
  const people = (first.subjects ?? []).map((name) => h("a", { href: page.href("person", { name }), dir: "auto" }, `about ${name}`));
  return h("div", { class: "stack" },
    heading(first.thread, h("span", { class: "labels" }, count(first.total, "message"), projectLabel(first.project), people, ownerLabel(first.owner))), messages);
}

/** @param {Page} page @param {Message} message @param {boolean} sought whether the address names it */
function message(page, { turn_id, role, name, content, at }, sought) {
  const kind = role === "user" || role === "assistant" ? role : "other";
  return h("li", { class: kind, ...(sought && { tabindex: -1, "aria-current": "true" }) },
    h("div", { class: "labels" }, h("b", { dir: "auto" }, name || role), name && role, h("time", { datetime: at }, moment(at)), memoryLink(page, turn_id)),
    h("p", { dir: "auto" }, content));
}
