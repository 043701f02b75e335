// The memories that have images, each with its first.
import { h } from "../ui/dom.js";
import { count } from "../ui/format.js";
import { figure } from "../ui/images.js";
import { paged } from "../ui/lists.js";
import { labels, memoryHref } from "../ui/memories.js";
import { empty, heading, note } from "../ui/parts.js";
import { code, filtered, noMatch, param, storeProjectFilter, summary } from "./page-parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { AnyMemory } from "../../api.d.ts" */

/** Small, as each image is fetched whole. */
const pageSize = 12;

/** @param {Page} page */
export async function galleryView(page) {
  const filters = [{ name: "q", label: "Text" }, await storeProjectFilter(page)];
  return h("div", { class: "stack" }, heading("Images", "The memories that have images"), await filtered(page, filters, async (signal) => {
    const { memories, total, pager } = await paged(page, pageSize, (range) =>
      page.call("listMemories", { ...range, with_images: true, contains: param(page, "q"), project: param(page, "project") }, signal));
    if (total === 0) return noMatch(page, filters) || empty("No images", ["No memory that this token may read has one. ", code("memweir image add ID FILE"), " attaches one."]);
    return [summary(count(total, "memory", "memories")), h("ol", { class: "gallery" }, memories.map((memory) => tile(page, memory))), pager];
  }));
}

/** @param {Page} page @param {AnyMemory} memory */
function tile(page, memory) {
  const [first, ...others] = memory.images ?? [];
  return h("li", {}, h("a", { class: "card", href: memoryHref(page, memory.id) },
    figure(page, memory.id, first), others.length > 0 && note(`and ${count(others.length, "more image")}`),
    h("p", { class: "clamp", dir: "auto" }, memory.content), labels(memory)));
}
