// The list of memories: the newest, or those that match what is typed in the search box.
import { searchBox } from "../app/search-box.js";
import { highlighted } from "../ui/diff.js";
import { h } from "../ui/dom.js";
import { count, number } from "../ui/format.js";
import { icon } from "../ui/icons.js";
import { ordinalIn, paged, results } from "../ui/lists.js";
import { memoryRow } from "../ui/memories.js";
import { banner, empty, heading } from "../ui/parts.js";
import { addDialog } from "./editing.js";
import { describeCount, filtersOf, searchFilters } from "./search-filters.js";
import { selectableList } from "./selection.js";
/** @import { Page } from "../app/route.js" */
/** @import { Hit, Stats } from "../../api.d.ts" */

const pageSize = 50, hitsAtOnce = 25, maxHits = 1000, typingPause = 120, previewChars = 200;

/** @param {Page} page */
export async function searchView(page) {
  const [stats, { subjects }] = await Promise.all([page.call("getStats", {}), page.call("listSubjects", { kind: "subject" })]);
  /** @type {ReturnType<typeof results>} */
  const list = results(page, (signal) => (page.params.get("q")?.trim() ? hits(page, signal, list.refresh) : newest(page, signal, stats)));
  let timer = 0;
  function takeQuery() {
    const q = searchBox.value.trim();
    if (q !== (page.params.get("q") ?? "").trim()) page.remember({ q, page: undefined, pages: undefined, counted: undefined });
  }
  searchBox.addEventListener("input", () => {
    takeQuery();
    list.element.ariaBusy = "true";
    clearTimeout(timer);
    timer = setTimeout(list.refresh, typingPause);
  }, { signal: page.signal });
  page.keys.j = page.keys.ArrowDown = () => moveFocus(list.element, 1);
  page.keys.k = page.keys.ArrowUp = () => moveFocus(list.element, -1);
  if (page.writable) page.keys.a = () => addDialog(page);
  takeQuery(); // what was typed while the view was loading
  await list.refresh();
  const add = page.writable && h("button", { id: "add", class: "primary", onclick: () => addDialog(page) }, icon("add"), "Add a memory");
  list.element.id = "results";
  return h("div", { class: "stack" }, heading("Memories", false, add), searchFilters(page, stats, subjects.map(({ name }) => name), list.refresh), list.element);
}

/** @param {HTMLElement} list @param {number} step */
function moveFocus(list, step) {
  const rows = [...list.querySelectorAll(".rows > li")];
  const next = rows.findIndex((row) => row.contains(document.activeElement)) + step;
  (next < 0 ? searchBox : rows[next]?.querySelector("a"))?.focus();
}

/** @param {Page} page @param {AbortSignal} signal @param {Stats} stats */
async function newest(page, signal, stats) {
  const counted = page.params.get("counted") ?? undefined, request = { ...filtersOf(page.params), counted };
  const { memories, total, offset, pager, note } = await paged(page, pageSize, (range) => page.call("listMemories", { ...request, ...range }, signal));
  const narrowed = counted && banner("plain", `As the overview counts them: ${describeCount(counted)}.`,
    h("a", { class: "button", href: page.hrefWith({ counted: undefined, page: undefined }) }, "Show all"));
  if (total === 0) return [narrowed, Object.values(request).some(Boolean) ? nothingMatches(page, note) : nothingActive(page, stats)];
  async function all() {
    const found = [];
    for (let cursor = /** @type {string | null} */ (""); cursor !== null; ) {
      const reply = await page.call("listMemories", { ...request, cursor, limit: 1000 }, signal);
      found.push(...reply.memories);
      cursor = reply.next_cursor;
    }
    return found;
  }
  const range = total > pageSize ? `${number(offset + 1)} to ${number(offset + memories.length)} of ` : "";
  const summary = `${range}${count(total, "memory", "memories")}${asOf(page)}`;
  return [narrowed, selectableList(page, { memories, summary, row: (memory) => memoryRow(page, memory), whole: { total, load: all } }), pager];
}

/** @param {Page} page @param {AbortSignal} signal @param {() => Promise<void>} refresh */
async function hits(page, signal, refresh) {
  const query = page.params.get("q") ?? "", pages = ordinalIn(page, "pages"), limit = Math.min(pages * hitsAtOnce, maxHits);
  const found = await page.call("search", { ...filtersOf(page.params), query, limit, preview_chars: previewChars }, signal);
  if (found.count === 0) return nothingMatches(page, found.note ?? found.hint);
  function showMore() {
    page.remember({ pages: pages + 1 });
    return refresh();
  }
  const summary = `${count(found.count, "result")} in ${found.took_ms} ms${asOf(page)}`;
  return [
    !found.results.some(({ relevant }) => relevant) && banner("warn", "Nothing clearly matches; these are only the nearest."),
    found.hint && banner("plain", found.hint),
    selectableList(page, { memories: found.results, summary, row: (hit) => hitRow(page, hit, query) }),
    found.count === limit && (limit < maxHits
      ? h("button", { id: "more", class: "more", onclick: showMore }, "Show more")
      : banner("plain", `A search gives its best ${number(maxHits)}. Narrow it, or clear it to page through all memories.`)),
  ];
}

/** @param {Page} page */
const asOf = ({ params }) => (params.get("as_of") ? `, as of the end of ${params.get("as_of")}` : "");

/** @param {Page} page @param {Hit} hit @param {string} query */
function hitRow(page, hit, query) {
  const similarity = hit.cosine !== null && h("div", { class: "similarity", title: "Similarity to the query" },
    hit.cosine.toFixed(2), h("progress", { value: Math.max(hit.cosine, 0), "aria-hidden": "true" }));
  return memoryRow(page, hit, { text: h("span", { class: "passage" }, highlighted(hit.preview ?? hit.content, query)), aside: similarity });
}

/** @param {Page} page @param {string} [why] */
const nothingMatches = (page, why) =>
  empty("Nothing matches", why ?? (page.params.get("q") ? "Try other words, or fewer filters." : "Try fewer filters."), h("a", { class: "button", href: page.href("search") }, "Clear the search"));

/** Says only what this token can know. @param {Page} page @param {Stats} stats */
function nothingActive(page, { superseded, deleted, purged }) {
  const hidden = page.admin ? "" : " Other agents' private memories are not shown.";
  if (superseded + deleted > 0) {
    return empty("No active memories", `${number(deleted)} deleted and ${number(superseded)} superseded.${hidden}`,
      h("a", { class: "button", href: page.href("search", { state: "all" }) }, "Show them"));
  }
  if (!page.admin) return empty("No memories that this token can read", hidden.trim());
  if (purged > 0) return empty("No memories left", `${count(purged, "memory was", "memories were")} purged.`);
  return empty("No memories yet", ["Connect an agent, or store a first fact with ", h("code", {}, "memweir absorb"), "."]);
}
