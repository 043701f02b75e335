// Lists that reach every item, and keep their place in the address.
import { currentPlace, refocus } from "../app/route.js";
import { fill, h } from "./dom.js";
import { messageOf, number } from "./format.js";
import { failure, note } from "./parts.js";
import { toast } from "./toast.js";
/** @import { Page } from "../app/route.js" */
/** @import { Child } from "./dom.js" */

/**
 * A part of a page that loads by itself. Each refresh cancels the one before, so a late answer is never shown.
 * @param {Page} page
 * @param {(signal: AbortSignal) => Promise<Child | Child[]>} draw
 */
export function results(page, draw) {
  const element = h("div", { class: "results" });
  let latest = new AbortController();
  async function refresh() {
    latest.abort();
    latest = new AbortController();
    const signal = AbortSignal.any([latest.signal, page.signal]);
    element.ariaBusy = "true";
    const content = await draw(signal).catch((error) => failure(error, refresh));
    if (signal.aborted) return;
    const place = element.contains(document.activeElement) && currentPlace();
    fill(element, content);
    element.ariaBusy = "false";
    if (place) refocus(place.focus);
  }
  return { element, refresh };
}

/** @param {Child[]} items */
export const rows = (items) => h("ol", { class: "rows" }, items.map((item) => h("li", {}, item)));

/** A whole number from 1 on in the address, or else 1. @param {Page} page @param {string} name */
export const ordinalIn = (page, name) => Math.min(Math.max(Math.trunc(Number(page.params.get(name))) || 1, 1), 1e6);

/**
 * Loads the page of a list that the parameter "page" names, or the last one if the list has become shorter.
 * @template {{total: number}} T
 * @param {Page} page @param {number} size
 * @param {(range: {limit: number, offset: number}) => Promise<T>} load
 * @returns {Promise<T & {offset: number, pager: Child}>}
 */
export async function paged(page, size, load) {
  const at = ordinalIn(page, "page"), offset = (at - 1) * size;
  const reply = await load({ limit: size, offset });
  const last = Math.max(1, Math.ceil(reply.total / size));
  if (at > last) {
    page.remember({ page: last > 1 ? last : undefined });
    return paged(page, size, load);
  }
  /** @param {string} label @param {number} to */
  function step(label, to) {
    const there = to === at || to < 1 || to > last;
    return h("a", { class: "button", id: `page-${label.toLowerCase()}`, href: !there && page.hrefWith({ page: to > 1 ? to : undefined }), "aria-disabled": there && "true" }, label);
  }
  const pager = last > 1 && h("nav", { class: "pager", "aria-label": "Pages" },
    step("First", 1), step("Previous", at - 1), note(`Page ${number(at)} of ${number(last)}`), step("Next", at + 1), step("Last", last));
  return { ...reply, offset, pager };
}

/**
 * A list that grows by "Show more", for operations that have a cursor. The parameter "pages" says how far it has grown.
 * @template T
 * @param {Page} page
 * @param {object} options
 * @param {(cursor?: string) => Promise<{items: T[], next?: string | null, total?: number}>} options.load
 * @param {(items: T[], total?: number) => Child | Child[]} options.draw is given all that have been loaded, or none
 * @param {string} [options.label]
 * @param {(item: T) => boolean} [options.reach] The list starts out long enough to have such an item.
 */
export async function growing(page, { load, draw, label = "Show more", reach }) {
  const element = h("div"), more = h("button", { id: "more", class: "more", onclick: showMore }, label);
  let last = await load(), loaded = 1;
  const items = [...last.items];
  async function loadNext() {
    last = await load(last.next ?? undefined);
    items.push(...last.items);
    loaded++;
  }
  function show() {
    fill(element, draw(items, last.total));
    more.hidden = !last.next;
  }
  async function showMore() {
    if (more.ariaBusy === "true") return;
    more.ariaBusy = "true";
    await loadNext().catch((error) => page.signal.aborted || toast(messageOf(error), { tone: "bad" }));
    more.ariaBusy = "false";
    if (more.isConnected) page.remember({ pages: loaded });
    show();
  }
  for (let left = ordinalIn(page, "pages") - 1; left > 0 && last.next; left--) await loadNext();
  while (reach && last.next && !items.some(reach)) await loadNext();
  show();
  return h("div", {}, element, more);
}
