// A list of memories in which several can be selected, and then retagged, moved, merged or deleted.
import { actionButton } from "../app/action.js";
import { fill, h } from "../ui/dom.js";
import { number } from "../ui/format.js";
import { rows } from "../ui/lists.js";
import { deleteDialog, moveDialog, retagDialog } from "./bulk.js";
import { mergeDialog } from "./editing.js";
/** @import { Page } from "../app/route.js" */
/** @import { Memory } from "../../api.d.ts" */

const maxMerged = 100;

/** The selection lasts from page to page of one list, and ends with another query or filter. */
let selection = { list: "", memories: /** @type {Map<number, Memory>} */ (new Map()) };

/** @param {Page} page */
function selectionIn(page) {
  const list = page.hrefWith({ page: undefined, pages: undefined });
  if (selection.list !== list) selection = { list, memories: new Map() };
  return selection.memories;
}

/**
 * @template {Memory} M
 * @param {Page} page
 * @param {object} list
 * @param {M[]} list.memories
 * @param {string} list.summary
 * @param {(memory: M) => Node} list.row
 * @param {{total: number, load: () => Promise<Memory[]>}} [list.whole] all of its pages
 */
export function selectableList(page, { memories, summary, row, whole }) {
  const status = h("p", { class: "summary", role: "status" }, summary);
  if (!page.writable) return h("div", { class: "results" }, status, rows(memories.map(row)));
  const selected = selectionIn(page), tools = h("div", { class: "actions" });
  const boxes = memories.map(({ id }) => h("input", { type: "checkbox", id: `select-${id}`, "aria-label": `Select #${id}` }));
  /** @type {HTMLInputElement} */
  const all = h("input", { type: "checkbox", id: "select-page", "aria-label": "Select all on this page", onclick: () => mark(memories, all.checked) });

  /** @param {Memory[]} some @param {boolean} on */
  function mark(some, on) {
    for (const memory of some) {
      if (on) selected.set(memory.id, memory);
      else selected.delete(memory.id);
    }
    boxes.forEach((box, i) => (box.checked = selected.has(memories[i].id)));
    all.checked = boxes.every((box) => box.checked);
    all.indeterminate = !all.checked && selected.size > 0;
    fill(status, selected.size > 0 ? `${number(selected.size)} selected` : summary);
    const rest = whole && all.checked && selected.size < whole.total &&
      actionButton({ id: "select-all", class: "small quiet" }, `Select all ${number(whole.total)}`, async () => mark(await whole.load(), true));
    const clear = h("button", { id: "select-none", class: "small quiet", onclick: () => [mark([...selected.values()], false), all.focus()] }, "Clear");
    fill(tools, selected.size > 0 && [rest, clear, ...actions(page, selected)]);
  }

  let last = 0;
  boxes.forEach((box, i) => box.addEventListener("click", ({ shiftKey }) => {
    const from = shiftKey ? last : i;
    last = i;
    mark(memories.slice(Math.min(from, i), Math.max(from, i) + 1), box.checked);
  }));
  page.keys.x = () => document.activeElement?.closest(".selectable > li")?.querySelector("input")?.click();
  mark(memories.filter(({ id }) => selected.has(id)), true);
  return h("div", { class: "results" },
    h("div", { class: "selection" }, h("label", {}, all), status, tools),
    h("ol", { class: "rows selectable" }, memories.map((memory, i) => h("li", {}, h("label", {}, boxes[i]), row(memory)))));
}

/** @param {Page} page @param {Map<number, Memory>} selected */
function actions(page, selected) {
  const memories = [...selected.values()], active = memories.every(({ state }) => state === "active");
  /** The selection ends when a decision about it has been carried out, which is when the page is drawn again. @type {Page} */
  const clearing = { ...page, reload: () => (selected.clear(), page.reload()) };
  /** @param {string} label @param {(page: Page, memories: Memory[]) => void} dialog @param {boolean} possible */
  const button = (label, dialog, possible) => h("button", {
    id: `${label.toLowerCase()}-selected`, class: label === "Delete" ? "small danger" : "small", disabled: !possible, onclick: () => dialog(clearing, memories),
  }, label);
  return [
    button("Retag", retagDialog, active), button("Move", moveDialog, active),
    button("Merge", mergeDialog, active && memories.length > 1 && memories.length <= maxMerged),
    button("Delete", deleteDialog, memories.some(({ state }) => state !== "deleted")),
  ];
}
