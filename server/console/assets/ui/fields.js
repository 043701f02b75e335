// Form fields, and a bar of filters that is bound to the address.
import { h } from "./dom.js";
/** @import { Page } from "../app/route.js" */
/** @import { Attributes, Child } from "./dom.js" */
/** @typedef {string | [value: string, label: string]} Option */

const typingPause = 200;
let suggestionLists = 0;

/** @param {string} label @param {Node} control @param {Child} [hint] */
export const field = (label, control, hint) => h("label", {}, label, control, hint && h("small", {}, hint));

/** @param {string} label @param {Attributes} attributes */
export const checkbox = (label, attributes) => h("label", { class: "check" }, h("input", { type: "checkbox", ...attributes }), label);

/** A value that is not among the options is added to them. @param {Attributes} attributes @param {Option[]} options */
export function select(attributes, options, chosen = "") {
  const pairs = options.map((option) => (typeof option === "string" ? [option, option] : option));
  if (chosen && !pairs.some(([value]) => value === chosen)) pairs.push([chosen, chosen]);
  return h("select", attributes, pairs.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));
}

/** Returns the list of values that an input offers, which goes beside it. @param {HTMLInputElement} input @param {string[]} values */
export function suggest(input, values) {
  const id = `suggested-${++suggestionLists}`;
  input.setAttribute("list", id);
  return h("datalist", { id }, values.filter(Boolean).map((value) => h("option", { value })));
}

/** A form's text, without the space around it. @param {FormData} values @param {string} name */
export const textIn = (values, name) => String(values.get(name) ?? "").trim();

/**
 * @typedef {object} Filter
 * @property {string} name its parameter in the address
 * @property {string} label
 * @property {Option[]} [options] Makes it a list.
 * @property {string[]} [suggestions] Makes it a text that offers these.
 * @property {string} [any] The label of a list's empty choice, if not "Any".
 * @property {"search" | "date" | "number" | "checkbox"} [type]
 */

/**
 * Keeps its fields in the address, from the first page on, and calls changed after each change. That should draw the
 * results alone (see results in lists.js), so that the fields keep their focus.
 * @param {Page} page @param {Filter[]} filters @param {() => unknown} changed
 */
export function filterBar(page, filters, changed) {
  const form = h("form", { class: "filters", "aria-label": "Filters", onsubmit: (event) => event.preventDefault() },
    filters.map((filter) => filterField(filter, page.params.get(filter.name) ?? "")));
  let timer = 0;
  form.addEventListener("input", ({ target }) => {
    const values = new FormData(form);
    page.remember({ ...Object.fromEntries(filters.map(({ name }) => [name, textIn(values, name)])), page: undefined, pages: undefined });
    clearTimeout(timer);
    timer = setTimeout(changed, target instanceof HTMLSelectElement ? 0 : typingPause);
  });
  return form;
}

/** @param {Filter} filter @param {string} value */
function filterField({ name, label, options, suggestions, any = "Any", type = "search" }, value) {
  const id = `filter-${name}`;
  if (options) return field(label, select({ id, name }, [["", any], ...options], value));
  if (type === "checkbox") return checkbox(label, { id, name, checked: value !== "" });
  const input = h("input", { id, name, type, value, autocomplete: "off", max: type === "date" && "9999-12-31", step: type === "number" && "any" });
  if (!suggestions) return field(label, input);
  input.placeholder = any;
  return h("label", {}, label, input, suggest(input, suggestions));
}
