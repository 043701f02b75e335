// The reader's place in the queue of conflicts. The address has it twice: "at" is the pair of ids, which holds while
// others write, and "n" is its number, which says where to look first, and where to go on if the pair is gone.
import { ordinalIn } from "../ui/lists.js";
/** @import { Page } from "../app/route.js" */
/** @import { Conflict, Memory } from "../../api.d.ts" */

const windowSize = 60, behind = 20, ahead = 6, scanSize = 1000;

/** @param {number[]} ids */
const pairName = (ids) => ids.toSorted((a, b) => b - a).join("-");

/** @param {Conflict} conflict */
const nameOf = (conflict) => pairName([conflict.new.id, conflict.old.id]);

export class Queue {
  /** @type {Conflict[]} those around the place, from offset on */
  conflicts = [];
  offset = 0;
  total = 0;
  index = 0;
  /** Whether the reader asked for the pair of the address, rather than only came to it. */
  insist = true;

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {number} index @returns {Conflict | undefined} */
  at(index) {
    return this.conflicts[index - this.offset];
  }

  /** @param {number} most */
  after(most) {
    const start = this.index - this.offset + 1;
    return this.conflicts.slice(start, start + most);
  }

  forget() {
    this.conflicts = [];
  }

  /** Changes the address, and reports whether that is another place. @param {number} index */
  aimAt(index) {
    const to = Math.max(0, Math.min(index, this.total - 1)), conflict = this.at(to);
    this.aim(conflict && nameOf(conflict), to, false);
    return to !== this.index || to !== index;
  }

  /** @param {number[]} ids @param {number} index where it was last seen */
  aimAtPair(ids, index) {
    this.aim(pairName(ids), index, true);
  }

  /** Aims at the next conflict that outlasts a settlement. @param {Conflict} settled @param {Memory} [loser] */
  aimPast(settled, loser) {
    if (nameOf(settled) !== this.page.params.get("at")) return;
    const next = this.after(windowSize).find((conflict) => conflict.new.id !== loser?.id && conflict.old.id !== loser?.id);
    this.aim(next && nameOf(next), this.index, false);
  }

  /** @param {string | undefined} at @param {number} index @param {boolean} insist */
  aim(at, index, insist) {
    this.insist = insist;
    this.page.remember({ at, n: index + 1 });
  }

  /** Goes to the place of the address, and reports whether a pair that was asked for is gone. @param {AbortSignal} signal */
  async load(signal) {
    const wanted = pairName((this.page.params.get("at") ?? "").split("-").map(Number).filter(Boolean));
    const hint = ordinalIn(this.page, "n") - 1;
    const find = () => this.conflicts.findIndex((conflict) => nameOf(conflict) === wanted);
    await this.cover(hint, signal);
    if (wanted && this.insist && find() < 0 && this.total > this.conflicts.length) await this.cover((await this.scan(wanted, signal)) ?? hint, signal);
    const found = find(), gone = Boolean(wanted) && this.insist && found < 0;
    this.index = found < 0 ? Math.max(0, Math.min(hint, this.total - 1)) : this.offset + found;
    const conflict = this.at(this.index);
    this.page.remember({ at: conflict && nameOf(conflict), n: conflict && this.index + 1 });
    return gone;
  }

  /** Loads the conflicts around a place, unless they are at hand. @param {number} index @param {AbortSignal} signal @returns {Promise<void>} */
  async cover(index, signal) {
    if (this.at(index) && this.at(Math.min(index + ahead, this.total - 1))) return;
    const offset = Math.max(0, index - behind);
    const { conflicts, total } = await this.page.call("listConflicts", { offset, limit: windowSize }, signal);
    Object.assign(this, { conflicts, total, offset });
    if (offset > 0 && offset >= total) await this.cover(Math.max(0, total - 1), signal);
  }

  /** Looks through the whole queue for a pair's place. @param {string} wanted @param {AbortSignal} signal */
  async scan(wanted, signal) {
    for (let offset = 0; offset < this.total; offset += scanSize) {
      const { conflicts } = await this.page.call("listConflicts", { offset, limit: scanSize }, signal);
      const found = conflicts.findIndex((conflict) => nameOf(conflict) === wanted);
      if (found >= 0) return offset + found;
    }
  }
}
