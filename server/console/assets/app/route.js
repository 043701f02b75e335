// Addresses have the form #/STORE/VIEW[/ID][?QUERY], which never reaches the server. All that decides what a view
// shows is in its address; the scroll position and the focus are in the history's entry.
/** @import { Call, Grant, Health } from "../../api.d.ts" */

/** @typedef {Record<string, string | number | undefined>} Params Those that are empty or undefined are left out. */

/**
 * What a view is given.
 * @typedef {object} Page
 * @property {string} store
 * @property {string} view
 * @property {string} id
 * @property {URLSearchParams} params
 * @property {Call} call
 * @property {AbortSignal} signal Aborts when the page is left or drawn again.
 * @property {Grant} grant
 * @property {Health} health
 * @property {boolean} writable Whether the token may write, and the store takes writes.
 * @property {boolean} admin
 * @property {Record<string, () => unknown>} keys The view adds its shortcuts here.
 * @property {(view: string, params?: Params) => string} href The address of a view of this store, such as "memory/12".
 * @property {(changes: Params) => string} hrefWith This page's address, with some parameters changed.
 * @property {(changes: Params) => void} remember Changes params and the address, without drawing or a step in the history.
 * @property {() => Promise<void>} reload Draws the present page again, keeping the scroll position and the focus.
 */

export function currentRoute() {
  const [path, ...query] = location.hash.split("?");
  const [, store = "", view = "", id = ""] = path.split("/");
  return { store, view: view || "search", id, params: new URLSearchParams(query.join("?")) };
}

/** @param {URLSearchParams} params @param {Params} changes */
function change(params, changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (value === undefined || value === "") params.delete(name);
    else params.set(name, String(value));
  }
  return params;
}

/** @param {string} store @param {string} view @param {Params} params */
export function href(store, view, params = {}) {
  const query = String(change(new URLSearchParams(), params));
  return `#/${store}/${view}${query && `?${query}`}`;
}

/** The part of a Page that reads and changes its address. @param {ReturnType<typeof currentRoute>} route @param {AbortSignal} signal */
export function addressOf(route, signal) {
  const { store, view, id, params } = route;
  const hrefWith = (/** @type {Params} */ changes) => href(store, id ? `${view}/${id}` : view, { ...Object.fromEntries(params), ...changes });
  return {
    ...route,
    hrefWith,
    href: (/** @type {string} */ other, /** @type {Params} */ query = {}) => href(store, other, query),
    remember(/** @type {Params} */ changes) {
      change(params, changes);
      if (!signal.aborted && location.hash !== hrefWith({})) history.replaceState(history.state, "", hrefWith({}));
    },
  };
}

/** @typedef {{scroll: number, focus: string}} Place focus is a selector, or empty */

/** @returns {Place} */
export function currentPlace() {
  const focused = document.activeElement, link = focused?.getAttribute("href");
  const focus = focused?.id ? `#${CSS.escape(focused.id)}` : link ? `#view [href="${CSS.escape(link)}"]` : "";
  return { scroll: scrollY, focus };
}

/** Gives the focus to what had it, or else to the view. @param {string} selector a Place's focus */
export function refocus(selector) {
  const element = (selector && document.querySelector(`${selector}:not(:disabled)`)) || document.getElementById("view");
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus({ preventScroll: true });
}

/** Keeps the place in the history's entry, for Back to return to. @param {() => boolean} isDrawn whether the view is that of the address */
export function trackPlace(isDrawn) {
  let timer = 0;
  const save = () => isDrawn() && history.replaceState(currentPlace(), "");
  history.scrollRestoration = "manual";
  addEventListener("click", save, { capture: true });
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(save, 150);
  });
}
