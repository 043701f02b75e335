// Restoring a replaced fact leaves two live versions of it. This says so, and offers to settle them.
import { mayChange } from "../ui/access.js";
import { formDialog } from "../ui/dialog.js";
import { wordDiff } from "../ui/diff.js";
import { h } from "../ui/dom.js";
import { checkbox } from "../ui/fields.js";
import { liveVersion, memoryLink } from "../ui/memories.js";
import { banner } from "../ui/parts.js";
import { toast } from "../ui/toast.js";
/** @import { Page } from "../app/route.js" */
/** @import { LinkedMemory, Memory } from "../../api.d.ts" */

/** @param {Page} page @param {Memory} memory */
export async function restore(page, { id }) {
  const { changed, memory, warnings = [] } = await page.call("restoreMemory", { id });
  const outcome = memory.state === "active" ? `Restored #${id}.` : `#${id} is no longer deleted, but is still superseded.`;
  toast([changed ? outcome : `#${id} had been restored already.`, ...warnings.map((warning) => ` Note: ${warning}.`)], { tone: warnings.length > 0 ? "warn" : undefined });
  await page.reload();
}

/** The live version that the memory's last successor leads to, unless that is the memory itself. @param {Memory} memory @param {Memory[]} versions */
function liveSuccessor(memory, versions) {
  const successor = liveVersion(memory.retirements?.findLast((retirement) => retirement.successor)?.successor ?? 0, versions);
  return successor?.id === memory.id ? undefined : successor;
}

/** @param {Page} page @param {LinkedMemory} memory @param {Memory[]} versions */
export function besideSuccessor(page, memory, versions) {
  const successor = memory.state === "active" && liveSuccessor(memory, versions);
  if (!successor || memory.conflicts.some(({ id }) => id === successor.id)) return false;
  return banner("warn", ["It was restored, and ", memoryLink(page, successor.id), ", which had replaced it, is live too. The two may contradict each other."],
    mayChange(page, memory) && h("button", { id: "settle", onclick: () => settleDialog(page, memory, successor) }, "Settle"));
}

/** @param {Page} page @param {Memory} restored @param {Memory} successor */
function settleDialog(page, restored, successor) {
  const diff = wordDiff(restored.content, successor.content);
  /** @type {Record<string, {label: string, from: Memory, to: Memory, type: "supersedes" | "contradicts"}>} */
  const choices = {
    restored: { label: `Keep #${restored.id}, the restored one`, from: restored, to: successor, type: "supersedes" },
    successor: { label: `Keep #${successor.id}, which had replaced it`, from: successor, to: restored, type: "supersedes" },
    later: { label: "Decide later, in Review", from: restored, to: successor, type: "contradicts" },
  };
  formDialog({
    title: `Settle #${restored.id} and #${successor.id}`, submit: "Settle",
    body: [
      h("div", { class: "diff" }, diff.before, diff.after),
      h("div", { role: "radiogroup", "aria-label": "Which stays live" },
        Object.entries(choices).map(([value, { label }]) => checkbox(label, { type: "radio", name: "keep", value, checked: value === "restored" }))),
    ],
    async run(values) {
      const { from, to, type } = choices[String(values.get("keep"))];
      await page.call("addLink", { id: from.id, to: to.id, type });
      toast(type === "supersedes" ? `Kept #${from.id} and retired #${to.id}.` : "The two now wait in Review.");
      await page.reload();
    },
  });
}
