// Coding sessions: their list, what they did with a file, and one session's record.
import { h } from "../ui/dom.js";
import { ago, count, moment } from "../ui/format.js";
import { paged, rows } from "../ui/lists.js";
import { badge, banner, card, empty, heading, note } from "../ui/parts.js";
import { code, filtered, noMatch, numberParam, pagedHere, param, projectFilter, projectLabel, summary } from "./page-parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Reply } from "../../api.d.ts" */
/** @typedef {Reply<"getTimeline">["session"]} Session */
/** @typedef {Reply<"getTimeline">["observations"][number]} Observation */

const sessionsOnPage = 50, observationsOnPage = 100;
const kindTones = new Map([["failure", "bad"], ["edit", "good"]]);

/** @param {Page} page */
export async function sessionsView(page) {
  const title = heading("Sessions", "What coding agents did in the last 30 days");
  const recent = await page.call("listSessions", { limit: 1000 }); // the store's counts of projects leave sessions out
  if (recent.total === 0) {
    return h("div", { class: "stack" }, title, empty("No sessions", ["There is none that this token may read. ", code("memweir connect AGENT --observe"), " records them."]));
  }
  const filters = [{ name: "path", label: "File or folder" }, projectFilter(recent.sessions.map(({ project }) => project))];
  return h("div", { class: "stack" }, title, await filtered(page, filters, async (signal) => {
    const path = param(page, "path");
    return (path ? await fileHistory(page, path, signal) : await sessionList(page, signal)) || noMatch(page, filters);
  }));
}

/** @param {Page} page @param {AbortSignal} signal */
async function sessionList(page, signal) {
  const { sessions, total, pager } = await paged(page, sessionsOnPage, (range) => page.call("listSessions", { ...range, project: param(page, "project") }, signal));
  const row = (/** @type {Session} */ session) => h("a", { href: page.href("session", { memory: session.memory_id }) },
    h("div", {}, h("p", { class: "text clamp", dir: "auto" }, session.first_prompt || "A session without a prompt"), sessionLabels(session)));
  return total > 0 && [summary(count(total, "session")), rows(sessions.map(row)), pager];
}

/** @param {Page} page @param {string} path @param {AbortSignal} signal */
async function fileHistory(page, path, signal) {
  const { observations, total, pager } = await paged(page, observationsOnPage, (range) =>
    page.call("getFileHistory", { ...range, path: [path], project: param(page, "project") }, signal));
  const entry = (/** @type {Observation} */ one) => step(page, one, h("a", { href: page.href("session", { id: one.session }) }, "Its session"));
  return total > 0 && [summary(`${count(total, "observation")} of this path, newest first`), rows(observations.map(entry)), pager];
}

/** @param {Session} session */
function sessionLabels({ id, status, agent, owner, project, observation_count, last_at }) {
  return h("span", { class: "labels" },
    h("span", { class: "id", title: id }, id.slice(0, 8)), badge(status), projectLabel(project), [agent, owner].map((name) => name && h("bdi", {}, name)),
    h("span", {}, count(observation_count, "observation")), ago(last_at));
}

/** The address has the session's memory, or only its id, which several agents may share. @param {Page} page */
export async function sessionView(page) {
  const { session, observations } = await page.call("getTimeline", { anchor: numberParam(page, "memory"), session: param(page, "id") });
  const handoff = await page.call("getHandoff", { session: session.id });
  const { items, pager } = await pagedHere(page, observationsOnPage, observations);
  return h("div", { class: "stack" },
    heading(`Session of ${moment(session.started_at)}`, sessionLabels(session)),
    session.capped && banner("plain", "This session was full. Of what came later, only what the hand-off needs was kept."),
    h("div", { class: "split uneven" },
      h("div", { class: "results" }, items.length > 0 ? rows(items.map((one) => step(page, one))) : empty("No observations", "Nothing of this session is on record."), pager),
      handoff.session?.memory_id === session.memory_id && handoffCard(page, handoff)));
}

/** @param {Page} page @param {string} path */
const fileLink = (page, path) => h("a", { class: "file", href: page.href("sessions", { path }) }, path);

/** @param {Page} page @param {Observation} observation @param {Child} [link] */
function step(page, { kind, text, error, files = [], at }, link) {
  const isCommand = kind === "command" || kind === "failure", onlyNamesFiles = files.length > 0 && (kind === "edit" || kind === "read") && text.startsWith(files[0]);
  return h("div", { class: "step" },
    h("div", { class: "labels" }, badge(kind, kindTones.get(kind)), h("time", { datetime: at }, moment(at)), link),
    !onlyNamesFiles && h("p", { dir: "auto" }, isCommand ? code(text) : text),
    error && h("pre", {}, error),
    files.length > 0 && h("div", { class: "labels" }, files.map((path) => fileLink(page, path))));
}

/** @param {Page} page @param {Reply<"getHandoff">} handoff */
function handoffCard(page, { goal, files_changed, failures, open_todos }) {
  /** @param {string} title @param {Child[]} items */
  const part = (title, items) => items.length > 0 && h("div", { class: "part" }, h("h3", {}, title), h("ul", {}, items.map((item) => h("li", { dir: "auto" }, item))));
  return card("Hand-off", note("What the next session is told of this one."),
    part("Goal", goal ? [goal] : []), part("Files changed", files_changed.map((path) => fileLink(page, path))),
    part("Still failing", failures.map(({ text }) => code(text))), part("Open todos", open_todos));
}
