// Groups of memories that say the same, and merging them.
import { mayChange } from "../ui/access.js";
import { h } from "../ui/dom.js";
import { count, number } from "../ui/format.js";
import { paged } from "../ui/lists.js";
import { labels, memoryHref } from "../ui/memories.js";
import { badge, empty, heading } from "../ui/parts.js";
import { mergeDialog } from "./editing.js";
import { filtered, noMatch, numberParam, param, storeProjectFilter, summary } from "./page-parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Filter } from "../ui/fields.js" */
/** @import { Memory, Reply } from "../../api.d.ts" */
/** @typedef {Reply<"findDuplicates">["clusters"][number]} Cluster */

const pageSize = 20, maxMerged = 100;

/** @param {Page} page */
export async function duplicatesView(page) {
  /** @type {Filter[]} */
  const filters = [
    { name: "threshold", label: "Similarity", any: "85% or more", options: [["0.95", "95% or more"], ["0.75", "75% or more"]] },
    await storeProjectFilter(page),
    { name: "tag", label: "Tag" },
    { name: "from", label: "From (UTC)", type: "date" },
    { name: "to", label: "To (UTC)", type: "date" },
  ];
  return h("div", { class: "stack" }, heading("Duplicates", "Memories that seem to say the same, the closest first"), await filtered(page, filters, async (signal) => {
    const { clusters, total, pager } = await paged(page, pageSize, (range) => page.call("findDuplicates", {
      ...range, threshold: numberParam(page, "threshold"), project: param(page, "project"), tags_any: page.params.getAll("tag"),
      date_from: param(page, "from"), date_to: param(page, "to"),
    }, signal));
    if (total === 0) return noMatch(page, filters) || empty("No duplicates", "No two memories that this token may read seem to say the same. Documents and conversations are left out.");
    return [summary(count(total, "group")), ...clusters.map((cluster) => group(page, cluster)), pager];
  }));
}

/** The judge's word for the group, which is that of its most doubtful pair. @param {Cluster} cluster */
function verdict({ pairs }) {
  if (pairs.some((pair) => pair.verdict === "similar")) return badge("details differ", "warn");
  return pairs.every((pair) => pair.verdict) ? badge("same fact", "good") : badge("not judged");
}

/** The longest wording if the judge found one fact, and otherwise none, so that no detail is dropped unseen. @param {Cluster} cluster @param {Memory[]} chosen */
function proposedText({ pairs }, chosen) {
  return pairs.every((pair) => pair.verdict === "duplicate") ? chosen.toSorted((a, b) => b.content.length - a.content.length)[0].content : undefined;
}

/** @param {Page} page @param {Cluster} cluster */
function group(page, cluster) {
  const { memories, similarity } = cluster, writable = memories.every((memory) => mayChange(page, memory)), choosing = writable && memories.length > 2;
  const boxes = memories.map(({ id }, i) => h("input", { type: "checkbox", checked: i < maxMerged, "aria-label": `Include #${id}`, onchange: update }));
  const chosen = () => memories.filter((_, i) => boxes[i].checked);
  const merge = h("button", { id: `merge-${memories[0].id}`, onclick: () => mergeDialog(page, chosen(), proposedText(cluster, chosen())) });
  function update() {
    const { length } = chosen();
    merge.disabled = length < 2 || length > maxMerged;
    merge.textContent = length > maxMerged ? `At most ${maxMerged} at once` : `Merge ${number(length)}`;
  }
  update();
  return h("section", { class: "card cluster" },
    h("header", {},
      h("div", { class: "labels" }, h("h2", {}, `${number(memories.length)} memories`), `up to ${Math.round(similarity * 100)}% alike`, verdict(cluster)),
      writable && merge),
    h("ul", {}, memories.map((memory, i) => h("li", {},
      choosing && h("label", { class: "check" }, boxes[i]),
      h("a", { href: memoryHref(page, memory.id) }, h("p", { class: "text clamp", dir: "auto" }, memory.content), labels(memory))))));
}
