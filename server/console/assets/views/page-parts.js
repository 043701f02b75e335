// What the pages that list a store's content have in common.
import { h } from "../ui/dom.js";
import { filterBar } from "../ui/fields.js";
import { paged, results } from "../ui/lists.js";
import { empty } from "../ui/parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Child } from "../ui/dom.js" */
/** @import { Filter } from "../ui/fields.js" */

/** A parameter of the address, or undefined if it is empty. @param {Page} page @param {string} name */
export const param = (page, name) => page.params.get(name) || undefined;

/** A parameter that is a number, or undefined. @param {Page} page @param {string} name */
export const numberParam = (page, name) => Number(page.params.get(name)) || undefined;

/**
 * Filters, and under them the results that follow them.
 * @param {Page} page @param {Filter[]} filters @param {(signal: AbortSignal) => Promise<Child | Child[]>} draw
 */
export async function filtered(page, filters, draw) {
  const list = results(page, draw);
  await list.refresh();
  return [filterBar(page, filters, list.refresh), list.element];
}

/** What an empty list shows if one of the filters is set. @param {Page} page @param {Filter[]} filters */
export function noMatch(page, filters) {
  const cleared = page.hrefWith(Object.fromEntries(filters.map(({ name }) => [name, undefined])));
  return filters.some(({ name }) => param(page, name))
    && empty("Nothing matches", "Nothing that this token may read passes these filters.", h("a", { class: "button", href: cleared }, "Clear the filters"));
}

/** @param {Iterable<string | null>} names which may repeat @returns {Filter} */
export function projectFilter(names) {
  return { name: "project", label: "Project", options: [...new Set(names)].flatMap((name) => name || []).toSorted() };
}

/** @param {Page} page */
export const storeProjectFilter = async (page) => projectFilter(Object.keys((await page.call("getStats", {})).projects));

/** Pages a list that is already loaded. @template T @param {Page} page @param {number} size @param {T[]} all */
export const pagedHere = (page, size, all) => paged(page, size, async ({ offset }) => ({ items: all.slice(offset, offset + size), total: all.length }));

/** Whether any of the texts has the parameter q in it, in any letter case. @param {Page} page @param {(string | undefined)[]} texts */
export const matchesQuery = (page, texts) => texts.join("\n").toLowerCase().includes((param(page, "q") ?? "").toLowerCase());

/**
 * Links that switch the parameter "tab", which is left out for the first.
 * @param {Page} page @param {[name: string, label: string][]} choices
 */
export function tabs(page, choices) {
  const current = choices.find(([name]) => name === param(page, "tab")) ?? choices[0];
  return h("nav", { class: "tabs", "aria-label": "Parts of this page" }, choices.map(([name, label], i) => h("a", {
    id: `tab-${name}`, href: page.hrefWith({ tab: i > 0 ? name : undefined, page: undefined, pages: undefined }), "aria-current": name === current[0] && "page",
  }, label)));
}

/** @param {string} text */
export const summary = (text) => h("p", { class: "summary", role: "status" }, text);

/** @param {string} text */
export const tag = (text) => h("span", { class: "tag", dir: "auto" }, text);

/** @param {string} text */
export const code = (text) => h("code", {}, text);

/** @param {string | null | undefined} name */
export const projectLabel = (name) => name && h("span", { class: "project" }, name);

/** @param {string[]} [subjects] */
export const aboutLabel = (subjects) => subjects?.length ? h("span", {}, "about ", h("bdi", {}, subjects.join(", "))) : undefined;

/** Has the browser save a file. @param {Blob} file @param {string} name */
export function download(file, name) {
  const href = URL.createObjectURL(file), keptFor = 60_000;
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), keptFor);
}

/** Scrolls to an element of the view that is about to be shown. @param {() => Element | null | undefined} find */
export const afterDrawing = (find) => setTimeout(() => reveal(find()));

/** @param {Element | null | undefined} element */
export function reveal(element) {
  if (!(element instanceof HTMLElement)) return;
  element.focus({ preventScroll: true });
  element.scrollIntoView();
}
