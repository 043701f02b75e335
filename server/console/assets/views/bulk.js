// Retags, moves or deletes one memory or many. Each is a write of its own, and the outcome says which were made.
import { actionButton } from "../app/action.js";
import { failedWith } from "../app/request.js";
import { formDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { checkbox, field, textIn } from "../ui/fields.js";
import { count, messageOf, number } from "../ui/format.js";
import { note } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
import { excerpts, projectField, tagsIn } from "./editing.js";
/** @import { Page } from "../app/route.js" */
/** @import { Change, Memory } from "../../api.d.ts" */
/** @typedef {{changed: Memory[], same: number, left: number, problem: string, warnings: Set<string>}} Outcome */

/** The server lands writes that come together in one commit. A browser opens six connections to it. */
const writesAtOnce = 5;

/** @param {Memory[]} memories */
const nameOf = (memories) => (memories.length === 1 ? `#${memories[0].id}` : count(memories.length, "memory", "memories"));

/**
 * Writes to each memory, a few at once. It goes on past a refusal, and stops when the server is lost. The only memory's failure is thrown.
 * @param {Memory[]} memories
 * @param {(memory: Memory) => Promise<Change | undefined>} write
 * @param {{progress?: Element, stop?: AbortSignal}} options
 */
async function writeEach(memories, write, { progress, stop } = {}) {
  /** @type {Outcome} */
  const outcome = { changed: [], same: 0, left: memories.length, problem: "", warnings: new Set() };
  const queue = memories.entries();
  let lost = false;
  async function lane() {
    for (const [i, memory] of queue) {
      if (lost || stop?.aborted) return;
      if (progress && memories.length > 1) fill(progress, `${number(i + 1)} of ${number(memories.length)}. Cancel stops here.`);
      try {
        tally(outcome, memory, await write(memory));
      } catch (error) {
        if (memories.length === 1) throw error;
        lost ||= failedWith(error, "unknown_outcome", "unreachable", "bad_token");
        if (lost || !outcome.problem) outcome.problem = `#${memory.id}: ${messageOf(error)}`;
      }
    }
  }
  await Promise.all(Array.from({ length: writesAtOnce }, lane));
  return outcome;
}

/** @param {Outcome} outcome @param {Memory} memory @param {Change} [change] */
function tally(outcome, memory, change) {
  if (change?.changed) outcome.changed.push(memory);
  else outcome.same++;
  outcome.left--;
  for (const warning of change?.warnings ?? []) outcome.warnings.add(warning);
}

/** @param {Page} page @param {string} verb in the past tense @param {Outcome} outcome @param {Node | false} [action] */
function report(page, verb, { changed, same, left, problem, warnings }, action) {
  const sentences = [
    changed.length > 0 ? `${verb} ${nameOf(changed)}.` : "Nothing was changed.",
    same > 0 && `${count(same, "memory was", "memories were")} so already.`,
    left > 0 && `${count(left, "memory was", "memories were")} left. ${problem}`,
    ...[...warnings].slice(0, 2),
  ];
  toast(sentences.filter(Boolean).join(" "), { tone: left > 0 || warnings.size > 0 ? "warn" : undefined, action });
  return page.reload();
}

/** Changes only the tags that were asked for, whatever another has done to the rest. @param {Page} page @param {Memory[]} memories */
export function retagDialog(page, memories) {
  const present = [...new Set(memories.flatMap(({ tags }) => tags))], progress = note();
  formDialog({
    title: `Retag ${nameOf(memories)}`, submit: "Save",
    body: [
      field("Add tags", h("input", { name: "tags", autocomplete: "off", autocapitalize: "off" }), "With commas between them."),
      present.length > 0 && h("fieldset", {}, h("legend", {}, "Keep these"), present.map((tag) => checkbox(tag, { name: "keep", value: tag, checked: true }))),
      progress,
    ],
    async run(values, stop) {
      const kept = new Set(values.getAll("keep")), removed = new Set(present.filter((tag) => !kept.has(tag)));
      /** @param {Memory} memory */
      async function retag({ id }) {
        const { tags } = await page.call("getMemory", { id }, stop);
        return page.call("updateMemory", { id, tags: [...new Set([...tags.filter((tag) => !removed.has(tag)), ...tagsIn(values)])] });
      }
      await report(page, "Retagged", await writeEach(memories, retag, { progress, stop }));
    },
  });
}

/** @param {Page} page @param {Memory[]} memories */
export function moveDialog(page, memories) {
  const progress = note();
  formDialog({
    title: `Move ${nameOf(memories)}`, submit: "Move",
    body: [projectField(page, memories[0].project ?? ""), note("Earlier versions move too."), progress],
    async run(values, stop) {
      const project = textIn(values, "project");
      await report(page, "Moved", await writeEach(memories, ({ id }) => page.call("updateMemory", { id, project }), { progress, stop }));
    },
  });
}

/** @param {Page} page @param {Memory[]} memories */
export function deleteDialog(page, memories) {
  const progress = note();
  formDialog({
    title: `Delete ${nameOf(memories)}?`, submit: "Delete", danger: true,
    body: [excerpts(memories), note("Agents no longer find a deleted memory. It can be restored."), progress],
    run: (_, stop) => deleteEach(page, memories, { progress, stop }),
  });
}

/** @param {Page} page @param {Memory[]} memories @param {Parameters<typeof writeEach>[2]} [options] */
export async function deleteEach(page, memories, options) {
  const outcome = await writeEach(memories, ({ id }) => page.call("deleteMemory", { id }), options);
  /** A restore of what is no longer deleted would undo a supersession instead. @param {Memory} memory */
  async function undelete({ id }) {
    const { state } = await page.call("getMemory", { id }, new AbortController().signal);
    return state === "deleted" ? page.call("restoreMemory", { id }) : undefined;
  }
  const undo = actionButton({ id: "undo-delete" }, "Undo", async () => report(page, "Restored", await writeEach(outcome.changed, undelete)));
  await report(page, "Deleted", outcome, outcome.changed.length > 0 && undo);
}
