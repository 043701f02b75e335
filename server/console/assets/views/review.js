// The review queue: one conflict at a time, side by side.
import { actionButton, isBusy } from "../app/action.js";
import { mayChange } from "../ui/access.js";
import { wordDiff } from "../ui/diff.js";
import { h } from "../ui/dom.js";
import { ago, count, number } from "../ui/format.js";
import { results } from "../ui/lists.js";
import { labels, memoryHref } from "../ui/memories.js";
import { banner, empty, heading, kbd, note } from "../ui/parts.js";
import { Queue } from "./review-queue.js";
import { lastSettlement, loserOf, settle, undo } from "./settling.js";
/** @import { Page } from "../app/route.js" */
/** @import { Conflict, Memory } from "../../api.d.ts" */
/** @import { Keep } from "./settling.js" */

const upcoming = 5;

/** @param {Page} page */
export async function reviewView(page) {
  const review = new Review(page);
  await review.body.refresh();
  Object.assign(page.keys, { j: () => review.step(1), k: () => review.step(-1) });
  for (const [key, id] of Object.entries({ n: "keep-new", o: "keep-old", b: "keep-both", u: "undo" })) page.keys[key] = () => document.getElementById(id)?.click();
  return review.body.element;
}

class Review {
  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    this.queue = new Queue(page);
    this.body = results(page, async (signal) => {
      const gone = await this.queue.load(signal);
      return this.draw(gone);
    });
  }

  /** @param {number} by */
  step(by) {
    this.go(this.queue.index + by);
  }

  /** @param {number} index */
  go(index) {
    if (!isBusy() && this.queue.aimAt(index)) void this.body.refresh();
  }

  /** Shows the queue as the server now has it. The page may have been left and opened again during the write. */
  reload() {
    this.queue.forget();
    return this.page.signal.aborted ? this.page.reload() : this.body.refresh();
  }

  /** @param {Conflict} conflict @param {Keep} keep @param {boolean} [force] */
  async settle(conflict, keep, force) {
    const overrule = () => actionButton({ id: "overrule" }, "Overrule", () => this.settle(conflict, keep, true));
    if (await settle(this.page, conflict, { keep, force, index: this.queue.index, overrule })) this.queue.aimPast(conflict, loserOf(conflict, keep));
    await this.reload();
  }

  async undo() {
    const reopened = await undo(this.page);
    if (reopened) this.queue.aimAtPair(reopened.ids, reopened.index);
    await this.reload();
  }

  /** @param {boolean} gone whether the conflict of the address is no longer open */
  draw(gone) {
    const { page, queue } = this, conflict = queue.at(queue.index), last = lastSettlement(page);
    const undoButton = page.writable &&
      actionButton({ id: "undo", disabled: !last, title: last && `Reopen the conflict between #${last.ids[0]} and #${last.ids[1]}` }, ["Undo", kbd("u")], () => this.undo());
    return [
      heading("Review", count(queue.total, "open conflict"), undoButton),
      gone && banner("plain", "The conflict of this address is no longer open."),
      conflict ? this.comparison(conflict) : empty("Nothing to review", "When two memories seem to disagree, both stay live and wait here."),
      this.next(),
    ];
  }

  /** @param {Conflict} conflict */
  comparison(conflict) {
    const diff = wordDiff(conflict.old.content, conflict.new.content), { index, total } = this.queue;
    const place = h("input", { id: "position", type: "number", min: 1, max: total, value: index + 1, "aria-label": "Place in the queue" });
    place.addEventListener("change", () => this.go(Math.trunc(place.valueAsNumber) - 1 || 0));
    return h("section", { class: "card conflict", "aria-label": `Conflict ${index + 1} of ${total}` },
      h("div", { class: "why" },
        note("Raised ", ago(conflict.raised_at), conflict.reason && `: ${conflict.reason}`),
        h("div", { class: "actions" }, this.stepButton(-1, "Previous", "k"), place, note(`of ${number(total)}`), this.stepButton(1, "Next", "j"))),
      h("div", { class: "sides" }, this.side("Old", conflict.old, diff.before), this.side("New", conflict.new, diff.after)),
      this.choices(conflict));
  }

  /** @param {string} title @param {Memory} memory @param {Node} text */
  side(title, memory, text) {
    const open = h("a", { href: memoryHref(this.page, memory.id) }, `Open #${memory.id}`), origin = memory.source ?? memory.author;
    return h("article", {}, h("header", {}, h("h2", {}, title, origin && ` · from ${origin}`), open), text, labels(memory),
      memory.document && note(`Part of the document “${memory.document}”, and changed only with that.`),
      this.page.writable && !mayChange(this.page, memory) && note("This token may not retire it."));
  }

  /** @param {number} by @param {string} label @param {string} key */
  stepButton(by, label, key) {
    const to = this.queue.index + by;
    return h("button", { id: `step-${key}`, disabled: to < 0 || to >= this.queue.total, "data-repeats": true, onclick: () => this.step(by) }, label, kbd(key));
  }

  /** @param {Conflict} conflict */
  choices(conflict) {
    if (this.page.health.read_only) return note("This store is read-only, so nothing can be settled.");
    if (!this.page.writable) return note("This token may only read. Settling needs the role write.");
    const mine = (/** @type {Memory} */ memory) => mayChange(this.page, memory);
    if (!mine(conflict.old) && !mine(conflict.new)) return note("This token may change neither of the two.");
    const barred = (/** @type {Memory | undefined} */ loser) => loser !== undefined && (Boolean(loser.document) || !mine(loser));
    return h("div", { class: "choices" }, /** @type {const} */ (["old", "both", "new"]).map((keep) =>
      actionButton({ id: `keep-${keep}`, class: keep !== "both" && "primary", disabled: barred(loserOf(conflict, keep)) },
        [`Keep ${keep}`, kbd(keep[0])], () => this.settle(conflict, keep))));
  }

  next() {
    const { queue } = this;
    const rows = queue.after(upcoming).map((conflict, i) =>
      h("li", {}, h("button", { onclick: () => this.step(i + 1) }, [conflict.old, conflict.new].map(({ content }) => h("span", { class: "clamp", dir: "auto" }, content)))));
    return rows.length > 0 && h("section", {}, h("h2", {}, "Up next"), h("ol", { class: "rows upcoming" }, rows));
  }
}
