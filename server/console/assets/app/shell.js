// What surrounds the views: the menu, the search box, the theme and the sign-in form.
import { fill, h, region } from "../ui/dom.js";
import { field, select } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { badge, kbd, note } from "../ui/parts.js";
import { href } from "./route.js";
import { searchBox } from "./search-box.js";
import { signIn, signOut } from "./session.js";
import { showHelp } from "./shortcuts.js";
import { views } from "./views.js";
/** @import { Page } from "./route.js" */

const themeKey = "memweir.theme";

export function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem(themeKey) ?? "system";
}

/** Switches between the system's theme and the other one. */
export function switchTheme() {
  if (localStorage.getItem(themeKey)) localStorage.removeItem(themeKey);
  else localStorage.setItem(themeKey, matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark");
  applyTheme();
}

const logo = () => h("img", { src: "assets/icon.svg", alt: "", width: 26, height: 26 });

/** On a narrow screen, the menu opens in place of the view. */
const menuButton = h("button", { id: "menu", class: "quiet square", "aria-label": "Menu", "aria-controls": "side", "aria-expanded": "false" }, icon("menu"));
menuButton.addEventListener("click", () => openMenu(menuButton.ariaExpanded !== "true"));

/** @param {boolean} open */
export function openMenu(open) {
  menuButton.ariaExpanded = String(open);
  fill(menuButton, icon(open ? "close" : "menu"));
}

/** Shows the top bar, which is drawn once so that its search box never loses a key. */
export function showBar() {
  if (searchBox.isConnected) return;
  fill(region("bar"), menuButton, h("search", { class: "query" }, icon("search"), searchBox, kbd("/")));
}

export function hideShell() {
  openMenu(false);
  fill(region("bar"));
  fill(region("side"));
}

/** The entry of the menu that a view belongs to. @param {string} view */
export const entryOf = (view) => (Object.hasOwn(views, view) ? (views[view].under ?? view) : "search");

/** @param {Pick<Page, "store" | "view" | "grant" | "admin">} page @param {boolean} readOnly */
export function showMenu({ store, view, grant, admin }, readOnly) {
  const served = grant.stores.includes(store), home = served ? store : (grant.stores[0] ?? "");
  const switcher = select({ id: "store", "aria-label": "Store" }, served ? grant.stores : [["", "Choose a store"], ...grant.stores], served ? store : "");
  switcher.addEventListener("change", () => location.assign(href(switcher.value, entryOf(view))));
  const entries = Object.entries(views).filter(([, { group }]) => group && (admin || group !== "Admin"));
  const groups = [...new Set(entries.map(([, { group }]) => group))].map((group) =>
    h("div", { role: "group", "aria-label": group }, h("p", { "aria-hidden": "true" }, group),
      entries.filter(([, entry]) => entry.group === group).map(([name, entry]) =>
        h("a", { href: href(home, name), "aria-current": name === entryOf(view) && "page", onclick: () => openMenu(false) }, entry.icon && icon(entry.icon), entry.title))));
  fill(region("side"),
    h("button", { class: "skip", onclick: () => region("view").focus() }, "Skip to the page"),
    h("a", { class: "brand", href: href(home, "search") }, logo(), "memweir"),
    h("div", { class: "store" }, switcher, readOnly && badge("read-only", "warn")),
    h("nav", { "aria-label": "Pages of the console" }, groups),
    h("div", { class: "tools" },
      h("button", { id: "sign-out", class: "quiet", onclick: () => signOut(), title: `Signed in with the role ${grant.role}` }, "Sign out"),
      h("button", { id: "theme", class: "quiet square", onclick: switchTheme, "aria-label": "Switch light and dark", title: "Switch light and dark" }, icon("theme")),
      h("button", { id: "help", class: "quiet square", onclick: showHelp, "aria-label": "Keyboard shortcuts", title: "Keyboard shortcuts" }, icon("keys"))));
}

/** @param {string} problem */
export function signInForm(problem) {
  const input = h("input", { id: "token", type: "password", required: true, autocomplete: "off", pattern: "\\s*[!-~]+\\s*", title: "A token has no spaces or accents." });
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    signIn(input.value.trim());
  }
  return h("form", { class: "card sign-in", onsubmit },
    logo(), h("h1", {}, "Sign in to memweir"), note("See what your agents remember, and why."),
    field("API token", input),
    problem && h("p", { class: "problem", role: "alert" }, problem),
    h("button", { class: "primary" }, "Sign in"),
    note(h("code", {}, "memweir token create"), " makes a token. It is kept until you close the tab."));
}
