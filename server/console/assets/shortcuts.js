import { h } from "./dom.js";
import { kbd } from "./parts.js";

const help = {
  Anywhere: [["/", "Search"], ["1 2 3", "Go to search, review or overview"], ["t", "Switch light and dark"], ["?", "Show this help"]],
  Search: [["j k", "Next and previous result (or ↓ ↑)"], ["Enter", "Open the result"], ["Esc", "Leave the search box"]],
  Review: [["o b n", "Keep old, both or new"], ["u", "Undo"], ["j k", "Next and previous conflict"]],
};

export function showHelp() {
  /** @type {HTMLDialogElement} */
  const dialog = h("dialog", { class: "card", "aria-label": "Keyboard shortcuts", onclose: () => dialog.remove() },
    h("div", { class: "heading" }, h("h1", {}, "Shortcuts"), h("button", { onclick: () => dialog.close() }, "Close")),
    Object.entries(help).flatMap(([place, shortcuts]) => [
      h("h2", {}, place),
      h("dl", { class: "facts" }, shortcuts.flatMap(([keys, job]) => [h("dt", {}, keys.split(" ").map(kbd)), h("dd", {}, job)])),
    ]));
  document.body.append(dialog);
  dialog.showModal();
}

/** Runs the shortcut for a key, unless the key is meant for a field, a dialog or the browser. @param {KeyboardEvent} event @param {Record<string, () => unknown>} keys */
export function dispatch(event, keys) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
  if (target instanceof HTMLInputElement || target instanceof HTMLSelectElement) {
    if (key === "Escape") {
      event.preventDefault();
      target.blur();
    }
    if (target.id !== "query" || key !== "ArrowDown") return;
  }
  // A key that is held down may move, but must not settle one conflict after another.
  if (!Object.hasOwn(keys, key) || (event.repeat && !["j", "k", "ArrowDown", "ArrowUp"].includes(key))) return;
  event.preventDefault();
  keys[key]();
}
