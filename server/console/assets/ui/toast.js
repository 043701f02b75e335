// Says what has just happened. A notice fits in the top bar or has a row of its own, and so covers nothing.
import { fill, h, region } from "./dom.js";
import { icon } from "./icons.js";
/** @import { Child } from "./dom.js" */

const shownFor = 8000, freshFor = 1500;
let timer = 0, shownAt = 0;

export const dismissToast = () => fill(region("toast"));

/** Dismisses the toast, unless it tells of what led to the page that is being opened. */
export const dismissOldToast = () => performance.now() - shownAt > freshFor && dismissToast();

/**
 * Shows a message in place of the last. A plain one goes after a few seconds, unless that would move the page.
 * @param {Child | Child[]} message
 * @param {{tone?: "warn" | "bad", action?: Child}} options the action is a button or a link
 */
export function toast(message, { tone, action } = {}) {
  const close = h("button", { class: "quiet square", "aria-label": "Dismiss", onclick: dismissToast }, icon("close"));
  const notice = h("div", { class: `notice ${tone ?? ""}`, role: tone === "bad" && "alert" }, h("p", {}, message), action, close);
  fill(region("toast"), notice);
  shownAt = performance.now();
  clearInterval(timer);
  if (tone) return;
  timer = setInterval(() => {
    const floats = getComputedStyle(notice).position === "fixed";
    if (floats && !notice.matches(":hover, :focus-within")) notice.remove();
  }, shownFor);
}

/** @type {Set<AbortController>} what stops each write that is being sent again */
const waiting = new Set();

/** Says that a write is being sent again, until it is over. @param {AbortController} stop @param {AbortSignal} over */
export function showWaiting(stop, over) {
  const place = document.querySelector("dialog[open] .waiting") ?? region("waiting"); // a modal dialog makes the rest inert
  waiting.add(stop);
  over.addEventListener("abort", () => {
    waiting.delete(stop);
    if (waiting.size === 0) for (const notice of document.querySelectorAll("#waiting, .waiting")) fill(notice);
  });
  if (place.hasChildNodes()) return;
  fill(place, h("div", { class: "notice warn" },
    h("p", {}, "The server is not answering. Trying again; nothing will be saved twice."),
    h("button", { type: "button", id: "stop-waiting", onclick: () => waiting.forEach((write) => write.abort()) }, "Stop")));
}
