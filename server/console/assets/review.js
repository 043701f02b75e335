// The review queue: one conflict at a time, side by side.
import { wordDiff } from "./diff.js";
import { fill, h } from "./dom.js";
import { ago, count, number } from "./format.js";
import { empty, heading, kbd, labels, note, oneAtATime, toast } from "./parts.js";
import { memoryHref } from "./route.js";
/** @import { Page } from "./route.js" */
/** @import { Conflict, Memory } from "../api.d.ts" */
/** @typedef {"new" | "old" | "both"} Keep */

const pageSize = 100, upcoming = 5;

/** @param {Page} page */
export async function reviewView(page) {
  const queue = new Queue(page);
  await queue.load();
  Object.assign(page.keys, { j: () => queue.move(1), k: () => queue.move(-1) });
  if (page.role !== "read") {
    Object.assign(page.keys, {
      n: () => queue.settle("new"), o: () => queue.settle("old"), b: () => queue.settle("both"), u: () => queue.undo(),
    });
  }
  return queue.element;
}

class Queue {
  element = h("div", { class: "stack" });
  attempt = oneAtATime();
  /** @type {Conflict[]} */
  conflicts = [];
  /** @type {{conflict: Conflict, loser?: Memory}[]} */
  settled = [];
  total = 0;
  position = 0;

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {Conflict} [wanted] the conflict to show, if it is open */
  async load(wanted) {
    if (this.page.store.signal.aborted) return;
    ({ conflicts: this.conflicts, total: this.total } = await this.page.store.read(`conflicts?limit=${pageSize}`));
    const found = this.conflicts.findIndex((c) => c.new.id === wanted?.new.id && c.old.id === wanted.old.id);
    this.move(found < 0 ? 0 : found - this.position);
  }

  /** @param {number} step */
  move(step) {
    this.position = Math.max(0, Math.min(this.position + step, this.conflicts.length - 1));
    const focused = document.activeElement?.id;
    this.draw();
    if (focused) document.getElementById(focused)?.focus();
  }

  /** @param {Keep} keep */
  settle(keep) {
    const conflict = this.conflicts[this.position];
    if (!conflict) return;
    const loser = { new: conflict.old, old: conflict.new, both: undefined }[keep];
    // A refusal reloads too: someone else may have settled the conflict.
    void this.attempt(async () => {
      try {
        await this.page.store.write("POST", "conflicts/resolve", { id: conflict.new.id, other_id: conflict.old.id, keep });
        this.settled.push({ conflict, loser });
        toast(keep === "both" ? "Kept both." : `Kept #${conflict[keep].id} and retired #${loser?.id}.`);
      } finally {
        await this.load();
      }
    });
  }

  /**
   * Links the two as contradicting, and then restores the retired side. The link is no conflict until both are live,
   * so a failure between the two requests leaves the conflict settled, never lost.
   */
  undo() {
    const last = this.settled.at(-1);
    if (!last) return;
    const { conflict, loser } = last, { store } = this.page;
    // Whoever retired a side may write it, and perhaps not the other.
    const [from, to] = loser === conflict.old ? [conflict.old, conflict.new] : [conflict.new, conflict.old];
    void this.attempt(async () => {
      await store.write("POST", `memories/${from.id}/links`, { to: to.id, type: "contradicts" });
      if (loser) await store.write("POST", `memories/${loser.id}/restore`);
      this.settled.pop();
      toast("Undone. The conflict is open again.");
      await this.load(conflict);
    });
  }

  draw() {
    const conflict = this.conflicts[this.position];
    const undo = this.settled.length > 0 && h("button", { id: "undo", onclick: () => this.undo() }, "Undo", kbd("u"));
    const title = heading("Review", count(this.total, "open conflict"), undo);
    if (conflict) fill(this.element, title, this.comparison(conflict), this.next());
    else fill(this.element, title, empty("Nothing to review", "When two memories seem to disagree, both stay live and wait here."));
  }

  /** @param {Conflict} conflict */
  comparison(conflict) {
    const diff = wordDiff(conflict.old.content, conflict.new.content);
    const why = note(h("b", {}, `${this.position + 1} of ${number(this.total)}`), " · ", ago(conflict.raised_at), conflict.reason && ` · ${conflict.reason}`);
    return h("section", { class: "card conflict" },
      h("div", { class: "why" }, why, h("div", { class: "actions" }, this.stepButton(-1, "Previous", "k"), this.stepButton(1, "Next", "j"))),
      h("div", { class: "sides" }, this.side("Old", conflict.old, diff.before), this.side("New", conflict.new, diff.after)),
      this.page.role === "read"
        ? note("This token may only read. Settling needs the role write.")
        : h("div", { class: "choices" }, this.keepButton("old"), this.keepButton("both"), this.keepButton("new")),
    );
  }

  /** @param {string} title @param {Memory} memory @param {Node} text */
  side(title, memory, text) {
    const open = h("a", { href: memoryHref(this.page, memory.id) }, `Open #${memory.id}`);
    return h("article", {}, h("header", {}, h("h2", {}, title, memory.source && ` · from ${memory.source}`), open), text, labels(memory));
  }

  /** @param {number} step @param {string} label @param {string} key */
  stepButton(step, label, key) {
    return h("button", { id: `step-${key}`, disabled: !this.conflicts[this.position + step], onclick: () => this.move(step) }, label, kbd(key));
  }

  /** @param {Keep} keep */
  keepButton(keep) {
    return h("button", { id: `keep-${keep}`, class: keep !== "both" && "primary", onclick: () => this.settle(keep) }, `Keep ${keep}`, kbd(keep[0]));
  }

  next() {
    const rows = this.conflicts.slice(this.position + 1, this.position + 1 + upcoming).map((conflict, i) =>
      h("li", {}, h("button", { onclick: () => this.move(i + 1) },
        [conflict.old, conflict.new].map(({ content }) => h("span", { class: "clamp", dir: "auto" }, content)))));
    return rows.length > 0 && h("section", {}, h("h2", {}, "Up next"), h("ol", { class: "rows upcoming" }, rows));
  }
}
