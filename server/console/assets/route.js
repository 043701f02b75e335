// Addresses have the form #/STORE/VIEW[/ID][?QUERY], which never reaches the server.

/**
 * What a view is given.
 * @typedef {object} Page
 * @property {import("./api.js").Store} store
 * @property {import("../api.d.ts").Grant["role"]} role
 * @property {string} id
 * @property {URLSearchParams} params
 * @property {Record<string, () => unknown>} keys The view adds its shortcuts here.
 * @property {() => Promise<void>} reload
 */

export function currentRoute() {
  const [path, ...query] = location.hash.split("?");
  const [, store = "", view = "", id = ""] = path.split("/");
  return { store, view: view || "search", id, params: new URLSearchParams(query.join("?")) };
}

/** @param {string} store @param {string} view @param {Record<string, string>} params */
export function href(store, view, params = {}) {
  const query = String(new URLSearchParams(params));
  return `#/${store}/${view}${query && `?${query}`}`;
}

/** @param {Page} page @param {number} id */
export const memoryHref = (page, id) => href(page.store.name, `memory/${id}`);
