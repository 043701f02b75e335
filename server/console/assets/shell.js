// What surrounds the views: the top bar, the theme and the sign-in form.
import { h } from "./dom.js";
import { note } from "./parts.js";
import { href } from "./route.js";
import { showHelp } from "./shortcuts.js";
/** @import { Grant } from "../api.d.ts" */

const themeKey = "memweir.theme";
export const tabs = { search: "Search", review: "Review", overview: "Overview" };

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

/** @param {Grant} grant @param {string} store @param {string} view @param {() => void} signOut */
export function topBar(grant, store, view, signOut) {
  const switcher = h("select", { id: "store", "aria-label": "Store" },
    [...new Set([...grant.stores, store])].map((name) => h("option", { value: name, selected: name === store }, name)));
  switcher.addEventListener("change", () => location.assign(href(switcher.value, view in tabs ? view : "search")));
  return [
    h("a", { class: "brand", href: href(store, "search"), "aria-label": "memweir" }, logo(), h("span", {}, "memweir")),
    switcher,
    h("nav", {}, Object.entries(tabs).map(([name, label]) => h("a", { href: href(store, name), "aria-current": name === view && "page" }, label))),
    h("div", { class: "tools" },
      h("button", { onclick: switchTheme, "aria-label": "Switch light and dark", title: "Switch light and dark" }, h("i", { class: "theme" })),
      h("button", { onclick: showHelp, "aria-label": "Keyboard shortcuts", title: "Keyboard shortcuts" }, "?"),
      h("button", { id: "sign-out", onclick: signOut, title: `Signed in with the role ${grant.role}` }, "Sign out")),
  ];
}

/** @param {string} problem @param {(token: string) => unknown} signIn */
export function signInForm(problem, signIn) {
  const field = h("input", { id: "token", type: "password", required: true, autocomplete: "off", pattern: "\\s*[!-~]+\\s*", title: "A token has no spaces or accents." });
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    signIn(field.value.trim());
  }
  return h("form", { class: "card sign-in", onsubmit },
    logo(), h("h1", {}, "Sign in to memweir"), note("See what your agents remember, and why."),
    h("label", {}, "API token", field),
    problem && h("p", { class: "problem", role: "alert" }, problem),
    h("button", { class: "primary" }, "Sign in"),
    note(h("code", {}, "memweir token create"), " makes a token. It is kept for this tab only."));
}
