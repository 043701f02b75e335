/** @import { Page } from "../app/route.js" */
/** @import { Memory } from "../../api.d.ts" */

/**
 * Whether to offer a change of a memory. The server decides, by Caller.MayWrite: this only spares a refusal.
 * @param {Page} page @param {Memory} memory
 */
export function mayChange({ writable, admin, grant: { agent, subject } }, { owner, writers = [], subjects = [] }) {
  const isWriter = admin || !owner || owner === agent || writers.some((name) => name === "*" || name === agent);
  return writable && isWriter && (!subject || (subjects.length === 1 && subjects[0] === subject));
}
