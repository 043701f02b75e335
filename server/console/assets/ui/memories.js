// A memory, as every list shows it.
import { h } from "./dom.js";
import { ago } from "./format.js";
import { badge } from "./parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { AnyMemory, Memory } from "../../api.d.ts" */
/** @import { Child } from "./dom.js" */

/** @param {AnyMemory} memory */
export const textOf = (memory) => (memory.state === "purged" ? "This text was purged." : memory.content);

/** @param {Page} page @param {number} id */
export const memoryHref = (page, id) => page.href(`memory/${id}`);

/** @param {Page} page @param {number} id */
export const memoryLink = (page, id) => h("a", { href: memoryHref(page, id) }, `#${id}`);

/** The line under a memory's text. @param {AnyMemory} memory */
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
    memory.tags.map((tag) => h("span", { class: "tag", dir: "auto" }, tag)),
    ago(memory.created_at),
  );
}

/** A link to a memory, for rows. @param {Page} page @param {AnyMemory} memory @param {{text?: Child | Child[], aside?: Child}} parts in place of its text, and after it */
export function memoryRow(page, memory, { text = textOf(memory), aside } = {}) {
  return h("a", { href: memoryHref(page, memory.id) }, h("div", {}, h("p", { class: "text clamp", dir: "auto" }, text), labels(memory)), aside);
}

/** The active version that a memory is, or that its successors lead to. @param {number} id @param {Memory[]} versions */
export function liveVersion(id, versions) {
  const byID = new Map(versions.map((version) => [version.id, version]));
  let version = byID.get(id);
  for (let left = versions.length; version?.superseded_by && left > 0; left--) version = byID.get(version.superseded_by);
  return version?.state === "active" ? version : undefined;
}
