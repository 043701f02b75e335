// One gesture is one decision, and one decision is under way at a time.
import { h } from "../ui/dom.js";
import { messageOf } from "../ui/format.js";
import { toast } from "../ui/toast.js";
/** @import { Attributes, Child } from "../ui/dom.js" */

/** A click this soon after the last, and this near to it, belongs to the same gesture. */
const gestureMilliseconds = 500, gesturePixels = 24;

/** @type {MouseEvent | undefined} the last click of a gesture that began on a button or a link */
let lastClick;
let busy = false;

/**
 * Runs a decision, which is its writes and the redrawing after them, unless another is under way. Meanwhile the page
 * shows that it is busy. A failure is reported, and never thrown.
 * @param {() => Promise<unknown>} work
 * @param {{trigger?: Element | null, report?: (message: string) => void}} options the control that shows a spinner, and where a failure goes
 */
export async function act(work, { trigger, report = (message) => toast(message, { tone: "bad" }) } = {}) {
  if (busy) return;
  setBusy(true, trigger);
  try {
    await work();
  } catch (error) {
    const leftThePage = error instanceof DOMException && error.name === "AbortError";
    if (!leftThePage) report(messageOf(error));
  } finally {
    setBusy(false, trigger);
  }
}

/** @param {boolean} state @param {Element | null} [trigger] */
function setBusy(state, trigger) {
  busy = state;
  document.body.toggleAttribute("data-saving", state);
  if (trigger) trigger.ariaBusy = String(state);
}

export const isBusy = () => busy;

/** A button that runs a decision. @param {Attributes} attributes @param {Child | Child[]} label @param {() => Promise<unknown>} work */
export function actionButton(attributes, label, work) {
  /** @type {HTMLButtonElement} */
  const button = h("button", { type: "button", ...attributes, "data-action": true, onclick: () => act(work, { trigger: button }) }, label);
  return button;
}

/** @param {Event} event */
function swallow(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** @param {MouseEvent} event */
function continuesGesture(event) {
  if (!lastClick || event.detail === 0) return false; // 0 is a click by the keyboard
  const near = Math.hypot(event.clientX - lastClick.clientX, event.clientY - lastClick.clientY) < gesturePixels;
  return near && (event.detail > 1 || event.timeStamp - lastClick.timeStamp < gestureMilliseconds);
}

/**
 * Drops the later clicks of a double click or tap, whatever has been drawn under the pointer since the first, and the
 * repeats of a held Enter or space. A control that is meant to be pressed again and again has data-repeats.
 */
export function guardGestures() {
  const control = (/** @type {Event} */ { target }) => target instanceof Element && target.closest(":is(a, button):not([data-repeats])");
  addEventListener("mousedown", (event) => continuesGesture(event) && swallow(event), { capture: true });
  addEventListener("click", (event) => {
    const repeat = continuesGesture(event);
    if (repeat) swallow(event);
    lastClick = repeat || (event.detail > 0 && control(event)) ? event : undefined;
  }, { capture: true });
  addEventListener("keydown", (event) => {
    const activates = event.key === "Enter" || (event.key === " " && control(event));
    if (event.repeat && activates && !(event.target instanceof HTMLTextAreaElement)) swallow(event);
  }, { capture: true });
}
