// Modal dialogs. Each goes when it is closed, and when the address changes.
import { act, isBusy } from "../app/action.js";
import { currentPlace, refocus } from "../app/route.js";
import { fill, h } from "./dom.js";
import { field } from "./fields.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";
/** @import { Child } from "./dom.js" */

/** @param {string} title @param {(Child | Child[])[]} children */
export function showDialog(title, ...children) {
  const { focus } = currentPlace();
  const close = h("button", { class: "quiet square", "aria-label": "Close", onclick: () => dialog.close() }, icon("close"));
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { class: "card", "aria-label": title }, h("header", {}, h("h2", {}, title), close), ...children);
  dialog.addEventListener("close", () => {
    dialog.remove();
    if (document.activeElement === document.body) refocus(focus); // what opened it has been drawn again
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/**
 * Asks, and then runs a decision. The dialog stays open while that runs, and with the reason if it fails.
 * @param {object} options
 * @param {string} options.title
 * @param {(Child | Child[])[]} options.body text, and fields with names
 * @param {string} options.submit the button's label
 * @param {boolean} [options.danger] Colours the button, and keeps the focus off it.
 * @param {string} [options.typeToConfirm] a name that must be typed first
 * @param {(values: FormData, closed: AbortSignal) => Promise<unknown>} options.run
 */
export function formDialog({ title, body, submit, danger, typeToConfirm, run }) {
  if (isBusy()) return;
  const problem = h("p", { class: "problem", role: "alert" });
  const typed = typeToConfirm !== undefined && h("input", { id: "confirm-name", required: true, autocomplete: "off", autocapitalize: "off" });
  const cancel = h("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  const accept = h("button", { id: "submit", class: danger ? "primary danger" : "primary", "data-action": true }, submit);
  const form = h("form", { class: "stack" }, ...body, typed && field(`Type “${typeToConfirm}” to confirm`, typed),
    problem, h("div", { class: "waiting", role: "status" }), h("div", { class: "actions" }, cancel, accept));
  const dialog = showDialog(title, form), closed = new AbortController();
  dialog.addEventListener("close", () => closed.abort());

  async function work() {
    fill(problem);
    if (typed && typed.value.trim() !== typeToConfirm?.trim()) throw new Error("That is not the name.");
    await run(new FormData(form), closed.signal);
    dialog.close();
  }
  const report = (/** @type {string} */ message) => (dialog.open ? fill(problem, message) : toast(message, { tone: "bad" }));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void act(work, { trigger: accept, report });
  });
  form.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat && form.requestSubmit());
  /** @type {HTMLElement} */ (form.querySelector("input, textarea, select") ?? (danger ? cancel : accept)).focus();
}
