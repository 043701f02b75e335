// The pieces that several views share.
import { h } from "./dom.js";
import { messageOf } from "./format.js";
/** @import { Child } from "./dom.js" */

const tones = Object.entries({
  good: ["active", "ok", "pass", "approve", "replaces", "published", "restored"],
  warn: ["flagged", "conflicts", "conflict", "flag", "stale", "degraded", "shadow", "forced", "stalled"],
  bad: ["deleted", "purged", "down", "refuse", "failed", "veto", "killed"],
});

/** A state, an outcome or a verdict, in its colour. @param {string} word @param {string} tone good, warn, bad or plain */
export function badge(word, tone = tones.find(([, words]) => words.includes(word))?.[0] ?? "plain") {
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
  const words = h("div", {}, h("h1", { dir: "auto" }, title), subtitle && note(subtitle));
  return h("div", { class: "heading" }, words, h("div", { class: "actions" }, actions));
}

/** @param {string} title @param {Child | Child[]} advice @param {Child} [action] */
export function empty(title, advice, action) {
  return h("div", { class: "empty" }, h("h2", {}, title), note(advice), action);
}

/** Something that the reader of a page should know. @param {"plain" | "warn" | "bad"} tone @param {Child | Child[]} message @param {Child[]} actions */
export const banner = (tone, message, ...actions) => h("div", { class: `notice ${tone}` }, h("p", {}, message), actions);

/** Rows of cells, which become labelled lines on a narrow screen. @param {string[]} columns @param {(Child | Child[])[][]} rows */
export function table(columns, rows) {
  return h("table", { class: "table" },
    h("thead", {}, h("tr", {}, columns.map((name) => h("th", { scope: "col" }, name)))),
    h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((cell, i) => h("td", { "data-label": columns[i] }, h("div", {}, cell)))))));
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
