// One document: its text beside its outline, the passages that were cut from it, and its source.
import { actionButton } from "../app/action.js";
import { mayChange } from "../ui/access.js";
import { formDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { ago, count } from "../ui/format.js";
import { rows } from "../ui/lists.js";
import { memoryHref, memoryRow } from "../ui/memories.js";
import { banner, empty, heading } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
import { prose } from "./document-prose.js";
import { aboutLabel, afterDrawing, code, download, numberParam, pagedHere, param, projectLabel, reveal, tabs, tag } from "./page-parts.js";
/** @import { Page } from "../app/route.js" */
/** @import { Reply } from "../../api.d.ts" */
/** @typedef {Reply<"getDocument">} Whole */

const pageSize = 50;

/** @param {Page} page */
export async function documentView(page) {
  const which = { key: param(page, "key") ?? "", root_id: await rootOf(page) }, version = numberParam(page, "version");
  const [latest, asked] = await Promise.all([page.call("getDocument", which), version ? page.call("getDocument", { ...which, version }) : undefined]);
  const shown = asked ?? latest, isLatest = shown.version === latest.version;
  turnToFragment(page, shown);
  const save = () => download(new Blob([shown.content], { type: "text/markdown" }), shown.key.split("/").at(-1) || "document.md");
  return h("div", { class: "stack" },
    heading(shown.title || shown.key, h("bdi", {}, shown.key),
      h("a", { class: "button", href: memoryHref(page, shown.root_id) }, "History"),
      h("button", { id: "download", onclick: save }, "Download"),
      mayChange(page, shown.root) && isLatest && h("button", { id: "delete", class: "danger", onclick: () => askToDelete(page, shown) }, "Delete")),
    h("div", { class: "labels" }, projectLabel(shown.project), aboutLabel(shown.subjects), shown.tags.map(tag), ago(shown.updated_at), versions(page, shown.version, latest.version)),
    !isLatest && banner("warn", `This is version ${shown.version}. Searches find only version ${latest.version}.`,
      h("a", { class: "button", href: page.hrefWith({ version: undefined, section: undefined }) }, "Open the latest")),
    tabs(page, [["text", "Text"], ["passages", count(shown.fragments.length, "passage")], ["source", "Source"]]),
    await body(page, shown));
}

/** Several documents may have one key, so a link that names only a fragment is completed from that. @param {Page} page */
async function rootOf(page) {
  const id = numberParam(page, "fragment");
  if (id && !param(page, "root")) {
    const { metadata, links } = await page.call("getMemory", { id });
    page.remember({ root: metadata.type === "document_root" ? id : links.find(({ from, type }) => from === id && type === "extends")?.to });
  }
  return numberParam(page, "root");
}

/** Opens the page of passages that has the one which a link named, and puts the focus on it. @param {Page} page @param {Whole} whole */
function turnToFragment(page, { fragments }) {
  const id = numberParam(page, "fragment"), at = fragments.findIndex((fragment) => fragment.id === id);
  if (!id || at < 0) return;
  page.remember({ fragment: undefined, tab: "passages", page: Math.floor(at / pageSize) + 1 });
  afterDrawing(() => document.querySelector(`#view [href="${memoryHref(page, id)}"]`));
}

/** @param {Page} page @param {number} version @param {number} latest */
function versions(page, version, latest) {
  /** @param {string} label @param {number} to */
  const step = (label, to) => h("a", { id: label.toLowerCase(), href: page.hrefWith({ version: to < latest ? to : undefined, section: undefined, page: undefined }) }, label);
  return [h("span", {}, `version ${version} of ${latest}`), version > 1 && step("Earlier", version - 1), version < latest && step("Later", version + 1)];
}

/** @param {Page} page @param {Whole} whole */
async function body(page, { content, fragments }) {
  if (!content.trim()) return empty("No text", "This version of the document is empty.");
  if (param(page, "tab") === "source") return h("pre", { class: "card source" }, content);
  if (param(page, "tab") !== "passages") return text(page, content);
  if (fragments.length === 0) return empty("No passages", "Headings and images alone make none, so no search finds this document.");
  const { items, pager } = await pagedHere(page, pageSize, fragments);
  return [rows(items.map((fragment) => memoryRow(page, { ...fragment, tags: [], project: null }))), pager];
}

/** @param {Page} page @param {string} content */
function text(page, content) {
  const { article, sections } = prose(page, content), top = Math.min(...sections.map(({ level }) => level));
  const entries = sections.map(({ level, element }, i) => {
    const link = h("a", { class: `level-${Math.min(2, level - top)}`, dir: "auto", href: page.hrefWith({ section: i + 1 }) },
      h("span", { class: "clamp" }, element.textContent || "Untitled"));
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      page.remember({ section: i + 1 });
      reveal(element);
    });
    return h("li", {}, link);
  });
  const section = numberParam(page, "section");
  if (section && !history.state?.scroll) afterDrawing(() => sections[section - 1]?.element);
  return h("div", { class: "document" },
    entries.length > 1 && h("nav", { class: "outline", "aria-label": "Outline" }, h("h2", {}, "Outline"), h("ol", {}, entries)), article);
}

/** @param {Page} page @param {Whole} whole */
function askToDelete(page, { key, root_id, version, fragments, folder }) {
  formDialog({
    title: "Delete this document?", submit: "Delete", danger: true,
    body: [
      h("p", {}, code(key), ` and its ${count(fragments.length, "passage")} will no longer be found. They stay in the history, and can be restored.`),
      folder && h("p", {}, "It was synced from a folder. The next sync stores it again, unless its file is gone."),
    ],
    async run() {
      const { deleted_roots } = await page.call("deleteDocument", { key, root_id, version });
      if (deleted_roots === 0) {
        toast("Not deleted: a newer version was stored meanwhile. Here it is.", { tone: "warn" });
        return page.reload();
      }
      toast(`Deleted ${key}.`, { action: actionButton({ id: "undo" }, "Undo", () => restore(page, key, root_id)) });
      if (!page.signal.aborted) location.replace(page.href("documents"));
    },
  });
}

/** @param {Page} page @param {string} key @param {number} id */
async function restore(page, key, id) {
  await page.call("restoreMemory", { id });
  toast(`Restored ${key}.`);
  await page.reload();
}
