// The dialogs in which a memory's text is written: add, edit and merge.
import { actionButton } from "../app/action.js";
import { failedWith } from "../app/request.js";
import { formDialog } from "../ui/dialog.js";
import { wordDiff } from "../ui/diff.js";
import { fill, h } from "../ui/dom.js";
import { field, select, suggest, textIn } from "../ui/fields.js";
import { count } from "../ui/format.js";
import { liveVersion, memoryHref, memoryLink } from "../ui/memories.js";
import { note } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
/** @import { Page } from "../app/route.js" */
/** @import { FactDecision, Memory, Metadata } from "../../api.d.ts" */
/** @import { Child } from "../ui/dom.js" */

const maxExcerpts = 5;

/** @param {string} text */
const textArea = (text) => h("textarea", { name: "content", rows: 6, required: true, dir: "auto" }, text);

/** @param {FormData} values */
export const tagsIn = (values) => textIn(values, "tags").split(/[,，、]/).map((tag) => tag.trim()).filter(Boolean);

/** A choice among the projects that the store declares, or else any name. @param {Page} page @param {string} value */
export function projectField(page, value) {
  const { projects } = page.health;
  if (projects.length > 0) return field("Project", select({ name: "project" }, [["", "None"], ...projects], value));
  const input = h("input", { name: "project", value, placeholder: "None", autocomplete: "off", autocapitalize: "off" });
  const label = field("Project", input);
  page.call("getStats", {}).then((stats) => label.append(suggest(input, Object.keys(stats.projects))), () => {}); // The name can be typed without them.
  return label;
}

/** The start of the first few, to show what a decision is about. @param {Memory[]} memories */
export function excerpts(memories) {
  return h("ul", { class: "excerpts" },
    memories.slice(0, maxExcerpts).map(({ id, content }) => h("li", {}, h("span", { class: "id" }, `#${id}`), h("span", { class: "clamp", dir: "auto" }, content))),
    memories.length > maxExcerpts && h("li", { class: "note" }, `and ${count(memories.length - maxExcerpts, "other")}`));
}

/**
 * Says what was written, and what the server changed about it or warns of.
 * @param {Child[]} message @param {{redacted?: string[], warnings?: string[]}} reply @param {Child} [action]
 */
function tell(message, { redacted = [], warnings = [] }, action) {
  const remarks = redacted.length > 0 ? [`Secrets were taken out: ${redacted.join(", ")}.`, ...warnings] : warnings;
  toast([...message, ...remarks.map((remark) => ` ${remark}`)], { tone: remarks.length > 0 ? "warn" : undefined, action });
}

/**
 * A plain fact is absorbed, as an agent's is. One with metadata, such as a todo, is stored as it is.
 * It starts with the project, tag and subject that the list is narrowed by, so that it appears there.
 * @param {Page} page @param {{title?: string, metadata?: Metadata, project?: string}} preset
 */
export function addDialog(page, { title = "Add a memory", metadata, project = page.params.get("project") ?? "" } = {}) {
  const filled = (/** @type {string} */ name, /** @type {string} */ filter, /** @type {string} */ placeholder) =>
    h("input", { name, value: page.params.get(filter) ?? "", placeholder, autocomplete: "off", autocapitalize: "off" });
  formDialog({
    title, submit: "Add",
    body: [
      field("Text", textArea(""), !metadata && "It is weighed like any fact: a repeat is skipped, and it may replace an older one."),
      h("div", { class: "halves" }, projectField(page, project), field("Tags", filled("tags", "tag", "ops, billing"))),
      !page.grant.subject && field("Subject", filled("subject", "subject", "Nobody"), "The person that it is about."),
    ],
    async run(values) {
      const content = textIn(values, "content"), subject = textIn(values, "subject");
      const filing = { project: textIn(values, "project") || undefined, tags: tagsIn(values), subjects: subject ? [subject] : undefined, source: "console" };
      if (metadata) {
        const created = await page.call("createMemory", { ...filing, content, metadata });
        tell(["Added ", memoryLink(page, created.memory.id), "."], created);
      } else {
        const { decisions: [decision] } = await page.call("absorb", { ...filing, facts: [content] });
        if (!decision.stored || decision.memory_id === null) throw new Error(`Nothing was added: ${decision.reason}`);
        tell(["Added ", memoryLink(page, decision.memory_id), ".", ...consequences(page, decision)], decision);
      }
      await page.reload();
    },
  });
}

/** @param {Page} page @param {FactDecision} decision */
function consequences(page, { supersedes, superseded_by, conflicts }) {
  return [
    ...supersedes.flatMap((id) => [" It replaces ", memoryLink(page, id), "."]),
    ...(superseded_by ? [" It goes into the history of ", memoryLink(page, superseded_by), "."] : []),
    ...conflicts.flatMap((pair) => [" It ", h("a", { href: page.href("review", { at: `${pair.new.id}-${pair.old.id}` }) }, `conflicts with #${pair.old.id}`), "."]),
  ];
}

/**
 * If another writer replaces the memory meanwhile, the dialog keeps what was typed, shows their change, and then edits their version.
 * @param {Page} page @param {Memory} memory
 */
export function editDialog(page, memory) {
  const text = textArea(memory.content), before = text.value; // which has the field's own line ends
  const theirs = h("div", { class: "diff", hidden: true });
  let { id } = memory;
  text.setSelectionRange(before.length, before.length);

  /** @param {unknown} error @returns {Promise<never>} */
  async function explain(error) {
    const latest = failedWith(error, "conflict") && liveVersion(id, (await page.call("getHistory", { id })).versions);
    if (!latest || latest.id === id) throw error;
    const diff = wordDiff(memory.content, latest.content);
    fill(theirs, [diff.before, diff.after]);
    theirs.hidden = false;
    id = latest.id;
    throw new Error(`Nothing was saved: meanwhile ${latest.author || "someone"} replaced #${memory.id} with #${id}, as shown above. Save again to replace #${id} with your text.`);
  }
  formDialog({
    title: `Edit #${id}`, submit: "Save",
    body: [field("Text", text, "The new text becomes a new version. This one stays in the history."), theirs],
    async run() {
      const change = text.value === before ? undefined : await page.call("updateMemory", { id, content: text.value }).catch(explain);
      if (!change?.changed) return toast("Nothing was changed.");
      tell([`Saved as #${change.memory.id}, which replaces #${id}.`], change);
      if (!page.signal.aborted) location.assign(memoryHref(page, change.memory.id));
    },
  });
}

/** @param {Page} page @param {Memory[]} memories @param {string} [proposed] the text to start from, if not all of theirs */
export function mergeDialog(page, memories, proposed) {
  const oldestFirst = memories.toSorted((a, b) => a.id - b.id), texts = new Set(oldestFirst.map(({ content }) => content));
  formDialog({
    title: `Merge ${count(memories.length, "memory", "memories")}`, submit: "Merge",
    body: [excerpts(oldestFirst), field("Merged text", textArea(proposed ?? [...texts].join("\n"))), note("One new memory replaces them, with all of their tags.")],
    async run(values) {
      const change = await page.call("mergeMemories", { ids: oldestFirst.map(({ id }) => id), content: textIn(values, "content") });
      const undo = actionButton({ id: "undo-merge" }, "Undo", async () => {
        tell(["The merge is undone."], await page.call("undoMerge", { id: change.memory.id }));
        await page.reload();
      });
      tell(["Merged into ", memoryLink(page, change.memory.id), "."], change, undo);
      await page.reload();
    },
  });
}
