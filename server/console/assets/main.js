// Shows the view that the address names.
import { call, session, Store, token } from "./api.js";
import { fill, region } from "./dom.js";
import { memoryView } from "./memory.js";
import { overviewView } from "./overview.js";
import { empty, failure } from "./parts.js";
import { reviewView } from "./review.js";
import { currentRoute, href } from "./route.js";
import { searchView } from "./search.js";
import { applyTheme, signInForm, switchTheme, tabs, topBar } from "./shell.js";
import { dispatch, showHelp } from "./shortcuts.js";
/** @import { Page } from "./route.js" */

const views = new Map(Object.entries({ search: searchView, memory: memoryView, review: reviewView, overview: overviewView }));

/** @type {import("../api.d.ts").Grant | undefined} */
let grant;
/** @type {Page["keys"]} */
let keys = {};
let visit = new AbortController();

/** Cancels the present view's reads and shortcuts, and returns the next view's signal. */
function leave() {
  visit.abort();
  visit = new AbortController();
  keys = {};
  return visit.signal;
}

/** @param {Node} content */
function show(content) {
  fill(region("view"), content);
  region("view").ariaBusy = "false";
  const field = matchMedia("(pointer: coarse)").matches ? null : document.querySelector("#query, #token");
  if (field instanceof HTMLInputElement) field.setSelectionRange(field.value.length, field.value.length);
  (field instanceof HTMLElement ? field : region("view")).focus({ preventScroll: true });
}

function signOut(problem = "") {
  leave();
  token.forget();
  grant = undefined;
  document.title = "memweir";
  fill(region("bar"));
  show(signInForm(problem, (value) => {
    token.set(value);
    return render();
  }));
}

/** @param {string} store @returns {Page["keys"]} */
function commonKeys(store) {
  const go = (/** @type {string} */ view) => () => location.assign(href(store, view));
  const search = () => (document.getElementById("query") ? document.getElementById("query")?.focus() : go("search")());
  return { ...Object.fromEntries(Object.keys(tabs).map((view, i) => [i + 1, go(view)])), "/": search, "?": showHelp, t: switchTheme };
}

/** @param {AbortSignal} signal */
async function load(signal) {
  const granted = (grant ??= await call("stores", { signal }));
  const { store: named, view, id, params } = currentRoute();
  const store = named || granted.stores[0] || "";
  fill(region("bar"), topBar(granted, store, view, () => signOut()));
  if (!store) return empty("No store", "This token lists none of the server's stores. Sign out, and use another.");
  document.title = `${view} ${id} · ${store} · memweir`;
  keys = commonKeys(store);
  const page = { store: new Store(store, signal), role: granted.role, id, params, keys, reload: render };
  return views.get(view)?.(page) ?? empty("No such page", "Check the address, or choose a page above.");
}

async function render() {
  if (!token.get()) return signOut();
  const signal = leave();
  region("view").ariaBusy = "true";
  const content = await load(signal).catch((error) => failure(error, render));
  if (!signal.aborted) show(content);
}

session.addEventListener("refused", () => signOut("The server does not know that token. It may have been revoked."));
addEventListener("hashchange", () => render().then(() => scrollTo(0, 0)));
addEventListener("keydown", (event) => dispatch(event, keys));
applyTheme();
await render();
