// All that happened to a memory and its other versions, newest first.
import { wordDiff } from "../ui/diff.js";
import { h } from "../ui/dom.js";
import { ago, count, moment } from "../ui/format.js";
import { memoryLink, textOf } from "../ui/memories.js";
import { badge, facts, note } from "../ui/parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Decision, Edit, History, Memory, Retirement } from "../../api.d.ts" */
/** @import { Child } from "../ui/dom.js" */

/**
 * @typedef {object} Happening
 * @property {string} at
 * @property {string} what one word, for its badge
 * @property {Child[]} whom
 * @property {string} [by]
 * @property {() => Child[]} [body] drawn only once it is shown
 */

const shownAtFirst = 25, maxIDs = 1000;

/** @param {Page} page @param {History} history */
export async function historyOf(page, { versions, decisions, edits }) {
  const routine = (/** @type {Decision} */ decision) => decision.outcome === "kept" && !decision.proposed;
  const known = await memoriesIn(page, decisions.filter((decision) => !routine(decision)), versions);
  const happenings = [
    ...versions.map((version) => creation(page, version)),
    ...decisions.filter((decision) => !routine(decision)).map((decision) => weighing(page, decision, known)),
    ...versions.flatMap((version) => edits.filter(({ id }) => id === version.id).map((edit, i, all) => patch(page, edit, all.slice(i + 1), version))),
    ...versions.flatMap((version) => (version.retirements ?? []).flatMap((period) => retirement(page, version, period, decisions, known))),
  ].toReversed().toSorted((a, b) => Date.parse(b.at) - Date.parse(a.at));
  const kept = decisions.filter(routine).toReversed().map((decision) => weighing(page, decision, new Map()));
  return [
    ...happenings.slice(0, shownAtFirst).map(draw),
    folded(happenings.slice(shownAtFirst), count(happenings.length - shownAtFirst, "earlier event")),
    folded(kept, `${count(kept.length, "pair")} weighed, with both kept`),
  ];
}

/** The versions, and the other memories that the decisions are about. @param {Page} page @param {Decision[]} decisions @param {Memory[]} versions */
async function memoriesIn(page, decisions, versions) {
  const known = new Map(versions.map((version) => [version.id, version]));
  const ids = [...new Set(decisions.flatMap((decision) => [decision.old, decision.new]))].filter((id) => !known.has(id)).slice(0, maxIDs);
  if (ids.length > 0) for (const memory of (await page.call("listMemories", { ids, limit: maxIDs })).memories) known.set(memory.id, memory);
  return known;
}

/** @param {Happening} happening */
function draw({ at, what, whom, by, body }) {
  return h("article", { class: "change" }, h("div", { class: "labels" }, badge(what), h("span", {}, whom), by && h("span", {}, `by ${by}`), ago(at)), body?.());
}

/** @param {Happening[]} happenings @param {string} label */
function folded(happenings, label) {
  const details = h("details", { class: "kept" }, h("summary", {}, label));
  details.addEventListener("toggle", () => details.append(...happenings.map(draw)), { once: true });
  return happenings.length > 0 && details;
}

/** @param {Page} page @param {Memory} version @returns {Happening} */
function creation(page, { id, created_at, author, source }) {
  return { at: created_at, what: "added", whom: [memoryLink(page, id), source && ` from ${source}`], by: author };
}

/** @param {Memory} [old] @param {Memory} [next] */
function difference(old, next) {
  const diff = old && next && wordDiff(textOf(old), textOf(next));
  return diff && h("div", { class: "diff" }, diff.before, diff.after);
}

/** @param {Page} page @param {Decision} decision @param {Map<number, Memory>} known @returns {Happening} */
function weighing(page, decision, known) {
  const { cosine, context, reason, forced } = decision, gates = decision.gates ?? [];
  const vetoed = decision.outcome === "kept" && decision.proposed;
  return {
    at: decision.at, what: vetoed ? "veto" : decision.outcome, by: decision.caller,
    whom: [memoryLink(page, decision.old), " → ", memoryLink(page, decision.new), cosine !== null && `, similarity ${cosine.toFixed(2)}`, forced && ", forced"],
    body: () => [
      difference(known.get(decision.old), known.get(decision.new)),
      context && h("blockquote", { dir: "auto" }, h("b", {}, "Context: "), context),
      gates.length === 0 ? reason && note(reason) : h("details", {}, h("summary", {}, reason || "The gates' verdicts"), h("ul", { class: "gates" }, gates.map((gate) =>
        h("li", {}, h("b", {}, gate.module ?? gate.gate), h("span", {}, badge(gate.verdict), gate.shadow && badge("shadow")), h("span", { class: "reason" }, gate.reason))))),
    ],
  };
}

/**
 * The start of a period in which a version was not active, unless a decision tells of it, and its end.
 * @param {Page} page @param {Memory} version @param {Retirement} period @param {Decision[]} decisions @param {Map<number, Memory>} known
 */
function retirement(page, version, { state, at, by, reason, successor, expired, undone_at, undone_by }, decisions, known) {
  const self = () => memoryLink(page, version.id);
  /** @type {Happening[]} */
  const happenings = [];
  if (!decisions.some((decision) => decision.outcome === "superseded" && decision.old === version.id && decision.new === successor)) {
    happenings.push({
      at, by, what: expired ? "expired" : state, whom: successor ? [self(), " → ", memoryLink(page, successor)] : [self()],
      body: () => [difference(version, known.get(successor ?? 0)), reason && note(reason)],
    });
  }
  if (undone_at) happenings.push({ at: undone_at, by: undone_by, what: "restored", whom: [self(), `, which had been ${state}`] });
  return happenings;
}

/**
 * An edit has the labels from before it. Those after it are the next edit's, or else the memory's.
 * @param {Page} page @param {Edit} edit @param {Edit[]} later @param {Memory} memory @returns {Happening}
 */
function patch(page, edit, later, memory) {
  const after = later[0] ?? memory, access = later.find((next) => next.access)?.access ?? memory;
  const list = (/** @type {string[] | undefined} */ names) => names?.join(", ");
  const keys = new Set([...Object.keys(edit.metadata), ...Object.keys(after.metadata)]);
  /** @type {(string | undefined)[][]} the name, and the values before and after */
  const fields = [
    ["Tags", list(edit.tags), list(after.tags)],
    ["Project", edit.project, edit.new_project],
    ["Boost", edit.boost?.from.toString(), edit.boost?.to.toString()],
    ["Expires", edit.expires_at && moment(edit.expires_at), edit.new_expires_at && moment(edit.new_expires_at)],
    ...(edit.access ? /** @type {const} */ (["readers", "writers", "subjects"]).map((name) => [name, list(edit.access?.[name]), list(access[name])]) : []),
    ...[...keys].map((key) => [key, JSON.stringify(edit.metadata[key]), JSON.stringify(after.metadata[key])]),
  ];
  const changed = fields.filter(([, was, is]) => (was ?? "") !== (is ?? ""));
  return {
    at: edit.at, by: edit.by, what: edit.move ? "moved" : "edited", whom: [memoryLink(page, edit.id)],
    body: () => [changed.length > 0 && facts(changed.map(([name = "", was, is]) =>
      [name, h("span", {}, was ? h("del", {}, was) : "none", " → ", is ? h("ins", {}, is) : "none")]))],
  };
}
