// Shows the view that the address names.
import { guardGestures } from "./app/action.js";
import { caller, failedWith } from "./app/request.js";
import { addressOf, currentPlace, currentRoute, href, refocus, trackPlace } from "./app/route.js";
import { focusSearchBox, searchBox, syncSearchBox, watchSearchBox } from "./app/search-box.js";
import { askOpener, sessionEvents, token } from "./app/session.js";
import { applyTheme, entryOf, hideShell, openMenu, showBar, showMenu, signInForm, switchTheme } from "./app/shell.js";
import { dispatch, showHelp } from "./app/shortcuts.js";
import { views } from "./app/views.js";
import { fill, h, region } from "./ui/dom.js";
import { empty, failure } from "./ui/parts.js";
import { dismissOldToast, dismissToast } from "./ui/toast.js";
/** @import { Page, Place } from "./app/route.js" */
/** @import { Grant, Health } from "../api.d.ts" */
/** @typedef {{store: string, grant: Grant, health?: Health}} Access Without health, the token does not open the store. */

/** @type {Access | undefined} as it was last seen */
let access;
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

/** @returns {Page["keys"]} */
function commonKeys() {
  const go = (/** @type {string} */ view) => () => location.assign(href(currentRoute().store, view));
  return { 1: go("search"), 2: go("review"), 3: go("overview"), "/": focusSearchBox, "?": showHelp, t: switchTheme };
}

/** @param {string} named the store of the address, if it has one @param {AbortSignal} signal @returns {Promise<Access>} */
async function readAccess(named, signal) {
  const grant = await caller("", signal)("listStores", {});
  const store = named || grant.stores[0] || "";
  return { store, grant, health: grant.stores.includes(store) ? await caller(store, signal)("getHealth", {}) : undefined };
}

/** Returns the access that was last seen, so as not to delay the view, and draws again if it turns out to have changed. @param {string} store @param {AbortSignal} signal */
async function accessTo(store, signal) {
  if (access?.store !== store) return (access = await readAccess(store, signal));
  const summary = (/** @type {Access} */ { grant, health }) => JSON.stringify([grant, health?.read_only]);
  const known = access;
  readAccess(store, signal).then((fresh) => {
    access = fresh;
    if (summary(fresh) !== summary(known)) void reload();
  }).catch(() => {}); // The view's own requests report a server that is away.
  return known;
}

/** @param {AbortSignal} signal @param {Page["keys"]} viewKeys */
async function draw(signal, viewKeys) {
  const { store, grant, health } = await accessTo(currentRoute().store, signal);
  const address = addressOf({ ...currentRoute(), store }, signal), admin = grant.role === "admin";
  const writable = grant.role !== "read" && health?.read_only === false;
  showMenu({ ...address, grant, admin }, Boolean(health) && !writable);
  if (!health) return noStore(store, grant);
  if (!Object.hasOwn(views, address.view)) return empty("No such page", "Check the address, or choose a page from the menu.");
  if (views[entryOf(address.view)].group === "Admin" && !admin) {
    return empty("For admins only", ["This page needs an admin's token. Make one with ", h("code", {}, "memweir token create --role admin"), "."]);
  }
  const view = views[address.view];
  address.remember({}); // names the store, if the address did not
  document.title = `${view.title}${address.id && ` #${address.id}`} · ${store} · memweir`;
  return view.draw({ ...address, call: caller(store, signal), signal, grant, health, writable, admin, keys: viewKeys, reload });
}

/** @param {string} store @param {Grant} grant */
function noStore(store, { stores: [first] }) {
  if (!first) return empty("No store", "This token opens none of the server's stores. Sign out, and use another.");
  return empty("No such store", `The server has no store “${store}” that this token opens.`, h("a", { class: "button", href: href(first, "search") }, `Open “${first}”`));
}

/** @param {() => Place} place where the reader should be, asked when the view is ready */
async function render(place) {
  const signal = leave(), view = region("view");
  /** @type {Page["keys"]} */
  const viewKeys = {};
  showBar();
  view.ariaBusy = "true";
  const content = await draw(signal, viewKeys).catch((error) => (failedWith(error, "not_found")
    ? empty("Not found", "It does not exist, or this token may not read it.")
    : failure(error, reload)));
  if (signal.aborted) return;
  const { scroll, focus } = place();
  keys = viewKeys;
  fill(view, content);
  view.ariaBusy = "false";
  if (document.activeElement !== searchBox && !document.querySelector("dialog[open]")) refocus(focus);
  scrollTo(0, scroll);
}

async function reload() {
  const { focus } = currentPlace(); // The menu is drawn again before the view is ready.
  if (token()) await render(() => ({ scroll: scrollY, focus: currentPlace().focus || focus }));
}

/** Shows the page of a new address, at the place that its entry in the history has. */
function navigate(problem = "") {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  if (!token()) return showSignIn(problem);
  /** @type {Place} */
  const place = history.state ?? { scroll: 0, focus: "" };
  dismissOldToast();
  openMenu(false);
  syncSearchBox();
  return render(() => place);
}

/** @param {string} problem */
function showSignIn(problem) {
  leave();
  access = undefined;
  document.title = "memweir";
  hideShell();
  dismissToast();
  fill(region("view"), signInForm(problem));
  region("view").ariaBusy = "false";
  refocus("#token");
}

applyTheme();
guardGestures();
trackPlace(() => region("view").ariaBusy === "false");
watchSearchBox(navigate);
sessionEvents.addEventListener("change", (event) => navigate(/** @type {CustomEvent<string>} */ (event).detail));
addEventListener("hashchange", () => {
  searchBox.blur();
  void navigate();
});
addEventListener("keydown", (event) => token() && dispatch(event, { ...commonKeys(), ...keys }));
if (token()) await navigate();
else await askOpener().then(() => token() || showSignIn(""));
