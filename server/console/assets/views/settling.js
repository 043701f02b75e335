// Settles a conflict, undoes that, and says what came of either. What can be undone lasts as long as the tab's sign-in.
import { failedWith } from "../app/request.js";
import { count, messageOf } from "../ui/format.js";
import { memoryLink } from "../ui/memories.js";
import { toast } from "../ui/toast.js";
/** @import { Page } from "../app/route.js" */
/** @import { Conflict, Memory, Request } from "../../api.d.ts" */
/** @typedef {Request<"resolveConflict">["keep"]} Keep */
/** @typedef {{ids: [number, number], at: string, index: number}} Settlement index was the conflict's place in the queue */

const maxUndos = 200, maxNamed = 3;

/** @param {Page} page @returns {Settlement[]} */
const settlements = ({ store }) => JSON.parse(sessionStorage.getItem(`memweir.settled.${store}`) ?? "[]");

/** @param {Page} page @param {Settlement[]} all */
const keepSettlements = ({ store }, all) => sessionStorage.setItem(`memweir.settled.${store}`, JSON.stringify(all.slice(-maxUndos)));

/** @param {Page} page */
export const lastSettlement = (page) => settlements(page).at(-1);

/** @param {Conflict} conflict @param {Keep} keep */
export const loserOf = (conflict, keep) => ({ new: conflict.old, old: conflict.new, both: undefined })[keep];

/**
 * Resolves to whether the conflict is closed now, by this decision or by another's.
 * @param {Page} page @param {Conflict} conflict
 * @param {{keep: Keep, force?: boolean, index: number, overrule: () => Node}} decision overrule makes the button for an admin after a veto
 */
export async function settle(page, conflict, { keep, force, index, overrule }) {
  const [id, other_id] = [conflict.new.id, conflict.old.id];
  try {
    const { settlement } = await page.call("resolveConflict", { id, other_id, keep, force });
    if (settlement) keepSettlements(page, [...settlements(page), { ids: [id, other_id], at: settlement.at, index }]);
    const kept = keep === "both" ? `Kept both #${other_id} and #${id}.` : `Kept #${conflict[keep].id} and retired #${loserOf(conflict, keep)?.id}.`;
    toast([kept, ...alsoClosed(page, settlement?.also_closed ?? [])]);
    return true;
  } catch (error) {
    const closed = failedWith(error, "not_found"), vetoed = failedWith(error, "conflict") && messageOf(error).includes("overrules a module");
    if (closed) toast(`Your choice was not applied. ${await whatClosed(page, conflict)}`, { tone: "warn" });
    else toast(messageOf(error), { tone: "bad", action: vetoed && page.admin && overrule() });
    return closed;
  }
}

/** @param {Page} page @param {number[]} ids */
function alsoClosed(page, ids) {
  if (ids.length === 0) return [];
  const links = ids.slice(0, maxNamed).flatMap((id, i) => [i > 0 ? ", " : "", memoryLink(page, id)]);
  return [` That also ends its ${count(ids.length, "other conflict")}, with `, ...links, ids.length > maxNamed ? " and more." : "."];
}

/** @param {Page} page @param {Conflict} conflict */
async function whatClosed(page, conflict) {
  const sides = await Promise.all([conflict.old, conflict.new].map(({ id }) => page.call("getMemory", { id }).catch(() => undefined)));
  const changes = sides.flatMap((side) => (side && side.state !== "active" ? [retirement(side)] : []));
  if (changes.length > 0) return `Meanwhile ${changes.join(", and ")}.`;
  return sides.every(Boolean) ? `Meanwhile someone else kept both #${conflict.old.id} and #${conflict.new.id}.` : "The conflict is no longer open.";
}

/** @param {Memory} memory */
function retirement({ id, state, superseded_by, retirements }) {
  const by = retirements?.findLast((period) => period.state === state)?.by || "someone else";
  return state === "superseded" ? `${by} replaced #${id}${superseded_by ? ` with #${superseded_by}` : ""}` : `${by} ${state} #${id}`;
}

/** Undoes the last settlement, and returns it. One that the server refuses is dropped, so that those before it can be reached. @param {Page} page */
export async function undo(page) {
  const last = lastSettlement(page);
  if (!last) return undefined;
  const [id, other_id] = last.ids;
  const refusal = await page.call("reopenConflict", { id, other_id, settled_at: last.at }).then(() => "", (error) => {
    if (failedWith(error, "not_found")) return "One of the two no longer exists, or this token may no longer read it.";
    if (failedWith(error, "conflict", "forbidden", "protected_fragment")) return messageOf(error);
    throw error;
  });
  keepSettlements(page, settlements(page).slice(0, -1));
  if (refusal) toast(`The conflict between #${other_id} and #${id} was not reopened. ${refusal}`, { tone: "warn" });
  else toast(`Undone. The conflict between #${other_id} and #${id} is open again.`);
  return refusal ? undefined : last;
}
