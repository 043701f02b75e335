// The one search box, which outlives every view. Typing in it leads to the list of memories.
import { h } from "../ui/dom.js";
import { currentRoute, href } from "./route.js";

export const searchBox = h("input", {
  id: "query", type: "search", autocomplete: "off", maxlength: 2000, placeholder: "Search memories", "aria-label": "Search memories",
});

/** Shows the query of the address. */
export function syncSearchBox() {
  const { view, params } = currentRoute();
  const query = (view === "search" && params.get("q")) || "";
  if (searchBox.value.trim() !== query) searchBox.value = query;
}

export function focusSearchBox() {
  searchBox.focus();
  searchBox.select();
}

/** Puts what is typed into the address at once, where the view that lists memories finds it. @param {() => unknown} render */
export function watchSearchBox(render) {
  searchBox.addEventListener("input", () => {
    const { store, view, params } = currentRoute(), q = searchBox.value.trim();
    if (view === "search") return history.replaceState(null, "", href(store, view, { ...Object.fromEntries(params), q, page: undefined, pages: undefined }));
    history.pushState(null, "", href(store, "search", { q }));
    render();
  });
}
