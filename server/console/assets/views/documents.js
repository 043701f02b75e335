// The list of documents.
import { h } from "../ui/dom.js";
import { ago, count } from "../ui/format.js";
import { rows } from "../ui/lists.js";
import { empty, heading } from "../ui/parts.js";
import { aboutLabel, code, filtered, matchesQuery, noMatch, pagedHere, param, projectFilter, projectLabel, summary } from "./page-parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Reply } from "../../api.d.ts" */
/** @typedef {Reply<"listDocuments">["documents"][number]} Listed */

const pageSize = 50;

/** @param {Page} page */
export async function documentsView(page) {
  const all = await allDocuments(page), title = heading("Documents", "Markdown texts, whose passages a search finds");
  if (all.length === 0) {
    return h("div", { class: "stack" }, title, empty("No documents", ["There is none that this token may read. ", code("memweir sync FOLDER"), " stores Markdown files."]));
  }
  const filters = [{ name: "q", label: "Name, title or tag" }, projectFilter(all.map(({ project }) => project))];
  return h("div", { class: "stack" }, title, await filtered(page, filters, async () => {
    const project = param(page, "project");
    const found = all.filter((one) => (!project || one.project === project) && matchesQuery(page, [one.key, one.title, ...one.tags]));
    const { items, pager } = await pagedHere(page, pageSize, found);
    return found.length > 0 ? [summary(count(found.length, "document")), rows(items.map((one) => row(page, one))), pager] : noMatch(page, filters);
  }));
}

/** @param {Page} page */
async function allDocuments(page) {
  /** @type {Listed[]} */
  const all = [];
  let cursor = "";
  do {
    const reply = await page.call("listDocuments", { limit: 10_000, cursor });
    all.push(...reply.documents);
    cursor = reply.next_cursor ?? "";
  } while (cursor);
  return all;
}

/** @param {Page} page @param {Listed} listed */
function row(page, { key, root_id, title, project, subjects, version, fragment_count, updated_at }) {
  return h("a", { href: page.href("document", { root: root_id, key }) }, h("div", {},
    h("p", { class: "text clamp", dir: "auto" }, title || key),
    h("div", { class: "labels" },
      title && h("span", { class: "place", dir: "auto" }, key), projectLabel(project), aboutLabel(subjects),
      h("span", {}, `version ${version} · ${count(fragment_count, "passage")}`), ago(updated_at))));
}
