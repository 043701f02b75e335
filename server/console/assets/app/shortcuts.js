import { showDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { kbd } from "../ui/parts.js";

const help = {
  Anywhere: [["/", "Search"], ["1 2 3", "Go to the memories, review or overview"], ["t", "Switch light and dark"], ["?", "Show this help"]],
  Memories: [["j k", "Next and previous result (or ↓ ↑)"], ["Enter", "Open the result"], ["x", "Select the result"], ["a", "Add a memory"], ["Esc", "Leave the search box"]],
  "A memory": [["e", "Edit"]],
  Review: [["o b n", "Keep old, both or new"], ["u", "Undo"], ["j k", "Next and previous conflict"]],
};

/** The keys that may be held down, since they only move. */
const moves = ["j", "k", "ArrowDown", "ArrowUp"];

export function showHelp() {
  showDialog("Keyboard shortcuts", Object.entries(help).flatMap(([place, shortcuts]) => [
    h("h3", {}, place),
    h("dl", { class: "facts" }, shortcuts.flatMap(([keys, job]) => [h("dt", {}, keys.split(" ").map(kbd)), h("dd", {}, job)])),
  ]));
}

/** Runs the shortcut for a key, unless the key is meant for a field, a dialog or the browser. @param {KeyboardEvent} event @param {Record<string, () => unknown>} keys */
export function dispatch(event, keys) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || document.querySelector("dialog[open]")) return;
  if (target instanceof HTMLElement && target.matches("input:not([type=checkbox]), select, textarea")) {
    if (key === "Escape") {
      event.preventDefault();
      target.blur();
    }
    if (target.id !== "query" || key !== "ArrowDown") return;
  }
  if (!Object.hasOwn(keys, key) || (event.repeat && !moves.includes(key))) return;
  event.preventDefault();
  keys[key]();
}
