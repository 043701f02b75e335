// The pieces that several views share.
import { fill, h, region } from "./dom.js";
import { ago, messageOf } from "./format.js";
/** @import { Child } from "./dom.js" */
/** @import { Memory } from "../api.d.ts" */

const tones = Object.entries({
  good: ["active", "ok", "pass", "approve", "replaces", "published"],
  warn: ["flagged", "conflicts", "conflict", "flag", "stale", "degraded", "shadow", "forced", "stalled"],
  bad: ["deleted", "purged", "down", "refuse", "failed", "veto", "killed"],
});

/** A state, an outcome or a verdict, in its colour. @param {string} word */
export function badge(word) {
  const [tone] = tones.find(([, words]) => words.includes(word)) ?? ["plain"];
  return h("span", { class: `badge ${tone}` }, word);
}

/** @param {string} key */
export const kbd = (key) => h("kbd", {}, key);

/** @param {string} title @param {(Child | Child[])[]} children */
export const card = (title, ...children) => h("section", { class: "card" }, h("h2", {}, title), ...children);

/** @param {(Child | Child[])[]} children */
export const note = (...children) => h("p", { class: "note" }, ...children);

/** @param {string} title @param {Child} subtitle @param {Child[]} actions */
export function heading(title, subtitle, ...actions) {
  const words = h("div", {}, h("h1", {}, title), note(subtitle));
  return h("div", { class: "heading" }, words, h("div", { class: "actions" }, actions));
}

/** @param {string} title @param {string} advice @param {Child} [action] */
export function empty(title, advice, action) {
  return h("div", { class: "empty" }, h("h2", {}, title), note(advice), action);
}

/** @param {unknown} error @param {() => unknown} retry */
export function failure(error, retry) {
  const box = empty("This could not be loaded", messageOf(error), h("button", { onclick: retry }, "Try again"));
  box.setAttribute("role", "alert");
  return box;
}

/** Name and value pairs; those without a value are left out. @param {[string, Child][]} pairs */
export function facts(pairs) {
  const shown = pairs.filter(([, value]) => value);
  return h("dl", { class: "facts" }, shown.flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

/** @param {Memory} memory */
export const textOf = (memory) => (memory.state === "purged" ? "This text was purged." : memory.content);

/** The line under a memory's text. @param {Memory} memory */
export function labels(memory) {
  return h("div", { class: "labels" },
    h("span", { class: "id" }, `#${memory.id}`),
    memory.state !== "active" && badge(memory.state),
    memory.status && badge(memory.status === "closed" ? "closed" : "open"),
    Boolean(memory.boost) && badge("boosted"),
    Boolean(memory.conflicts?.length) && badge("conflict"),
    Boolean(memory.stale_warning) && badge("stale"),
    memory.relevant === false && badge("weak match"),
    memory.heading && h("span", { class: "place", dir: "auto", title: "The headings that it stood under" }, memory.heading),
    memory.project && h("span", { class: "project" }, memory.project),
    memory.tags.map((tag) => h("span", { class: "tag" }, tag)),
    ago(memory.created_at),
  );
}

let toastTimer = 0;

/** Says what just happened, for a few seconds. @param {string} message */
export function toast(message) {
  fill(region("toast"), h("p", {}, message));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(region("toast")), 6000);
}

/**
 * Returns a runner of writes, which drops a write while another is under way, and reports a failure.
 * @returns {(write: () => Promise<unknown>) => Promise<void>}
 */
export function oneAtATime() {
  let busy = false;
  return async (write) => {
    if (busy) return;
    busy = true;
    await write().catch((error) => toast(messageOf(error)));
    busy = false;
  };
}
