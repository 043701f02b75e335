// Says what has just happened. On a narrow screen a notice has a row of its own, and so covers nothing.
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
    const floats = getComputedStyle(notice.closest("#notices") ?? notice).position === "fixed";
    if (floats && !notice.matches(":hover, :focus-within")) notice.remove();
  }, shownFor);
}

/** Says that a write is being sent again, until it is over. @param {() => void} stop @param {AbortSignal} over */
export function showWaiting(stop, over) {
  const place = document.querySelector("dialog[open] .waiting") ?? region("waiting"); // a modal dialog makes the rest inert
  if (place.hasChildNodes()) return;
  fill(place, h("div", { class: "notice warn" },
    h("p", {}, "The server is not answering. Trying again; nothing will be saved twice."),
    h("button", { type: "button", id: "stop-waiting", onclick: stop }, "Stop")));
  over.addEventListener("abort", () => fill(place));
}
